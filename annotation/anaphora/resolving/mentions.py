"""Placing a problem's pronoun and candidates in its text, each at its nearest predicate."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher

from annotation.anaphora.parsing import parser
from annotation.anaphora.parsing.events import Analysis
from annotation.anaphora.parsing.parser import Word
from annotation.anaphora.parsing.voice import Event, Participant
from annotation.anaphora.resolving.problems import Problem
from kataribe.core.jobs.progress import SILENT, Progress

Span = tuple[int, int]

# What makes another word of a pronoun: 彼 in 彼女, それ in それら and in the conjunction それでも.
_LONGER = re.compile("ら|等|女|たち|達|で|から|ぞれ|ゆえ|故|なのに|にもかかわらず|とも")


@dataclass(frozen=True)
class Mention:
    text: str
    start: int
    end: int
    places: range  # Of its words. Empty if the text lacks it.
    head: int | None
    particle: str
    event: Event | None
    participant: Participant | None

    @property
    def case(self) -> str:
        return self.participant.case if self.participant else ""


@dataclass(frozen=True)
class ParsedProblem:
    problem: Problem
    analysis: Analysis
    pronoun: Mention
    candidates: tuple[Mention, Mention]

    @property
    def mentions(self) -> tuple[Mention, Mention, Mention]:
        return self.pronoun, *self.candidates

    def words(self, mention: Mention) -> list[Word]:
        return [self.analysis.words[at] for at in mention.places]


def read(problems: Sequence[Problem], progress: Progress = SILENT, step: str = "") -> list[ParsedProblem]:
    parsed = parser.parse([problem.text for problem in problems], progress, step)
    return [_reading(problem, words) for problem, words in zip(problems, parsed, strict=True)]


def _reading(problem: Problem, words: list[Word]) -> ParsedProblem:
    analysis = Analysis(problem.text, words)
    edges = {word.start for word in words} | {word.end for word in words}
    spans: dict[int, Span] = {}
    for at in sorted((1, 2), key=lambda at: -len(problem.mentions[at])):  # One may contain the other.
        spans[at] = min(
            _occurrences(problem, at),
            key=lambda span: (_overlaps(span, spans), not edges.issuperset(span), span),
        )
    after = max(end for _, end in spans.values())
    second = next((word.start for word in words if word.sentence), 0)
    spans[0] = min(
        _occurrences(problem, 0),
        key=lambda span: (
            _overlaps(span, spans),
            bool(_LONGER.match(problem.text, span[1])),
            span[0] < second,
            span[0] < after,
            problem.text[span[1] : span[1] + 1] == "の",
            span,
        ),
    )
    pronoun, first, other = (_mention(analysis, problem.mentions[at], *spans[at]) for at in range(3))
    return ParsedProblem(problem, analysis, pronoun, (first, other))


def _occurrences(problem: Problem, at: int) -> list[Span]:
    word, start, text = problem.mentions[at], problem.starts[at], problem.text
    if start is not None:
        return [(start, start + len(word))]
    if word not in text:  # Translators do not always copy a candidate exactly.
        match = SequenceMatcher(None, text, word, autojunk=False).find_longest_match()
        return [(match.a, match.a + match.size) if 2 * match.size >= len(word) else (0, 0)]
    return [found.span() for found in re.finditer(re.escape(word), text)]


def _overlaps(span: Span, others: dict[int, Span]) -> bool:
    return any(span[0] < end and start < span[1] for start, end in others.values())


def _mention(analysis: Analysis, text: str, start: int, end: int) -> Mention:
    words = analysis.words
    inside = [at for at, word in enumerate(words) if word.start < end and start < word.end]
    if not inside:
        return Mention(text, start, end, range(0), None, "", None, None)
    head = next((at for at in reversed(inside) if not words[at].tag.startswith(("助", "補助"))), inside[-1])
    head = analysis.phrase_end(head)
    event = analysis.nearest_event(head)
    participant = next((p for p in event.participants if p.head == head), None) if event else None
    places = range(inside[0], inside[-1] + 1)
    return Mention(text, start, end, places, head, analysis.particle(head), event, participant)
