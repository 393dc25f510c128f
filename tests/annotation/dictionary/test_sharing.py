import io
import json
import random
import unicodedata
import zipfile
from contextlib import suppress
from hashlib import sha256

import numpy as np
import pytest
import yaml
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import CommandError

from annotation import features
from annotation.dictionary.exchange import cards, importing, table_reading
from annotation.models import Feature, Release, Sentence
from crowd.models import Item, Worker
from kataribe.core.errors import InputError
from kataribe.core.imports import importer
from kataribe.core.jobs.progress import SILENT, Progress
from kataribe.core.models import AuditEvent
from kataribe.core.sources import NamedPath, Source
from tests.annotation.dictionary.samples import HEADER, SHARED, exported
from tests.support.app import parse_csv

ROW = "母が座る,座る,ga,母,joy,0,0,1,0,3\n"
WIDE = "sentence,frame,ga,ga_joy_increase,ga_joy_decrease,ga_joy_no_change,ga_joy_not_applicable\n"


def members(content):
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def zipped(app, files):
    path = app.file("", ".zip")
    with zipfile.ZipFile(path, "w") as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return path


def test_the_bundle_holds_the_data_a_matrix_and_a_card(app, admin, crowd):
    credit = {"title": "Effects & <more>", "creators": "Lab A\r\nLab B", "licence": "CC-BY-4.0", "notes": ""}
    assert "Lab A; Lab B (" in admin.post("/dictionary/1/share/", credit, follow=True).text
    content = exported(app, suffix=".zip").read_bytes()
    for url in ("/dictionary/1/bundle.zip", "/api/v1/releases/latest/bundle/"):
        response = admin.get(url, headers={"Accept": "application/zip"})
        assert members(b"".join(response.streaming_content)) == members(content)
    files = members(content)
    assert files["dictionary.csv"] == exported(app).read_bytes()
    card, readme = json.loads(files["card.json"]), files["README.md"].decode()
    assert [card[key] for key in ("method", "entries", "answers", "workers")] == ["glad", 8, 24, 3]
    for part in (
        "# Effects &amp; &lt;more&gt;",
        "Licence: CC-BY-4.0",
        "| c | glad | yes |",
        "| `joy` | 4 | 12 | 0.621 |",
    ):
        assert part in readme
    assert 'license: "CC-BY-4.0"' in files["CITATION.cff"].decode()

    data = np.load(io.BytesIO(files["matrix.npz"]))
    wide = app.table("export_dictionary", "--layout", "wide")
    assert data["sentences"].tolist() == [row["sentence"] for row in wide]
    expected = [[float(row[column] or "nan") for column in data["columns"]] for row in wide]
    np.testing.assert_allclose(data["matrix"], expected, atol=1e-6)


def test_no_licence_is_granted_unless_chosen(app, admin, crowd):
    assert b"all rights are reserved" in members(exported(app, suffix=".zip").read_bytes())["README.md"]
    url = "/api/v1/releases/1/credit/"
    assert admin.patch(url, {"licence": "mine"}, "application/json").status_code == 400
    assert admin.patch(url, {"licence": "CC0-1.0"}, "application/json").json()["licence"] == "CC0-1.0"
    with pytest.raises(CommandError, match="Only a bundle"):
        exported(app, "--licence", "CC0-1.0")


@pytest.mark.parametrize("suffix", [".csv", ".tsv", ".jsonl", ".zip"])
@pytest.mark.parametrize("kind", ["crowd", "simulated", "model-labelled"])
def test_an_export_imports_and_exports_back_unchanged(app, admin, crowd, small_lexicon, kind, suffix):
    if kind == "model-labelled":
        app.run("import_dictionary", "--lexicon")
    else:
        Worker.objects.update(simulated=kind == "simulated")
        app.run("import_answers", "c", app.file(f"task,label\n{crowd[0][0]},increase\n"), "--gold")
        app.run("aggregate")
    original = Release.objects.latest("pk")
    file = exported(app, "--release", original.number, suffix=suffix)
    app.run("import_dictionary", file)
    copy = Release.objects.latest("pk")
    assert (copy.kind, copy.marks, copy.agreement) == ("imported", original.marks, original.agreement)
    again = exported(app, "--release", copy.number, suffix=suffix).read_bytes()
    read = members if suffix == ".zip" else bytes
    assert read(again) == read(file.read_bytes())
    assert f"here already, as release {copy.number}" in app.run("import_dictionary", file)
    for tab in ("quality", "share"):
        assert "Imported" in admin.get(f"/dictionary/{copy.number}/{tab}/").text


