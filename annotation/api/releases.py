from typing import Any

from django.db.models import QuerySet
from django.http import HttpResponseBase
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import exceptions, serializers, viewsets
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.dictionary import aggregation, reading
from annotation.models import Case, Entry, Method, Release
from crowd.labels import CHANGES
from crowd.models import Campaign
from kataribe.core.api import file_action, paginated, validated
from kataribe.core.jobs.api import JobSerializer, accepted
from kataribe.core.web import download


class ReleaseSerializer(serializers.ModelSerializer[Release]):
    class Meta:
        model = Release
        exclude = ["id"]


class AggregateSerializer(serializers.Serializer[Any]):
    campaign = serializers.PrimaryKeyRelatedField(
        queryset=Campaign.objects.all(), default=None, allow_null=True
    )
    method = serializers.ChoiceField(Method.choices, required=False)


class SearchSerializer(serializers.Serializer[Any]):
    search = serializers.CharField(default="", allow_blank=True)
    feature = serializers.CharField(default="", allow_blank=True)
    case = serializers.ChoiceField(Case.choices, required=False)
    change = serializers.ChoiceField(CHANGES, required=False, help_text="The likeliest answer.")


class EntrySerializer(serializers.ModelSerializer[Entry]):
    sentence = serializers.CharField(source="argument.sentence.text")
    frame = serializers.CharField(source="argument.sentence.frame")
    case = serializers.CharField(source="argument.case")
    word = serializers.CharField(source="argument.word")
    feature = serializers.CharField(source="feature.question.key")
    source = serializers.SerializerMethodField()  # type: ignore[assignment]

    class Meta:
        model = Entry
        fields = ["sentence", "frame", "case", "word", "feature", *CHANGES, "answers", "difficulty", "source"]

    def get_source(self, entry: Entry) -> str:
        return reading.source_of(entry.release, entry.settled)


_NUMBER = OpenApiParameter("number", str, "path", description="A release's number, or `latest`.")


class Releases(viewsets.ReadOnlyModelViewSet[Release]):
    serializer_class = ReleaseSerializer
    queryset = Release.objects.published()
    lookup_field = "number"
    lookup_value_regex = "(?:[0-9]+|latest)"

    def get_object(self) -> Release:
        if self.kwargs["number"] != "latest":
            return super().get_object()
        if latest := self.get_queryset().first():
            return latest
        raise exceptions.NotFound

    def _entries(self, release: Release) -> QuerySet[Entry]:
        return reading.search(release, **validated(SearchSerializer, self.request.query_params))

    @extend_schema(request=AggregateSerializer, responses={202: JobSerializer})
    def create(self, request: Request) -> Response:
        """Aggregate the answers of every campaign, or of one."""
        given = validated(AggregateSerializer, request.data)
        campaign = given["campaign"]
        return accepted(aggregation.queue_release(campaign and campaign.pk, given.get("method", "")))

    @extend_schema(parameters=[_NUMBER, SearchSerializer], responses=EntrySerializer(many=True))
    @action(["get"], detail=True)
    def entries(self, request: Request, number: str) -> Response:
        """Search a release."""
        related = ("release", "argument__sentence", "feature__question")
        return paginated(self, self._entries(self.get_object()).prefetch_related(*related), EntrySerializer)

    @file_action("export/(?P<layout>long|wide|workers)", detail=True, parameters=[_NUMBER, SearchSerializer])
    def export(self, request: Request, number: str, layout: str, file_type: str) -> HttpResponseBase:
        release = self.get_object()
        return download(reading.export(release, layout, self._entries(release)), file_type)
