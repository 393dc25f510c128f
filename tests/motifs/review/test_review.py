import pytest
from django.core.management import CommandError

from motifs.models import Decision, Tale
from motifs.tales import editing
from tests.motifs.helpers import API, ROPE, add_tales, labels, tale

AWKWARD = "  =𠮷😀 <b>&\r\nشیر در چاه پرید\r\nA rope to the sky.\r\n"


def test_undo_walks_back_one_reviewers_own_steps(stocked, first, second):
    first.decide("rope", "F51", quote="a rope")
    first.decide("rope", "F51", "reject")
    second.decide("rope", "D672")
    assert first.on("rope", "undo")["undone"] == "F51"
    assert labels("rope") == ["D672", "F51"]
    assert tale("rope").decisions.get(motif="F51", current=True).quote == "a rope"
    assert not first.on("rope", "undo")["can_undo"]
    assert labels("rope") == ["D672"]
    assert first.read(f"tales/{tale('rope').pk}/history/")["count"] == 3


def test_a_swap_is_one_step(stocked, first):
    first.decide("rope", "F51", instead_of="F51.1")
    assert (labels("rope"), labels("rope", "rejected")) == (["F51"], ["F51.1"])
    first.on("rope", "undo")
    assert not tale("rope").labels.exists()


def test_rejecting_the_rest_is_one_step(stocked, first):
    first.on("rope", "reject", motifs=["A2", "A10"])
    assert labels("rope", "rejected") == ["A10", "A2"]
    first.on("rope", "undo")
    assert not tale("rope").labels.exists()


def test_a_motif_can_have_several_passages_and_each_can_be_withdrawn(stocked, first, second):
    first.decide("rope", "F51", quote="a rope")
    first.decide("rope", "F51", quote="a rope")
    made = first.decide("rope", "F51", quote="the sky")["labels"][0]["decisions"]
    assert [one["quote"] for one in made] == ["a rope", "the sky"]
    second.on("rope", "withdraw", 400, decision=made[0]["id"])
    assert len(first.on("rope", "withdraw", decision=made[0]["id"])["labels"][0]["decisions"]) == 1


@pytest.mark.parametrize(
    "body",
    [
        {"motif": "F999"},
        {"start": 5, "end": 5},
        {"end": 999},
        {"end": 4, "in_translation": True},
        {"end": 4, "revision": 7},
    ],
)
def test_a_decision_that_does_not_fit_is_refused(stocked, first, body):
    first.on("rope", "decide", 400, **{"motif": "F51", "verdict": "accept", **body})
    assert not Decision.objects.exists()


def test_disagreements_are_listed_measured_and_settled(stocked, first, second):
    for motif, one, other in [
        ("F51", "accept", "reject"),
        ("D672", "accept", "accept"),
        ("A2", "reject", "reject"),
    ]:
        first.decide("rope", motif, one)
        second.decide("rope", motif, other)
    second.decide("rope", "A10", "skip")
    [row] = first.read("disagreements/")["results"]
    assert (row["motif"]["code"], row["accepted_by"], row["rejected_by"]) == ("F51", ["first"], ["second"])
    assert labels("rope") == ["D672"]
    second.post(f"/motifs/tales/{tale('rope').pk}/settle/", {"motif": "F51", "verdict": "accept"})
    assert labels("rope") == ["D672", "F51"]
    [pair] = first.read("agreement/")
    assert (pair["shared"], pair["agreement"], pair["kappa"]) == pytest.approx((3, 2 / 3, 0.4))
    first.decide("rope", "F51", "reject")
    assert labels("rope", "disputed") == ["F51"]


def test_a_correction_that_removes_passages_keeps_the_label(stocked, first):
    first.decide("rope", "F51", quote="a rope")
    first.decide("rope", "F51", quote="the sky")
    first.send(f"tales/{tale('rope').pk}/", method="patch", text="A girl wept all night.")
    assert labels("rope") == ["F51"]
    assert tale("rope").decisions.values_list("end", "quote").get(current=True) == (0, "the sky")
    first.send(f"tales/{tale('rope').pk}/", 400, "patch", text="Stale.", revision=1)


def test_saving_the_form_unchanged_keeps_the_texts_own_line_ends(indexed, first):
    add_tales(indexed, {"id": "a", "text": AWKWARD})
    form = {"identifier": "a", "title": "New", "text": AWKWARD.replace("\r\n", "\n")}
    first.post(f"/motifs/tales/{tale('a').pk}/edit/", form)
    assert (tale("a").title, tale("a").text, tale("a").revision) == ("New", AWKWARD, 1)


def test_the_queue_moves_on_and_offers_second_opinions(stocked, first, second):
    def queue(reviewer, show):
        return [row["identifier"] for row in reviewer.read("tales/", show=show)["results"]]

    first.decide("rope", "F51")
    assert queue(first, "open") == ["rope", "bear"]
    first.on("rope", "finish")
    assert (queue(first, "open"), queue(first, "second"), queue(second, "second")) == (["bear"], [], ["rope"])
    assert first.get(f"/motifs/tales/{tale('rope').pk}/next/").url == tale("bear").get_absolute_url()
    assert first.get(f"/motifs/tales/{tale('bear').pk}/next/").url == "/motifs/"


