"""Reading a dictionary in the long layout, as it was exported or as a spreadsheet saved it again."""

import math
import re
import unicodedata
from contextlib import suppress
from functools import lru_cache

from django.conf import settings
from django.utils.translation import gettext

from annotation import language, sentences
from annotation.dictionary.outside import Dictionary, Event, Values
from annotation.language.cases import parse_case
from annotation.language.sentences import language_of
from annotation.models import VOTES, Origin
from crowd.labels import CHANGES
from kataribe.core.errors import InputError
from kataribe.core.progress import Progress
from kataribe.core.sources import Source
from kataribe.core.tables import Column, Row, fold, parse_number, read_table

MAX_ENTRIES = 2_000_000
MAX_ANSWERS = 1_000_000
_ROUNDING = 0.0201  # Four probabilities, each rounded to two decimals.
_OPTIONAL = ("frame", "verb", "language", "start", "answers", "difficulty", "source", *VOTES)
_COLUMNS = [
    *map(Column, ("sentence", "case", "word", "feature", *CHANGES)),
    *(Column(name, required=False) for name in _OPTIONAL),
]
_SOURCES = {**{fold(source): source for source in Origin.values}, "modellabeled": Origin.MODEL.value}

# Most cells repeat, and folding them is most of the work.
_folded = lru_cache(maxsize=1024)(fold)
_case = lru_cache(maxsize=64)(parse_case)


def read(source: Source, feature_keys: dict[str, str], progress: Progress) -> Dictionary:
    """`feature_keys` leads from each folded name of a feature to its key."""
    reader = _Reader(feature_keys)
    for count, row in enumerate(read_table(source, _COLUMNS)):
        if count >= MAX_ENTRIES:
            raise row.error("A dictionary has at most {most} entries.", most=f"{MAX_ENTRIES:,}")
        if count % 10_000 == 0:
            progress(gettext("Reading the dictionary"), count)
        reader.add(row)
    if not reader.dictionary.entries:
        raise InputError("The table has no entries.", source=source.name)
    reader.place_words()
    return reader.dictionary


class _Reader:
    def __init__(self, feature_keys: dict[str, str]) -> None:
        self.feature_keys = feature_keys
        self.dictionary = Dictionary()
        self.events: dict[tuple[str, ...], Event] = {}
        self.words: dict[int, dict[str, tuple[str, Row]]] = {}  # With the row that first gave each.
        self.entries: dict[tuple[int, str, str], tuple[Values, int]] = {}

    def add(self, row: Row) -> None:
        event, case = self._event(row), _case(row["case"])
        if not case:
            raise row.error("“{case}” is not a case. Write ga, wo or ni.", case=row["case"])
        word, first = self.words[event.place].setdefault(case, (row["word"], row))
        if word != row["word"]:
            raise row.error("Row {other} gives this sentence another word in this case.", other=first.number)
        feature = self.feature_keys.get(_folded(row["feature"]))
        if not feature:
            raise row.error(
                "There is no feature “{word}”. Add it on the Features page, or import the bundle.",
                word=row["feature"],
            )
        votes = _votes(row)
        answers = _whole(row, "answers", least=1) if row["answers"] else (votes and sum(votes)) or None
        if votes and sum(votes) != answers:
            raise row.error("The votes do not add up to the number of answers.")
        difficulty = _number(row, "difficulty") if row["difficulty"] else None
        values = Values(event.place, case, feature, _shares(row), answers, difficulty, _source(row), votes)
        earlier, number = self.entries.setdefault((event.place, case, feature), (values, row.number))
        if earlier is values:
            self.dictionary.entries.append(values)
        elif earlier != values:
            raise row.error("Row {other} gives this entry other values.", other=number)

    def _event(self, row: Row) -> Event:
        cells = text, frame, verb, code = row["sentence"], row["frame"], row["verb"], row["language"]
        if event := self.events.get(cells):
            return event
        verb = verb or re.split("[:/]", frame)[0]
        if not verb:
            raise row.error("Give the sentence's frame or its verb.")
        if max(map(len, cells)) > sentences.MAX_LENGTH or re.search(r"[\x00-\x1f]", text):
            raise row.error("A sentence is one line of at most {most} characters.", most=sentences.MAX_LENGTH)
        code = fold(code) or language_of(text)
        if code not in dict(settings.LANGUAGES):
            raise row.error("“{language}” is not a language here. Write ja or en.", language=row["language"])
        event = self.events[cells] = self.dictionary.event(text, frame or verb, verb, code)
        if (event.verb, event.language) != (verb, code):
            raise row.error("An earlier row gives this sentence another verb or language.")
        self.words.setdefault(event.place, {})
        return event

    def place_words(self) -> None:
        for event in self.dictionary.events.values():
            words = self.words[event.place]
            composed = {case: (_composed(word), row) for case, (word, row) in words.items()}
            try:
                arguments = _arguments(_composed(event.text), composed)
                event.text, event.frame, event.verb = map(_composed, (event.text, event.frame, event.verb))
            except InputError:  # The offsets may count the marks apart.
                arguments = _arguments(event.text, words)
            event.arguments = {argument.case: argument for argument in arguments}


