"""Gathering the answers that a release is made from."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from hashlib import sha256
from typing import NamedTuple

import numpy as np
from django.db.models import Case, Expression, F, IntegerField, Q, Value, When
from django.db.models.functions import Coalesce, Greatest

from annotation.changes import CHANGES
from annotation.models import Feature, Method, Release
from crowd.answers import answer_arrays, provenance
from crowd.answers.answer_arrays import AnswerArrays, Ints
from crowd.campaigns import lifecycle, reuse
from crowd.models import Campaign, Task
from crowd.quality import exclusion
from kataribe.core.db.columns import read_numbers
from kataribe.core.jobs.progress import Progress

NO_GOLD = -1


class PooledCampaign(NamedTuple):
    """A campaign's share of a release. With `within`, only the entries of that earlier release count."""

    campaign: Campaign
    method: str
    within: Release | None = None


class _Tasks(NamedTuple):
    ids: Ints
    entries: Ints  # The argument and the feature as one number.
    gold: Ints
    wanted: Ints
    answered: Ints


@dataclass
class Pool:
    """The answers are held by entry: one argument and feature, whichever campaigns asked about it."""

    parts: list[PooledCampaign]  # Those that gave entries.
    unfinished: list[str]  # The names of those that still want answers.
    # These have an element for each entry.
    arguments: Ints
    features: Ints
    gold: Ints
    wanted: Ints
    methods: Ints  # Places in `Method.values`.

    answers: AnswerArrays  # One for each person and entry. Its task is the entry's place.
    given: Ints  # The number of answers of each worker, by id.
    sources: Ints  # For each answer, a place in `source_names`.
    source_names: list[str]
    checks: AnswerArrays  # To the gold questions that were mixed in, which only inform the fit.
    check_labels: dict[int, int]

    def __len__(self) -> int:
        return len(self.arguments)

    @cached_property
    def votes(self) -> Ints:
        cells = self.answers.tasks * len(CHANGES) + self.answers.labels
        return _counts(cells, len(self) * len(CHANGES)).reshape(-1, len(CHANGES))

    @cached_property
    def used_sources(self) -> list[str]:
        return [self.source_names[code] for code in np.flatnonzero(_counts(self.sources))]

    def evidence(self, answers: AnswerArrays) -> tuple[Ints, Ints, Ints, dict[int, int]]:
        """Return what a model is fitted to: these answers, their workers' checks and the known labels.

        The checks are numbered after the entries.
        """
        checks = self.checks.where(np.isin(self.checks.workers, np.flatnonzero(_counts(answers.workers))))
        settled = np.flatnonzero(self.gold != NO_GOLD)
        settled = settled[_counts(answers.tasks, len(self))[settled] > 0] if len(settled) else settled
        known = dict(zip(settled.tolist(), self.gold[settled].tolist(), strict=True))
        known.update({len(self) - task: self.check_labels[task] for task in checks.tasks.tolist()})
        both = answers.joined(AnswerArrays(len(self) - checks.tasks, checks.workers, checks.labels))
        answers.share_with(both)
        return both.tasks, both.workers, both.labels, known

    def content(self) -> str:
        """Return a hash of all that decides a release's entries, whatever the order of the answers."""
        answers, checks = self.answers, self.checks
        short = (self.votes.sum(axis=1) < self.wanted) & (self.gold == NO_GOLD)
        given = self.sources.astype(np.int64)
        for size, column in (
            (len(self), answers.tasks),
            (len(self.given), answers.workers),
            (4, answers.labels),
        ):
            given *= size
            given += column
        given.sort()
        names = [[part.campaign.name for part in self.parts], self.unfinished, self.used_sources]
        digest = sha256(json.dumps(names).encode())
        about = (self.arguments, self.features, self.gold, short, self.methods)
        for array in (*about, given, checks.tasks, checks.workers, checks.labels):
            digest.update(np.ascontiguousarray(array).data)
        return digest.hexdigest()


