import hashlib
import json
import os
import random
import shutil
import sqlite3
import zipfile
from contextlib import closing
from datetime import date
from pathlib import Path

import pytest
from django.apps import apps
from django.core.files.uploadedfile import SimpleUploadedFile

from annotation.dictionary.build import publishing
from annotation.frames import frame_import
from annotation.models import Release
from crowd.models import Campaign
from kataribe.core.jobs import runner
from kataribe.core.models import Job, User
from kataribe.site.backup import layout, saving, snapshots
from motifs.models import Tale
from tests.site.crowds import Crowd, check_slots, open_campaign
from tests.support.processes import Installation, secret_key

NOT_KEPT = ("AuditEvent", "Heartbeat", "SentForm", "SharedKey", "UploadPart")


def fill():
    publishing.discard(Release.objects.get(kind="lexicon"))  # Its size would only slow these tests.
    User.objects.create_user("語り部", first_name="tab\t\\N 'quote'\n😀")
    Tale.objects.update(earliest=date(850, 1, 1), latest=date(1953, 2, 28))
    waiting = SimpleUploadedFile("waiting.csv", "verb,case,word,count\n蹴る,ga,姉,1".encode())
    frame_import.IMPORTER.start([waiting])


def plain(value):
    return bytes(value).hex() if isinstance(value, bytes | memoryview) else str(value)


def contents():
    """Reads through the ORM, so that the comparison owes nothing to the backup's own format."""
    found = {"secret key": secret_key()}
    for model in apps.get_models(include_auto_created=True):
        if model.__name__ not in NOT_KEPT:
            rows = model._base_manager.values_list()
            lines = sorted(json.dumps(row, default=plain, sort_keys=True) for row in rows)
            found[model._meta.label] = len(lines), hashlib.sha256("\n".join(lines).encode()).hexdigest()
    return found


def finish_the_waiting_job():
    job = Job.objects.get(kind="import_frames")
    runner.run(job.pk)
    job.refresh_from_db()
    return job.state


@pytest.fixture(scope="module")
def original(tmp_path_factory, home_with_demo):
    site = Installation(tmp_path_factory.mktemp("original"))
    shutil.copytree(home_with_demo / "demo", site.home)
    site.call(fill)
    (site.home / "notes.txt").write_text("mine")
    site.run("backup", "-o", site.home / "earlier.zip")
    site.backup = site.folder / "backup.zip"
    site.run("backup", "-o", site.backup)
    site.contents = site.call(contents)
    return site


def test_everything_comes_back_in_postgresql_and_then_in_sqlite(original, deployment):
    deployment.run("restore", original.backup)
    assert deployment.call(contents) == original.contents
    assert sorted(path.name for path in deployment.home.glob("*.*") if path.name[0] != ".") == ["notes.txt"]
    assert original.backup.stat().st_mode & 0o077 == 0

    elsewhere = deployment.machine("elsewhere")
    assert elsewhere.call(secret_key) == original.contents["secret key"]
    elsewhere.run("backup", "-o", back := elsewhere.folder / "back.zip")
    laptop = deployment.machine("laptop")
    del laptop.env["DATABASE_URL"]
    laptop.run("restore", back)
    assert laptop.call(contents) == original.contents

    # New rows get new ids, and the job that waited finds its file.
    for site in (elsewhere, laptop):
        assert site.call(finish_the_waiting_job) == "done"
        site.publish(name="after")


def rewritten(backup, target, change):
    with zipfile.ZipFile(backup) as source, zipfile.ZipFile(target, "w") as archive:
        members = {name: source.read(name) for name in source.namelist()}
        change(members)
        for name, content in members.items():
            archive.writestr(name, content)
    return target


