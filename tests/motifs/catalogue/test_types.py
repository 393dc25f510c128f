"""Tale types: their catalogue, and types as labels and suggestions."""

import hashlib
from importlib import import_module
from types import SimpleNamespace

import pytest
from django.apps import apps
from django.core.management import CommandError
from django.db import connection

from motifs import first_step
from motifs.catalogue import download
from motifs.index import codes, type_codes
from motifs.models import Tale, TaleType
from motifs.suggestions import engine
from tests.motifs.helpers import BEAR, ROPE, TYPES, add_tales, labels, tale
from tests.support.app import parse_csv


@pytest.fixture
def typed(stocked):
    stocked.run("import_types", stocked.file(TYPES, ".csv"))
    return stocked


def exported(app, *command, suffix=".csv"):
    path = app.folder / f"out{suffix}"
    app.run(*command, "-o", path)
    return path


def rows(app, *command):
    return parse_csv(exported(app, *command).read_bytes())


@pytest.mark.parametrize(
    ("cell", "meant"),
    [
        ("ATU 510A", "ATU 510A"),
        ("AT 510 a", "ATU 510A"),
        ("ａｔｕ５１０ａ", "ATU 510A"),
        ("AaTh 0002", "ATU 2"),
        ("327A + 313", "ATU 327A|ATU 313"),
        ("ATU 327A/313, 1525*", "ATU 327A|ATU 313|ATU 1525*"),
        ("ATU 954 The Forty Thieves, or Ali Baba", "ATU 954"),
        ("1 A fox steals fish", "ATU 1"),
        ("['510A', '511']", "ATU 510A|ATU 511"),
        ("510.0", "ATU 510"),
        ("ml 5070", "Type ML5070"),
        ("cf. 510A", "cf. 510A"),
        ("NA", ""),
    ],
)
def test_types_are_read_as_people_type_them(cell, meant):
    assert "|".join(type_codes.parse_list(cell)) == meant


def test_only_a_named_type_is_read_from_a_column_of_motifs():
    assert codes.parse_list("F51; at 510 a; 51; Type J12") == ["F51", "ATU 510A", "51", "Type J12"]


def test_the_published_catalogue_passes_its_checksum(app, first, loopback, shared_data, monkeypatch):
    served = (shared_data / "motifs" / "atu_df.csv").read_bytes()
    monkeypatch.setenv("KATARIBE_ATU_URL", loopback(lambda path, body: (200, served)))
    assert "Uther" in app.run("import_types")
    assert TaleType.objects.count() == 2247
    page = first.get("/motifs/types/510A/").context
    assert page["motifs"][0]["code"] == "S31" and page["combined"][0]["code"] == "ATU 327A"
    assert first.read("types/", search="red riding")[0]["caption"] == "Little Red Riding Hood"


def test_the_first_step_goes_on_after_a_failed_download(indexed, first, loopback, monkeypatch):
    replies = [(200, TYPES.encode()[:-3]), (200, TYPES.encode())]
    monkeypatch.setenv("KATARIBE_ATU_URL", loopback(lambda path, body: replies.pop(0)))
    monkeypatch.setattr(download, "CHECKSUM", hashlib.sha256(TYPES.encode()).hexdigest())
    assert "CC BY-NC-SA" in first.get("/motifs/").text
    with pytest.raises(CommandError, match="checksum"):
        indexed.run("import_types")
    assert not TaleType.objects.exists()
    first_step.set_up()
    assert TaleType.objects.count() == 3
    assert "badge done" in first.get("/motifs/").text
    monkeypatch.setenv("KATARIBE_MULTILINGUAL_MODEL", str(indexed.folder))
    assert "badge done" not in first.get("/motifs/").text


@pytest.mark.parametrize(("row", "cause"), [("Fox,Fox,,", "not the code"), ("AT 2,Other,,", "two different")])
def test_a_faulty_catalogue_stores_nothing(app, row, cause):
    with pytest.raises(CommandError, match=cause):
        app.run("import_types", app.file(f"{TYPES}{row}\n", ".csv"))
    assert not TaleType.objects.exists()


UTHERS = "atu_id,tale_name,tale_type\n2,The Tail-Fisher,A bear fishes.\n3,Sham Blood,A fox pretends.\n"
REGIONAL = (
    "code,title,summary,combinations\n1,Peach Boy,A peach floats by.,2 and ATU 3\n2,Crane,She weaves.,\n"
)


def titles():
    return dict(TaleType.objects.values_list("label", "title"))


@pytest.mark.parametrize("table", [REGIONAL, "code,title,summary\n2,The Tail-Fisher,An otter fishes.\n"])
def test_another_catalogue_replaces_uthers_types_only_when_told_to(app, table):
    app.run("import_types", app.file(UTHERS, ".csv"))
    with pytest.raises(CommandError, match="already has a different ATU 2"):
        app.run("import_types", app.file(table, ".csv"))
    assert list(TaleType.objects.order_by("pk").values_list("summary", flat=True)) == [
        "A bear fishes.",
        "A fox pretends.",
    ]
    app.run("import_types", app.file(table, ".csv"), "--update")
    assert TaleType.objects.get(pk="ATU 2").summary in table


def test_a_prefix_keeps_a_regional_catalogue_beside_uthers(app, first):
    app.run("import_types", app.file(UTHERS, ".csv"))
    with pytest.raises(CommandError, match="other than ATU"):
        app.run("import_types", app.file(REGIONAL, ".csv"), "--prefix", "at")
    for table in (REGIONAL, REGIONAL.replace("Crane", "Crane Wife")):
        app.run("import_types", app.file(table, ".csv"), "--prefix", "nmt")
    assert (titles()["ATU 2"], titles()["Type NMT2"]) == ("The Tail-Fisher", "Crane Wife")
    combined = first.get("/motifs/types/NMT1/").context["combined"]
    assert [each["code"] for each in combined] == ["Type NMT2", "ATU 3"]


