import pytest

from tests.motifs.helpers import BEAR, CONTENTS, INDEX, ROPE, Reviewer, add_tales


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
def first(db):
    return Reviewer("first")


@pytest.fixture
def second(db):
    return Reviewer("second")
