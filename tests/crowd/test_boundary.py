"""The crowd knows nothing of case frames. The import contracts check imports, and this checks the rest."""

import re
from pathlib import Path

import pytest
from django.urls import get_resolver

from crowd.models import Question
from tests.support.app import careful, known_answer

ROOT = Path(__file__).parents[2]
FILES = [
    path
    for path in [*ROOT.glob("crowd/**/*.py"), *ROOT.glob("templates/crowd/*")]
    if "migrations" not in path.parts
]
WORDS = (
    r"\bannotation[/.]|feature|case.frame|predicate|increase|decrease|no.change|not.applicable|増える|減る"
)


def found(pattern):
    return [
        (path.name, word) for path in FILES for word in re.findall(pattern, path.read_text("utf-8"), re.I)
    ]


def test_it_has_none_of_annotations_words_or_templates():
    assert len(FILES) > 50
    assert found(WORDS) == []


def test_it_names_none_of_annotations_routes():
    theirs = {name for name in get_resolver("annotation.urls").reverse_dict if isinstance(name, str)}
    named = found(r"""(?:\{% url |reverse\(|redirect\(|\bto=)["']([\w:-]+)""")
    assert "sentences" in theirs and ("work.html", "api:lease") in named
    assert [(file, name) for file, name in named if name in theirs] == []


@pytest.mark.parametrize(("confused", "stopped"), [([0, 1, 2, 3], ""), ([], "gold")])
def test_a_question_says_which_wrong_answers_are_excused(app, paid, confused, stopped):
    Question.objects.update(confused=confused)
    app.terms(visit_length=40, gold_rate=50, on_sameness="nothing")

    def always_wrong(question):
        right = known_answer(question)
        return ("decrease" if right == "increase" else "increase") if right else careful(question)

    app.worker(paid).work(always_wrong)
    assert app.campaign().enrollments.get().stopped == stopped


def test_a_question_says_how_its_labels_are_spelt(app, paid):
    Question.objects.filter(key="joy").update(spellings={"decrease": "down"})
    task = next(row["task"] for row in app.table("export_tasks", "c") if row["feature"] == "joy")
    app.import_answers([(task, "ann", "Down")])
    assert [row["label"] for row in app.table("export_answers", "c")] == ["decrease"]
