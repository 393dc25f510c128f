import io
import zipfile

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import CommandError

from annotation.language import pipelines
from annotation.language.readers import raw_text
from annotation.models import Corpus, Verb
from kataribe.core.sources import Source
from tests.support.app import FRAMES

BOOK = """The licence protects the reader.
*** START OF THE PROJECT GUTENBERG EBOOK TALES ***

The wolf was killed
by the _hunter_.
The girl poured milk into the cup.

*** END OF THE PROJECT GUTENBERG EBOOK TALES ***
The foundation owns the copyright.
"""


@pytest.fixture
def parsers():
    if not all(map(pipelines.is_installed, ["ja", "en"])):
        pytest.skip("GiNZA or en_core_web_sm is not installed")


@pytest.fixture
def no_parser(monkeypatch):
    monkeypatch.setattr(pipelines, "find_spec", lambda name: None)


def texts(app):
    app.run("generate_sentences")
    return sorted(row["sentence"] for row in app.table("export_sentences"))


def zipped(files):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        for name, text in files.items():
            archive.writestr(name, text)
    return content.getvalue()


def test_an_english_book_is_read_without_its_licence(app, parsers):
    app.run("import_frames", app.file(BOOK, ".txt"))
    assert texts(app) == ["The girl pours milk into the cup.", "The hunter kills the wolf."]
    assert "0 were new" in app.run("import_frames", app.file(BOOK.replace("\n", "\r\n"), ".txt"))


def test_japanese_is_read_without_readings_and_line_breaks(app, parsers):
    text = "猟師《りょうし》が狼を\r\n殺した。母が時計を修理した。\r\nThe boy broke the window.\r\n"
    app.run("import_frames", app.file(text.encode("cp932"), ".txt"), "--encoding", "cp932")
    assert texts(app) == ["The boy breaks the window.", "母が時計を修理する", "猟師が狼を殺す"]


def test_a_folder_of_texts_is_read_without_its_readme(app, parsers):
    app.run(
        "import_frames", app.file(zipped({"a.txt": BOOK, "README.txt": "The user opens the file."}), ".zip")
    )
    assert sorted(Verb.objects.values_list("lemma", flat=True)) == ["kill", "pour"]


def test_text_beside_parsed_files_is_passed_over(app, no_parser):
    output = app.run("import_frames", app.file(zipped({"a.txt": BOOK, "frames.csv": FRAMES}), ".zip"))
    assert "passed over" in output
    assert Verb.objects.count() == 2


def test_an_english_line_may_gloss_a_word_in_kanji(parsers):
    text = "The fox (狐) stole the rice from the farmer."
    assert list(raw_text.passages(Source.from_bytes("a.txt", text.encode()))) == [("en", text)]


def test_a_text_of_one_line_is_read_in_pieces(parsers):
    source, steps = Source.from_bytes("a.txt", b"The cat chased the mouse. " * 10_000), []
    pieces = [text for _, text in raw_text.passages(source, on_progress=lambda *step: steps.append(step))]
    assert max(map(len, pieces)) < 1600
    assert sum(piece.count("The cat chased the mouse.") for piece in pieces) == 10_000
    assert len(steps) > 2
    assert {total for _, total in steps} == {260_000}


def test_another_language_is_refused(app):
    with pytest.raises(CommandError, match="neither Japanese nor English"):
        app.run("import_frames", app.file("Le chasseur tue le loup dans la forêt. " * 9, ".txt"))


@pytest.mark.parametrize(
    ("text", "command"), [(BOOK, "spacy download en_core_web_sm"), ("猫が魚を食べた。", "ja-ginza~=5.3")]
)
def test_without_a_parser_the_page_says_what_to_install(app, admin, no_parser, text, command):
    assert command in admin.get("/frames/").text
    job = admin.post("/frames/", {"upload": SimpleUploadedFile("a.txt", text.encode())}).url
    app.settle()
    assert command in admin.get(job).text
    assert not Corpus.objects.exists()
