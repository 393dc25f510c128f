"""The questions of a collection, and the printed index."""

from typing import Any

from django.http import HttpResponseBase
from django.urls import URLPattern, path
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import serializers as s
from rest_framework.generics import GenericAPIView
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from kataribe.core import options
from kataribe.core.accounts.access import allow, readable
from kataribe.core.api.common import OnlyRenderer
from kataribe.core.api.jobs import JobSerializer, accepted
from kataribe.core.files.table_writing import CONTENT_TYPES
from kataribe.core.models import Role
from kataribe.core.web.responses import download
from motifs.publishing import printing
from motifs.publishing.forms import PrintedIndexForm
from motifs.questions.forms import QUESTIONS

_FILE = {(200, "*/*"): OpenApiTypes.BINARY}


class ResultPage(s.Serializer[Any]):
    count = s.IntegerField()
    next = s.URLField(allow_null=True)
    previous = s.URLField(allow_null=True)
    summary = s.DictField(help_text="What holds for all rows, such as how many tales were asked about.")
    results = s.ListField(child=s.DictField())


def routes(question: str) -> list[URLPattern]:
    """Return the routes that give a result as JSON and as a file, each with the question's fields."""
    form_class = QUESTIONS[question]
    asked, name = options.serializer_for(form_class), f"motifs_questions_{question.replace('-', '_')}"

    def result(request: Request) -> Any:
        return options.from_request(form_class, request.query_params, user=request.user).result()

    @allow(Role.FOLKLORIST)
    @readable()
    class Question(GenericAPIView[Any]):
        @extend_schema(
            name, [asked, OpenApiParameter("page", int)], responses=ResultPage, description=form_class.lead
        )
        def get(self, request: Request) -> Response:
            found = result(request)
            response = self.get_paginated_response(self.paginate_queryset(found))
            response.data["summary"] = found.summary()
            return response

    @allow(Role.FOLKLORIST)
    @readable()
    class File(APIView):
        content_negotiation_class = OnlyRenderer

        @extend_schema(
            f"{name}_file",
            [asked, OpenApiParameter("file_type", str, "path", enum=[*CONTENT_TYPES])],
            responses=_FILE,
        )
        def get(self, request: Request, file_type: str) -> HttpResponseBase:
            return download(result(request).export(question), file_type)

    return [
        path(f"questions/{question}/", Question.as_view(), name="motifs-question"),
        path(f"questions/{question}/<slug:file_type>/", File.as_view(), name="motifs-question-file"),
    ]


@allow(Role.FOLKLORIST)
@readable()
class PrintedIndex(APIView):
    content_negotiation_class = OnlyRenderer

    @extend_schema(parameters=[options.serializer_for(PrintedIndexForm)], responses=_FILE)
    def get(self, request: Request) -> HttpResponseBase:
        """The printed index of a few hundred tales at most."""
        return printing.download(
            options.from_request(PrintedIndexForm, request.query_params, user=request.user)
        )

    @extend_schema(request=options.serializer_for(PrintedIndexForm), responses={202: JobSerializer})
    def post(self, request: Request) -> Response:
        """Make the printed index of any number of tales."""
        return accepted(
            printing.start(options.from_request(PrintedIndexForm, request.data, user=request.user))
        )


@allow(Role.FOLKLORIST)
class PrintedFile(APIView):
    content_negotiation_class = OnlyRenderer

    @extend_schema("motifs_printed_index_file", responses=_FILE)
    def get(self, request: Request, pk: int) -> HttpResponseBase:
        """The file that the job with this id made."""
        return printing.made_by(pk, request.user.get_username())
