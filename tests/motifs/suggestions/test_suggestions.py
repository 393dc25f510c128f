import json
import threading

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import CommandError
from django.utils import timezone

from kataribe.core.models import Job
from motifs import demo, ranking
from motifs.models import Decision, Motif, Tale, Workspace
from motifs.suggestions import advice, passage_search
from tests.motifs.helpers import API, BEAR, INDEX, ROPE, add_tales, jsonl, labels, tale
from tests.support.services import chat_reply

PERSIAN = {"id": "fa", "text": "دختر از طناب به آسمون رفت.", "language": "fa"}


def suggested(app, identifier):
    return [row["motif"] for row in app.table("export_suggestions") if row["tale"] == identifier]


def test_suggestions_come_with_evidence_and_decide_nothing(indexed):
    text = "  😀𠮷\r\n" + "Nothing at all happened on that long day. " * 8 + "\r\n\r\n" + BEAR
    add_tales(
        indexed, {"id": "bear", "text": text, "language": "en"}, {"id": "done", "text": ROPE, "motifs": "F51"}
    )
    indexed.run("suggest_motifs", "--top", 2)
    rows = indexed.table("export_suggestions")
    assert [(row["tale"], row["rank"]) for row in rows] == [("bear", "1"), ("bear", "2")]
    assert rows[0]["motif"] == "K1021"
    assert "tail through the ice" in text[int(rows[0]["start"]) : int(rows[0]["end"])]
    assert labels("bear") == []


def test_a_rerun_keeps_decisions_and_never_brings_a_rejected_motif_back(stocked, first, second):
    stocked.run("suggest_motifs")
    first.decide("rope", "F51", "reject")
    first.decide("rope", "D672")
    assert "F51" not in suggested(stocked, "rope")
    before = list(Decision.objects.values())
    stocked.run("suggest_motifs", "--all")
    assert "F51" not in [row["motif"]["code"] for row in first.read(f"tales/{tale('rope').pk}/suggestions/")]
    assert list(Decision.objects.values()) == before


@pytest.mark.parametrize("method", ["hybrid", "bm25"])
def test_a_tales_own_labels_and_those_of_its_translation_never_feed_it(indexed, method):
    add_tales(
        indexed,
        {"id": "bear", "text": BEAR, "motifs": "A11"},
        {"id": "beer", "text": "De vos en de beer.", "language": "nl", "translation": BEAR, "motifs": "A2"},
    )
    indexed.run("suggest_motifs", "--all", "--method", method, "--top", 3)
    assert suggested(indexed, "bear")[0] == "K1021"
    assert not {"A11", "A2"} & set(suggested(indexed, "bear"))


def test_decisions_refit_the_ranker_in_the_background(indexed, first):
    add_tales(
        indexed,
        {"id": "one", "text": "The miller baked a pancake for the goblin.", "language": "en"},
        {"id": "two", "text": "A goblin stole the pancake of a miller.", "language": "en"},
        {"id": "rope", "text": ROPE, "motifs": "F51"},
        {"id": "bear", "text": BEAR, "motifs": "K1021"},
    )
    indexed.run("suggest_motifs")
    indexed.settle()
    assert "A11" not in suggested(indexed, "two")
    first.decide("one", "A11")
    assert Workspace.objects.exclude(refit_due=None).update(refit_due=timezone.now())
    indexed.settle()
    best = first.read(f"tales/{tale('two').pk}/suggestions/")[0]
    assert (best["motif"]["code"], [other["name"] for other in best["neighbours"]]) == ("A11", ["one"])
    assert not Job.objects.exists()


def test_the_queue_can_put_first_what_teaches_most(stocked, first):
    Tale.objects.filter(identifier="bear").update(lesson=0.9)
    assert [row["identifier"] for row in first.read("tales/", order="teaches")["results"]] == ["bear", "rope"]
    following = first.get(f"/motifs/tales/{tale('bear').pk}/next/?order=teaches").url
    assert following == tale("rope").get_absolute_url() + "?order=teaches"


