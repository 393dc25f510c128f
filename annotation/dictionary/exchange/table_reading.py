"""Reading a dictionary's table, as it was exported or as a spreadsheet saved it again."""

import math
import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import lru_cache

from django.utils.translation import gettext

from annotation import language
from annotation.changes import CHANGES
from annotation.dictionary.columns import DictionarySentence, NewDictionary, NewEntry
from annotation.dictionary.exchange import layouts
from annotation.dictionary.exchange.layouts import EntryCells, SentenceCells
from annotation.frames import sentences
from annotation.language.cases import parse_case
from annotation.language.spellings import composed, language_of, parse_language
from annotation.models import VOTES, Origin
from crowd.answers import provenance
from kataribe.core.errors import InputError
from kataribe.core.files.table_reading import fold, parse_number
from kataribe.core.jobs.progress import Progress
from kataribe.core.sources import Source

MAX_ENTRIES = 2_000_000
MAX_ANSWERS = 1_000_000
_ROUNDING = 0.0201  # Four probabilities, each rounded to two decimals.
_UNSURE = {**dict.fromkeys(("yes", "true", "1"), True), **dict.fromkeys(("", "no", "false", "0"), False)}

# Most cells repeat, and folding them is most of the work.
_folded = lru_cache(maxsize=1024)(fold)
_case = lru_cache(maxsize=64)(parse_case)


def read(source: Source, feature_key: Callable[[str], str | None], progress: Progress) -> NewDictionary:
    """Read a whole table. `feature_key` gives the key here of what the table calls a feature."""
    reader = Reader(source, feature_key)
    for count, _ in enumerate(reader):
        if count >= MAX_ENTRIES:
            raise InputError(
                "A dictionary has at most {most} entries.", source=source.name, most=f"{MAX_ENTRIES:,}"
            )
        if count % 10_000 == 0:
            progress(gettext("Reading the dictionary"), count)
    if not reader.dictionary.entries:
        raise InputError("The table has no entries.", source=source.name)
    reader.place_words()
    return reader.dictionary


class Reader:
    """Checks each entry of a table as it is iterated, and collects them in `dictionary`."""

    def __init__(self, source: Source, feature_key: Callable[[str], str | None]) -> None:
        self.source, self.feature_key = source, lru_cache(maxsize=1024)(feature_key)
        self.dictionary = NewDictionary()
        self.sentences: dict[SentenceCells, DictionarySentence] = {}
        # By sentence and case, the entry that first gave the word.
        self.words: dict[int, dict[str, EntryCells]] = defaultdict(dict)
        self.entries: dict[tuple[int, str, str], tuple[NewEntry, int]] = {}
        self.row = 0

    @contextmanager
    def _located(self) -> Iterator[None]:
        """Add the row being read to any error that names no place."""
        try:
            yield
        except InputError as error:
            if not error.source:
                error.source, error.row = self.source.name, error.row or self.row
            raise

    def __iter__(self) -> Iterator[tuple[EntryCells, NewEntry]]:
        with self._located():
            for cells in layouts.entries(self.source):
                self.row = cells.row
                yield cells, self._add(cells)

    def _add(self, cells: EntryCells) -> NewEntry:
        sentence, case = (
            self.sentences.get(cells.sentence) or self._sentence(cells.sentence),
            _case(cells.case),
        )
        if not case:
            raise InputError("“{case}” is not a case. Write ga, wo or ni.", case=cells.case)
        first = self.words[sentence.place].setdefault(case, cells)
        if first.word != cells.word:
            raise InputError("Row {other} gives this sentence another word in this case.", other=first.row)
        feature = self.feature_key(cells.feature)
        if not feature:
            raise InputError(
                "There is no feature “{word}”. Add it on the Features page, or import the bundle.",
                word=cells.feature,
            )
        source = provenance.parse(cells.source) or Origin.IMPORTED.value
        answers, votes = _counts(
            cells.counts, least=int(source != Origin.SETTLED and Origin.ESTIMATE not in source.split())
        )
        difficulty = _number(cells.difficulty, "difficulty") if cells.difficulty else None
        shares, unsure = _shares(cells.shares), _UNSURE.get(_folded(cells.unsure))
        if unsure is None:
            raise InputError("The column “unsure” holds “{value}”, not yes or no.", value=cells.unsure)
        values = NewEntry(sentence.place, case, feature, shares, answers, difficulty, source, votes, unsure)
        earlier, row = self.entries.setdefault((sentence.place, case, feature), (values, cells.row))
        if earlier is values:
            self.dictionary.entries.append(values)
        elif earlier != values:
            raise InputError("Row {other} gives this entry other values.", other=row)
        return values

    def _sentence(self, cells: SentenceCells) -> DictionarySentence:
        text, frame, verb, typed, edition = cells
        verb = verb or re.split("[:/]", frame)[0]
        if not verb:
            raise InputError("Give the sentence's frame or its verb.")
        if max(map(len, cells)) > sentences.MAX_LENGTH or not sentences.is_one_line(text):
            raise InputError(
                "A sentence is one line of at most {most} characters.", most=sentences.MAX_LENGTH
            )
        code = parse_language(typed) if typed else language_of(text)
        if not code:
            raise InputError("The language “{language}” is not ja or en.", language=typed)
        sentence = self.sentences[cells] = self.dictionary.sentence(text, frame or verb, verb, code, edition)
        if (sentence.verb, sentence.language) != (verb, code):
            raise InputError("An earlier row gives this sentence another verb or language.")
        return sentence

    def place_words(self) -> None:
        with self._located():
            for sentence in self.dictionary.sentences:
                words = self.words[sentence.place]
                joined = {case: cells._replace(word=composed(cells.word)) for case, cells in words.items()}
                try:
                    arguments = _arguments(composed(sentence.text), joined)
                    sentence.text, sentence.frame, sentence.verb = map(
                        composed, (sentence.text, sentence.frame, sentence.verb)
                    )
                except InputError:  # The offsets may count the marks apart.
                    arguments = _arguments(sentence.text, words)
                sentence.arguments = {argument.case: argument for argument in arguments}


