"""The capture module and the manual's recipes, with whichever of TensorFlow, PyTorch and JAX is installed."""
import contextlib
import importlib.util
import re
import runpy
import tempfile
import unittest
from pathlib import Path
from typing import Any

import numpy as np

from capture_case import ROOT, CaptureCase, capture


def is_installed(package: str) -> bool:
    return importlib.util.find_spec(package) is not None


def needs(package: str) -> Any:
    return unittest.skipUnless(is_installed(package), f"{package} is not installed")


X = np.random.default_rng(0).normal(size=(8, 3)).astype("float32")


@needs("tensorflow")
class TensorFlowTest(CaptureCase):
    def setUp(self) -> None:
        super().setUp()
        self.tf: Any = importlib.import_module("tensorflow")

    def test_eager_values(self) -> None:
        tf = self.tf
        capture.save(self.logdir, "half", tf.constant(1), tf.constant([1.5], tf.bfloat16))
        capture.save(self.logdir, "variable", tf.Variable(2), tf.Variable([3, 4]))
        capture.save(self.logdir, "rows", 0, tf.IndexedSlices(tf.ones((1, 1)), tf.constant([1]), [2, 1]))
        self.assertEqual(self.saved("half", 1).dtype, np.float32)
        self.assertEqual(self.saved("half", 1).tolist(), [1.5])
        self.assertEqual(self.saved("variable", 2).tolist(), [3, 4])
        self.assertEqual(self.saved("rows", 0).tolist(), [[0], [1]])

    def test_inside_a_function_gradients_still_flow(self) -> None:
        tf = self.tf
        weight = tf.Variable(3.0)

        def step(number: Any) -> Any:
            with tf.GradientTape() as tape:
                square = capture.save(self.logdir, "square", number, weight * weight, every=2)
            return tape.gradient(square, weight)

        traced = tf.function(step)
        self.assertEqual([float(traced(tf.constant(number))) for number in range(5)], [6] * 5)
        self.assertEqual(self.steps("square"), [0, 2, 4])
        self.assertEqual(self.saved("square", 4), 9)

    def test_in_a_session(self) -> None:
        v1 = self.tf.compat.v1
        with v1.Graph().as_default(), v1.Session() as session:
            x = v1.placeholder("float32")
            session.run(capture.save(self.logdir, "x", 7, x * 2) + 1, {x: [1, 2]})
        self.assertEqual(self.saved("x", 7).tolist(), [2, 4])


@needs("keras")
class Keras3Test(CaptureCase):
    package = "keras"

    def setUp(self) -> None:
        super().setUp()
        self.keras: Any = importlib.import_module(self.package)

    def test_callback_saves_nested_layers_and_resumes_its_count(self) -> None:
        layers = self.keras.layers
        inner = self.keras.Sequential([layers.Dense(4, name="hidden"), layers.Dropout(0.5)], name="inner")
        model = self.keras.Sequential([inner, layers.Dense(1, name="out")])
        model.compile("sgd", "mse")
        for _ in range(2):
            callback = capture.keras_callback(model, self.logdir, ["inner/hidden", "out"], X[:2], every=3)
            model.fit(X, X[:, :1], batch_size=2, epochs=2, verbose=0, callbacks=[callback])
        self.assertEqual(self.steps("inner/hidden"), [0, 3, 6, 8, 9, 12, 15])

        model.fit(X, X[:, :1], batch_size=4, verbose=0, callbacks=[callback])
        np.testing.assert_allclose(self.saved("out", 18), model.predict(X[:2], verbose=0), rtol=1e-5)
        with self.assertRaisesRegex(ValueError, "nearest.*inner/hidden"):
            capture.keras_callback(model, self.logdir, ["inner/hiden"], X)

    def test_save_inside_fit(self) -> None:
        optimizer = self.keras.optimizers.SGD()

        def call(model: Any, x: Any) -> Any:
            return capture.save(self.logdir, "y", optimizer.iterations, model.dense(x), every=2)

        model = type("Subclassed", (self.keras.Model,), {"call": call})()
        model.dense = self.keras.layers.Dense(1, name="dense")
        model.compile(optimizer, "mse")
        callback = capture.keras_callback(model, self.logdir, "dense", X[:1], every=4)
        model.fit(X, X[:, :1], batch_size=2, verbose=0, callbacks=[callback])
        self.assertEqual(self.saved("y", 2).shape, (2, 1))
        self.assertEqual(self.steps("dense"), [0, 4])
        with self.assertRaisesRegex(TypeError, "KerasTensor"):
            capture.save(self.logdir, "y", 0, self.keras.Input((3,)))


