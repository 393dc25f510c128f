import json
import shutil
from functools import cache

import pytest

from tests.site.interrupting import quick_jobs, slow_jobs
from tests.support.processes import Installation


def holdings(site, *call):
    site.env.update(KATARIBE_ENGLISH_MODEL="none", KATARIBE_MULTILINGUAL_MODEL="none", no_proxy="127.0.0.1")
    return site.call(*call)


@pytest.fixture(scope="module")
def expected(tmp_path_factory, migrated_home):
    @cache
    def held_after(jobs, *arguments):
        site = Installation(tmp_path_factory.mktemp("undisturbed"))
        shutil.copytree(migrated_home, site.home)
        found = holdings(site, jobs, "undisturbed", *arguments)
        assert all(found.values())
        return found

    return held_after


@pytest.fixture(scope="module")
def translator(loopback):
    return loopback(lambda path, body: (200, json.dumps({"translatedText": ["The fox fished."]}).encode()))


@pytest.mark.parametrize(("way", "site"), [("killed", "deployment"), ("doubled", "installation")])
def test_interrupted_jobs_leave_what_undisturbed_ones_do(request, expected, translator, way, site):
    held = holdings(request.getfixturevalue(site), quick_jobs, way, translator)
    assert held == expected(quick_jobs, translator)


@pytest.mark.parametrize(("way", "site"), [("killed", "installation"), ("doubled", "deployment")])
def test_so_do_the_slow_jobs(request, expected, way, site):
    pytest.importorskip("ginza")
    assert holdings(request.getfixturevalue(site), slow_jobs, way) == expected(slow_jobs)
