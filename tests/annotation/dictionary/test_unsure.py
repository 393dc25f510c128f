"""An entry that is short of answers or split is nowhere sure, whatever its probability."""

import io
from importlib import import_module

import numpy as np
import pytest
from django.apps import apps

from annotation.dictionary.query import arrays
from annotation.models import Entry
from tests.annotation.dictionary.samples import HEADER, event_id, exported, results
from tests.support.app import downloaded

VOTES = {"先生": (10, 0), "生徒": (6, 4), "兄": (8, 2), "弟": (5, 0)}
UNSURE = {"生徒", "弟"}


def unsure(rows):
    return {row["word"] for row in rows if row["unsure"] in ("yes", True)}


def collect(app, votes, quota):
    app.sentences()
    app.publish(answers=quota)
    app.import_answers(
        (task["task"], worker, label)
        for task in app.table("export_tasks", "c")
        for worker, label in enumerate(np.repeat(["increase", "no_change"], votes[task["word"]]))
    )
    app.run("aggregate")


@pytest.fixture
def split(app):
    collect(app, VOTES, 10)


def test_the_probabilities_stay_and_every_view_says_unsure(app, admin, split):
    rows, listed = app.table("export_dictionary"), results(admin, "1/entries/?order=strongest")
    assert min(float(row["increase"]) for row in rows) > 0.9
    assert unsure(rows) == unsure(listed) == UNSURE
    assert [(row["word"], row["uncertainty"]) for row in listed[2:]] == [("弟", 0.142857), ("生徒", 0.4)]
    assert admin.get("/dictionary/1/").text.count(">Unsure<") == 2
    assert (
        admin.get(f"/dictionary/1/events/{event_id(admin, '兄が弟を叩く')}/").text.count(" unsure heat") == 1
    )
    coverage = downloaded(admin.get("/api/v1/releases/1/export/coverage/csv/"))
    assert {row["feature"]: row["unsure"] for row in coverage}["joy"] == "2"
    assert [row["unsure"] for row in app.table("export_dictionary", "--layout", "wide")] == ["wo_joy"] * 2


@pytest.mark.parametrize(("case", "mark"), [("wo", "yes"), ("ga", "no")])
def test_a_search_scores_an_unsure_effect_low(admin, split, case, mark):
    found = downloaded(admin.get(f"/api/v1/releases/1/export/events/csv/?effect={case}:joy:increase"))
    assert [(row["unsure"], float(row["score"]) < 0.9) for row in found] == [(mark, mark == "yes")] * 2
    assert {row["unsure_effects"] for row in found} == {"wo:joy:increase"}


@pytest.mark.parametrize(
    ("quota", "votes", "expected"),
    [
        (1, [(1, 0), (2, 0), (3, 0), (2, 1)], {"先生", "生徒", "弟"}),
        (4, [(5, 5), (7, 3), (3, 1), (3, 0)], {"先生", "生徒", "弟"}),
    ],
)
def test_what_counts_as_few_or_split(app, quota, votes, expected):
    collect(app, dict(zip(VOTES, votes, strict=True)), quota)
    app.run("aggregate", "--method", "calibrated")
    assert unsure(app.table("export_dictionary", "--release", 1)) == expected
    assert unsure(app.table("export_dictionary", "--release", 2)) >= expected


@pytest.mark.parametrize(("layout", "suffix"), [("long", ".csv"), ("wide", ".jsonl"), ("", ".zip")])
def test_the_doubt_survives_an_export(app, split, layout, suffix):
    app.run("import_dictionary", exported(app, *(["--layout", layout] if layout else []), suffix=suffix))
    assert unsure(app.table("export_dictionary", "--release", 2)) == UNSURE


def test_the_matrix_marks_the_unsure(app, split):
    matrix = np.load(io.BytesIO(np.load(exported(app, suffix=".zip"))["matrix.npz"]))
    assert matrix["unsure"].tolist() == [[False, True, False]] * 2
    assert (matrix["sources"].tolist(), matrix["source"].tolist()) == (["crowd"], [[0, 0, -1]] * 2)


def test_a_table_without_the_column_is_judged_by_its_counts(app):
    table = f"""votes_increase,votes_decrease,{HEADER}6,4,犬が走る,走る,ga,犬,joy,0.98,0.02,0,0,10
,,猫が走る,走る,ga,猫,joy,0.98,0.02,0,0,1
,,馬が走る,走る,ga,馬,joy,0.98,0.02,0,0,
"""
    app.run("import_dictionary", app.file(table))
    assert unsure(app.table("export_dictionary", "--release", 1)) == {"犬", "猫"}


def test_the_upgrade_finds_the_short_entries_of_a_stored_release(app, admin, split):
    Entry.objects.update(doubted=False)
    import_module("annotation.migrations.0005_unsure_entries").describe_releases(apps, None)
    arrays._load.cache_clear()
    assert unsure(app.table("export_dictionary")) == unsure(results(admin, "1/entries/")) == UNSURE
