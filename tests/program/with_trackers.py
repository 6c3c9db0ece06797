"""Writes inputs with wandb's and MLflow's own code, and reads them back as their users do. Reading prints
the number of points, and the seconds of the work alone."""

import json
import random
import sys
import time
from pathlib import Path

import wandb
from mlflow import MlflowClient
from mlflow.entities import Metric, Param
from wandb.proto.wandb_internal_pb2 import Record
from wandb.sdk.internal.datastore import DataStore

# The store refuses to run in a process that is not wandb's own.
wandb._assert_is_internal_process = True


def write_wandb(folder):
    """100,000 rows of ten metrics."""
    store = DataStore()
    Path(folder).mkdir()
    store.open_for_write(str(Path(folder, "run-bench.wandb")))
    for step in range(100_000):
        row = {"_step": step, "_timestamp": 1.7e9 + step / 7, "_runtime": step / 7}
        row.update({f"train/metric_{index}": random.random() for index in range(10)})
        record = Record()
        for key, value in row.items():
            record.history.item.add(nested_key=[key], value_json=json.dumps(value))
        store.write(record)
    store.close()


def read_wandb(folder):
    store = DataStore()
    store.open_for_scan(str(Path(folder, "run-bench.wandb")))
    curves = {}
    while (data := store.scan_data()) is not None:
        items = Record.FromString(data).history.item
        row = {item.nested_key[0]: json.loads(item.value_json) for item in items}
        for key, value in row.items():
            if not key.startswith("_"):
                curves.setdefault(key, []).append((row["_step"], value))
    return sum(map(len, curves.values()))


def client(folder, store):
    return MlflowClient(f"sqlite:///{folder}/mlflow.db" if store == "sqlite" else f"file://{folder}/mlruns")


def write_mlflow(folder, store):
    """1,000 runs of ten params, and five metrics of 100 steps."""
    Path(folder).mkdir()
    tracker = client(folder, store)
    experiment = tracker.create_experiment("bench", f"{folder}/artifacts")
    for number in range(1000):
        run = tracker.create_run(experiment, run_name=f"run {number}").info.run_id
        metrics = [Metric(f"metric_{index}", random.random(), 1_700_000_000_000 + step, step)
                   for step in range(100) for index in range(5)]
        tracker.log_batch(run, metrics, [Param(f"param_{index}", str(number)) for index in range(10)])
        tracker.set_terminated(run)


def read_mlflow(folder, store):
    tracker = client(folder, store)
    runs = tracker.search_runs([tracker.get_experiment_by_name("bench").experiment_id], max_results=1000)
    return sum(len(tracker.get_metric_history(run.info.run_id, key))
               for run in runs for key in run.data.metrics)


if __name__ == "__main__":
    job = {job.__name__: job for job in (write_wandb, read_wandb, write_mlflow, read_mlflow)}[sys.argv[1]]
    start = time.perf_counter()
    print(job(*sys.argv[2:]) or 0, time.perf_counter() - start)
