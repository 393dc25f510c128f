"""The API for a model's predictions in a campaign."""

from drf_spectacular.utils import extend_schema
from rest_framework import serializers, viewsets
from rest_framework.decorators import action
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.models import Survey
from annotation.predictions import agreement, from_chat, from_lexicon, importing
from kataribe.core.api.common import UploadSerializer, validated
from kataribe.core.api.jobs import JobSerializer, accepted


class ModelAgreementSerializer(serializers.Serializer[list[agreement.Agreement]]):
    feature = serializers.CharField()
    predictions = serializers.IntegerField()
    compared = serializers.IntegerField(help_text="Predicted tasks that have one commonest answer.")
    agreed = serializers.IntegerField()
    changes = serializers.IntegerField(help_text="Compared tasks in which the crowd saw a change.")
    changes_agreed = serializers.IntegerField()


class Predictions(viewsets.GenericViewSet[Survey]):
    queryset = Survey.objects.all()
    pagination_class = None

    @extend_schema(request=UploadSerializer, responses={202: JobSerializer})
    @action(["post"], detail=True, url_path="predictions", parser_classes=[MultiPartParser])
    def upload(self, request: Request, pk: str) -> Response:
        """Import a table of a model's predictions."""
        given = validated(UploadSerializer, request.data)
        arguments = {"campaign_id": self.get_object().pk, "encoding": given["encoding"]}
        return accepted(importing.IMPORTER.start(given["file"], **arguments))

    @extend_schema(request=None, responses={202: JobSerializer})
    @action(["post"], detail=True, url_path="predictions/lexicon")
    def lexicon(self, request: Request, pk: str) -> Response:
        """Take predictions from the starter lexicon for the tasks that have none."""
        return accepted(from_lexicon.predict.start(campaign_id=self.get_object().pk))

    @extend_schema(request=None, responses={202: JobSerializer})
    @action(["post"], detail=True, url_path="predictions/chat")
    def chat(self, request: Request, pk: str) -> Response:
        """Ask the chat server for predictions for the open tasks that have none."""
        return accepted(from_chat.predict.start(campaign_id=self.get_object().pk))

    @extend_schema(responses=ModelAgreementSerializer(many=True))
    @action(["get"], detail=True, url_path="predictions/agreement")
    def agreement(self, request: Request, pk: str) -> Response:
        """Count, for each feature, how often the crowd's commonest answer is the predicted one."""
        found = agreement.by_feature(self.get_object().campaign)
        return Response(ModelAgreementSerializer(found, many=True).data)
