"""The cells of each entry of a dictionary's table, whether a row holds one entry or one sentence."""

import json
import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from operator import itemgetter
from typing import NamedTuple

from annotation.changes import CHANGES
from annotation.dictionary.exchange.exporting import BY_ENTRY, EDITION
from annotation.language import CASES, spellings
from annotation.models import VOTES
from kataribe.core.errors import InputError
from kataribe.core.files.table_reading import (
    Column,
    MissingColumnsError,
    Row,
    Table,
    fold,
    header_of,
    read_table,
)
from kataribe.core.sources import Source

_SOURCE = Column("source", required=False, aliases=("出どころ", "出典"))
_SENTENCE = (
    *(spellings.SENTENCE, spellings.FRAME, replace(spellings.VERB, required=False), spellings.LANGUAGE),
    Column(EDITION, required=False),
)
_LONG = (
    *(*_SENTENCE, spellings.CASE, spellings.WORD),
    Column("start", required=False, aliases=("開始位置",)),
    Column("feature", aliases=("特徴",)),
    Column("increase", aliases=("増加", "増える")),
    Column("decrease", aliases=("減少", "減る")),
    Column("no_change", aliases=("unchanged", "変化なし", "変化しない", "変わらない")),
    Column("not_applicable", aliases=("n/a", "na", "該当なし", "無関係")),
    Column("answers", required=False, aliases=("回答", "回答数")),
    *(Column(name, required=False) for name in (*VOTES, "difficulty")),
    _SOURCE,
    Column("unsure", required=False),
)
_WIDE_VALUE = re.compile(f"({'|'.join(CASES)})(.+)({'|'.join(map(fold, CHANGES))})")
_NO_COUNTS = ("",) * (1 + len(VOTES))


class SentenceCells(NamedTuple):
    text: str
    frame: str
    verb: str
    language: str
    edition: str


class EntryCells(NamedTuple):
    """The cells of one entry as they were typed. A cell that the table lacks is empty."""

    row: int
    sentence: SentenceCells
    case: str
    word: str
    start: str
    feature: str
    shares: tuple[str, ...]
    counts: tuple[str, ...]  # The answers, then the votes.
    difficulty: str
    source: str
    unsure: str


def entries(source: Source) -> Iterator[EntryCells]:
    try:
        return _long(read_table(source, _LONG))
    except MissingColumnsError:
        if blocks := _blocks(source):
            return _wide(source, blocks)
        raise


def _long(table: Table) -> Iterator[EntryCells]:
    def picker(*names: str) -> Callable[[list[str]], tuple[str, ...]]:
        return itemgetter(*(table.positions.get(name, -1) for name in names))

    sentence = picker(*(column.name for column in _SENTENCE))
    subject = picker(spellings.CASE.name, spellings.WORD.name, "start", "feature")
    shares, counts, notes = (
        picker(*CHANGES),
        picker("answers", *VOTES),
        picker("difficulty", "source", "unsure"),
    )
    for row in table:
        cells = [*row.cells, ""]  # A column that the table lacks is read from the last place.
        (case, word, start, feature), about = subject(cells), SentenceCells._make(sentence(cells))
        yield EntryCells(
            row.number, about, case, word, start, feature, shares(cells), counts(cells), *notes(cells)
        )


def _blocks(source: Source) -> dict[tuple[str, str], list[str]]:
    """Return the four columns of each case and feature that a header in the wide layout names."""
    try:
        found = [_WIDE_VALUE.fullmatch(fold(name)) for name in header_of(source)]
    except InputError:
        return {}
    return {(one[1], one[2]): [f"{one[1]}_{one[2]}_{change}" for change in CHANGES] for one in found if one}


def _wide(source: Source, blocks: dict[tuple[str, str], list[str]]) -> Iterator[EntryCells]:
    cases = dict.fromkeys(case for case, _ in blocks)
    columns = [
        *(*_SENTENCE, _SOURCE),
        *(Column(name, required=False) for name in BY_ENTRY),
        *(Column(f"{case}_start", required=False) for case in cases),
        *(Column(name, may_be_empty=True) for names in (cases, *blocks.values()) for name in names),
    ]
    table = read_table(source, columns)
    picks = {block: itemgetter(*map(table.positions.__getitem__, names)) for block, names in blocks.items()}
    for row in table:
        sentence = SentenceCells._make(row[column.name] for column in _SENTENCE)
        sources, unsure = _entry_sources(row), set(map(fold, row["unsure"].split()))
        for (case, feature), pick in picks.items():
            if any(shares := pick(row.cells)):
                if not row[case]:
                    raise row.error("The column “{column}” is empty.", column=case)
                place = row[case], row[f"{case}_start"]
                said = sources.get(case + feature, row["source"]), "yes" if case + feature in unsure else ""
                yield EntryCells(row.number, sentence, case, *place, feature, shares, _NO_COUNTS, "", *said)


def _entry_sources(row: Row) -> dict[str, str]:
    """Return the source of each entry of a row, by its folded case and feature."""
    try:
        sources = json.loads(row["entry_sources"] or "{}")
    except (ValueError, RecursionError):
        sources = None
    if not (isinstance(sources, dict) and all(map(_is_text, sources.values()))):
        raise row.error("The column “entry_sources” is not as it was exported. Correct or empty it.")
    return {fold(name): source for name, source in sources.items()}


def _is_text(value: object) -> bool:
    """Return whether a JSON value is a string that a database can store."""
    return isinstance(value, str) and not re.search(r"[\0\ud800-\udfff]", value)
