"""Scores Kernel Tuner's strategies on recorded spaces, as the tuner_replay benchmark scores ours.

    pip install kernel_tuner==1.5.0
    python3 benches/peers/kernel_tuner_replay.py FOLDER [--strategy NAME]...

Each CSV file has a column for each parameter and then one for the time, which is empty where the configuration
failed. A combination with no row is invalid. A file's score is its best time over the best time found, averaged
over the seeds. Kernel Tuner runs in its simulation mode, with each strategy's default settings.
"""

import argparse
import csv
import json
import random
import statistics
import tempfile
import warnings
from pathlib import Path

import kernel_tuner
import numpy

# The best of ten set-ups, for the convolution and for the dedispersion spaces.
STRATEGIES = ["adaptive_tabu_greywolf", "bayes_opt"]


class Recording:
    def __init__(self, path):
        with open(path, newline="", encoding="utf-8-sig") as file:
            header, *rows = csv.reader(file)
        self.names = header[:-1]
        self.times = {tuple(map(int, row[:-1])): float(row[-1]) if row[-1] else None for row in rows}
        self.values = {name: sorted(set(column)) for name, column in zip(self.names, zip(*self.times))}
        self.optimum = min(filter(None, self.times.values()))

    def write_cache(self, path):
        """Writes the file that the simulation takes its times from."""
        results = {
            ",".join(map(str, point)): {**dict(zip(self.names, point)), "time": time or "RuntimeFailedConfig"}
            for point, time in self.times.items()
        }
        header = {"device_name": "recorded", "kernel_name": "recorded", "tune_params_keys": self.names}
        path.write_text(json.dumps({**header, "tune_params": self.values, "cache": results}))

    def score(self, cache, strategy, evaluations, seed):
        random.seed(seed)
        numpy.random.seed(seed)
        names, times = self.names, self.times

        def is_valid(configuration):
            return tuple(configuration[name] for name in names) in times

        results, _ = kernel_tuner.tune_kernel(
            "recorded",
            "__kernel void recorded() {}",
            1,
            [],
            self.values,
            restrictions=is_valid,
            lang="OpenCL",
            cache=str(cache),
            simulation_mode=True,
            strategy=strategy,
            strategy_options={"max_fevals": evaluations},
            quiet=True,
        )
        points = (tuple(result[name] for name in names) for result in results)
        tried = list(dict.fromkeys(point for point in points if point in times))[:evaluations]
        return self.optimum / min((times[point] for point in tried if times[point]), default=float("inf"))


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path, help="a folder of recorded spaces, as CSV files")
    parser.add_argument("--strategy", action="append", help=f"by default {' and '.join(STRATEGIES)}")
    parser.add_argument("--evaluations", type=int, default=100, help="distinct configurations, failures included")
    parser.add_argument("--seeds", type=int, default=30, help="searches for each file")
    args = parser.parse_args()
    paths = sorted(args.folder.glob("*.csv"))
    if not paths:
        parser.error(f"{args.folder} holds no CSV file")

    warnings.simplefilter("ignore")  # Every search warns that the kernel's text has none of the parameters.
    for path in paths:
        recording = Recording(path)
        with tempfile.TemporaryDirectory() as folder:
            cache = Path(folder, "cache.json")
            recording.write_cache(cache)
            for strategy in args.strategy or STRATEGIES:
                scores = [recording.score(cache, strategy, args.evaluations, seed) for seed in range(args.seeds)]
                print(f"{statistics.mean(scores):.3f}  {path.name}  {strategy}", flush=True)


if __name__ == "__main__":
    main()
