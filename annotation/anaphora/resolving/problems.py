"""Reading Winograd problems: the JWSC's five-line layout, or a table."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import NamedTuple

from annotation.anaphora.parsing import parser
from annotation.language.japanese.words import SCRIPT
from annotation.language.spellings import composed
from kataribe.core.errors import InputError
from kataribe.core.files.table_reading import (
    TABLE_SUFFIXES,
    Column,
    MissingColumnsError,
    Row,
    fold,
    parse_number,
    plain_id,
    read_table,
)
from kataribe.core.sources import Source, located

MAX_PROBLEMS = 20_000
MAX_LENGTH = 1000
_OFFSETS = ("pronoun_start", "candidate1_start", "candidate2_start")
_NO_OFFSETS = (None, None, None)
_COLUMNS = (
    Column("text", aliases=("sentence", "文", "本文")),
    Column("pronoun", aliases=("代名詞", "照応詞")),
    Column("candidate1", aliases=("candidate a", "option1", "a", "候補1")),
    Column("candidate2", aliases=("candidate b", "option2", "b", "候補2")),
    Column("answer", required=False, aliases=("antecedent", "正解", "答え", "先行詞")),
    Column("group", required=False, aliases=("pair", "twin", "グループ"), holds_ids=True),
    *(Column(name, required=False, aliases=(name.replace("start", "offset"),)) for name in _OFFSETS),
)


@dataclass(frozen=True)
class Problem:
    """All that a resolver may see. Its answer and its twin are kept elsewhere."""

    text: str
    pronoun: str
    candidates: tuple[str, str]
    starts: tuple[int | None, ...] = _NO_OFFSETS  # Of the pronoun and the candidates, if known.

    def __post_init__(self) -> None:
        if len(self.text) > MAX_LENGTH:
            raise InputError("A problem has at most {most} characters.", most=MAX_LENGTH)
        if len(set(self.candidates)) != 2 or not all(word.strip() for word in self.mentions):
            raise InputError("A problem needs a pronoun and two different candidates.")
        if not any(parser.sentences(self.text)) or not SCRIPT.search(self.text):
            raise InputError("The text is not Japanese.")
        for word, start in zip(self.mentions, self.starts, strict=True):
            if start is not None and (start < 0 or not self.text.startswith(word, start)):
                raise InputError(
                    "“{word}” is not at offset {start}. Offsets count characters from 0.",
                    word=word,
                    start=start,
                )

    @property
    def mentions(self) -> tuple[str, str, str]:
        return self.pronoun, *self.candidates

    @property
    def absent(self) -> list[str]:
        """Return the mentions that the text does not hold letter for letter."""
        return [word for word in self.mentions if word not in self.text]


@dataclass(frozen=True)
class ProblemSet:
    problems: list[Problem]
    answers: list[int]  # Places in `candidates`. Empty unless answers were asked for.
    groups: list[int]  # Twins share a number.


def read_problems(source: Source, answers: bool = False) -> ProblemSet:
    """Read a file of problems. Without `answers`, no answer is looked at."""
    found = list(islice(each_problem(source, answers), MAX_PROBLEMS + 1))
    if len(found) > MAX_PROBLEMS:
        raise InputError("A file holds at most {most} problems.", source=source.name, most=MAX_PROBLEMS)
    if not found:
        raise InputError("The file holds no problem.", source=source.name)
    problems, chosen, names = zip(*found, strict=True)
    return ProblemSet(list(problems), list(chosen) if answers else [], _groups(problems, names))


def each_problem(source: Source, answers: bool) -> Iterator[tuple[Problem, int | None, str]]:
    """Yield each problem with its answer's place, if asked for, and the name of its group."""
    for record in _records(source):
        words = record.text, record.pronoun, *record.candidates, record.answer
        text, pronoun, one, other, answer = map(composed, words) if record.starts == _NO_OFFSETS else words
        with located(source.name, record.row):
            problem = Problem(text, pronoun, (one, other), record.starts)
        with located(source.name, record.answer_row):
            yield problem, _place(answer, problem.candidates) if answers else None, plain_id(record.group)


class _Record(NamedTuple):
    """A problem as its file writes it."""

    row: int
    answer_row: int
    text: str
    pronoun: str
    candidates: tuple[str, str]
    answer: str
    starts: tuple[int | None, ...] = _NO_OFFSETS
    group: str = ""


