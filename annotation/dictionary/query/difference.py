"""What differs between two releases. Entries match by sentence, case, word and feature."""

from collections.abc import Iterator
from dataclasses import dataclass
from operator import itemgetter

import numpy as np
from django.db import models
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy

from annotation import features
from annotation.changes import CHANGES
from annotation.dictionary.exchange import exporting
from annotation.dictionary.query import arrays, lookup
from annotation.dictionary.query.listing import Listing
from annotation.models import Entry, Release
from kataribe.core.db.bulk import CHUNK_ROWS
from kataribe.core.files.exports import Export

SHIFT_FROM = 0.05


class Status(models.TextChoices):
    CHANGED = "changed", _("Likeliest answer changed")
    SHIFTED = "shifted", _("Probabilities shifted")
    ADDED = "added", pgettext_lazy("difference of releases", "Added")
    REMOVED = "removed", pgettext_lazy("difference of releases", "Removed")
    SAME = "same", _("The same")


@dataclass(frozen=True)
class Pair:
    status: str
    shift: float | None  # The share of the probability that moved to other answers.
    before: Entry | None
    after: Entry | None
    entry: Entry  # Either of them.

    @property
    def status_name(self) -> str:
        return str(Status(self.status).label)


class Difference:
    """Arrays with an element for each entry of either release. An id of 0 means that one lacks it."""

    def __init__(self, before: Release, after: Release, feature: str = "") -> None:
        self.releases = before, after
        old, new = arrays.of(before), arrays.of(after)
        at = np.searchsorted(old.key, new.key).clip(max=len(old.key) - 1)
        shared = old.key[at] == new.key
        gone = np.ones(len(old.key), bool)
        gone[at[shared]] = False
        moved = np.abs(new.probabilities - old.probabilities.take(at, axis=0)) @ np.full(4, 0.5, np.float32)
        tests = [~shared, new.likeliest != old.likeliest[at], moved >= SHIFT_FROM - 1e-6]
        codes = [Status.values.index(status) for status in (Status.ADDED, Status.CHANGED, Status.SHIFTED)]
        statuses = np.select(tests, codes, Status.values.index(Status.SAME))
        none = np.zeros(np.count_nonzero(gone), np.int64)
        self.statuses = np.concatenate([statuses, none + Status.values.index(Status.REMOVED)])
        self.shifts = np.concatenate([moved * shared, none])
        self.before = np.concatenate([old.entry[at] * shared, old.entry[gone]])
        self.after = np.concatenate([new.entry, none])
        self.chosen = np.ones(len(self.statuses), bool)
        if feature:
            self.chosen = np.concatenate([new.feature, old.feature[gone]]) == features.ids().get(feature)

    def counts(self) -> dict[str, int]:
        counts = np.bincount(self.statuses[self.chosen], minlength=len(Status))
        return dict(zip(Status.values, counts.tolist(), strict=True))

    def pairs(self, status: str = "") -> Listing[Pair]:
        order = self._order(status, by_shift=True)

        def read(part: slice) -> list[Pair]:
            rows = self._rows(order[part])
            found = lookup.entries_by_id([pk for _, _, old, new in rows for pk in (old, new) if pk])
            return [
                Pair(status, shift, found.get(old), found.get(new), found[new or old])
                for status, shift, old, new in rows
            ]

        return Listing(len(order), read)

    def export(self, status: str = "") -> Export:
        about, values = exporting.COLUMNS[:5], (*CHANGES, "answers", "source", "unsure")
        side, absent = itemgetter(*map(exporting.COLUMNS.index, values)), (None,) * len(exporting.COLUMNS)
        order, (before, after) = self._order(status, by_shift=False), self.releases

        def rows() -> Iterator[tuple[object, ...]]:
            earlier, later = exporting.LongRows(before), exporting.LongRows(after)
            for start in range(0, len(order), CHUNK_ROWS):
                part = self._rows(order[start : start + CHUNK_ROWS])
                olds = earlier.by_id([old for _, _, old, _ in part if old])
                news = later.by_id([new for _, _, _, new in part if new])
                for status, shift, old_id, new_id in part:
                    old, new = olds.get(old_id, absent), news.get(new_id, absent)
                    yield *(new if new_id else old)[: len(about)], status, shift, *side(old), *side(new)

        name = exporting.file_name(after, f"against-{exporting.file_name(before).removeprefix('acf-')}")
        sided = [f"{when}_{column}" for when in ("before", "after") for column in values]
        return Export(name, (*about, "status", "shift", *sided), rows())

    def _order(self, status: str, by_shift: bool) -> arrays.Array:
        """Without a status, all but the same. By status, then the largest shift first or by sentence."""
        wanted = self.statuses == Status.values.index(status or Status.SAME)
        at = np.flatnonzero(self.chosen & (wanted if status else ~wanted))
        # One integer to sort by is several times quicker than three keys.
        stays = 2**20 - (self.shifts[at] * 1_000_000).astype(np.int64) * by_shift
        ids = np.where(self.after[at], self.after[at], self.before[at])
        return at[np.argsort(self.statuses[at] << 60 | stays << 39 | ids)]

    def _rows(self, at: arrays.Array) -> list[tuple[str, float | None, int, int]]:
        names, columns = Status.values, (self.statuses, self.shifts, self.before, self.after)
        return [
            (names[status], round(shift, 4) if old and new else None, old, new)
            for status, shift, old, new in zip(*(column[at].tolist() for column in columns), strict=True)
        ]