def test_without_a_model_the_pages_say_what_is_missing(indexed, first, monkeypatch):
    add_tales(indexed, PERSIAN)
    assert "Tales with none: 1. This text is not in English" in indexed.run("suggest_motifs")
    assert suggested(indexed, "fa") == []
    assert "This text is not in English" in first.get(tale("fa").get_absolute_url()).text
    monkeypatch.setenv("KATARIBE_MULTILINGUAL_MODEL", str(indexed.folder))
    assert "Set up the models now" in first.get("/motifs/").text
    job = first.send("models/", 202)
    indexed.settle()
    assert Job.objects.get(pk=job["id"]).error in first.read("models/")["missing"] != ""


def test_a_passage_finds_its_motif(indexed, first):
    assert first.send("index/match/", text="she found the ring inside a fish")[0]["code"] == "N211.1"


def test_a_page_need_not_wait_for_the_passage_search_to_load(indexed, first, monkeypatch):
    loaded, make = threading.Event(), ranking.PassageSearch
    monkeypatch.setattr(passage_search, "_loader", passage_search._Loader())
    monkeypatch.setattr(
        ranking, "PassageSearch", lambda *given, **more: loaded.wait() and make(*given, **more)
    )
    first.send("index/match/", 202, text="a noodle rope", wait=False)
    loaded.set()
    assert first.send("index/match/", text="a noodle rope")[0]["code"] == "F51"
    loaded.clear()
    first.send("index/", 201, code="F51.101", caption="Noodle rope.")
    assert first.send("index/match/", text="a noodle rope", wait=False)[0]["code"] == "F51"
    loaded.set()
    assert first.send("index/match/", text="a noodle rope")[0]["code"] == "F51.101"


def test_a_language_that_the_translator_lacks_holds_up_no_other(indexed, admin, loopback):
    def reply(path, body):
        if json.loads(body)["source"] == "fa":
            return 400, b'{"error": "fa is not supported"}'
        return 200, b'{"translatedText": ["The bear."]}'

    add_tales(indexed, PERSIAN, PERSIAN | {"id": "2"}, {"id": "nl", "text": "De beer.", "language": "nl"})
    settings = {"translator": "libretranslate", "translator_address": loopback(reply)}
    admin.patch(f"{API}settings/", settings, "application/json")
    assert "untranslated: 2. The translation server refused (fa is" in indexed.run("suggest_motifs")
    assert tale("nl").translation == "The bear."


def test_the_chat_server_translates_whole_passages_once_it_is_chosen(indexed, admin, loopback, monkeypatch):
    asked = []

    def reply(path, body):
        asked.append(json.loads(body)["messages"][-1]["content"])
        return chat_reply(path, body)

    def choose():
        return admin.patch(f"{API}settings/", {"translator": "chat"}, "application/json")

    text = "川から大きな桃が流れてきた。桃から男の子が生まれた。\n" * 3
    add_tales(indexed, {"id": "peach", "text": text, "language": "ja"}, {"id": "bear", "text": BEAR})
    assert "KATARIBE_CHAT_URL" in choose().text
    monkeypatch.setenv("KATARIBE_CHAT_URL", loopback(reply))
    monkeypatch.setenv("KATARIBE_CHAT_MODEL", "small")
    indexed.run("suggest_motifs")
    assert asked == []
    choose()
    indexed.run("suggest_motifs")
    assert asked == [text.strip()]
    assert (tale("peach").translation, tale("peach").translated_by) == ("Once upon a time.", "chat")


