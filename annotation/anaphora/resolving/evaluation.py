"""Cross-validation with twins kept in one fold, on all problems and on the paper's covered subset."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from annotation.anaphora.dictionary import Dictionary
from annotation.anaphora.resolving import cues, mentions, paper, resolvers
from annotation.anaphora.resolving.language_model import LanguageModel
from annotation.anaphora.resolving.mentions import ParsedProblem
from annotation.anaphora.resolving.problems import ProblemSet, twins
from annotation.anaphora.resolving.resolvers import Features
from kataribe.core.errors import InputError, translatable
from kataribe.core.jobs.progress import SILENT, Progress

FOLDS = 10
_RESAMPLES = 2000

Marks = NDArray[np.bool_]
Places = NDArray[np.intp]


@dataclass(frozen=True)
class Evaluation:
    figures: dict[str, Any]  # Plain JSON.
    resolutions: list[resolvers.Resolution]  # By the first method, each from a fold that did not train on it.


def folds(groups: NDArray[Any], count: int = FOLDS, seed: int = 0) -> list[tuple[Places, Places]]:
    from sklearn.model_selection import GroupKFold

    return list(GroupKFold(count, shuffle=True, random_state=seed % 2**32).split(groups, groups=groups))


def interval(values: NDArray[Any], groups: NDArray[Any]) -> dict[str, float]:
    """Return a mean with its 95% bootstrap interval. Groups are drawn whole, as twins are not independent."""
    _, group = np.unique(groups, return_inverse=True)
    sums, sizes = np.bincount(group, values), np.bincount(group)
    drawn = np.random.default_rng(0).integers(len(sums), size=(_RESAMPLES, len(sums)))
    low, high = np.quantile(sums[drawn].sum(axis=1) / sizes[drawn].sum(axis=1), [0.025, 0.975])
    return {"value": float(values.mean()), "low": float(low), "high": float(high)}


class _Experiment:
    def __init__(self, given: ProblemSet, readings: list[ParsedProblem], seed: int) -> None:
        self.readings = readings
        self.tick: Callable[[], None] = lambda: None  # Before each fold, so that it can be cancelled.
        self.answers = np.array(given.answers)
        self.groups = np.array(given.groups)
        self.twins = [at for at in twins(given.problems) if given.groups[at] == given.groups[at + 1]]
        self.seed = seed

    def run(self, method: str, described: Sequence[Any], places: Places) -> list[resolvers.Resolution]:
        """Train and test within these problems."""
        found: dict[int, resolvers.Resolution] = {}
        for train, test in folds(self.groups[places], seed=self.seed):
            self.tick()
            train, test = places[train], places[test]
            model = resolvers.fitted(method, [described[at] for at in train], self.answers[train].tolist())
            tested = resolvers.decide(
                model, [self.readings[at] for at in test], [described[at] for at in test]
            )
            found.update(zip(test.tolist(), tested, strict=True))
        return [found[at] for at in places]

    def marks(self, resolutions: Sequence[resolvers.Resolution], places: Places) -> Marks:
        return np.asarray(np.array([found.choice for found in resolutions]) == self.answers[places])

    def score(self, right: Marks, places: Places) -> dict[str, Any]:
        marks = dict(zip(places.tolist(), right.tolist(), strict=True))
        both = [marks[at] and marks[at + 1] for at in self.twins if at in marks and at + 1 in marks]
        return {
            "problems": len(places),
            "accuracy": interval(right, self.groups[places]),
            "both_twins": float(np.mean(both)) if both else None,
        }


def evaluate(
    given: ProblemSet,
    dictionary: Dictionary,
    methods: Sequence[str] = resolvers.METHODS,
    seed: int = 0,
    language_model: LanguageModel | None = None,
    progress: Progress = SILENT,
    translate: Callable[[str], str] = str,
) -> Evaluation:
    resolvers.check_training(len(given.problems))
    if len(set(given.groups)) < FOLDS:
        raise InputError("Ten-fold evaluation needs at least ten problems, counting twins as one.")
    chosen = [resolvers.Resolver(dictionary, method, language_model) for method in methods]
    readings = mentions.read(given.problems, progress, translate(translatable("Parsing")))
    if language_model:
        language_model.leads(readings, progress, translate(translatable("Asking the language model")))
    experiment = _Experiment(given, readings, seed)
    everything = np.arange(len(readings))
    covered = np.flatnonzero([paper.is_covered(reading, dictionary) for reading in readings])
    enough = len(set(experiment.groups[covered])) >= FOLDS
    figures: dict[str, Any] = {**_coverage(readings, dictionary), "covered": len(covered)}
    figures.update(groups=len(set(given.groups)), seed=seed, methods=[], ablation=[])
    shown: list[resolvers.Resolution] = []
    for done, resolver in enumerate(chosen):
        experiment.tick = partial(progress, translate(translatable("Cross-validating")), done, len(chosen))
        experiment.tick()
        method, described = resolver.method, resolver.describe(readings)
        resolutions = experiment.run(method, described, everything)
        shown = shown or resolutions
        right = experiment.marks(resolutions, everything)
        row = {"method": method, "all": experiment.score(right, everything), "covered": None}
        if enough:
            within = experiment.marks(experiment.run(method, described, covered), covered)
            row["covered"] = experiment.score(within, covered)
        figures["methods"].append(row)
        if method not in paper.CONDITIONS:
            figures["ablation"] += _ablation(experiment, resolver, described, right)
    return Evaluation(figures, shown)


def _coverage(readings: Sequence[ParsedProblem], dictionary: Dictionary) -> dict[str, int]:
    def count(test: Callable[[mentions.Mention], object]) -> int:
        return sum(all(map(test, reading.mentions)) for reading in readings)

    return {
        "problems": len(readings),
        "with_predicates": count(lambda mention: mention.event),
        "with_roles": count(lambda mention: mention.case),
        "with_estimates": count(lambda m: m.event and dictionary.find(m.event, estimate=True)),
    }


def _ablation(
    experiment: _Experiment, resolver: resolvers.Resolver, described: list[Features], right: Marks
) -> list[dict[str, Any]]:
    """Score each variant on the same folds, with its paired difference from the whole resolver."""
    everything = np.arange(len(described))

    def keeping(test: Callable[[str], bool]) -> list[Features]:
        return [{name: value for name, value in row.items() if test(name)} for row in described]

    variants = {
        "no_dictionary": keeping(lambda name: name not in cues.DICTIONARY),
        "no_estimates": resolver.describe(experiment.readings, estimate=False),
        "dictionary_only": keeping(lambda name: name in cues.DICTIONARY),
    }
    if resolver.language_model:
        variants["no_language_model"] = keeping(lambda name: name != cues.LANGUAGE_MODEL)
    rows = []
    for name, features in variants.items():
        marks = experiment.marks(experiment.run(resolver.method, features, everything), everything)
        change = interval(marks.astype(float) - right, experiment.groups)
        rows.append({"method": resolver.method, "variant": name, "change": change})
        rows[-1].update(experiment.score(marks, everything))
    return rows
