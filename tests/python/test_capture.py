"""The capture module with NumPy alone."""
import subprocess
import sys
import unittest
from typing import Any
from unittest import mock

import numpy as np

from capture_case import ROOT, CaptureCase, capture


class SaveTest(CaptureCase):
    def test_keeps_values_shape_and_type(self) -> None:
        for step, dtype in enumerate(["float16", "float64", "int64", "bool", "complex64"]):
            tensor = np.arange(6).reshape(2, 3).astype(dtype).T
            self.assertIs(capture.save(self.logdir, "x", step, tensor), tensor)
            self.assertEqual(self.saved("x", step).dtype, tensor.dtype)
            np.testing.assert_array_equal(self.saved("x", step), tensor)

    def test_takes_plain_values_and_strings(self) -> None:
        capture.save(str(self.logdir), "loss", np.int64(3), 0.5)
        capture.save(self.logdir, "words", 3, np.array([b"one", b"three"], object))
        self.assertEqual(self.saved("loss", 3).tolist(), 0.5)
        self.assertEqual(self.saved("words", 3).tolist(), [b"one", b"three"])

    def test_slashes_make_folders(self) -> None:
        capture.save(self.logdir, "encoder/conv.0", 12, [1])
        self.assertEqual(self.files(), ["encoder/conv.0/step_12.npy"])

    def test_saves_only_every_nth_step(self) -> None:
        for step in range(7):
            capture.save(self.logdir, "x", step, [step], every=3)
        self.assertEqual(self.steps("x"), [0, 3, 6])

    def test_refuses_bad_arguments_and_writes_nothing(self) -> None:
        for name in ["", "../x", "a//b", ".hidden", str(self.logdir / "x")]:
            with self.assertRaisesRegex(ValueError, "cannot name a tensor"):
                capture.save(self.logdir / "logs", name, 0, [1])
        with self.assertRaisesRegex(ValueError, "negative"):
            capture.save(self.logdir, "x", -1, [1])
        with self.assertRaisesRegex(ValueError, "every"):
            capture.save(self.logdir, "x", 0, [1], every=0)
        with self.assertRaisesRegex(TypeError, "dict"):
            capture.save(self.logdir, "x", 0, {"a": 1})
        self.assertEqual(self.files(), [])

    def test_a_failed_write_leaves_the_old_file_whole(self) -> None:
        def fail_halfway(file: Any, *args: Any, **kwargs: Any) -> None:
            file.write(b"\x93NUMPY")
            file.flush()
            self.assertEqual([name for name in self.files() if "/." not in name], ["x/step_0.npy"])
            raise OSError("no space left")

        capture.save(self.logdir, "x", 0, [1, 2])
        with mock.patch("numpy.save", fail_halfway), self.assertRaisesRegex(OSError, "no space"):
            capture.save(self.logdir, "x", 0, [3, 4])
        self.assertEqual(self.files(), ["x/step_0.npy"])
        self.assertEqual(self.saved("x", 0).tolist(), [1, 2])

    def test_imports_no_framework(self) -> None:
        script = ("import sys; sys.modules.update(tensorflow=None, torch=None, jax=None, keras=None,"
                  "transformers=None, lightning=None, pytorch_lightning=None);"
                  "import tensorscope_capture as capture; capture.save(sys.argv[1], 'x', 1, [2])")
        folder = ROOT / "resources" / "python"
        subprocess.run([sys.executable, "-Bc", script, self.logdir], cwd=folder, check=True)
        self.assertEqual(self.saved("x", 1).tolist(), [2])


if __name__ == "__main__":
    unittest.main()
