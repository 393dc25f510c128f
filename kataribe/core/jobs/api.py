from django.db.models import QuerySet
from django.urls import path
from rest_framework import generics, serializers
from rest_framework.response import Response

from kataribe.core.access import allow
from kataribe.core.models import Job, Role


class JobSerializer(serializers.ModelSerializer[Job]):
    class Meta:
        model = Job
        fields = ["id", "title", "state", "step", "done", "total", "summary", "link", "error", "created"]


def accepted(job: Job) -> Response:
    return Response(JobSerializer(job).data, status=202)


@allow(Role.FOLKLORIST)
class JobDetail(generics.RetrieveAPIView[Job]):
    """How far a job has come, and its result or error."""

    queryset = Job.objects.none()
    serializer_class = JobSerializer

    def get_queryset(self) -> QuerySet[Job]:
        return Job.seen_by(self.request.user)


urlpatterns = [path("jobs/<int:pk>/", JobDetail.as_view(), name="job")]
