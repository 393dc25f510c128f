import zipfile

import pytest
from django.core.management import CommandError

from annotation import lexicon
from annotation.dictionary.build import lexicon_release
from annotation.dictionary.exchange import exporting
from annotation.models import Release, Sentence
from crowd.models import Item
from tests.annotation.dictionary.samples import event_id, exported, results
from tests.support.app import SENTENCES


def test_the_lexicon_loads_once_and_exports_its_rows(db, django_assert_max_num_queries, monkeypatch):
    sample = lexicon.senses()[::25]
    monkeypatch.setattr(lexicon, "senses", lambda *_: sample)
    assert {row["language"] for row in lexicon.rows()} == {"ja", "en"}
    lexicon_release.load()
    with django_assert_max_num_queries(1):
        assert lexicon_release.load().link.get_absolute_url() == "/dictionary/0/"
    export = exporting.export(Release.objects.get())
    for row, expected in zip(export.rows, lexicon.rows(), strict=True):
        assert expected.items() <= dict(zip(export.columns, row, strict=True)).items()


def test_the_button_loads_it_and_every_page_says_model_labelled(app, admin, small_lexicon):
    assert "Load the starter lexicon" in admin.get("/dictionary/").text
    admin.post("/dictionary/lexicon/")
    app.settle()
    assert "Load the starter lexicon" not in admin.get("/dictionary/").text
    pk = event_id(admin, "先生が生徒を褒める", "lexicon")
    for path in (
        "",
        "0/",
        "0/events/",
        f"0/events/{pk}/",
        "0/coverage/",
        "0/difference/",
        "0/quality/",
        "0/share/",
    ):
        assert "Model-labelled" in admin.get(f"/dictionary/{path}").text, path
    for path in ("entries/", "events/", f"events/{pk}/", f"events/{pk}/similar/", "coverage/"):
        assert {row["source"] for row in results(admin, f"lexicon/{path}")} == {"model-labelled"}
    assert {row["uncertainty"] for row in results(admin, "0/entries/")} == {None}
    for layout in ("long", "wide", "events", "coverage"):
        rows = app.table("export_dictionary", "--release", "lexicon", "--layout", layout)
        assert {row["source"] for row in rows} == {"model-labelled"}
    with zipfile.ZipFile(exported(app, "--release", "lexicon", suffix=".zip")) as bundle:
        assert b"**Model-labelled.**" in bundle.read("README.md")
        assert b"model-labelled" in bundle.read("CITATION.cff")


@pytest.mark.parametrize("kind", ["lexicon", "imported"])
def test_its_sentences_stay_out_of_the_crowds_work(app, admin, small_lexicon, kind):
    assert admin.post("/api/v1/releases/load-lexicon/").status_code == 202
    app.settle()
    if kind == "imported":
        app.run("import_dictionary", exported(app, "--release", 0))
    assert app.table("export_sentences") == []
    assert admin.get("/api/v1/releases/latest/").status_code == 404
    with pytest.raises(CommandError, match="no release yet from a crowd"):
        app.table("export_dictionary")
    assert admin.post(f"/sentences/{Sentence.everywhere.last().pk}/exclude/").status_code == 404

    app.sentences()  # One of them has the text of a sentence in the lexicon.
    app.worker(app.publish(answers=1)).work()
    app.settle()
    assert {row["sentence"] for row in app.table("export_tasks", "c")} == set(SENTENCES)
    rows = app.table("export_dictionary")
    assert (len(rows), {row["source"] for row in rows}) == (4, {"crowd"})
    latest = admin.get("/api/v1/releases/latest/").json()
    assert (latest["number"], latest["model_labelled"]) == (1 if kind == "lexicon" else 2, False)
    assert "Model-labelled" in admin.get(f"/dictionary/{latest['number']}/difference/?against=0").text


def test_an_older_edition_is_pointed_out_until_it_is_replaced(app, admin, small_lexicon):
    assert app.table("export_dictionary", "--release", "lexicon")
    del small_lexicon[1:]
    assert "has a newer lexicon" in admin.get("/dictionary/").text
    admin.post("/dictionary/lexicon/")
    app.settle()
    assert "has a newer lexicon" not in admin.get("/dictionary/").text


def test_a_release_shows_how_often_its_crowd_agreed_with_the_lexicon(app, admin):
    app.run("generate_sentences", "--verbs", app.file("heat\n温める", ".txt"))
    app.publish(features="temperature", answers=1)
    tasks = app.table("export_tasks", "c")
    labels = {"soup": "increase", "スープ": "decrease", "cook": "not_applicable", "母": "increase"}
    app.import_answers(
        [(task["task"], "w", labels[task["word"]]) for task in tasks if task["word"] in labels]
    )
    app.run("aggregate", "--method", "majority")
    found = admin.get("/api/v1/releases/latest/lexicon-agreement/").json()
    assert {name: (share["agreed"], share["entries"]) for name, share in found.items()} == {
        "overall": (2, 4),
        "lexicon_changes": (1, 2),
        "crowd_changes": (1, 3),
    }
    assert "1 / 3" in admin.get("/dictionary/1/quality/").text


def test_a_release_of_other_sentences_shows_no_agreement(admin, shared):
    assert "Agreement with" not in admin.get("/dictionary/1/quality/").text
    assert admin.get("/api/v1/releases/1/lexicon-agreement/").status_code == 404


def test_a_new_edition_replaces_the_old_and_leaves_nothing_of_it(app, small_lexicon):
    items = Item.objects.count()
    app.run("import_dictionary", "--lexicon")
    del small_lexicon[1:]
    app.run("import_dictionary", "--lexicon")
    assert [(release.number, release.sentence_count) for release in Release.objects.all()] == [(0, 1)]
    assert Item.objects.count() == items + 1 + len(small_lexicon[0].participants)
