"""The five questions, through their pages, downloads and API routes."""

import random
from collections import Counter
from itertools import combinations

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from motifs.index import tree
from motifs.models import Label
from motifs.questions import label_matrix, typed_codes
from motifs.questions.forms import QUESTIONS
from tests.motifs.helpers import API, ROPE, add_tales, tale
from tests.support.app import downloaded


def ask(client, question, **query):
    return client.read(f"questions/{question}/", **query)


def found(client, **query):
    return [row["tale"] for row in ask(client, "tales", **query)["results"]]


def test_tales_with_this_motif_and_that_one_but_not_a_third(archive, first):
    assert found(first) == ["1", "2", "3", "10", "11"]
    assert found(first, all_of="F51") == found(first, all_of="f") == ["1", "2", "10"]
    assert found(first, all_of="F51 D672") == ["1", "10"]
    assert found(first, all_of="F50, D670", none_of="K") == ["1"]
    assert found(first, any_of="A2; K1021", none_of="313") == ["10"]
    assert found(first, all_of="D672", place="evora", date="1950s") == ["1"]
    assert found(first, field="reel", value="7") == found(first, search="FOX") == ["10"]
    [row] = downloaded(first.get("/motifs/questions/tales.csv", {"all_of": "F51 K"}))
    assert (row["title"], row["matching"], row["labels"]) == ("熊の尾", "F51.2; K1021", "D672; F51.2; K1021")


def test_codes_are_read_as_people_type_them_and_nothing_is_ignored(archive, first):
    for typed, codes in {
        "f 51., ｄ６７２": ["F51", "D672"],
        "F51 Sky-rope and AT 313 + 2": ["F51", "ATU 313", "ATU 2"],
        "ATU 313 The Magic Flight、ml 5070 k": ["ATU 313", "Type ML5070", "K"],
        "F0–F99 F51.1 313": ["F0-F99", "F51.1", "ATU 313"],
    }.items():
        assert typed_codes.read(typed, tree.current()) == codes
    for typed, named in {
        "F51 or D672": "“or”",
        "F 2": "“F 2”",
        "F51 -D672": "“-D672”",
        "ATU 9": "“ATU 9”",
    }.items():
        reply = first.get(f"{API}questions/tales/", {"all_of": typed})
        assert reply.status_code == 400 and named in reply.json()["all_of"][0]
    page = first.get("/motifs/questions/tales.csv", {"all_of": "F9"}, follow=True)
    assert "The index has no motif “F9”." in page.text and "page" not in page.context


def test_a_doubtful_label_counts_on_request_and_a_disputed_one_never(archive, first, second):
    first.decide("11", "N211.1", doubtful=True)
    first.decide("1", "D672", doubtful=True)  # It came with the tale.
    first.decide("10", "K1021", "reject")
    assert ask(first, "tales", all_of="N")["summary"]["more_if_doubtful"] == 1
    assert (found(first, all_of="N"), found(first, all_of="N", doubtful="true")) == ([], ["11"])
    assert found(first, all_of="D672") == ["3", "10"] and found(first, all_of="K", doubtful="true") == []
    rows = downloaded(first.get("/motifs/questions/tales.csv", {"all_of": "F", "none_of": "K"}))
    assert [row["matching"] for row in rows] == ["F51.1", "F51", "F51.2; K1021?"]
    second.decide("11", "N211.1")
    assert found(first, all_of="N") == ["11"]


def test_labels_in_story_order(archive, first, second):
    first.decide("1", "D672", quote="She threw a comb")
    second.decide("1", "D672", quote="threw a comb in her flight")
    first.decide("1", "N211.1", quote="A girl wept", doubtful=True)
    first.decide("1", "N211.1", quote="flight.", doubtful=True)
    rows = downloaded(first.get("/motifs/questions/story-order.csv", {"all_of": "F51.1"}))
    assert [(row["order"], row["code"], row["standing"], row["passage"]) for row in rows] == [
        ("", "ATU 313", "sure", ""),
        ("1", "N211.1", "doubtful", "A girl wept"),
        ("2", "D672", "sure", "She threw a comb"),
        ("3", "N211.1", "doubtful", "flight."),
        ("", "F51.1", "sure", ""),
    ]
    assert float(rows[2]["position"]) == pytest.approx(ROPE.index("She threw") / len(ROPE), abs=1e-5)
    assert ask(first, "story-order")["count"] == 4
    labels = first.get(f"/motifs/tales/{tale('1').pk}/read/?labels").context["labels"]
    assert [label["code"] for label in labels] == [row["code"] for row in rows]


def test_variants_by_motifs(archive, first):
    first.decide("10", "313", doubtful=True)
    first.decide("2", "D672", doubtful=True)
    first.decide("2", "A2", "reject")
    rows = downloaded(first.get("/motifs/questions/variants.csv", {"type": "at 313"}))
    assert [name.split()[0] for name in rows[0]][9:] == ["F51", "D672", "N211.1", "A10", "A2", "K1021"]
    assert [[row["tale"], *list(row.values())[8:]] for row in rows] == [
        ["1", "yes", "yes", "yes", "", "", "", ""],
        ["2", "yes", "yes", "cf.", "", "yes", "?", ""],
        ["10", "cf.", "yes", "yes", "", "", "", "yes"],
    ]
    for doubtful, totals in ("false", [2, 1]), ("true", [3, 3]):
        assert [
            each["tales"] for each in ask(first, "variants", doubtful=doubtful)["summary"]["motifs"][:2]
        ] == totals
    assert ask(first, "variants", type="2")["count"] == 0
    assert "F51 is a motif" in first.get("/motifs/questions/variants/?type=F51").text


