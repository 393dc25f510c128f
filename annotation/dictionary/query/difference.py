"""What differs between two releases. Entries match by sentence, case, word and feature."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from django.db import models
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy

from annotation.changes import CHANGES
from annotation.dictionary.columns import Array
from annotation.dictionary.exchange import exporting
from annotation.dictionary.query import arrays, lookup
from annotation.dictionary.query.listing import Listing
from annotation.models import Entry, Release
from kataribe.core.files.table_writing import Export, InColumns

SHIFT_FROM = 0.05
_ABSENT = -1


class Status(models.TextChoices):
    CHANGED = "changed", _("Likeliest answer changed")
    SHIFTED = "shifted", _("Probabilities shifted")
    ADDED = "added", pgettext_lazy("difference of releases", "Added")
    REMOVED = "removed", pgettext_lazy("difference of releases", "Removed")
    SAME = "same", _("The same")


@dataclass(frozen=True)
class Pair:
    status: Status
    shift: float | None  # The share of the probability that moved to other answers.
    before: Entry | None
    after: Entry | None
    entry: Entry  # Either of them.


class Difference:
    """A comparison of two releases. Its arrays have an element for each entry of either.

    `before` and `after` hold the entry's place in each release's cache, or _ABSENT.
    """

    def __init__(self, before: Release, after: Release, feature: str = "") -> None:
        self.releases = before, after
        old, new = self.old, self.new = arrays.of(before), arrays.of(after)
        at = np.searchsorted(old.key, new.key).clip(max=len(old.key) - 1)
        shared = old.key[at] == new.key
        gone = np.ones(len(old.key), bool)
        gone[at[shared]] = False
        gaps = np.subtract(new.probabilities, old.probabilities.take(at, axis=0), dtype=np.float32)
        moved = np.abs(gaps) @ np.full(len(CHANGES), 0.5, np.float32)
        tests = [~shared, new.likeliest != old.likeliest[at], moved >= SHIFT_FROM - 1e-6]
        codes = [Status.values.index(status) for status in (Status.ADDED, Status.CHANGED, Status.SHIFTED)]
        statuses = np.select(tests, codes, Status.values.index(Status.SAME))
        none = np.zeros(np.count_nonzero(gone), np.int64)
        self.statuses = np.concatenate([statuses, none + Status.values.index(Status.REMOVED)])
        self.shifts = np.concatenate([moved * shared, none])
        self.before = np.concatenate([np.where(shared, at, _ABSENT), np.flatnonzero(gone)])
        self.after = np.concatenate([np.arange(len(new.key)), none + _ABSENT])
        self.chosen = np.ones(len(self.statuses), bool)
        if feature:
            self.chosen = np.concatenate([new.has_feature(feature), old.has_feature(feature)[gone]])

    def counts(self) -> dict[str, int]:
        counts = np.bincount(self.statuses[self.chosen], minlength=len(Status))
        return dict(zip(Status.values, counts.tolist(), strict=True))

    def pairs(self, status: str = "") -> Listing[Pair]:
        order = self._order(status, by_shift=True)

        def read(part: slice) -> list[Pair]:
            olds, news = (ids.tolist() for ids in self._ids(order[part]))
            found = lookup.entries_by_id([pk for pk in olds + news if pk])
            return [
                Pair(Status(status), shift, found.get(old), found.get(new), found[new or old])
                for status, shift, old, new in zip(*self._verdicts(order[part]), olds, news, strict=True)
            ]

        return Listing(len(order), read)

    def export(self, status: str = "") -> Export:
        values, (before, after) = (*CHANGES, "answers", "source", "unsure"), self.releases
        earlier, later = exporting.Cells(before), exporting.Cells(after)

        def block(at: Array) -> list[list[object]]:
            old, new = earlier.long(self.before[at]), later.long(self.after[at])
            had, has = self.before[at] != _ABSENT, self.after[at] != _ABSENT
            return [
                *(np.where(has, new[name], old[name]).tolist() for name in exporting.ENTRY_NAME),
                *self._verdicts(at),
                *(np.where(had, old[name], np.array(None)).tolist() for name in values),
                *(np.where(has, new[name], np.array(None)).tolist() for name in values),
            ]

        name = exporting.file_name(after, f"against-{exporting.file_name(before).removeprefix('acf-')}")
        sided = [f"{when}_{column}" for when in ("before", "after") for column in values]
        blocks = map(block, exporting.in_blocks(self._order(status, by_shift=False)))
        return Export(name, (*exporting.ENTRY_NAME, "status", "shift", *sided), InColumns(blocks))

    def _order(self, status: str, by_shift: bool) -> Array:
        """Choose the entries with this status, or all that differ, and sort by status, shift and sentence."""
        wanted = self.statuses == Status.values.index(status or Status.SAME)
        at = np.flatnonzero(self.chosen & (wanted if status else ~wanted))
        # One integer to sort by is several times quicker than three keys.
        stays = 2**20 - (self.shifts[at] * 1_000_000).astype(np.int64) * by_shift
        olds, news = self._ids(at)
        return at[np.argsort(self.statuses[at] << 60 | stays << 39 | np.where(news, news, olds))]

    def _ids(self, at: Array) -> tuple[Array, Array]:
        """Return the ids of these entries in each release, with 0 where it lacks one."""
        before, after = self.before[at], self.after[at]
        return self.old.id[before] * (before != _ABSENT), self.new.id[after] * (after != _ABSENT)

    def _verdicts(self, at: Array) -> tuple[list[Any], list[Any]]:
        """Return the status of these entries, and the shift of those that both releases have."""
        shared = (self.before[at] != _ABSENT) & (self.after[at] != _ABSENT)
        shifts = zip(self.shifts[at].tolist(), shared.tolist(), strict=True)
        statuses = np.array(Status.values)[self.statuses[at]].tolist()
        return statuses, [round(shift, 4) if both else None for shift, both in shifts]
