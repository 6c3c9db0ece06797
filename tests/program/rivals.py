"""Times TensorBoard's loader, PyTorch, ONNX Runtime, wandb and MLflow, from conda-forge on first use."""

import subprocess
import time
from pathlib import Path

from inputs import kept

PACKAGES = ["python=3.12", "pytorch-cpu", "safetensors", "numpy", "tensorboard-data-server"]

MODEL_PACKAGES = ["python=3.12", "pytorch-cpu", "torchvision", "transformers", "onnx", "onnxruntime"]

TRACKER_PACKAGES = ["python=3.12", "wandb=0.25", "mlflow-skinny", "sqlalchemy", "alembic"]


def environment(name="rivals", packages=PACKAGES):
    def install(path):
        command = ["micromamba", "create", "-yq", "-p", path, "-c", "conda-forge", *packages]
        subprocess.run(command, check=True)

    return kept(name, install)


def tensorboard(folder):
    """The seconds until its Rust loader has read every point, with checksums on."""
    server = next(environment().glob("lib/python3*/site-packages/tensorboard_data_server/bin/server"))
    command = [server, "--logdir", folder, "--host", "127.0.0.1", "--port", "0", "--reload", "once", "-v",
               "--die-after-stdin", "--checksum", "--samples-per-plugin", "scalars=all"]
    start = time.perf_counter()
    with subprocess.Popen(command, text=True, stdin=subprocess.PIPE, stdout=subprocess.DEVNULL,
                          stderr=subprocess.PIPE) as process:
        for line in process.stderr:
            if "Finished load cycle" in line:
                seconds = time.perf_counter() - start
                process.kill()
                return seconds
    raise SystemExit("TensorBoard's loader ended before it had read the folder")


def pytorch(*words):
    return timed_job(environment(), "with_pytorch.py", words)


def trackers(*words):
    return timed_job(environment("trackers", TRACKER_PACKAGES), "with_trackers.py", words)


def models(*words):
    return timed_job(environment("model-rivals", MODEL_PACKAGES), "with_models.py", words)


def timed_job(prefix, script, words):
    """The answer of a job in that script, and the seconds that it took."""
    command = [prefix / "bin/python", Path(__file__).with_name(script), *map(str, words)]
    return map(float, subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout.split())
