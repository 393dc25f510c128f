import pytest

from motifs.models import Decision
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
    form = {"identifier": "a", "title": "New", "text": AWKWARD, "revision": 1}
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
    assert count() == few


def test_searching_the_texts_ignores_case_in_any_script(indexed, first):
    add_tales(indexed, {"id": "a", "text": "Ёлка стояла."}, {"id": "b", "text": ROPE})
    assert [row["identifier"] for row in first.read("tales/", search="ёлка")["results"]] == ["a"]


def test_deleting_a_collection_is_a_job_that_spares_the_others(stocked, first):
    add_tales(stocked, {"id": "kept", "text": ROPE, "motifs": "F51"}, options=["--collection", "Other"])
    first.decide("rope", "F51")
    job = first.post(f"/motifs/collections/{tale('rope').collection_id}/delete/").url
    stocked.settle()
    assert "was deleted" in first.get(job).text
    assert [row["name"] for row in first.read("collections/")["results"]] == ["Other"]
    assert list(Decision.objects.values_list("tale__identifier", flat=True)) == ["kept"]
