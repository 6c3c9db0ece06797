"""The benchmarks of remote sources, through a relay that adds 50 ms to each round trip."""

import json
import os
import shutil
import struct
import subprocess
import tempfile
from pathlib import Path

import servers
from inputs import BUILD, ROOT, logs


def write_sparse_model(folder, shards=20, layers=5, side=22_400):
    """100 GB of bfloat16 in shards, as transformers saves them, nearly all of it holes."""
    folder.mkdir()
    size, places = 2 * side * side, {}
    for shard in range(shards):
        name = f"model-{shard + 1:05}-of-{shards:05}.safetensors"
        header = {f"layers.{shard * layers + layer}.weight":
                  {"dtype": "BF16", "shape": [side, side], "data_offsets": [layer * size, (layer + 1) * size]}
                  for layer in range(layers)}
        places |= dict.fromkeys(header, name)
        text = json.dumps(header).encode()
        (folder / name).write_bytes(struct.pack("<Q", len(text)) + text)
        os.truncate(folder / name, 8 + len(text) + layers * size)
    (folder / "model.safetensors.index.json").write_text(json.dumps({"weight_map": places}))
    return f"{shards * layers * side * side:,} parameters"


def report(tensorscope, repeat):
    weed = shutil.which("weed", path=f"{os.environ['PATH']}:{ROOT}/build-frameworks/seaweedfs/bin")
    with tempfile.TemporaryDirectory() as scratch, servers.Servers(Path(scratch), 0.05, weed) as running:
        home = Path(scratch, "home")
        shutil.copytree(logs(200, 4, 500), home / "sweep")
        os.environ.update(TENSORSCOPE_SSH=f"ssh -F {scratch}/.ssh/config", no_proxy="*")
        sweeps = {"ssh": "cluster:sweep"}
        if running.s3:
            running.s3.upload()
            os.environ.update(AWS_ENDPOINT_URL=f"http://127.0.0.1:{running.ports['s3']}",
                              AWS_ACCESS_KEY_ID=servers.ACCESS_KEY, AWS_SECRET_ACCESS_KEY=servers.SECRET_KEY)
            sweeps["s3"] = "s3://runs/sweep"
        total = write_sparse_model(home / "model")

        def best(*words):
            before = running.relays.counts["down"]
            outcome = min((tensorscope(*words) for _ in range(repeat)), key=lambda each: each.seconds)
            megabytes = (running.relays.counts["down"] - before) / repeat / 1e6
            return outcome.output, f"{outcome.seconds:.2f} s, {megabytes:.2f} MB sent"

        for name, path in sweeps.items():
            output, figures = best("ls", path, "--stats", "--json")
            assert [series["count"] for series in json.loads(output)["series"]] == [500] * 800
            poll = min(float(subprocess.check_output([BUILD / "tools/poll_meter", path]))
                       for _ in range(repeat))
            print(f"  200 runs by {name}: {figures}; an idle poll: {poll:.2f} s")
        index = f"http://127.0.0.1:{running.ports['http']}/plain/model/model.safetensors.index.json"
        for name, path in {"ssh": "cluster:model", "http": index}.items():
            output, figures = best("layers", path)
            assert total.encode() in output
            print(f"  the layer table of 100 GB by {name}: {figures}")
