"""What the shape of the index says about a motif."""

import re
from collections.abc import Callable

import numpy as np

from motifs.ranking.arrays import Floats, Ints
from motifs.ranking.index import MotifIndex

_NUMBER = re.compile(r"([A-Z])(\d{1,6})")
_FREE_SIBLINGS = 3
_CROWDING = 0.4


class TreeSignals:
    def __init__(self, index: MotifIndex) -> None:
        self.parents = index.parents
        self._children = np.flatnonzero(self.parents >= 0)
        numbers = [(code, _NUMBER.match(code)) for code in index.codes]

        def blocks(size: int) -> Ints:
            names = [f"{found[1]}{int(found[2]) // size}" if found else code for code, found in numbers]
            return np.unique(names, return_inverse=True)[1]

        #: Ever wider groups of motifs. Thompson numbers related motifs in tens and hundreds.
        self.groups = {"number": blocks(1), "ten": blocks(10), "hundred": blocks(100)}
        self.groups["chapter"] = index.chapter_of
        self.sizes = {name: np.bincount(group) for name, group in self.groups.items()}
        endings = [code.rpartition(".")[2][:3] for code in index.codes]
        self.shape: dict[str, Floats] = {
            "depth": np.array([min(code.count("."), 4) for code in index.codes]) / 2,
            # Indexers use a motif's first subdivisions more than its later ones.
            "late": np.log([min(int(each), 30) or 4 if each.isdecimal() else 1 for each in endings]) / 2,
            "aside": np.array([".0." in code for code in index.codes]) * 1.0,
        }

    def relatives(self, scores: Floats) -> Callable[[Ints], dict[str, Floats]]:
        """A function that says how the scores of given motifs compare with their families'."""
        best_child = np.full_like(scores, scores.min() - 3)
        np.maximum.at(best_child, self.parents[self._children], scores[self._children])
        mass = np.exp(scores - scores.max())
        shares = {name: np.bincount(self.groups[name], mass) / mass.sum() for name in ("number", "ten")}

        def compare(motifs: Ints) -> dict[str, Floats]:
            found = {"child_lead": (best_child[motifs] - scores[motifs]).clip(-3, 3) + 3}
            for name, share in shares.items():
                found[f"{name}_match"] = np.log(share[self.groups[name][motifs]] + 1e-4)
            return {name: value / 3 for name, value in found.items()}

        return compare

    def crowding(self, scores: Floats, motifs: Ints) -> Floats:
        """A penalty that grows with each better sibling after the first few, so no family fills the list."""
        penalty = np.zeros(len(motifs))
        ahead: dict[int, int] = {}
        for at in np.argsort(-scores, kind="stable"):
            if (parent := int(self.parents[motifs[at]])) >= 0:
                ahead[parent] = ahead.get(parent, 0) + 1
                penalty[at] = _CROWDING * min(max(ahead[parent] - _FREE_SIBLINGS, 0), 5)
        return penalty
