"""The variants of a tale type, by the motifs that each has."""

from collections.abc import Iterable, Sequence

import numpy as np

from motifs.catalogue import entries
from motifs.questions.label_matrix import Standing
from motifs.questions.results import TALE_COLUMNS, Result, Row, Scope, tale_cells

_TYPES_OFFERED = 100
_CELLS = {"sure": "yes", "doubtful": "cf.", "disputed": "?"}


class Variants(Result):
    """A type's tales, with the motifs that each has.

    The catalogue's motifs come first, in story order, and then the variants' others, commonest first.
    A tale that is only doubtfully of the type is shown last, and like a doubtful motif is counted on request.
    With no type given, it is the commonest.
    """

    def __init__(self, scope: Scope, type: str = "") -> None:
        sizes = np.bincount(scope.at_least(Standing.DOUBTFUL).indices, minlength=len(scope.codes))[
            scope.is_type
        ]
        self._commonest = [
            scope.brief(at) for at in np.argsort(-sizes, kind="stable")[:_TYPES_OFFERED] if sizes[at]
        ]
        self.scope, self.type = scope, type or next((each["code"] for each in self._commonest), "")
        asked = scope.columns([self.type] if self.type else [])
        typed = scope.standings[:, asked].sum(axis=1)
        sure = np.flatnonzero(typed == Standing.SURE)
        self.rows = np.concatenate([sure, np.flatnonzero(typed == Standing.DOUBTFUL)])
        self._counted = sure if scope.least == Standing.SURE else self.rows
        plot = entries.of(scope.index).plots.get(self.type)
        cited = scope.columns([code for code in (plot.all_motifs if plot else ()) if code in scope.index])
        used = scope.in_use(Standing.DISPUTED, self.rows)
        others = used[~scope.is_type[used] & (scope.above[:, cited].sum(axis=1)[used] == 0)]
        columns = np.concatenate([cited, others])
        counts = scope.having(columns, scope.least, self._counted).sum(axis=0).tolist()
        self.motifs = [
            {**scope.brief(column), "in_catalogue": at < len(cited), "tales": counts[at]}
            for at, column in enumerate(columns)
        ]
        self.motifs.sort(key=lambda motif: (0, 0) if motif["in_catalogue"] else (1, -motif["tales"]))

    def __len__(self) -> int:
        return len(self.rows)

    def __getitem__(self, part: slice) -> list[Row]:
        columns, found = {motif["code"] for motif in self.motifs}, []
        for row, tale in self.scope.describe(self.rows[part]):
            labels = self.scope.of_tale(row)
            cells = {
                above: labels[code].name.lower()
                for code in sorted(labels, key=labels.__getitem__)  # The surest label has the last word.
                for above in self.scope.lineage(code)
                if above in columns
            }
            found.append({**tale, "standing": labels[self.type].name.lower(), "motifs": cells})
        return found

    def summary(self) -> Row:
        return super().summary() | {
            "type": self.scope.index.brief(self.type),
            "counted": len(self._counted),
            "motifs": self.motifs,
            "commonest_types": self._commonest,
        }

    def table(self) -> tuple[Sequence[str], Iterable[Sequence[object]]]:
        codes = [motif["code"] for motif in self.motifs]
        rows = (
            [
                *tale_cells(row),
                _CELLS[row["standing"]],
                *(_CELLS.get(row["motifs"].get(code), "") for code in codes),
            ]
            for row in self
        )
        headings = (f"{each['code']} {each['caption']}" for each in [self.summary()["type"], *self.motifs])
        return [*TALE_COLUMNS, *headings], rows
