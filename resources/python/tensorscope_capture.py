"""Saves tensors during training, for Tensorscope to show. It needs only NumPy.

    import tensorscope_capture as capture

    capture.save("logs", "attention", step, weights)
    model.fit(x, y, callbacks=[capture.keras_callback(model, "logs", ["conv1"], x[:8], every=100)])
    capture.TorchHooks(model, "logs", ["layer1.0.conv1"], every=100)
    transformers.Trainer(model, args, callbacks=[capture.trainer_callback("*.mlp")])
    lightning.Trainer(callbacks=[capture.lightning_callback("*.conv1")])

Layers are names or globs. Each call writes `<logdir>/<name>/step_<n>.npy`, which `tensorscope logs` shows
as it appears.
"""
from __future__ import annotations

import contextlib
import difflib
import fnmatch
import functools
import gc
import importlib
import os
import re
import sys
import time
import uuid
import warnings
import weakref
from pathlib import Path
from typing import Any, Callable, Iterable, Iterator, Mapping, TypeVar

import numpy as np

__all__ = ["save", "keras_callback", "TorchHooks", "trainer_callback", "lightning_callback"]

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
    return _callback([keras.callbacks.Callback], on_train_begin, on_epoch_begin, on_train_batch_end)


class TorchHooks:
    """Saves what `layers`, named as in `model.named_modules()`, put out in every `every`-th training step.

    Steps count from 0, unless `step` gives your own count. One ends with an update by the model's optimizer,
    and of its accumulated batches the first is saved. Without an optimizer, it is a call in training mode.
    With `catch_nan`, a batch in which a layer begins to put out NaN or Inf is saved too, from that layer on;
    the check waits for the device in every step. `remove()`, or the end of a `with` block, takes the hooks
    off. It needs PyTorch 2.1.
    """

    def __init__(self, model: Any, logdir: str | os.PathLike[str], layers: Iterable[str], every: int = 100,
                 step: Callable[[], int] | None = None, catch_nan: bool = False) -> None:
        _require_interval(every)
        self._model = model
        self._step = step
        self._recorder = _Recorder(model, logdir, layers, self._step_of, lambda now: now % every == 0,
                                   catch_nan)
        self._counter = _StepCounter(model, self._recorder.warn_of_silence)

    def remove(self) -> None:
        self._counter.remove()
        self._recorder.remove()
        self._recorder.warn_of_silence()

    def __enter__(self) -> TorchHooks:
        return self

    def __exit__(self, *exception: object) -> None:
        self.remove()

    def _step_of(self, layer: str) -> int | None:
        if not self._model.training:
            return None
        step = int(self._step()) if self._step else self._counter.step_of(layer)
        return step if step >= 0 else None


def trainer_callback(layers: Iterable[str], every: int = 100, logdir: str | os.PathLike[str] | None = None,
                     catch_nan: bool = False) -> Any:
    """A callback for Hugging Face's `Trainer` that saves what `layers` put out for the training batch.

    It saves the first step and each multiple of `every`, numbered as the logged loss and the checkpoints are,
    into `output_dir` unless `logdir` is given. Only rank 0 saves. The rest is as for `TorchHooks`.
    """
    capture = _TrainingCapture(layers, every, catch_nan, first_step=1)

    def on_train_begin(args: Any, state: Any, control: Any, model: Any, **others: Any) -> None:
        if logdir is None and args.push_to_hub:
            warnings.warn("push_to_hub uploads output_dir, and the captured tensors with it: give a logdir")
        capture.begin(model, args.output_dir if logdir is None else logdir, state.is_world_process_zero)

    def on_step_begin(args: Any, state: Any, control: Any, **others: Any) -> None:
        # The Trainer logs a step's loss after it has counted the step.
        capture.enter(state.global_step + 1)

    def on_step_end(*args: Any, **others: Any) -> None:
        capture.leave()

    def on_train_end(*args: Any, **others: Any) -> None:
        capture.end()

    base = importlib.import_module("transformers").TrainerCallback
    return _callback([base], on_train_begin, on_step_begin, on_step_end, on_train_end)


