"""Measures the program. `./dev bench` builds what this needs, and docs/performance.md gives the method."""

import argparse
import array
import json
import os
import subprocess
import tempfile
import time
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import remote
import rivals
from inputs import BUILD, ROOT, checkpoints, json_log, kept, logs, splats, tensors, workspace


@dataclass
class Outcome:
    output: bytes
    seconds: float
    megabytes: float


def tensorscope(*words, platform="offscreen", cache=None):
    """One whole process, from its launch to its end."""
    command = [BUILD / "tensorscope", *map(str, words)]
    with tempfile.TemporaryFile() as output:
        environment = {**os.environ, "QT_QPA_PLATFORM": platform} | ({"XDG_CACHE_HOME": cache}
                                                                     if cache else {})
        start = time.perf_counter()
        process = subprocess.Popen(command, stdout=output, env=environment)
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
        require(os.waitstatus_to_exitcode(status) in (0, 1), f"{words} failed")
        output.seek(0)
        return Outcome(output.read(), seconds, usage.ru_maxrss / 1024)


def require(condition, complaint):
    if not condition:
        raise SystemExit(f"bench: {complaint}")


def list_scalars(runs, tags, steps, style="torch"):
    outcome = tensorscope("ls", logs(runs, tags, steps, style), "--stats", "--json")
    found = [(series["count"], series["max"]) for series in json.loads(outcome.output)["series"]]
    require(found == [(steps, 9)] * (runs * tags), "points or spikes are missing")
    return outcome


def list_json(name, rows, metrics, _):
    outcome = tensorscope("ls", json_log(name, rows, metrics), "--stats", "--json")
    counts = [series["count"] for series in json.loads(outcome.output)["series"]]
    require(counts == [rows] * metrics, "points are missing")
    return outcome, None


def list_tensors(count):
    outcome = tensorscope("ls", tensors(count, 8), "--stats", "--json")
    require(len(json.loads(outcome.output)["tensors"]) == count, "tensors are missing")
    return outcome


def show_window(*paths, platform="offscreen"):
    with tempfile.TemporaryDirectory() as scratch:
        return tensorscope(*paths, "--screenshot", Path(scratch, "window.png"), platform=platform)


def race_diff(with_rival):
    pair = tensors(32, 4096, 1), tensors(32, 4096, 2)
    ours = tensorscope("diff", *pair, "--json")
    if not with_rival:
        return ours, None
    largest = max(tensor["rel_l2"] for tensor in json.loads(ours.output)["tensors"])
    expected, seconds = rivals.pytorch("diff", *pair)
    require(abs(largest / expected - 1) < 0.01, f"the largest change is {largest}, not {expected}")
    return ours, seconds


def race_measures(with_rival):
    path = tensors(32, 4096)
    words = "drift", path, "--measure", "norm,rms,max_abs,zeros,kurtosis", "--json"
    with tempfile.TemporaryDirectory() as cache:
        ours, again = (tensorscope(*words, cache=cache) for _ in range(2))
    require(again.output == ours.output, "the second look differs")
    print(f"  a second look: {again.seconds:.3f} s")
    if not with_rival:
        return ours, None
    largest = max(tensor["kurtosis"][0] for tensor in json.loads(ours.output)["tensors"])
    expected, seconds = rivals.pytorch("measures", path)
    require(abs(largest / expected - 1) < 0.01, f"the largest kurtosis is {largest}, not {expected}")
    return ours, seconds


def race_density(nerf, with_rival):
    resolution = 96
    with tempfile.TemporaryDirectory() as scratch:
        out = Path(scratch, "density.npy")
        ours = tensorscope("density", nerf, "--bounds=-1.2,1.2", "--resolution", resolution, "-o", out)
        dense = sum(value > 50 for value in array.array("f", out.read_bytes()[-4 * resolution**3:]))
    if not with_rival:
        return ours, None
    expected, seconds = rivals.pytorch("density", nerf, resolution)
    require(abs(dense - expected) <= 5, f"{dense} points are dense, not {expected}")
    return ours, seconds


def race_render(nerf, with_rival):
    side, focal = 200, 277.78
    with tempfile.TemporaryDirectory() as scratch:
        out, pose = Path(scratch, "picture.npy"), Path(scratch, "pose.txt")
        # As the Blender scenes' cameras stand: 4 from the origin, and 30 degrees up.
        pose.write_text("0.8 -0.3 0.52 2.08\n0.6 0.4 -0.693 -2.772\n0 0.866 0.5 2\n")
        ours = tensorscope("render", nerf, "--pose", pose, f"--size={side}x{side}", "--focal", focal,
                           "--near=2",
                           "--far=6", "--samples=128", "--background=white", "-o", out)
        if not with_rival:
            return ours, None
        psnr, seconds = rivals.pytorch("render", nerf, pose, side, focal, out)
    require(psnr > 45, f"the pictures agree to only {psnr:.1f} dB")
    return ours, seconds


