"""Score every answer model on real sets, with fixed settings and with settings that never saw the set.

python -m benchmarks.inference_quality DATA [--peer]
"""

import argparse
import itertools
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import numpy as np

from benchmarks.inference_data import DATA_HELP, AnswerSet, load_sets, simulate, timed
from crowd.inference import METHODS, Calibrated, score

GRID: dict[str, tuple[Any, ...]] = {
    "subtypes": (2, 3, 4),
    "shrinkage": (3.0, 5.0, 10.0),
    "blend": (0.25, 0.35, 0.5),
    "sharpness": (4.0, 6.0, 8.0),
}


def _cells(values: Iterable[float]) -> str:
    return " | ".join(f"{value:.4f}" for value in values)


def fixed_settings(title: str, sets: list[AnswerSet]) -> None:
    print(f"\n{title}\n| Method | Accuracy | Brier | Calibration error | CPU s | Converged |\n{'|---' * 6}|")
    for name, method in METHODS.items():
        fits = [timed(method().fit, *data.columns) for data in sets]
        means = np.mean([data.scores(model) for data, (model, _) in zip(sets, fits, strict=True)], axis=0)
        seconds, converged = sum(fit[1] for fit in fits), sum(fit[0].converged_ for fit in fits)
        print(f"| {name} | {_cells(means)} | {seconds:.2f} | {converged} of {len(sets)} |")


def crowd_kit_dawid_skene(sets: list[AnswerSet]) -> None:
    import pandas as pd
    from crowdkit.aggregation import DawidSkene

    rows = []
    for data in sets:
        # Integers are its quickest input.
        frame = pd.DataFrame(data.columns.T.astype(int), columns=["task", "worker", "label"])
        table, seconds = timed(DawidSkene().fit_predict_proba, frame)
        table = table.rename(index=str, columns=str)
        table = table[table.index.isin(data.truth)]
        truth = table.columns.get_indexer([data.truth[task] for task in table.index])
        rows.append([*score(table.to_numpy(), truth), seconds])
    print(
        f"| Crowd-Kit Dawid-Skene | {_cells(np.mean(rows, axis=0)[:3])} | {np.sum(rows, axis=0)[3]:.2f} | |"
    )


def set_by_set(sets: list[AnswerSet]) -> None:
    print(f"\nAccuracy by set\n| Set | {' | '.join(METHODS)} | calibrated: Brier | Calibration error |")
    print(f"{'|---' * (len(METHODS) + 3)}|")
    for data in sets:
        scores = {name: data.scores(method().fit(*data.columns)) for name, method in METHODS.items()}
        values = [*(each.accuracy for each in scores.values()), *scores["calibrated"][1:]]
        print(f"| {data.name} | {' | '.join(f'{value:.3f}' for value in values)} |")


def leave_one_set_out(sets: list[AnswerSet]) -> None:
    """Score each set with the settings that did best on all the others."""
    grid = [dict(zip(GRID, values, strict=True)) for values in itertools.product(*GRID.values())]
    table = np.array([[data.scores(Calibrated(**each).fit(*data.columns)) for data in sets] for each in grid])
    loss = table @ [-1, 1, 1]
    chosen = (loss.sum(axis=1, keepdims=True) - loss).argmin(axis=0)
    print(f"\nLeaving one set out, over {len(grid)} settings")
    for data, setting in zip(sets, chosen, strict=True):
        print(f"{data.name}: {grid[setting]}")
    print(f"| calibrated | {_cells(table[chosen, np.arange(len(sets))].mean(axis=0))} |")
    print(f"| Median of the grid | {_cells(np.median(table.mean(axis=1), axis=0))} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help=DATA_HELP)
    parser.add_argument("--peer", action="store_true", help="also run Crowd-Kit's Dawid-Skene")
    options = parser.parse_args()
    sets = load_sets(options.data)
    Calibrated().fit([0, 0], [0, 1], [0, 1])  # Imports SciPy, as the peer's imports are not timed either.
    fixed_settings("Whole sets", sets)
    if options.peer:
        crowd_kit_dawid_skene(sets)
    set_by_set(sets)
    fixed_settings("At most three answers a task", [data.thinned(3, seed=1) for data in sets])
    fixed_settings("Tasks dropped until one class has 90%", [data.skewed(seed=1) for data in sets])
    fixed_settings("Simulated, with independent errors", [simulate(10_000, 200)])
    if len(sets) > 1:
        leave_one_set_out(sets)


if __name__ == "__main__":
    main()
