"""Choosing the reader for a file."""

import re
from collections.abc import Callable, Iterator
from functools import partial

from annotation.language.readers import (
    conllu,
    knp,
    kucf,
    raw_text,
    table,
    ud_dialects,
    ud_english,
    ud_japanese,
)
from annotation.language.readers.lines import OnSkip
from annotation.language.records import Evidence
from kataribe.core.errors import InputError
from kataribe.core.files.table_reading import TABLE_SUFFIXES
from kataribe.core.sources import Source, reading

_HEAD_BYTES = 2**14
_COMMENTS = r"\s*(?:#.*\n\s*)*"
_KNP = re.compile(r"\s*(?:(?:#|;;|EOS).*\n\s*)*[*+] (?:\d+ )?-?\d+[DPIA]\b")
_CONLLU = re.compile(_COMMENTS + r"1(?:-\d+)?(?:\t[^\t\n]*){9}")
_KUCF = re.compile(r"\s*<.*?(?:caseframe|headword=)", re.DOTALL)

Reader = Callable[[Source], Iterator[Evidence]]


def read_evidence(source: Source, on_skip: OnSkip = lambda fault: None) -> Iterator[Evidence]:
    """Yield the uses and frames in one file.

    A file in a folder or an archive yields nothing if it is of no known format, or if it is plain text, which
    there is often the corpus once more. `raw_text.read` reads that.

    A corpus sentence that cannot be read is skipped, and `on_skip` is called with the reason.
    """
    with reading(source.name):
        reader = _reader(source, on_skip)
        if reader:
            yield from reader(source)
        elif not source.packed and raw_text.is_text(source):
            yield from raw_text.read(source, on_skip)
        elif not source.packed:
            raise InputError(
                "This is not plain text (.txt), KNP, CoNLL-U, Kyoto case-frame XML or a table of verb, case,"
                " word and count.",
                source=source.name,
            )


def is_raw_text(source: Source) -> bool:
    """Return whether a file is prose that has yet to be parsed."""
    return raw_text.is_text(source) and not _reader(source, lambda fault: None)


def _reader(source: Source, on_skip: OnSkip) -> Reader | None:
    read_knp, read_conllu = partial(knp.read, on_skip=on_skip), partial(_read_conllu, on_skip=on_skip)
    if source.suffix == ".knp":
        return read_knp
    if source.suffix == ".conllu":
        return read_conllu
    if source.suffix in TABLE_SUFFIXES or (source.suffix == ".json" and not source.packed):
        return table.read
    if source.suffix == ".xml" and not source.packed:
        return kucf.read
    if source.packed and source.suffix in (".md", ".rst", ".html", ".py"):  # These may quote a format.
        return None
    head = source.start(_HEAD_BYTES)
    readers: dict[re.Pattern[str], Reader] = {_KNP: read_knp, _CONLLU: read_conllu, _KUCF: kucf.read}
    for pattern, reader in readers.items():
        if pattern.match(head):
            return reader
    return table.read if table.may_be_table(head) else None


def _read_conllu(source: Source, on_skip: OnSkip) -> Iterator[Evidence]:
    for language, tree in conllu.sentences(source, on_skip):
        yield from (ud_japanese if language == "ja" else ud_english).uses(
            ud_dialects.standard(tree, language)
        )
