"""All labels as one sparse matrix, which each process keeps and brings up to date when it is asked for."""

import threading
from enum import IntEnum
from functools import lru_cache
from typing import Any

import numpy as np
from django.db import connection
from django.db.models import Aggregate, Count, Exists, Max, OuterRef, Q, QuerySet, Sum, TextField, Value
from django.db.models.functions import Cast
from numpy.typing import NDArray
from scipy import sparse

from kataribe.core.db.sql import joining
from motifs.index import codes, tree
from motifs.models import Decision, Label, Verdict

Numbers = NDArray[np.int64]

_FEW = 900  # The labels of more tales are read quicker along with all others than looked up.


class Standing(IntEnum):
    DISPUTED = 1
    DOUBTFUL = 2
    SURE = 3

    def mark(self, code: str) -> str:
        """Return a code as folklorists write it with this standing."""
        return {Standing.DISPUTED: f"{code}?", Standing.DOUBTFUL: f"cf. {code}"}.get(self, code)


def grouped(rows: QuerySet[Any], key: str, tale: str = "tale") -> tuple[list[Any], Numbers, Numbers]:
    """Return the keys, and for every row its tale and the place of its key.

    The database joins each key's tales into one text, which is far quicker than sending each row.
    """
    joined = Aggregate(Cast(tale, TextField()), Value(","), function=joining(), output_field=TextField())
    found = dict(rows.order_by().values_list(key).annotate(tales=joined))
    tales = np.fromstring(",".join(found.values()), np.int64, sep=",")
    return (
        list(found),
        tales,
        np.repeat(np.arange(len(found)), [each.count(",") + 1 for each in found.values()]),
    )


def ones(rows: Any, columns: Any, shape: tuple[int, int]) -> Any:
    return sparse.csr_array((np.ones(len(rows), bool), (rows, columns)), shape).astype(np.int32)


def _doubted() -> QuerySet[Decision]:
    """Select the acceptances that leave a label doubtful, because no reviewer is sure of it.

    A label that came with the tale, or was kept in a dispute, says nothing against a reviewer's doubt.
    """
    accepting = Decision.objects.filter(current=True, verdict=Verdict.ACCEPT)
    sure = accepting.filter(~Q(reviewer=""), doubtful=False, settles=False)
    return accepting.filter(
        ~Exists(sure.filter(tale=OuterRef("tale"), motif=OuterRef("motif"))), doubtful=True
    )


class LabelMatrix:
    """A row's number is a tale's id. There is a column for each code, in Thompson's order after the types.

    Every decision replaces its tale's rows of `Label`, so newer ids show which tales have changed.
    """

    def __init__(self, index: tree.MotifTree) -> None:
        self.index = index
        self.codes = sorted([*index.types, *index.captions], key=codes.order)
        self.columns = {code: column for column, code in enumerate(self.codes)}
        self.above = self._ancestry()
        self._standings = sparse.csr_array((0, len(self.codes)), dtype=np.int32)
        self._checks: dict[int, int] = {}
        self._newest = 0
        self._lock = threading.Lock()

    def _ancestry(self) -> Any:
        """Return a matrix of codes by codes, with ones where the column is the row's code or above it."""
        size = len(self.codes)
        parents = np.array([self.columns.get(self.index.parent(code), -1) for code in self.codes], np.int64)
        step = ones(np.flatnonzero(parents >= 0), parents[parents >= 0], (size, size))
        found = further = ones(np.arange(size), np.arange(size), (size, size))
        while (further := further @ step).nnz:
            found = found + further
        return found.tocsc()

    def standings(self, tales: Numbers) -> Any:
        """Return these tales' rows as they are now."""
        with self._lock:
            newest = Label.objects.aggregate(newest=Max("pk"))["newest"] or 0
            checks, changed = self._changes()
            rows = max(self._standings.shape[0], max(changed, default=0) + 1, tales.max(initial=0) + 1)
            self._standings.resize(rows, len(self.codes))
            if len(changed) > _FEW:
                self._standings = self._read(Q())
            elif changed:
                fresh, starts = self._read(Q(tale__in=changed)), self._standings.indptr
                for tale in changed:
                    self._standings.data[starts[tale] : starts[tale + 1]] = 0
                self._standings = self._standings + fresh
            self._checks, self._newest = checks, newest
            return self._standings[tales]

    def _changes(self) -> tuple[dict[int, int], set[int]]:
        """Return each tale's check figure, and the tales whose labels have changed."""
        newer = Label.objects.filter(pk__gt=self._newest)
        recent = _checks(Label.objects.filter(tale__in=newer.values("tale")) if self._newest else newer)
        checks = self._checks | recent
        if sum(checks.values()) == (Label.objects.aggregate(all=_check())["all"] or 0):
            return checks, set(recent)
        # A tale has lost all its labels, or a transaction with older ids has ended late.
        checks = _checks(Label.objects.all())
        return checks, {*recent, *(tale for tale, _ in checks.items() ^ self._checks.items())}

    def _read(self, wanted: Q) -> Any:
        shape = self._standings.shape

        def matrix(rows: QuerySet[Any]) -> Any:
            names, tales, places = grouped(rows.filter(wanted), "motif")
            columns = np.array([self.columns.get(name, -1) for name in names], np.int64)[places]
            known = (columns >= 0) & (tales < shape[0])  # The others were added just now.
            return ones(tales[known], columns[known], shape)

        accepted = matrix(Label.objects.filter(state=Label.State.ACCEPTED))
        disputed = matrix(Label.objects.filter(state=Label.State.DISPUTED))
        return (Standing.SURE.value * accepted - accepted.multiply(matrix(_doubted()))).maximum(disputed)


def _check() -> Aggregate:
    """Return a figure that shows the other changes. On SQLite, ids come in the order of their commits."""
    return Count("*") if connection.vendor == "sqlite" else Sum("pk")


def _checks(labels: QuerySet[Label]) -> dict[int, int]:
    return dict(labels.values_list("tale").annotate(figure=_check()))


@lru_cache(maxsize=1)
def of(index: tree.MotifTree) -> LabelMatrix:
    return LabelMatrix(index)
