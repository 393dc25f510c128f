"""What the results of all questions share: the tales that they are about, and rows made a page at a time."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import numpy as np
from django.db.models import QuerySet

from kataribe.core.files.table_writing import Export
from motifs import reader_access
from motifs.models import Tale
from motifs.questions.holdings import Holdings
from motifs.questions.label_matrix import Numbers, Standing
from motifs.review import blinding

Row = dict[str, Any]

TALE_COLUMNS = ("collection", "tale", "title", "place", "narrator", "collector", "date", "genre")
_ROWS_AT_ONCE = 500


class Scope(Holdings):
    """The labels of the tales that a user may ask about. They count from the standing `least`."""

    def __init__(self, user: Any, tales: QuerySet[Tale], doubtful: bool = False) -> None:
        chosen = np.array(list(reader_access.tales(user, tales).values_list("pk", flat=True)), np.int64)
        blind = [] if user.is_reader else list(blinding.hidden_from(user.get_username()))
        super().__init__(chosen[~np.isin(chosen, blind)])
        self.hidden = len(chosen) - len(self.tales)
        self.least = Standing.DOUBTFUL if doubtful else Standing.SURE

    def describe(self, rows: Numbers) -> Iterator[tuple[int, Row]]:
        """Yield these rows of the matrix, each with its tale's fields."""
        ids = self.tales[rows].tolist()
        stored = Tale.objects.filter(pk__in=ids).order_by()
        found = {
            pk: rest
            for pk, *rest in stored.values_list("pk", "collection__name", "identifier", *TALE_COLUMNS[2:])
        }
        for row, pk in zip(rows.tolist(), ids, strict=True):
            if pk in found:
                yield row, {"id": pk, **dict(zip(TALE_COLUMNS, found[pk], strict=True))}


class Result(ABC):
    """A question's result. Pages and the API take slices of its rows, and a download takes a table."""

    scope: Scope

    @abstractmethod
    def __len__(self) -> int: ...

    @abstractmethod
    def __getitem__(self, part: slice) -> list[Row]: ...

    @abstractmethod
    def table(self) -> tuple[Sequence[str], Iterable[Sequence[object]]]:
        """Return the columns and rows of the download."""

    def __iter__(self) -> Iterator[Row]:
        for start in range(0, len(self), _ROWS_AT_ONCE):
            yield from self[start : start + _ROWS_AT_ONCE]

    def summary(self) -> Row:
        """Return what holds for all rows."""
        return {"tales": len(self.scope.tales), "hidden": self.scope.hidden}

    def export(self, name: str) -> Export:
        return Export(name, *self.table())


def tale_cells(row: Row) -> list[object]:
    return [row[name] for name in TALE_COLUMNS]
