"""Each answer and entry says where it came from, and no shared export says who gave it."""

import pytest
from django.core.management import CommandError

from annotation.models import Release
from crowd.models import Task, Worker
from crowd.quality import settling
from tests.annotation.dictionary.samples import exported, results
from tests.support.app import downloaded

SOURCES = {"先生": "crowd", "生徒": "crowd model-labelled", "兄": "simulated lab A", "弟": "settled"}


@pytest.fixture
def tasks(app):
    app.sentences()
    app.publish()
    return {row["word"]: row["task"] for row in app.table("export_tasks", "c")}


def bring(app, tasks, *rows, name="c"):
    lines = "".join(f"{tasks[word]},{worker},increase,{source}\n" for word, worker, source in rows)
    return app.run("import_answers", name, app.file("task,worker,label,source\n" + lines))


def sources(rows):
    return {row["word"]: row["source"] for row in rows}


@pytest.fixture
def mixed(app, tasks):
    bring(app, tasks, ("先生", "A1B2", ""), ("生徒", "A1B2", "crowd"), ("生徒", "llm", "Model-labeled"))
    bring(app, tasks, ("兄", "A1B2", "simulated"), ("兄", "C3D4", "lab A"))
    settling.settle(Task.objects.get(pk=tasks["弟"]), 1)
    app.run("aggregate")


def test_every_view_of_an_entry_names_its_own_sources(app, admin, mixed):
    assert sources(app.table("export_dictionary")) == sources(results(admin, "1/entries/")) == SOURCES
    assert Release.objects.get().marks == ["Simulated", "Model-labelled"]
    for layout in ("wide", "events"):
        found = {row["source"] for row in app.table("export_dictionary", "--layout", layout)}
        assert found == {"crowd model-labelled", "settled simulated lab A"}
    workers = app.table("export_dictionary", "--layout", "workers", "--names")
    expected = {"A1B2": "crowd simulated", "llm": "model-labelled", "C3D4": "lab A"}
    assert {row["worker"]: row["source"] for row in workers} == expected


@pytest.mark.parametrize(("layout", "suffix"), [("long", ".tsv"), ("wide", ".csv"), ("", ".zip")])
def test_an_entrys_sources_survive_an_export(app, mixed, layout, suffix):
    app.run("import_dictionary", exported(app, *(["--layout", layout] if layout else []), suffix=suffix))
    assert sources(app.table("export_dictionary", "--release", 2)) == SOURCES


def test_an_answers_source_survives_an_export(app, mixed):
    def answers(name):
        return sorted(
            (row["word"], row["worker"], row["source"]) for row in app.table("export_answers", name)
        )

    app.run("export_answers", "c", "-o", file := app.file(""))
    app.publish(name="copy")
    app.run("import_answers", "copy", file)
    assert answers("copy") == answers("c")
    assert [row[2] for row in answers("c")].count("crowd") == 2


def test_real_answers_under_a_simulated_name_are_the_crowds(app, tasks):
    bring(app, tasks, ("先生", "a", "simulated"))
    bring(app, tasks, ("生徒", "a", ""))
    assert sources(app.table("export_answers", "c")) == {"先生": "simulated", "生徒": "crowd"}


def test_importing_again_gives_a_stored_answer_the_source_that_it_lacked(app, tasks):
    bring(app, tasks, ("先生", "a", ""), ("生徒", "a", ""))
    assert "1 stored answers were given" in bring(app, tasks, ("先生", "a", "model-labelled"))
    assert "were given" not in bring(app, tasks, ("先生", "a", "model-labelled"), ("先生", "a", ""))
    assert sources(app.table("export_answers", "c")) == {"先生": "model-labelled", "生徒": "crowd"}


def test_a_source_column_that_holds_something_else_is_refused(app, tasks):
    with pytest.raises(CommandError, match="row 102: The column “source” names over 100"):
        bring(app, tasks, *(("弟", number, f"page {number}") for number in range(200)))
    assert not Worker.objects.exists()


def test_a_models_label_does_not_pass_for_an_admins_gold(app, tasks):
    file = app.file(f"task,label,source\n{tasks['弟']},increase,model-labelled\n")
    with pytest.raises(CommandError, match="row 2: Gold is an admin's answer"):
        app.run("import_answers", "c", file, "--gold")


def test_a_task_settled_before_any_answer_has_a_sure_entry(app, admin, tasks):
    settling.settle(Task.objects.get(pk=tasks["弟"]), 1)
    app.run("aggregate")
    (row,) = app.table("export_dictionary")
    assert [row[name] for name in ("decrease", "answers", "source", "unsure")] == [
        "1.0",
        "0",
        "settled",
        "no",
    ]
    for tab in ("", "coverage/", "quality/", "bundle.zip"):
        assert admin.get(f"/dictionary/1/{tab}").status_code == 200


def test_shared_exports_hold_pseudonyms_that_import_back_as_the_same_people(app, admin, mixed):
    pk, names = app.campaign().pk, {"A1B2", "C3D4", "llm"}
    urls = [f"/campaigns/{pk}/{{}}answers.csv", "/dictionary/1/{}workers.csv"]
    urls += [f"/api/v1/campaigns/{pk}/export/{{}}answers/csv/", "/api/v1/releases/1/export/{}workers/csv/"]
    shown = {row["worker"] for row in app.table("export_answers", "c")}
    assert len(shown - names) == 3
    for url in urls:
        assert {row["worker"] for row in downloaded(admin.get(url.format("")))} == shown
        assert {row["worker"] for row in downloaded(admin.get(url.format("named-")))} == names
    app.run("export_answers", "c", "-o", file := app.file(""))
    assert ("0 were new" in app.run("import_answers", "c", file), Worker.objects.count()) == (True, 3)
