"""Downloading the index from a stand-in for its public source."""

import hashlib

import pytest
from django.core.management import CommandError

from motifs.index import download
from motifs.models import Motif
from tests.motifs.helpers import CONTENTS, INDEX

SERVED = {"tmi-cleaned.txt": INDEX.encode(), "tmi-index.txt": CONTENTS.encode()}


def test_the_published_files_pass_their_checksums_and_import(installation, loopback, shared_data):
    address = loopback(lambda path, body: (200, (shared_data / "motifs" / path.lstrip("/")).read_bytes()))
    installation.env["KATARIBE_TMI_URL"] = address
    installation.run("import_tmi")
    captions = dict(installation.query("SELECT code, caption FROM motifs_motif"))
    assert len(captions) > 46_000
    assert captions["K1021"].startswith("The tail fisher") and captions["K"].lower() == "deceptions"


@pytest.mark.parametrize(
    ("second", "reason"),
    [((404, b""), "Not Found"), ((200, CONTENTS.encode()[:-9]), "checksum"), ((200, b"<html>"), "checksum")],
)
def test_a_download_that_fails_halfway_stores_nothing(app, loopback, monkeypatch, second, reason):
    replies = {"/tmi-cleaned.txt": (200, SERVED["tmi-cleaned.txt"]), "/tmi-index.txt": second}
    monkeypatch.setenv("KATARIBE_TMI_URL", loopback(lambda path, body: replies[path]))
    monkeypatch.setattr(
        download, "FILES", {name: hashlib.sha256(SERVED[name]).hexdigest() for name in SERVED}
    )
    with pytest.raises(CommandError, match=reason):
        app.run("import_tmi")
    assert not Motif.objects.exists()
    replies["/tmi-index.txt"] = 200, SERVED["tmi-index.txt"]
    app.run("import_tmi")
    assert Motif.objects.get(pk="F51").caption == "Sky-rope."
