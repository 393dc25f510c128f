"""Exports that come back, tables of labels, previews and templates."""

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import CommandError

from kataribe.core.imports import importer
from motifs.models import Collection, Decision, Label, Motif, Tale, Workspace
from tests.motifs.helpers import ROPE, add_tales, labels

AWKWARD = "  =𠮷😀 <b>&\r\nشیر در چاه پرید\r\nA rope to the sky.\r\n"
FORMATS = [".csv", ".tsv", ".jsonl", ".xml"]


@pytest.fixture
def reviewed(indexed, first, second):
    """Every kind of decision, on texts that a careless writer or reader would change."""
    row = {"id": "007", "text": AWKWARD, "translation": f"　{ROPE}", "language": "fa", "teller": "NA"}
    add_tales(
        indexed,
        row | {"motifs": "A2; A11; F999"},
        {"id": "NA", "text": " Up"},
        options=["--collection", "C"],
    )
    first.send("index/", 201, code="F51.101", caption="Noodle to the sky.")
    first.decide("007", "F51", quote="=𠮷😀 <b>&\r\nشیر")
    first.decide("007", "D672", start=2, end=6, in_translation=True)
    first.decide("007", "A2")
    first.decide("007", "A11", "reject")
    first.decide("007", "A10", "reject")
    second.decide("007", "A10", settles=True)
    first.decide("007", "D670")
    second.decide("007", "D670", "reject", settles=True)
    first.decide("NA", "F51.101", instead_of="F51.1", quote="Up")
    second.decide("NA", "F50", "skip")
    return indexed


def everything():
    fields = [
        "identifier",
        "collection__name",
        "text",
        "translation",
        "language",
        "metadata",
        "unknown_codes",
    ]
    decided = ["motif", "reviewer", "verdict", "origin", "settles", "start", "end", "in_translation", "quote"]
    return (
        list(Tale.objects.values_list(*fields)),
        sorted(Label.objects.values_list("tale__identifier", "motif", "state")),
        sorted(Decision.objects.filter(current=True).values_list("tale__identifier", *decided)),
        list(Motif.objects.filter(source="local").values_list("code", "caption")),
    )


def exported(app, suffix, *command):
    app.run(*command, "-o", path := app.file("", suffix))
    return path


def start_again():
    Collection.objects.all().delete()
    Motif.objects.filter(source="local").delete()
    Workspace.change(index_version="another")


@pytest.mark.parametrize("suffix", FORMATS)
def test_exports_come_back_unchanged_here_and_elsewhere(reviewed, suffix):
    before = everything()
    tales = exported(reviewed, suffix, "export_tales")
    accepted = exported(reviewed, suffix, "export_labels")
    decisions = exported(reviewed, suffix, "export_labels", "--all")
    assert "Updated: 0" in reviewed.run("import_tales", tales, "--update")
    assert "added: 0" in reviewed.run("import_labels", accepted, decisions)
    assert everything() == before
    start_again()
    reviewed.run("import_tales", tales)
    reviewed.run("import_labels", decisions)
    assert everything() == before


def test_tei_alone_restores_tales_and_decisions(reviewed):
    before, path = everything(), exported(reviewed, ".xml", "export_labels", "--all")
    start_again()
    reviewed.run("import_tales", path)
    assert everything() == before
    assert exported(reviewed, ".xml", "export_labels", "--all").read_bytes() == path.read_bytes()


@pytest.mark.parametrize("suffix", [".csv", ".xml"])
def test_a_rejection_outlasts_an_older_export(stocked, first, second, suffix):
    first.decide("rope", "F51")
    old = [exported(stocked, suffix, command) for command in ("export_tales", "export_labels")]
    first.decide("rope", "F51", "reject")
    output = stocked.run("import_tales", old[0], "--update")
    stocked.run("import_labels", old[1])
    assert labels("rope", "rejected") == ["F51"]
    assert suffix == ".xml" or "stay rejected: F51 (rope)" in output


def test_an_earlier_decision_from_a_file_reopens_no_settlement(stocked, first):
    first.decide("rope", "F51", "reject", settles=True)
    stocked.run("import_labels", stocked.file("tale,motif,reviewer,decided\nrope,F51,other,2020/1/2 9:30\n"))
    assert labels("rope", "rejected") == ["F51"]


def test_another_local_motif_under_the_same_code_is_refused(stocked, first):
    first.send("index/", 201, code="F51.101", caption="Noodle.")
    with pytest.raises(CommandError, match=r"row 2: .*“Hair.” in the file, but “Noodle.” here"):
        stocked.run("import_labels", stocked.file("tale,motif,caption,local\nrope,F51.101,Hair.,yes\n"))


