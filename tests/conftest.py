from pathlib import Path

import pytest

pytest_plugins = ["tests.support.app", "tests.support.processes", "tests.support.services"]

ROOT = Path(__file__).resolve().parent.parent
NO_DATA = "the public data sets are not in ../shared/data"


@pytest.fixture(scope="session")
def shared_data():
    folder = ROOT.parent / "shared" / "data"
    if not folder.is_dir():
        pytest.skip(NO_DATA)
    return folder


def pytest_addoption(parser):
    parser.addoption("--fail-on-skip", action="store_true", help="fail any skip but that for the data sets")


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item):
    report = yield
    if report.skipped and item.config.getoption("--fail-on-skip") and NO_DATA not in str(report.longrepr):
        report.outcome = "failed"
        report.longrepr = f"Skipped, which --fail-on-skip forbids: {report.longrepr}"
    return report
