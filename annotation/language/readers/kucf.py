"""Ready-made frames from the XML of the Kyoto University Case Frames, streamed.

The layout is reconstructed from public programs that read the file, and is untested on a real copy:

    <entry headword="修理/しゅうり" predtype="動">
      <caseframe id="修理/しゅうり:動1" frequency="40">
        <argument case="ガ格"><component frequency="6">父/ちち</component></argument>
      </caseframe>
    </entry>
"""

import codecs
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import NoReturn
from xml.parsers import expat

from annotation.language.japanese.words import spelling, standard_verb, with_suru
from annotation.language.records import Evidence, Filler, Hint, ready_made
from annotation.language.spellings import composed
from kataribe.core.errors import InputError
from kataribe.core.files import decoding
from kataribe.core.sources import Source
from kataribe.core.sources.xml_files import check_depth, declared_encoding

_CASES = {"ガ格": "ga", "ヲ格": "wo", "ニ格": "ni"}
_NOUNS_A_CASE = 20  # A common frame lists many thousands, and a sentence needs the first.
_BLOCK_BYTES = 2**16
_LONGEST_TEXT = 1000


def read(source: Source) -> Iterator[Evidence]:
    parser = _Parser(source.name)
    for text in _decoded(source):
        yield from parser.feed(text)
    yield from parser.feed("", last=True)
    if not parser.entries:
        raise InputError("The XML has no “entry” element with a headword.", source=source.name)


def _decoded(source: Source) -> Iterator[str]:
    """Yield the text in blocks, since Expat cannot read EUC-JP or Shift JIS itself."""
    encoding = declared_encoding(source) or source.encoding or "utf-8"
    if source.first(2) in (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE):
        encoding = "utf-16"
    row = 1
    with source.open() as stream:
        try:
            for text in codecs.iterdecode(iter(partial(stream.read, _BLOCK_BYTES), b""), encoding):
                yield text
                row += text.count("\n")
        except UnicodeDecodeError as error:
            row += error.object.count(b"\n", 0, error.start)
            name = decoding.label(encoding)
            raise InputError(
                "The text is not valid {name}.", source=source.name, row=row, name=name
            ) from error
        except UnicodeError as error:
            raise InputError(
                "The file cannot be read ({reason}).", source=source.name, reason=error
            ) from error


class _Parser:
    """The parser holds one frame at a time. No tree is built, and no entity or DTD is ever followed."""

    def __init__(self, name: str) -> None:
        self.name = name
        self.entries = self.depth = 0
        self.finished: list[Evidence] = []
        self.verb = self.label = self.case = ""
        self.frame_count = self.count = 0.0
        self.nouns: dict[str, Counter[str]] = {}
        self.text: str | None = None
        self.expat = expat.ParserCreate("utf-8")
        self.expat.buffer_text = True
        self.expat.StartElementHandler = self._start
        self.expat.EndElementHandler = self._end
        self.expat.CharacterDataHandler = self._characters
        self.expat.EntityDeclHandler = self._refuse_entity

    def feed(self, text: str, last: bool = False) -> list[Evidence]:
        try:
            self.expat.Parse(text.encode(errors="replace"), last)
        except expat.ExpatError as error:
            reason = expat.ErrorString(error.code)
            raise InputError(
                "The XML is broken ({reason}).", source=self.name, row=error.lineno, reason=reason
            ) from error
        finished, self.finished = self.finished, []
        return finished

    def _start(self, tag: str, attributes: dict[str, str]) -> None:
        self.depth += 1
        if tag != "component":
            attributes = {name: composed(value) for name, value in attributes.items()}
        check_depth(self.depth, self.name)
        if tag == "component":
            if self.case:
                self.count, self.text = self._frequency(attributes.get("frequency", "")), ""
        elif tag == "argument":
            self.case = _CASES.get(attributes.get("case", ""), "") if self.label else ""
        elif tag == "caseframe" and self.verb:
            self.label, self.nouns = attributes.get("id", "").strip(), {}
            if not self.label:
                raise self.error("The case frame has no id.")
            self.frame_count = self._frequency(attributes.get("frequency", "0"))
        elif tag == "entry" and "headword" in attributes:
            self.entries += 1
            self.verb = _verb(attributes["headword"]) if attributes.get("predtype", "動") == "動" else ""

    def _characters(self, text: str) -> None:
        if self.text is not None and len(self.text) < _LONGEST_TEXT:
            self.text += text

    def _end(self, tag: str) -> None:
        self.depth -= 1
        if tag == "component" and self.text is not None:
            self._add_noun(composed(self.text))
            self.text = None
        elif tag == "argument":
            self.case = ""
        elif tag == "caseframe" and self.label:
            fillers = [
                Filler(case, word, count)
                for case, nouns in self.nouns.items()
                for word, count in nouns.most_common(_NOUNS_A_CASE)
            ]
            if fillers and self.verb:
                frame = ready_made("ja", self.verb, self.label, fillers, self.frame_count)
                counted = tuple(filler.hinted(Hint.COUNTED) for filler in frame.fillers)
                self.finished.append(replace(frame, fillers=counted))  # The key stays as it always was.
            self.label = self.case = ""
        elif tag == "entry":
            self.verb = ""

    def _add_noun(self, entry: str) -> None:
        is_noun = "<" not in entry and "補文" not in entry  # The others are classes and clauses.
        if self.case and self.count and is_noun and (word := spelling(entry)):
            self.nouns.setdefault(self.case, Counter())[word] += self.count  # type: ignore[assignment]

    def _frequency(self, text: str) -> float:
        with suppress(ValueError):
            if 0 <= (count := float(text)) <= 1e15:
                return count
        raise self.error("The count “{count}” is not a number of 0 or more.", count=text)

    def _refuse_entity(self, *_: object) -> NoReturn:
        raise self.error("The XML declares an entity, which is not allowed.")

    def error(self, template: str, **values: object) -> InputError:
        return InputError(template, source=self.name, row=self.expat.CurrentLineNumber, **values)


def _verb(headword: str) -> str:
    """Return the verb, or nothing for a passive, a causative or a compound, which are joined by +."""
    headword = headword.removesuffix("+する/する")
    word = spelling(headword)
    return standard_verb(with_suru(word)) if word and "+" not in headword else ""
