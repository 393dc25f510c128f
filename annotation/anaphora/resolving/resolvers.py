"""Choosing an antecedent. Each problem is described alone, so nothing passes from one to another."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from annotation.anaphora.dictionary import Dictionary
from annotation.anaphora.resolving import cues, mentions, paper
from annotation.anaphora.resolving.language_model import LanguageModel
from annotation.anaphora.resolving.mentions import ParsedProblem
from annotation.anaphora.resolving.problems import Problem
from kataribe.core.errors import InputError
from kataribe.core.files.table_writing import batched
from kataribe.core.jobs.progress import SILENT, Progress

METHODS = ("default", "untrained", *paper.CONDITIONS)
MAX_TRAINING = 5000  # The SVM's kernel grows with its square.
WORDS = "words"

# Untrained, every cue has this weight. Training moves the weights away from it only as far as the data ask.
_PRIOR = 0.4
_PENALTY = 10.0
_WORD_VALUE = 0.5

Features = dict[str, float]


class CueModel:
    """Logistic regression on the differences between two candidates, without an intercept."""

    def __init__(self) -> None:
        self.weights_ = dict.fromkeys(cues.NAMES, _PRIOR)

    def fit(self, described: Sequence[Features], answers: Sequence[int]) -> Self:
        from scipy.optimize import minimize
        from scipy.special import expit
        from sklearn.feature_extraction import DictVectorizer

        columns = DictVectorizer()
        table = columns.fit_transform(described)
        signs = 1 - 2 * np.array(answers)
        prior = np.array([_PRIOR * (name in cues.NAMES) for name in columns.feature_names_])

        def loss(weights: Any) -> tuple[float, Any]:
            margins, moved = signs * (table @ weights), weights - prior
            total = np.logaddexp(0, -margins).sum() + _PENALTY / 2 * moved @ moved
            return total, _PENALTY * moved - table.T @ (signs * expit(-margins))

        fitted = minimize(loss, prior, jac=True, method="L-BFGS-B").x
        self.weights_ = dict(zip(columns.feature_names_, map(float, fitted), strict=True))
        return self

    def parts(self, features: Features) -> Features:
        """Return what each cue, and the words together, add for the first candidate."""
        parts: Features = {}
        for name, value in features.items():
            part = name if name in cues.NAMES else WORDS
            parts[part] = parts.get(part, 0) + value * self.weights_.get(name, 0)
        return parts

    def margins(self, described: Sequence[Features]) -> list[float]:
        return [sum(self.parts(features).values()) for features in described]


Model = CueModel | paper.PairSVM


def features_of(reading: ParsedProblem, evidence: cues.Cues) -> Features:
    """Return the cues, and the words said of the pronoun, which count for the more prominent candidate."""
    words = [f"word {word.normal}" for word in evidence.clause]
    words.append(f"link {reading.pronoun.particle} {evidence.connective}")
    return {**evidence.cues, **dict.fromkeys(words, _WORD_VALUE * evidence.prominent)}


def choose(reading: ParsedProblem, margin: float) -> int:
    """Return the place of the winning candidate.

    A tie goes to the candidate that the text names first, so the order of the list never matters.
    """
    if abs(margin) > 1e-9:
        return int(margin < 0)
    first, second = ((mention.start, mention.text) for mention in reading.candidates)
    return int(second < first)


@dataclass(frozen=True)
class Resolution:
    reading: ParsedProblem
    choice: int
    margin: float  # The chosen candidate's lead. It is not a probability.
    reasons: Features  # What each cue adds to that lead. The SVM has none to give.

    @property
    def antecedent(self) -> str:
        return self.reading.problem.candidates[self.choice]


class Resolver:
    """Chooses the antecedents of pronouns. Until it is fitted, the default method is the untrained one."""

    def __init__(
        self, dictionary: Dictionary, method: str = "default", language_model: LanguageModel | None = None
    ) -> None:
        check_method(method)
        self.dictionary = dictionary.only("ja")
        self.method = method
        self.language_model = language_model
        self.model_: Model | None = None if method in paper.CONDITIONS else CueModel()

    def describe(self, readings: Sequence[ParsedProblem], estimate: bool = True) -> list[Any]:
        if self.method in paper.CONDITIONS:
            return [paper.describe(reading, self.dictionary, self.method) for reading in readings]
        described = [features_of(r, cues.gather(r, self.dictionary, estimate)) for r in readings]
        if self.language_model:
            for features, lead in zip(described, self.language_model.leads(readings), strict=True):
                # A large lead mostly shows that one name is commoner.
                features[cues.LANGUAGE_MODEL] = float(np.clip(lead / 2, -1, 1))
        return described

    def fit(self, problems: Sequence[Problem], answers: Sequence[int]) -> Self:
        """Train on problems. An answer is the right candidate's place, 0 or 1."""
        check_training(len(problems))
        self.model_ = fitted(self.method, self.describe(mentions.read(problems)), answers)
        return self

    def resolve(
        self, problems: Sequence[Problem], progress: Progress = SILENT, step: str = ""
    ) -> list[Resolution]:
        if self.model_ is None:
            raise untrainable(self.method)
        resolutions: list[Resolution] = []
        for batch in batched(problems, 16 if self.language_model else 96):  # A second or two each.
            progress(step, len(resolutions), len(problems))
            readings = mentions.read(batch)
            resolutions += decide(self.model_, readings, self.describe(readings))
        return resolutions


def fitted(method: str, described: Sequence[Any], answers: Sequence[int]) -> Model:
    if method == "untrained":
        return CueModel()
    return (paper.PairSVM() if method in paper.CONDITIONS else CueModel()).fit(described, answers)


def decide(model: Model, readings: Sequence[ParsedProblem], described: Sequence[Any]) -> list[Resolution]:
    resolutions = []
    for reading, features, margin in zip(readings, described, model.margins(described), strict=True):
        choice = choose(reading, margin)
        parts = model.parts(features) if isinstance(model, CueModel) else {}
        reasons = {name: -part if choice else part for name, part in parts.items()}
        resolutions.append(Resolution(reading, choice, abs(margin), reasons))
    return resolutions


def check_method(method: str) -> None:
    if method not in METHODS:
        raise InputError("The methods are {methods}.", methods=", ".join(METHODS))


def untrainable(method: str) -> InputError:
    return InputError("The method {method} needs training problems with answers.", method=method)


def check_training(count: int) -> None:
    if not 0 < count <= MAX_TRAINING:
        raise InputError("Training and evaluation take 1 to {most} problems.", most=MAX_TRAINING)
