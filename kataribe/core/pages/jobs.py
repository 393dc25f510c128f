"""The pages that list, show and cancel jobs."""

from django.contrib import messages
from django.db.models import Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext
from django.views.decorators.http import require_POST, require_safe

from kataribe.core.accounts.access import allow
from kataribe.core.errors import InputError
from kataribe.core.jobs import queue
from kataribe.core.models import Job, Role
from kataribe.core.web.responses import page_of


@allow(Role.FOLKLORIST)
@require_safe
def job_list(request: HttpRequest) -> HttpResponse:
    jobs = Job.seen_by(request.user).filter(Q(routine=False) | Q(state=Job.State.FAILED))
    return render(request, "core/jobs.html", {"page": page_of(request, jobs)})


@allow(Role.FOLKLORIST)
@require_safe
def job_detail(request: HttpRequest, pk: int) -> HttpResponse:
    return render(request, "core/job.html", {"job": get_object_or_404(Job.seen_by(request.user), pk=pk)})


@allow(Role.FOLKLORIST)
@require_POST
def cancel_job(request: HttpRequest, pk: int) -> HttpResponse:
    job = get_object_or_404(Job.seen_by(request.user), pk=pk)
    try:
        queue.cancel(job)
    except InputError as error:
        messages.error(request, error.render(gettext))
    return redirect(job)
