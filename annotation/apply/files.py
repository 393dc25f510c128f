"""The files that are applied or resolved, their previews and their template."""

import re
from collections.abc import Iterator
from typing import Any

from django.utils.translation import gettext

from annotation.anaphora import text_effects
from annotation.anaphora.resolving.problems import Problem, ProblemSet, each_problem, read_problems
from annotation.language.spellings import composed
from kataribe.core.errors import InputError
from kataribe.core.files.table_reading import TABLE_SUFFIXES
from kataribe.core.files.table_writing import Export
from kataribe.core.imports.previews import Record
from kataribe.core.sources import NamedPath, Source, table_sources

TEXTS = (".txt",)
PROBLEMS = (*TEXTS, *TABLE_SUFFIXES)
_DOCUMENTS = (".doc", ".docx", ".odt", ".pdf", ".rtf", ".xlsx")


def text_in(file: NamedPath) -> str:
    """Return a file's text, or the texts of a folder or an archive joined. Each line ends in a line feed."""
    text = ""
    for source in table_sources([file], TEXTS):
        text += "\n" * bool(text) + _text(source)
        if len(text) > text_effects.MAX_TEXT:
            break
    return text


def _text(source: Source) -> str:
    if source.suffix in _DOCUMENTS:
        raise InputError("Save the document as plain text (.txt), or paste its text.", source=source.name)
    return composed(re.sub("\r\n?", "\n", source.text()))


def problems_in(file: NamedPath, answers: bool = False) -> ProblemSet:
    sources = table_sources([file], PROBLEMS)
    found = read_problems(next(sources), answers)
    if next(sources, None):
        raise InputError("It holds more than one file of problems. Give one at a time.", source=file.name)
    return found


def read_sentences(source: Source, **_: Any) -> Iterator[str]:
    return text_effects.sentences_of(_text(source))


def describe_sentence(sentence: str) -> Record:
    return {gettext("Sentence"): sentence}


def read_answered(source: Source, kind: str, **_: Any) -> Iterator[tuple[Problem, int | None]]:
    """Yield each problem, with its answer's place if the job evaluates."""
    return ((problem, answer) for problem, answer, _group in each_problem(source, kind == "evaluate"))


def describe_problem(answered: tuple[Problem, int | None]) -> Record:
    problem, answer = answered
    return {
        gettext("Japanese text"): problem.text,
        gettext("Pronoun"): problem.pronoun,
        gettext("One candidate"): problem.candidates[0],
        gettext("The other candidate"): problem.candidates[1],
        gettext("The right answer"): "" if answer is None else problem.candidates[answer],
    }


def template(**_: Any) -> Export:
    rows = [
        ("太郎は次郎を殴った。だから彼は泣いた。", "彼", "太郎", "次郎", "次郎"),
        ("太郎は次郎を殴った。だから彼は謝った。", "彼", "太郎", "次郎", "太郎"),
    ]
    return Export("problems", ["text", "pronoun", "candidate1", "candidate2", "answer"], rows)