def test_labels_find_tales_by_branch_likeness_and_chapter(indexed, first):
    add_tales(
        indexed, {"id": "a", "text": "a", "motifs": "F51.1; D672"}, {"id": "b", "text": "b", "motifs": "A2"}
    )
    add_tales(indexed, {"id": "c", "text": "c", "motifs": "F51.1; F51.2"}, options=["--collection", "Other"])
    assert [row["identifier"] for row in first.read("tales/", motif="F0-F199")["results"]] == ["a", "c"]
    assert [(row["name"], row["labels"]) for row in first.read(f"tales/{tale('a').pk}/similar/")] == [
        ("c", ["F51.1"])
    ]
    compared = first.read(f"collections/{tale('a').collection_id}/compare/{tale('c').collection_id}/")
    assert {row["code"]: row["shares"] for row in compared["chapters"]}["F"] == [0.5, 1]
    assert b"F51.2" in b"".join(first.get(f"{API}export/labels/xml/").streaming_content)


def test_a_folklorist_sees_no_crowd_data_and_changes_no_settings(stocked, first):
    for path in ["/campaigns/", "/api/v1/campaigns/", "/api/v1/releases/", f"{API}settings/"]:
        assert first.get(path).status_code == 403
    assert first.post("/motifs/languages/", {"action": "settings", "translator": "none"}).status_code == 403
    assert "translator_address" not in first.get("/motifs/languages/").text


def test_pages_need_no_more_queries_for_more_tales(stocked, first):
    from django.db import connection
    from django.test.utils import CaptureQueriesContext

    def count():
        with CaptureQueriesContext(connection) as queries:
            for path in [
                "/motifs/?show=all",
                "/motifs/index/F/",
                "/motifs/labels/",
                tale("0").get_absolute_url(),
            ]:
                assert first.get(path).status_code == 200
        return len(queries)

    rows = [{"id": str(number), "text": f"Tale {number}", "motifs": "F51"} for number in range(30)]
    add_tales(stocked, *rows[:2])
    count()
    few = count()
    add_tales(stocked, *rows)
    count()  # The changed labels are read once.
    assert count() == few


@pytest.mark.parametrize(
    ("text", "query"),
    [
        ("Ёлка стояла.", "елка"),
        ("ذَهَبَ الأَسَدُ إِلَى الْغَابَةِ", "الاسد الغابه"),
        ("يك كبوتر مي خواست", "یک کبوتر می\u200cخواست"),
        ("هفت ۷ برادر", "7"),
        ("הַמֶּלֶךְ אָמַר", "המלך"),
        ("Le cha\u0302teau du Bœuf", "château boeuf"),
        ("ΟΔΌΣ", "οδος"),
        ("おし\u3099い\nさんとｷﾂﾈ", "おじいさん きつね"),
        ("The wood\u00adcutter’s ﬁre", "woodcutter's fire"),
        ("The miller's son", "MILLER’S"),
    ],
)
def test_the_search_finds_a_tale_however_its_letters_are_written(indexed, first, text, query):
    add_tales(indexed, {"id": "a", "text": text}, {"id": "b", "text": f"{ROPE} おしいさんときつね"})
    assert [row["identifier"] for row in first.read("tales/", search=query)["results"]] == ["a"]


def test_the_search_follows_a_correction(stocked, first):
    first.send(f"tales/{tale('rope').pk}/", method="patch", title="L’Étoile", text="Up.")
    assert [first.read("tales/", search=word)["count"] for word in ("l'etoile", "comb")] == [1, 0]


def test_a_chapter_or_a_range_never_becomes_a_label(stocked, first):
    for heading in ("F", "F0-F99"):
        assert "chapter or a range" in first.decide("rope", heading, status=400)["detail"]
        first.decide("rope", heading, status=400, settles=True)
        with pytest.raises(CommandError, match=r"row 2: .* chapter or a range"):
            stocked.run("import_labels", stocked.file(f"tale,motif\nrope,{heading}\n"))
    assert not Decision.objects.exists()
    exported = "tale,motif,reviewer,origin,decided\nrope,F,first,manual,2026-12-01T09:30:00+00:00\n"
    stocked.run("import_labels", stocked.file(exported))
    assert labels("rope") == ["F"]
    first.decide("rope", "F", "reject")
    assert labels("rope") == []


def test_a_step_that_is_sent_again_is_taken_once(stocked, first):
    def send(action, key, **body):
        path = f"{API}tales/{tale('rope').pk}/{action}/"
        assert first.post(path, body, "application/json", headers={"Idempotency-Key": key}).status_code == 200

    first.decide("rope", "D672")
    for _ in range(2):
        send("decide", "one", motif="F51", verdict="accept")
        send("undo", "two")
    assert (labels("rope"), Decision.objects.count()) == (["D672"], 2)


