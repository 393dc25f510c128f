"""Runs, files, agreement and settings."""

from django.http import Http404, HttpResponseBase
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import viewsets
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from kataribe.core.accounts.access import allow, readable
from kataribe.core.api.common import OnlyRenderer, validated
from kataribe.core.api.jobs import JobSerializer, accepted
from kataribe.core.models import Role
from kataribe.core.sources import Source
from motifs import demo, exporting, jobs, reader_access
from motifs.api import serializers as shapes
from motifs.models import Label, Workspace
from motifs.review import agreement, queue
from motifs.suggestions import engine, settings, translation, word_table

_JOB = {202: JobSerializer}


@allow(Role.FOLKLORIST)
class SuggestionViews(viewsets.GenericViewSet[Label]):
    queryset = Label.objects.none()

    @extend_schema(request=shapes.MotifRun, responses=_JOB)
    @action(["post"], detail=False)
    def suggestions(self, request: Request) -> Response:
        """Suggest motifs."""
        return accepted(jobs.suggest(**validated(shapes.MotifRun, request.data)))

    @extend_schema(request={"multipart/form-data": shapes.LabelUpload}, responses=_JOB)
    @action(["post"], detail=False, url_path="labels/import")
    def import_labels(self, request: Request) -> Response:
        given = validated(shapes.LabelUpload, request.data)
        return accepted(jobs.LABELS.start(given.pop("file"), **given))

    @extend_schema(responses=shapes.ReviewerPair(many=True))
    @action(["get"], detail=False, url_path="agreement", pagination_class=None)
    def pairs(self, request: Request) -> Response:
        return Response(agreement.pairs())

    @extend_schema(responses=shapes.Disagreement(many=True))
    @action(["get"], detail=False)
    def disagreements(self, request: Request) -> Response:
        page = self.paginate_queryset(agreement.disputed(request.user.get_username()))
        return self.get_paginated_response(agreement.sides(list(page or ())))

    @extend_schema(responses=shapes.MethodReport(many=True))
    @action(["get"], detail=False, pagination_class=None)
    def evaluation(self, request: Request) -> Response:
        """The latest figures on the installation's own labels."""
        latest = jobs.latest_evaluation()
        if latest is None:
            raise Http404
        return Response(latest.result["reports"] if latest.result else [])

    @extend_schema(request=shapes.MotifEvaluation, responses=_JOB)
    @evaluation.mapping.post
    def evaluate(self, request: Request) -> Response:
        return accepted(jobs.evaluate(**validated(shapes.MotifEvaluation, request.data)))

    @extend_schema(responses=shapes.ModelStatus)
    @action(["get"], detail=False)
    def models(self, request: Request) -> Response:
        """Which language models are here."""
        return Response(engine.status())

    @extend_schema(request=None, responses=_JOB)
    @models.mapping.post
    def prepare_models(self, request: Request) -> Response:
        """Download the models and embed the index."""
        return accepted(engine.prepare_models.start())

    @extend_schema(request=shapes.Translating, responses=_JOB)
    @action(["post"], detail=False)
    def translations(self, request: Request) -> Response:
        return accepted(translation.translate_tales.start(**validated(shapes.Translating, request.data)))

    @extend_schema(request={"multipart/form-data": shapes.WordTableUpload}, responses=shapes.WordTableSize)
    @action(["post"], detail=False, url_path="word-table", url_name="word-table")
    def words(self, request: Request) -> Response:
        given = validated(shapes.WordTableUpload, request.data)
        source = Source.from_bytes(given["file"].name, given["file"].read(), encoding=given["encoding"])
        return Response({"words": word_table.replace([source])})

    @extend_schema(responses={204: None})
    @words.mapping.delete
    def remove_word_table(self, request: Request) -> Response:
        word_table.replace([])
        return Response(status=204)

    @extend_schema(request=None, responses=_JOB)
    @action(["post"], detail=False)
    def samples(self, request: Request) -> Response:
        """Load the model-written samples into an installation that has no tales."""
        return accepted(demo.fill.start())


@allow(Role.FOLKLORIST)
@readable()
class Download(APIView):
    content_negotiation_class = OnlyRenderer

    @extend_schema(
        parameters=[
            shapes.TaleFilter,
            OpenApiParameter("table", str, "path", enum=exporting.TABLES),
            OpenApiParameter("file_type", str, "path", enum=["csv", "tsv", "jsonl", "xml"]),
        ],
        responses={(200, "*/*"): OpenApiTypes.BINARY},
    )
    def get(self, request: Request, table: str, file_type: str) -> HttpResponseBase:
        """`xml` is TEI, which holds the tales along with their labels."""
        filters = validated(shapes.TaleFilter, request.query_params)
        tales = queue.select(request.user.get_username(), **filters, for_download=True)
        return exporting.download(table, reader_access.exported(request.user, table, tales), file_type)


class Settings(APIView):
    """For admins only: these name folders on the server, and where texts are sent."""

    serializer_class = shapes.MotifSettings

    def get(self, request: Request) -> Response:
        return Response(shapes.MotifSettings(Workspace.get()).data)

    def patch(self, request: Request) -> Response:
        settings.configure(**validated(shapes.MotifSettings, request.data))
        return self.get(request)
