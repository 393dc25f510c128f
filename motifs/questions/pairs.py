"""The motifs that occur in the same tales."""

from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from motifs.questions.results import Result, Row, Scope

_FIGURES = ("together", "first_tales", "second_tales", "overlap", "lift")


class Pairs(Result):
    """All pairs of motifs, or those of one motif or type, ordered by their tales and then their overlap.

    A motif is not paired with one above it, since it is always found together with that.
    """

    def __init__(self, scope: Scope, motif: str = "") -> None:
        self.scope = scope
        used, asked = scope.in_use(scope.least), scope.columns([motif] if motif else [])
        self._columns = np.concatenate([asked, np.setdiff1d(used[~scope.is_type[used]], asked, True)])
        having = scope.having(self._columns, scope.least)
        self._sizes = np.bincount(having.indices, minlength=len(self._columns))
        self.labelled = int(np.count_nonzero(np.diff(having.indptr)))
        # Among all pairs, each is found twice: once in each order.
        firsts, self._times = (slice(1), 1) if motif else (slice(None), 2)
        self._shared = (having[:, firsts].T.tocsr() @ having).tocoo()
        nested = scope.above[:, self._columns].tocsr()[self._columns]
        self._related = (nested + nested.T)[firsts]

    def __len__(self) -> int:
        return int(max(0, self._shared.nnz - self._related.nnz) // self._times)

    def _best(self, start: int, count: int) -> Iterator[Row]:
        """Yield the pairs ranked from `start` to `count`. Only those that may rank so high are sorted."""
        if not len(self):
            return
        shared = self._shared
        enough = min(self._times * count + self._related.nnz, shared.nnz)
        some = (shared.data >= np.partition(shared.data, -enough)[-enough]) & (shared.row < shared.col)
        first, second, together = shared.row[some], shared.col[some], shared.data[some]
        overlap = together / (self._sizes[first] + self._sizes[second] - together)
        order = np.lexsort((second, first, -overlap, -together))
        for at in order[self._related[first[order], second[order]] == 0][start:count]:
            yield self._row((first[at], second[at]), int(together[at]), float(overlap[at]))

    def _row(self, places: tuple[int, int], together: int, overlap: float) -> Row:
        sizes = [int(self._sizes[place]) for place in places]
        lift = together * self.labelled / (sizes[0] * sizes[1])
        figures = together, *sizes, round(overlap, 4), round(lift, 2)
        first, second = (self.scope.brief(self._columns[place]) for place in places)
        return {"first": first, "second": second, **dict(zip(_FIGURES, figures, strict=True))}

    def __getitem__(self, part: slice) -> list[Row]:
        return list(self._best(part.start, part.stop))

    def summary(self) -> Row:
        return super().summary() | {"labelled": self.labelled}

    def table(self) -> tuple[Sequence[str], Iterable[Sequence[object]]]:
        rows = (
            [*row["first"].values(), *row["second"].values(), *(row[name] for name in _FIGURES)]
            for row in self._best(0, len(self))
        )
        return ["first", "first_caption", "second", "second_caption", *_FIGURES], rows
