"""Runs every kind of job that writes, in processes that are killed or frozen at chosen statements.

It is a program, started through `kataribe shell`, and prints what the installation holds afterwards.
"""

import csv
import itertools
import json
import os
import signal
import tempfile
from datetime import timedelta
from io import StringIO
from pathlib import Path

from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import call_command
from django.db import connection
from django.utils import timezone

from annotation import features, jobs
from annotation.dictionary import aggregation, importing
from annotation.models import Corpus, Release, Sentence, Verb
from annotation.surveys import publishing, review
from crowd.models import Campaign, Enrollment, Task
from kataribe.core.jobs import queue, runner
from kataribe.core.models import Job
from motifs import jobs as motif_jobs
from tests.motifs.helpers import BEAR, INDEX, ROPE, jsonl
from tests.support.app import FRAMES, answers_csv


def run_apart(job, stop_at=None, stop_with=None):
    """Returns the process if it was frozen."""
    connection.close()
    if pid := os.fork():
        return pid if os.WIFSTOPPED(os.waitpid(pid, os.WUNTRACED)[1]) else None
    statements = itertools.count()

    def interrupt(execute, sql, *arguments):
        # Frozen inside a transaction, it would hold a lock and nobody could take over.
        counts = not (sql.startswith("SELECT") if stop_with == signal.SIGKILL else connection.in_atomic_block)
        if counts and next(statements) == stop_at:
            os.kill(os.getpid(), stop_with)
        return execute(sql, *arguments)

    try:
        runner._HEARTBEAT_SECONDS = 3600
        with connection.execute_wrapper(interrupt):
            runner.run(job.pk)
    finally:
        os._exit(0)


def give_up_on(job):
    Job.objects.filter(pk=job.pk).update(heartbeat=timezone.now() - timedelta(hours=1))
    queue.take_due("bulk")


def is_active(job):
    return Job.objects.filter(pk=job.pk, state__in=["queued", "running"]).exists()


def undisturbed(job):
    runner.run(job.pk)


def killed(job):
    """Each attempt dies a little later than the last, and the next begins from what it left."""
    for attempt in itertools.count(1):
        run_apart(job, int(1.25**attempt) + attempt // 2, signal.SIGKILL)
        for release in Release.objects.published():
            assert release.entries.count() == release.entry_count
        if not is_active(job):
            assert attempt > 1
            return
        give_up_on(job)


def doubled(job):
    """Several workers are thought dead, each further into the job. Another finishes it, and they wake up."""
    frozen = []
    for stop_at in (3, 5, 8, 12, 18):
        if is_active(job):
            frozen.append(run_apart(job, stop_at, signal.SIGSTOP))
            give_up_on(job)
    run_apart(job)
    assert frozen[0]
    for pid in filter(None, frozen):
        os.kill(pid, signal.SIGCONT)
        os.waitpid(pid, 0)


def table(*arguments):
    with tempfile.TemporaryDirectory() as folder:
        call_command(*arguments, "-o", f"{folder}/t.csv", stdout=StringIO())
        return list(csv.DictReader(StringIO(Path(folder, "t.csv").read_text("utf-8-sig"))))


def files(name, text):
    return [SimpleUploadedFile(name, text.encode())]


def every_job():
    yield jobs.import_frames(files("frames.csv", FRAMES))
    yield jobs.generate(None, "joint")
    plan = publishing.Plan(Sentence.objects.all(), features.named(["joy", "pain"]), ["ga", "wo"], 3, False)
    campaign = publishing.publish("c", plan, trusted=True).pk
    yield queue.enqueue(review.review, "Publish", campaign_id=campaign)
    answers = [
        (row["task"], worker, "increase" if row["case"] == "ga" else "decrease")
        for row in table("export_tasks", "c")
        for worker in "ab"
    ]
    yield jobs.import_answers(campaign, files("answers.csv", answers_csv(answers)), gold=False)
    yield aggregation.queue_release()
    entries = table("export_dictionary")[:4]
    text = "\n".join("\t".join(row) for row in [entries[0], *(entry.values() for entry in entries)])
    yield importing.queue_import(*files("dictionary.tsv", text))
    yield motif_jobs.INDEX.start(files("index.txt", INDEX))
    tales = jsonl({"id": "rope", "text": ROPE}, {"id": "bear", "text": BEAR, "motifs": "K1021"})
    yield motif_jobs.TALES.start(files("tales.jsonl", tales))
    yield motif_jobs.LABELS.start(files("labels.csv", "tale,motif\nrope,F51\n"))
    yield motif_jobs.suggest("bm25", 3, all=True, download=False)


def holdings():
    def columns(command, *names):
        return sorted([row[name] for name in names] for row in table(*command.split()))

    return {
        "corpora": list(Corpus.objects.values_list("name", "size")),
        "verbs": sorted(Verb.objects.values_list("lemma", "count")),
        "sentences": columns("export_sentences", "sentence"),
        "tasks": columns("export_tasks c", "sentence", "case", "feature"),
        "slots": sorted(Task.objects.values_list("quota", "answered", "held")),
        "answered": sorted(Enrollment.objects.values_list("answered", flat=True)),
        "answers": columns("export_answers c", "sentence", "case", "feature", "worker", "label", "counted"),
        "state": Campaign.objects.get().state,
        "releases": list(Release.objects.published().values_list("number", "kind", "entry_count")),
        "dictionary": columns("export_dictionary", "sentence", "case", "feature", "answers"),
        "tales": columns("export_tales", "id", "motifs"),
        "labels": columns("export_labels", "tale", "motif"),
        "suggestions": columns("export_suggestions", "tale", "rank", "motif"),
    }


def main(way):
    queue.MAX_ATTEMPTS = 1000
    for job in every_job():
        way(job)
        job.refresh_from_db()
        assert job.state == "done", (job.title, job.error)
    print(json.dumps(holdings()))
