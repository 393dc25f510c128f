"""The API for running a paid campaign: its terms, links, workers and payments."""

from typing import Any

from django.http import HttpResponseBase
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext
from drf_spectacular.utils import extend_schema
from rest_framework import serializers, viewsets
from rest_framework.decorators import action
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from crowd.models import Campaign, Enrollment
from crowd.quality import exclusion
from crowd.recruiting import claims, links, payment_list, payments, prolific_lists, results
from crowd.recruiting.terms_forms import LinksForm, QualityForm, RecruitingForm, TermsForm
from kataribe.core.api.common import UploadSerializer, file_action, paginated, validated
from kataribe.core.api.jobs import JobSerializer, accepted
from kataribe.core.options import from_request, serializer_for
from kataribe.core.web.responses import download


class SharedLinkSerializer(serializers.Serializer[Any]):
    open = serializers.BooleanField(help_text="Closing revokes the link for good; opening makes a new one.")
    url = serializers.CharField(read_only=True, help_text="On Prolific, the study address.")


class WorkerSerializer(serializers.ModelSerializer[Enrollment]):
    name = serializers.CharField(source="worker.name")

    class Meta:
        model = Enrollment
        fields = ["id", "name", "answered", "reliability", "flags", "stopped", "excluded"]


class CodesUploadSerializer(UploadSerializer):
    person = serializers.CharField(help_text="The heading of the column with the platform's worker ids.")
    code = serializers.CharField(help_text="The heading of the column with the codes.")

    def validate(self, given: dict[str, Any]) -> dict[str, Any]:
        if given["person"] == given["code"]:
            raise serializers.ValidationError(gettext("Choose a different column for each."))
        return given


class PaymentSerializer(serializers.Serializer[Any]):
    platform_id = serializers.CharField(source="person")
    submission = serializers.CharField()
    decision = serializers.CharField()
    reason = serializers.CharField()
    amount = serializers.DecimalField(10, 2)
    code = serializers.CharField()
    worker = serializers.CharField()
    worker_id = serializers.IntegerField(source="enrollment", allow_null=True)
    answers = serializers.IntegerField()
    file = serializers.CharField()


