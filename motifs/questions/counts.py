"""How many tales have each motif or type, by the values of any field."""

from collections.abc import Iterable, Iterator, Sequence

import numpy as np
from django.db.models import TextField
from django.db.models.functions import Cast, Left
from django.utils.translation import gettext_lazy as _

from motifs.models import Collection, FieldValue, Tale
from motifs.questions.label_matrix import Numbers, grouped, ones
from motifs.questions.results import Result, Row, Scope

KINDS = {"motifs": _("Motifs"), "chapters": _("Chapters"), "types": _("Tale types")}
PERIODS = {"date:year": _("Year"), "date:decade": _("Decade")}
_COMMONEST = 8


def _values(field: str) -> tuple[list[str], Numbers, Numbers]:
    """Return the field's values, the tales that have one, and which each has."""
    if field == "collection":
        ids, tales, places = grouped(Tale.objects.all(), "collection_id", "pk")
        names = dict(Collection.objects.values_list("pk", "name"))
        return [names.get(pk, "") for pk in ids], tales, places
    if field not in PERIODS:
        return grouped(FieldValue.objects.filter(name=field), "value")
    digits = 4 if field == "date:year" else 3
    first, last = (Left(Cast(name, TextField()), digits) for name in ("earliest", "latest"))
    starts, tales, places = grouped(Tale.objects.annotate(first=first).filter(first=last), "first", "pk")
    return [start if digits == 4 else f"{start}0–{start}9" for start in starts], tales, places


class Counts(Result):
    """Counts with a row for each value of a field. The empty value stands for the tales that have none.

    Rows show the codes asked for, or else the commonest. The download has every code in use.
    """

    def __init__(self, scope: Scope, by: str, of: str = "motifs", codes: Sequence[str] = ()) -> None:
        self.scope, self.by = scope, by
        used, asked = scope.in_use(scope.least), scope.columns(codes)
        of_kind = np.isin(scope.is_type, scope.is_type[asked] if codes else of == "types")
        self._columns = asked if codes else used[of_kind[used]]
        if of == "chapters" and not codes:
            letters = sorted({scope.codes[column][0] for column in self._columns.tolist()})
            self._columns = scope.columns([letter for letter in letters if letter in scope.index])
        self._having = scope.having(self._columns, scope.least)
        self._totals = np.bincount(self._having.indices, minlength=len(self._columns))
        commonest = np.argsort(-self._totals, kind="stable")[:_COMMONEST].tolist()
        self._shown = list(range(len(self._columns))) if codes or of == "chapters" else commonest
        self._group(by)
        self._labelled = self._groups @ np.sign(scope.at_least(scope.least) @ of_kind.astype(np.int32))

    def _group(self, by: str) -> None:
        """Sort the tales by their values. Periods come in their order, and other values commonest first."""
        values, tales, places = _values(by)
        asked = self.scope.tales
        place_of = np.full(max(asked.max(initial=0), tales.max(initial=0)) + 1, len(values))
        place_of[tales] = places
        self._values = [*values, ""]
        self._groups = ones(place_of[asked], np.arange(len(asked)), (len(self._values), len(asked)))
        self._sizes = self._groups.sum(axis=1)
        filled = sorted(np.flatnonzero(self._sizes[:-1]).tolist(), key=self._values.__getitem__)
        if by not in PERIODS:
            filled.sort(key=self._sizes.tolist().__getitem__, reverse=True)
        self._order = filled + [len(values)] * bool(self._sizes[-1])

    def __len__(self) -> int:
        return len(self._order)

    def _about(self, at: int) -> Row:
        return {"value": self._values[at], "tales": int(self._sizes[at]), "labelled": int(self._labelled[at])}

    def __getitem__(self, part: slice) -> list[Row]:
        rows, names = self._order[part], [self.scope.codes[at] for at in self._columns[self._shown]]
        counts = (self._groups[rows] @ self._having[:, self._shown]).toarray().tolist()
        return [
            {**self._about(at), "counts": dict(zip(names, cells, strict=True))}
            for at, cells in zip(rows, counts, strict=True)
        ]

    def summary(self) -> Row:
        shown = [
            {**self.scope.brief(self._columns[at]), "tales": int(self._totals[at])} for at in self._shown
        ]
        return super().summary() | {"codes": shown, "more_codes": len(self._columns) - len(shown)}

    def table(self) -> tuple[Sequence[str], Iterable[Sequence[object]]]:
        return ["field", "value", "code", "caption", "tales", "labelled", "all_tales"], self._cells()

    def _cells(self) -> Iterator[Sequence[object]]:
        counts = (self._groups[self._order] @ self._having).sorted_indices().tocoo()
        briefs = [list(self.scope.brief(column).values()) for column in self._columns]
        groups = [self._about(at) for at in self._order]
        for row, column, tales in zip(
            counts.row.tolist(), counts.col.tolist(), counts.data.tolist(), strict=True
        ):
            group = groups[row]
            yield self.by, group["value"], *briefs[column], tales, group["labelled"], group["tales"]