def lightning_callback(layers: Iterable[str], every: int = 100, logdir: str | os.PathLike[str] | None = None,
                       catch_nan: bool = False) -> Any:
    """A callback for Lightning's `Trainer` that saves what `layers` put out for the training batch.

    It saves the first step and every `every`-th, numbered as the logged curves are (0, 99, 199, ...), into
    the logger's `version_N` unless `logdir` is given. Only rank 0 saves. The rest is as for `TorchHooks`.
    """
    capture = _TrainingCapture(layers, every, catch_nan, first_step=0)

    def on_train_start(trainer: Any, module: Any) -> None:
        # Every rank must ask for `log_dir`, or those that do wait for ever.
        capture.begin(module, trainer.log_dir if logdir is None else logdir, trainer.is_global_zero)

    def on_train_batch_start(trainer: Any, *others: Any) -> None:
        # The loggers' count. `global_step` runs ahead of it where there are several optimizers.
        capture.enter(trainer.fit_loop.epoch_loop._batches_that_stepped)

    def on_train_batch_end(*others: Any) -> None:
        capture.leave()

    def on_train_end(*others: Any) -> None:
        capture.end()

    def on_exception(*others: Any) -> None:
        capture.end()

    def __reduce__() -> tuple[Any, ...]:
        # Spawned processes get their callbacks by pickle.
        return lightning_callback, (capture.layers, every, logdir, catch_nan)

    # Lightning comes as two packages, and each takes only its own callbacks.
    imported = [name for name in ["lightning.pytorch", "pytorch_lightning"] if name in sys.modules]
    bases = [importlib.import_module(name).Callback for name in imported or ["lightning.pytorch"]]
    return _callback(bases, on_train_start, on_train_batch_start, on_train_batch_end, on_train_end,
                     on_exception, __reduce__)


def _callback(bases: list[type], *hooks: Callable[..., Any]) -> Any:
    """The base classes are known only once their framework is imported."""
    return type("Capture", tuple(bases), {hook.__name__: staticmethod(hook) for hook in hooks})()


class _TrainingCapture:
    """Records between the start and the end of a trainer's steps, which leaves its evaluations out."""

    def __init__(self, layers: Iterable[str], every: int, catch_nan: bool, first_step: int) -> None:
        _require_interval(every)
        self.layers = _patterns(layers)
        self._is_nth: Callable[[int], bool] = lambda step: (step - first_step + 1) % every == 0
        self._catch_nan = catch_nan
        self._recorder: _Recorder | None = None
        self._step: int | None = None
        self._opening_step: int | None = None

    def begin(self, model: Any, logdir: str | os.PathLike[str], is_rank_zero: bool) -> None:
        self.end()
        # Every rank looks the layers up, so that a wrong name stops them all.
        self._recorder = _Recorder(model, logdir, self.layers, lambda layer: self._step,
                                   lambda step: step == self._opening_step or self._is_nth(step),
                                   self._catch_nan)
        if not is_rank_zero:
            self.end()

    def enter(self, step: int) -> None:
        self._step = step
        if self._opening_step is None:
            self._opening_step = step

    def leave(self) -> None:
        self._step = None
        if self._recorder:
            self._recorder.warn_of_silence()

    def end(self) -> None:
        if self._recorder:
            self._recorder.remove()
        self._recorder = self._step = self._opening_step = None


