import csv

import pytest
from django.core.management import CommandError

from tests.support.app import App, answers_csv

ANSWERS = [
    ("007", "a", "cat"),
    ("007", "b", "cat"),
    ("007", "c", "dog"),
    ("NA", "a", "dog"),
    ("NA", "b", "dog"),
]


@pytest.fixture
def command(tmp_path):
    """Without the `db` fixture any query fails the test."""
    return App(tmp_path)


@pytest.mark.parametrize("method", ["glad", "calibrated", "dawid-skene", "majority"])
def test_labels_and_probabilities_keep_the_ids_as_typed(command, method):
    rows = command.table("infer", command.file(answers_csv(ANSWERS)), "--method", method)
    assert {row["task"]: row["label"] for row in rows} == {"007": "cat", "NA": "dog"}
    assert [float(row["p_cat"]) + float(row["p_dog"]) for row in rows] == pytest.approx([1, 1])


@pytest.mark.parametrize(
    "text",
    [
        "task,a,b,c\n007,cat,cat,dog\nNA,dog,dog,\n",
        answers_csv(ANSWERS).replace("worker", "performer"),
        answers_csv(ANSWERS + ANSWERS[:2]),
        answers_csv(ANSWERS).replace("007,b,cat", "００７,ｂ,ｃａｔ"),
    ],
)
def test_other_layouts_give_the_same_result(command, text):
    assert command.table("infer", command.file(text)) == command.table(
        "infer", command.file(answers_csv(ANSWERS))
    )


def test_repeats_are_reported(command):
    assert "2 repeated answers" in command.run(
        "infer", command.file(answers_csv(ANSWERS + ANSWERS[:2])), "-o", command.file("")
    )


@pytest.mark.parametrize("header", ["task,who,label", "task,who,what"])
def test_a_misnamed_column_is_not_taken_for_a_worker(command, header):
    with pytest.raises(CommandError, match="row 1: The header lacks worker"):
        command.table("infer", command.file(answers_csv(ANSWERS).replace("task,worker,label", header)))


def test_feature_answers_have_four_classes_however_they_are_typed(command):
    (row,) = command.table("infer", command.file(answers_csv([(1, "a", "Increase"), (1, "b", "増える")])))
    assert row["label"] == "increase"
    assert [name for name in row if name.startswith("p_")] == [
        "p_increase",
        "p_decrease",
        "p_no_change",
        "p_not_applicable",
    ]


def test_given_classes_are_enforced(command):
    file = command.file(answers_csv(ANSWERS))
    assert "p_bird" in command.table("infer", file, "--classes", "cat,dog,bird")[0]
    with pytest.raises(CommandError, match="row 4: The label “dog”"):
        command.table("infer", file, "--classes", "cat,bird")


@pytest.mark.parametrize(
    ("rows", "arguments"),
    [(15_000, ["infer"]), (15_000, ["replay"]), (600, ["infer", "--method", "dawid-skene"])],
)
def test_free_text_for_labels_gets_a_message(command, rows, arguments):
    file = command.file(answers_csv([(row, row, f"text {row}") for row in range(rows)]))
    with pytest.raises(CommandError, match=f"{rows:,} classes .* too many"):
        command.table(arguments[0], file, *arguments[1:])


def test_replay_stops_clear_tasks_and_spends_on_doubtful_ones(command):
    clear = [(task, worker, "ab"[task % 2]) for task in range(100) for worker in range(10)]
    doubtful = [("doubt", worker, "ab"[worker % 2]) for worker in range(10)]
    rows = command.table("replay", command.file(answers_csv(clear + doubtful)), "--max-answers", 8)
    assert all(
        row["label"] == "ab"[int(row["task"]) % 2] and int(row["answers"]) <= 3
        for row in rows
        if row["task"] != "doubt"
    )
    assert max(int(row["answers"]) for row in rows) <= 8


def test_glad_on_the_public_sets(command, shared_data):
    accuracies = []
    for folder in sorted((shared_data / "crowd").iterdir()):
        output = command.file("")
        assert "fit converged" in command.run("infer", folder / "answers.csv", "-o", output)
        labels = {
            row["task"]: row["label"] for row in csv.DictReader(output.read_text("utf-8-sig").splitlines())
        }
        truth = [
            row for row in csv.reader((folder / "truth.csv").read_text().splitlines()) if row[0] in labels
        ]
        accuracies.append(sum(labels[task] == label for task, label in truth) / len(truth))
    assert len(accuracies) == 11
    assert sum(accuracies) / 11 >= 0.825
