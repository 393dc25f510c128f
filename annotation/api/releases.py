"""The API that makes, searches, compares and exports releases."""

from django.http import HttpResponseBase
from django.utils.translation import gettext
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import exceptions, mixins, parsers, viewsets
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.api.release_serializers import (
    AggregateSerializer,
    ComparisonSerializer,
    CreditSerializer,
    DictionaryEventSerializer,
    DictionaryFileSerializer,
    DifferenceSerializer,
    EffectSearchSerializer,
    EntryPairSerializer,
    EntrySerializer,
    FeatureCoverageSerializer,
    LexiconAgreementSerializer,
    OrderedSearchSerializer,
    ReleaseSerializer,
    SearchSerializer,
)
from annotation.dictionary.build import aggregation, deleting, lexicon_release
from annotation.dictionary.exchange import bundle, cards, exporting, importing
from annotation.dictionary.query import coverage, event_search, lexicon_agreement, lookup
from annotation.dictionary.query.difference import Difference
from annotation.dictionary.query.listing import Listing
from annotation.models import Release, Sentence
from kataribe.core.api.common import OnlyRenderer, file_action, paginated, validated
from kataribe.core.api.jobs import JobSerializer, accepted
from kataribe.core.errors import InputError
from kataribe.core.web.responses import download

_NUMBER = OpenApiParameter(
    "number", str, "path", description="A number, `lexicon`, or `latest` for the latest crowd release."
)
_EVENT = OpenApiParameter("event", int, "path", description="The `id` of an event in this release.")


def _events(release: Release, request: Request) -> Listing[event_search.FoundSentence]:
    given = validated(EffectSearchSerializer, request.query_params)
    return event_search.find(release, given["search"], event_search.parse_effects(given["effect"]))


