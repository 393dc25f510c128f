"""Time GLAD beside its peers, in CPU seconds, with ids encoded inside the timing.

python -m benchmarks.inference_speed potato | scale | crowd-kit DATA
"""

import argparse
import resource
import statistics
import sys
import tempfile
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from typing import Any, TypeVar

import numpy as np

from benchmarks.inference_data import DATA_HELP, load_sets, simulate, timed
from crowd.inference import GLAD, METHODS

T = TypeVar("T")
LABELS = ["increase", "decrease", "no_change", "not_applicable"]
PAPER_WORKERS = 22_819


def beside_potato() -> None:
    from potato.psychometrics.irt import IRTModel

    print("1M simulated answers: 100,000 tasks, 2,000 workers, 4 classes. Medians of three alternating runs.")
    print("| Ids | Kataribe s | Potato s | Ratio |\n|---|---|---|---|")
    numbers = simulate(100_000, 2_000).columns
    shuffled = numbers[:, np.random.default_rng(0).permutation(numbers.shape[1])]
    inputs: dict[str, Callable[[], Any]] = {
        "Integer arrays": lambda: numbers,
        "Lists of integers": numbers.tolist,
        "Lists of strings": lambda: _as_strings(numbers),
        "Lists of strings, rows shuffled": lambda: _as_strings(shuffled),
    }
    for name, make in inputs.items():
        ours, theirs = [], []
        for _ in range(3):
            # Fresh strings for each side: Python remembers a string's hash.
            ours.append(timed(GLAD().fit, *make())[1])
            columns = make()
            triples = list(zip(*(columns.tolist() if columns is numbers else columns), strict=True))
            theirs.append(timed(IRTModel().fit, triples)[1])
        our_time, their_time = statistics.median(ours), statistics.median(theirs)
        print(f"| {name} | {our_time:.3f} | {their_time:.2f} | {their_time / our_time:.0f} |", flush=True)


def _as_strings(columns: Any) -> list[list[str]]:
    tasks, workers, labels = columns.tolist()
    return [[f"t{i}" for i in tasks], [f"w{i}" for i in workers], [LABELS[i] for i in labels]]


def beside_crowd_kit(folder: Path) -> None:
    import pandas as pd
    from crowdkit.aggregation import GLAD as PeerGLAD

    print("| Set | Kataribe s | Crowd-Kit s | Same label |\n|---|---|---|---|")
    rows = []
    for data in load_sets(folder):
        frame = pd.read_csv(folder / data.name / "answers.csv")
        model, ours = timed(GLAD().fit, frame["task"], frame["worker"], frame["label"])
        labels, theirs = timed(PeerGLAD().fit_predict, frame)
        same = labels.loc[model.tasks_].to_numpy() == model.labels_
        rows.append((ours, theirs, same.sum(), len(same)))
        print(f"| {data.name} | {ours:.3f} | {theirs:.1f} | {same.mean():.2%} |", flush=True)
    ours, theirs, agreed, tasks = np.sum(rows, axis=0)
    print(f"| All | {ours:.3f} | {theirs:.1f} | {agreed / tasks:.2%} |\nRatio: {theirs / ours:.0f}")


def _in_new_process(function: Callable[..., T], *arguments: Any) -> T:
    """Peak memory never falls, so each measurement needs a process of its own."""
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        return pool.submit(function, *arguments).result()


def _save_simulation(path: Path, n_tasks: int) -> None:
    np.save(path, simulate(n_tasks, PAPER_WORKERS).columns)


def _fit_saved(path: Path, method: str) -> tuple[float, int, float]:
    model, seconds = timed(METHODS[method]().fit, *np.load(path))
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    return seconds, model.n_iter_, peak / 1e9


def scale() -> None:
    print(f"Simulated answers by {PAPER_WORKERS:,} workers. Peak memory includes the input, as int64 arrays.")
    print("| Answers | Method | CPU s | s a million | Sweeps | Peak GB |\n|---|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "answers.npy"
        for millions in 1, 2.5, 6, 13:
            _in_new_process(_save_simulation, path, int(millions * 100_000))
            for method in "glad", "calibrated":
                seconds, sweeps, peak = _in_new_process(_fit_saved, path, method)
                times = f"{seconds:.2f} | {seconds / millions:.3f}"
                print(f"| {millions}M | {method} | {times} | {sweeps} | {peak:.2f} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parts = parser.add_subparsers(dest="part", required=True)
    parts.add_parser("potato", help="1M simulated answers beside Potato (about 2 minutes)")
    parts.add_parser("scale", help="time and memory from 1M to 13M simulated answers")
    real = parts.add_parser("crowd-kit", help="real sets beside Crowd-Kit (about 5 minutes)")
    real.add_argument("data", type=Path, help=DATA_HELP)
    options = parser.parse_args()
    if options.part == "potato":
        beside_potato()
    elif options.part == "scale":
        scale()
    else:
        beside_crowd_kit(options.data)


if __name__ == "__main__":
    main()