def back_and_forth(app, layout, suffix):
    """The latest release's export, and that of its imported copy."""
    file = exported(app, "--release", Release.objects.latest("pk").number, "--layout", layout, suffix=suffix)
    assert "Imported" in app.run("import_dictionary", file)
    again = exported(app, "--release", Release.objects.latest("pk").number, "--layout", layout, suffix=suffix)
    return file.read_bytes(), again.read_bytes()


@pytest.mark.parametrize("suffix", [".csv", ".tsv", ".jsonl"])
def test_the_wide_layout_imports_back_unchanged_and_stays_marked(app, suffix):
    typed = f"""verb,start,source,{HEADER}渡す,2,simulated,人を人が渡す,f1,ga,人,joy,0,0,1,0,3
渡す,0,model-labelled,人を人が渡す,f1,wo,人,social_relation,0.123456789,0,0.876543211,0,3
run,0,lab A,=A1 runs.,007,ga,=A1,joy,1,0,0,0,3
"""
    app.run("import_dictionary", app.file(typed))
    first, again = back_and_forth(app, "wide", suffix)
    assert again == first
    assert Release.objects.latest("pk").marks == ["Simulated", "Model-labelled"]
    entries = [app.table("export_dictionary", "--release", number) for number in (1, 2)]
    original, copy = ([{**row, "answers": "", "source": ""} for row in rows] for rows in entries)
    assert copy == original


@pytest.mark.parametrize("layout", ["long", "wide"])
def test_two_editions_of_one_text_import_back_apart(app, admin, crowd, layout):
    edit = {"text": "兄が弟を叩く", "verb": "叩く", "language": "ja", "ga": "兄"}
    admin.post(f"/sentences/{Sentence.objects.get(text=edit['text']).pk}/edit/", edit)
    app.publish(name="again")
    app.import_answers(
        [(task["task"], "d", "decrease") for task in app.table("export_tasks", "again")], "again"
    )
    app.run("aggregate")
    first, again = back_and_forth(app, layout, ".csv")
    assert (again, Release.objects.latest("pk").sentence_count) == (first, 3)


@pytest.mark.parametrize(
    ("table", "message"),
    [
        ("sentence,frame,ga,ga_joy_increase\n母が座る,座る,母,1", "row 1: The header lacks ga_joy_decrease"),
        (WIDE.replace("joy", "jay") + "母が座る,座る,母,1,0,0,0", "row 2: There is no feature “jay”"),
        (WIDE + "母が座る,座る,,1,0,0,0", "row 2: The column “ga” is empty"),
        (WIDE + "母が座る,座る,母,1,,,", "row 2: The column “decrease” is empty"),
        ("worker,answers,reliability\na,1,1", "The header lacks sentence"),
    ],
)
def test_a_bad_wide_table_is_refused(app, table, message):
    with pytest.raises(CommandError, match=message):
        app.run("import_dictionary", app.file(table))


def test_japanese_headers_are_read(app):
    app.run("import_dictionary", app.file("文,動詞,格,語,特徴,増える,減る,変化なし,該当なし,回答数\n" + ROW))
    (row,) = app.table("export_dictionary", "--release", 1)
    assert (row["word"], row["no_change"], row["answers"]) == ("母", "1.0", "3")


def test_the_template_imports_and_a_large_file_is_previewed_first(app, admin, monkeypatch):
    monkeypatch.setattr(importer, "PREVIEW_FROM_BYTES", 0)
    template = b"".join(admin.get("/dictionary/import/?template").streaming_content)
    bad = SimpleUploadedFile("a.csv", template.replace(b"joy", b"jay"))
    assert "a.csv, row 2: There is no feature" in admin.post("/dictionary/import/", {"upload": bad}).text
    preview = admin.post("/dictionary/import/", {"upload": SimpleUploadedFile("a.csv", template)}).url
    app.settle()
    assert "生徒 · Object" in admin.get(preview).text and not Release.objects.exists()
    admin.post(preview, {"confirm": ""})
    app.settle()
    bundle = SimpleUploadedFile("b.zip", exported(app, "--release", 1, suffix=".zip").read_bytes())
    assert "生徒 · Object" in admin.post("/dictionary/import/", {"upload": bundle}, follow=True).text


def test_an_imported_bundle_keeps_its_makers_licence(app, admin, crowd):
    app.run(
        "import_dictionary", exported(app, "--licence", "CC-BY-NC-4.0", "--creator", "Lab A", suffix=".zip")
    )
    assert "CC-BY-NC-4.0" in admin.get("/dictionary/2/share/").text
    assert (
        admin.patch("/api/v1/releases/2/credit/", {"licence": "CC0-1.0"}, "application/json").status_code
        == 400
    )


