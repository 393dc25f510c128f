"""The three calls of the worker page."""

from typing import Any, cast

from django.contrib.auth.models import AnonymousUser
from django.shortcuts import get_object_or_404
from django.urls import path
from django.utils.translation import gettext
from drf_spectacular.utils import extend_schema, inline_serializer
from rest_framework import permissions, serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from crowd import answering, joining, leasing
from crowd.models import Campaign, Enrollment
from kataribe.core.api import validated
from kataribe.core.authentication import TokenAuthentication

_BIGGEST_INTEGER = 2**53


class WorkerAuthentication(TokenAuthentication):
    scheme_name = "workerToken"

    def identify(self, secret: str) -> tuple[Any, Any] | None:
        enrollment = joining.enrollment_of(secret)
        return (AnonymousUser(), enrollment) if enrollment else None


class IsEnrolled(permissions.BasePermission):
    def has_permission(self, request: Request, view: APIView) -> bool:
        return isinstance(request.auth, Enrollment)


class JoinSerializer(serializers.Serializer[Any]):
    language = serializers.CharField(
        default="", allow_blank=True, help_text="Only questions in this language."
    )
    token = serializers.CharField(default="", allow_blank=True, help_text="The worker's earlier token.")


class AnswerSerializer(serializers.Serializer[Any]):
    id = serializers.IntegerField(min_value=0, max_value=_BIGGEST_INTEGER)
    label = serializers.CharField()  # type: ignore[assignment]
    revision = serializers.IntegerField(
        required=False,
        min_value=0,
        max_value=_BIGGEST_INTEGER,
        help_text="An answer never replaces one with a higher revision.",
    )


class AnswersSerializer(serializers.Serializer[Any]):
    answers = AnswerSerializer(many=True, max_length=1000)  # type: ignore[call-arg]


def _texts(*names: str) -> dict[str, Any]:
    return {name: serializers.CharField() for name in names}


_LEASE = inline_serializer(
    "Lease",
    {
        "state": serializers.ChoiceField(["work", "wait", "done"]),
        "paused": serializers.BooleanField(),
        "answered": serializers.IntegerField(),
        "remaining": serializers.IntegerField(allow_null=True, help_text="Null when there are 100 or more."),
        "questions": inline_serializer(
            "Question",
            {
                "id": serializers.IntegerField(),
                **_texts("language", "before", "word", "after", "question", "explanation"),
                "choices": inline_serializer("Choice", _texts("value", "label"), many=True),
            },
            many=True,
        ),
    },
)
_STATUS: dict[str, Any] = {
    "id": serializers.IntegerField(),
    "status": serializers.ChoiceField(answering.STATUSES),
}
_STATUSES = inline_serializer("Statuses", {"answers": inline_serializer("Status", _STATUS, many=True)})


class Join(APIView):
    authentication_classes = []
    permission_classes = [permissions.AllowAny]

    @extend_schema(request=JoinSerializer, responses=inline_serializer("Token", _texts("token")))
    def post(self, request: Request, invite: str) -> Response:
        """Join a campaign by the invitation in its link."""
        campaign = get_object_or_404(Campaign, invite=invite)
        given = validated(JoinSerializer, request.data)
        return Response({"token": joining.join(campaign, given["language"], given["token"])})


class WorkerView(APIView):
    authentication_classes = [WorkerAuthentication]
    permission_classes = [IsEnrolled]


class Lease(WorkerView):
    @extend_schema(request=None, responses=_LEASE)
    def post(self, request: Request) -> Response:
        """The questions that the worker holds, topped up to ten."""
        return Response(vars(leasing.lease(cast(Enrollment, request.auth))))


class Answers(WorkerView):
    @extend_schema(request=AnswersSerializer, responses={200: _STATUSES, 400: _STATUSES})
    def post(self, request: Request) -> Response:
        """Store answers, all or none. Repeating the call changes nothing."""
        answers = [
            answering.Answer(**answer) for answer in validated(AnswersSerializer, request.data)["answers"]
        ]
        reply: dict[str, Any] = {}
        try:
            statuses = answering.submit(cast(Enrollment, request.auth), answers)
        except answering.Refused as refusal:
            statuses = refusal.statuses
            reply["detail"] = gettext(
                "Nothing was stored: a question is not yours or a label is not a choice."
            )
        reply["answers"] = [
            {"id": a.id, "status": status} for a, status in zip(answers, statuses, strict=True)
        ]
        return Response(reply, status=400 if "detail" in reply else 200)


urlpatterns = [
    path("join/<slug:invite>/", Join.as_view(), name="join"),
    path("work/lease/", Lease.as_view(), name="lease"),
    path("work/answers/", Answers.as_view(), name="answers"),
]
