"""Synonyms and hypernyms from the data files of Princeton's WordNet."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path, PurePosixPath

from kataribe.core.errors import InputError
from kataribe.core.jobs.progress import Progress
from kataribe.core.sources import Source, walk
from motifs.ranking.arrays import Sparse, Vocabulary
from motifs.ranking.index import READING_INDEX, MotifIndex
from motifs.ranking.text.segmentation import english_term, lemma, terms, words

_FILES = {"data.noun": "n", "data.verb": "v", "data.adj": "a", "data.adv": "r"}
_Key = tuple[str, str]


class WordNet:
    """`path` is a folder or an archive that holds `data.noun` and its companions."""

    def __init__(self, path: str | Path) -> None:
        self.path = Path(path)
        self._related: dict[str, list[str]] = {}
        self._counts: dict[MotifIndex, tuple[Vocabulary, Sparse]] = {}

    def __repr__(self) -> str:
        return f"WordNet({str(self.path)!r})"

    def __sklearn_clone__(self) -> "WordNet":
        return self

    def related(self, text: str) -> list[str]:
        """The terms that an English text gains: for each distinct word, those of all its senses."""
        lemmas = dict.fromkeys(lemma(word) for word in words(text) if english_term(word))
        for word in lemmas.keys() - self._related.keys():
            found = {term for names in self._names.get(word, ()) for term in terms(names)}
            self._related[word] = sorted(found - {english_term(word)})
        return [term for word in lemmas for term in self._related[word]]

    def expand(self, text: str) -> list[str]:
        return terms(text) + self.related(text)

    def term_counts(self, index: MotifIndex, progress: Progress) -> tuple[Vocabulary, Sparse]:
        """Return the index's terms with every caption expanded. They are cached for the next fold."""

        def expanded(at: int) -> list[str]:
            progress(READING_INDEX, at, len(index))
            return self.expand(index.descriptions[at])

        if index not in self._counts:
            vocabulary = Vocabulary(index.term_counts[0])
            self._counts = {index: (vocabulary, vocabulary.learn(map(expanded, range(len(index)))))}
        return self._counts[index]

    @cached_property
    def _names(self) -> dict[str, list[str]]:
        synsets = {
            key: (names, above)
            for source in walk(self.path)
            if (part := _FILES.get(PurePosixPath(source.name.replace("\\", "/")).name))
            for key, names, above in _synsets(source, part)
        }
        if not synsets:
            raise InputError("WordNet's data.noun is not there.", source=str(self.path))
        found = defaultdict(list)
        for names, above in synsets.values():
            wider = " ".join(names + [name for key in above if key in synsets for name in synsets[key][0]])
            for name in names:
                found[name].append(wider)
        return dict(found)


def _synsets(source: Source, part: str) -> Iterator[tuple[_Key, list[str], list[_Key]]]:
    for row, line in enumerate(source.read().decode(errors="replace").split("\n"), 1):
        if line.startswith(" ") or not line.strip():  # The licence.
            continue
        fields = line.partition("|")[0].split()
        try:
            end = 4 + 2 * int(fields[3], 16)
            links = fields[end + 1 : end + 1 + 4 * int(fields[end])]
            above = [(links[at + 2], links[at + 1]) for at in range(0, len(links), 4) if links[at][0] == "@"]
        except (ValueError, IndexError) as error:
            raise InputError("The line is not a WordNet synset.", source=source.name, row=row) from error
        yield (part, fields[0]), [name.partition("(")[0].lower() for name in fields[4:end:2]], above