def _arguments(text: str, words: dict[str, EntryCells]) -> list[language.Argument]:
    for cells in words.values():
        if cells.word not in text:
            raise InputError("“{word}” is not in the sentence.", row=cells.row, word=cells.word)
    if not all(cells.start for cells in words.values()):
        return _searched(text, words)
    found: list[language.Argument] = []
    for case, cells in words.items():
        start = _whole(cells.start, "start", row=cells.row)
        end = start + len(cells.word)
        if text[start:end] != cells.word or any(start < other.end and other.start < end for other in found):
            raise InputError(
                "“{word}” is not at its start, apart from the other words. Correct or empty that cell.",
                row=cells.row,
                word=cells.word,
            )
        found.append(language.Argument(case, cells.word, start, end))
    return found


def _searched(text: str, words: dict[str, EntryCells]) -> list[language.Argument]:
    first = next(iter(words.values()))
    # Brackets are part of an imported text, not marks to take out.
    masked = str.maketrans("【】", "\ufffc\ufffd")
    try:
        found = sentences.locate(
            text.translate(masked), {case: cells.word.translate(masked) for case, cells in words.items()}
        )
    except InputError as error:
        raise InputError(
            "“{word}” could stand in more than one place. Give its place in a column “start”.",
            row=first.row,
            word=error.values.get("word", first.word),
        ) from error
    return [argument._replace(word=words[argument.case].word) for argument in found.arguments]


def _number(cell: str, column: str, row: int | None = None) -> float:
    with suppress(ValueError):  # Nearly every cell is plain and needs no tidying.
        if math.isfinite(plain := float(cell)):
            return plain
    if not cell:
        raise InputError("The column “{column}” is empty.", row=row, column=column)
    per_cent = cell.endswith(("%", "％"))
    if (number := parse_number(cell[:-1] if per_cent else cell)) is None:
        raise InputError(
            "“{value}” in the column “{column}” is not a number.", row=row, value=cell, column=column
        )
    return round(number / 100, 12) if per_cent else number


def _whole(cell: str, column: str, least: int = 0, row: int | None = None) -> int:
    number = _number(cell, column, row)
    if not (number.is_integer() and least <= number <= MAX_ANSWERS):
        raise InputError(
            "The column “{column}” takes a whole number from {least} to {most}.",
            row=row,
            column=column,
            least=least,
            most=f"{MAX_ANSWERS:,}",
        )
    return int(number)


def _shares(cells: tuple[str, ...]) -> tuple[float, ...]:
    try:
        shares = tuple(map(float, cells))
    except ValueError:
        shares = ()
    if not (shares and math.isfinite(sum(shares))):
        shares = tuple(map(_number, cells, CHANGES))
    if min(shares) < 0 or max(shares) > 1 or abs(sum(shares) - 1) > _ROUNDING:
        raise InputError("The four probabilities must lie between 0 and 1, and add up to 1.")
    return shares


@lru_cache(maxsize=4096)
def _counts(cells: tuple[str, ...], least: int) -> tuple[int | None, tuple[int, ...] | None]:
    """Return the number of answers and the votes."""
    stated, *voted = cells
    votes = tuple(_whole(cell or "0", name) for cell, name in zip(voted, VOTES, strict=True))
    answers = _whole(stated, "answers", least) if stated else sum(votes) or None
    if any(voted) and sum(votes) != answers:
        raise InputError("The votes do not add up to the number of answers.")
    return answers, votes if any(voted) else None
