"""The commands, pages and API."""

import unicodedata
import zipfile

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import CommandError

from annotation.anaphora import Dictionary
from annotation.apply import dictionaries
from annotation.language import pipelines
from annotation.models import Sentence, Survey
from kataribe.core.imports import importer
from kataribe.core.models import Job
from tests.annotation.anaphora.samples import TWINS, jwsc
from tests.annotation.dictionary.samples import SHARED
from tests.support.app import downloaded, parse_csv

TEXT = "母は娘を褒めた。子犬が犬を凝視した。"
ONE = {"text": "太郎は次郎を殴った。だから彼は泣いた。", "pronoun": "彼"}


def upload(text):
    return SimpleUploadedFile("given.txt", text.encode())


def call(admin, name, /, **body):
    return admin.post(f"/api/v1/use/{name}/", body, "application/json")


def finished(app):
    app.settle()
    return Job.objects.filter(routine=False).first()


def test_without_ginza_everything_says_how_to_install_it(app, admin, monkeypatch):
    monkeypatch.setattr(pipelines, "is_installed", lambda language: False)
    for path in ("", "resolve/", "problems/", "evaluate/"):
        assert "ja-ginza" in admin.get(f"/use/{path}").text
    assert "ja-ginza" in call(admin, "apply", text=TEXT).json()["detail"]
    assert admin.post("/api/v1/use/evaluate/", {"file": upload(jwsc())}).status_code == 400
    for command in ("apply_dictionary", "resolve_anaphora", "evaluate_anaphora"):
        with pytest.raises(CommandError, match="pip install"):
            app.table(command, app.file(jwsc(), ".txt"))
    assert not Job.objects.exists()


def test_resolving_needs_no_release_and_reads_no_answer(app, ginza):
    rows = app.table("resolve_anaphora", app.file(jwsc(answers=False), ".txt"))
    assert [row["problem"] for row in rows] == [str(number) for number in range(1, 25)]
    assert (rows[0]["method"], rows[0]["candidate2_source"]) == ("untrained", "model-labelled")
    assert "joy +" in rows[0]["candidate2_changes"]
    assert app.table("resolve_anaphora", app.file(jwsc(), ".txt")) == rows


def test_resolving_learns_from_a_training_file(app, ginza):
    problems, train = app.file(jwsc(answers=False), ".txt"), app.file(jwsc(TWINS * 5), ".txt")
    rows = app.table("resolve_anaphora", problems, "--train", train)
    assert [row["antecedent"] for row in rows] == [row[3] for row in TWINS]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["resolve_anaphora", "--method", "fc"], "needs training problems"),
        (["resolve_anaphora", "--release", "7"], "no release 7"),
        (["resolve_anaphora", "--train", "absent.txt"], "cannot be read"),
        (["evaluate_anaphora"], "at least ten problems"),
    ],
)
def test_a_command_refuses_with_a_message(app, ginza, arguments, message):
    with pytest.raises(CommandError, match=message):
        app.table(*arguments, app.file(jwsc(TWINS[:4]), ".txt"))


def test_a_release_replaces_the_lexicon_or_is_filled_from_it(app, ginza):
    app.sentences()
    app.publish(answers=1)
    app.import_answers([(task["task"], "w", "decrease") for task in app.table("export_tasks", "c")])
    app.run("aggregate", "--method", "majority")
    text = app.file("母は娘を褒めた。娘は喜んだ。", ".txt")

    def sources(*options):
        rows = app.table("apply_dictionary", text, *options)
        return {
            (r["predicate"], r["source"], r["change"])
            for r in rows
            if r["word"] == "娘" and r["feature"] in ("joy", "")
        }

    assert sources() == {("褒める", "model-labelled", "increase"), ("喜ぶ", "model-labelled", "increase")}
    assert sources("--release", "latest") == {("褒める", "crowd", "decrease"), ("喜ぶ", "missing", "")}
    assert sources("--release", 1, "--with-lexicon") == {
        ("褒める", "crowd", "decrease"),
        ("喜ぶ", "model-labelled", "increase"),
    }


