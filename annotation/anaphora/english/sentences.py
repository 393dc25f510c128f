"""Splitting English text into sentences that keep their offsets."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from annotation.language.english.words import without_punctuation

_TOKEN = re.compile(r"[^\s\x00-\x1f\ud800-\udfff\ufeff\u200b_]+")
_STOP = re.compile(r"[.!?][\"'”’)\]]*$")
_OPENING = re.compile(r"[\"'“‘(\[]*[A-Z0-9]")
_QUOTATION = re.compile(r"[\"“][^\"“”]*[\"”]?|(?<!\w)['‘](?=\w)(?:[^'’]|(?<=\w)['’](?=\w)){,600}['’]")
_RUNS_ON = re.compile(r"(?i)(\b(the|a|an|and|or|of|to|by|with|from|not)|,)$")
_LONGEST_HEADING = 50
_MOST_WORDS = 200  # The parser's memory grows with a sentence, so text without a stop is cut here.


class Sentence(NamedTuple):
    text: str  # With single spaces between its words.
    places: list[int]  # The offset of each of its characters in the whole text.
    quoted: frozenset[int]  # The offsets in the whole text that lie between quotation marks.


def split(text: str) -> Iterator[Sentence]:
    for paragraph in re.finditer(r"(?:[^\n]|\n(?![^\S\n]*\n))+", text):
        quotations = _QUOTATION.finditer(text, *paragraph.span())
        quoted = frozenset(at for found in quotations for at in range(*found.span()))
        words: list[re.Match[str]] = []
        for word in _TOKEN.finditer(text, *paragraph.span()):
            if words and (_ends(text, words[-1], word) or len(words) == _MOST_WORDS):
                yield _joined(words, quoted)
                words = []
            words.append(word)
        if words:
            yield _joined(words, quoted)


def _ends(text: str, word: re.Match[str], following: re.Match[str]) -> bool:
    """Return whether a word ends a sentence, or the short line of a heading or of an item in a list."""
    if not _OPENING.match(following[0]):
        return False
    if _STOP.search(word[0]):
        return not without_punctuation(word[0].lstrip("\"'“‘(")).endswith(".") or word[0] == "I."
    if "\n" not in text[word.end() : following.start()] or _RUNS_ON.search(word[0]):
        return False
    return word.end() - text.rfind("\n", 0, word.end()) <= _LONGEST_HEADING


def _joined(words: list[re.Match[str]], quoted: frozenset[int]) -> Sentence:
    places = [at for word in words for at in range(word.start(), word.end() + 1)]
    return Sentence(" ".join(word[0] for word in words), places[:-1], quoted)
