from django.db.models import Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.views.decorators.http import require_safe

from kataribe.core.access import allow
from kataribe.core.models import Job, Role
from kataribe.core.web import page_of


@allow(Role.FOLKLORIST)
@require_safe
def job_list(request: HttpRequest) -> HttpResponse:
    jobs = Job.seen_by(request.user).filter(Q(routine=False) | Q(state=Job.State.FAILED))
    return render(request, "core/jobs.html", {"page": page_of(request, jobs)})


@allow(Role.FOLKLORIST)
@require_safe
def job_detail(request: HttpRequest, pk: int) -> HttpResponse:
    return render(request, "core/job.html", {"job": get_object_or_404(Job.seen_by(request.user), pk=pk)})
