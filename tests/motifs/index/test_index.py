import hashlib

import pytest
from django.core.management import CommandError
from django.utils import translation
from django.utils.html import strip_tags

from kataribe.core.sources import NamedPath
from motifs.index import codes, download, storing, tree
from motifs.models import Motif
from tests.motifs.helpers import API, INDEX, add_tales, labels


@pytest.mark.parametrize(
    ("typed", "expected"),
    [
        ("f 51.", ["F51"]),
        ("F51; D672", ["F51", "D672"]),
        ("F51, f51.1 D672", ["F51", "F51.1", "D672"]),
        ("Ｆ５１、Ｄ６７２", ["F51", "D672"]),
        ("F۵۱، D۶۷۲", ["F51", "D672"]),
        ("['J2461', 'J2461.2']", ["J2461", "J2461.2"]),
        ("A0001.0.1", ["A1.0.1"]),
        ("F51 Sky-rope, made of hair; cf. D672ff.", ["F51", "D672"]),
        ("F51; sky-rope; ATU 313", ["F51", "sky-rope", "ATU 313"]),
        ("F51.1a", ["F51.1a"]),
        ("[]", []),
    ],
)
def test_codes_are_read_as_people_type_them(typed, expected):
    assert codes.parse_list(typed) == expected


def test_the_tree_keeps_chapters_ranges_and_numeric_order(indexed):
    index = tree.current()
    assert index.path("F51.1") == ["F", "F0-F199", "F0-F99", "F50", "F51"]
    assert index.children("A") == ["A2", "A10"]
    assert index.captions["F50"] == "Access to upper world."
    assert len(index.children("")) == 23


def test_duplicate_codes_and_stray_lines_are_reported(app):
    output = app.run("import_tmi", app.file(f"My copy\n{INDEX}F51.\tAnother rope.\n", ".txt"))
    assert "(1): F51." in output and ".txt:1" in output
    assert Motif.objects.values_list("caption", "notes").get(pk="F51") == ("Sky-rope.", "Another rope.")


@pytest.mark.parametrize(
    "table",
    [
        "id,chapter_name,motif_name,notes,level\nF51,Marvels,Sky-rope.,A way up.,1\n",
        'code,division1,MOTIF,bibliographies\nF51,F0–F199. Journeys.,"F51. Sky-rope. A way up.",Some book\n',
    ],
)
def test_published_tables_import(app, table):
    app.run("import_tmi", app.file(table))
    assert Motif.objects.values_list("caption", "notes").get(pk="F51") == ("Sky-rope.", "A way up.")


@pytest.mark.parametrize(
    "line", ["f51 Sky-rope.", '"F51.","Sky-rope."', "F51.\tSky-rope.\tchecked", "F51;Sky-rope.;"]
)
def test_a_list_needs_no_header(app, line):
    app.run("import_tmi", app.file(line, ".txt"))
    assert Motif.objects.get(pk="F51").caption == "Sky-rope."


def test_the_real_layouts_import(app, shared_data):
    folder = shared_data / "motifs"
    app.run("import_tmi", folder / "layouts" / "mellmann-sample.csv")
    assert tree.current().path("A1.1") == ["A", "A0-A99", "A0", "A1"]
    assert "(24)" in app.run("import_tmi", folder / "tmi-cleaned.txt", folder / "tmi-index.txt")
    assert Motif.objects.get(pk="A12").bibliography
    assert tree.current().path("J241")[:4] == ["J", "J200-J1099", "J200-J499", "J230-J299"]
    assert tree.current().search("obstacle fli")[0] == "D672"
    for name, checksum in download.FILES.items():
        assert hashlib.sha256((folder / name).read_bytes()).hexdigest() == checksum


def test_a_file_that_is_no_index_stores_nothing(app):
    with pytest.raises(CommandError, match="not a motif index"):
        app.run("import_tmi", app.file(INDEX, ".txt"), app.file("Dear Sir,\nno.\n", ".txt"))
    assert not Motif.objects.exists()


