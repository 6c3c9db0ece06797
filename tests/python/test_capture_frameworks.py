"""The capture module and the manual's recipes, with whichever of TensorFlow, PyTorch and JAX is installed."""
import contextlib
import copy
import gc
import importlib
import re
import runpy
import tempfile
import unittest
import warnings
import weakref
from pathlib import Path
from typing import Any

import numpy as np

from capture_case import ROOT, CaptureCase, capture, is_installed, needs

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
            callback = capture.keras_callback(model, self.logdir, ["*/hid*", "out"], X[:2], every=3)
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

    def network(self) -> Any:
        nn = self.torch.nn
        return nn.Sequential(nn.Linear(3, 4), nn.Sequential(nn.Tanh(), nn.Linear(4, 4)), nn.Linear(4, 1))

    def test_hooks_take_globs_and_suggest_names(self) -> None:
        model = self.network()
        with self.assertRaisesRegex(ValueError, r"no layer '\*\.11'; the nearest are \['1.1'"):
            capture.TorchHooks(model, self.logdir, ["0", "*.11"])
        capture.TorchHooks(model, self.logdir, "1.*")
        model(self.torch.from_numpy(X))
        self.assertEqual(self.files(), ["1.0/step_0.npy", "1.1/step_0.npy"])

    def test_hooks_count_past_a_bypassed_call(self) -> None:
        model = self.network()
        capture.TorchHooks(model, self.logdir, ["0", "2"], every=2)
        for _ in range(5):
            model.forward(self.torch.from_numpy(X))
        self.assertEqual([self.steps("0"), self.steps("2")], [[0, 2, 4]] * 2)

    def test_a_step_is_an_update_and_its_first_batch_is_saved(self) -> None:
        checkpoint = importlib.import_module("torch.utils.checkpoint").checkpoint
        calls = {"call": lambda model, x: model(x), "forward": lambda model, x: model.forward(x),
                 "compiled": lambda model, x: self.torch.compile(model, backend="aot_eager")(x),
                 "twice": lambda model, x: model(x) + model(-x),
                 "reentrant": lambda model, x: checkpoint(model, x.requires_grad_(), use_reentrant=True),
                 "checkpoint": lambda model, x: checkpoint(model, x, use_reentrant=False)}
        for way, call in calls.items():
            model = self.network()
            capture.TorchHooks(model, self.logdir / way, ["0", "2"], every=1)
            optimizer = self.torch.optim.SGD(model.parameters(), 0.1)
            for step in range(3):
                expected = model[0].forward(self.torch.from_numpy(X[:2])).detach()
                for batch in np.split(X, 4):
                    call(model, self.torch.from_numpy(batch)).sum().backward()
                optimizer.step()
                optimizer.zero_grad(set_to_none=step == 0)
                np.testing.assert_array_equal(self.saved(f"{way}/0", step), expected, way)
            self.assertEqual(self.steps(f"{way}/2"), [0, 1, 2], way)

    def test_an_update_that_the_scaler_skips_is_a_step(self) -> None:
        model = self.network()
        optimizer = self.torch.optim.SGD(model.parameters(), 0.1)
        scaler = self.torch.amp.GradScaler("cpu")
        capture.TorchHooks(model, self.logdir, ["0"], every=1)
        for factor in [float("inf"), 1, float("inf"), 1]:
            scaler.scale(model(self.torch.from_numpy(X)).sum() * factor).backward()
            scaler.step(optimizer)
            scaler.update()
            optimizer.zero_grad()
        self.assertEqual(self.steps("0"), [0, 1, 2, 3])

    def test_later_batches_leave_the_failing_one(self) -> None:
        model = self.network()
        capture.TorchHooks(model, self.logdir, ["0", "1.0", "2"], step=lambda: 100, catch_nan=True)
        for rows, bias in [(1, 0), (2, float("nan")), (3, 0), (4, float("nan"))]:
            self.torch.nn.init.constant_(model[1][1].bias, bias)
            model(self.torch.from_numpy(X[:rows]))
        self.assertEqual([len(self.saved(layer, 100)) for layer in ["0", "1.0", "2"]], [1, 1, 2])
        self.assertTrue(np.isnan(self.saved("2", 100)).all())

    def test_a_layer_that_never_runs_is_named(self) -> None:
        model = self.torch.nn.MultiheadAttention(3, 1)
        with warnings.catch_warnings(record=True) as warned:
            with capture.TorchHooks(model, self.logdir, ["out_proj"]):
                model(*[self.torch.from_numpy(X)] * 3)
        self.assertIn("nothing has been captured of ['out_proj']", str(warned[0].message))

    def test_hooks_ignore_a_copy_and_keep_no_model_alive(self) -> None:
        model = self.network()
        capture.TorchHooks(model, self.logdir, ["0"])
        copy.deepcopy(model)(self.torch.from_numpy(X))
        self.assertEqual(self.files(), [])

        optimizer = self.torch.optim.SGD(model.parameters(), 0.1)
        model(self.torch.from_numpy(X)).sum().backward()
        optimizer.step()
        reference = weakref.ref(model)
        del model, optimizer
        gc.collect()
        self.assertIsNone(reference())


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
