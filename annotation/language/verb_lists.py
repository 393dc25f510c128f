"""Lists of verbs as people paste or save them."""

import re
import unicodedata
from collections.abc import Iterable, Iterator

from annotation.language import spellings
from annotation.language.english.words import base_form
from annotation.language.japanese.words import SCRIPT, standard_verb, with_suru
from kataribe.core.errors import InputError
from kataribe.core.files import workbooks
from kataribe.core.files.table_reading import TABLE_SUFFIXES, MissingColumnsError, parse_number, read_table
from kataribe.core.lemmas import lemmas
from kataribe.core.sources import Source

MOST_VERBS = 10_000
_LONGEST = 40
_TOTALS = ("Total", "TOTAL", "計", "総計")
_BETWEEN = re.compile(r"[,;\t、]")
_AROUND = re.compile(r"^[\s\"'「\ufeff]*(?:\d+[.):]?|[-•・])?[\s*`]*|[\s\"'」.。*`]+$|\s*\(.*\)$|\s+[\d.]+$")
_JAPANESE = re.compile(r"[ぁ-ヿ㐀-鿿々A-Za-z]+")
_ENGLISH = re.compile(r"[A-Za-z][A-Za-zÀ-ÿ'’-]*(?: [A-Za-z'’-]+){0,3}")


def read(source: Source) -> list[str]:
    """Return the verbs of a text, of a table's column `verb`, or of the first column of a sheet."""
    if source.suffix in TABLE_SUFFIXES:
        try:
            cells = [(row.number, row["verb"]) for row in read_table(source, [spellings.VERB])]
            return _verbs(cells[:-1] if cells[-1][1] in _TOTALS else cells, source.name)
        except MissingColumnsError:
            if source.suffix in workbooks.SUFFIXES:
                rows = (row for sheet in source.sheets()[:1] for row in sheet.rows)
                return _verbs(enumerate((str(row[0] or "") if row else "" for row in rows), 1), source.name)
    return parse(source.text(), source.name)


def parse(text: str, name: str = "") -> list[str]:
    """Return the verbs, each once. Lines, commas and, in Japanese, spaces separate them."""
    return _verbs(enumerate(text.splitlines(), 1), name)


def _verbs(lines: Iterable[tuple[int, str]], name: str) -> list[str]:
    verbs: dict[str, None] = {}
    for number, line in lines:
        for entry in _entries(line[:100_000]):
            if not verbs and spellings.VERB.is_named(entry.removesuffix("s")):
                continue
            if len(entry) > _LONGEST or not (_JAPANESE if SCRIPT.search(entry) else _ENGLISH).fullmatch(
                entry
            ):
                raise InputError(
                    "“{entry}” is not a Japanese or English verb. Write one verb on each line.",
                    source=name,
                    row=number if name else None,
                    entry=entry,
                )
            verbs[entry] = None
        if len(verbs) > MOST_VERBS:
            raise InputError("A list holds at most {most} verbs.", source=name, most=f"{MOST_VERBS:,}")
    return list(verbs)


def _entries(line: str) -> Iterator[str]:
    """Yield a line's verbs, without bullets, numbers, counts, notes in brackets and comments."""
    for cell in _BETWEEN.split(unicodedata.normalize("NFKC", line).partition("#")[0]):
        entry = _AROUND.sub("", " ".join(cell.split())[:200])
        parts = " ".join(cell.split()).split() if SCRIPT.search(entry) and "(" not in cell else [entry]
        for part in parts:
            if (part := _AROUND.sub("", part[:200])) and parse_number(part) is None:
                yield part


def dictionary_form(typed: str) -> str:
    """Return 修理する for 修理, and `serve` for "To serve"."""
    if not SCRIPT.search(typed):
        return base_form(typed)
    return typed if "ぁ" <= typed[-1] <= "ゖ" else with_suru(typed)


def readings(typed: str) -> Iterator[str]:
    """Yield the verbs that a typed one may be, the likeliest first."""
    yield typed
    yield (verb := dictionary_form(typed))
    if SCRIPT.search(verb):
        yield standard_verb(verb)
    else:
        first, *rest = verb.split()
        yield from (" ".join([lemma, *rest]) for lemma in lemmas(first, "VERB"))
