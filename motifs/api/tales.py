"""Collections, tales, and reviewing one tale."""

from collections.abc import Callable
from typing import Any

from django.db import transaction
from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext
from drf_spectacular.utils import OpenApiParameter, extend_schema, extend_schema_view
from rest_framework import exceptions, mixins, viewsets
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from kataribe.core.accounts.access import allow, readable
from kataribe.core.api.common import paginated, validated
from kataribe.core.api.jobs import JobSerializer, accepted
from kataribe.core.models import Role
from motifs import jobs, reader_access
from motifs.api import serializers as shapes
from motifs.models import Collection, Tale
from motifs.review import blinding, decisions, desk, label_statistics, notes, queue
from motifs.suggestions import passage_search
from motifs.tales import cutting, editing, importing
from motifs.tales.records import TaleRecord

_NOTE = [OpenApiParameter("note", int, "path")]


@allow(Role.FOLKLORIST)
@readable("list", "retrieve")
class Collections(viewsets.ModelViewSet[Collection]):
    queryset = Collection.objects.all()
    serializer_class = shapes.TaleCollection
    lookup_value_regex = "[0-9]+"

    def get_queryset(self) -> QuerySet[Collection]:
        return reader_access.collections(self.request.user)

    @extend_schema(parameters=[OpenApiParameter("other", int, "path")], responses=shapes.CollectionComparison)
    @action(["get"], detail=True, url_path="compare/(?P<other>[0-9]+)")
    def compare(self, request: Request, pk: str, other: str) -> Response:
        """By chapter, the share of each collection's labelled tales."""
        second = get_object_or_404(Collection, pk=other)
        return Response(label_statistics.compare(self.get_object(), second, request.user))


