"""The WSGI application."""

import os
from typing import Any

import django
from django.core.handlers.exception import convert_exception_to_response
from django.core.handlers.wsgi import WSGIHandler
from django.http import HttpRequest, HttpResponseBase
from django.urls import resolve, reverse
from django.utils import translation

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "kataribe.site.settings")
django.setup(set_prefix=False)

from kataribe.core.web import limits  # noqa: E402


class Handler(WSGIHandler):
    """The two calls that every answer makes go straight to their views.

    They carry a token and return JSON, so the middleware (sessions, CSRF, languages, pages' headers) has
    nothing to do for them but cost time.
    """

    def __init__(self) -> None:
        super().__init__()
        self.direct = {path: resolve(path).func for path in (reverse("api:answers"), reverse("api:lease"))}
        self.respond_directly = convert_exception_to_response(self._call_view)

    def _call_view(self, request: HttpRequest) -> Any:
        return limits.refused(request) or self.direct[request.path_info](request).render()

    def get_response(self, request: HttpRequest) -> HttpResponseBase:
        if request.path_info not in self.direct:
            return super().get_response(request)
        translation.deactivate()  # A thread keeps the language of the last page that it served.
        response: Any = self.respond_directly(request)
        response["Content-Length"] = len(response.content)
        return response  # type: ignore[no-any-return]


application = Handler()
