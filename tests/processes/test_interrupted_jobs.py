import json
import shutil

import pytest

from tests.support.processes import Installation


def holdings(site, way):
    site.env.update(KATARIBE_ENGLISH_MODEL="none", KATARIBE_MULTILINGUAL_MODEL="none")
    return json.loads(site.python(f"from tests.processes import interrupting as i; i.main(i.{way})"))


@pytest.fixture(scope="module")
def expected(tmp_path_factory, migrated_home):
    site = Installation(tmp_path_factory.mktemp("undisturbed"))
    shutil.copytree(migrated_home, site.home)
    found = holdings(site, "undisturbed")
    assert all(found.values())
    return found


@pytest.mark.parametrize("way", ["killed", "doubled"])
def test_interrupted_jobs_leave_what_undisturbed_ones_do(any_installation, expected, way):
    assert holdings(any_installation, way) == expected
