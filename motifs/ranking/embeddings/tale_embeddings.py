"""The labelled tales in one encoder's space."""

from collections.abc import Iterable

import numpy as np

from kataribe.core.jobs.progress import Progress
from motifs.ranking.arrays import Floats, Ints, unit
from motifs.ranking.embeddings.space import READING, Space, runs
from motifs.ranking.embeddings.vector_store import pack, unpack
from motifs.ranking.examples import LabelledTales
from motifs.ranking.index import MotifIndex
from motifs.ranking.text.tale_windows import TaleWindows

_MOST_SCENES = 40


class TaleEmbeddings:
    """Each tale as a whole, as a few dozen scenes, and as the passage that shows each of its labels."""

    def __init__(
        self,
        space: Space,
        examples: LabelledTales,
        texts: Iterable[TaleWindows],
        index: MotifIndex,
        progress: Progress,
    ) -> None:
        labels = examples.labels
        self.space = space
        self.wholes = np.zeros((len(examples), space.width), np.float32)
        #: A row for each stored cell of `examples.labels`.
        self.passages = np.zeros((labels.nnz, space.width), np.float32)
        self._scenes: dict[int, bytes] = {}
        for row, windowed in enumerate(texts):
            progress(READING, row, len(examples))
            if not space.can_read(windowed):
                continue
            windows = space.read(windowed)
            pairs = runs(windows, 2)
            self.wholes[row] = unit(windows.sum(axis=0))
            starts = np.linspace(0, len(windows), min(-(-len(windows) // 2), _MOST_SCENES), endpoint=False)
            self._scenes[row] = pack(np.add.reduceat(windows, starts.astype(int)))

            cells = slice(labels.indptr[row], labels.indptr[row + 1])
            motifs = labels.indices[cells]
            # A label on the whole tale is taken to sit where its caption fits best.
            shown = pairs[(space.motifs[motifs] @ pairs.T).argmax(axis=1)]
            spans = np.array(windowed.spans)[space.origins(windowed)]
            for passage in windowed.tale.passages:
                inside = (spans[:, 0] < passage.end) & (spans[:, 1] > passage.start)
                if inside.any():
                    shown[np.isin(motifs, index.locate(passage.motifs))] = unit(windows[inside].sum(axis=0))
            self.passages[cells] = shown
        self.readable = np.asarray(self.wholes.any(axis=1))

    def alignment(self, windows: Floats, rows: Ints) -> Floats:
        """For the given tales, how well each scene of either text finds a counterpart in the other."""
        found = np.zeros(len(self.wholes), np.float32)
        pairs = runs(windows, 2)
        for row in rows[self.readable[rows]]:
            scenes = self._scenes[int(row)]
            cosines = pairs @ unpack(scenes, len(scenes) // self.space.width).T
            found[row] = (cosines.max(axis=0).mean() + cosines.max(axis=1).mean()) / 2
        return found
