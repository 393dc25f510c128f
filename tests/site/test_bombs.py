"""Small files that ask for a great deal, given to real commands under a memory cap."""

import gzip
import io
import json
import resource
import tarfile
import zipfile

import openpyxl
import pytest
from django.core.management import CommandError, call_command

from tests.support.app import FRAMES

CAP = 2**30
BLOCK = bytes(2**24)


def zipped(members):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return file.getvalue()


def workbook(*cells):
    book, file = openpyxl.Workbook(), io.BytesIO()
    for cell in cells:
        book.active[cell] = "verb"
    book.save(file)
    return file.getvalue()


def one_text_everywhere():
    with zipfile.ZipFile(io.BytesIO(workbook("A1"))) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    rows = b'<row><c t="s"><v>0</v></c></row>' * 50_000
    members["xl/worksheets/sheet1.xml"] = b"<worksheet><sheetData>" + rows + b"</sheetData></worksheet>"
    members["xl/sharedStrings.xml"] = b"<sst><si><t>" + b"a" * 2**20 + b"</t></si></sst>"
    return zipped(members)


def huge_tar():
    header = tarfile.TarInfo("a.csv")
    header.size = 128 * len(BLOCK)
    return gzip.compress(header.tobuf()) + gzip.compress(BLOCK) * 128


def refusals_under_the_cap(calls):
    resource.setrlimit(resource.RLIMIT_AS, (CAP, CAP))
    messages = []
    for arguments in calls:
        with pytest.raises(CommandError) as refusal:
            call_command(*arguments)
        messages.append(str(refusal.value))
    return messages


def test_each_is_refused_with_its_limit_and_stores_nothing(installation):
    site = installation
    site.env.update(OPENBLAS_NUM_THREADS="1", MALLOC_ARENA_MAX="2")
    secret = site.file("private", ".txt")
    entity = f'<!DOCTYPE a [<!ENTITY e SYSTEM "{secret.as_uri()}">]><TEI><text>&e;</text></TEI>'
    sparse = site.file("", ".csv")
    with sparse.open("wb") as file:
        file.truncate(2**31)
    cases = [
        ("import_frames", site.file(gzip.compress(BLOCK) * 256, ".csv.gz"), "200 times its size"),
        ("import_frames", site.file(zipped({f"{n}.csv": BLOCK for n in range(6)}), ".zip"), "200 times"),
        ("import_frames", site.file(huge_tar(), ".tar.gz"), "200 times its size"),
        ("import_frames", sparse, "larger than 1 GB"),
        ("import_frames", site.file(workbook("A1", "AZ1048576"), ".xlsx"), "too many cells"),
        ("import_frames", site.file(one_text_everywhere(), ".xlsx"), "too many cells"),
        ("import_frames", site.file("<a>" * 10**7, ".xml"), "more than 200 deep"),
        ("import_frames", site.file(entity, ".xml"), "declares an entity"),
        ("import_tales", site.file("<TEI>" * 10**7, ".xml"), "more than 200 deep"),
        ("import_tales", site.file(entity, ".xml"), "EntitiesForbidden"),
        ("import_tales", site.file(json.dumps({"id": "a", "text": "a " * 10**6}), ".jsonl"), "500"),
    ]
    calls = [(command, str(path)) for command, path, _ in cases]
    messages = site.call(refusals_under_the_cap, calls)
    for (_, path, limit), message in zip(cases, messages, strict=True):
        assert message.startswith(str(path))
        assert limit in message
    assert site.query("SELECT 1 FROM annotation_verb UNION SELECT 1 FROM motifs_tale") == []


def test_an_archive_writes_nothing_under_its_members_names(installation):
    target = installation.folder / "escaped.csv"
    archive = installation.file(zipped({"../escaped.csv": FRAMES, str(target): FRAMES}), ".zip")
    installation.run("import_frames", archive)
    assert not list(installation.folder.parent.rglob("escaped.csv"))
