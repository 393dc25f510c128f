"""Collections, tales, and reviewing one tale."""

from typing import Any

from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from drf_spectacular.utils import OpenApiParameter, extend_schema, extend_schema_view
from rest_framework import mixins, viewsets
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from kataribe.core.access import allow
from kataribe.core.api import paginated, validated
from kataribe.core.jobs.api import JobSerializer, accepted
from kataribe.core.models import Role
from motifs import jobs
from motifs.api import serializers as shapes
from motifs.models import Collection, Tale
from motifs.review import decisions, desk, findings, queue
from motifs.tales import editing, importing
from motifs.tales.records import TaleRecord


@allow(Role.FOLKLORIST)
class Collections(viewsets.ModelViewSet[Collection]):
    queryset = Collection.objects.all()
    serializer_class = shapes.TaleCollection
    lookup_value_regex = "[0-9]+"

    @extend_schema(parameters=[OpenApiParameter("other", int, "path")], responses=shapes.CollectionComparison)
    @action(["get"], detail=True, url_path="compare/(?P<other>[0-9]+)")
    def compare(self, request: Request, pk: str, other: str) -> Response:
        """By chapter, the share of each collection's labelled tales."""
        return Response(findings.compare(self.get_object(), get_object_or_404(Collection, pk=other)))


@allow(Role.FOLKLORIST)
@extend_schema_view(list=extend_schema(parameters=[shapes.TaleFilter]))
class Tales(mixins.DestroyModelMixin, viewsets.ReadOnlyModelViewSet[Tale]):
    queryset = Tale.objects.all()
    lookup_value_regex = "[0-9]+"

    @property
    def reviewer(self) -> str:
        return self.request.user.get_username()

    def get_serializer_class(self) -> type[Any]:
        return shapes.TaleBrief if self.action == "list" else shapes.TaleDetail

    def filter_queryset(self, queryset: QuerySet[Tale]) -> QuerySet[Tale]:  # type: ignore[override]
        if self.detail:
            return queryset
        given = validated(shapes.TaleFilter, self.request.query_params)
        return queue.select(self.reviewer, **given).defer(*Tale.LONG_FIELDS)

    def _state(self, tale: Tale, **more: str) -> Response:
        return Response({**desk.state(tale, self.reviewer), **more})

    @extend_schema(request=shapes.NewTale, responses={201: shapes.TaleDetail})
    def create(self, request: Request) -> Response:
        [pk] = importing.store([TaleRecord(**validated(shapes.NewTale, request.data))]).tales
        return Response(shapes.TaleDetail(Tale.objects.get(pk=pk)).data, 201)

    @extend_schema(request=shapes.TaleChange)
    def partial_update(self, request: Request, pk: str) -> Response:
        """Correct a tale. Passages move with their words."""
        tale = editing.correct(self.get_object().pk, **validated(shapes.TaleChange, request.data))
        return Response(shapes.TaleDetail(tale).data)

    @extend_schema(request={"multipart/form-data": shapes.TaleUpload}, responses={202: JobSerializer})
    @action(["post"], detail=False, url_path="import")
    def upload(self, request: Request) -> Response:
        given = validated(shapes.TaleUpload, request.data)
        return accepted(jobs.TALES.start(given.pop("file"), **given))

    @extend_schema(responses=shapes.MotifSuggestion(many=True))
    @action(["get"], detail=True, pagination_class=None)
    def suggestions(self, request: Request, pk: str) -> Response:
        return Response(desk.suggestions(self.get_object(), self.reviewer))

    @extend_schema(responses=shapes.DeskState)
    @action(["get"], detail=True)
    def labels(self, request: Request, pk: str) -> Response:
        return self._state(self.get_object())

    @extend_schema(request=shapes.NewDecision, responses=shapes.DeskState)
    @action(["post"], detail=True)
    def decide(self, request: Request, pk: str) -> Response:
        tale = self.get_object()
        decisions.decide(tale.pk, self.reviewer, **validated(shapes.NewDecision, request.data))
        return self._state(tale)

    @extend_schema(request=shapes.Rejection, responses=shapes.DeskState)
    @action(["post"], detail=True)
    def reject(self, request: Request, pk: str) -> Response:
        """Reject several suggestions in one step."""
        tale = self.get_object()
        decisions.reject_suggestions(tale.pk, self.reviewer, **validated(shapes.Rejection, request.data))
        return self._state(tale)

    @extend_schema(request=shapes.Withdrawal, responses=shapes.DeskState)
    @action(["post"], detail=True)
    def withdraw(self, request: Request, pk: str) -> Response:
        tale = self.get_object()
        decisions.withdraw(tale.pk, self.reviewer, validated(shapes.Withdrawal, request.data)["decision"])
        return self._state(tale)

    @extend_schema(request=None, responses=shapes.DeskState)
    @action(["post"], detail=True)
    def undo(self, request: Request, pk: str) -> Response:
        tale = self.get_object()
        return self._state(tale, undone=decisions.undo(tale.pk, self.reviewer))

    @extend_schema(request=shapes.Finishing, responses=shapes.DeskState)
    @action(["post"], detail=True)
    def finish(self, request: Request, pk: str) -> Response:
        tale = self.get_object()
        decisions.finish(tale, self.reviewer, **validated(shapes.Finishing, request.data))
        return self._state(tale)

    @extend_schema(responses=shapes.PastDecision(many=True))
    @action(["get"], detail=True)
    def history(self, request: Request, pk: str) -> Response:
        return paginated(self, self.get_object().decisions.all(), shapes.PastDecision)

    @extend_schema(responses=shapes.SimilarTale(many=True))
    @action(["get"], detail=True, pagination_class=None)
    def similar(self, request: Request, pk: str) -> Response:
        return Response(findings.similar(self.get_object()))

    @extend_schema(responses=shapes.TaleNote(many=True))
    @action(["get"], detail=True)
    def notes(self, request: Request, pk: str) -> Response:
        return paginated(self, self.get_object().notes.all(), shapes.TaleNote)

    @extend_schema(request=shapes.TaleNote, responses={201: shapes.TaleNote})
    @notes.mapping.post
    def add_note(self, request: Request, pk: str) -> Response:
        note = self.get_object().notes.create(
            author=self.reviewer, **validated(shapes.TaleNote, request.data)
        )
        return Response(shapes.TaleNote(note).data, 201)
