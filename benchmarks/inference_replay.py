"""Replay the stopping rule over real answers, and plot accuracy against answers bought.

python -m benchmarks.inference_replay DATA [--plot docs/images/replay.svg]
"""

import argparse
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from benchmarks.inference_chart import Series, draw
from benchmarks.inference_data import DATA_HELP, AnswerSet, load_sets
from crowd.inference import GLAD, AnswerModel, Calibrated, StoppingRule, replay

SETS = ["bluebird", "dog", "sentiment", "weather_amt", "zencrowd"]
QUOTA = 10
CONFIDENCES = [0.75, 0.8, 0.85, 0.88, 0.9, 0.92, 0.94, 0.96]
FIRST_SEED = 100  # The rule's defaults were chosen on lower seeds.


def with_quota(method: type[AnswerModel], quota: int, sets: list[list[AnswerSet]]) -> NDArray[Any]:
    """Return the share of answers bought and the accuracy, for each set and shuffle."""

    def run(data: AnswerSet) -> tuple[float, float]:
        bought = data.thinned(quota, seed=0).columns
        model = method().fit(*bought)
        return bought.shape[1] / data.columns.shape[1], data.accuracy(model.tasks_, model.labels_)

    return np.array([[run(data) for data in shuffles] for shuffles in sets])


def with_rule(rule: StoppingRule, sets: list[list[AnswerSet]]) -> NDArray[Any]:
    """Return the share of answers bought and the accuracy, for each set and shuffle."""

    def run(data: AnswerSet) -> tuple[float, float]:
        tasks, workers, labels = data.columns
        result = replay(tasks, workers, labels, rule)
        return result.answers.sum() / len(tasks), data.accuracy(result.tasks, result.labels)

    return np.array([[run(data) for data in shuffles] for shuffles in sets])


def glad_on_bought(data: AnswerSet) -> float:
    """Return GLAD's accuracy on the answers that the default rule buys."""
    tasks, workers, labels = data.columns
    bought = replay(tasks, workers, labels, StoppingRule()).answers
    first_rows = np.searchsorted(tasks, tasks)
    held = np.arange(len(tasks)) - first_rows < bought[np.unique(first_rows, return_inverse=True)[1]]
    model = GLAD().fit(*data.columns[:, held])
    return data.accuracy(model.tasks_, model.labels_)


def leave_one_set_out(results: list[NDArray[Any]]) -> NDArray[Any]:
    """Give each set the most accurate rule among those that bought at most half on the others."""
    table = np.array(results).mean(axis=2)
    others = (table.sum(axis=1, keepdims=True) - table) / (table.shape[1] - 1)
    chosen = (others[..., 1] - (others[..., 0] > 0.5)).argmax(axis=0)
    mean: NDArray[Any] = table[chosen, np.arange(len(chosen))].mean(axis=0)
    return mean


def _point(results: NDArray[Any]) -> tuple[float, float]:
    share, accuracy = results.mean(axis=(0, 1))
    return share, accuracy


def report(names: list[str], baseline: NDArray[Any], adaptive: NDArray[Any]) -> None:
    print("| Set | GLAD, all answers | Adaptive | Answers bought |\n|---|---|---|---|")
    for name, fixed, (share, accuracy) in zip(names, baseline.mean(1), adaptive.mean(1), strict=True):
        print(f"| {name} | {fixed[1]:.3f} | {accuracy:.3f} | {share:.1%} |")
    share, accuracy = _point(adaptive)
    print(f"| Mean | {_point(baseline)[1]:.3f} | {accuracy:.3f} | {share:.1%} |")
    gains, shares = (adaptive - baseline)[..., 1].mean(axis=0), adaptive[..., 0].mean(axis=0)
    print(f"Gain in accuracy by shuffle: {gains.min():+.3f} to {gains.max():+.3f}")
    print(f"Answers bought by shuffle: {shares.min():.1%} to {shares.max():.1%}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help=DATA_HELP)
    parser.add_argument("--sets", nargs="+", default=SETS)
    parser.add_argument("--shuffles", type=int, default=10)
    parser.add_argument("--plot", type=Path, help="an SVG file to write")
    options = parser.parse_args()
    chosen = [data for data in load_sets(options.data) if data.name in options.sets]
    if len(chosen) != len(set(options.sets)):
        parser.error(f"{options.data} lacks some of {options.sets}")
    sets = [[data.thinned(QUOTA, FIRST_SEED + seed) for seed in range(options.shuffles)] for data in chosen]

    baseline, default = with_quota(GLAD, QUOTA, sets), with_rule(StoppingRule(), sets)
    report([data.name for data in chosen], baseline, default)
    accuracy = float(np.mean([glad_on_bought(data) for shuffles in sets for data in shuffles]))
    print(f"GLAD on the answers bought: {accuracy:.3f}")
    if not options.plot:
        return

    curve = [with_rule(StoppingRule(confidence=confidence), sets) for confidence in CONFIDENCES]
    print("\n| Confidence | Accuracy | Answers bought |\n|---|---|---|")
    for confidence, (share, accuracy) in zip(CONFIDENCES, map(_point, curve), strict=True):
        print(f"| {confidence} | {accuracy:.3f} | {share:.1%} |")
    if len(sets) > 1:
        share, accuracy = leave_one_set_out(curve)
        print(f"| Chosen leaving one set out | {accuracy:.3f} | {share:.1%} |")
    series = [Series("Adaptive rule", "#0b6bcb", [_point(results) for results in curve])]
    for name, colour, method in ("calibrated", "#2e8b57", Calibrated), ("GLAD", "#c2571a", GLAD):
        points = [_point(with_quota(method, quota, sets)) for quota in range(3, QUOTA + 1)]
        series.append(Series(f"Fixed quota, {name}", colour, points))
    title = f"Accuracy against answers bought (mean of {len(sets)} real sets, {options.shuffles} shuffles)"
    options.plot.write_text(draw(title, series, _point(baseline)[1], _point(default)), encoding="utf-8")


if __name__ == "__main__":
    main()
