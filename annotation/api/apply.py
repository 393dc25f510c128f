"""The API that applies a dictionary to a text, and resolves pronouns with it."""

from collections.abc import Callable
from typing import Any

from django.http import Http404, HttpResponseBase
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import serializers, viewsets
from rest_framework.decorators import action
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.anaphora import METHODS
from annotation.api.campaigns import CampaignSerializer
from annotation.apply import exports, gaps, jobs, results
from annotation.campaigns.options import OptionsForm
from kataribe.core.api.common import EncodingSerializer, file_action, validated
from kataribe.core.api.jobs import JobSerializer, accepted
from kataribe.core.models import Job
from kataribe.core.options import from_request, serializer_for
from kataribe.core.web.responses import download

_MAX_AT_ONCE = 3000  # Parsing this much takes about a second.


class DictionaryChoiceSerializer(serializers.Serializer[Any]):
    release = serializers.IntegerField(
        default=None,
        allow_null=True,
        min_value=0,
        max_value=10**9,
        help_text="By default the starter lexicon.",
    )
    with_lexicon = serializers.BooleanField(default=False, help_text="For the verbs that the release lacks.")


class ApplyTextSerializer(DictionaryChoiceSerializer):
    text = serializers.CharField(max_length=_MAX_AT_ONCE, trim_whitespace=False)
    estimate = serializers.BooleanField(default=False, help_text="Estimate missing entries.")


class ApplyFileSerializer(DictionaryChoiceSerializer, EncodingSerializer):
    file = serializers.FileField()
    problems = serializers.BooleanField(default=False, help_text="The file is a problem set.")
    estimate = serializers.BooleanField(default=False)


class AnaphoraProblemSerializer(DictionaryChoiceSerializer):
    text = serializers.CharField(trim_whitespace=False)
    pronoun = serializers.CharField()
    candidates = serializers.ListField(child=serializers.CharField(), min_length=2, max_length=2)


class AnaphoraFileSerializer(DictionaryChoiceSerializer, EncodingSerializer):
    file = serializers.FileField()
    language_model = serializers.BooleanField(default=False, help_text="Downloads 1.1 GB the first time.")


class ResolveFileSerializer(AnaphoraFileSerializer):
    train = serializers.FileField(required=False)
    method = serializers.CharField(default="default", help_text=f"One of {', '.join(METHODS)}.")


class CaseWordsSerializer(serializers.Serializer[Any]):
    ga = serializers.CharField(required=False)
    wo = serializers.CharField(required=False)
    ni = serializers.CharField(required=False)


class MissingPredicateSerializer(serializers.Serializer[Any]):
    predicate = serializers.CharField(max_length=100)
    count = serializers.IntegerField(required=False, help_text="A result lists it. It has no effect here.")
    sentence = serializers.CharField()
    words = CaseWordsSerializer()


class MissingCampaignSerializer(serializer_for(OptionsForm)):  # type: ignore[misc]
    missing = MissingPredicateSerializer(many=True, help_text="As a result lists them.")


def _upload(path: str, request: type[serializers.Serializer[Any]]) -> Callable[[Any], Any]:
    route = action(["post"], False, path, parser_classes=[MultiPartParser])
    return lambda view: extend_schema(request=request, responses={202: JobSerializer})(route(view))


def _start(kind: str, given: dict[str, Any]) -> Response:
    arguments = jobs.prepared(kind, given.pop("file"), **given)
    return accepted(jobs.IMPORTERS[kind].start(arguments.pop("upload"), kind=kind, **arguments))


class ApplyView(viewsets.ViewSet):
    @extend_schema(request=ApplyTextSerializer, responses=OpenApiTypes.OBJECT)
    @action(["post"], detail=False)
    def apply(self, request: Request) -> Response:
        """Each event of a Japanese or English text with its participants' changes, and missing predicates."""
        return Response(results.apply(**validated(ApplyTextSerializer, request.data)).result)

    @extend_schema(request=AnaphoraProblemSerializer, responses=OpenApiTypes.OBJECT)
    @action(["post"], detail=False)
    def resolve(self, request: Request) -> Response:
        """Resolve one pronoun with the untrained resolver."""
        return Response(results.resolve_one(**validated(AnaphoraProblemSerializer, request.data)))

    @_upload("apply-file", ApplyFileSerializer)
    def apply_file(self, request: Request) -> Response:
        """Apply the dictionary to a longer text or a problem set."""
        return _start("apply", validated(ApplyFileSerializer, request.data))

    @_upload("resolve-file", ResolveFileSerializer)
    def resolve_file(self, request: Request) -> Response:
        """Resolve a problem set, after training on another if one is given."""
        return _start("resolve", validated(ResolveFileSerializer, request.data))

    @_upload("evaluate", AnaphoraFileSerializer)
    def evaluate(self, request: Request) -> Response:
        """Cross-validate every method on a problem set with answers."""
        return _start("evaluate", validated(AnaphoraFileSerializer, request.data))

    @extend_schema(request=MissingCampaignSerializer, responses={201: CampaignSerializer})
    @action(["post"], detail=False)
    def campaign(self, request: Request) -> Response:
        """Start a campaign for missing predicates."""
        missing = validated(MissingCampaignSerializer, request.data)["missing"]
        survey = gaps.start_campaign(from_request(OptionsForm, request.data), missing)
        return Response(CampaignSerializer(survey).data, status=201)


class Results(viewsets.GenericViewSet[Job]):
    queryset = jobs.finished()
    lookup_value_regex = "[0-9]+"

    @extend_schema(responses=OpenApiTypes.OBJECT)
    def retrieve(self, request: Request, pk: str) -> Response:
        """The result of a finished job, by the job's id."""
        return Response(self.get_object().result)

    @file_action("export/(?P<table>[a-z]+)", detail=True)
    def export(self, request: Request, pk: str, table: str, file_type: str) -> HttpResponseBase:
        """The table is rows, missing, or of an evaluation also figures."""
        result: Any = self.get_object().result
        if export := exports.export(result, table):
            return download(export, file_type)
        raise Http404
