"""Runs every kind of job in processes that are killed or frozen at chosen statements.

`quick_jobs` and `slow_jobs` run in a process of the installation, and return what it holds afterwards.
"""

import itertools
import os
import pkgutil
import signal
from datetime import timedelta
from importlib import import_module

from django.db import connection
from django.urls import reverse
from django.utils import timezone

from annotation import lexicon
from annotation.anaphora.parsing import parser
from annotation.models import Release
from kataribe.core.jobs import queue, runner
from kataribe.core.models import Job
from motifs import ranking
from tests.site import every_job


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


def undisturbed(job, pace):
    runner.run(job.pk)


def killed(job, pace):
    """Each attempt dies a little later than the last, and the next begins from what it left."""
    for attempt in itertools.count(1):
        run_apart(job, int(pace ** (attempt - 1)) + attempt // 2, signal.SIGKILL)
        for release in Release.objects.published():
            assert release.entries.count() == release.entry_count
        if not is_active(job):
            assert attempt > 1
            return
        give_up_on(job)


def doubled(job, pace):
    """Several workers are thought dead, each further into the job. Another finishes it, and they wake up."""
    frozen = []
    for stop_at in (3, 5, 8, 12, 18) if pace < 2 else (3, 18):
        if is_active(job):
            frozen.append(run_apart(job, stop_at, signal.SIGSTOP))
            give_up_on(job)
    run_apart(job)
    assert frozen[0]
    for pid in filter(None, frozen):
        os.kill(pid, signal.SIGCONT)
        os.waitpid(pid, 0)


WAYS = {"undisturbed": undisturbed, "killed": killed, "doubled": doubled}


def _run_all(jobs, way, pace):
    queue.MAX_ATTEMPTS = 1000
    for job in jobs:
        WAYS[way](job, pace)
        # A routine job's row is deleted when it is done.
        ended = [(row.state, row.error) for row in Job.objects.filter(pk=job.pk)]
        assert ended == ([] if job.routine else [("done", "")]), (job.title, ended)


def _load_once():
    """What every attempt would otherwise spend its time on."""
    for module in pkgutil.walk_packages(ranking.__path__, "motifs.ranking."):
        import_module(module.name)
    import_module("sklearn.linear_model")
    ranking.language_of("De vos en de beer.", "")
    reverse("overview")


def quick_jobs(way, translator):
    _load_once()
    _run_all(itertools.chain(every_job.of_the_dictionary(), every_job.of_the_tales(translator)), way, 1.25)
    return every_job.held_after_quick_ones()


def slow_jobs(way):
    _load_once()
    parser.parse(["読む"])
    # Enough for several transactions. The whole lexicon would take a minute over all the attempts.
    some, every = lexicon.senses("ja")[:510], lexicon.senses
    lexicon.senses = lambda language="", verb="": every(language, verb) if verb else some
    _run_all(every_job.slow_ones(), way, 2.5)
    return every_job.held_after_slow_ones()