class Recruiting(viewsets.GenericViewSet[Campaign]):
    queryset = Campaign.objects.select_related("terms")
    lookup_value_regex = "[0-9]+"

    def _terms(self, request: Request, form_class: type[TermsForm]) -> Response:
        terms = self.get_object().terms
        if request.method == "PATCH":
            from_request(form_class, request.data, instance=terms).save()
        return Response(serializer_for(form_class)(terms).data)

    @action(["get", "patch"], detail=True, serializer_class=serializer_for(RecruitingForm))
    def recruiting(self, request: Request, pk: str) -> Response:
        """The recruiting terms. Visits under way keep their length, pay and fee."""
        return self._terms(request, RecruitingForm)

    @action(["get", "patch"], detail=True, serializer_class=serializer_for(QualityForm))
    def quality(self, request: Request, pk: str) -> Response:
        """The quality rules."""
        return self._terms(request, QualityForm)

    @action(["get", "patch"], detail=True, url_path="shared-link", serializer_class=SharedLinkSerializer)
    def shared_link(self, request: Request, pk: str) -> Response:
        """The link that any number of workers can use."""
        if request.method == "PATCH":
            links.set_shared(self.get_object(), validated(SharedLinkSerializer, request.data)["open"])
        campaign = self.get_object()
        return Response({"open": campaign.terms.link_open, "url": links.shared_url(campaign)})

    @extend_schema(request=serializer_for(LinksForm), responses={204: None})
    @action(["post"], detail=True)
    def links(self, request: Request, pk: str) -> Response:
        """Make single-use links."""
        links.make_single_use(self.get_object(), **from_request(LinksForm, request.data).cleaned_data)
        return Response(status=204)

    @extend_schema(responses={204: None})
    @links.mapping.delete
    def revoke_links(self, request: Request, pk: str) -> Response:
        """Revoke the single-use links that nobody has used."""
        links.revoke_unused(self.get_object())
        return Response(status=204)

    @file_action("links/export", detail=True)
    def export_links(self, request: Request, pk: str, file_type: str) -> HttpResponseBase:
        """The unused single-use links, with their completion codes."""
        return download(links.export_unused(self.get_object()), file_type)

    @extend_schema(responses=WorkerSerializer(many=True))
    @action(["get"], detail=True)
    def workers(self, request: Request, pk: str) -> Response:
        """The campaign's workers, with their reliability and flags."""
        workers = self.get_object().enrollments.select_related("worker").order_by("pk")
        return paginated(self, workers, WorkerSerializer)

    @extend_schema(request=None, responses=WorkerSerializer, operation_id="campaigns_workers_exclude")
    @action(["post"], detail=True, url_path="workers/(?P<worker>[0-9]+)/(?P<change>exclude|reinstate)")
    def exclude(self, request: Request, pk: str, worker: str, change: str) -> Response:
        """Leave a worker's answers out, or count them again. They keep the pay that they have earned."""
        enrollment = get_object_or_404(self.get_object().enrollments, pk=worker)
        exclusion.set_excluded(enrollment, change == "exclude")
        enrollment.refresh_from_db()
        return Response(WorkerSerializer(enrollment).data)

    @extend_schema(request=CodesUploadSerializer, responses={202: JobSerializer})
    @action(["post"], detail=True, parser_classes=[MultiPartParser])
    def codes(self, request: Request, pk: str) -> Response:
        """Import a platform's result file, in which workers hand in their completion codes."""
        campaign, given = self.get_object(), validated(CodesUploadSerializer, request.data)
        columns = {name: given[name] for name in ("person", "code")}
        arguments = {"campaign_id": campaign.pk, "kind": "codes", "columns": columns}
        return accepted(results.IMPORTER.start(given["file"], encoding=given["encoding"], **arguments))

    @extend_schema(responses={204: None})
    @codes.mapping.delete
    def forget_codes(self, request: Request, pk: str) -> Response:
        """Remove the imported codes."""
        claims.forget(self.get_object())
        return Response(status=204)

    @extend_schema(responses=PaymentSerializer(many=True))
    @action(["get"], detail=True)
    def payments(self, request: Request, pk: str) -> Response:
        """The list of whom to pay."""
        found = payment_list.Ledger(self.get_object())
        page = found.payments(self.paginate_queryset(found.lines) or [])
        return self.get_paginated_response(PaymentSerializer(page, many=True).data)

    @file_action("payments/export", detail=True)
    def export_payments(self, request: Request, pk: str, file_type: str) -> HttpResponseBase:
        return download(payment_list.export(self.get_object()), file_type)

    @extend_schema(responses={200: {"type": "array", "items": {"type": "string"}}})
    @action(["get"], detail=True, url_path=f"payments/prolific/(?P<tool>{prolific_lists.NAMES})")
    def prolific_list(self, request: Request, pk: str, tool: str) -> Response:
        """The lines to paste into one of Prolific's bulk tools: `approve`, `return`, or such as `bonus-1`."""
        return Response(list(prolific_lists.lines(self.get_object(), tool)))

    @extend_schema(request=None, responses={200: {"type": "string"}})
    @action(["post"], detail=True, url_path="payments/bonuses")
    def list_bonuses(self, request: Request, pk: str) -> Response:
        """Put the part payments that are in no list yet into a new one, and return its name, if any."""
        return Response(prolific_lists.list_new_bonuses(self.get_object()))

    @extend_schema(request=None, responses={204: None})
    @action(["post"], detail=True, url_path="visits/(?P<code>[A-Z0-9]+)/(?P<decision>approve|refuse|undo)")
    def decide(self, request: Request, pk: str, code: str, decision: str) -> Response:
        """Pay the visit with this completion code in full, refuse it, or take the decision back."""
        visit = get_object_or_404(self.get_object().visits.exclude(started=None), code=code)
        payments.decide(visit, decision)
        return Response(status=204)
