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


def test_glad_loads_neither_django_nor_scipy():
    assert call_apart(fit_glad) == []


def test_the_ranking_package_loads_nothing_heavy():
    assert call_apart(import_ranking) == []


def test_a_command_starts_without_loading_the_jobs(empty_installation):
    assert empty_installation.call(loaded, "annotation.jobs", "crowd.jobs", "motifs.jobs", "scipy") == []
