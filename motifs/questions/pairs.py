"""The motifs that occur in the same tales."""

from collections.abc import Iterable, Sequence

import numpy as np

from motifs.questions.answers import Answer, Row, Scope

_FIGURES = ("together", "first_tales", "second_tales", "overlap", "lift")


class Pairs(Answer):
    """These are all pairs, or those of one motif or type, ordered by their tales and then their overlap.

    A motif is not paired with one above it, since it is always found together with that.
    """

    def __init__(self, scope: Scope, motif: str = "") -> None:
        self.scope = scope
        used, asked = scope.in_use(scope.least), scope.columns([motif] if motif else [])
        self._columns = np.concatenate([asked, np.setdiff1d(used[~scope.is_type[used]], asked, True)])
        having = scope.having(self._columns, scope.least)
        self._sizes = np.bincount(having.indices, minlength=len(self._columns))
        self.labelled = int(np.count_nonzero(np.diff(having.indptr)))
        firsts = slice(1 if motif else None)
        shared = (having[:, firsts].T.tocsr() @ having).tocoo()
        once = shared.row < shared.col
        first, second, together = shared.row[once], shared.col[once], shared.data[once]
        # One is above the other only if every tale of the rarer has both, which spares most look-ups.
        suspect = np.flatnonzero(together == np.minimum(self._sizes[first], self._sizes[second]))
        nested = scope.above[self._columns][:, self._columns].tocsr()
        apart = np.ones(len(together), bool)
        if len(suspect):
            apart[suspect] = (nested + nested.T)[first[suspect], second[suspect]] == 0
        self._first, self._second, self._together = first[apart], second[apart], together[apart]
        either = self._sizes[self._first] + self._sizes[self._second] - self._together
        self._overlap = self._together / either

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
        places, together = (self._first[at], self._second[at]), int(self._together[at])
        sizes = [int(self._sizes[place]) for place in places]
        lift = together * self.labelled / (sizes[0] * sizes[1])
        figures = together, *sizes, round(float(self._overlap[at]), 4), round(lift, 2)
        first, second = (self.scope.brief(self._columns[place]) for place in places)
        return {"first": first, "second": second, **dict(zip(_FIGURES, figures, strict=True))}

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