class _Recorder:
    """Hooks a PyTorch model's layers, and writes their outputs. `step_of` gives None outside training."""

    def __init__(self, model: Any, logdir: str | os.PathLike[str], layers: Iterable[str],
                 step_of: Callable[[str], int | None], is_due: Callable[[int], bool],
                 catch_nan: bool) -> None:
        self._torch = importlib.import_module("torch")
        self._step_of = step_of
        self._is_due = is_due
        self._catch_nan = catch_nan
        chosen = _choose_torch_layers(model, layers)
        self._folders = {name: _folder(logdir, name) for name in chosen}
        self._has_warned = False
        # The layers that have run, by their place in the forward pass.
        self._order: dict[str, int] = {}

        self._step: int | None = None
        self._written: set[str] = set()
        self._failed_at: int | None = None
        self._faults: dict[str, set[str]] = {}
        self._earlier_faults: dict[str, set[str]] = {}

        self._handles: dict[str, Any] = {}
        # It keeps the layers' parents alive, and so their ids their own.
        self._modules = list(model.modules())
        self._slots: dict[tuple[int, str], str] = {}
        for name, path in chosen.items():
            parent, _, attribute = path.rpartition(".")
            self._slots[id(model.get_submodule(parent)), attribute] = name
            self._hook(name, model.get_submodule(path))
        register = self._torch.nn.modules.module.register_module_module_registration_hook
        self._unregister = _hook_weakly(register, self._follow_replacement)

    def remove(self) -> None:
        self._unregister()
        for handle in self._handles.values():
            handle.remove()

    def warn_of_silence(self) -> None:
        """Only the first call does."""
        silent = [name for name in self._folders if name not in self._order]
        if silent and not self._has_warned:
            more = f" and {len(silent) - 5} more" if len(silent) > 5 else ""
            warnings.warn(f"nothing has been captured of {silent[:5]}{more}: a layer must be called as "
                          "layer(x) while the model trains, and put out a tensor")
        self._has_warned = True

    def _hook(self, name: str, layer: Any) -> None:
        def hook(module: Any, inputs: Any, output: Any) -> None:
            if _is_forward_of(layer, module):
                self._record(name, _first_tensor(output, self._torch.is_tensor))

        self._handles[name] = layer.register_forward_hook(self._torch.compiler.disable(hook))

    def _follow_replacement(self, parent: Any, attribute: str, layer: Any) -> None:
        """PEFT puts a wrapper in a layer's place, and only the wrapper's output has the adapter's share."""
        name = self._slots.get((id(parent), attribute))
        if name is not None and layer is not None:
            self._handles[name].remove()
            self._hook(name, layer)

    def _record(self, name: str, tensor: Any) -> None:
        step = None if tensor is None else self._step_of(name)
        if step is None:
            return
        if step != self._step:
            self._earlier_faults.update(self._faults)
            self._step, self._written, self._failed_at, self._faults = step, set(), None, {}
        place = self._order.setdefault(name, len(self._order))

        if self._catch_nan and self._has_new_fault(name, tensor) and self._failed_at is None:
            # The failing batch replaces what was saved of this step, and no later batch replaces it.
            self._failed_at = place
            self._written = {other for other in self._written if self._order[other] < place}
        is_evidence = self._failed_at is not None and place >= self._failed_at
        if name not in self._written and (is_evidence or self._is_due(step)):
            self._written.add(name)
            _write(self._folders[name], step, _to_numpy(tensor))

    def _has_new_fault(self, name: str, tensor: Any) -> bool:
        """Masked scores hold -inf from the start, so only what the step before did not hold counts."""
        faults = {kind for kind, found in [("nan", tensor.isnan()), ("inf", tensor.isinf())] if found.any()}
        known = self._earlier_faults.setdefault(name, faults & {"inf"})
        self._faults.setdefault(name, set()).update(faults)
        return bool(faults - known)


class _StepCounter:
    """Counts a PyTorch model's training steps from 0, with no help from the training loop."""

    def __init__(self, model: Any, on_update: Callable[[], None]) -> None:
        self._model = model
        self._on_update = on_update
        self._step = -1
        self._passes = 0
        self._is_in_call = False
        self._has_run: set[str] = set()
        self._trains_model: weakref.WeakKeyDictionary[Any, bool] = weakref.WeakKeyDictionary()
        self._is_updated = False
        # One weight, whose gradient shows that a backward pass has run.
        self._witness: Any = None
        self._has_gradients = False

        # Plain functions, as a deep copy of the model would copy a method's object too.
        untraced = sys.modules["torch"].compiler.disable
        self._handles = [
            model.register_forward_pre_hook(untraced(lambda module, inputs: self._called(module, True))),
            model.register_forward_hook(untraced(lambda module, *values: self._called(module, False)))]
        self._optimizers = importlib.import_module("torch.optim.optimizer")
        self._unregister = _hook_weakly(self._optimizers.register_optimizer_step_post_hook, self._updated)

    def remove(self) -> None:
        self._unregister()
        for handle in self._handles:
            handle.remove()

    def step_of(self, layer: str) -> int:
        # Wrappers such as PEFT's call `forward` itself, past the model's hooks.
        if not self._is_in_call and (layer in self._has_run or self._is_updated or self._step < 0):
            self._begin_pass()
        self._has_run.add(layer)
        return self._step

    def _called(self, module: Any, is_entering: bool) -> None:
        if _is_forward_of(self._model, module):
            self._is_in_call = is_entering
            if is_entering and module.training:
                self._begin_pass()

    def _begin_pass(self) -> None:
        self._has_run.clear()
        self._passes += 1
        if not any(self._trains_model.values()) and self._passes & (self._passes - 1) == 0:
            # Before its first update, nothing else tells accumulated batches from steps without an optimizer.
            # The search is slow, so it is made ever more rarely.
            for found in gc.get_objects():
                if issubclass(type(found), self._optimizers.Optimizer):
                    self._meet(found)
        # A gradient scaler skips the update after an overflow, and then only the gradients are cleared.
        is_skipped = self._has_gradients and self._witness.grad is None
        if self._step < 0 or self._is_updated or is_skipped or not any(self._trains_model.values()):
            self._step += 1
            self._is_updated = self._has_gradients = False

    def _meet(self, optimizer: Any) -> bool:
        if optimizer not in self._trains_model:
            own = {id(weight) for weight in self._model.parameters() if weight.requires_grad}
            groups = getattr(optimizer, "param_groups", [])
            shared = [weight for group in groups for weight in group["params"] if id(weight) in own]
            self._trains_model[optimizer] = bool(shared)
            if shared:
                self._witness = shared[-1]
                self._handles.append(self._witness.register_hook(self._went_backward))
        return self._trains_model[optimizer]

    def _went_backward(self, gradient: Any) -> None:
        self._has_gradients = True

    def _updated(self, optimizer: Any, *arguments: Any) -> None:
        if self._meet(optimizer):
            self._is_updated = True
            self._on_update()