def test_the_download_is_checked_against_its_checksum(app, first, loopback, monkeypatch):
    served = {"/tmi-cleaned.txt": b"F51.\tTampered.\n"}
    monkeypatch.setenv("KATARIBE_TMI_URL", loopback(lambda path, body: (200, served[path])))
    monkeypatch.setattr(download, "FILES", {"tmi-cleaned.txt": hashlib.sha256(INDEX.encode()).hexdigest()})
    with pytest.raises(CommandError, match="wrong checksum"):
        app.run("import_tmi")
    assert not Motif.objects.exists()
    served["/tmi-cleaned.txt"] = INDEX.encode()
    job = first.post("/motifs/index/download/").url
    app.settle()
    assert "Motifs imported: 12." in first.get(job).text


def test_a_failed_download_says_what_to_get_and_where_to_put_it(app, loopback, monkeypatch):
    monkeypatch.setenv("KATARIBE_TMI_URL", loopback(lambda path, body: (503, b"")))
    with pytest.raises(CommandError, match=r"tmi-cleaned.txt and tmi-index.txt from .*fbkarsdorp.* upload"):
        app.run("import_tmi")


def test_importing_again_keeps_decisions_and_local_motifs(stocked, first):
    first.send("index/", 201, code="f 51.101", caption="Noodle to the sky.")
    first.decide("rope", "F51.101")
    first.decide("rope", "D672")
    output = stocked.run("import_tmi", stocked.file("F51.\tRope.\nF51.101.\tOfficial.\n", ".txt"))
    assert "Local motifs keep these codes: F51.101" in output
    assert labels("rope") == ["D672", "F51.101"]
    assert first.read("index/F51.101/")["parent"][0]["caption"] == "Rope."
    assert "has decisions" in first.send("index/F51.101/", 400, "delete")["detail"]
    first.send("index/F51/", 400, "put", caption="Mine now")
    first.send("index/F51/", 400, "delete")


def test_labels_wait_for_the_index(app):
    assert "(2): F51, F999" in add_tales(app, {"id": "a", "text": "Up.", "motifs": "f 51.; F999"})
    app.run("import_tmi", app.file(INDEX, ".txt"))
    assert labels("a") == ["F51"]


@pytest.mark.parametrize(
    ("query", "expected"),
    [("f 51", ["F51", "F51.1", "F51.2"]), ("ROPE sky", ["F51", "F51.1"]), ("invis", ["A11"]), ("ope", [])],
)
def test_search_finds_codes_and_beginnings_of_words(indexed, first, query, expected):
    assert [motif["code"] for motif in first.read("index/search/", search=query)] == expected


@pytest.mark.parametrize(
    "query", ["fee", "FE\u0301E d'or", "fée d’o\u00adr", "ذئب", "きつね", "\u200fF51.101"]
)
def test_search_finds_a_caption_however_its_letters_are_written(indexed, first, query):
    first.send("index/", 201, code="F51.101", caption="La fée d’or. الذِّئْب. 白キツネ")
    assert [motif["code"] for motif in first.read("index/search/", search=query)] == ["F51.101"]


def test_a_passage_with_soft_hyphens_finds_its_motif(indexed, first):
    assert first.send("index/match/", text="the in\u00advis\u00adible one", language="en")[0]["code"] == "A11"


def test_search_says_how_many_match_and_gives_the_rest(app, first):
    app.run("import_tmi", app.file("".join(f"B{number}.\tFox.\n" for number in range(1, 46)), ".txt"))
    replies = [first.get(f"{API}index/search/", {"search": "fox", "offset": offset}) for offset in (0, 30)]
    assert [(len(reply.json()), reply["X-Total-Count"]) for reply in replies] == [(30, "45"), (15, "45")]
    assert len({motif["code"] for reply in replies for motif in reply.json()}) == 45
    assert "Showing 30 of 45 matches." in strip_tags(first.get("/motifs/index/?search=fox").text)


def test_chapters_are_stored_in_english_whatever_the_importers_language(app):
    with translation.override("ja"):
        storing.import_index([NamedPath.typed(str(app.file(INDEX, ".txt")))])
    assert Motif.objects.get(pk="B").caption == "Animals"