def test_only_a_whole_backup_replaces_data_and_only_when_told(original, any_installation):
    site = any_installation
    site.sentences()
    before = site.call(contents)
    assert "Add --overwrite" in site.attempt("restore", original.backup).stderr

    def from_the_future(members):
        manifest = json.loads(members["manifest.json"])
        manifest["migrations"].append(["core", "9999_later"])
        members["manifest.json"] = json.dumps(manifest)

    whole = original.backup.read_bytes()
    spot = random.Random(1).randrange(len(whole) // 2, len(whole) * 3 // 4)
    damaged = [
        ("cannot be read", site.file(whole[:-200], ".zip")),
        ("", site.file(whole[:spot] + bytes(20) + whole[spot + 20 :], ".zip")),
        *(
            (message, rewritten(original.backup, site.file("", ".zip"), change))
            for message, change in [
                ("lacks rows", lambda members: members.update({"tables/crowd_task": b""})),
                ("outside the data folder", lambda members: members.update({"files/../escaped": b""})),
                ("Upgrade first", from_the_future),
            ]
        ),
    ]
    # Only a lack of rows is found once the database is being replaced, so only it depends on the database.
    for message, file in damaged[2:3] if "DATABASE_URL" in site.env else damaged:
        result = site.attempt("restore", file, "--overwrite")
        assert result.stderr.startswith("CommandError"), result.stderr
        assert message in result.stderr
    assert site.call(contents) == before
    assert not (site.home / "notes.txt").exists()
    assert not (site.folder / "escaped").exists()

    site.run("restore", original.backup, "--overwrite")
    assert site.call(contents) == original.contents


def test_a_ruined_database_file_can_be_restored_over(original, installation):
    (installation.home / "kataribe.sqlite3").write_bytes(b"not a database" * 1000)
    assert "Add --overwrite" in installation.attempt("restore", original.backup).stderr
    installation.run("restore", original.backup, "--overwrite")
    assert installation.call(contents) == original.contents


def test_a_backup_made_while_people_answer_is_of_one_moment(any_installation):
    site, backup = any_installation, any_installation.folder / "live.zip"
    invite = open_campaign(site)
    with Crowd(site.serve(), invite) as crowd:
        earlier = set(crowd.acknowledged)
        site.run("backup", "-o", backup)
    assert crowd.failures == []
    copy = site.machine("copy")
    copy.env.pop("DATABASE_URL", None)
    copy.run("restore", backup)
    check_slots(copy)
    assert earlier <= {pk for (pk,) in copy.query("SELECT id FROM crowd_assignment WHERE label IS NOT NULL")}


def back_up_while_rows_change():
    def write(step, done=0, total=0):
        if step.startswith("Copying"):
            User.objects.create(username=f"u{done}")
            User.objects.filter(username=f"u{done - 2}").delete()
            Campaign.objects.update(name=f"u{done}")

    snapshots._CHANGES_A_STEP = 7
    saving.save(Path("live.zip"), write)


def test_rows_changed_between_the_steps_of_a_copy_are_copied_again(installation):
    installation.sentences()
    installation.publish()
    installation.call(back_up_while_rows_change)
    copy = installation.machine("copy")
    copy.run("restore", installation.folder / "live.zip")
    assert copy.call(contents) == installation.call(contents)
    assert installation.query("SELECT name FROM sqlite_master WHERE name LIKE 'backup%'") == []


@pytest.mark.parametrize("journal", ["DELETE", "WAL"])
def test_a_read_only_data_folder_is_backed_up(installation, journal):
    with closing(sqlite3.connect(installation.home / "kataribe.sqlite3")) as database:
        database.execute(f"PRAGMA journal_mode={journal}")
    shutil.rmtree(installation.home / "cache")
    for path in [installation.home, *installation.home.rglob("*")]:
        path.chmod(0o500)
    if os.geteuid() == 0:  # Root heeds permissions only without this capability.
        installation.command = ["setpriv", "--bounding-set=-dac_override", *installation.command]
    result = installation.attempt("backup", "-o", "read-only.zip")
    installation.home.chmod(0o700)
    assert (result.returncode, "could not record" in result.stderr) == (0, True), result.stderr
    with zipfile.ZipFile(installation.folder / "read-only.zip") as backup:
        assert json.loads(backup.read("manifest.json"))["tables"]["annotation_feature"]["rows"] == 47


def test_a_backup_never_replaces_another_file(installation):
    result = installation.attempt("backup", "-o", installation.home / "kataribe.sqlite3")
    assert "Something other than a backup" in result.stderr


def test_the_format_can_hold_every_kind_of_field():
    kinds = {kind for table in layout.tables(layout.known_migrations()) for kind in table.kinds.values()}
    plain = ("AutoField", "IntegerField", "ForeignKey", "OneToOneField", "CharField", "TextField")
    others = {"Slug", "Binary", "Boolean", "Date", "DateTime", "Decimal", "Float", "GenericIPAddress", "JSON"}
    assert {kind.removesuffix("Field") for kind in kinds if not kind.endswith(plain)} <= others
