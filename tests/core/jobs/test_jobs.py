import os
from datetime import timedelta

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.utils import timezone, translation
from django.utils.html import escape

from annotation.dictionary.build import aggregation
from annotation.models import Release
from kataribe.core.errors import InputError
from kataribe.core.imports import uploads
from kataribe.core.jobs import queue, registry, runner
from kataribe.core.jobs.progress import Outcome
from kataribe.core.jobs.registry import JobKind
from kataribe.core.messages import message
from kataribe.core.models import Job, UploadPart, User
from kataribe.site.configuration.sqlite import wal_is_safe
from tests.support.app import FRAMES

pytestmark = pytest.mark.django_db
calls = []
LANGUAGE = "Accept-Language"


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
    if fault.startswith("cancelled"):
        queue.cancel(Job.objects.get())
    if fault == "cancelled":
        progress.confirm()
        calls.append("published")
    return Outcome(message("Tales translated: {count:,}.", count=1200))


WORK = JobKind(work, "work", "Work")
QUICK = JobKind(work, "quick_work", "Work", lane="quick")
ONCE = JobKind(work, "work_once", "Work", waits_once=True)
FOR_ROLE = {"admin": WORK, "folklorist": JobKind(work, "folklore_work", "Work", role="folklorist")}


def run(**arguments):
    calls.clear()
    job = WORK.start(**arguments)
    runner.run(job.pk)
    runner.run(job.pk)
    job.refresh_from_db()
    return job


def test_a_job_delivered_twice_runs_once():
    job = run()
    assert (job.state, job.summary, calls) == ("done", "Tales translated: 1,200.", [""])


@pytest.mark.parametrize(("fault", "shown"), [("input", "a.csv, row 3: No verb."), ("bug", "KeyError")])
def test_a_failure_shows_on_the_page(admin, fault, shown):
    job = run(fault=fault)
    assert job.state == "failed"
    assert shown in admin.get(job.get_absolute_url()).text


@pytest.mark.parametrize("starter", ["en", "ja"])
@pytest.mark.parametrize("table", [FRAMES, "nothing"])
def test_a_summary_or_error_is_in_the_language_of_its_reader(app, admin, starter, table):
    admin.post(
        "/frames/", {"upload": SimpleUploadedFile("a.csv", table.encode())}, headers={LANGUAGE: starter}
    )
    app.settle()
    job, texts = Job.objects.get(), {}
    for reader in ("en", "ja"):
        shown = admin.get(f"/api/v1/jobs/{job.pk}/", headers={LANGUAGE: reader}).json()
        texts[reader] = shown["summary"] or shown["error"]
        for page in (job.get_absolute_url(), "/jobs/"):
            assert escape(texts[reader]) in admin.get(page, headers={LANGUAGE: reader}).text
    assert (texts["en"].isascii(), texts["ja"].isascii()) == (True, False)


def test_a_step_is_in_the_language_of_its_reader(admin):
    def read_while_running(progress):
        progress(translation.gettext("Reading tales"))
        progress.confirm()
        for reader in ("en", "ja"):
            calls.append(
                admin.get(f"/api/v1/jobs/{progress.job_id}/", headers={LANGUAGE: reader}).json()["step"]
            )
        return Outcome("")

    calls.clear()
    with translation.override("ja"):
        runner.run(JobKind(read_while_running, "read_while_running", "Work").start().pk)
        assert calls == ["Reading tales", translation.gettext("Reading tales")]
    assert not calls[1].isascii()


def test_a_name_is_registered_once():
    with pytest.raises(ValueError, match="Two jobs are named work"):
        JobKind(work, "work", "Other work")


def test_a_job_of_an_unknown_kind_fails_visibly():
    job = Job.objects.create(kind="forgotten")
    assert not queue.awaits_own_process(job.pk)
    runner.run(job.pk)
    assert "forgotten" in Job.objects.get().error


def test_a_run_that_was_taken_over_publishes_nothing():
    assert run(fault="taken over").state == "running"
    assert "published" not in calls