def test_text_goes_to_a_translator_only_once_an_admin_has_set_it_up(indexed, first, admin, loopback):
    asked = []

    def reply(path, body):
        asked.append(json.loads(body))
        return 200, json.dumps({"translatedText": ["She climbed a rope to the sky."]}).encode()

    add_tales(
        indexed, PERSIAN, {"id": "bear", "text": BEAR}, PERSIAN | {"id": "given", "translation": "Mine."}
    )
    settings = {"translator": "none", "translator_address": loopback(reply), "translator_key": "secret"}
    admin.patch(f"{API}settings/", settings, "application/json")
    first.post(
        f"{API}word-table/", {"file": SimpleUploadedFile("w.csv", "colloquial,written\nآسمون,آسمان".encode())}
    )
    indexed.run("suggest_motifs")
    assert asked == []
    assert (
        "secret"
        not in admin.patch(f"{API}settings/", {"translator": "libretranslate"}, "application/json").text
    )
    indexed.run("suggest_motifs")
    assert [(one["q"], one["api_key"]) for one in asked] == [(["دختر از طناب به آسمان رفت."], "secret")]
    assert (tale("fa").text, tale("given").translation) == (PERSIAN["text"], "Mine.")
    assert "F51" in suggested(indexed, "fa")[:2]
    admin.patch(
        f"{API}settings/", {"translator_address": loopback(lambda *_: (500, b""))}, "application/json"
    )
    assert Workspace.get().translator_key == ""
    first.send(f"tales/{tale('fa').pk}/", method="patch", text="دختر به آسمان رفت.")
    assert "Tales left untranslated: 1." in indexed.run("suggest_motifs")


def test_evaluation_shows_each_method_beside_the_baseline(indexed, first):
    rows = [
        {"id": f"{code}-{ending}", "text": f"{text} {ending}", "motifs": [code]}
        for code, text in [("F51", ROPE[:58]), ("K1021", BEAR)]
        for ending in ("Goodbye.", "Amen.", "Hooray.")
    ]
    train, test = (indexed.file(jsonl(*part), ".jsonl") for part in (rows[1:5], rows[::5]))
    found = json.loads(indexed.run("evaluate_motifs", train, test, "--method", "all", "--tune", "--json"))
    scores = {report["method"]: report["motif"]["average_precision"] for report in found["reports"]}
    assert list(scores) == ["hybrid", "bm25", "ovr", "baseline"]
    assert scores["ovr"] == 1 > scores["baseline"]
    assert "Ranking loss" in indexed.run("evaluate_motifs", train, test)
    assert not Tale.objects.exists()
    add_tales(indexed, *rows)
    first.post("/motifs/evaluation/", {"methods": ["bm25"]})
    indexed.settle()
    assert [report["tales"] for report in first.read("evaluation/")] == [6, 6]
    page = first.get("/motifs/evaluation/").text
    assert page.index("a right motif was in the top ten for 6 of 6 tales") < page.index(
        "first suggestion is wrong"
    )


@pytest.mark.parametrize(
    ("tales", "hits", "leader", "advised"),
    [
        (41, {"hybrid": 32, "bm25": 20, "baseline": 12}, "Hybrid", "Use Hybrid"),
        (41, {"hybrid": 32, "bm25": 33, "baseline": 12}, "Hybrid", "Use Hybrid"),
        (41, {"hybrid": 22, "ovr": 36, "baseline": 12}, "One-vs-rest", "Use One-vs-rest"),
        (41, {"hybrid": 14, "baseline": 12}, "Hybrid", "No method is clearly better"),
        (41, {"bm25": 41, "baseline": 41}, "BM25", "No method is clearly better"),
        (4, {"hybrid": 4, "baseline": 0}, "Hybrid", "too few tales"),
    ],
)
def test_a_method_is_recommended_only_for_a_lead_beyond_chance(tales, hits, leader, advised):
    reports = [{"method": name, "tales": tales, "motif": {"hit_at_10": hits[name] / tales}} for name in hits]
    finding, recommendation = advice.advise(reports)
    assert finding.startswith(f"With {leader},") and advised in recommendation


def test_suggesting_says_what_must_come_first(app):
    with pytest.raises(CommandError, match="import_tmi"):
        app.run("suggest_motifs")


def test_the_demo_fills_once_and_gives_way_to_the_real_index(app):
    demo.fill()
    before = list(Tale.objects.values())
    demo.fill()
    assert list(Tale.objects.values()) == before
    assert {(row["language"], row["sample"], row["unknown_codes"]) for row in before} == {
        (language, True, "") for language in ("en", "nl", "fa", "ja")
    }
    assert "B371.1" in suggested(app, "lion-mouse")[:3]
    app.run("import_tmi", app.file(INDEX, ".txt"))
    assert Motif.objects.values_list("caption", "source").get(pk="F51") == ("Sky-rope.", "index")
