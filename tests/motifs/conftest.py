import pytest

from tests.motifs.helpers import BEAR, CONTENTS, INDEX, ROPE, TYPES, Reviewer, add_tales


@pytest.fixture(autouse=True)
def offline(monkeypatch, tmp_path):
    """No test downloads a model, or asks the index's real source."""
    monkeypatch.setenv("KATARIBE_ENGLISH_MODEL", "none")
    monkeypatch.setenv("KATARIBE_MULTILINGUAL_MODEL", "none")
    monkeypatch.setenv("KATARIBE_TMI_URL", (tmp_path / "no-index").as_uri())
    monkeypatch.setenv("KATARIBE_ATU_URL", (tmp_path / "no-catalogue").as_uri())
    monkeypatch.setenv("no_proxy", "127.0.0.1")


@pytest.fixture
def indexed(app):
    app.run("import_tmi", app.file(INDEX, ".txt"), app.file(CONTENTS, ".txt"))
    return app


@pytest.fixture
def stocked(indexed):
    add_tales(indexed, {"id": "rope", "text": ROPE}, {"id": "bear", "text": BEAR})
    return indexed


@pytest.fixture
def archive(indexed):
    """Five tales with fields and labels, of which one is restricted."""
    indexed.run("import_types", indexed.file(TYPES))
    add_tales(
        indexed,
        {"id": "1", "text": ROPE, "place": "Évora", "date": "1951", "motifs": "F51.1; D672", "types": "313"},
        {
            "id": "2",
            "text": ROPE,
            "place": "Évora",
            "date": "May 1958",
            "motifs": "F51; A10; A2",
            "types": "313",
        },
        {
            "id": "3",
            "text": "A hush.",
            "title": "Hush",
            "place": "Hushby",
            "motifs": "D671; D672",
            "restricted": "yes",
        },
        {
            "id": "10",
            "text": BEAR,
            "title": "熊の尾",
            "place": "遠野",
            "motifs": "K1021; F51.2; D672",
            "reel": "7",
        },
        {"id": "11", "text": "Nothing happened.", "title": "<b>Plain</b>"},
    )
    return indexed


@pytest.fixture
def reader(db):
    return Reviewer("reader", role="reader")


@pytest.fixture
def first(db):
    return Reviewer("first")


@pytest.fixture
def second(db):
    return Reviewer("second")
