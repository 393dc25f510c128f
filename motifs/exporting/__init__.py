"""Every file that the app writes, by the name of its table and its type."""

from collections.abc import Iterator
from pathlib import Path

from django.db.models import QuerySet
from django.http import Http404, StreamingHttpResponse

from kataribe.core.files.atomic_writes import write_file
from kataribe.core.files.table_writing import Export
from kataribe.core.jobs.progress import SILENT, Progress
from kataribe.core.web import responses
from motifs.exporting import tables, tei
from motifs.models import Tale
from motifs.tales.tei import SUFFIXES

_SUGGESTIONS = ("suggestions", "type-suggestions")
TABLES = ("labels", "decisions", "tales", *_SUGGESTIONS)


def _table(name: str, tales: QuerySet[Tale]) -> Export:
    if name in _SUGGESTIONS:
        return tables.suggestions(tales, of_types=name == "type-suggestions")
    return tables.texts(tales) if name == "tales" else tables.labels(tales, everything=name == "decisions")


def _tei(name: str, tales: QuerySet[Tale], progress: Progress = SILENT) -> Iterator[bytes]:
    for done, part in enumerate(tei.write(tables.labelled(tales, everything=name == "decisions"))):
        progress(name, done)
        yield part


def download(name: str, tales: QuerySet[Tale], file_type: str) -> StreamingHttpResponse:
    if name not in TABLES or (name in _SUGGESTIONS and file_type == "xml"):
        raise Http404
    if file_type != "xml":
        return responses.download(_table(name, tales), file_type)
    return responses.attachment(f"{name}.xml", _tei(name, tales), "application/tei+xml")


def save(name: str, tales: QuerySet[Tale], path: Path, progress: Progress = SILENT) -> None:
    if name not in _SUGGESTIONS and path.suffix.lower() in SUFFIXES:
        write_file(path, _tei(name, tales, progress))
    else:
        _table(name, tales).save(path, progress)
