"""Blind reviews, agreement and settling."""

import pytest
from django.core.management import call_command

from motifs.models import Collection, Decision, Suggestion
from tests.motifs.helpers import API, Reviewer, add_tales, labels, tale

SECOND = "?show=second"
VERDICTS = {"F51": ("accept", "accept"), "D672": ("accept", "reject"), "F51.1": ("reject", "reject")}


def codes(items):
    return [item["motif"]["code"] for item in items]


def agreement(reviewer):
    return [(pair["blind"], pair["shared"], round(pair["kappa"], 6)) for pair in reviewer.read("agreement/")]


def settle(reviewer, verdict):
    path = f"/motifs/tales/{tale('rope').pk}/settle/"
    return reviewer.post(path, {"motif": "D672", "verdict": verdict}, follow=True).text


@pytest.fixture
def reviewed_once(stocked, first):
    stocked.run("suggest_motifs")
    first.open("rope")
    for code, (verdict, _) in VERDICTS.items():
        first.decide("rope", code, verdict, origin="suggestion")
    first.on("rope", "notes", 201, text="The comb is surely an obstacle.")
    first.on("rope", "finish")
    return stocked


@pytest.fixture
def reviewed_twice(reviewed_once, second):
    second.open("rope", SECOND)
    for code, (_, verdict) in VERDICTS.items():
        second.decide("rope", code, verdict, origin="suggestion")
    second.on("rope", "finish")
    return reviewed_once


def test_a_second_opinion_has_the_same_suggestions_even_after_another_run(reviewed_once, first, second):
    shown = first.open("rope")["suggestions"]
    assert second.open("rope", SECOND)["suggestions"] == shown
    reviewed_once.run("suggest_motifs", "--all", "--top", 1)
    again = second.open("rope", SECOND)["suggestions"]
    assert set(codes(again)) == set(VERDICTS) and all(each["end"] for each in again)
    assert len([row for row in reviewed_once.table("export_suggestions") if row["tale"] == "rope"]) == 1
    Suggestion.objects.all().delete()
    first.decide("rope", "A11")
    assert set(codes(second.open("rope")["suggestions"])) == set(VERDICTS)


def test_a_motifs_page_hides_a_blind_tale_and_a_download_ends_the_blind_review(reviewed_once, second):
    second.open("rope", SECOND)
    assert tale("rope").get_absolute_url() not in second.get("/motifs/index/D672/").text
    assert b"D672" in b"".join(second.get("/motifs/export/labels.csv").streaming_content)
    assert tale("rope").get_absolute_url() in second.get("/motifs/index/D672/").text
    second.decide("rope", "D672", "accept", origin="suggestion")
    second.on("rope", "finish")
    assert second.read("agreement/") == []


def test_another_tales_desk_does_not_name_a_blind_tales_labels(reviewed_once, first, second):
    add_tales(reviewed_once, {"id": "twin", "text": "A comb.", "motifs": "D672"})
    Suggestion.objects.update(neighbours=[tale("rope").pk])
    second.open("rope", SECOND)
    for reviewer, sees in (first, True), (second, False):
        similar = reviewer.read(f"tales/{tale('twin').pk}/similar/")
        assert any(other["labels"] for other in similar) == sees
        assert any(each["neighbours"] for each in reviewer.open("bear")["suggestions"]) == sees


def test_no_search_or_count_shows_a_blind_tales_labels(reviewed_once, first, second):
    second.open("rope", SECOND)
    collection = tale("rope").collection_id
    for reviewer, count in (first, 1), (second, 0):
        assert len(reviewer.get("/motifs/?show=all&motif=D672").context["page"]) == count
        assert reviewer.read("tales/", motif="D672")["count"] == count
        assert reviewer.get("/motifs/index/D670/").context["children"][-1]["tales"] == count
        assert reviewer.get("/motifs/labels/").text.count("D672</b>") == count
        assert reviewer.read(f"collections/{collection}/compare/{collection}/")["labelled"] == [count] * 2
    assert b"rope" in second.get(f"{API}export/labels/csv/?motif=D672").getvalue()


def test_fetching_a_colleagues_printed_index_ends_the_blind_review(reviewed_once, first, second):
    job = first.send("printed-index/", 202, format="html")["id"]
    reviewed_once.settle()
    assert second.open("rope", SECOND)["state"]["hidden"]
    assert b"D672" in second.get(f"/motifs/printed-index/{job}/").getvalue()
    assert not second.open("rope", SECOND)["state"]["hidden"]


def test_no_page_of_the_tale_gives_the_first_verdicts_away(reviewed_once, second):
    route, page = f"tales/{tale('rope').pk}/", tale("rope").get_absolute_url()
    assert "D672" not in second.get(f"/motifs/{SECOND}").text
    opened = second.open("rope", SECOND)
    assert (opened["state"]["labels"], opened["state"]["hidden"], opened["notes"]) == ([], True, [])
    [label] = second.decide("rope", "D672", "reject")["labels"]
    assert (label["state"], len(label["decisions"])) == ("rejected", 1)
    assert [
        second.read(path)["count"] for path in (f"{route}history/", f"{route}notes/", "disagreements/")
    ] == [1, 0, 0]
    assert "F51" not in second.get(f"{page}history/").text + second.get("/motifs/?show=all").text
    assert second.open("rope", "?show=all")["state"]["hidden"]
    assert codes(second.on("rope", "finish")["labels"]) == ["D672", "F51", "F51.1"]
    assert second.read("disagreements/")["count"] == 1