def test_a_bundle_brings_the_features_that_are_missing_here(app, shared):
    files = members(exported(app, "--release", 1, suffix=".zip").read_bytes())
    question = Feature.objects.get(question__key="fear").question
    question.key, question.wording["en"]["name"] = "dread", "dread"
    question.save()
    with pytest.raises(CommandError, match="no feature “fear”"):
        app.run("import_dictionary", app.file(files["dictionary.csv"]))
    assert "Added its features: fear" in app.run("import_dictionary", zipped(app, files))
    assert Feature.objects.get(question__key="fear").question.wording["ja"] == {
        **question.wording["ja"],
        "name": "恐れ (fear)",
    }


@pytest.mark.parametrize(
    ("name", "change", "message"),
    [
        ("dictionary.csv", lambda old: old.replace(b"0.8,0.0,0.2", b"0.2,0.0,0.8"), "changed after"),
        ("card.json", lambda old: old[:-9], "not JSON"),
        ("card.json", lambda old: old.replace(b'"format": 1', b'"format": 2'), "another format"),
        ("card.json", lambda old: old.replace(b'"title"', b'"name"'), "no usable title"),
        ("second.csv", lambda old: SHARED, "more than one table"),
    ],
)
def test_a_damaged_bundle_is_refused(app, shared, name, change, message):
    files = members(exported(app, "--release", 1, suffix=".zip").read_bytes())
    with pytest.raises(CommandError, match=message):
        app.run("import_dictionary", zipped(app, {**files, name: change(files.get(name))}))
    assert Release.objects.count() == 1


def test_the_page_and_the_api_import_a_file(app, admin):
    admin.post("/dictionary/import/", {"upload": SimpleUploadedFile("lab.csv", SHARED.encode())})
    response = admin.post(
        "/api/v1/releases/import/", {"file": SimpleUploadedFile("b.csv", (HEADER + ROW).encode())}
    )
    assert response.status_code == 202
    app.settle()
    assert {(release.title, release.entry_count) for release in Release.objects.published()} == {
        ("lab.csv", 8),
        ("b.csv", 1),
    }


def test_a_table_as_people_type_it(app):
    typed = """辞書
Sentence;Verb;Case;Word;Feature;Increase;Decrease;No change;Not applicable;Source
人が【犬】に人を渡す;渡す;ヲ;人;喜び;85%;5%;10%;0%;Model-labeled
=A1が走る;走る;が;=A1;JOY;0,33;0,33;0,33;0;lab A

人が【犬】に人を渡す;渡す;ガ;人;joy;0;0;1;0;
人が【犬】に人を渡す;渡す;ガ;人;joy;0;0;1;0;
"""
    app.run("import_dictionary", app.file(typed.encode("cp932")))
    rows = parse_csv(exported(app, "--release", 1).read_bytes())
    assert [(r["word"], r["start"], r["increase"], r["answers"], r["source"]) for r in rows] == [
        ("人", "6", "0.85", "", "model-labelled"),
        ("人", "0", "0.0", "", "imported"),
        ("'=A1", "0", "0.33", "", "lab A"),
    ]
    assert Release.objects.get().model_labelled


@pytest.mark.parametrize(("start", "form"), [(2, "NFC"), (3, "NFD")])
def test_marks_saved_apart_are_joined_unless_the_offsets_count_them(app, start, form):
    table = f"start,{HEADER}{start},犬がガイドを脅す,脅す,wo,ガイド,fear,1,0,0,0,3"
    app.run("import_dictionary", app.file(unicodedata.normalize("NFD", table)))
    (row,) = app.table("export_dictionary", "--release", 1)
    assert (row["word"], row["start"]) == (unicodedata.normalize(form, "ガイド"), str(start))


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ("父が座る,座る,de,父,joy,0,0,1,0,3", "not a case"),
        ("父が座る,座る,ga,父,jay,0,0,1,0,3", "no feature “jay”"),
        ("父が座る,座る,ga,兄,joy,0,0,1,0,3", "“兄” is not in the sentence"),
        ("父が父と父が座る,座る,ga,父,joy,0,0,1,0,3", "more than one place"),
        ("父が座る,,ga,父,joy,0,0,1,0,3", "frame or its verb"),
        ("父が座る,座る,ga,父,joy,0,nan,1,0,3", "not a number"),
        ("父が座る,座る,ga,父,joy,0,0,7,3,10", "add up to 1"),
        ("父が座る,座る,ga,父,joy,0,0,1,0,2.5", "whole number"),
        ("母が座る,座る,ga,母,joy,1,0,0,0,3", "Row 2 gives this entry other values"),
        ("母が座る,座る,ga,座,fear,1,0,0,0,3", "Row 2 gives this sentence another word"),
    ],
)
def test_a_bad_row_is_named_and_nothing_is_stored(app, row, message):
    items = Item.objects.count()
    with pytest.raises(CommandError, match=rf"file0\.csv, row 3: .*{message}"):
        app.run("import_dictionary", app.file(HEADER + ROW + row))
    assert not Release.objects.exists()
    assert Item.objects.count() == items


