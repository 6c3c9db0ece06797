"""The benchmarks' inputs. Each is made once, and kept in build-bench."""

import json
import random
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


def splats(count):
    return generated("splats", count, suffix=".ply")


def checkpoints(steps, count, side):
    """A folder of `steps` checkpoints, which are hard links to two files by turns."""
    def make(path):
        for step in range(1, steps + 1):
            folder = path / f"checkpoint-{step}"
            folder.mkdir(parents=True)
            (folder / "model.safetensors").hardlink_to(tensors(count, side, 1 + step % 2))

    return kept(f"checkpoints-{steps}-{count}-{side}", make)


def json_log(name, rows, metrics):
    """JSON lines, or else a Trainer's state."""
    def make(path):
        path.mkdir()
        chance = random.Random(1)
        history = ({"step": step} | {f"loss_{tag}": chance.random() for tag in range(metrics)}
                   for step in range(rows))
        with (path / name).open("w") as file:
            if name.endswith(".jsonl"):
                file.writelines(json.dumps(row) + "\n" for row in history)
            else:
                # Row by row, as a child's peak memory starts from its parent's.
                file.write(f'{{"global_step": {rows}, "log_history": [')
                file.writelines("," * bool(row["step"]) + json.dumps(row, indent=2) for row in history)
                file.write("]}")

    return kept(f"json-{rows}-{metrics}", make) / name


def workspace(name, path, page, **settings):
    """A workspace that opens `path` on one view."""
    file = KEPT / f"{name}.tscope"
    source = {"name": name, "path": str(path), **settings.pop("source", {})}
    file.write_text(json.dumps({"format": "tensorscope-workspace", "version": 2, "sources": [source],
                                "page": page, "specs": settings}))
    return file
