"""The calls of the worker page."""

from typing import Any, cast

from django.conf import settings
from django.contrib.auth.models import AnonymousUser
from django.http import Http404
from django.urls import path
from django.utils.translation import gettext
from drf_spectacular.utils import extend_schema, inline_serializer
from rest_framework import permissions, serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from crowd.leasing import answering, leases
from crowd.quality import settling
from crowd.recruiting import joining, prolific
from kataribe.core.accounts.authentication import TokenAuthentication
from kataribe.core.api.common import OnlyRenderer, validated
from kataribe.core.api.schema import KnownFieldsOnly
from kataribe.core.errors import InputError
from kataribe.core.models import User
from kataribe.core.web import addresses

_BIGGEST_INTEGER = 2**53
_LONGEST_MILLISECONDS = 3_600_000


class WorkerAuthentication(TokenAuthentication):
    scheme_name = "workerToken"

    def identify(self, secret: str) -> tuple[Any, Any] | None:
        identity = joining.identity_of(secret)
        return (AnonymousUser(), identity) if identity else None


class IsEnrolled(permissions.BasePermission):
    def has_permission(self, request: Request, view: APIView) -> bool:
        return isinstance(request.auth, joining.WorkerIdentity)


class JoinSerializer(serializers.Serializer[Any]):
    language = serializers.CharField(
        default="", allow_blank=True, help_text="Only questions in this language."
    )
    token = serializers.CharField(default="", allow_blank=True, help_text="The worker's earlier token.")
    again = serializers.BooleanField(default=False, help_text="Begin another visit after one has ended.")
    participant = serializers.CharField(
        default="", allow_blank=True, max_length=100, help_text="PROLIFIC_PID"
    )
    submission = serializers.CharField(default="", allow_blank=True, max_length=100, help_text="SESSION_ID")


class ReportSerializer(serializers.Serializer[Any]):
    id = serializers.IntegerField(min_value=0, max_value=_BIGGEST_INTEGER)
    note = serializers.CharField(default="", allow_blank=True, max_length=500)


class AnswerSerializer(serializers.Serializer[Any]):
    id = serializers.IntegerField(min_value=0, max_value=_BIGGEST_INTEGER)
    label = serializers.CharField()  # type: ignore[assignment]
    revision = serializers.IntegerField(
        required=False,
        min_value=0,
        max_value=_BIGGEST_INTEGER,
        help_text="An answer never replaces one with a higher revision.",
    )
    milliseconds = serializers.IntegerField(
        required=False,
        min_value=0,
        max_value=_LONGEST_MILLISECONDS,
        help_text="Its share of the time that its screen was shown. Only a first answer's is stored.",
    )


class AnswersSerializer(serializers.Serializer[Any]):
    answers = AnswerSerializer(many=True, max_length=1000)  # type: ignore[call-arg]


# Building its fields for each request would cost more than storing the answer.
_ANSWERS = AnswersSerializer()


def _texts(*names: str) -> dict[str, Any]:
    return {name: serializers.CharField() for name in names}