@allow(Role.FOLKLORIST)
@readable("list", "retrieve")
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
            return reader_access.tales(self.request.user, queryset)
        given = validated(shapes.TaleFilter, self.request.query_params)
        return reader_access.tales(self.request.user, queue.select(self.reviewer, **given)).defer(
            *Tale.LONG_FIELDS
        )

    def check_permissions(self, request: Request) -> None:
        """A desk that is still open must not save one person's decisions under the next person's name."""
        super().check_permissions(request)
        if request.headers.get("X-User-Id") not in (None, str(request.user.pk)):
            raise exceptions.PermissionDenied(gettext("Somebody else has signed in in this browser."))

    def _state(self, tale: Tale, **more: str) -> Response:
        return Response({**desk.state(tale, self.reviewer), **more})

    def _take_step(self, step: Callable[..., str | None], **given: Any) -> Response:
        """A request that repeats an earlier one's Idempotency-Key changes nothing."""
        tale, key = self.get_object(), self.request.headers.get("Idempotency-Key", "")[:64]
        with transaction.atomic():
            repeated = key and not decisions.lock(tale.pk).receipts.get_or_create(key=key)[1]
            undone = None if repeated else step(tale.pk, self.reviewer, **given)
        return self._state(tale) if undone is None else self._state(tale, undone=undone)

    @extend_schema(request=shapes.NewTale, responses={201: shapes.TaleDetail})
    def create(self, request: Request) -> Response:
        [pk] = importing.store([TaleRecord(**validated(shapes.NewTale, request.data))]).tales
        return Response(shapes.TaleDetail(Tale.objects.get(pk=pk)).data, 201)

    @extend_schema(request=shapes.TaleChange)
    def partial_update(self, request: Request, pk: str) -> Response:
        """Correct a tale. Passages move with their words."""
        tale = editing.correct(self.get_object().pk, **validated(shapes.TaleChange, request.data))
        return Response(shapes.TaleDetail(tale).data)

    @extend_schema(request=shapes.TaleSplit, responses={201: shapes.TaleDetail})
    @action(["post"], detail=True)
    def split(self, request: Request, pk: str) -> Response:
        """Make a new tale of the rest of this one. Labels go with their passages."""
        tale = cutting.split(self.get_object().pk, **validated(shapes.TaleSplit, request.data))
        return Response(shapes.TaleDetail(tale).data, 201)

    @extend_schema(request=shapes.TaleMove, responses=shapes.Moved)
    @action(["post"], detail=False)
    def move(self, request: Request) -> Response:
        """Move tales to another collection."""
        given = validated(shapes.TaleMove, request.data)
        return Response(
            {"moved": editing.move(Tale.objects.filter(pk__in=given["tales"]), given["collection"])}
        )

    @extend_schema(request={"multipart/form-data": shapes.TaleUpload}, responses={202: JobSerializer})
    @action(["post"], detail=False, url_path="import")
    def upload(self, request: Request) -> Response:
        given = validated(shapes.TaleUpload, request.data)
        return accepted(jobs.TALES.start(given.pop("file"), **given))

    @extend_schema(responses=shapes.MotifSuggestion(many=True))
    @action(["get"], detail=True, pagination_class=None)
    def suggestions(self, request: Request, pk: str) -> Response:
        return Response(desk.suggestions(self.get_object(), self.reviewer))

    @extend_schema(responses=shapes.TypeSuggestion(many=True))
    @action(["get"], detail=True, pagination_class=None)
    def types(self, request: Request, pk: str) -> Response:
        """The suggested tale types. Decide on one as on a motif."""
        return Response(desk.types(self.get_object(), self.reviewer))

    @extend_schema(parameters=[OpenApiParameter("code", str, "path")], responses=shapes.TypeOutline)
    @action(["get"], detail=True, url_path="alignments/(?P<code>[^/]+)")
    def alignment(self, request: Request, pk: str, code: str) -> Response:
        """Any type's episodes and motifs, each with its passage in this tale."""
        return Response(passage_search.align(self.get_object(), code))

    @extend_schema(responses=shapes.DeskState)
    @action(["get"], detail=True)
    def labels(self, request: Request, pk: str) -> Response:
        return self._state(self.get_object())

    @extend_schema(request=shapes.NewDecision, responses=shapes.DeskState)
    @action(["post"], detail=True)
    def decide(self, request: Request, pk: str) -> Response:
        return self._take_step(decisions.decide, **validated(shapes.NewDecision, request.data))

    @extend_schema(request=shapes.Rejection, responses=shapes.DeskState)
    @action(["post"], detail=True)
    def reject(self, request: Request, pk: str) -> Response:
        """Reject several suggestions in one step."""
        return self._take_step(decisions.reject_suggestions, **validated(shapes.Rejection, request.data))

    @extend_schema(request=shapes.Withdrawal, responses=shapes.DeskState)
    @action(["post"], detail=True)
    def withdraw(self, request: Request, pk: str) -> Response:
        return self._take_step(
            decisions.withdraw, decision_id=validated(shapes.Withdrawal, request.data)["decision"]
        )

    @extend_schema(request=None, responses=shapes.DeskState)
    @action(["post"], detail=True)
    def undo(self, request: Request, pk: str) -> Response:
        return self._take_step(decisions.undo)

    @extend_schema(request=shapes.Finishing, responses=shapes.DeskState)
    @action(["post"], detail=True)
    def finish(self, request: Request, pk: str) -> Response:
        return self._take_step(decisions.finish, **validated(shapes.Finishing, request.data))

    @extend_schema(request=shapes.BlindReview, responses=shapes.DeskState)
    @action(["post"], detail=True)
    def blind(self, request: Request, pk: str) -> Response:
        """Hide colleagues' verdicts until you finish the tale, as the desk does, or show them."""
        tale = self.get_object()
        if validated(shapes.BlindReview, request.data)["blind"]:
            blinding.open_tale(tale, self.reviewer)
        else:
            blinding.end(tale, self.reviewer)
        return self._state(tale)

    @extend_schema(responses=shapes.PastDecision(many=True))
    @action(["get"], detail=True)
    def history(self, request: Request, pk: str) -> Response:
        return paginated(self, desk.history(self.get_object(), self.reviewer), shapes.PastDecision)

    @extend_schema(responses=shapes.SimilarTale(many=True))
    @action(["get"], detail=True, pagination_class=None)
    def similar(self, request: Request, pk: str) -> Response:
        return Response(label_statistics.similar(self.get_object(), request.user))

    @extend_schema(responses=shapes.TaleNote(many=True))
    @action(["get"], detail=True)
    def notes(self, request: Request, pk: str) -> Response:
        return paginated(self, desk.notes(self.get_object(), self.reviewer), shapes.TaleNote)

    @extend_schema(request=shapes.TaleNote, responses={201: shapes.TaleNote})
    @notes.mapping.post
    def add_note(self, request: Request, pk: str) -> Response:
        note = notes.add(self.get_object().pk, self.reviewer, **validated(shapes.TaleNote, request.data))
        return Response(shapes.TaleNote(note).data, 201)

    @extend_schema(parameters=_NOTE, request=shapes.TaleNote, responses=shapes.TaleNote)
    @action(["put"], detail=True, url_path="notes/(?P<note>[0-9]{1,18})")
    def note(self, request: Request, pk: str, note: str) -> Response:
        """Reword a note of your own."""
        given = validated(shapes.TaleNote, request.data)
        return Response(
            shapes.TaleNote(notes.reword(self.get_object(), self.reviewer, int(note), **given)).data
        )

    @extend_schema(parameters=_NOTE, responses={204: None})
    @note.mapping.delete
    def remove_note(self, request: Request, pk: str, note: str) -> Response:
        """Remove a note of your own."""
        notes.remove(self.get_object(), self.reviewer, int(note))
        return Response(status=204)