def race_hash_grid(with_rival):
    resolution = 128
    run = kept("nerfacto", lambda path: rivals.pytorch("write_nerfacto", path))
    with tempfile.TemporaryDirectory() as scratch:
        out = Path(scratch, "density.npy")
        ours = tensorscope("density", run, "--resolution", resolution, "-o", out)
        mean = sum(array.array("f", out.read_bytes()[-4 * resolution**3:])) / resolution**3
    if not with_rival:
        return ours, None
    expected, seconds = rivals.pytorch("hash_grid", run, resolution)
    require(abs(mean / expected - 1) < 1e-4, f"the mean density is {mean}, not {expected}")
    return ours, seconds


def race_loading(shape, with_rival):
    return list_scalars(*shape), rivals.tensorboard(logs(*shape)) if with_rival else None


def race_window(with_rival):
    folder = logs(10, 10, 100_000)
    return show_window(folder), rivals.tensorboard(folder) if with_rival else None


def race_tracker(tracker, store, with_rival):
    folder = kept("-".join([tracker, *store]), lambda path: rivals.trackers(f"write_{tracker}", path, *store))
    ours = tensorscope("ls", folder, "--stats", "--json")
    if not with_rival:
        return ours, None
    points = sum(series["count"] for series in json.loads(ours.output)["series"])
    expected, seconds = rivals.trackers(f"read_{tracker}", folder, *store)
    require(points == expected, f"there are {points} points, not {expected}")
    return ours, seconds


def race_model(name, model, given, layer, count, _):
    folder = kept("models", lambda path: rivals.models("write", path))
    with tempfile.TemporaryDirectory() as scratch:
        out = Path(scratch, "out.npy")
        ours = tensorscope("activations", folder / model, "--input", folder / given, "--layer", layer,
                           "-o", out)
        magnitude = sum(map(abs, array.array("f", out.read_bytes()[-4 * count:]))) / count
    warm = float(subprocess.check_output([BUILD / "tools/warm_pass", folder / model, folder / given, layer]))
    expected, seconds, their_warm = rivals.models(name, folder)
    require(abs(magnitude / expected - 1) < 1e-3, f"the mean magnitude is {magnitude}, not {expected}")
    print(f"  a warm pass: {warm:.3f} s; the rival's: {their_warm:.3f} s")
    return ours, seconds


def report_race(options, race):
    """The two sides run by turns, and the best of each counts."""
    rounds = [race(options.rivals) for _ in range(options.repeat)]
    seconds = min(ours.seconds for ours, _ in rounds)
    line = f"  {seconds:.3f} s, {min(ours.megabytes for ours, _ in rounds):.0f} MB"
    if rounds[0][1] is not None:
        rival = min(theirs for _, theirs in rounds)
        line += f"; the rival took {rival:.2f} s, {rival / seconds:.1f} times as long"
    print(line)


def report_growth(options):
    """Time and memory at two sizes, the second ten times the first."""
    cases = {
        "10M to 100M scalars, ls": lambda times: list_scalars(10, 10, 100_000 * times),
        "10M to 100M scalars, window": lambda times: show_window(logs(10, 10, 100_000 * times)),
        "2,000 to 20,000 tags, ls": lambda times: list_scalars(1, 2000 * times, 500),
        "2,000 to 20,000 tags, window": lambda times: show_window(logs(1, 2000 * times, 500)),
        "10,000 to 100,000 tensors, ls": lambda times: list_tensors(10_000 * times),
        "10,000 to 100,000 tensors, window": lambda times: show_window(tensors(10_000 * times, 8)),
        "10,000 to 100,000 tensors, diff":
            lambda times: tensorscope("diff", *(tensors(10_000 * times, 8, seed) for seed in (1, 2))),
    }
    for name, run in cases.items():
        small, large = (min((run(times) for _ in range(options.repeat)), key=lambda outcome: outcome.seconds)
                        for times in (1, 10))
        print(f"  {name}: {small.seconds:.2f} to {large.seconds:.2f} s,"
              f" {small.megabytes:.0f} to {large.megabytes:.0f} MB")


def report_indexes():
    """The memory of passes over 50 checkpoints of 50,000 tensors."""
    folder = checkpoints(50, 50_000, 8)
    name = json.loads(tensorscope("ls", tensors(50_000, 8), "--json").output)["tensors"][0]["name"]
    with tempfile.TemporaryDirectory() as scratch:
        table = Path(scratch, "table.csv")
        cases = {
            "one tensor over steps": (["heatmap", folder, name, "--over-steps", "norm", "-o", table], 50),
            "drift": (["drift", folder, "-o", table], 49 * 50_000),
            "check": (["check", folder], None),
        }
        for label, (words, rows) in cases.items():
            outcome = tensorscope(*words)
            if rows:
                with table.open() as lines:
                    require(sum(1 for _ in lines) == rows + 1, f"{label} lacks rows")
            print(f"  {label}: {outcome.seconds:.1f} s, {outcome.megabytes:.0f} MB")


