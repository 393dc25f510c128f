"""What release 0.2.0 really stored opens whole. release_0_2/README.md says how the files were made."""

import json
import re
import zipfile
from importlib.util import find_spec
from pathlib import Path

import pytest
from django.test import Client
from django.utils import timezone

from annotation.models import Verb
from crowd.models import Claim
from kataribe.core.jobs import registry, runner
from kataribe.core.models import HeldImport, Job, User
from tests.support.app import downloaded, parse_csv

OLD = Path(__file__).with_name("release_0_2")
EXPECTED = json.loads((OLD / "expected.json").read_text("utf-8"))
PARSING = ["apply_dictionary", "resolve_anaphora", "evaluate_anaphora"]
# These take seconds, and what they count depends on the shipped data.
SLOW = ["load_starter_frames", "load_lexicon", *PARSING]


def signed_in(name):
    client = Client(headers={"Host": "localhost"})
    assert client.post("/login/", {"username": name, "password": EXPECTED["password"]}).status_code == 302
    return client


def job_as_read(pk, language="en"):
    headers = {"Authorization": f"Bearer {EXPECTED['token']}", "Host": "localhost"}
    job = Client(headers=headers).get(f"/api/v1/jobs/{pk}/", headers={"Accept-Language": language}).json()
    return [job["title"], job["state"], job["summary"] or job["error"]]


def check_exports(admin):
    """Answers, pay, the release and decisions keep every row and cell. Columns may have been added."""
    for path, table in EXPECTED["exports"].items():
        before = parse_csv(table.replace(",0,JPY", ",0.00,JPY").encode())  # Amounts now have two decimals.
        now = downloaded(admin.get(path.replace("/answers/", "/named-answers/")))
        after = [{column: row[column] for column in before[0]} for row in now]
        assert after == before, (path, after)


def check_ended_jobs(admin):
    for pk, ended in EXPECTED["ended"].items():
        assert job_as_read(pk) == job_as_read(pk, "ja") == ended
    assert "褒める" in admin.get(Job.objects.get(kind="apply_dictionary", state="done").link).text


def counts_in(summary):
    """A release's number is left out: 0.2.0 also released unfinished campaigns by itself."""
    return re.findall(r"(?<!elease )\b\d+", summary)


def check_queued_jobs(left_out):
    queued = list(Job.objects.filter(state="queued").order_by("pk"))
    for job in queued:
        kind = registry.named(job.kind)
        assert (job.lane, job.role, job.routine) == (kind.lane, kind.role, kind.routine)
        assert job.key == (kind.key(**job.arguments) if kind.waits_once else "")
    for job in queued:
        if job.kind in left_out:
            continue
        runner.run(job.pk)
        if job.routine:
            assert not Job.objects.filter(pk=job.pk).exists(), job_as_read(job.pk)
            continue
        (_, state, text), (_, old_state, old_text) = job_as_read(job.pk), EXPECTED["queued"][str(job.pk)]
        assert state == old_state, text
        if job.kind not in SLOW:
            assert counts_in(text)[: len(counts_in(old_text))] == counts_in(old_text), text
        assert job_as_read(job.pk, "ja")[2] != text


def check_held_imports(admin):
    HeldImport.objects.update(created=timezone.now())  # They are held for a day.
    frames, codes = EXPECTED["held"]
    assert "撫でる" in admin.get(frames).text
    assert "person" in admin.get(codes).text
    for path, fields in ((frames, {}), (codes, {"person": "person", "code": "code"})):
        assert admin.post(path, {"confirm": "", **fields}).status_code == 302
        runner.run(Job.objects.first().pk)
    assert Verb.objects.get(lemma="撫でる").count == 5000
    assert Claim.objects.filter(code="KACDEFGHJN").exists()


def check_everything(left_out):
    roles = dict(User.objects.values_list("username", "role"))
    assert roles == {"owner": "admin", "Owner": "annotator", "語り部": "folklorist"}
    for name in ("Owner", "語り部"):
        assert signed_in(name).get("/campaigns/").status_code == 403
    admin = signed_in("owner")
    assert "Exported" in admin.get("/account/audit/").text
    check_exports(admin)
    check_ended_jobs(admin)
    check_queued_jobs(left_out)
    check_held_imports(admin)


@pytest.fixture(autouse=True)
def _no_models(empty_installation):
    empty_installation.env.update(KATARIBE_ENGLISH_MODEL="none", KATARIBE_MULTILINGUAL_MODEL="none")


def test_its_data_folder_opens_and_its_jobs_finish(empty_installation):
    with zipfile.ZipFile(OLD / "home.zip") as folder:
        folder.extractall(empty_installation.home)
    empty_installation.run("migrate")
    empty_installation.call(check_everything, [] if find_spec("ja_ginza") else PARSING)


def test_its_backup_restores_and_its_jobs_finish(any_installation):
    any_installation.run("restore", OLD / "backup.zip")
    any_installation.call(check_everything, SLOW)
