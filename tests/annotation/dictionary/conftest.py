import pytest

from annotation import lexicon
from tests.annotation.dictionary.samples import SHARED


@pytest.fixture
def shared(app):
    """Release 1, imported."""
    app.run("import_dictionary", app.file(SHARED))


@pytest.fixture
def crowd(app):
    """Release 1, from three workers who split on each entry of 弟 and agree on the others."""
    app.sentences()
    app.publish(features="joy,pain")
    rows = [
        (task["task"], worker, label)
        for task in app.table("export_tasks", "c")
        for worker, label in zip(
            "abc",
            ("decrease", "decrease", "no_change") if task["word"] == "弟" else ["increase"] * 3,
            strict=True,
        )
    ]
    app.import_answers(rows)
    app.run("aggregate")
    return rows


@pytest.fixture
def small_lexicon(monkeypatch):
    senses = [sense for sense in lexicon.senses() if sense.verb in ("褒める", "叱る", "励ます")]
    monkeypatch.setattr(lexicon, "senses", lambda *_: senses)
    return senses
