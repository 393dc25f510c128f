"""Every file that the app writes, by the name of its table and its type."""

from collections.abc import Iterator
from pathlib import Path

from django.db.models import QuerySet
from django.http import Http404, StreamingHttpResponse

from kataribe.core import web
from kataribe.core.exports import Export
from kataribe.core.files import write_file
from kataribe.core.web import attachment
from motifs.models import Tale
from motifs.review import label_files
from motifs.suggestions import runs
from motifs.tales import tei

TABLES = ("labels", "decisions", "tales", "suggestions")


def _table(name: str, tales: QuerySet[Tale]) -> Export:
    if name == "suggestions":
        return runs.export(tales)
    if name == "tales":
        return label_files.export_tales(tales)
    return label_files.export(tales, everything=name == "decisions")


def _tei(name: str, tales: QuerySet[Tale]) -> Iterator[bytes]:
    return tei.write(label_files.labelled(tales, everything=name == "decisions"))


def download(name: str, tales: QuerySet[Tale], file_type: str) -> StreamingHttpResponse:
    if name not in TABLES or (name, file_type) == ("suggestions", "xml"):
        raise Http404
    if file_type != "xml":
        return web.download(_table(name, tales), file_type)
    return attachment(f"{name}.xml", _tei(name, tales), "application/tei+xml")


def save(name: str, tales: QuerySet[Tale], path: Path) -> None:
    if name == "suggestions" or path.suffix.lower() not in tei.SUFFIXES:
        _table(name, tales).save(path)
        return
    write_file(path, _tei(name, tales))
