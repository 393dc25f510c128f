"""Importing text, corpora and frame files."""

import json
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path

from django.db.models import F
from django.utils.translation import gettext, gettext_noop

from annotation import language
from annotation.frames import corpora
from annotation.frames.sentences import MAX_VERB_LENGTH
from annotation.language.readers import is_raw_text, raw_text
from annotation.models import Case, Corpus, Evidence, Verb
from kataribe.core.db.bulk import insert, writing
from kataribe.core.errors import InputError, translatable
from kataribe.core.files.table_writing import Export
from kataribe.core.imports.importer import Importer
from kataribe.core.imports.previews import Record
from kataribe.core.imports.spool import spooled
from kataribe.core.jobs.progress import SILENT, Outcome, Progress
from kataribe.core.jobs.registry import job
from kataribe.core.messages import joined, message, reason
from kataribe.core.sources import NamedPath, Source, walk

_CHUNK = 2000


@job("import_frames", gettext_noop("Import frames"))
def import_frames(files: Sequence[NamedPath], name: str = "", progress: Progress = SILENT) -> Outcome:
    """Store the files' evidence as one corpus, called `name` or else after the files."""
    skipped: list[InputError] = []
    names = ", ".join(Path(file.name).name or file.name for file in files)
    corpus, added = Corpus(name=(name or names)[:200]), 0
    with spooled(_read(files, progress, skipped), _CHUNK) as (count, chunks):
        for number, chunk in enumerate(chunks):
            progress(gettext("Storing frames"), number * _CHUNK, count)
            with writing(bulk=count > _CHUNK):
                added += _store(corpus, chunk)
    corpora.store_overviews(progress)
    lines = [message("Read {read:,} verb uses and frames; {added:,} were new.", read=count, added=added)]
    if skipped:
        note = gettext_noop(
            "Sentences skipped because they could not be read: {count:,}. The first: {reason}"
        )
        lines.append(message(note, count=len(skipped), reason=reason(skipped[0])))
    return Outcome(joined(lines, "\n"), "frames")


def _read(
    files: Sequence[NamedPath], progress: Progress, skipped: list[InputError]
) -> Iterator[language.Evidence]:
    count, step = 0, gettext("Reading frames")
    for file in files:
        before, texts = count, []
        for source in walk(*file):
            if is_raw_text(source):
                texts.append(source.name)
                continue
            for evidence in language.read_evidence(source, skipped.append):
                if len(evidence.verb) > MAX_VERB_LENGTH:
                    raise InputError(
                        "“{verb}” is too long for a verb.", source=source.name, verb=evidence.verb
                    )
                count += 1
                progress(step, count)
                yield evidence
        if texts and count > before and file.remarks:  # Corpora often come with their own plain text.
            file.remarks.add(translatable("Plain text beside parsed files was passed over: {items}."), texts)
        elif texts and count == before:
            for evidence in _parse(file, progress, skipped):
                count += 1
                yield evidence
        if count == before:
            raise InputError("It holds no verb with a ガ, ヲ or ニ argument.", source=file.name)


def _parse(file: NamedPath, progress: Progress, skipped: list[InputError]) -> Iterator[language.Evidence]:
    on_progress = partial(progress, gettext("Parsing the text"))
    for source in filter(is_raw_text, walk(*file)):
        on_progress()
        uses = raw_text.read(source, skipped.append, on_progress)
        yield from (use for use in uses if len(use.verb) <= MAX_VERB_LENGTH)


def _store(corpus: Corpus, chunk: list[language.Evidence]) -> int:
    stored = Evidence.objects.filter(key__in=[found.key for found in chunk])
    known = set(stored.values_list("key", flat=True))
    chunk = list({found.key: found for found in chunk if found.key not in known}.values())
    # Under the same name it is the same import again, which needs no second entry in the list.
    others = stored.exclude(corpus__name=corpus.name).exclude(also_in__name=corpus.name)
    shared = [(pk,) for pk in others.values_list("pk", flat=True)] if known else []
    if not (chunk or shared):
        return 0
    if corpus.pk is None:
        corpus.save()
    insert(Evidence.also_in.through, ["evidence"], shared, corpus=corpus.pk)
    lemmas = dict.fromkeys((found.language, found.verb, 0) for found in chunk)
    insert(Verb, ("language", "lemma", "count"), lemmas, skip_known=True)
    verbs = Verb.objects.filter(language__in=language.LANGUAGES, lemma__in={found.verb for found in chunk})
    ids = {(code, lemma): pk for pk, code, lemma in verbs.values_list("pk", "language", "lemma")}
    rows = [
        (
            e.key,
            corpus.pk,
            ids[e.language, e.verb],
            e.frame,
            e.count,
            json.dumps(e.fillers, ensure_ascii=False),
        )
        for e in chunk
    ]
    added = insert(Evidence, ("key", "corpus", "verb", "frame", "count", "fillers"), rows, skip_known=True)
    corpora.add_counts((ids[found.language, found.verb], found.count) for found in chunk)
    Corpus.objects.filter(pk=corpus.pk).update(size=F("size") + added + len(shared))
    return added


def _look(source: Source) -> Iterator[language.Evidence | str]:
    """Yield what a preview shows of a file. Plain text stays unparsed, since the parser is too slow."""
    if not is_raw_text(source):
        yield from language.read_evidence(source)
        return
    try:
        yield from (text for _, text in raw_text.passages(source))
    except InputError:
        if not source.packed:  # A packed one may never be read.
            raise


def _describe(found: language.Evidence | str) -> Record:
    if isinstance(found, str):
        return {gettext("Text to parse"): found}
    nouns = {
        str(case.label): ", ".join(filler.word for filler in found.fillers if filler.case == case)
        for case in Case
    }
    return {gettext("Verb"): found.verb, gettext("Frame"): found.frame, **nouns}


def _template() -> Export:
    rows = [
        ("褒める", "ga", "先生", 5),
        ("褒める", "wo", "生徒", 8),
        ("scold", "ga", "coach", 3),
        ("scold", "wo", "player", 4),
    ]
    return Export("frames", ["verb", "case", "word", "count"], rows)


IMPORTER = Importer(import_frames, _look, _describe, _template, suffixes=None)