def test_labels_typed_in_japanese(indexed):
    add_tales(indexed, {"id": "1", "text": ROPE})
    table = "判定;民話;モチーフ\r\n採用;１;Ｆ５１、Ｄ６７２\r\n却下;1;a2 Multiple creators\r\n"
    indexed.run("import_labels", indexed.file(table.encode("cp932")))
    assert (labels("1"), labels("1", "rejected")) == (["D672", "F51"], ["A2"])


def test_each_template_imports_through_its_pages_preview(app, first, monkeypatch):
    monkeypatch.setattr(importer, "PREVIEW_FROM_BYTES", 0)
    pages = {
        "index": "Sky-rope.",
        "tales/add": "Zij vond",
        "labels/import": "Rejected",
        "languages": "じさま",
    }
    for path, shown in pages.items():
        template = b"".join(first.get(f"/motifs/{path}/?template").streaming_content)
        form = {"upload": SimpleUploadedFile("a.csv", template), "action": "words"}
        preview = first.post(f"/motifs/{path}/", form).url
        assert shown in first.get(preview).text
        first.post(preview, {"confirm": ""})
        app.settle()
    assert (labels("1"), labels("1", "rejected")) == (["F51"], ["F52"])
    assert len(Workspace.get().word_table) == 2


def test_tales_and_then_their_labels_import_without_doubling_a_label(stocked, first):
    first.decide("rope", "F51", quote="a rope")
    before = stocked.table("export_labels")
    stocked.run("export_tales", "-o", tales := stocked.file(""))
    stocked.run("export_labels", "-o", decided := stocked.file(""))
    Collection.objects.all().delete()
    stocked.run("import_tales", tales)
    stocked.run("import_labels", decided)
    assert stocked.table("export_labels") == before


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ("nobody,F51,,,accept", "no tale"),
        ("rope,F9,,,accept", "no motif"),
        ("rope,F51,3,900,accept", "not inside"),
        ("rope,F51,,,maybe", "not one of"),
        ("rope,F51,,,", "verdict is empty"),
    ],
)
def test_a_bad_label_file_stores_nothing(stocked, row, message):
    with pytest.raises(CommandError, match=f"row 3: .*{message}"):
        stocked.run(
            "import_labels", stocked.file(f"tale,motif,start,end,verdict\nbear,K1021,,,Accepted\n{row}\n")
        )
    assert not Decision.objects.exists()


@pytest.mark.parametrize(
    "headings",
    [
        "Motif 1,Motif 2",
        "Thompson motifs,Other motifs",
        "motif,motif",
        "TMI no.,Motif-Index (2)",
        "モチーフ１,モチーフ２",
    ],
)
def test_labels_are_read_under_any_heading_that_says_motif(indexed, headings):
    table = f"id,text,{headings},Motif notes\n1,Up,F51,A2; D672,see A10\n2,Down,,A2,\n3,Along,,,\n"
    indexed.run("import_tales", indexed.file(table))
    assert (labels("1"), labels("2")) == (["A2", "D672", "F51"], ["A2"])
    assert Tale.objects.get(identifier="1").metadata == {"Motif notes": "see A10"}
    indexed.run("import_labels", indexed.file(f"tale,{headings}\n3,A10,A11\n2,,F51\n1,,\n"))
    assert (labels("3"), labels("2")) == (["A10", "A11"], ["A2", "F51"])


@pytest.mark.parametrize("text", ['"Who is there?" he said.\nNobody.', '"Wait\nid, text\n1,2', "id;text"])
def test_a_text_file_is_one_tale_whatever_it_holds(app, text):
    app.run("import_tales", app.file(text, ".txt"))
    assert Tale.objects.get().text == text


def test_an_import_says_what_it_made_of_each_column(app):
    table = "番号\ttext\tMotif 1\tnote\tnote\r\n1\tUp\t\ta\tb\r\n".encode("utf-16")
    output = app.run("import_tales", app.file(table, ".txt"))  # As Excel saves “Unicode text”.
    assert (
        "Columns read: 番号 → id, text, Motif 1 → motifs.\nColumns kept as metadata: note, note (2)."
        in output
    )
    assert Tale.objects.get().metadata == {"note": "a", "note (2)": "b"}


def test_of_two_rows_with_one_code_the_one_in_sequence_is_used(app):
    lines = ["S22.1. Up.", "S222. Misnumbered.", "S22.3. Down.", "S221. Left.", "S222. Right.", "S223. Back."]
    app.run("import_tmi", app.file("\n".join(lines), ".txt"))
    assert Motif.objects.values_list("caption", "notes").get(code="S222") == ("Right.", "")


def test_a_reviewer_whose_accent_is_saved_apart_is_one_person(stocked):
    stocked.run("import_labels", stocked.file("tale,motif,reviewer\nrope,F51,Zo\u00eb\nrope,F51,Zoe\u0308\n"))
    assert [decision.reviewer for decision in Decision.objects.all()] == ["Zo\u00eb"]