def _records(source: Source) -> Iterator[_Record]:
    try:
        table = read_table(source, _COLUMNS)
    except MissingColumnsError as error:
        nearly = error.row is not None and "," not in str(error.values["missing"])
        if nearly or (source.suffix in TABLE_SUFFIXES and source.suffix != ".tsv"):
            raise
        yield from _five_lines(source)
        return
    for row in table:
        starts = tuple(_offset(row, name) for name in _OFFSETS)
        written = row["text"], row["pronoun"], (row["candidate1"], row["candidate2"]), row["answer"]
        yield _Record(row.number, row.number, *written, starts, row["group"])


def _offset(row: Row, column: str) -> int | None:
    if not row[column]:
        return None
    number = parse_number(row[column])
    if number is None or not number.is_integer():
        raise row.error("“{value}” in {column} is not a whole number.", value=row[column], column=column)
    return int(number)


def _five_lines(source: Source) -> Iterator[_Record]:
    lines = re.split("\r\n|\r|\n", source.text())
    # The published files have English first. One with Japanese alone works too.
    column = int(any(SCRIPT.search("".join(line.split("\t")[1:2])) for line in lines))
    cells = [_unquoted("".join(line.split("\t")[column : column + 1])) for line in lines]
    at = 0
    while at < len(cells):
        if not SCRIPT.search(cells[at]):  # Separators hold tabs or stray letters.
            at += 1
            continue
        text, pronoun, listed, answer = [*cells[at : at + 4], "", "", ""][:4]
        candidates = _two(listed, text)
        if not pronoun or len(pronoun) >= len(text) or candidates is None:
            raise InputError(
                "A problem is five lines: the text, the pronoun, two candidates with 、 between them, "
                "the answer (it may be empty) and a separator.",
                source=source.name,
                row=at + 1,
            )
        yield _Record(at + 1, at + 4, text, pronoun, candidates, answer)
        at += 4
        if len("".join(cells[at : at + 1])) <= 3:  # Too short for a text, so a stray letter.
            at += 1


def _unquoted(cell: str) -> str:
    cell = cell.strip()
    quoted = len(cell) > 1 and cell[0] == cell[-1] == '"'
    return cell[1:-1].replace('""', '"').strip() if quoted else cell


def _two(listed: str, text: str) -> tuple[str, str] | None:
    """Split a line into two candidates.

    A candidate may hold a comma itself, so the split whose halves are in the text wins.
    """
    splits = [
        (listed[: comma.start()].strip(), listed[comma.end() :].strip(" 　、,，"))
        for comma in re.finditer("[、,，､]", listed[: 2 * MAX_LENGTH])
    ]
    if not splits and len(halves := re.split(r"[\s。．]+", listed)) == 2:
        splits = [(halves[0], halves[1])]
    return max(filter(all, splits), key=lambda pair: sum(word in text for word in pair), default=None)


def _place(answer: str, candidates: tuple[str, str]) -> int:
    if not answer:
        raise InputError("The answer is empty. Training and evaluation need every answer.")
    for matches in (
        [answer == word for word in candidates],
        [fold(answer) in names for names in (("1", "a"), ("2", "b"))],
        [answer in word or word in answer for word in candidates],
    ):
        if sum(matches) == 1:
            return matches.index(True)
    raise InputError("The answer “{answer}” is neither candidate.", answer=answer)


def _groups(problems: Sequence[Problem], names: Sequence[str]) -> list[int]:
    """Give one number to problems that must share a fold: a named group, one opening, or adjacent twins."""
    from scipy.sparse import coo_array
    from scipy.sparse.csgraph import connected_components

    first: dict[tuple[str, str], int] = {}
    links = []
    for at, (problem, name) in enumerate(zip(problems, names, strict=True)):
        keys = [("opening", next(parser.sentences(problem.text))[1]), *([("group", name)] if name else [])]
        links += [(at, first.setdefault(key, at)) for key in keys]
    links += [(at, at + 1) for at in twins(problems) if not (names[at] or names[at + 1])]
    graph = coo_array(([1] * len(links), tuple(zip(*links, strict=True))), shape=(len(problems),) * 2)
    return [int(label) for label in connected_components(graph, directed=False)[1]]


def twins(problems: Sequence[Problem]) -> list[int]:
    """Return where each adjacent pair starts. Translators reworded some twins, so likeness is enough."""
    found, at = [], 0
    while at + 1 < len(problems):
        one, other = problems[at : at + 2]
        letters = [set("".join(problem.candidates)) for problem in (one, other)]
        alike = 2 * len(letters[0] & letters[1]) >= min(map(len, letters))
        if alike or one.text[:6] == other.text[:6]:
            found.append(at)
            at += 1
        at += 1
    return found