def test_an_entry_that_is_short_of_answers_is_shown_as_unsure(app, admin, ginza):
    app.sentences()
    app.publish(answers=5)
    app.import_answers([(task["task"], "w", "decrease") for task in app.table("export_tasks", "c")])
    app.run("aggregate", "--method", "majority")
    rows = app.table("apply_dictionary", app.file("母は娘を褒めた。", ".txt"), "--release", 1)
    assert {row["unsure"] for row in rows if row["change"]} == {"True"}
    assert "<small>Unsure</small>" in admin.post("/use/", {"text": "母は娘を褒めた。", "release": 1}).text
    assert "Unsure" not in admin.post("/use/", {"text": "母は娘を褒めた。"}).text


def test_one_command_lists_the_missing_predicates_and_starts_their_campaign(app, ginza):
    listed = app.file("")
    options = ["--missing", listed, "--campaign", "c", "--features", "fear", "--skip-screening"]
    output = app.run("apply_dictionary", app.file(TEXT, ".txt"), *options, "-o", app.file(""))
    assert [row["verb"] for row in parse_csv(listed.read_bytes())] == ["凝視する"]
    assert "/join/" in output.splitlines()[-1] and "model-labelled" in output
    tasks = app.table("export_tasks", "c")
    assert {(t["sentence"], t["word"]) for t in tasks} == {
        ("子犬が犬を凝視する", word) for word in ("子犬", "犬")
    }


def test_the_page_marks_its_sources_and_keeps_text_as_text(admin, ginza):
    page = admin.post("/use/", {"text": TEXT + "<b>猫が寝た。", "estimate": "on"}).text
    assert all(words in page for words in ("Model-labelled", ">Estimate<", "left out in turn", "&lt;b&gt;"))
    assert "<b>" not in page
    assert "either a text or a file" in admin.post("/use/", {}).text


def test_a_refused_campaign_stores_nothing_and_keeps_the_list(app, admin, ginza):
    app.sentences()
    app.publish(name="taken")
    listed = admin.post("/use/", {"text": TEXT}).context["campaign_form"]["listed"].value()
    form = {"listed": listed, "chosen": ["0"], "features": ["joy"], "cases": ["ga", "wo"], "quota": 3}
    assert "子犬が犬を凝視する" in admin.post("/use/campaign/", {**form, "name": "taken"}).text
    assert admin.post("/use/campaign/", {**form, "name": "new", "listed": "x"}).status_code == 200
    assert "Publish this campaign?" in admin.post("/use/campaign/", {**form, "name": "new"}).text
    assert Sentence.objects.count() == 2
    form["confirmed"] = "yes"
    for name in ("new", "again"):
        assert admin.post("/use/campaign/", {**form, "name": name}).status_code == 302
        assert [m.sentence.verb for m in Survey.objects.get(campaign__name=name).members.all()] == [
            "凝視する"
        ]


def test_the_api_applies_resolves_and_starts_a_campaign(admin, ginza):
    applied = call(admin, "apply", text=TEXT).json()
    assert [event["source"] for event in applied["events"]] == ["model-labelled", "missing"]
    assert call(admin, "campaign", name="c", missing=applied["missing"], features=["joy"]).status_code == 201
    assert (
        call(admin, "resolve", **ONE, candidates=["太郎", "次郎"]).json()["problems"][0]["antecedent"]
        == "次郎"
    )
    assert "not in the text" in call(admin, "resolve", **ONE, candidates=["太郎", "三郎"]).json()["detail"]
    assert call(admin, "apply", text="あ。" * 2000).status_code == 400
    assert call(admin, "apply", text=TEXT, release=9).status_code == 400


def test_a_long_text_becomes_a_job_with_pages(app, admin, ginza, django_assert_max_num_queries):
    assert admin.post("/use/", {"text": TEXT * 200}).url.startswith("/jobs/")
    link = finished(app).link
    with django_assert_max_num_queries(6):
        assert admin.get(link, {"page": 2}).context["page"].paginator.count == 400
    assert downloaded(admin.get(f"{link}missing.csv"))[0]["count"] == "200"
    assert "Start a campaign" in admin.get(f"{link}missing/").text
    assert admin.get(f"{link}figures.csv").status_code == 404


