"""The benchmarks' inputs. Each is made once, and kept in build-bench."""

import shutil
import subprocess
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
BUILD = ROOT / "build"
KEPT = ROOT / "build-bench"


def kept(name, make):
    """The path `name` in the kept folder. `make(path)` writes it, unless an earlier call finished."""
    path = KEPT / name
    finished = KEPT / "finished" / name
    if not finished.exists():
        finished.parent.mkdir(parents=True, exist_ok=True)
        shutil.rmtree(path, ignore_errors=True)
        make(path)
        finished.touch()
    return path


def generated(*shape, suffix=""):
    words = [str(word) for word in shape]

    def make(path):
        subprocess.run([BUILD / "tools/make_input", path, *words], check=True)

    return kept("-".join(words) + suffix, make)


def logs(runs, tags, steps, style="torch"):
    return generated("logs", runs, tags, steps, style)


def tensors(count, side, seed=1):
    return generated("tensors", count, side, seed, suffix=".safetensors")
