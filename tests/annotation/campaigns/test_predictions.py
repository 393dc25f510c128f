import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import CommandError

from annotation import lexicon
from annotation.changes import CHANGES
from crowd.answers import answer_arrays
from crowd.campaigns import adaptive
from crowd.models import Allocation, Assignment, Prediction, Task
from kataribe.core.jobs.progress import SILENT


@pytest.fixture
def tasks(app):
    app.sentences()
    app.publish("--adaptive", answers=10)
    return app.table("export_tasks", "c")


def stored():
    return [pytest.approx(each.probabilities) for each in Prediction.objects.order_by("pk")]


def test_labels_and_probabilities_replace_each_other_and_are_no_answers(app, tasks):
    first = tasks[0]
    app.run("import_predictions", "c", app.file(f"task,label,confidence\n{first['task']},減る,70%\n"))
    assert stored() == [[0.1, 0.7, 0.1, 0.1]]
    text = "sentence,word,feature,p_increase,p_no_change\n{sentence},{word},joy,0.8,0.2\n".format(**first)
    app.run("import_predictions", "c", app.file(text))
    assert stored() == [[0.8, 0, 0.2, 0]]
    app.settle()
    assert not Assignment.objects.exists()
    assert app.table("export_tasks", "c") == tasks


@pytest.mark.parametrize(
    ("cells", "fault"),
    [("up,,", "none of"), ("increase,90,", "not a probability"), (",,0.5", "add up to 0.5")],
)
def test_a_fault_stores_nothing(app, tasks, cells, fault):
    text = f"task,label,confidence,increase\n{tasks[0]['task']},increase,,\n{tasks[1]['task']},{cells}\n"
    with pytest.raises(CommandError, match=fault):
        app.run("import_predictions", "c", app.file(text))
    assert not stored()


def test_the_page_and_the_api_report_agreement(app, admin, tasks):
    page = f"/campaigns/{app.campaign().pk}/predictions/"
    text = "task,label\n" + "".join(f"{row['task']},increase\n" for row in tasks)
    admin.post(page, {"upload": SimpleUploadedFile("p.csv", text.encode())})
    app.settle()
    assert "0 / 0" in admin.get(page).text
    app.import_answers(zip([row["task"] for row in tasks[:3]], "aaa", CHANGES, strict=False))
    assert "<td>1 / 3</td><td>1 / 2</td>" in admin.get(page).text
    assert admin.get(f"/api/v1{page}agreement/").json() == [
        {"feature": "joy", "predictions": 4, "compared": 3, "agreed": 1, "changes": 2, "changes_agreed": 1}
    ]


def test_the_lexicon_fills_only_the_gaps(app, admin, tasks):
    app.run("import_predictions", "c", app.file(f"task,label\n{tasks[0]['task']},na\n"))
    admin.post(f"/campaigns/{app.campaign().pk}/predictions/", {"lexicon": ""})
    app.settle()
    own, *others = Prediction.objects.order_by("pk")
    assert own.probabilities == [0, 0, 0, 1]
    argument = others[0].task.item.argument
    label = lexicon.senses("ja", argument.sentence.verb)[0].label(argument.case, "joy")
    assert others[0].probabilities[CHANGES.index(label)] >= 0.7


def test_a_pass_reads_only_changed_tasks_and_their_neighbours(app, tasks, monkeypatch):
    ids = [int(row["task"]) for row in tasks]
    app.import_answers(
        [(task, who, label) for task in ids for who, label in zip("abc", CHANGES, strict=False)]
    )
    app.settle()
    read, whole = [], answer_arrays.read_answers
    monkeypatch.setattr(adaptive, "WINDOW", 2)
    monkeypatch.setattr(
        answer_arrays, "read_answers", lambda ids, *rest: read.append(list(ids)) or whole(ids, *rest)
    )
    adaptive.reallocate(app.campaign(), SILENT)
    assert not read
    app.import_answers([(ids[2], "d", "increase")])
    assert read[0] == ids[1:3]
    assert list(Task.objects.order_by("pk").values_list("quota", flat=True)) == [4, 4, 5, 4]


def test_judging_every_task_again_takes_a_window_an_update(app, tasks, monkeypatch):
    ids = [int(row["task"]) for row in tasks]
    app.import_answers([(task, who, "increase") for task in ids for who in "abc"])
    monkeypatch.setattr(adaptive, "WINDOW", 3)
    Task.objects.update(quota=9)
    Allocation.objects.update(basis=[], seen=0)
    quotas = Task.objects.order_by("pk").values_list("quota", flat=True)
    assert (adaptive.reallocate(app.campaign(), SILENT), list(quotas.all())) == (False, [3, 3, 3, 9])
    assert (adaptive.reallocate(app.campaign(), SILENT), list(quotas.all())) == (True, [3, 3, 3, 3])
