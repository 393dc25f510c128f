import os
import subprocess
import tempfile
from pathlib import Path

import pytest

pytest_plugins = ["tests.support.app", "tests.support.processes", "tests.support.services"]

ROOT = Path(__file__).resolve().parent.parent
NO_DATA = "the public data sets are not in ../shared/data"
NO_MOUNT = "mounting a small disk needs root"


@pytest.fixture
def small_disk():
    with tempfile.TemporaryDirectory() as folder:
        if subprocess.run(["mount", "-t", "tmpfs", "-o", "size=32m", "tmpfs", folder]).returncode:
            pytest.skip(NO_MOUNT)
        yield Path(folder)
        subprocess.run(["umount", "--lazy", folder], check=True)


@pytest.fixture(scope="session")
def shared_data():
    folder = ROOT.parent / "shared" / "data"
    if not folder.is_dir():
        pytest.skip(NO_DATA)
    return folder


def pytest_addoption(parser):
    parser.addoption(
        "--fail-on-skip", action="store_true", help="fail any skip but those for the data sets and mounting"
    )


def pytest_collection_modifyitems(config, items):
    """On another database, only the tests that use it are worth running again."""
    if "TEST_DATABASE_URL" in os.environ:
        others = {item for item in items if not _uses_database(item)}
        config.hook.pytest_deselected(items=list(others))
        items[:] = [item for item in items if item not in others]


@pytest.fixture(autouse=True)
def _same_ids_on_postgresql(request):
    """Ids seed what workers are shown, and PostgreSQL does not roll its sequences back after a test."""
    if "TEST_DATABASE_URL" in os.environ:
        from django.apps import apps
        from django.core.management.color import no_style
        from django.db import connection

        request.getfixturevalue("db")
        with connection.cursor() as cursor:
            cursor.execute("".join(connection.ops.sequence_reset_sql(no_style(), apps.get_models())))


@pytest.fixture(autouse=True)
def _same_ids_after_a_commit(request):
    """Django empties the tables after a test that commits, but SQLite would go on counting their ids."""
    from django.db import connection

    marker = request.node.get_closest_marker("django_db")
    yield
    if marker and marker.kwargs.get("transaction") and connection.vendor == "sqlite":
        with connection.cursor() as cursor:
            cursor.execute("DELETE FROM sqlite_sequence")


@pytest.fixture(autouse=True)
def _no_heartbeat(monkeypatch):
    """A heartbeat's own connection cannot see a job that a test has not committed, and would give it up."""
    monkeypatch.setattr("kataribe.core.jobs.runner._HEARTBEAT_SECONDS", 3600)


def _uses_database(item):
    return item.get_closest_marker("django_db") or {"db", "transactional_db"} & set(item.fixturenames)


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item):
    report = yield
    excused = any(reason in str(report.longrepr) for reason in (NO_DATA, NO_MOUNT))
    if report.skipped and item.config.getoption("--fail-on-skip") and not excused:
        report.outcome = "failed"
        report.longrepr = f"Skipped, which --fail-on-skip forbids: {report.longrepr}"
    return report


def pytest_make_parametrize_id(val, argname):
    """An archive's bytes hold the time, and parallel workers must find the same ids."""
    return argname if isinstance(val, bytes) else None