_LEASE = inline_serializer(
    "Lease",
    {
        "state": serializers.ChoiceField(["work", "wait", "done"]),
        "paused": serializers.BooleanField(),
        "practice_try": serializers.IntegerField(help_text="1 or 2 while the questions are practice."),
        "ending": serializers.DictField(
            allow_null=True, help_text="After a visit: outcome, earned, code, redirect, again."
        ),
        "answered": serializers.IntegerField(),
        "remaining": serializers.IntegerField(
            allow_null=True,
            help_text="In single questions. Null when there are 60 or more, or it is unknown.",
        ),
        "progress": serializers.DictField(
            allow_null=True, help_text="In a lean campaign's visit: done and total, in the unit of `worth`."
        ),
        "questions": inline_serializer(
            "Question",
            {
                "id": serializers.IntegerField(),
                "screen": serializers.IntegerField(
                    help_text="Neighbours with the same one are shown together."
                ),
                settings.QUESTION_KEY_FIELD: serializers.CharField(help_text="The key of what is asked."),
                "name": serializers.CharField(
                    required=False, help_text="In a lean campaign: the row's heading."
                ),
                "group": serializers.CharField(
                    required=False, help_text="In a lean campaign: its kind of row."
                ),
                "usual": serializers.ListField(
                    child=serializers.IntegerField(),
                    required=False,
                    help_text="In a lean campaign: the places of the choices that can finish a screen.",
                ),
                "worth": serializers.IntegerField(
                    required=False,
                    help_text="In a lean campaign: expected time, where a single question is 100.",
                ),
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
    "feedback": serializers.DictField(
        required=False, help_text="On a practice question: right, answer, why."
    ),
}
_STATUSES = inline_serializer("Statuses", {"answers": inline_serializer("Status", _STATUS, many=True)})


class Join(APIView):
    authentication_classes = []
    permission_classes = [permissions.AllowAny, KnownFieldsOnly]

    def perform_authentication(self, request: Request) -> None:
        """Leaves the session's user in place, for a named annotator's link."""

    @extend_schema(request=JoinSerializer, responses=inline_serializer("Token", _texts("token")))
    def post(self, request: Request, invite: str) -> Response:
        """Join a campaign by the invitation in its link. Joining is the worker's consent."""
        invitation = joining.find_invitation(invite)
        if invitation is None:
            raise Http404(gettext("This link does not work"))
        given = validated(JoinSerializer, request.data)
        if invitation.is_prolific and not prolific.is_verified(
            request, invitation.campaign, given["participant"], given["submission"]
        ):
            raise InputError("This link is not valid or has expired. Open the study from Prolific again.")
        user = request._request.user
        address = addresses.of_client(request.META)
        arrival = joining.Arrival(**given, address=address, user=user if isinstance(user, User) else None)
        return Response({"token": joining.join(invitation, arrival)})


class WorkerView(APIView):
    content_negotiation_class = OnlyRenderer
    authentication_classes = [WorkerAuthentication]
    permission_classes = [IsEnrolled, KnownFieldsOnly]

    @property
    def identity(self) -> joining.WorkerIdentity:
        return cast(joining.WorkerIdentity, self.request.auth)


class LeaseView(WorkerView):
    @extend_schema(request=None, responses=_LEASE)
    def post(self, request: Request) -> Response:
        """The questions that the worker holds, topped up to ten, or to whole screens that take as long."""
        return Response(vars(leases.lease(self.identity.enrollment, self.identity.campaign)))


class AnswersView(WorkerView):
    @extend_schema(request=AnswersSerializer, responses={200: _STATUSES, 400: _STATUSES})
    def post(self, request: Request) -> Response:
        """Store answers, all or none. Repeating the call changes nothing."""
        answers = [answering.Answer(**answer) for answer in _ANSWERS.run_validation(request.data)["answers"]]
        try:
            return Response(
                {"answers": answering.submit(self.identity.enrollment, self.identity.campaign, answers)}
            )
        except answering.Refused as refusal:
            detail = gettext("Nothing was stored: a question is not yours or a label is not a choice.")
            return Response({"detail": detail, "answers": refusal.results}, status=400)


class Reports(WorkerView):
    @extend_schema(request=ReportSerializer, responses=ReportSerializer)
    def post(self, request: Request) -> Response:
        """Report that a question's sentence is broken."""
        given = validated(ReportSerializer, request.data)
        if not settling.report(self.identity.enrollment, self.identity.campaign, given["id"], given["note"]):
            raise Http404
        return Response(given)


urlpatterns = [
    path("work/answers/", AnswersView.as_view(), name="answers"),
    path("work/lease/", LeaseView.as_view(), name="lease"),
    path("work/reports/", Reports.as_view(), name="reports"),
    path("join/<slug:invite>/", Join.as_view(), name="join"),
]