def test_counts_by_any_field(archive, first):
    def counts(**query):
        rows = ask(first, "counts", **query)["results"]
        return [(row["value"], row["tales"], row["labelled"], *row["counts"].values()) for row in rows]

    assert counts(by="place", codes="F51 D") == [
        ("Évora", 2, 2, 2, 1),
        ("Hushby", 1, 1, 0, 1),
        ("遠野", 1, 1, 1, 1),
        ("", 1, 0, 0, 0),
    ]
    assert counts(by="date:decade", of="types") == [("1950–1959", 2, 2, 2), ("", 3, 0, 0)]
    assert [row[0] for row in counts(by="date:year")] == ["1951", "1958", ""]
    assert counts(by="reel", of="chapters") == [("7", 1, 1, 0, 1, 1, 1), ("", 4, 3, 1, 2, 2, 0)]
    rows = downloaded(first.get(f"{API}questions/counts/csv/", {"by": "place", "place": "evora"}))
    assert {row["code"]: row["tales"] for row in rows} == {
        "A2": "1",
        "A10": "1",
        "D672": "1",
        "F51": "2",
        "F51.1": "1",
    }
    assert first.get(f"{API}questions/counts/?by=shoe").status_code == 400


@pytest.mark.parametrize("few", [0, 900])
def test_pairs_agree_with_counting_by_hand(indexed, first, monkeypatch, few):
    monkeypatch.setattr(label_matrix, "_FEW", few)
    index, chance = tree.current(), random.Random(1)
    motifs = [code for code in index.captions if index.has_motif(code)]
    given = [chance.sample(motifs, chance.randint(0, 4)) for _ in range(40)]
    add_tales(
        indexed,
        *({"id": str(n), "text": f"Tale {n}.", "motifs": "; ".join(some)} for n, some in enumerate(given)),
    )
    held = [{top for top in motifs for code in some if code in index.branch(top)} for some in given]
    expected = Counter(
        frozenset(pair)
        for some in held
        for pair in combinations(some, 2)
        if pair[0] not in index.path(pair[1]) and pair[1] not in index.path(pair[0])
    )
    rows = downloaded(first.get("/motifs/questions/pairs.csv"))
    assert {frozenset((row["first"], row["second"])): int(row["together"]) for row in rows} == expected
    assert [int(row["together"]) for row in rows] == sorted(expected.values(), reverse=True)
    pages = [first.get("/motifs/questions/pairs/", {"page": n}).context["page"] for n in (1, 2, 3)]
    assert [(row["first"]["code"], row["second"]["code"]) for page in pages for row in page] == [
        (row["first"], row["second"]) for row in rows
    ]
    with_rope = {
        row["second"]["code"]: row["together"] for row in ask(first, "pairs", motif="f51")["results"]
    }
    assert with_rope == {min(pair - {"F51"}): count for pair, count in expected.items() if "F51" in pair}


def test_a_blind_review_stays_blind(archive, first, second):
    first.decide("11", "N211.1", quote="Nothing")
    first.decide("11", "ATU 2")
    first.decide("11", "A11")
    second.open("11")
    for question in QUESTIONS:
        assert ask(second, question)["summary"]["hidden"] == 1
        table = str(downloaded(second.get(f"/motifs/questions/{question}.csv")))
        shown = second.get(f"/motifs/questions/{question}/").text + table
        assert "A11" not in shown and "Tail-Fisher" not in shown
    assert "A11" not in second.get(f"/motifs/tales/{tale('11').pk}/read/?labels").text
    second.on("11", "finish")
    assert found(second, all_of="A11") == ["11"]


def test_results_follow_every_change(archive, first):
    assert found(first, all_of="N") == []
    first.decide("11", "N211.1")
    assert found(first, all_of="N") == ["11"]
    first.on("11", "undo")  # The tale is left with no row at all.
    assert found(first, all_of="N") == []
    spare = Label.objects.order_by("pk").first().pk
    tale("1").delete()
    assert found(first, all_of="F51") == ["2", "10"]
    Label.objects.create(
        pk=spare, tale=tale("11"), motif_id="F51", state="accepted"
    )  # As a late commit does.
    assert found(first, all_of="F51") == ["2", "10", "11"]


def test_every_question_has_a_result_with_no_tales_and_with_no_labels(indexed, first):
    for _ in range(2):
        for question in QUESTIONS:
            assert first.get(f"/motifs/questions/{question}/").status_code == 200
            assert len(downloaded(first.get(f"/motifs/questions/{question}.csv"))) <= 1
        assert ask(first, "pairs", motif="F")["count"] == 0
        add_tales(indexed, {"id": "1", "text": ROPE})


def test_queries_do_not_grow_with_the_tales(archive, first, reader):
    pages = [f"/motifs/questions/{question}/" for question in QUESTIONS]
    pages += [
        "/motifs/questions/counts/?by=place",
        "/motifs/printed-index/",
        f"/motifs/tales/{tale('1').pk}/read/",
    ]

    def queries(client, page):
        client.get(page)
        with CaptureQueriesContext(connection) as made:
            assert client.get(page).status_code == 200
        return len(made)

    before = [queries(client, page) for client in (first, reader) for page in pages]
    more = {"text": ROPE, "motifs": "F51; D671; K1021", "types": "313"}
    add_tales(
        archive, *({"id": f"n{n}", "place": f"P{n}", "collection": f"C{n % 5}", **more} for n in range(60))
    )
    assert [queries(client, page) for client in (first, reader) for page in pages] == before
    assert max(before) <= 20
