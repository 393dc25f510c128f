"""What must load quickly leaves the heavy packages alone. Each function runs in a new process."""

import sys

from tests.support.calling import call_apart


def loaded(*modules):
    return [name for name in modules if name in sys.modules]


def fit_glad():
    from crowd.inference import GLAD

    GLAD().fit("tt", "ab", "xy")
    return loaded("django", "scipy")


def import_ranking():
    import motifs.ranking  # noqa: F401

    return loaded("django", "sklearn", "numpy")


def kinds_found_by_a_job_worker_and_by_the_pages():
    from django.urls import reverse

    from kataribe.core.jobs import registry

    hooks = len(registry.hooks())
    by_job_worker = [hooks, *sorted(registry._KINDS)]
    reverse("overview")
    return by_job_worker, [len(registry.hooks()), *sorted(registry._KINDS)]


def test_a_job_worker_finds_every_job_that_a_page_can_start(empty_installation):
    by_job_worker, by_pages = empty_installation.call(kinds_found_by_a_job_worker_and_by_the_pages)
    assert by_job_worker == by_pages


def test_glad_loads_neither_django_nor_scipy():
    assert call_apart(fit_glad, fresh=True) == []


def test_the_ranking_package_loads_nothing_heavy():
    assert call_apart(import_ranking, fresh=True) == []


def test_a_command_starts_without_loading_the_jobs(empty_installation):
    heavy = "annotation.jobs", "crowd.jobs", "motifs.jobs", "scipy"
    assert empty_installation.call(loaded, *heavy, fresh=True) == []
