"""The lines of a KNP file, as sentences of base phrases.

rhoknp reads the same files 13 times more slowly, and names no line when it fails.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from annotation.language.readers.lines import Line, OnSkip, numbered_lines, readable
from kataribe.core.errors import InputError
from kataribe.core.sources import Source

_UNIT = re.compile(r"([*+]) (?:\d+ )?(-?\d{1,6})([DPIA])(?: (.*))?")
_SENTENCE_ID = re.compile(r"S-ID:\s*(\S+)")
_FAILURE = re.compile(r"# S-ID.*\bERROR:")
_TAGS = re.compile(r" ([^ -~]+) \d+ (\S+) \d+ \S+ \d+ (\S+) \d+(?: |$)")


class Morpheme(NamedTuple):
    text: str
    lemma: str
    pos: str
    subpos: str
    form: str


@dataclass(slots=True)
class Phrase:
    """A base phrase. `chunk` numbers the bunsetsu that holds it, and `head` the phrase that it depends on."""

    chunk: int
    head: int
    link: str
    features: str
    row: int
    morphemes: list[Morpheme] = field(default_factory=list)


@dataclass(slots=True)
class KnpSentence:
    id: str = ""
    phrases: list[Phrase] = field(default_factory=list)


def sentences(source: Source, on_skip: OnSkip) -> Iterator[KnpSentence]:
    return readable(source, _blocks(source), _sentence, on_skip)


def _blocks(source: Source) -> Iterator[list[Line]]:
    """Yield each sentence's lines, up to its EOS, or up to the next id if the parser broke off."""
    block: list[Line] = []
    for number, line in numbered_lines(source):
        if line.startswith("# S-ID") and not all(text.startswith(("#", ";;")) for _, text in block):
            yield block
            block = []
        if line.strip() and line != "EOD":
            block.append((number, line))
        if line.rstrip() == "EOS":
            yield block
            block = []
    if any(_UNIT.fullmatch(line.rstrip()) for _, line in block):
        raise InputError(
            "The last sentence does not end with EOS. The file may be cut short.",
            source=source.name,
            row=block[-1][0],
        )
    if not all(line.startswith("#") for _, line in block):
        yield block


def _sentence(block: list[Line], name: str) -> KnpSentence:
    sentence, chunks = KnpSentence(), list[Phrase]()
    morphemes: list[Morpheme] | None = None
    for number, line in block:
        first = line[0]
        if first in "*+" and (unit := _UNIT.fullmatch(line.rstrip())):
            is_chunk = first == "*"
            chunk = len(chunks) - (not is_chunk) if chunks or is_chunk else len(sentence.phrases)
            phrase = Phrase(chunk, int(unit[2]), unit[3], unit[4] or "", number)
            (chunks if is_chunk else sentence.phrases).append(phrase)
            morphemes = phrase.morphemes
        elif first == "E" and line.rstrip() == "EOS":
            break
        elif first == "#" and morphemes is None:
            if _FAILURE.match(line):
                raise _failure(name, number)
            if found := _SENTENCE_ID.search(line):
                sentence.id = found[1]
        elif morphemes is not None and (morpheme := _morpheme(line)):
            morphemes.append(morpheme)
        elif not line.startswith(("@ ", ";;")):  # Other readings, and the parser's notes.
            raise InputError(
                "This is not a line of KNP output (-tab): “{line}”.", source=name, row=number, line=line[:40]
            )
    if morphemes is None or block[-1][1].rstrip() != "EOS":
        raise _failure(name, block[0][0])
    return _finish(sentence, chunks, name)


def _failure(name: str, row: int) -> InputError:
    return InputError("The parser failed on this sentence.", source=name, row=row)


def _morpheme(line: str) -> Morpheme | None:
    cells = line.split(" ", 11)
    if len(cells) >= 11 and cells[4].isdigit() and cells[6].isdigit() and cells[0] and cells[2]:
        return Morpheme(cells[0], cells[2], cells[3], cells[5], cells[9])
    if len(cells) == 7 and all(cells) and not cells[3].isascii() and not cells[4].isdigit():
        # The Kyoto Corpus has no numbers, and * for a lemma that is the same as the word.
        return Morpheme(cells[0], cells[0] if cells[2] == "*" else cells[2], cells[3], cells[4], cells[6])
    if tags := _TAGS.search(line):  # The word holds a space, and so do its reading and its lemma.
        pieces = line[: tags.start()].replace("\\ ", " ").split(" ")
        word = " ".join(pieces[: len(pieces) // 3]) or " "
        return Morpheme(word, word, tags[1], tags[2], tags[3])
    return None


def _finish(sentence: KnpSentence, chunks: list[Phrase], name: str) -> KnpSentence:
    sentence.phrases = sentence.phrases or chunks  # Some corpora mark bunsetsu only.
    for phrase in sentence.phrases:
        if not phrase.morphemes:
            raise InputError("The phrase has no words.", source=name, row=phrase.row)
        if not -1 <= phrase.head < len(sentence.phrases):
            raise InputError(
                "The head “{head}” is not in the sentence.", source=name, row=phrase.row, head=phrase.head
            )
    return sentence
