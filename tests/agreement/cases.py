"""A case is a model, its input and a framework's values for some layers. `main` writes the cases of a suite
once, and then holds `tensorscope activations` to them."""

import argparse
import collections
import json
import re
import subprocess
import sys
from pathlib import Path

import numpy as np


class Case:
    def __init__(self, folder, name):
        self.folder = folder / name
        self.folder.mkdir(parents=True, exist_ok=True)
        self.runs, self.values = [], {}

    def inputs(self, arrays):
        """The flags that give the first of these named arrays as the input, and feed the others."""
        flags = []
        for name, array in arrays.items():
            file = f"input{len(list(self.folder.glob('input*.npy')))}.npy"
            np.save(self.folder / file, array)
            flags += ["--feed", f"{name}={file}"] if flags else ["--input", file]
        return flags

    def expect(self, model, flags, layer, value, rtol=0.0, atol=None):
        """By default, a float may be off by 1e-4 of the layer's largest finite value."""
        value = np.asarray(value)
        if atol is None:
            finite = value[np.isfinite(value)]
            atol = 1e-4 * float(abs(finite).max(initial=0)) if value.dtype.kind == "f" else 0
        self.values[str(len(self.runs))] = value
        self.runs.append({"arguments": [model, *flags, "--layer", layer], "rtol": rtol, "atol": atol})

    def save(self, **notes):
        np.savez(self.folder / "expected.npz", **self.values)
        (self.folder / "case.json").write_text(json.dumps({"runs": self.runs, **notes}))


def difference(actual, expected, rtol, atol):
    if actual.shape != expected.shape:
        return f"the shape {actual.shape} for {expected.shape}"
    if (actual.dtype.kind == "f") != (expected.dtype.kind == "f"):
        return f"{actual.dtype} for {expected.dtype}"
    close = np.isclose(actual, expected, rtol, atol, equal_nan=True) if rtol or atol else actual == expected
    if close.all():
        return None
    return f"{(~close).sum()} of {close.size} values, first {actual[~close][0]} for {expected[~close][0]}"


def judge(program, folder, case):
    """The worst of right, refused and wrong, and why. A crash is wrong."""
    verdict = "right", ""
    expected = np.load(folder / "expected.npz")
    for index, run in enumerate(case["runs"]):
        command = [program, "activations", *run["arguments"], "-o", "actual.npy"]
        (folder / "actual.npy").unlink(missing_ok=True)
        done = subprocess.run(command, cwd=folder, capture_output=True, text=True)
        if done.returncode == 2:
            verdict = verdict if verdict[1] else ("refused", done.stderr.strip())
            continue
        fault = f"exit status {done.returncode}" if done.returncode else difference(
            np.load(folder / "actual.npy"), expected[str(index)], run["rtol"], run["atol"])
        if fault:
            return "wrong", f"{ascii(run['arguments'][1:])}: {fault}"
    return verdict


def main(write_cases, least_right):
    """`least_right` is, by the cases' `group`, the share that must run. None may be wrong."""
    parser = argparse.ArgumentParser(description=sys.modules["__main__"].__doc__)
    parser.add_argument("program", type=Path)
    parser.add_argument("folder", type=Path, help="where the cases are kept between runs")
    parser.add_argument("only", nargs="?", default="", help="a regular expression for the cases' names")
    options = parser.parse_args()

    def is_wanted(name):
        return re.search(options.only, name) and not (options.folder / name / "case.json").exists()

    write_cases(options.folder, is_wanted)
    counts = collections.defaultdict(collections.Counter)
    for path in sorted(options.folder.glob("*/case.json")):
        if re.search(options.only, path.parent.name):
            case = json.loads(path.read_text())
            verdict, reason = judge(options.program.resolve(), path.parent, case)
            counts[case.get("group", "all")][verdict] += 1
            if reason:
                print(verdict, path.parent.name, reason, flush=True)
    passes = bool(counts)
    for group, count in counts.items():
        print(f"{group}: {count['right']} right, {count['refused']} refused, {count['wrong']} wrong")
        passes &= not count["wrong"] and count["right"] >= least_right[group] * count.total()
    sys.exit(0 if passes else 1)