def gather(parts: Sequence[PooledCampaign], progress: Progress) -> Pool | None:
    """An entry takes the model of the largest campaign that asked it, so a pilot changes no other's."""
    feature_ids = list(Feature.objects.values_list("pk", flat=True))
    base = max(feature_ids) + 1
    found = [(part, tasks) for part in parts if len((tasks := _read_tasks(part, feature_ids, base)).ids)]
    if not found:
        return None
    by_size = sorted(found, key=lambda pair: reuse.borrowed(pair[0].campaign) - pair[1].answered.sum())
    tasks = _Tasks(*np.concatenate([own for _, own in by_size], axis=1))
    methods = np.concatenate(
        [np.full(len(own.ids), Method.values.index(part.method)) for part, own in by_size]
    )
    entries, firsts, places = np.unique(tasks.entries, return_index=True, return_inverse=True)
    order = np.argsort(tasks.ids)
    gold, wanted = np.full(len(entries), NO_GOLD), tasks.wanted[firsts]
    settled = order[tasks.gold[order] != NO_GOLD]
    gold[places[settled]] = tasks.gold[settled]
    np.minimum.at(wanted, places, tasks.wanted)

    answers, source_ids = answer_arrays.read_narrow(tasks.ids[order], progress)
    by_task = answers.tasks.argsort(kind="stable") if len(entries) < len(tasks.ids) else None
    answers.tasks = places[order].astype(answers.tasks.dtype)[answers.tasks]
    if by_task is not None:
        kept = by_task[_first_answers(answers.where(by_task))]
        answers, source_ids = answers.where(kept), source_ids[kept]
    checks, known = answer_arrays.read_gold([part.campaign.pk for part, _ in found], feature_ids)
    given = _counts(answers.workers)
    checks = checks.where(np.isin(checks.workers, np.flatnonzero(given)))
    checks = checks.where(
        np.unique(np.column_stack([checks.tasks, checks.workers]), axis=0, return_index=True)[1]
    )
    sources, source_names = provenance.resolve(answers.workers, source_ids)
    return Pool(
        parts=[part for part, _ in found],
        unfinished=[part.campaign.name for part, _ in found if _is_unfinished(part.campaign)],
        arguments=entries // base,
        features=entries % base,
        gold=gold,
        wanted=wanted,
        methods=methods[firsts],
        answers=answers,
        given=given,
        sources=sources,
        source_names=source_names,
        checks=checks,
        check_labels=known,
    )


def _counts(codes: Ints, size: int = 0) -> Ints:
    """Count like `bincount`, which would first widen millions of narrow numbers."""
    counts = np.zeros(max(size, int(codes.max()) + 1 if len(codes) else 0), np.int64)
    np.add.at(counts, codes, 1)
    return counts


def _is_unfinished(campaign: Campaign) -> bool:
    """After an admin's change, a campaign that wants nothing waits a moment to be called complete again."""
    return not (campaign.completed or (not campaign.lean and lifecycle.is_filled(campaign)))


def _read_tasks(part: PooledCampaign, feature_ids: list[int], base: int) -> _Tasks:
    campaign = part.campaign
    exclusion.recount(campaign.pk)  # No release holds half an exclusion.
    # A task that is no longer asked has a quota of 0, however few answers it got.
    wanted: Expression = Case(
        When(status=Task.Status.OPEN, then=F("quota")),
        default=Value(campaign.minimum or campaign.quota),
        output_field=IntegerField(),
    )
    included = Q(answered__gt=0) | Q(gold__isnull=False)
    if (
        campaign.lean
        and part.method == Method.LEAN
        and campaign.tasks.filter(adaptive=True, answered__gt=0).exists()
    ):
        included |= Q(adaptive=True, status=Task.Status.OPEN)
        # Until the campaign is complete, an estimate may only be waiting for its turn.
        wanted = Greatest(
            "quota", int(_is_unfinished(campaign) and not part.within), output_field=IntegerField()
        )
    tasks = campaign.tasks.filter(included).exclude(status=Task.Status.VOID)
    tasks = tasks.annotate(known=Coalesce("gold", Value(NO_GOLD)), wanted=wanted)
    rows = read_numbers(tasks, "item", "question", "known", "wanted", "answered")
    entries, kept = rows["item"] * base + rows["question"], np.isin(rows["question"], feature_ids)
    if part.within:
        earlier = read_numbers(part.within.entries.all(), "argument", "feature")
        kept &= np.isin(entries, earlier["argument"] * base + earlier["feature"])
    rows = rows[kept]
    return _Tasks(rows["pk"], entries[kept], rows["known"], rows["wanted"], rows["answered"])


def _first_answers(answers: AnswerArrays) -> Ints:
    """A person may have met one entry in two campaigns, and their first answer counts."""
    pairs = answers.tasks.astype(np.int64) * (answers.workers.max(initial=0) + 1) + answers.workers
    return np.sort(np.unique(pairs, return_index=True)[1])