def test_undo_takes_back_finishing_and_then_the_decision_before_it(stocked, first):
    first.decide("rope", "F51")
    first.on("rope", "finish")
    first.on("rope", "finish")
    assert (first.on("rope", "undo")["finished"], labels("rope")) == (False, ["F51"])
    first.on("rope", "finish")
    first.post(f"/motifs/tales/{tale('rope').pk}/reopen/")
    assert first.on("rope", "undo")["undone"] == "F51"


def test_a_note_is_stored_once_and_only_its_author_changes_it(stocked, first, second):
    note = first.on("rope", "notes", 201, text="Compare the Dutch one.")
    assert first.on("rope", "notes", 201, text="Compare the Dutch one.") == note
    path = f"tales/{tale('rope').pk}/notes/{note['id']}/"
    second.send(path, 400, "put", text="Mine")
    second.send(path, 400, "delete")
    assert first.send(path, 200, "put", text="Frisian")["text"] == tale("rope").notes.get().text == "Frisian"
    first.send(path, 204, "delete")
    assert "removed" in first.send(path, 400, "put", text="Too late")["detail"]


def form_of(response):
    return {field.name: field.value() or "" for field in response.context["form"]}


def test_an_open_form_erases_nothing_that_a_colleague_saved_meanwhile(stocked, first, second):
    path = f"/motifs/tales/{tale('rope').pk}/edit/"
    mine, theirs = form_of(first.get(path)), form_of(second.get(path))
    second.post(path, theirs | {"title": "The sky-rope"})
    first.post(path, mine | {"text": f"{ROPE} The end."})
    assert (tale("rope").title, tale("rope").text) == ("The sky-rope", f"{ROPE} The end.")
    refused = first.post(path, mine | {"title": "The comb", "source": "A book"})
    assert "It now reads: The sky-rope" in refused.text
    assert (tale("rope").title, tale("rope").source) == ("The sky-rope", "")
    first.post(path, form_of(refused))
    assert (tale("rope").title, tale("rope").source, tale("rope").text[-4:]) == ("The comb", "A book", "end.")


def test_two_people_can_reword_one_local_motif(indexed, first, second):
    first.post("/motifs/index/new/", {"code": "F51.101", "caption": "Noodle."})
    path = "/motifs/index/F51.101/edit/"
    mine, theirs = form_of(first.get(path)), form_of(second.get(path))
    second.post(path, theirs | {"caption": "Noodle to the sky."})
    first.post(path, mine | {"notes": "From Sanuki."})
    found = first.read("index/F51.101/")
    assert (found["motif"]["caption"], found["notes"]) == ("Noodle to the sky.", "From Sanuki.")


def test_a_correction_keeps_the_machine_translation_and_its_passages(indexed, first):
    add_tales(
        indexed, {"id": "a", "text": "Ze klom naar de hemle.", "translation": ROPE, "translated_by": "model"}
    )
    first.decide("a", "F51", start=2, end=6, in_translation=True)
    first.send(f"tales/{tale('a').pk}/", method="patch", text="Ze klom naar de hemel.")
    assert tale("a").translation == ROPE
    assert tale("a").decisions.values_list("in_translation", "start", "end").get() == (True, 2, 6)
    assert "before the text was corrected" in first.get(tale("a").get_absolute_url()).text
    assert not Tale.objects.filter(editing.lacks_translation()).exists()
    first.on("a", "undo")
    assert Tale.objects.filter(editing.lacks_translation()).exists()


def test_a_passage_comes_back_with_its_words(stocked, first):
    first.decide("rope", "F51", quote="a rope to the sky")
    for text in ("A girl wept all night.", f"Listen! {ROPE}"):
        first.send(f"tales/{tale('rope').pk}/", method="patch", text=text)
    made = tale("rope").decisions.get()
    assert tale("rope").text[made.start : made.end] == made.quote == "a rope to the sky"


def test_a_collection_with_no_labels_has_no_shares(stocked, first):
    add_tales(stocked, {"id": "c", "text": "c", "motifs": "F51"}, options=["--collection", "Other"])
    compared = first.read(f"collections/{tale('rope').collection_id}/compare/{tale('c').collection_id}/")
    assert {row["code"]: row["shares"] for row in compared["chapters"]}["F"] == [None, 1]
    page = first.get("/motifs/labels/").text
    assert "“Tales” has no labelled tales yet" in page and "100%, –" in page


def test_deleting_a_collection_is_a_job_that_spares_the_others(stocked, first):
    add_tales(stocked, {"id": "kept", "text": ROPE, "motifs": "F51"}, options=["--collection", "Other"])
    first.decide("rope", "F51")
    job = first.post(f"/motifs/collections/{tale('rope').collection_id}/delete/").url
    stocked.settle()
    assert "was deleted" in first.get(job).text
    assert [row["name"] for row in first.read("collections/")["results"]] == ["Other"]
    assert list(Decision.objects.values_list("tale__identifier", flat=True)) == ["kept"]
