"""Importing sentences from a table, such as an export of them."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from django.urls import reverse_lazy
from django.utils.translation import gettext, gettext_noop

from annotation import language
from annotation.frames import sentences
from annotation.language import spellings
from annotation.models import Case, Corpus, Sentence
from kataribe.core.db.bulk import writing
from kataribe.core.files.table_reading import TABLE_SUFFIXES, Column, Row, parse_number, read_table
from kataribe.core.files.table_writing import Export
from kataribe.core.imports.importer import Importer
from kataribe.core.imports.previews import Record
from kataribe.core.imports.spool import spooled
from kataribe.core.jobs.progress import SILENT, Outcome, Progress
from kataribe.core.jobs.registry import job
from kataribe.core.messages import message
from kataribe.core.sources import NamedPath, Source, located, table_sources

_CHUNK = 500
_CASE_NAMES = {
    "ga": ("subject", "ガ", "ガ格", "主語"),
    "wo": ("object", "ヲ", "ヲ格", "目的語"),
    "ni": ("indirect object", "ニ", "ニ格", "間接目的語"),
}
_COLUMNS = (
    *(spellings.SENTENCE, spellings.VERB, spellings.FRAME, spellings.LANGUAGE),
    *(Column(case, required=False, aliases=names) for case, names in _CASE_NAMES.items()),
    *(Column(f"{case}_start", required=False) for case in _CASE_NAMES),
)

Draft = tuple[language.Sentence, dict[str, Any]]


@job("import_sentences", gettext_noop("Import sentences"))
def import_sentences(files: Sequence[NamedPath], progress: Progress = SILENT) -> Outcome:
    """Store the sentences whose text is new. One that was excluded or edited here does not come back."""
    corpus = Corpus(name=", ".join(Path(file.name).name or file.name for file in files)[:200])
    added = 0
    drafts = (draft for source in table_sources(files, TABLE_SUFFIXES) for draft in _read(source))
    with spooled(drafts, _CHUNK) as (count, chunks):
        for number, chunk in enumerate(chunks):
            progress(gettext("Storing sentences"), number * _CHUNK, count)
            with writing(bulk=count > _CHUNK):
                added += _store(corpus, chunk)
    summary = message("Read {read:,} sentences; {added:,} were new.", read=count, added=added)
    return Outcome(summary, reverse_lazy("sentences", query={"corpus": corpus.pk} if added else None))


def _store(corpus: Corpus, chunk: list[Draft]) -> int:
    known = set(Sentence.objects.filter(text__in=[d.text for d, _ in chunk]).values_list("text", flat=True))
    new: dict[str, Draft] = {}
    for draft, fields in chunk:
        if draft.text not in known:
            new.setdefault(draft.text, (draft, {**fields, "corpus": corpus, "imported": True}))
    if new and corpus.pk is None:
        corpus.save()
    return len(sentences.store(list(new.values())))


def _read(source: Source) -> Iterator[Draft]:
    for row in read_table(source, _COLUMNS):
        row.cells[:] = map(spellings.composed, row.cells)
        with located(source.name, row.number):
            draft = _placed(row) or sentences.locate(row["sentence"], {c: row[c] for c in language.CASES})
        code = spellings.parse_language(row["language"] or spellings.language_of(draft.text))
        if code is None:
            raise row.error("The language “{language}” is not ja or en.", language=row["language"])
        if len(row["verb"]) > sentences.MAX_VERB_LENGTH:
            raise row.error("“{verb}” is too long for a verb.", verb=row["verb"])
        yield draft, {"language": code, "verb": row["verb"], "frame": row["frame"] or row["verb"]}


def _placed(row: Row) -> language.Sentence | None:
    """Return the sentence if its offsets hold. They no longer do once somebody has changed its text."""
    text, end = row["sentence"], 0
    arguments = []
    for start, case in sorted(
        (int(parse_number(row[f"{c}_start"]) or 0), c) for c in language.CASES if row[c]
    ):
        if not row[f"{case}_start"] or start < end or not text.startswith(row[case], start):
            return None
        end = start + len(row[case])
        arguments.append(language.Argument(case, row[case], start, end))
    return language.Sentence(text, tuple(arguments)) if arguments and sentences.is_one_line(text) else None


def _describe(found: Draft) -> Record:
    draft, fields = found
    words = {argument.case: argument.word for argument in draft.arguments}
    nouns = {str(case.label): words.get(case, "") for case in Case}
    return {gettext("Sentence"): draft.text, gettext("Verb"): fields["verb"], **nouns}


def _template() -> Export:
    rows = [
        ("先生が生徒を褒める", "褒める", "先生", "生徒", ""),
        ("The girl lends a book to her friend.", "lend", "girl", "book", "friend"),
    ]
    return Export("sentences", ["sentence", "verb", *language.CASES], rows)


IMPORTER = Importer(import_sentences, _read, _describe, _template)
