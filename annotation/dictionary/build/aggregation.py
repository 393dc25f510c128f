"""Turning campaigns' answers into a release."""

from collections.abc import Iterable, Sequence

import numpy as np
from django.utils.functional import lazy
from django.utils.translation import gettext_noop

from annotation.changes import CHANGES
from annotation.dictionary.build import fitting, publishing
from annotation.dictionary.build.pooling import NO_GOLD, Pool, PooledCampaign, gather
from annotation.dictionary.columns import Array
from annotation.models import VOTES, Argument, Method, Origin, PendingRelease, Release, Reliability, Survey
from crowd.answers import provenance
from kataribe.core.db.bulk import insert, writing
from kataribe.core.db.columns import read_numbers
from kataribe.core.errors import InputError
from kataribe.core.jobs.progress import SILENT, Outcome, Progress
from kataribe.core.jobs.registry import job
from kataribe.core.messages import joined, message
from kataribe.core.models import Job

_DECIMALS = 6
_RELEASING = {"lane": Job.Lane.QUICK, "waits_once": True, "own_process": True}


@job("make_release", gettext_noop("Make a release"), **_RELEASING)
def aggregate(campaign_id: int | None = None, method: str = "", progress: Progress = SILENT) -> Outcome:
    """Release the answers so far, of every campaign or of one. `method` overrules the campaigns' own."""
    surveys = Survey.objects.select_related("campaign").order_by("pk")
    if campaign_id is not None:
        surveys = surveys.filter(pk=campaign_id)
    parts = [PooledCampaign(survey.campaign, method or survey.method) for survey in surveys]
    if outcome := _release(parts, Release.objects.crowd()[:1], progress):
        return outcome
    raise InputError(
        "There are no answers to feature questions yet. Screening answers alone make no dictionary."
    )


@job("release_completed", gettext_noop("Make a release"), routine=True, **_RELEASING)
def release_completed(progress: Progress = SILENT) -> Outcome:
    pending = list(PendingRelease.objects.exclude(due=None).values_list("pk", "changes"))
    earlier = list(Release.objects.crowd().defer("card", "notes"))
    # A release that an admin made another way stays the latest until the answers change.
    outcome = _release(_completed_parts(earlier), earlier, progress)
    for campaign_id, changes in pending:
        PendingRelease.objects.filter(pk=campaign_id, changes=changes).update(due=None)
    return outcome or Outcome(message("No sentence passed the screening."))


def _completed_parts(earlier: Sequence[Release]) -> list[PooledCampaign]:
    """A campaign that has opened again keeps the entries that it had when it was last complete."""
    parts = []
    for survey in Survey.objects.select_related("campaign").order_by("pk"):
        campaign = survey.campaign
        had = (
            one for one in earlier if campaign.name in one.campaigns and campaign.name not in one.unfinished
        )
        if campaign.completed:
            parts.append(PooledCampaign(campaign, survey.method))
        elif within := next(had, None):
            parts.append(PooledCampaign(campaign, survey.method, within))
    return parts


def _methods(pool: Pool) -> dict[str, str]:
    return {part.campaign.name: part.method for part in pool.parts}


def _release(
    parts: Sequence[PooledCampaign], earlier: Iterable[Release], progress: Progress
) -> Outcome | None:
    """Nothing is written if the first of the earlier releases with these models has the same content."""
    if not (pool := gather(parts, progress)):
        return None
    content, methods = pool.content(), _methods(pool)
    previous = next((release for release in earlier if release.methods == methods), None)
    if previous and previous.content == content:
        summary = message("Release {number} has these answers already.", number=previous.number)
        return Outcome(summary, previous)
    draft, columns, sentences = _draft(pool, content, progress)
    del pool  # The answers take most of the memory.
    release = publishing.publish(draft, columns, sentences, progress)
    summary = message(
        "Release {number} has {entries:,} entries from {answers:,} answers.",
        number=release.number,
        entries=release.entry_count,
        answers=release.answer_count,
    )
    covered = message("Campaigns: {names}.", names=lazy(lambda: ", ".join(release.campaign_labels), str)())
    return Outcome(joined([summary, covered]), release)


def _draft(pool: Pool, content: str, progress: Progress) -> tuple[Release, dict[str, Array], Array]:
    """Return a draft, the columns of its entries, and each entry's sentence."""
    fit, votes, sources = fitting.fit(pool, progress), pool.votes, pool.used_sources
    arguments = read_numbers(Argument.objects.all(), "sentence")
    sentences = arguments["sentence"][np.searchsorted(arguments["pk"], pool.arguments)]
    release = publishing.draft(
        pool.features,
        votes,
        sources,
        method=fit.method,
        parameters=fit.parameters,
        campaigns={part.campaign.name: part.campaign.changes for part in pool.parts},
        methods=_methods(pool),
        unfinished=pool.unfinished,
        content=content,
        gold_scores=fitting.gold_scores(pool, progress),
        converged=fit.converged,
        iterations=fit.iterations,
        sentence_count=len(np.unique(sentences)),
        answer_count=len(pool.answers),
        worker_count=np.count_nonzero(pool.given),
    )
    answers, settled = votes.sum(axis=1), pool.gold != NO_GOLD
    columns = {
        "argument": pool.arguments,
        "feature": pool.features,
        **dict(zip(CHANGES, fit.probabilities.round(_DECIMALS).T, strict=True)),
        "likeliest": fit.likeliest,
        "answers": answers,
        "difficulty": np.where(answers > 0, fit.difficulties.round(_DECIMALS), np.nan),
        "settled": settled,
        "doubted": ~settled & (answers < pool.wanted),
        "lean": pool.methods == Method.values.index(Method.LEAN),
        **dict(zip(VOTES, votes.T, strict=True)),
        "origin": np.full(len(pool), "", object),
    }
    estimates = (answers == 0) & ~settled
    if sources != [Origin.CROWD] or estimates.any():
        origins = provenance.by_group(pool.answers.tasks, pool.sources, pool.source_names, len(pool))
        columns["origin"] = np.array(origins, object)
        columns["origin"][settled] = Origin.SETTLED.value
        artificial = filter(provenance.is_artificial, sources)
        columns["origin"][estimates] = provenance.joined([Origin.ESTIMATE.value, *artificial])
    _write_workers(release, pool, fit)
    return release, columns, sentences


def _write_workers(release: Release, pool: Pool, fit: fitting.Fit) -> None:
    given = pool.given
    origins = provenance.by_group(pool.answers.workers, pool.sources, pool.source_names, len(given))
    reliabilities, abilities = (
        column.round(_DECIMALS).tolist() for column in (fit.reliabilities, fit.abilities)
    )
    rows = [
        (pk, int(given[pk]), reliabilities[pk], abilities[pk], origins[pk])
        for pk in np.flatnonzero(given).tolist()
    ]
    with writing():
        insert(
            Reliability, ("worker", "answers", "reliability", "ability", "origin"), rows, release=release.pk
        )