@needs("tf_keras")
class Keras2Test(Keras3Test):
    package = "tf_keras"


@needs("torch")
class TorchTest(CaptureCase):
    def setUp(self) -> None:
        super().setUp()
        self.torch: Any = importlib.import_module("torch")

    def test_values_that_numpy_refuses(self) -> None:
        torch = self.torch
        plain = torch.tensor([0.0, 1.5], requires_grad=True)
        tensors = [plain, plain.bfloat16(), plain.to(torch.float8_e4m3fn), plain.to_sparse()]
        for step, tensor in enumerate(tensors):
            capture.save(self.logdir, "x", torch.tensor(step), tensor)
            self.assertEqual(self.saved("x", step).dtype, np.float32)
            self.assertEqual(self.saved("x", step).tolist(), [0, 1.5])

    def test_hooks_count_training_steps_only(self) -> None:
        nn = self.torch.nn
        model = nn.Sequential(nn.Linear(3, 4), nn.ReLU(inplace=True), nn.LSTM(4, 2))
        x = self.torch.from_numpy(X)
        with capture.TorchHooks(model, self.logdir, ["0", "2"], every=2):
            for _ in range(5):
                model.train()(x)
                model.eval()(x + 1)
        for _ in range(2):
            model.train()(x)
        self.assertEqual(self.steps("0"), [0, 2, 4])
        np.testing.assert_array_equal(self.saved("0", 4), model[0](x).detach())
        self.assertEqual(self.saved("2", 4).shape, (8, 2))

    def test_hooks_catch_the_first_nan_from_its_layer_on(self) -> None:
        nn = self.torch.nn
        model = nn.Sequential(nn.Linear(3, 4), nn.Linear(4, 4), nn.Linear(4, 1))
        capture.TorchHooks(model, self.logdir, ["0", "1", "2"], every=5, catch_nan=True)
        for step in range(7):
            if step == 3:
                nn.init.constant_(model[1].bias, float("nan"))
            model(self.torch.from_numpy(X))
        self.assertEqual([self.steps(layer) for layer in "012"], [[0, 5], [0, 3, 5], [0, 3, 5]])
        self.assertTrue(np.isnan(self.saved("1", 3)).all())

    def test_a_mask_does_not_use_up_the_catch(self) -> None:
        model = self.torch.nn.Sequential(self.torch.nn.Identity())
        capture.TorchHooks(model, self.logdir, ["0"], catch_nan=True)
        for score in [1.0, 2.0, float("nan"), float("nan")]:
            model(self.torch.tensor([score, -float("inf")]))
        self.assertEqual(self.steps("0"), [0, 2])

    def test_hooks_take_the_callers_step(self) -> None:
        model = self.torch.nn.Sequential(self.torch.nn.Linear(3, 1))
        capture.TorchHooks(model, self.logdir, ["0"], step=lambda: 500)
        model(self.torch.from_numpy(X))
        self.assertEqual(self.steps("0"), [500])


@needs("jax")
class JaxTest(CaptureCase):
    def test_inside_jit_and_grad(self) -> None:
        jax: Any = importlib.import_module("jax")

        def loss(x: Any, step: Any) -> Any:
            return capture.save(self.logdir, "square", step, (x * x).astype("bfloat16"), every=2).sum()

        gradients = [jax.jit(jax.grad(loss))(jax.numpy.array([3.0]), step) for step in range(3)]
        jax.effects_barrier()
        self.assertEqual(gradients[-1].tolist(), [6])
        self.assertEqual(self.steps("square"), [0, 2])
        self.assertEqual(self.saved("square", 2).dtype, np.float32)
        self.assertEqual(self.saved("square", 2).tolist(), [9])


class RecipeTest(unittest.TestCase):
    def test_each_recipe_writes_what_it_says(self) -> None:
        manual = (ROOT / "docs" / "getting-tensors-out.md").read_text()
        recipes = re.findall(r"```python\n(.*?)```", manual, re.DOTALL)
        self.assertTrue(recipes)
        for recipe in recipes:
            promised = re.findall(r"# writes (\S+)", recipe)
            with self.subTest(promised), tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
                self.assertTrue(promised, recipe)
                if not all(map(is_installed, re.findall(r"^import (\w+)", recipe, re.MULTILINE))):
                    self.skipTest("its framework is not installed")
                Path("recipe.py").write_text(recipe)
                runpy.run_path(str(Path("recipe.py").resolve()))
                for pattern in promised:
                    self.assertTrue(any(path.stat().st_size for path in Path().glob(pattern)), pattern)


if __name__ == "__main__":
    unittest.main()
