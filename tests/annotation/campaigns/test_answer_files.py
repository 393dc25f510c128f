import json
import unicodedata

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import CommandError

from crowd.models import Worker
from tests.support.app import SENTENCES, answers_csv, downloaded


@pytest.fixture
def tasks(app):
    app.sentences()
    app.publish()
    return [row["task"] for row in app.table("export_tasks", "c")]


def triples(app, name="c"):
    return sorted(
        (row["sentence"], row["case"], row["worker"], row["label"])
        for row in app.table("export_answers", name, "--names")
    )


def test_labels_as_people_type_them(app, admin, tasks):
    rows = zip(tasks, ["007"] * 4, ["Increase", "減る", "no change", "N/A"], strict=True)
    admin.post(
        f"/campaigns/{app.campaign().pk}/import/",
        {"upload": SimpleUploadedFile("a.csv", answers_csv(rows).encode("cp932"))},
    )
    app.settle()
    exported = downloaded(admin.get(f"/campaigns/{app.campaign().pk}/named-answers.csv"))
    assert [(row["worker"], row["label"]) for row in exported] == [
        ("007", label) for label in ("increase", "decrease", "no_change", "not_applicable")
    ]


@pytest.mark.parametrize("suffix", [".csv", ".jsonl"])
def test_an_export_imports_back_and_adds_nothing(app, tasks, suffix):
    app.worker(app.campaign().invite).work()
    app.import_answers([(tasks[0], "=cmd()", "decrease")])
    file = app.file("", suffix)
    app.run("export_answers", "c", "-o", file)
    assert "5 answers; 0 were new" in app.run("import_answers", "c", file)
    app.publish(name="copy", features="pain,joy")
    app.run("import_answers", "copy", file)
    assert triples(app, "copy") == triples(app)
    assert Worker.objects.count() == 2


@pytest.mark.parametrize(
    ("task", "worker", "label", "message"),
    [
        (None, "b", "maybe", "row 3: The label “maybe” is none of: increase"),
        (99999, "b", "increase", "row 3: This campaign has no task “99999”"),
        (None, "", "increase", "row 3: The column “worker” is empty"),
        (None, "a", "decrease", "row 3: “a” answers this task differently in row 2"),
    ],
)
def test_a_faulty_row_stores_nothing(app, tasks, task, worker, label, message):
    with pytest.raises(CommandError, match=rf"file\d+\.csv, {message}"):
        app.import_answers([(tasks[0], "a", "increase"), (task or tasks[0], worker, label)])
    assert not Worker.objects.exists()


def test_a_stored_answer_is_not_overwritten(app, tasks):
    app.import_answers([(tasks[0], "a", "increase")])
    with pytest.raises(CommandError, match="row 3: “a” already has another answer"):
        app.import_answers([(tasks[1], "a", "increase"), (tasks[0], "a", "decrease")])
    assert len(triples(app)) == 1


def test_imports_may_exceed_the_quota_and_displace_leases(app, tasks):
    worker = app.worker(app.campaign().invite)
    questions = worker.lease()["questions"]
    app.import_answers([(tasks[0], name, "increase") for name in "abcde"])
    assert sorted(worker.answer(questions)) == ["saved", "saved", "saved", "surplus"]
    assert [row["answers"] for row in app.table("export_tasks", "c")] == ["5", "1", "1", "1"]


def test_an_imported_answer_takes_the_place_of_that_workers_lease(app, tasks):
    worker = app.worker(app.campaign().invite)
    worker.lease()
    app.import_answers([(tasks[0], Worker.objects.get().name, "decrease")])
    assert len(worker.lease()["questions"]) == 3


def test_imported_screening_answers_need_no_server(app):
    app.sentences()
    app.publish(screening=True)
    verdicts = {
        row["task"]: "はい" if row["sentence"] == SENTENCES[0] else "no"
        for row in app.table("export_tasks", "c")
    }
    app.import_answers([(task, worker, label) for task, label in verdicts.items() for worker in "abc"])
    assert {row["sentence"] for row in app.table("export_tasks", "c") if row["feature"] == "joy"} == {
        SENTENCES[0]
    }


def test_simulated_answers_stay_marked(app, admin, tasks):
    app.run("import_answers", "c", app.file(f"task,worker,label,source\n{tasks[0]},a,increase,simulated\n"))
    app.run("aggregate")
    for table in (["export_answers", "c"], ["export_dictionary"], ["export_dictionary", "--layout", "wide"]):
        assert app.table(*table)[0]["source"] == "simulated"
    assert "simulated answers" in admin.get("/").text


def test_japanese_headers_and_names_as_a_mac_saves_them(app, tasks):
    table = f"集計\n\nタスク ID;作業者;回答;文;格;特徴\n０;ｗ１;増える;{SENTENCES[0]};ヲ;喜び\n"
    app.run("import_answers", "c", app.file(unicodedata.normalize("NFD", table)))
    assert triples(app) == [(SENTENCES[0], "wo", "w1", "increase")]


def test_a_mistyped_label_does_not_split_the_spellings_of_a_change(app):
    file = app.file(
        answers_csv([(1, "a", "Increase"), (1, "b", "増える"), (2, "a", "減る"), (2, "b", "増えr")])
    )
    with pytest.raises(CommandError, match="row 5: The label “増えr” is none of"):
        app.table("infer", file)


def test_a_task_is_a_number_in_json_lines(app):
    app.sentences()
    app.publish()
    app.import_answers([(app.table("export_tasks", "c")[0]["task"], "007", "increase")])
    app.run("export_answers", "c", "--names", "-o", path := app.file("", ".jsonl"))
    answer = json.loads(path.read_text("utf-8"))
    assert (type(answer["task"]), answer["worker"]) == (int, "007")


def test_a_missing_answer_from_r_is_not_taken_for_not_applicable(app):
    wide = app.file('"task","ann","bo"\n1,"increase",NA\n2,"NA","NA"\n')
    found = [(row["label"], row["answers"]) for row in app.table("infer", wide)]
    assert found == [("increase", "1"), ("not_applicable", "2")]
