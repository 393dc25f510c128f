"""The motifs that occur in the same tales."""

from collections.abc import Iterable, Sequence

import numpy as np
from scipy import sparse

from motifs.index import type_codes
from motifs.questions.answers import Answer, Row, Scope

_FIGURES = ("together", "first_tales", "second_tales", "overlap", "lift")


class Pairs(Answer):
    """These are all pairs, or those of one motif or type, ordered by their tales and then their overlap.

    A motif is not paired with one above it, since it is always found together with that.
    """

    def __init__(self, scope: Scope, motif: str = "") -> None:
        self.scope = scope
        motifs = [code for code in scope.in_use(scope.least) if not type_codes.is_type(code)]
        self.codes = list(dict.fromkeys([motif, *motifs])) if motif else motifs
        having = scope.having(self.codes, scope.least)
        self._sizes = having.sum(axis=0)
        self.labelled = int(np.count_nonzero(np.diff(having.indptr)))
        shared = sparse.triu((having[:, [0]] if motif else having).T.tocsr() @ having, 1)
        nested = scope.below(self.codes, self.codes).tocoo()
        size = np.int64(len(self.codes))
        related = np.minimum(nested.row, nested.col) * size + np.maximum(nested.row, nested.col)
        apart = ~np.isin(shared.row * size + shared.col, related)
        self._first, self._second, self._together = shared.row[apart], shared.col[apart], shared.data[apart]
        self._overlap = self._together / (
            self._sizes[self._first] + self._sizes[self._second] - self._together
        )

    def __len__(self) -> int:
        return len(self._together)

    def _best(self, count: int) -> list[int]:
        """Only the pairs up to the end of a page are sorted, since there can be a million."""
        if not (count := min(count, len(self))):
            return []
        worst_last = -(self._together + self._overlap / 2)
        some = np.flatnonzero(worst_last <= np.partition(worst_last, count - 1)[count - 1])
        return list(some[np.lexsort((self._second[some], self._first[some], worst_last[some]))][:count])

    def _row(self, at: int) -> Row:
        first, second, together = self._first[at], self._second[at], int(self._together[at])
        sizes = int(self._sizes[first]), int(self._sizes[second])
        lift = together * self.labelled / (sizes[0] * sizes[1])
        figures = together, *sizes, round(float(self._overlap[at]), 4), round(lift, 2)
        brief = self.scope.index.brief
        pair = {"first": brief(self.codes[first]), "second": brief(self.codes[second])}
        return pair | dict(zip(_FIGURES, figures, strict=True))

    def __getitem__(self, part: slice) -> list[Row]:
        return [self._row(at) for at in self._best(part.stop)[part]]

    def summary(self) -> Row:
        return super().summary() | {"labelled": self.labelled}

    def table(self) -> tuple[Sequence[str], Iterable[Sequence[object]]]:
        rows = (
            [*row["first"].values(), *row["second"].values(), *(row[name] for name in _FIGURES)]
            for row in map(self._row, self._best(len(self)))
        )
        return ["first", "first_caption", "second", "second_caption", *_FIGURES], rows
