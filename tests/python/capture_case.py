"""What the capture module's tests share."""
import importlib.util
import sys
import tempfile
import unittest
from pathlib import Path
from typing import Any

import numpy as np

ROOT = Path(__file__).resolve().parents[2]
sys.path.insert(0, str(ROOT / "resources" / "python"))
capture: Any = importlib.import_module("tensorscope_capture")


def is_installed(package: str) -> bool:
    return importlib.util.find_spec(package) is not None


def needs(*packages: str) -> Any:
    missing = [package for package in packages if not is_installed(package)]
    return unittest.skipIf(missing, f"{', '.join(missing)} is not installed")


class CaptureCase(unittest.TestCase):
    def setUp(self) -> None:
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.logdir = Path(folder.name)

    def files(self) -> list[str]:
        paths = (path for path in self.logdir.rglob("*") if path.is_file())
        return sorted(path.relative_to(self.logdir).as_posix() for path in paths)

    def steps(self, name: str) -> list[int]:
        return sorted(int(path.stem.removeprefix("step_")) for path in (self.logdir / name).glob("*.npy"))

    def saved(self, name: str, step: int) -> Any:
        return np.load(self.logdir / name / f"step_{step}.npy")
