"""The files that are applied or resolved, their previews and their template."""

import re
from collections.abc import Iterator
from typing import Any

from django.utils.translation import gettext

from annotation.anaphora import application
from annotation.anaphora.parsing import parser
from annotation.anaphora.resolving.problems import ProblemSet, each_problem, read_problems
from annotation.language.spellings import composed
from kataribe.core.errors import InputError
from kataribe.core.files.exports import Export
from kataribe.core.files.tables import TABLE_SUFFIXES
from kataribe.core.imports.previews import Record
from kataribe.core.sources import NamedPath, Source, table_sources

_TEXTS = (".txt",)
_PROBLEMS = (*_TEXTS, *TABLE_SUFFIXES)
_DOCUMENTS = (".doc", ".docx", ".odt", ".pdf", ".rtf", ".xlsx")


def text_in(file: NamedPath) -> str:
    """A folder's or an archive's texts follow one another. A line end counts as one character."""
    text = ""
    for source in table_sources([file], _TEXTS):
        text += "\n" * bool(text) + _text(source)
        if len(text) > application.MAX_TEXT:
            break
    return text


def _text(source: Source) -> str:
    if source.suffix in _DOCUMENTS:
        raise InputError("Save the document as plain text (.txt), or paste its text.", source=source.name)
    return composed(re.sub("\r\n?", "\n", source.text()))


def problems_in(file: NamedPath, answers: bool = False) -> ProblemSet:
    sources = table_sources([file], _PROBLEMS)
    found = read_problems(next(sources), answers)
    if next(sources, None):
        raise InputError("It holds more than one file of problems. Give one at a time.", source=file.name)
    return found


def look(source: Source, kind: str, **_: Any) -> Iterator[Record]:
    if kind == "apply":
        for _start, sentence in parser.sentences(_text(source) if source.is_among(_TEXTS) else ""):
            yield {gettext("Sentence"): sentence}
    elif source.is_among(_PROBLEMS):
        for problem, answer, _group in each_problem(source, answers=kind == "evaluate"):
            yield {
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