def _composed(text: str) -> str:
    """Joins か and ゛, which macOS can save apart. Old forms of kanji, which NFC also changes, stay."""
    composed = unicodedata.normalize("NFC", text)
    return composed if len(composed) < len(text) else text


def _arguments(text: str, words: dict[str, tuple[str, Row]]) -> list[language.Argument]:
    for word, row in words.values():
        if word not in text:
            raise row.error("“{word}” is not in the sentence.", word=word)
    if not all(row["start"] for _, row in words.values()):
        return _located(text, words)
    found: list[language.Argument] = []
    for case, (word, row) in words.items():
        start = _whole(row, "start")
        end = start + len(word)
        if text[start:end] != word or any(start < other.end and other.start < end for other in found):
            raise row.error(
                "“{word}” is not at its start, apart from the other words. Correct or empty that cell.",
                word=word,
            )
        found.append(language.Argument(case, word, start, end))
    return found


def _located(text: str, words: dict[str, tuple[str, Row]]) -> list[language.Argument]:
    _, row = next(iter(words.values()))
    # Brackets are part of an imported text, not marks to take out.
    masked = str.maketrans("【】", "\ufffc\ufffd")
    try:
        found = sentences.locate(
            text.translate(masked), {c: w.translate(masked) for c, (w, _) in words.items()}
        )
    except InputError as error:
        raise row.error(
            "“{word}” could stand in more than one place. Give its place in a column “start”.",
            word=error.values.get("word", row["word"]),
        ) from error
    return [language.Argument(a.case, words[a.case][0], a.start, a.end) for a in found.arguments]


def _number(row: Row, column: str) -> float:
    cell = row[column]
    number = _parse(cell)
    if number is None:
        raise row.error("“{value}” in the column “{column}” is not a number.", value=cell, column=column)
    return number


@lru_cache(maxsize=4096)
def _parse(cell: str) -> float | None:
    with suppress(ValueError):  # Nearly every cell is plain and needs no tidying.
        return plain if math.isfinite(plain := float(cell)) else None
    if cell.endswith(("%", "％")):
        number = parse_number(cell[:-1])
        return number and round(number / 100, 12)
    return parse_number(cell)


def _whole(row: Row, column: str, least: int = 0) -> int:
    number = _number(row, column)
    if not (number.is_integer() and least <= number <= MAX_ANSWERS):
        raise row.error(
            "The column “{column}” takes a whole number from {least} to {most}.",
            column=column,
            least=least,
            most=f"{MAX_ANSWERS:,}",
        )
    return int(number)


def _shares(row: Row) -> tuple[float, ...]:
    shares = tuple([_number(row, change) for change in CHANGES])
    if min(shares) < 0 or max(shares) > 1 or abs(sum(shares) - 1) > _ROUNDING:
        raise row.error("The four probabilities must lie between 0 and 1, and add up to 1.")
    return shares


def _votes(row: Row) -> tuple[int, ...] | None:
    if not any(map(row.__getitem__, VOTES)):
        return None
    return tuple([_whole(row, column) if row[column] else 0 for column in VOTES])


def _source(row: Row) -> str:
    source = row["source"]
    if len(source) > 100:
        raise row.error("A source has at most 100 characters.")
    return _SOURCES.get(_folded(source), source) or Origin.IMPORTED.value