def test_an_interrupted_import_shows_nothing_and_is_cleared_later(app):
    class Interrupted(Progress):
        def confirm(self):
            raise RuntimeError

    file = app.file(SHARED)
    with pytest.raises(RuntimeError):
        importing.import_dictionary([NamedPath(file, "a.csv")], Interrupted())
    assert not Release.objects.published().exists()
    Release.objects.update(created="2020-01-01T00:00Z")
    assert "as release 1" in app.run("import_dictionary", file)
    assert (Release.objects.count(), Sentence.everywhere.count()) == (1, 6)


def test_any_table_or_card_gives_a_result_or_an_input_error(app, crowd):
    files = members(exported(app, suffix=".zip").read_bytes())
    chance, read = random.Random(0), 0
    junk = ["", "-1", "1e400", "0", "%", "\0", "【", "弟", "ni", "9" * 30, "x" * 400, '"', "\ud800"]
    tables = files["dictionary.csv"], exported(app, "--layout", "wide").read_bytes()
    for number in range(400):
        lines = [line.split(",") for line in tables[number % 2].decode().splitlines()]
        for line in chance.sample(lines, 2):
            line[chance.randrange(len(line))] = chance.choice(junk[:-1])
        source = Source.from_bytes("a.csv", "\n".join(map(",".join, lines)).encode())
        with suppress(InputError):
            for event in table_reading.read(source, {"joy": "joy", "pain": "pain"}.get, SILENT).sentences:
                assert all(event.text[a.start : a.end] == a.word for a in event.arguments.values())
            read += 1
        card = json.loads(files["card.json"])
        part = chance.choice([card, card["features"][0], card["features"][0]["wording"], card["parameters"]])
        part[chance.choice(list(part))] = chance.choice([*junk, None, [], {}, 1e999, float("nan"), True])
        with suppress(InputError):
            assert cards.citation(cards.parse(Source.from_bytes("card.json", json.dumps(card).encode())))
    assert 0 < read < 400


def with_feature(app, key, name):
    """The bundle of release 1, as a lab would make it whose feature `fear` has this key and name."""
    files = members(exported(app, "--release", 1, suffix=".zip").read_bytes())
    table, card = (
        files["dictionary.csv"].replace(b",fear,", f",{key},".encode()),
        json.loads(files["card.json"]),
    )
    card["features"][0].update(key=key)
    card["features"][0]["wording"]["en"].update(name=name)
    card["sha256"] = sha256(table).hexdigest()
    return zipped(app, {"dictionary.csv": table, "card.json": json.dumps(card)})


@pytest.mark.parametrize(
    ("key", "here"), [("fear", "fear_2"), ("goodsmell", "goodsmell_2"), ("all", "all_2")]
)
def test_a_bundles_feature_that_means_something_else_stays_apart(app, shared, key, here):
    file = with_feature(app, key, "awe")
    assert f"“{key}” is “{here}” here" in app.run("import_dictionary", file)
    assert {row["feature"] for row in app.table("export_dictionary", "--release", 2)} == {here, "power"}
    assert [one.question.key for one in features.named(["恐れ", "goodsmell", "awe"])] == [
        "fear",
        "good_smell",
        here,
    ]
    assert "here already" in app.run("import_dictionary", file)
    app.run("import_dictionary", exported(app, "--release", 2, suffix=".zip"))
    assert Feature.objects.count() == 48


def test_the_data_card_shows_typed_text_as_text_and_names_its_table(app, shared):
    typed = "<script>x</script> ![a](//b)"
    credit = [f"--{name}={typed}" for name in ("title", "creator", "notes")]
    file = exported(app, "--release", 1, "--licence", "CC0-1.0", *credit, suffix=".zip")
    files = members(file.read_bytes())
    _, front, text = files["README.md"].decode().split("---\n", 2)
    assert "<script" not in text and text.count(r"&lt;script&gt;x&lt;/script&gt; !\[a\](//b)") == 4
    front = yaml.safe_load(front)
    assert front["configs"][0]["data_files"] == "dictionary.csv"
    assert [one["name"] for one in front["dataset_info"]["features"]] == list(
        parse_csv(files["dictionary.csv"])[0]
    )
    assert AuditEvent.objects.get(action="Changed a release's licence").subject == "#1: — → CC0-1.0"
