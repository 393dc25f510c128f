"""How many tales have each motif or type, by the values of any field."""

from collections.abc import Iterable, Iterator, Sequence

import numpy as np
from django.db.models import TextField
from django.db.models.functions import Cast, Left
from django.utils.translation import gettext_lazy as _
from scipy import sparse

from motifs.index import type_codes
from motifs.models import FieldValue, Tale
from motifs.questions.answers import Answer, Row, Scope
from motifs.questions.holdings import Numbers, grouped

KINDS = {"motifs": _("Motifs"), "chapters": _("Chapters"), "types": _("Tale types")}
PERIODS = {"date:year": _("Year"), "date:decade": _("Decade")}
_COMMONEST = 8


def _tales_by_value(field: str) -> dict[str, Numbers]:
    if field == "collection":
        return grouped(Tale.objects.all(), "collection__name", "pk")
    if field not in PERIODS:
        return grouped(FieldValue.objects.filter(name=field), "value", "tale")
    digits = 4 if field == "date:year" else 3
    first, last = (Left(Cast(name, TextField()), digits) for name in ("earliest", "latest"))
    found = grouped(
        Tale.objects.exclude(earliest=None).annotate(first=first).filter(first=last), "first", "pk"
    )
    return {start if digits == 4 else f"{start}0–{start}9": tales for start, tales in found.items()}


class Counts(Answer):
    """A row is a value of the field, and the empty value stands for the tales that have none.

    Rows show the codes asked for, or else the commonest. The download has every code in use.
    """

    def __init__(self, scope: Scope, by: str, of: str = "motifs", codes: Sequence[str] = ()) -> None:
        self.scope, self.by = scope, by
        used = scope.in_use(scope.least)
        kinds = {type_codes.is_type(code) for code in codes} or {of == "types"}
        of_kind = [code for code in used if type_codes.is_type(code) in kinds]
        chapters = list(dict.fromkeys(code[0] for code in of_kind))
        self.codes = list(codes) or (chapters if of == "chapters" else of_kind)
        self._having = scope.having(self.codes, scope.least)
        self._totals = self._having.sum(axis=0)
        commonest = np.argsort(-self._totals, kind="stable")[:_COMMONEST].tolist()
        self._shown = list(range(len(self.codes))) if codes or of == "chapters" else commonest

        tales_of = _tales_by_value(by)
        groups = scope.matrix(tales_of, list(tales_of))
        self._values = [*tales_of, ""]
        self._groups = sparse.hstack([groups, 1 - groups.sum(axis=1)[:, None]], "csc").T
        self._sizes = self._groups.sum(axis=1)
        is_of_kind = np.array([type_codes.is_type(code) in kinds for code in scope.codes], np.int32)
        self._labelled = self._groups @ np.sign(scope.at_least(scope.least) @ is_of_kind)
        filled = sorted(np.flatnonzero(self._sizes[:-1]).tolist(), key=self._values.__getitem__)
        if by not in PERIODS:
            filled.sort(key=self._sizes.tolist().__getitem__, reverse=True)
        self._order = filled + [len(tales_of)] * bool(self._sizes[-1])

    def __len__(self) -> int:
        return len(self._order)

    def _about(self, at: int) -> Row:
        return {"value": self._values[at], "tales": int(self._sizes[at]), "labelled": int(self._labelled[at])}

    def __getitem__(self, part: slice) -> list[Row]:
        rows, names = self._order[part], [self.codes[at] for at in self._shown]
        counts = (self._groups[rows] @ self._having[:, self._shown]).toarray().tolist()
        return [
            {**self._about(at), "counts": dict(zip(names, cells, strict=True))}
            for at, cells in zip(rows, counts, strict=True)
        ]

    def summary(self) -> Row:
        shown = [
            {**self.scope.index.brief(self.codes[at]), "tales": int(self._totals[at])} for at in self._shown
        ]
        return super().summary() | {"codes": shown, "more_codes": len(self.codes) - len(shown)}

    def table(self) -> tuple[Sequence[str], Iterable[Sequence[object]]]:
        return ["field", "value", "code", "caption", "tales", "labelled", "all_tales"], self._cells()

    def _cells(self) -> Iterator[Sequence[object]]:
        counts = (self._groups[self._order] @ self._having).sorted_indices().tocoo()
        briefs = [list(self.scope.index.brief(code).values()) for code in self.codes]
        groups = [self._about(at) for at in self._order]
        for row, column, tales in zip(
            counts.row.tolist(), counts.col.tolist(), counts.data.tolist(), strict=True
        ):
            group = groups[row]
            yield self.by, group["value"], *briefs[column], tales, group["labelled"], group["tales"]