def report_splats(options):
    """A million Gaussians: the whole process for one picture, then each thing that the window asks for."""
    scene = splats(1_000_000)
    with tempfile.TemporaryDirectory() as scratch:
        pose, picture = Path(scratch, "pose.txt"), Path(scratch, "picture.png")
        pose.write_text("0 -0.35112 0.93633 4\n1 0 0 0\n0 0.93633 0.35112 1.5\n0 0 0 1\n")
        words = "render", scene, "--pose", pose, "--size", "800x600", "--focal", 700, "-o", picture
        first = min((tensorscope(*words) for _ in range(options.repeat)), key=lambda outcome: outcome.seconds)
    print(f"  the first picture: {first.seconds:.2f} s, {first.megabytes:.0f} MB")
    subprocess.run([BUILD / "tools/splat_meter", scene], check=True)


def report_pauses(options):
    cases = {
        "100M scalars": [logs(10, 10, 1_000_000)],
        "20,000 tags": [logs(1, 20_000, 500)],
        "5,000 runs": [logs(5000, 4, 500)],
        "two models of 100,000 tensors": [tensors(100_000, 8, seed) for seed in (1, 2)],
        "two models of 1 GiB": [tensors(32, 4096, seed) for seed in (1, 2)],
        "a NeRF": [options.nerf or ROOT / "resources/demo"],
        "1M Gaussians": [splats(1_000_000)],
        "parallel coordinates of 2,000 runs":
            [workspace("sweep", logs(2000, 4, 500), "curves",
                       curves={"tab": "runs", "runs-view": "parallel"})],
        "a map of 50 checkpoints of 2,000 tensors":
            [workspace("map", checkpoints(50, 2000, 64), "compare", compare={"view": "drift"})],
        **{f"the {view} of 4096 x 4096": [workspace(view, tensors(1, 4096), "tensor", tensor={"view": view})]
           for view in ("spectrum", "projection")},
    }
    if options.rivals:
        models = kept("models", lambda path: rivals.models("write", path))
        given = {"activations": {"input": str(models / "tokens.npy"), "layer": "transformer.h.5"}}
        cases["GPT-2's activations"] = [workspace("gpt2", models / "gpt2", "layers", source=given)]
        cases["ResNet-50's graph"] = [workspace("resnet", models / "resnet50.onnx", "layers",
                                                layers={"tab": "graph"})]
    for name, paths in cases.items():
        print(name)
        subprocess.run([BUILD / "tools/pause_meter", *paths], check=True)


def benchmarks(options):
    races = {
        "events": partial(race_loading, (10, 10, 100_000)),
        "events-tf2": partial(race_loading, (10, 10, 100_000, "tf2")),
        "one-file": partial(race_loading, (1, 10, 1_000_000)),
        "many-runs": partial(race_loading, (2000, 4, 500)),
        "window": race_window,
        "empty-window": lambda _: (show_window(platform="xcb"), None),
        "json-lines": partial(list_json, "metrics.jsonl", 1_000_000, 5),
        "trainer-state": partial(list_json, "trainer_state.json", 500_000, 20),
        "diff": race_diff,
        "measures": race_measures,
    }
    # Their inputs are written by the rivals themselves.
    if options.rivals:
        races["resnet50"] = partial(race_model, "resnet50", "resnet50.onnx", "picture.npy", "logits", 1000)
        races["gpt2"] = partial(race_model, "gpt2", "gpt2", "tokens.npy", "transformer.ln_f", 256 * 768)
        races["hash-grid"] = race_hash_grid
        races["wandb"] = partial(race_tracker, "wandb", [])
        races["mlflow-files"] = partial(race_tracker, "mlflow", ["files"])
        races["mlflow-sqlite"] = partial(race_tracker, "mlflow", ["sqlite"])
    if options.nerf:
        races["density"] = partial(race_density, options.nerf)
        races["render"] = partial(race_render, options.nerf)
    found = {name: partial(report_race, options, race) for name, race in races.items()}
    found["growth"] = partial(report_growth, options)
    found["indexes"] = report_indexes
    found["remote"] = partial(remote.report, tensorscope, options.repeat)
    found["splats"] = partial(report_splats, options)
    found["pauses"] = partial(report_pauses, options)
    for program in sorted((BUILD / "benchmarks").glob("*_benchmark")):
        found[program.name] = partial(subprocess.run, [program], check=True)
    return found


def main():
    parser = argparse.ArgumentParser(prog="./dev bench", description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help="the benchmarks to run; all by default")
    parser.add_argument("--rivals", action="store_true", help="time the other tools too")
    parser.add_argument("--nerf", type=Path, help="the weights of an 8 x 256 NeRF, for density and render")
    parser.add_argument("--repeat", type=int, default=3)
    options = parser.parse_args()

    known = benchmarks(options)
    for name in options.names:
        require(name in known, f"there is no benchmark {name}; there are {', '.join(known)}")
    for name in options.names or known:
        print(name)
        known[name]()


if __name__ == "__main__":
    main()
