"""Ready-made frames from a table with a row for each noun."""

import math
import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator

from annotation.language import spellings
from annotation.language.cases import parse_case
from annotation.language.english.words import base_form, without_punctuation
from annotation.language.japanese.words import SCRIPT, spelling, with_suru
from annotation.language.records import Evidence, Filler, ready_made
from kataribe.core.errors import InputError
from kataribe.core.files.table_reading import (
    Column,
    MissingColumnsError,
    Row,
    fold,
    header_of,
    parse_number,
    read_table,
)
from kataribe.core.sources import Source

_COLUMNS = (
    *(spellings.VERB, spellings.CASE, spellings.WORD),
    Column("count", aliases=("frequency", "freq", "頻度", "回数", "件数", "出現回数")),
    *(spellings.FRAME, spellings.LANGUAGE),
    Column("preposition", required=False, aliases=("前置詞",)),
)
_WITH_READING = re.compile(r"[^/]+/[ぁ-ゖー]+[va]?([+?][^/]+/[ぁ-ゖー]+[va]?)*")
_NUMBER_STYLE = re.compile(
    r"(?P<dotted>[1-9]\d{0,2}\.\d{3})|(?P<grouped>[1-9]\d{0,2},\d{3})|(?P<comma>\d+,\d+)|(?P<point>[\d,]+\.\d+)"
)
_LARGEST_COUNT = 1e15
_LONGEST_CELL = 100


def may_be_table(head: str) -> bool:
    return any(len(_named(line)) > 1 for line in head.splitlines()[:30])


def _named(line: str) -> set[str]:
    cells = {fold(cell).strip('"') for cell in re.split(r"[,\t;|]", line)}
    return {column.name for column in _COLUMNS if cells & {column.name, *column.aliases}}


def read(source: Source) -> Iterator[Evidence]:
    try:
        rows = read_table(source, _COLUMNS, may_be_empty=source.packed)
    except MissingColumnsError as error:
        if source.packed and len(str(error.values["missing"]).split(",")) > 2:  # Some other table.
            return
        if any(map(spellings.SENTENCE.is_named, header_of(source))):
            raise InputError(
                "This is a table of sentences. Import it on the Sentences page, or with import_sentences.",
                source=source.name,
            ) from error
        raise
    frames: dict[tuple[str, str, str], dict[tuple[str, str, str], list[float]]] = defaultdict(dict)
    styles: dict[str, Row] = {}
    for row in rows:
        if style := _NUMBER_STYLE.fullmatch(row["count"]):
            styles.setdefault(str(style.lastgroup), row)
        language = _language(row)
        verb = _verb(_text(row, "verb"), language)
        marker = _english(_text(row, "preposition")).lower() if language == "en" else ""
        noun = (_case(row), _noun(_text(row, "word"), language), marker)
        frames[language, verb, _text(row, "frame") or verb].setdefault(noun, []).append(_count(row))
    _refuse_ambiguous_counts(styles)
    for (language, verb, label), nouns in frames.items():
        fillers = (Filler(case, word, math.fsum(n), marker) for (case, word, marker), n in nouns.items())
        yield ready_made(language, verb, label, fillers)


def _refuse_ambiguous_counts(styles: dict[str, Row]) -> None:
    """Refuse 1.200 unless other counts have a decimal point, and 1,200 if others have a decimal comma."""
    doubtful = styles.get("dotted") if "comma" in styles or "point" not in styles else None
    if row := doubtful or (styles.get("grouped") if "comma" in styles else None):
        raise row.error(
            "“{count}” could be thousands or a fraction. Write thousands without a separator, and"
            " a fraction with a decimal point and more or fewer than three decimals.",
            count=row["count"],
        )


def _text(row: Row, column: str) -> str:
    text = spellings.composed(" ".join(row[column].split()))
    if len(text) > _LONGEST_CELL:
        raise row.error("The column “{column}” holds more than 100 characters.", column=column)
    return text


def _language(row: Row) -> str:
    if not row["language"]:
        if SCRIPT.search(row["verb"]):
            return "ja"
        if re.match(r"[A-Za-z]", _english(row["verb"])):
            return "en"
        raise row.error("The verb “{verb}” is neither Japanese nor English.", verb=row["verb"])
    if language := spellings.parse_language(row["language"]):
        return language
    raise row.error("The language “{language}” is not ja or en.", language=row["language"])


def _verb(typed: str, language: str) -> str:
    if language == "en":
        return base_form(_english(typed))
    verb = _without_reading(typed)
    return verb if "ぁ" <= verb[-1] <= "ゖ" else with_suru(verb)


def _noun(typed: str, language: str) -> str:
    return _english(typed) if language == "en" else _without_reading(typed.rstrip("。、") or typed)


def _english(typed: str) -> str:
    """Return an English cell in plain letters, since a Japanese input method types full-width ones."""
    return without_punctuation(unicodedata.normalize("NFKC", typed).strip() or typed)


def _without_reading(text: str) -> str:
    return (spelling(text) or text) if _WITH_READING.fullmatch(text) else text


def _case(row: Row) -> str:
    if case := parse_case(row["case"]):
        return case
    raise row.error("The case “{case}” is not ga, wo or ni.", case=row["case"])


def _count(row: Row) -> float:
    count = parse_number(row["count"])
    if count is None or not 0 <= count <= _LARGEST_COUNT:
        raise row.error("The count “{count}” is not a number of 0 or more.", count=row["count"])
    return count