def _hook_weakly(register: Callable[[Any], Any], method: Any) -> Callable[[], Any]:
    """Registers one of PyTorch's global hooks, which must not keep a model alive. Gives what removes it."""
    reference = weakref.WeakMethod(method)

    def hook(*arguments: Any) -> None:
        alive = reference()
        if alive:
            alive(*arguments)

    # Not removed when its owner is collected, which could happen while PyTorch goes through its hooks.
    remove: Callable[[], None] = register(sys.modules["torch"].compiler.disable(hook)).remove
    return remove


def _is_forward_of(layer: Any, module: Any) -> bool:
    """Hooks also run in deep copies, and when gradient checkpointing repeats a layer in the backward pass."""
    is_own = module is layer or getattr(module, "_is_replica", False)
    return bool(is_own and sys.modules["torch"]._C._current_graph_task_id() == -1)


def _choose_torch_layers(model: Any, layers: Iterable[str]) -> dict[str, str]:
    """Gives each layer's path in the model. Its name may leave out what PEFT, DDP and `compile` put first."""
    nn = sys.modules["torch"].nn
    paths = {path: layer for path, layer in model.named_modules() if path}
    containers = (nn.ModuleList, nn.ModuleDict, nn.ParameterList, nn.ParameterDict)
    wrappers = re.compile(r"^(module\.|_orig_mod\.|base_model\.model\.)+")
    known = {wrappers.sub("", path): path for path in paths if not isinstance(paths[path], containers)}
    chosen: dict[str, str] = {}
    for pattern in _patterns(layers):
        chosen.update({pattern: pattern} if pattern in paths else _choose(known, wrappers.sub("", pattern)))
    # A layer that was given under both of its names is saved once.
    names = {path: name for name, path in chosen.items()}
    return {name: path for path, name in names.items()}


def _require_interval(every: int) -> None:
    if every < 1:
        raise ValueError(f"every must be at least 1, not {every}")


def _folder(logdir: str | os.PathLike[str], name: str) -> Path:
    parts = name.replace("\\", "/").split("/")
    if any(part == "" or part.startswith(".") for part in parts):
        raise ValueError(f"{name!r} cannot name a tensor: no part of it may be empty or begin with a dot")
    return Path(logdir, *parts)


def _patterns(layers: Iterable[str]) -> list[str]:
    return [layers] if isinstance(layers, str) else list(layers)


def _choose(known: Mapping[str, Any], layers: Iterable[str]) -> dict[str, Any]:
    chosen = {}
    for pattern in _patterns(layers):
        names = [pattern] if pattern in known else fnmatch.filter(known, pattern)
        if not names:
            nearest = _nearest(pattern, known)
            raise ValueError(f"the model has no layer {pattern!r}; the nearest are {nearest}")
        chosen.update({name: known[name] for name in names})
    return chosen


def _nearest(pattern: str, names: Iterable[str]) -> list[str]:
    """People often give only the end of a long name, so the ends count as well as the whole."""
    wanted = pattern.strip("*./")

    def likeness(name: str) -> float:
        texts = [name, name[-len(wanted):]]
        return max(difflib.SequenceMatcher(None, wanted, text).ratio() for text in texts)

    return sorted(names, key=likeness, reverse=True)[:3]


def _first_tensor(output: Any, is_tensor: Callable[[Any], bool] = lambda value: True) -> Any:
    """None if there is none."""
    if not isinstance(output, (tuple, list, Mapping)):
        return output if is_tensor(output) else None
    items = output.values() if isinstance(output, Mapping) else output
    return next((found for item in items if (found := _first_tensor(item, is_tensor)) is not None), None)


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
