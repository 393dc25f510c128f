"""The texts by which each type is recognised, as vectors and as words."""

from collections.abc import Mapping

import numpy as np
from scipy import sparse

from kataribe.core.jobs.progress import Progress
from motifs.ranking.arrays import Floats, Ints, Vocabulary
from motifs.ranking.embeddings.space import Space
from motifs.ranking.index import MotifIndex
from motifs.ranking.tale_types.catalogue import Catalogue
from motifs.ranking.tale_types.summaries import TaleType
from motifs.ranking.text.segmentation import terms

_LEAST_TYPES, _DECOY_MOTIFS = 300, 6
_OPTIONAL_WEIGHT = 0.6
_ANYWHERE = 0.5, 1.0, 1.0
_USUAL_SUBSTITUTION = 10.0  # The spread that Uther's alternatives have in an average direction.


class Clues:
    """A table with a row for each type's title, then for each of its episodes, then for each of its motifs.

    A type is judged by how far it stands out from the others. A small catalogue is therefore made up with
    decoys: types of random motifs, which come last and are never suggested.
    """

    def __init__(
        self, catalogue: Catalogue, index: MotifIndex, spaces: Mapping[str, Space], progress: Progress
    ) -> None:
        self.types = [*catalogue.types, *_decoys(index, _LEAST_TYPES - len(catalogue))]
        rows: list[tuple[int, int, int]] = []
        places: list[tuple[float, float, float]] = []
        wordings: list[list[str]] = []
        for at, each in enumerate(self.types):
            own_places = _places(each)
            if at < len(catalogue):
                rows += [(at, episode, -1) for episode in range(-1, len(own_places))]
                places += [_ANYWHERE, *own_places]
                wordings.append(catalogue.terms(each.title) * 2)
                wordings += [catalogue.terms(f"{part.text} {part.gist}") for part in each.episodes]
            cited = {code: n for n, part in reversed(list(enumerate(each.episodes))) for code in part.motifs}
            for code in each.all_motifs:
                if (motif := index.positions.get(code)) is not None:
                    rows.append((at, cited.get(code, -1), motif))
                    places.append(own_places[cited[code]] if code in cited else _ANYWHERE)
                    wordings.append(terms(index.motifs[motif].caption))
        #: Each row's type, the episode that it is or is cited in (or -1), and the motif that it is (or -1).
        self.owners, self.episodes, self.motifs = np.array(rows, np.intp).T
        self.starts: Ints = np.searchsorted(self.owners, np.arange(len(self.types) + 1))
        #: Where in a tale a clue is expected (0 to 1), how far from there it may well be, and what it counts.
        self.places, self.leeways, self.weights = np.array(places, np.float32).T
        self.vocabulary = Vocabulary()
        self.words = self.vocabulary.learn(wordings)
        self.vectors: dict[str, Floats] = {}
        for name, space in spaces.items():
            vectors = space.motifs[self.motifs]
            vectors[self.motifs < 0] = space.read_entries(catalogue.texts, progress)
            self.vectors[name] = vectors
        #: By encoder, a matrix that plays down what variants swap, such as a tiger for a wolf.
        self.blurs = {name: _blur(catalogue, space) for name, space in spaces.items()}

    def of(self, position: int) -> slice:
        """Return the rows of one type."""
        return slice(self.starts[position], self.starts[position + 1])

    def words_by_type(self) -> sparse.csr_array:
        """Return the term counts of each type. Captions and alternatives in parentheses count half."""
        rows = len(self.owners)
        members = sparse.csr_array((np.full(rows, 0.5, np.float32), np.arange(rows), self.starts))
        return sparse.csr_array(members @ self.words)


def _blur(catalogue: Catalogue, space: Space) -> Floats:
    """Shrink the directions in which the catalogue's own alternatives differ."""
    if not catalogue.substitutes:
        return np.eye(space.width, dtype=np.float32)
    both = space.read_entries([word for pair in catalogue.substitutes for word in pair])
    swaps = both[::2] - both[1::2]
    spread, axes = np.linalg.eigh(swaps.T @ swaps)
    return np.asarray(axes / (1 + spread / _USUAL_SUBSTITUTION) ** 0.75, np.float32)


def _places(tale_type: TaleType) -> list[tuple[float, float, float]]:
    """Return each episode's place, leeway and weight. Each form of a type spans the whole tale."""
    forms = [each.form for each in tale_type.episodes]
    return [
        (
            (forms[:at].count(each.form) + 0.5) / forms.count(each.form),
            0.5 / forms.count(each.form),
            _OPTIONAL_WEIGHT if each.optional else 1.0,
        )
        for at, each in enumerate(tale_type.episodes)
    ]


def _decoys(index: MotifIndex, count: int) -> list[TaleType]:
    draws = np.random.default_rng(0).integers(len(index), size=(max(count, 0), _DECOY_MOTIFS))
    return [TaleType("", "", motifs=[index.codes[at] for at in draw]) for draw in draws]
