"""Which tales hold which labels, as a sparse matrix. Every question and the printed index start from it."""

from collections.abc import Iterable, Sequence
from enum import IntEnum
from functools import lru_cache
from typing import Any

import numpy as np
from django.db.models import Aggregate, Exists, OuterRef, Q, QuerySet, TextField, Value
from django.db.models.functions import Cast
from numpy.typing import NDArray
from scipy import sparse

from kataribe.core.db.sql import joining
from motifs.index import codes, tree
from motifs.models import Decision, Label, Verdict

Numbers = NDArray[np.int64]

_FEW = 900


class Standing(IntEnum):
    DISPUTED = 1
    DOUBTFUL = 2
    SURE = 3

    def mark(self, text: str) -> str:
        """Return a code, or a tale's number, as folklorists write it with this standing."""
        return {Standing.DISPUTED: f"{text}?", Standing.DOUBTFUL: f"cf. {text}"}.get(self, text)


def grouped(rows: QuerySet[Any], key: str, number: str) -> dict[Any, Numbers]:
    """Return the numbers of each key. The database joins them, which is far quicker than a row for each."""
    joined = Aggregate(Cast(number, TextField()), Value(","), function=joining(), output_field=TextField())
    found = rows.order_by().values_list(key).annotate(numbers=joined)
    return {name: np.fromstring(numbers, np.int64, sep=",") for name, numbers in found}


def doubted() -> QuerySet[Decision]:
    """Select the acceptances that leave a label doubtful, because no reviewer is sure of it.

    A label that came with the tale, or was kept in a dispute, says nothing against a reviewer's doubt.
    """
    accepting = Decision.objects.filter(current=True, verdict=Verdict.ACCEPT).order_by()
    sure = accepting.filter(~Q(reviewer=""), doubtful=False, settles=False)
    return accepting.filter(
        ~Exists(sure.filter(tale=OuterRef("tale"), motif=OuterRef("motif"))), doubtful=True
    )


@lru_cache(maxsize=2**16)
def _lineage(index: tree.MotifTree, code: str) -> tuple[str, ...]:
    parent = index.parent(code)
    return (code, *_lineage(index, parent)) if parent else (code,)


class Holdings:
    """`standings` has a row for each of `tales`, in their order, and a column for each of `codes`."""

    def __init__(self, tales: Iterable[int]) -> None:
        self.index = tree.current()
        self.tales: Numbers = np.fromiter(tales, np.int64)
        self._rows = np.full(self.tales.max(initial=0) + 2, -1)
        self._rows[self.tales] = np.arange(len(self.tales))
        # Reading all labels in the order of their index is quicker than looking up those of many tales.
        few = Q(tale__in=self.tales.tolist()) if len(self.tales) <= _FEW else Q()
        accepted = grouped(Label.objects.filter(few, state=Label.State.ACCEPTED), "motif", "tale")
        disputed = grouped(Label.objects.filter(few, state=Label.State.DISPUTED), "motif", "tale")
        self.codes = sorted({*accepted, *disputed}, key=codes.order)
        held, doubts = self.matrix(accepted, self.codes), grouped(doubted().filter(few), "motif", "tale")
        lowered = held.multiply(self.matrix(doubts, self.codes))
        self.standings = (3 * held - lowered).maximum(self.matrix(disputed, self.codes)).tocsr()

    def matrix(self, tales_of: dict[Any, Numbers], keys: Sequence[Any]) -> Any:
        """Return a matrix with a column for each key, and ones in the rows of its tales."""
        none = np.empty(0, np.int64)
        groups = [tales_of.get(key, none) for key in keys]
        rows = self._rows.take(np.concatenate([none, *groups]), mode="clip")
        columns = np.repeat(np.arange(len(keys)), [len(group) for group in groups])
        here = rows >= 0
        cells = np.ones(here.sum(), bool), (rows[here], columns[here])
        return sparse.csr_array(cells, (len(self.tales), len(keys))).astype(np.int32)

    def lineage(self, code: str) -> tuple[str, ...]:
        """Return a code and all those above it."""
        return _lineage(self.index, code)

    def below(self, lower: Sequence[str], tops: Sequence[str]) -> Any:
        """Return a matrix of lower codes by tops, with ones where the top is the code or above it."""
        place, letters = {top: at for at, top in enumerate(tops)}, {top[:1] for top in tops}
        cells = [
            (row, place[above])
            for row, code in enumerate(lower)
            if code[0] in letters
            for above in self.lineage(code)
            if above in place
        ]
        places = np.array(cells, np.int64).reshape(-1, 2).T
        return sparse.csr_array((np.ones(len(cells), np.int32), tuple(places)), (len(lower), len(tops)))

    def at_least(self, least: Standing) -> Any:
        return self.standings >= least.value

    def having(self, tops: Sequence[str], least: Standing) -> Any:
        """Return a matrix of tales by tops, with ones where a tale has the top or a motif below it."""
        return (self.at_least(least) @ self.below(self.codes, tops)).sign()

    def in_use(self, least: Standing, rows: Any = slice(None)) -> list[str]:
        counts = self.at_least(least)[rows].sum(axis=0)
        return [self.codes[column] for column in np.flatnonzero(counts)]

    def label(self, code: str, standing: Standing) -> dict[str, Any]:
        return {**self.index.brief(code), "standing": standing.name.lower(), "written": standing.mark(code)}

    def of_tale(self, row: int) -> dict[str, Standing]:
        """Return a tale's labels in Thompson's order, after its types."""
        cells = slice(*self.standings.indptr[row : row + 2])
        found = zip(self.standings.indices[cells].tolist(), self.standings.data[cells].tolist(), strict=True)
        return {self.codes[column]: Standing(standing) for column, standing in sorted(found)}
