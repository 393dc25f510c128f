"""The API for publishing a campaign and for its sentences and answers."""

from typing import Any, cast

from django.http import HttpResponseBase
from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema, extend_schema_field, inline_serializer
from rest_framework import mixins, serializers, viewsets
from rest_framework.decorators import action
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.api.prices import EstimateSerializer, ProjectionSerializer
from annotation.campaigns import (
    additions,
    answer_import,
    membership,
    pricing,
    projection,
    publishing,
    task_files,
)
from annotation.campaigns.options import AdditionForm, CampaignForm, FeatureAdditionForm
from annotation.models import Member, Method, Survey
from crowd.campaigns import lifecycle, tallies
from kataribe.core.api.common import UploadSerializer, file_action, paginated, validated
from kataribe.core.api.jobs import JobSerializer, accepted
from kataribe.core.options import from_request, serializer_for
from kataribe.core.web.responses import download


class CampaignSerializer(serializers.Serializer[Survey]):
    id = serializers.IntegerField(source="pk", read_only=True)
    name = serializers.CharField(source="campaign.name", read_only=True)
    state = serializers.CharField(source="campaign.state", read_only=True)
    link = serializers.CharField(source="campaign.link", read_only=True)
    paused = serializers.BooleanField(source="campaign.paused")
    quota = serializers.IntegerField(source="campaign.quota")
    minimum = serializers.IntegerField(source="campaign.minimum", allow_null=True)
    method = serializers.ChoiceField(Method.choices, read_only=True)
    reuses = serializers.BooleanField(source="campaign.reuses", read_only=True)
    screening = serializers.BooleanField(read_only=True)
    cases = serializers.ListField(child=serializers.CharField(), read_only=True)
    features = serializers.SerializerMethodField()
    progress = serializers.SerializerMethodField()

    def get_features(self, survey: Survey) -> list[str]:
        return [feature.question.key for feature in survey.features.all()]

    @extend_schema_field(serializers.DictField(child=serializers.IntegerField()))
    def get_progress(self, survey: Survey) -> dict[str, int]:
        if "tallies" not in self.context:  # For a whole page of campaigns at once.
            listed = self.root.instance if isinstance(self.root.instance, list) else [survey]
            cast("dict[str, Any]", self.context)["tallies"] = tallies.of_all(
                [each.campaign for each in listed]
            )
        return dict(vars(self.context["tallies"][survey.pk]))

    def update(self, survey: Survey, given: dict[str, Any]) -> Survey:
        campaign, wanted = survey.campaign, given.get("campaign", {})
        if wanted.keys() & {"quota", "minimum"}:
            quota, minimum = wanted.get("quota", campaign.quota), wanted.get("minimum", campaign.minimum)
            lifecycle.set_quota(campaign, quota, minimum)
        if "paused" in wanted:
            lifecycle.set_paused(campaign, wanted["paused"])
        campaign.refresh_from_db()
        return survey


class MemberSerializer(serializers.ModelSerializer[Member]):
    text = serializers.CharField(source="sentence.text", read_only=True)

    class Meta:
        model = Member
        fields = ["sentence", "text", "verdict", "judge", "sense"]


class VerdictSerializer(serializers.Serializer[Any]):
    passed = serializers.BooleanField()


class AnswersUploadSerializer(UploadSerializer):
    gold = serializers.BooleanField(default=False)


_ADDED = inline_serializer("Added", {"added": serializers.IntegerField()})


