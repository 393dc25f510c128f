"""Real models and hanging servers, as the pages and their jobs meet them."""

import re
import shutil
import threading

import pytest

from motifs.suggestions import engine
from tests.motifs.helpers import API, BEAR, INDEX, add_tales, jsonl, tale
from tests.support.processes import eventually

TALES = [
    {"id": "ja", "language": "ja", "text": "なくした指輪が、魚のおなかの中から見つかりました。"},
    {"id": "fa", "language": "fa", "text": "انگشتر گمشده در شکم یک ماهی پیدا شد."},
    {"id": "nl", "language": "nl", "text": "De verloren ring werd in de buik van een vis teruggevonden."},
]


@pytest.fixture
def site(app, settings, tmp_path):
    """An installation with an index and no models yet."""
    settings.KATARIBE_HOME = tmp_path
    engine.encoders_named.cache_clear()
    app.run("import_tmi", app.file(INDEX, ".txt"))
    yield app
    engine.encoders_named.cache_clear()


def badges(admin):
    return re.findall(r'class="badge \w+">\s*(.*?)\s*</span>', admin.get("/motifs/languages/").text)


def test_the_multilingual_model_reads_tales_without_a_translation(site, admin, both):
    for encoder in both:
        copy = site.folder / "models" / encoder.files.home.name
        shutil.copytree(encoder.files.home, copy, ignore=shutil.ignore_patterns("*sqlite3*", "loaded-*"))
    add_tales(site, *TALES)
    job = admin.post("/motifs/suggest/", {"method": "hybrid", "top": 5}).url
    site.settle()
    assert "Tales with new suggestions: 3." in admin.get(job).text
    assert [tale(each["id"]).suggestions.get(rank=1).motif_id for each in TALES] == ["N211.1"] * 3
    assert badges(admin) == ["Ready", "Ready"]


def test_a_model_is_ready_only_once_it_has_run(site, admin, folder):
    def set_up():
        job = admin.post("/motifs/languages/prepare/").url
        site.settle()
        return admin.get(job).text

    models = {"english_model": str(folder), "multilingual_model": "none"}
    admin.patch(f"{API}settings/", models, "application/json")
    assert badges(admin) == ["Not ready", "Turned off"]
    assert "The models are ready" in set_up()
    assert badges(admin) == ["Ready", "Turned off"]
    (folder / "tokenizer.json").write_text("{}")
    assert badges(admin) == ["Not ready", "Turned off"]
    assert "cannot be loaded" in set_up()
    assert badges(admin) == ["Not ready", "Turned off"]
    assert "cannot be loaded" in admin.get("/motifs/languages/").text
    add_tales(site, {"id": "bear", "text": BEAR})
    assert "Tales with new suggestions: 1." in site.run("suggest_motifs")


def test_a_job_is_cancelled_while_its_translator_hangs(installation, loopback):
    asked, released = threading.Event(), threading.Event()

    def hang(path, body):
        asked.set()
        released.wait()
        return 503, b""

    installation.run("import_tales", installation.file(jsonl(*TALES), ".jsonl"))
    token, server = installation.admin_token(), installation.serve()
    settings = {"translator": "libretranslate", "translator_address": loopback(hang)}
    server.call("PATCH", f"{API}settings/", token, json=settings).raise_for_status()
    try:
        job = f"/api/v1/jobs/{server.call('POST', f'{API}translations/', token).json()['id']}/"
        eventually(asked.is_set)
        server.call("POST", f"{job}cancel/", token).raise_for_status()
        eventually(lambda: server.call("GET", job, token).json()["state"] == "cancelled", seconds=30)
    finally:
        released.set()