def test_the_evaluation_job_and_command_agree(app, admin, ginza):
    job = admin.post("/api/v1/use/evaluate/", {"file": upload(jwsc())}).json()["id"]
    assert admin.get(f"/api/v1/use/results/{job}/").status_code == 404
    assert "What the dictionary adds" in admin.get(finished(app).link).text
    figures = downloaded(admin.get(f"/api/v1/use/results/{job}/export/figures/csv/"))
    assert figures == app.table("evaluate_anaphora", app.file(jwsc(), ".txt"))
    assert {row["method"] for row in figures} == {"default", "untrained", "fc", "w2v", "both"}


def test_the_template_is_previewed_and_then_resolved(app, admin, ginza, monkeypatch):
    monkeypatch.setattr(importer, "PREVIEW_FROM_BYTES", 0)
    template = SimpleUploadedFile("p.csv", b"".join(admin.get("/use/problems/?template").streaming_content))
    preview = admin.post("/use/problems/", {"upload": template, "method": "default"}).url
    assert "だから彼は謝った" in admin.get(preview).text
    admin.post(preview, {"confirm": ""})
    assert len(downloaded(admin.get(f"{finished(app).link}rows.csv"))) == 2
    assert (
        "row 4: The answer is empty"
        in admin.post("/use/evaluate/", {"upload": upload(jwsc(answers=False))}).text
    )
    assert "子犬が犬を凝視した。" in admin.post("/use/", {"upload": upload(TEXT)}, follow=True).text


def test_texts_as_people_save_them_give_the_same_changes(app, ginza):
    first, second = "母は娘を褒めた。", "兄がガイドを殴った。"
    clean = app.table("apply_dictionary", app.file(f"{first}\n{second}", ".txt"))
    windows = app.file(f"{first}\r\n{second}".encode("cp932"), ".txt")
    mac = app.file("", ".zip")
    with zipfile.ZipFile(mac, "w") as archive:
        for name, text in {"1.txt": first, "__MACOSX/._1.txt": "\0", "2.txt": second}.items():
            archive.writestr(name, unicodedata.normalize("NFD", text))
    assert app.table("apply_dictionary", windows) == app.table("apply_dictionary", mac) == clean
    with pytest.raises(CommandError, match="as plain text"):
        app.table("apply_dictionary", app.file(mac.read_bytes(), ".docx"))


def test_a_release_in_memory_is_the_same_as_its_export(app, ginza):
    table = SHARED.replace("answers\n", "answers,source\n").replace("0.0,5\n", "0.0,5,simulated\n")
    table += (
        "犬が子供を脅す,脅す:1,ga,犬,joy,.4,.2,.4,0,5,model-labelled\nA dog runs.,run,ga,dog,joy,1,0,0,0,1"
    )
    app.run("import_dictionary", app.file(table))
    direct = dictionaries.load(1)
    exported = Dictionary(app.table("export_dictionary", "--release", 1)).only("ja")
    order = [exported.features.index(key) for key in direct.features]
    assert (direct.sources, list(direct.frames)) == (exported.sources, list(exported.frames))
    for (one,), (other,) in zip(direct.frames.values(), exported.frames.values(), strict=True):
        assert (one.words, one.source, one.name) == (other.words, other.source, other.name)
        assert one.unsure == other.unsure
        assert (one.values == other.values[:, order]).all()


def test_a_problem_set_is_resolved_as_a_job(app, admin, ginza):
    assert "needs training" in admin.post("/use/problems/", {"upload": upload(jwsc()), "method": "fc"}).text
    admin.post("/use/problems/", {"upload": upload(jwsc()), "train": upload(jwsc()), "method": "fc"})
    assert len(downloaded(admin.get(f"{finished(app).link}rows.csv"))) == 24
    admin.post("/api/v1/use/resolve-file/", {"file": upload("これは問題ではない。")})
    assert finished(app).error.startswith("given.txt, row 1")
