"""Measure rankers on labelled tales, and tune them."""

from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from statistics import fmean
from typing import Any, NamedTuple

import numpy as np
from sklearn.base import clone
from sklearn.model_selection import ParameterGrid

from kataribe.core.errors import InputError, translatable
from kataribe.core.jobs.progress import SILENT, Progress
from motifs.ranking.arrays import Floats, Ints, best
from motifs.ranking.base import Ranker, Scored, UnreadableError
from motifs.ranking.baselines.commonest import CommonestLabels
from motifs.ranking.examples import identities
from motifs.ranking.metrics import tale_metrics
from motifs.ranking.records import LOWER_IS_BETTER, METRICS, Report, Tale

SCORING = translatable("Scoring tales")
TUNING = translatable("Trying settings")
Split = tuple[Sequence[Tale], Sequence[Tale]]


class Measured(NamedTuple):
    """One tale's metrics, empty at a level where it has no label or which the ranker does not score."""

    readable: bool
    motif: dict[str, float]
    chapter: dict[str, float]


def evaluate(
    rankers: Mapping[str, Ranker],
    train: Iterable[Tale],
    test: Iterable[Tale] | None = None,
    *,
    folds: int = 5,
    progress: Progress = SILENT,
) -> dict[str, Report]:
    """Fit each ranker on `train` and score it on `test`; with no `test`, cross-validate on `train`.

    The rankers are left fitted, with their `warnings_`. The commonest labels are added as "baseline".
    """
    index = next(iter(rankers.values())).index
    splits = _splits(next(iter(rankers.values())), train, test, folds)
    reports = {}
    for name, ranker in {**rankers, "baseline": CommonestLabels(index)}.items():
        by_motif: list[Measured] = []
        by_chapter: list[Measured] = []
        for known, unknown in splits:
            found = list(measure(ranker.fit(known, progress), unknown, progress))
            by_motif += found
            if ranker.level == "motif" and (other := ranker.for_chapters()):
                found = list(measure(other.fit(known, progress), unknown, progress))
            by_chapter += found
        reports[name] = Report(
            tales=len(by_motif),
            unreadable=sum(not each.readable for each in by_motif),
            motif=means(each.motif for each in by_motif),
            chapter=means(each.chapter for each in by_chapter),
        )
    return reports


def grid_search(
    ranker: Ranker,
    train: Iterable[Tale],
    dev: Iterable[Tale] | None = None,
    *,
    grid: Mapping[str, Sequence[Any]] | None = None,
    metric: str = "average_precision",
    folds: int = 3,
    progress: Progress = SILENT,
) -> tuple[Ranker, list[tuple[dict[str, Any], dict[str, float]]]]:
    """An unfitted copy with the best settings, and the metrics of every setting, at the ranker's own level.

    The default grid is the class's `GRID`. With no `dev`, it cross-validates on `train`.
    """
    splits = _splits(ranker, train, dev, folds)
    choices = list(ParameterGrid({name: list(values) for name, values in (grid or ranker.GRID).items()}))
    found: list[list[dict[str, float]]] = [[] for _ in choices]
    for number, (known, unknown) in enumerate(splits):
        trial = None
        for at, settings in enumerate(choices):
            progress(TUNING, number * len(choices) + at, len(splits) * len(choices))
            if trial is None or not settings.keys() <= ranker.NO_REFIT:
                trial = clone(ranker).set_params(**settings).fit(known, progress)
            found[at] += [
                getattr(row, ranker.level) for row in measure(trial.set_params(**settings), unknown)
            ]
    table = list(zip(choices, map(means, found), strict=True))
    sign = -1 if metric in LOWER_IS_BETTER else 1
    return clone(ranker).set_params(**max(table, key=lambda row: sign * row[1][metric])[0]), table


def measure(ranker: Ranker, tales: Sequence[Tale], progress: Progress = SILENT) -> Iterator[Measured]:
    """Each tale's metrics under a fitted ranker, for paired comparisons.

    A method that only ranks has its label set cut at the mean number of labels of a training tale.
    """
    sizes = {
        level: round(
            fmean([len(ranker.index.locate(t.labels, level)) for t in ranker.examples_.tales] or [1])
        )
        for level in ("motif", "chapter")
    }

    def at_level(tale: Tale, level: str, scores: Floats, chosen: Ints | None = None) -> dict[str, float]:
        truth = ranker.index.locate(tale.labels, level)
        if chosen is None:
            chosen = best(scores, min(sizes[level], int(np.isfinite(scores).sum())))
        return tale_metrics(truth, scores, chosen) if truth else {}

    for done, tale in enumerate(tales):
        progress(SCORING, done, len(tales))
        try:
            scored = ranker.score_labels(ranker.read(tale.without_decisions()))
        except UnreadableError:
            nothing = np.full(len(ranker.index.chapters), -np.inf)
            scored = Scored(np.full(len(ranker.labels_), -np.inf), lambda labels: [], chapters=nothing)
        found = {
            "motif": {},
            "chapter": {},
            ranker.level: at_level(tale, ranker.level, scored.scores, scored.chosen),
        }
        if scored.chapters is not None:
            found["chapter"] = at_level(tale, "chapter", scored.chapters)
        yield Measured(bool(np.isfinite(scored.scores).any()), found["motif"], found["chapter"])


def means(rows: Iterable[dict[str, float]]) -> dict[str, float]:
    rows = [row for row in rows if row]
    return {name: fmean(row[name] for row in rows) for name in METRICS} if rows else {}


def _splits(ranker: Ranker, train: Iterable[Tale], test: Iterable[Tale] | None, folds: int) -> list[Split]:
    train = list(train)
    labelled = [t for t in (train if test is None else test) if ranker.index.locate(t.labels, ranker.level)]
    if test is not None:
        if not labelled:
            raise InputError("No test tale has a motif that is in the index.")
        # Two files may both number their tales from 1. A tale that is in both is known by its text.
        return [(train, [replace(tale, id=("test", tale.id)) for tale in labelled])]
    group_of: dict[Hashable, int] = {}
    groups = []
    for at, tale in enumerate(labelled):  # Copies of one tale stay together.
        groups.append(next((group_of[key] for key in identities(tale) if key in group_of), at))
        group_of |= dict.fromkeys(identities(tale), groups[-1])
    distinct, numbers = np.unique(np.array(groups, int), return_inverse=True)
    if len(distinct) < 2:
        raise InputError("Evaluation needs at least two labelled tales.")
    fold_of = np.random.default_rng(0).permutation(len(distinct))[numbers] % max(folds, 2)
    splits: list[Split] = []
    for fold in np.unique(fold_of):
        held = [tale for tale, each in zip(labelled, fold_of, strict=True) if each == fold]
        gone = set(map(id, held))
        splits.append(([tale for tale in train if id(tale) not in gone], held))
    return splits
