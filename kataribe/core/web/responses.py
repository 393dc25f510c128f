"""Small pieces that pages share."""

from collections.abc import Iterable
from typing import Any

from django.core.paginator import Page, Paginator
from django.http import Http404, HttpRequest, HttpResponse, StreamingHttpResponse
from django.shortcuts import redirect
from django.utils.http import content_disposition_header, url_has_allowed_host_and_scheme

from kataribe.core import audit
from kataribe.core.files.table_writing import CONTENT_TYPES, Export


def page_of(request: HttpRequest, items: Any, size: int = 50) -> Page[Any]:
    return Paginator(items, size).get_page(request.GET.get("page"))


def search_words(request: HttpRequest) -> str:
    return request.GET.get("search", "").replace("\0", "").strip()[:200]


def go_back(request: HttpRequest, otherwise: str, *args: object) -> HttpResponse:
    """Redirect to the list that the user came from, with its search and page."""
    target = request.GET.get("next", "")
    if target.startswith("/") and url_has_allowed_host_and_scheme(target, allowed_hosts=None):
        return redirect(target)
    return redirect(otherwise, *args)


def download(export: Export, file_type: str) -> StreamingHttpResponse:
    if file_type not in CONTENT_TYPES:
        raise Http404
    return attachment(f"{export.name}.{file_type}", export.stream(file_type), CONTENT_TYPES[file_type])


def blank_table(export: Export) -> StreamingHttpResponse:
    """Return a table to fill in. It holds no data, so the audit log does not count it as an export."""
    return audit.unrecorded(download(export, "csv"))


def attachment(name: str, content: Iterable[bytes], content_type: str) -> StreamingHttpResponse:
    disposition = content_disposition_header(as_attachment=True, filename=name) or "attachment"
    return StreamingHttpResponse(
        content, content_type=content_type, headers={"Content-Disposition": disposition}
    )