@pytest.mark.parametrize(
    ("attempt", "age", "state"), [(1, 600, "queued"), (3, 600, "failed"), (1, 1, "running")]
)
def test_a_silent_job_is_tried_again_up_to_three_times(attempt, age, state):
    job = WORK.start()
    Job.objects.update(state="running", attempt=attempt, heartbeat=timezone.now() - timedelta(seconds=age))
    assert queue.take_due("bulk") == ([job.pk] if state == "queued" else [])
    assert Job.objects.get().state == state


def test_a_job_that_dies_just_after_publishing_publishes_once(app):
    app.sentences()
    app.worker(app.publish()).work()
    job = aggregation.aggregate.start()
    for _ in range(2):
        Job.objects.filter(pk=job.pk).update(state="queued")
        runner.run(job.pk)
    assert Job.objects.get(pk=job.pk).link == Release.objects.get().get_absolute_url()


def test_a_lost_message_is_sent_again():
    job = WORK.start()
    assert (queue.take_due("bulk"), queue.take_due("bulk")) == ([job.pk], [])
    Job.objects.update(dispatched=timezone.now() - timedelta(minutes=5))
    assert queue.take_due("bulk") == [job.pk]


def test_jobs_with_one_key_wait_once():
    assert ONCE.start() == ONCE.start()


def test_a_job_waits_while_its_twin_runs():
    first = ONCE.start()
    Job.objects.update(state="running", heartbeat=timezone.now())
    second = ONCE.start()
    assert queue.take_due("bulk") == []
    Job.objects.filter(pk=first.pk).update(state="done")
    assert queue.take_due("bulk") == [second.pk]


def test_a_fault_in_periodic_work_holds_up_no_job(monkeypatch):
    monkeypatch.setattr(registry, "hooks", lambda: [lambda: 1 / 0])
    job = QUICK.start()
    assert queue.take_due("quick") == [job.pk]


def upload(admin):
    admin.post("/frames/", {"upload": SimpleUploadedFile("a.csv", b"nothing")})
    job = Job.objects.get()
    [(stored, _)] = job.arguments["uploads"]
    assert uploads.path_of(stored).read_bytes() == b"nothing"
    return job, stored


def test_an_upload_is_removed_when_its_job_ends(app, admin):
    _, stored = upload(admin)
    app.settle()
    assert not uploads.path_of(stored).exists()


def test_an_upload_is_swept_only_when_it_is_old(admin):
    _, stored = upload(admin)
    uploads.sweep()
    assert uploads.path_of(stored).exists()
    os.utime(uploads.path_of(stored), (0, 0))
    UploadPart.objects.update(created=timezone.now() - timedelta(days=8))
    uploads.sweep()
    assert not uploads.path_of(stored).exists()


def test_a_waiting_job_is_cancelled_from_its_page(app, admin):
    job, stored = upload(admin)
    assert "Cancel the job" in admin.get(job.get_absolute_url()).text
    page = admin.post(f"/jobs/{job.pk}/cancel/", follow=True).text
    assert "cancelled before it began" in page
    assert "Cancel the job" not in page
    app.settle()
    assert Job.objects.get().state == "cancelled"
    assert not uploads.path_of(stored).exists()


def test_a_job_cancelled_while_it_runs_publishes_nothing():
    assert run(fault="cancelled").state == "cancelled"
    assert "published" not in calls


def test_a_job_cancelled_too_late_says_that_it_is_done(admin):
    job = run(fault="cancelled late")
    assert job.state == "done"
    assert admin.post(f"/api/v1/jobs/{job.pk}/cancel/").json() == {"detail": "The job has already ended."}


def test_a_cancelled_job_is_not_tried_again_when_its_worker_dies():
    WORK.start()
    Job.objects.update(state="running", cancelling=True, heartbeat=timezone.now() - timedelta(hours=1))
    assert (queue.take_due("bulk"), Job.objects.get().state) == ([], "cancelled")


@pytest.mark.parametrize(("role", "status"), [("folklorist", 202), ("admin", 404)])
def test_a_folklorist_cancels_only_folklorists_jobs(client, role, status):
    client.force_login(User.objects.create_user("guest", role="folklorist"))
    job = FOR_ROLE[role].start()
    assert client.post(f"/api/v1/jobs/{job.pk}/cancel/").status_code == status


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