class Releases(mixins.DestroyModelMixin, viewsets.ReadOnlyModelViewSet[Release]):
    serializer_class = ReleaseSerializer
    queryset = Release.objects.published()
    lookup_field = "number"
    lookup_value_regex = "(?:[0-9]+|latest|lexicon)"

    def get_object(self) -> Release:
        try:
            return lookup.named(self.kwargs["number"])
        except InputError as error:
            raise exceptions.NotFound(error.render(gettext)) from error

    def perform_destroy(self, instance: Release) -> None:
        if self.kwargs["number"] == "latest":  # Sent twice, it would delete two.
            raise InputError("Name the release to delete by its number.")
        deleting.delete(instance)

    def _sentence(self, release: Release) -> Sentence:
        if sentence := event_search.sentence_in(release, pk=int(self.kwargs["event"])):
            return sentence
        raise exceptions.NotFound

    @extend_schema(request=AggregateSerializer, responses={202: JobSerializer})
    def create(self, request: Request) -> Response:
        """Aggregate the answers of every campaign, or of one."""
        given = validated(AggregateSerializer, request.data)
        campaign = given["campaign"]
        return accepted(
            aggregation.aggregate.start(campaign_id=campaign and campaign.pk, method=given.get("method", ""))
        )

    @extend_schema(parameters=[_NUMBER, OrderedSearchSerializer], responses=EntrySerializer(many=True))
    @action(["get"], detail=True)
    def entries(self, request: Request, number: str) -> Response:
        """Search a release."""
        found = lookup.listed(self.get_object(), **validated(OrderedSearchSerializer, request.query_params))
        return paginated(self, found, EntrySerializer)

    @file_action(
        f"export/(?P<layout>{'|'.join(exporting.LAYOUTS)})",
        detail=True,
        parameters=[_NUMBER, SearchSerializer],
    )
    def export(self, request: Request, number: str, layout: str, file_type: str) -> HttpResponseBase:
        filters = validated(SearchSerializer, request.query_params)
        return download(exporting.export(self.get_object(), layout, **filters), file_type)

    @file_action("export/events", detail=True, parameters=[_NUMBER, EffectSearchSerializer])
    def export_events(self, request: Request, number: str, file_type: str) -> HttpResponseBase:
        release = self.get_object()
        return download(event_search.export(release, _events(release, request)), file_type)

    @file_action("export/coverage", detail=True, parameters=[_NUMBER])
    def export_coverage(self, request: Request, number: str, file_type: str) -> HttpResponseBase:
        return download(coverage.export(self.get_object()), file_type)

    @extend_schema(parameters=[_NUMBER], responses=LexiconAgreementSerializer)
    @action(["get"], detail=True, url_path="lexicon-agreement")
    def lexicon_agreement(self, request: Request, number: str) -> Response:
        """How often the crowd gave the lexicon's label, where it was asked the lexicon's sentences."""
        if agreement := lexicon_agreement.of(self.get_object()):
            return Response(LexiconAgreementSerializer(agreement).data)
        raise exceptions.NotFound(
            gettext("This release has no crowd's answer about a sentence of the lexicon.")
        )

    @extend_schema(request=DictionaryFileSerializer, responses={202: JobSerializer})
    @action(["post"], detail=False, url_path="import", parser_classes=[parsers.MultiPartParser])
    def import_dictionary(self, request: Request) -> Response:
        """Add another lab's dictionary as a release."""
        given = validated(DictionaryFileSerializer, request.data)
        return accepted(importing.IMPORTER.start([given["file"]], encoding=given["encoding"]))

    @extend_schema(request=None, responses={202: JobSerializer})
    @action(["post"], detail=False, url_path="load-lexicon")
    def load_lexicon(self, request: Request) -> Response:
        """Add the model-labelled starter lexicon as release 0."""
        return accepted(lexicon_release.load.start())

    @extend_schema(
        parameters=[_NUMBER, EffectSearchSerializer], responses=DictionaryEventSerializer(many=True)
    )
    @action(["get"], detail=True, url_path="events")
    def event_list(self, request: Request, number: str) -> Response:
        """Find sentences by their effects, the surest first."""
        return paginated(self, _events(self.get_object(), request), DictionaryEventSerializer)

    @extend_schema(
        parameters=[_NUMBER, _EVENT], responses=EntrySerializer(many=True), operation_id="releases_event"
    )
    @action(["get"], detail=True, url_path="events/(?P<event>[0-9]{1,18})", pagination_class=None)
    def event(self, request: Request, number: str, event: str) -> Response:
        """Every entry of one sentence."""
        release = self.get_object()
        return Response(
            EntrySerializer(event_search.entries_of(release, self._sentence(release)), many=True).data
        )

    @extend_schema(parameters=[_NUMBER, _EVENT], responses=DictionaryEventSerializer(many=True))
    @action(["get"], detail=True, url_path="events/(?P<event>[0-9]{1,18})/similar")
    def similar(self, request: Request, number: str, event: str) -> Response:
        """Sentences with effects like this one's, the most alike first."""
        release = self.get_object()
        return paginated(
            self, event_search.similar(release, self._sentence(release)), DictionaryEventSerializer
        )

    @extend_schema(parameters=[_NUMBER], responses=FeatureCoverageSerializer(many=True))
    @action(["get"], detail=True, url_path="coverage", pagination_class=None)
    def by_feature(self, request: Request, number: str) -> Response:
        """Counts and agreement for each feature."""
        table = coverage.export(self.get_object())
        return Response([dict(zip(table.columns, row, strict=True)) for row in table.rows])

    @extend_schema(
        parameters=[_NUMBER, ComparisonSerializer, OpenApiParameter("page", int)],
        responses=DifferenceSerializer,
    )
    @action(["get"], detail=True)
    def difference(self, request: Request, number: str) -> Response:
        """The entries that differ from another release's."""
        given = validated(ComparisonSerializer, request.query_params)
        difference = Difference(lookup.named(given["against"]), self.get_object(), given["feature"])
        page = paginated(self, difference.pairs(given.get("status", "")), EntryPairSerializer)
        return Response({"counts": difference.counts(), **page.data})

    @extend_schema(parameters=[_NUMBER], request=CreditSerializer, responses=ReleaseSerializer)
    @action(["patch"], detail=True)
    def credit(self, request: Request, number: str) -> Response:
        """Set the title, creators, licence and notes of its bundle."""
        release = self.get_object()
        cards.set_credit(release, **validated(CreditSerializer, request.data))
        return Response(ReleaseSerializer(release).data)

    @extend_schema(parameters=[_NUMBER], responses={(200, "application/zip"): OpenApiTypes.BINARY})
    @action(["get"], detail=True, url_path="bundle", content_negotiation_class=OnlyRenderer)
    def download_bundle(self, request: Request, number: str) -> HttpResponseBase:
        """The table, a NumPy matrix, the data card and a citation."""
        return bundle.download(self.get_object())
