"""Uses of verbs in plain Japanese or English text, which is parsed as it is read."""

import io
import re
from collections.abc import Callable, Iterator
from itertools import groupby
from pathlib import PurePosixPath

from annotation.language import pipelines
from annotation.language.japanese import plain_text
from annotation.language.japanese.words import SCRIPT
from annotation.language.readers import conllu, ud_english, ud_japanese
from annotation.language.readers.lines import OnSkip
from annotation.language.records import Evidence
from annotation.language.spellings import composed
from kataribe.core.errors import InputError
from kataribe.core.files.table_writing import batched
from kataribe.core.sources import Source, reading

OnProgress = Callable[[int, int], object]

_READERS = {"ja": ud_japanese.uses, "en": ud_english.uses}
_SAMPLE_BYTES = 2**16
_BLOCK = 20_000
_LONGEST_JAPANESE = 500
_ABOUT_A_CORPUS = re.compile(r"(?i)(readme|licen[cs]e|copying|changelog|contributing)\b")
_GUTENBERG = re.compile(r"\*\*\* ?(START|END) OF TH(?:E|IS) PROJECT GUTENBERG")
_KANA = re.compile("[ぁ-ゖ]")
_WORD = re.compile(r"[^\W\d_]+")
_LATIN_WORD = re.compile("[A-Za-z]+")
_UNREADABLE = re.compile("[\x00-\x09\x0b-\x1f\ufeff]")
_SENTENCE_END = re.compile(r"[。．！？.!?][」』）\"'”’]*\s*$")
_JAPANESE_SENTENCE = re.compile(r"[^。．！？!?\n]+[。．！？!?」』）]*")
_ENGLISH_BREAK = re.compile(r"\n *\n|(?:(?<=[.!?])|(?<=[.!?][\"'”’])) *\n")
# A long paragraph is cut after a sentence if there is one, and else after a word.
_ENGLISH_PIECE = re.compile(r".{1,1500}$|.{1,1500}[.!?][\"'”’]? |.{1,1500} |.{1500}")


def is_text(source: Source) -> bool:
    """Return whether a file may be prose to parse. A README, a licence and the like are not."""
    suffixes = (".txt",) if source.packed else ("", ".txt", ".text", ".md")
    return source.suffix in suffixes and not _ABOUT_A_CORPUS.match(PurePosixPath(source.name).name)


def read(
    source: Source, on_skip: OnSkip = lambda fault: None, on_progress: OnProgress = lambda done, total: None
) -> Iterator[Evidence]:
    """Yield the uses in a text. `on_progress` is told how many of its bytes have been read."""
    for batch in batched(passages(source, on_skip, on_progress), 64):
        for language, uses in _READERS.items():
            for document in pipelines.parse(language, (text for code, text in batch if code == language)):
                for sentence in document.sents:
                    yield from uses(pipelines.tree(sentence, language))


def passages(
    source: Source, on_skip: OnSkip = lambda fault: None, on_progress: OnProgress = lambda done, total: None
) -> Iterator[tuple[str, str]]:
    """Yield the text in pieces that end where a sentence does, each after its language.

    The main language needs its parser. A piece in the other one is skipped if that has none.
    """
    if not source.first(_SAMPLE_BYTES).strip():
        return
    main = _main_language(source)
    if not main:
        fault = InputError("The text is neither Japanese nor English.", source=source.name)
        if not source.packed:
            raise fault
        on_skip(fault)
        return
    pipelines.require(main)
    missing = {language: pipelines.what_to_install(language) for language in _READERS}
    for block in _blocks(source, on_progress):
        for language, text in _pieces(block, main):
            if lacking := missing[language]:
                on_skip(lacking)
            else:
                yield language, text


def _main_language(source: Source) -> str:
    sample = source.decode(source.first(_SAMPLE_BYTES), final=False)
    if len(_KANA.findall(sample)) * 20 > len(sample):
        return "ja"
    return "en" if _is_english(sample) else ""


def _is_english(text: str) -> bool:
    """Return whether a text is English.

    Articles, pronouns and prepositions are about 40% of English prose, and under 10% of its relatives.
    """
    words = _WORD.findall(text.lower())
    grammar = sum(word in conllu.ENGLISH_GRAMMAR for word in words)
    return sum(map(str.isascii, words)) > 0.8 * len(words) and grammar >= int(0.15 * len(words))


def _blocks(source: Source, on_progress: OnProgress) -> Iterator[str]:
    """Yield some pages at a time, without what Project Gutenberg puts before and after a book."""
    with reading(source.name), source.utf8()() as stream:
        size = stream.seek(0, io.SEEK_END)
        stream.seek(0)
        lines = io.TextIOWrapper(stream, "utf-8")
        block, in_book = "", True
        while line := lines.readline(_BLOCK):
            if mark := _GUTENBERG.match(line):
                in_book = mark[1] == "START"
                if not in_book:
                    yield block
                block = ""
            elif in_book:
                block += line
            if len(block) >= _BLOCK * (1 if _SENTENCE_END.search(line) else 3):
                on_progress(stream.tell(), size)
                end = max(block.rfind("。"), block.rfind(". ")) + 1 if len(line) == _BLOCK else 0
                yield block[: end or None]
                block = block[end:] if end else ""
        yield block


def _language_of(line: str) -> str:
    """Return the language of most of a line.

    An English line may gloss a word in kanji or kana, and a Japanese one may name things in English.
    """
    japanese = len(SCRIPT.findall(line))
    return "ja" if japanese and japanese >= len(_LATIN_WORD.findall(line)) else "en"


def _pieces(block: str, main: str) -> Iterator[tuple[str, str]]:
    block = _UNREADABLE.sub(" ", composed(block))
    if main == "ja":
        block = "".join(block[at] for at in plain_text.places(block))
    for language, lines in groupby(block.splitlines(keepends=True), _language_of):
        text = "".join(lines)
        if language == "ja":
            sentences = map(str.strip, _JAPANESE_SENTENCE.findall(text))
            yield from (("ja", s) for s in sentences if _KANA.search(s) and len(s) <= _LONGEST_JAPANESE)
        elif main == "en" or (_SENTENCE_END.search(text) and _is_english(text)):
            for paragraph in _ENGLISH_BREAK.split(text):
                plain = " ".join(paragraph.replace("_", "").split())
                yield from (("en", piece.strip()) for piece in _ENGLISH_PIECE.findall(plain))
