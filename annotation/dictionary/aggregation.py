"""Turning the answers of every campaign into a release."""

import numpy as np
from django.utils.translation import gettext, gettext_noop

from annotation.dictionary import publishing
from annotation.dictionary.pooling import Pool, gather
from annotation.models import VOTES, Argument, Feature, Method, Release, Reliability
from crowd import inference, records
from crowd.labels import CHANGES
from crowd.models import Campaign, Worker
from kataribe.core.database import insert, scan, writing
from kataribe.core.errors import InputError
from kataribe.core.jobs import queue
from kataribe.core.models import Job
from kataribe.core.progress import SILENT, Outcome, Progress

_CLASSES = list(range(len(CHANGES)))
_DECIMALS = 6
_COMPARED_ANSWERS = 300_000  # The comparison takes twelve fits.


def queue_release(campaign_id: int | None = None, method: str = "", automatic: bool = False) -> Job:
    return queue.enqueue(
        aggregate,
        gettext_noop("Make a release"),
        key=f"aggregate {campaign_id} {method} {automatic}",
        routine=automatic,
        lane=Job.Lane.QUICK,
        campaign_id=campaign_id,
        method=method,
        automatic=automatic,
    )


def aggregate(
    campaign_id: int | None = None, method: str = "", automatic: bool = False, progress: Progress = SILENT
) -> Outcome:
    campaigns = Campaign.objects.filter(survey__isnull=False)
    if campaign_id is not None:
        campaigns = campaigns.filter(pk=campaign_id)
    chosen = set(campaigns.values_list("survey__method", flat=True))
    method = method or (chosen.pop() if len(chosen) == 1 else Method.GLAD)
    covered = dict(campaigns.order_by("pk").values_list("name", "changes"))
    if automatic and any(release.campaigns == covered for release in Release.objects.crowd()[:5]):
        return Outcome(gettext("A release has these answers already."))
    if since := progress.retrying_since:
        for earlier in Release.objects.crowd().filter(method=method, created__gte=since):
            if earlier.campaigns == covered:
                return Outcome(gettext("A release has these answers already."), earlier.get_absolute_url())

    pool = gather(list(campaigns.values_list("pk", flat=True)), progress)
    if not len(pool.answers):
        if automatic:
            return Outcome(gettext("No sentence passed the screening."))
        raise InputError(
            "There are no answers to feature questions yet. Screening answers alone make no dictionary."
        )
    progress(gettext("Fitting the model"))
    model = inference.METHODS[method](classes=_CLASSES).fit(*pool.evidence())

    release = publishing.publish(_write(pool, model, method, covered, progress), progress)
    summary = gettext("Release {number} has {entries:,} entries from {answers:,} answers.").format(
        number=release.number, entries=release.entry_count, answers=release.answer_count
    )
    return Outcome(summary, release.get_absolute_url())


def _write(
    pool: Pool, model: inference.AnswerModel, method: str, covered: dict[str, int], progress: Progress
) -> Release:
    real = np.asarray(model.tasks_) > 0
    entries, answers = np.asarray(model.tasks_)[real], pool.answers
    arguments, features = np.divmod(entries, pool.base)
    owners = records.as_array(list(scan(Argument.objects.all(), "sentence")), 2)
    sentences = owners[np.searchsorted(owners[:, 0], arguments), 1]
    workers = np.asarray(model.workers_)
    simulated = list(Worker.objects.filter(simulated=True).values_list("pk", flat=True))
    asked = Feature.objects.filter(pk__in=np.unique(features).tolist())
    votes, given = _tally(pool, model, entries)
    release = publishing.draft(
        method=method,
        parameters={**model.get_params(), "classes": CHANGES},
        campaigns=covered,
        features=list(asked.values_list("question__key", flat=True)),
        gold_scores=_gold_scores(pool, progress),
        agreement=publishing.agreement(features, votes),
        simulated=bool(np.isin(workers, simulated).any()),
        converged=model.converged_,
        iterations=model.n_iter_,
        sentence_count=len(np.unique(sentences)),
        entry_count=len(entries),
        answer_count=len(answers) - model.n_repeated_,
        worker_count=len(workers),
    )
    columns = {
        "release": np.full(len(entries), release.pk),
        "argument": arguments,
        "feature": features,
        **dict(zip(CHANGES, model.probabilities_[real].astype(float).round(_DECIMALS).T, strict=True)),
        "likeliest": np.asarray(model.labels_)[real],
        "answers": model.answer_counts_[real],
        "difficulty": model.difficulties_[real].astype(float).round(_DECIMALS),
        "settled": np.isin(entries, list(pool.gold)),
        **dict(zip(VOTES, votes.T, strict=True)),
    }
    publishing.write_entries(columns, np.lexsort((entries, sentences)), progress)
    figures = (workers, given, model.reliabilities_.round(_DECIMALS), model.abilities_.round(_DECIMALS))
    with writing():
        rows = [(release.pk, *row) for row in zip(*(column.tolist() for column in figures), strict=True)]
        insert(Reliability, ("release", "worker", "answers", "reliability", "ability"), rows)
    return release


def _tally(
    pool: Pool, model: inference.AnswerModel, entries: records.Ints
) -> tuple[records.Ints, records.Ints]:
    """Each entry's votes by label and each worker's answers, of which the model counted a person's first."""
    answers = pool.answers
    order = np.argsort(entries)
    places = order[np.searchsorted(entries[order], answers.tasks)]
    workers, labels = answers.workers, answers.labels
    if model.n_repeated_:
        first = np.unique(places * (workers.max() + 1) + workers, return_index=True)[1]
        places, workers, labels = places[first], workers[first], labels[first]
    votes = np.bincount(places * len(CHANGES) + labels, minlength=len(entries) * len(CHANGES))
    return votes.reshape(-1, len(CHANGES)), np.bincount(workers)[np.asarray(model.workers_)]


def _gold_scores(pool: Pool, progress: Progress) -> dict[str, object]:
    if not pool.gold:
        return {}
    progress(gettext("Comparing the models on gold"))
    scores = inference.compare_on_gold(*pool.evidence(_COMPARED_ANSWERS), _CLASSES)
    return {"tasks": len(pool.gold), "methods": {name: score._asdict() for name, score in scores.items()}}
