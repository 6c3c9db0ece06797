"""Saves tensors during training, for Tensorscope to show. It needs only NumPy.

    import tensorscope_capture as capture

    capture.save("logs", "attention", step, weights)
    model.fit(x, y, callbacks=[capture.keras_callback(model, "logs", ["conv1"], x[:8], every=100)])
    capture.TorchHooks(model, "logs", ["layer1.0.conv1"], every=100)

Each writes `<logdir>/<name>/step_<n>.npy`, which `tensorscope logs` shows as it appears.
"""
from __future__ import annotations

import contextlib
import difflib
import functools
import os
import sys
import time
import uuid
from pathlib import Path
from typing import Any, Callable, Iterable, Iterator, Mapping, TypeVar

import numpy as np

__all__ = ["save", "keras_callback", "TorchHooks"]

Tensor = TypeVar("Tensor")


def save(logdir: str | os.PathLike[str], name: str, step: Any, tensor: Tensor, every: int = 1) -> Tensor:
    """Writes `<logdir>/<name>/step_<step>.npy` if `step` is a multiple of `every`, and returns `tensor`.

    `tensor` and `step` may be NumPy, PyTorch, JAX or TensorFlow values, also inside `tf.function`,
    `model.fit` and `jax.jit`. Types that NumPy lacks, such as bfloat16, are written as float32.
    """
    _require_interval(every)
    write = functools.partial(_write_if_due, _folder(logdir, name), every)
    values = [_unwrap_keras(step), _unwrap_keras(tensor)]

    # A framework that nobody has imported cannot have made these values, so none is imported here.
    tf = sys.modules.get("tensorflow")
    jax = sys.modules.get("jax")
    if jax is not None and any(isinstance(value, jax.core.Tracer) for value in values):
        jax.debug.callback(write, *values)
    elif tf is not None and not tf.executing_eagerly() and any(tf.is_tensor(value) for value in values):
        return _save_in_graph(tf, write, values, every, tensor)
    else:
        write(*values)
    return tensor


def keras_callback(model: Any, logdir: str | os.PathLike[str], layers: Iterable[str], inputs: Any,
                   every: int = 100) -> Any:
    """A callback for `model.fit` that saves what `layers` put out for `inputs`, in inference mode.

    It saves before training and then every `every` optimizer steps. A layer inside a nested model is
    `outer/inner`. It suits Keras 2 and 3, and subclassed models too.
    """
    _require_interval(every)
    chosen = _choose(dict(_keras_layers(model)), layers)
    folders = {name: _folder(logdir, name) for name in chosen}
    step = epoch_start = 0

    def capture() -> None:
        for name, output in _keras_outputs(model, chosen, inputs).items():
            _write(folders[name], step, _to_numpy(output))

    def on_train_begin(logs: Any = None) -> None:
        on_epoch_begin(0)
        capture()

    def on_epoch_begin(epoch: int, logs: Any = None) -> None:
        # Reading the optimizer's counter waits for the device, so between epochs the batches are counted.
        nonlocal step, epoch_start
        counter = getattr(model.optimizer, "iterations", 0)
        step = epoch_start = max(step, int(_to_numpy(_unwrap_keras(counter))))

    def on_train_batch_end(batch: int, logs: Any = None) -> None:
        nonlocal step
        previous, step = step, epoch_start + batch + 1
        if step // every > previous // every:
            capture()

    packages = (base.__module__.partition(".")[0] for base in type(model).__mro__)
    keras = sys.modules[next((package for package in packages if package == "tf_keras"), "keras")]
    hooks: list[Callable[..., None]] = [on_train_begin, on_epoch_begin, on_train_batch_end]
    methods = {hook.__name__: staticmethod(hook) for hook in hooks}
    return type("Capture", (keras.callbacks.Callback,), methods)()


class TorchHooks:
    """Saves what `layers`, named as in `model.named_modules()`, put out in every `every`-th training step.

    A step is a call of `model` in training mode, counted from 0, unless `step` gives your own count.
    With `catch_nan`, a step in which one of them begins to put out NaN or Inf is saved too, from that layer
    on; the check waits for the device in every step. `remove()`, or the end of a `with` block, takes the
    hooks off.
    """

    def __init__(self, model: Any, logdir: str | os.PathLike[str], layers: Iterable[str], every: int = 100,
                 step: Callable[[], int] | None = None, catch_nan: bool = False) -> None:
        _require_interval(every)
        self._model = model
        self._every = every
        self._step = step or (lambda: self._calls - 1)
        self._calls = 0
        self._catch_nan = catch_nan
        self._failed_step: int | None = None
        self._faults: dict[Path, set[str]] = {}
        chosen = _choose(dict(model.named_modules()), layers)
        folders = {name: _folder(logdir, name) for name in chosen}
        self._handles = [model.register_forward_pre_hook(self._count)]
        for name, module in chosen.items():
            hook = functools.partial(self._capture, folders[name])
            self._handles.append(module.register_forward_hook(hook))

    def remove(self) -> None:
        for handle in self._handles:
            handle.remove()

    def __enter__(self) -> TorchHooks:
        return self

    def __exit__(self, *exception: object) -> None:
        self.remove()

    def _count(self, model: Any, inputs: Any) -> None:
        if model.training:
            self._calls += 1

    def _capture(self, folder: Path, module: Any, inputs: Any, output: Any) -> None:
        if not self._model.training or self._step() < 0:
            return
        step, tensor = int(self._step()), _first_tensor(output)
        if self._catch_nan and self._has_new_fault(folder, tensor):
            self._failed_step = step
        _write_if_due(folder, 1 if step == self._failed_step else self._every, step, tensor)

    def _has_new_fault(self, folder: Path, tensor: Any) -> bool:
        """Masked scores hold -inf in every step, so only what the step before did not hold counts."""
        faults = {name for name, found in [("nan", tensor.isnan()), ("inf", tensor.isinf())] if found.any()}
        before, self._faults[folder] = self._faults.get(folder, set()), faults
        return bool(faults - before)


