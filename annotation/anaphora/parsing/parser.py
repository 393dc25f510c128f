"""GiNZA, reduced to plain words and word vectors."""

import re
import unicodedata
from collections import OrderedDict
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from annotation.language import pipelines
from annotation.language.japanese import plain_text
from kataribe.core.errors import InputError
from kataribe.core.files.table_writing import batched
from kataribe.core.jobs.progress import SILENT, Progress

Vector = NDArray[np.float32]

DIMENSIONS = 300
MAX_SENTENCE = 1000
_KEPT_SENTENCES = 30_000
_SENTENCE = re.compile(r"(?=\S)(?:「[^「」\n]{0,200}」|[^。．！？!?\n]|(?<=\d)．(?=\d))+[。．！？!?」』）]*")
_UNREADABLE = re.compile("[\x00-\x09\x0b-\x1f\ud800-\udfff\ufeff\u200b]")

_parsed: OrderedDict[str, list["Word"]] = OrderedDict()


class Word(NamedTuple):
    text: str
    lemma: str
    normal: str  # One spelling for 行う and 行なう.
    pos: str
    tag: str
    conjugation: str
    dep: str
    head: int
    start: int
    end: int  # A reading or a line break inside the word lies between the two.
    sentence: int


def sentences(text: str) -> Iterator[tuple[int, str]]:
    """Yield each sentence as it is written, with its offset."""
    for places, _ in _plain_sentences(text):
        yield places[0], _UNREADABLE.sub(" ", text[places[0] : places[-1] + 1])


def _plain_sentences(text: str) -> Iterator[tuple[list[int], str]]:
    """Yield each sentence as it is read, with its offsets. A full stop in a short quotation ends none."""
    places = plain_text.places(text)
    for found in _SENTENCE.finditer(_UNREADABLE.sub(" ", "".join(text[at] for at in places))):
        if len(found[0]) > MAX_SENTENCE:
            raise InputError(
                "The sentence “{start}…” has more than {most} characters. Split it.",
                start=found[0][:20],
                most=MAX_SENTENCE,
            )
        sentence = found[0].rstrip()
        yield places[found.start() : found.start() + len(sentence)], sentence


def parse(texts: Sequence[str], progress: Progress = SILENT, step: str = "") -> list[list[Word]]:
    """Return each text's words. Sentences are parsed apart and remembered, so a second run is cheap."""
    split = [list(_plain_sentences(text)) for text in texts]
    wanted = list(dict.fromkeys(sentence for pieces in split for _, sentence in pieces))
    known: dict[str, list[Word]] = {}
    for batch in batched(wanted, 64):
        progress(step, len(known), len(wanted))
        with pipelines.lock:
            new = [sentence for sentence in batch if sentence not in _parsed]
            if new:
                _parsed.update(zip(new, map(_words, pipelines.load("ja").pipe(new)), strict=True))
            known.update((sentence, _parsed[sentence]) for sentence in batch)
            while len(_parsed) > _KEPT_SENTENCES:
                _parsed.popitem(last=False)
    return [_joined((places, known[sentence]) for places, sentence in pieces) for pieces in split]


def _words(doc: Any) -> list[Word]:
    return [
        Word(
            token.text,
            token.lemma_,
            token.norm_,
            token.pos_,
            token.tag_,
            "".join(token.morph.get("Inflection")),
            token.dep_.removesuffix("_bunsetu"),
            token.head.i,
            token.idx,
            token.idx + len(token.text),
            0,
        )
        for token in doc
    ]


def _joined(pieces: Iterable[tuple[list[int], list[Word]]]) -> list[Word]:
    words: list[Word] = []
    for number, (places, sentence) in enumerate(pieces):
        first = len(words)
        words += [
            w._replace(head=w.head + first, start=places[w.start], end=places[w.end - 1] + 1, sentence=number)
            for w in sentence
        ]
    return words


@lru_cache(maxsize=100_000)
def normal_forms(text: str) -> tuple[str, ...]:
    """Return the normal spelling of each word of a phrase out of context."""
    text = _UNREADABLE.sub(" ", unicodedata.normalize("NFKC", text))[:MAX_SENTENCE]
    with pipelines.lock:
        return tuple(
            found.normalized_form() for found in pipelines.load("ja").tokenizer.tokenizer.tokenize(text)
        )


@lru_cache(maxsize=50_000)
def raw_vector(word: str) -> Vector:
    """Return a word's vector, or zeros if it has none."""
    vocabulary = pipelines.load("ja").vocab
    if vocabulary.has_vector(word):
        return np.asarray(vocabulary.get_vector(word), np.float32)
    return np.zeros(DIMENSIONS, np.float32)


def unit(vector: Vector) -> Vector:
    length = np.linalg.norm(vector)
    return vector / length if length else vector


def mean_vector(words: Iterable[str]) -> Vector:
    """Return the mean of the words' vectors, scaled to length one."""
    return unit(sum(map(raw_vector, words), np.zeros(DIMENSIONS, np.float32)))


@lru_cache(maxsize=50_000)
def phrase_vector(text: str) -> Vector:
    return mean_vector(normal_forms(text))
