from datetime import timedelta

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.utils import timezone

from kataribe.core.errors import InputError
from kataribe.core.jobs import queue, runner
from kataribe.core.models import Job
from kataribe.core.progress import Outcome
from kataribe.site.sqlite import wal_is_safe

pytestmark = pytest.mark.django_db
calls = []


def work(progress, fault=""):
    calls.append(fault)
    if fault == "input":
        raise InputError("No {thing}.", source="a.csv", row=3, thing="verb")
    if fault == "bug":
        raise KeyError("x")
    if fault == "taken over":
        Job.objects.update(attempt=2)
        progress.confirm()
        calls.append("published")
    return Outcome("Fine.")


def run(**arguments):
    calls.clear()
    job = queue.enqueue(work, "Work", **arguments)
    runner.run(job.pk)
    runner.run(job.pk)
    job.refresh_from_db()
    return job


def test_a_job_delivered_twice_runs_once():
    job = run()
    assert (job.state, job.summary, calls) == ("done", "Fine.", [""])


@pytest.mark.parametrize(("fault", "shown"), [("input", "a.csv, row 3: No verb."), ("bug", "KeyError")])
def test_a_failure_shows_on_the_page(admin, fault, shown):
    job = run(fault=fault)
    assert job.state == "failed"
    assert shown in admin.get(job.get_absolute_url()).text


def test_a_run_that_was_taken_over_publishes_nothing():
    assert run(fault="taken over").state == "running"
    assert "published" not in calls


@pytest.mark.parametrize(
    ("attempt", "age", "state"), [(1, 600, "queued"), (3, 600, "failed"), (1, 1, "running")]
)
def test_a_silent_job_is_tried_again_up_to_three_times(attempt, age, state):
    job = queue.enqueue(work, "Work")
    Job.objects.update(state="running", attempt=attempt, heartbeat=timezone.now() - timedelta(seconds=age))
    assert queue.take_due("bulk") == ([job.pk] if state == "queued" else [])
    assert Job.objects.get().state == state


def test_a_lost_message_is_sent_again():
    job = queue.enqueue(work, "Work")
    assert (queue.take_due("bulk"), queue.take_due("bulk")) == ([job.pk], [])
    Job.objects.update(dispatched=timezone.now() - timedelta(minutes=5))
    assert queue.take_due("bulk") == [job.pk]


def test_jobs_with_one_key_wait_once():
    assert queue.enqueue(work, "Work", key="k") == queue.enqueue(work, "Work", key="k")


def test_an_upload_is_removed_when_its_job_ends(app, admin, settings):
    admin.post("/frames/", {"upload": SimpleUploadedFile("a.csv", b"nothing")})
    assert list((settings.KATARIBE_HOME / "uploads").iterdir())
    app.settle()
    assert not list((settings.KATARIBE_HOME / "uploads").iterdir())


@pytest.mark.parametrize(
    ("version", "safe"),
    [
        ((3, 40, 1), False),
        ((3, 44, 6), True),
        ((3, 45, 1), False),
        ((3, 50, 7), True),
        ((3, 51, 2), False),
        ((3, 51, 3), True),
    ],
)
def test_the_write_ahead_log_is_used_only_where_it_is_fixed(version, safe):
    assert wal_is_safe(version) is safe