def _require_interval(every: int) -> None:
    if every < 1:
        raise ValueError(f"every must be at least 1, not {every}")


def _folder(logdir: str | os.PathLike[str], name: str) -> Path:
    parts = name.replace("\\", "/").split("/")
    if any(part == "" or part.startswith(".") for part in parts):
        raise ValueError(f"{name!r} cannot name a tensor: no part of it may be empty or begin with a dot")
    return Path(logdir, *parts)


def _choose(known: Mapping[str, Any], names: Iterable[str]) -> dict[str, Any]:
    chosen = {}
    for name in [names] if isinstance(names, str) else names:
        if name not in known:
            nearest = difflib.get_close_matches(name, list(known), cutoff=0)
            raise ValueError(f"the model has no layer {name!r}; the nearest are {nearest}")
        chosen[name] = known[name]
    return chosen


def _first_tensor(output: Any) -> Any:
    while isinstance(output, (tuple, list, Mapping)):
        output = next(iter(output.values() if isinstance(output, Mapping) else output))
    return output


def _unwrap_keras(value: Any) -> Any:
    if type(value).__name__ == "KerasTensor":
        raise TypeError("a KerasTensor has no values: use keras_callback(), or save() in call()")
    is_variable = type(value).__module__.startswith("keras.") and hasattr(type(value), "value")
    return value.value if is_variable and not callable(value.value) else value


def _to_numpy(value: Any) -> np.ndarray[Any, Any]:
    torch = sys.modules.get("torch")
    tf = sys.modules.get("tensorflow")
    if torch is not None and isinstance(value, torch.Tensor):
        value = value.detach().cpu()
        value = value.dequantize() if value.is_quantized else value.to_dense()
        if value.is_floating_point() and value.dtype not in (torch.float16, torch.float32, torch.float64):
            value = value.float()
        value = value.resolve_conj().numpy()
    elif tf is not None and isinstance(value, tf.IndexedSlices):
        value = tf.convert_to_tensor(value)

    array = np.asarray(value)
    if array.dtype.kind == "O" and all(isinstance(item, (bytes, str)) for item in array.flat):
        return np.array(array.tolist())
    if array.dtype.kind == "O":
        raise TypeError(f"a {type(value).__name__} is no array of numbers or strings")
    is_numpys_own = array.dtype.type.__module__ == "numpy"
    return array if is_numpys_own else array.astype(np.float32)


def _write_if_due(folder: Path, every: int, step: Any, tensor: Any) -> None:
    number = int(_to_numpy(step).item())
    if number < 0:
        raise ValueError(f"a step cannot be negative, as {number} is")
    if number % every == 0:
        _write(folder, number, _to_numpy(tensor))


def _write(folder: Path, step: int, array: np.ndarray[Any, Any]) -> None:
    """The file appears whole or not at all: it is written under a hidden name, and then renamed."""
    folder.mkdir(parents=True, exist_ok=True)
    draft = folder / f".{uuid.uuid4().hex}.tmp"
    try:
        with open(draft, "xb") as file:
            np.save(file, array, allow_pickle=False)
        # The files' times tell which layer came first, and the file system's own clock is too coarse.
        now = time.time_ns()
        with contextlib.suppress(OSError):
            os.utime(draft, ns=(now, now))
        os.replace(draft, folder / f"step_{step}.npy")
    finally:
        draft.unlink(missing_ok=True)


def _save_in_graph(tf: Any, write: Callable[[Any, Any], None], values: list[Any], every: int,
                   tensor: Tensor) -> Tensor:
    step = tf.reshape(tf.cast(values[0], tf.int64), [])
    dense = tf.convert_to_tensor(values[1])

    def write_now() -> Any:
        with tf.control_dependencies([tf.py_function(write, [step, dense], [])]):
            return tf.constant(True)

    # The graph decides, so that the other steps copy nothing from the device.
    written = tf.cond(tf.equal(step % every, 0), write_now, lambda: tf.constant(False))
    if tf.inside_function():
        return tensor
    # A TensorFlow 1 session runs only what is fetched, so there the result must depend on the write.
    with tf.control_dependencies([written]):
        dependent: Tensor = tf.identity(dense)
    return dependent


def _keras_layers(model: Any, prefix: str = "") -> Iterator[tuple[str, Any]]:
    for layer in getattr(model, "layers", []):
        yield prefix + layer.name, layer
        yield from _keras_layers(layer, f"{prefix}{layer.name}/")


def _keras_outputs(model: Any, layers: Mapping[str, Any], inputs: Any) -> dict[str, Any]:
    """Runs the model eagerly while listening to the layers, which needs no graph of them."""
    outputs: dict[str, Any] = {}

    def listening(name: str, call: Callable[..., Any]) -> Callable[..., Any]:
        @functools.wraps(call)
        def listen(*args: Any, **kwargs: Any) -> Any:
            output = call(*args, **kwargs)
            outputs.setdefault(name, _first_tensor(output))
            return output
        return listen

    # Building calls the layers with placeholders, which must not be heard.
    if not model.built:
        model(inputs, training=False)
    own_calls = [(layer, vars(layer).get("call")) for layer in layers.values()]
    try:
        for name, layer in layers.items():
            vars(layer)["call"] = listening(name, layer.call)
        model(inputs, training=False)
    finally:
        for layer, own_call in own_calls:
            vars(layer).pop("call", None)
            if own_call is not None:
                vars(layer)["call"] = own_call
    return outputs
