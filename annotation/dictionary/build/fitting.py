"""Fitting each entry of a pool with its own campaign's model."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from django.utils.translation import gettext
from numpy.typing import NDArray

from annotation.changes import CHANGES
from annotation.dictionary.build.pooling import NO_GOLD, Pool
from annotation.lean import audit
from annotation.lean.entries import Grid, right_labels
from annotation.lean.inference import GridAnswers
from annotation.models import Method
from crowd import inference
from crowd.answers.answer_arrays import AnswerArrays, Ints
from kataribe.core.jobs.progress import Progress

_CLASSES = list(range(len(CHANGES)))
_COMPARED_ANSWERS = 300_000  # The comparison takes twelve fits.


@dataclass
class Fit:
    method: str  # The model of most entries, whose settings are `parameters`.
    parameters: dict[str, Any]
    # By entry. The difficulty is NaN where nobody answered.
    probabilities: NDArray[Any]
    likeliest: NDArray[Any]
    difficulties: NDArray[Any]
    # By worker's id, from the model that saw most of their answers.
    reliabilities: NDArray[Any]
    abilities: NDArray[Any]
    converged: bool = True
    iterations: int = 0


def fit(pool: Pool, progress: Progress) -> Fit:
    progress(gettext("Fitting the model"))
    method, width = Method.values[np.bincount(pool.methods).argmax()], len(pool.given)
    result = Fit(
        method,
        parameters={**_settings(method), "classes": CHANGES, **_audits(pool)},
        probabilities=np.eye(len(CHANGES))[pool.gold],
        likeliest=pool.gold.copy(),
        difficulties=np.full(len(pool), np.nan),
        reliabilities=np.zeros(width),
        abilities=np.zeros(width),
    )
    most, used = np.zeros(width, np.int64), np.unique(pool.methods)
    for place in used:
        answers = (
            pool.answers.where(pool.methods[pool.answers.tasks] == place) if len(used) > 1 else pool.answers
        )
        if not len(answers):
            continue
        if Method.values[place] == Method.LEAN:
            _fit_lean(pool, np.flatnonzero(pool.methods == place), answers, result, progress)
            continue
        model = inference.METHODS[Method.values[place]](classes=_CLASSES).fit(*pool.evidence(answers))
        tasks, workers = np.asarray(model.tasks_), np.asarray(model.workers_)
        real = tasks < len(pool)
        result.probabilities[tasks[real]] = model.probabilities_[real]
        result.likeliest[tasks[real]] = np.asarray(model.labels_)[real]
        result.difficulties[tasks[real]] = model.difficulties_[real]
        given = np.bincount(answers.workers, minlength=width) if len(used) > 1 else pool.given
        best = (given > most)[workers]
        result.reliabilities[workers[best]] = model.reliabilities_[best]
        result.abilities[workers[best]] = model.abilities_[best]
        most = np.maximum(most, given)
        result.converged &= model.converged_
        result.iterations = max(result.iterations, model.n_iter_)
    return result


def _settings(method: str) -> dict[str, Any]:
    return {} if method == Method.LEAN else inference.METHODS[method](classes=_CLASSES).get_params()


def _audits(pool: Pool) -> dict[str, str]:
    return {
        f"changes missed by {part.campaign.name}": str(audit.finding(part.campaign.survey) or "not audited")
        for part in pool.parts
        if part.campaign.lean
    }


def _fit_lean(pool: Pool, entries: Ints, answers: AnswerArrays, result: Fit, progress: Progress) -> None:
    """Fill in these entries, answered or not, and their workers."""
    grid = Grid(pool.arguments[entries], pool.features[entries])
    model, at = grid.new_model(), np.searchsorted(entries, answers.tasks)
    given = GridAnswers(
        grid.rows[at], grid.columns[at], answers.workers.astype(int), answers.labels.astype(int)
    )
    model.replace_answers(grid.mask(at), given)
    model.settled[grid.rows, grid.columns] = pool.gold[entries]
    model.set_gold(pool.checks.workers, pool.checks.labels, right_labels(pool.checks, pool.check_labels))
    model.fit(lambda done, total: progress(gettext("Fitting the model"), done, total))
    result.probabilities[entries] = probabilities = model.probabilities[grid.rows, grid.columns]
    result.likeliest[entries] = probabilities.argmax(axis=1)
    right, counts = probabilities[at, answers.labels], np.bincount(at, minlength=len(entries))
    result.difficulties[entries] = 1 - np.bincount(at, right, len(entries)) / np.maximum(counts, 1)
    hits, totals = np.bincount(answers.workers, right), np.bincount(answers.workers)
    workers = np.flatnonzero(totals)
    result.reliabilities[workers] = hits[workers] / totals[workers]
    result.abilities[workers] = np.log((hits + 1) / (totals - hits + 1))[workers]


def gold_scores(pool: Pool, progress: Progress) -> dict[str, object]:
    """Return each model's accuracy on known answers that it was not given."""
    answers = pool.answers
    on_gold = (pool.gold != NO_GOLD)[answers.tasks]
    if not (on_gold.any() or len(pool.checks)):
        return {}
    progress(gettext("Comparing the models on gold"))
    sampled = pool.votes.sum(axis=1).cumsum() <= _COMPARED_ANSWERS
    tasks, workers, labels, known = pool.evidence(answers.where(on_gold | sampled[answers.tasks]))
    if not known:
        return {}
    scores = inference.compare_on_gold(tasks, workers, labels, known, _CLASSES)
    return {"tasks": len(known), "methods": {name: score._asdict() for name, score in scores.items()}}
