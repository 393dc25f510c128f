"""Every file that the app writes, by the name of its table and its type."""

from collections.abc import Iterator
from pathlib import Path

from django.db.models import QuerySet
from django.http import Http404, StreamingHttpResponse
from django.utils.http import content_disposition_header

from kataribe.core import web
from kataribe.core.errors import InputError
from kataribe.core.exports import Export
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
    disposition = content_disposition_header(as_attachment=True, filename=f"{name}.xml") or ""
    return StreamingHttpResponse(
        _tei(name, tales), content_type="application/tei+xml", headers={"Content-Disposition": disposition}
    )


def save(name: str, tales: QuerySet[Tale], path: Path) -> None:
    if name == "suggestions" or path.suffix.lower() not in tei.SUFFIXES:
        _table(name, tales).save(path)
        return
    draft = path.with_name(f".{path.name}.part")
    try:
        with draft.open("wb") as file:
            file.writelines(_tei(name, tales))
        draft.replace(path)
    except OSError as error:
        raise InputError(
            "The file cannot be written ({reason}).", source=str(path), reason=error.strerror
        ) from error
    finally:
        draft.unlink(missing_ok=True)