def test_a_dispute_stays_hidden_while_neither_reviewer_has_finished(stocked, first, second):
    for reviewer, verdict in (first, "accept"), (second, "reject"):
        reviewer.open("rope")
        reviewer.decide("rope", "D672", verdict)
    assert "D672" not in second.get("/motifs/agreement/").text
    first.on("rope", "finish")
    assert [reviewer.read("disagreements/")["count"] for reviewer in (first, second)] == [1, 0]


def test_agreement_counts_the_last_verdicts_before_seeing_the_others(reviewed_twice, first, second):
    assert agreement(first) == [(True, 3, 0.4)]
    second.on("rope", "undo")
    second.decide("rope", "D672", "accept")
    assert agreement(first) == [(True, 3, 1)]
    second.on("rope", "undo")
    second.on("rope", "finish")
    assert not second.open("rope")["state"]["hidden"]
    assert not second.on("rope", "undo")["hidden"]
    second.decide("rope", "D672", "accept")
    first.decide("rope", "F51.1", "accept")
    for reviewer in (first, second):
        reviewer.decide("rope", "A2")
    assert agreement(first) == [(True, 3, 0.4)]


@pytest.mark.parametrize("way", ["list", "button"])
def test_verdicts_given_in_view_of_a_colleagues_never_count(reviewed_once, second, way):
    second.open("rope", "?show=labelled" if way == "list" else SECOND)
    if way == "button":
        second.on("rope", "blind", blind=False)
    assert not second.on("rope", "blind", blind=True)["hidden"]
    assert "You have seen colleagues" in second.get(tale("rope").get_absolute_url() + SECOND).text
    second.decide("rope", "F51")
    assert agreement(second) == []


def test_a_programs_verdicts_are_counted_apart_unless_it_reviews_blindly(reviewed_once, second):
    third = Reviewer("third")
    assert third.on("rope", "blind", blind=True)["labels"] == []
    for reviewer in (second, third):
        reviewer.decide("rope", "F51")
    found = [(pair["first"], pair["second"], pair["blind"]) for pair in third.read("agreement/")]
    assert found == [("first", "third", True), ("first", "second", False), ("second", "third", False)]


@pytest.mark.parametrize("suffix", [".csv", ".jsonl", ".xml"])
def test_agreement_moves_to_another_installation(reviewed_twice, first, second, suffix):
    app = reviewed_twice
    settle(second, "accept")
    first.decide("rope", "F51.1")
    tales, decisions = app.file("", suffix), app.file("", suffix)
    app.run("export_tales", "-o", tales)
    app.run("export_labels", "--all", "-o", decisions)
    Collection.objects.all().delete()
    app.run("import_tales", tales)
    app.run("import_labels", decisions)
    assert "added: 0" in app.run("import_labels", decisions)
    assert (labels("rope"), labels("rope", "disputed")) == (["D672", "F51"], ["F51.1"])
    second.open("rope")
    second.decide("rope", "D672", "reject")
    assert agreement(first) == [(True, 3, 0.4)]


def test_a_stale_page_overturns_no_settlement(reviewed_twice, first, second):
    settle(second, "reject")
    assert "second has already dropped D672" in settle(first, "accept")
    first.decide("rope", "D672", status=400, settles=True)
    assert "already" not in settle(first, "reject")
    assert (labels("rope"), Decision.objects.filter(settles=True).count()) == (["F51"], 1)


def test_a_stale_page_settles_no_dispute_that_is_over(reviewed_twice, first, second):
    second.decide("rope", "D672")
    assert "no longer disputed" in settle(first, "reject")
    assert labels("rope") == ["D672", "F51"]


def test_giving_a_kept_motif_a_passage_keeps_it(reviewed_twice, first):
    settle(first, "accept")
    first.decide("rope", "D672", quote="a comb")
    assert labels("rope") == ["D672", "F51"]


def test_a_blind_reviewer_sees_how_their_own_motif_was_settled(stocked, first, second):
    first.open("rope")
    first.decide("rope", "D672")
    second.on("rope", "reject", motifs=["D672", "A2"])
    settle(second, "reject")
    [label] = first.open("rope")["state"]["labels"]
    assert (label["state"], [one["overruled"] for one in label["decisions"]]) == ("rejected", [True, False])


@pytest.mark.django_db(transaction=True)
def test_the_decisions_of_the_previous_release_keep_their_agreement(stocked, first, second):
    for code, verdicts in VERDICTS.items():
        first.decide("rope", code, "skip")
        for reviewer, verdict in zip((first, second), verdicts, strict=True):
            reviewer.decide("rope", code, verdict)
    settle(second, "accept")
    first.decide("bear", "A2", "reject")
    first.decide("bear", "A2")
    first.decide("bear", "A10", "reject")
    call_command("migrate", "motifs", "0002", verbosity=0)
    call_command("migrate", "motifs", verbosity=0)
    assert agreement(first) == [(False, 3, 0.4)]
    assert len(second.open("rope")["state"]["labels"]) == 3
    assert [row["identifier"] for row in first.read("tales/", search="FOX")["results"]] == ["bear"]
    second.open("bear", SECOND)
    second.decide("bear", "A2")
    second.decide("bear", "A10", "reject")
    assert agreement(first) == [(True, 2, 1), (False, 3, 0.4)]