def test_uthers_catalogue_leaves_the_types_that_had_its_numbers_first(app):
    app.run("import_types", app.file(REGIONAL, ".csv"))
    assert "were kept: 2." in app.run("import_types", app.file(UTHERS, ".csv"))
    assert titles() == {"ATU 1": "Peach Boy", "ATU 2": "Crane", "ATU 3": "Sham Blood"}


def test_the_catalogue_is_kept_apart_from_the_index(typed, first):
    assert [each["code"] for each in first.read("index/search/", search="tail")] == ["K1021"]
    assert [each["code"] for each in first.read("index/search/", search="at 2", types=True)] == ["ATU 2"]
    assert first.read("index/search/", search="tail", chapter="F") == []
    assert first.get("/motifs/index/K1021/").context["types"][0]["code"] == "ATU 2"
    assert first.get("/motifs/types/", {"search": "comb"}).context["types"][0]["code"] == "ATU 313"
    first.decide("bear", "2")
    assert first.read("tales/", motif="A")["count"] == 0
    assert first.read("tales/", motif="AT 2")["count"] == 1
    assert "The catalogue has no type" in str(first.decide("bear", "ATU 9", status=400))


def test_types_are_suggested_apart_from_motifs_and_a_rejected_one_stays_away(typed, first):
    typed.run("suggest_motifs")
    best = {
        row["tale"]: row["type"] for row in rows(typed, "export_suggestions", "--types") if row["rank"] == "1"
    }
    assert best == {"bear": "2", "rope": "313"}
    assert not any(type_codes.is_type(row["motif"]) for row in rows(typed, "export_suggestions"))
    [item] = first.read(f"tales/{tale('bear').pk}/alignments/2/")["checklist"]
    assert item["motif"]["code"] == "K1021" and "ice" in BEAR[item["start"] : item["end"]]
    first.decide("bear", "ATU 2", "reject")
    typed.run("suggest_motifs")
    assert "ATU 2" not in [each["motif"]["code"] for each in first.open("bear")["types"]]


def test_a_type_is_disputed_and_hidden_as_a_motif_is(typed, first, second):
    first.decide("rope", "ATU 313")
    assert second.open("rope")["state"]["labels"] == []
    second.decide("rope", "at 313", "reject")
    assert labels("rope", "disputed") == ["ATU 313"]
    assert first.get("/motifs/agreement/").status_code == 200
    assert first.read("agreement/")[0]["shared"] == 1


def test_types_in_a_column_wait_for_the_catalogue_and_leave_the_tale_to_review(indexed, first):
    add_tales(indexed, {"id": "rope", "text": ROPE, "atu": "AT 313 + 2", "motifs": ""})
    assert labels("rope") == []
    indexed.run("import_types", indexed.file(TYPES, ".csv"))
    assert labels("rope") == ["ATU 2", "ATU 313"]
    assert first.read("tales/", show="open")["count"] == 1
    add_tales(indexed, {"id": "rope", "text": ROPE, "motifs": "F51"}, options=["--update"])
    assert labels("rope") == ["ATU 2", "ATU 313", "F51"]


def test_the_metadata_of_an_earlier_release_becomes_types(stocked):
    Tale.objects.filter(identifier="bear").update(metadata={"ATU no.": 2, "type": "fable 313"})
    migration = import_module("motifs.migrations.0007_types_from_metadata")
    migration.note_types(apps, SimpleNamespace(connection=connection))
    stocked.run("import_types", stocked.file(TYPES, ".csv"))
    assert labels("bear") == ["ATU 2"]


@pytest.mark.parametrize("suffix", [".csv", ".jsonl", ".xml"])
def test_exported_tales_bring_back_their_types_but_not_a_rejected_one(typed, first, suffix):
    add_tales(typed, {"id": "x", "text": "Once.", "atu": "2; 510B; ML 5070"})
    first.decide("x", "2", "reject")
    first.decide("x", "2", "reject", settles=True)
    path = exported(typed, "export_tales", suffix=suffix)
    Tale.objects.all().delete()
    typed.run("import_tales", path)
    assert (labels("x"), tale("x").unknown_codes) == (["Type ML5070"], "ATU 510B")


@pytest.mark.parametrize("suffix", [".csv", ".xml"])
def test_exported_labels_bring_back_a_doubt_and_a_comment(typed, first, suffix):
    first.decide("rope", "313", doubtful=True, comment="=No <ogre>")
    path = exported(typed, "export_labels", suffix=suffix)
    tale("rope").decisions.all().delete()
    typed.run("import_labels", path)
    said = tale("rope").decisions.values_list("motif", "doubtful", "comment").get()
    assert said == ("ATU 313", True, "=No <ogre>")


def test_a_table_of_tales_and_types_is_a_file_of_labels(typed):
    typed.run("import_labels", typed.file("tale,ATU\nrope,313 + 2\n", ".csv"))
    assert labels("rope") == ["ATU 2", "ATU 313"]


def test_a_translation_in_any_language_reaches_the_ranker_and_the_desk(indexed, first):
    add_tales(
        indexed, {"id": "x", "text": "Зов-зовнуси.", "German translation": "Es war.", "translation_by": "A"}
    )
    [[(read, _)]] = engine.read(Tale.objects.all())
    assert [(each.language, each.text) for each in read.translations] == [("de", "Es war.")]
    assert 'lang="de"' in first.get(tale("x").get_absolute_url()).text