class Campaigns(mixins.UpdateModelMixin, viewsets.ReadOnlyModelViewSet[Survey]):
    serializer_class = CampaignSerializer
    queryset = Survey.objects.select_related("campaign").prefetch_related("features__question")
    http_method_names = ["get", "head", "post", "patch", "delete"]
    lookup_value_regex = "[0-9]+"

    @extend_schema(request=serializer_for(CampaignForm), responses={201: CampaignSerializer})
    def create(self, request: Request) -> Response:
        """Publish sentences. The state is `publishing` until the tasks are made."""
        survey = publishing.publish(from_request(CampaignForm, request.data).plan())
        return Response(CampaignSerializer(survey).data, status=201)

    @extend_schema(request=serializer_for(CampaignForm), responses=EstimateSerializer)
    @action(["post"], detail=False)
    def price(self, request: Request) -> Response:
        """What publishing these would cost. Nothing is stored."""
        return Response(
            EstimateSerializer(pricing.estimate(from_request(CampaignForm, request.data).plan())).data
        )

    @extend_schema(responses=ProjectionSerializer)
    @action(["get"], detail=True)
    def projection(self, request: Request, pk: str) -> Response:
        """The work to come, and what the campaign will have cost once it is complete."""
        survey = self.get_object()
        return Response(ProjectionSerializer(projection.project(survey, tallies.tally(survey.campaign))).data)

    def destroy(self, request: Request, pk: str) -> Response:
        """Delete a campaign that has no answers and owes no pay."""
        publishing.delete(self.get_object())
        return Response(status=204)

    @extend_schema(responses=MemberSerializer(many=True))
    @action(["get"], detail=True, url_path="sentences")
    def members(self, request: Request, pk: str) -> Response:
        """The campaign's sentences with their screening verdicts."""
        members = self.get_object().members.select_related("sentence").order_by("pk")
        return paginated(self, members, MemberSerializer)

    @extend_schema(request=serializer_for(AdditionForm), responses=_ADDED)
    @members.mapping.post
    def add_sentences(self, request: Request, pk: str) -> Response:
        """Add the sentences that the campaign does not have yet."""
        survey = self.get_object()
        plan = additions.plan_of(from_request(AdditionForm, request.data, survey=survey))
        return Response({"added": additions.add_sentences(survey, plan)})

    @extend_schema(request=serializer_for(AdditionForm), responses=EstimateSerializer)
    @action(["post"], detail=True, url_path="sentences/price")
    def price_sentences(self, request: Request, pk: str) -> Response:
        """What adding these sentences would cost. Nothing is stored."""
        plan = additions.plan_of(from_request(AdditionForm, request.data, survey=self.get_object()))
        return Response(EstimateSerializer(pricing.estimate(plan)).data)

    @extend_schema(request=serializer_for(FeatureAdditionForm), responses=_ADDED)
    @action(["post"], detail=True, url_path="features")
    def add_features(self, request: Request, pk: str) -> Response:
        """Ask more features of the campaign's sentences."""
        survey = self.get_object()
        plan = additions.plan_of(from_request(FeatureAdditionForm, request.data, survey=survey))
        return Response({"added": additions.add_features(survey, plan)})

    @extend_schema(request=serializer_for(FeatureAdditionForm), responses=EstimateSerializer)
    @action(["post"], detail=True, url_path="features/price")
    def price_features(self, request: Request, pk: str) -> Response:
        """What adding these features would cost. Nothing is stored."""
        plan = additions.plan_of(from_request(FeatureAdditionForm, request.data, survey=self.get_object()))
        return Response(EstimateSerializer(pricing.estimate(plan)).data)

    @extend_schema(request=VerdictSerializer, responses=MemberSerializer)
    @action(["post"], detail=True, url_path="sentences/(?P<sentence>[0-9]+)/verdict")
    def override(self, request: Request, pk: str, sentence: str) -> Response:
        """Overrule the screening of a sentence."""
        member = get_object_or_404(Member, survey=pk, sentence=sentence)
        passed = validated(VerdictSerializer, request.data)["passed"]
        membership.override(member, Member.Verdict.PASSED if passed else Member.Verdict.FAILED)
        member.refresh_from_db()
        return Response(MemberSerializer(member).data)

    @extend_schema(request=AnswersUploadSerializer, responses={202: JobSerializer})
    @action(["post"], detail=True, parser_classes=[MultiPartParser])
    def answers(self, request: Request, pk: str) -> Response:
        """Import a table of answers."""
        given = validated(AnswersUploadSerializer, request.data)
        arguments = {
            "campaign_id": self.get_object().pk,
            "gold": given["gold"],
            "encoding": given["encoding"],
        }
        return accepted(answer_import.IMPORTER.start(given["file"], **arguments))

    @file_action("export/(?P<table>tasks|answers|named-answers)", detail=True)
    def export(self, request: Request, pk: str, table: str, file_type: str) -> HttpResponseBase:
        return download(task_files.EXPORTS[table](self.get_object().campaign), file_type)
