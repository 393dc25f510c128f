"""The API for following and cancelling a job."""

from django.db.models import QuerySet
from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework import generics, serializers
from rest_framework.request import Request
from rest_framework.response import Response

from kataribe.core.accounts.access import allow
from kataribe.core.jobs import queue
from kataribe.core.models import Job, Role


class JobSerializer(serializers.ModelSerializer[Job]):
    step = serializers.CharField(source="current_step", read_only=True)

    class Meta:
        model = Job
        fields = ["id", "title", "state", "step", "done", "total", "summary", "link", "error", "created"]


def accepted(job: Job) -> Response:
    return Response(JobSerializer(job).data, status=202)


@allow(Role.FOLKLORIST)
class _JobView(generics.GenericAPIView[Job]):
    queryset = Job.objects.none()
    serializer_class = JobSerializer

    def get_queryset(self) -> QuerySet[Job]:
        return Job.seen_by(self.request.user)


class JobDetail(_JobView, generics.RetrieveAPIView[Job]):
    """How far a job has come, and its result or error."""


class JobCancel(_JobView):
    @extend_schema(request=None, responses={202: JobSerializer})
    def post(self, request: Request, pk: int) -> Response:
        """End a waiting job now, or a running one at its next step. What it has stored stays."""
        job = self.get_object()
        queue.cancel(job)
        return accepted(job)


urlpatterns = [
    path("jobs/<int:pk>/", JobDetail.as_view(), name="job"),
    path("jobs/<int:pk>/cancel/", JobCancel.as_view(), name="cancel_job"),
]
