from motifs.models import Decision, Tale
from tests.motifs.helpers import BEAR, ROPE, add_tales, labels, tale

TEXT = f"😀 {ROPE}\n\nThe Bear\n{BEAR}"
AT = TEXT.index("The Bear")


def quotes(identifier):
    found = tale(identifier)
    placed = found.decisions.filter(current=True, end__gt=0)
    texts = {False: found.text, True: found.translation}
    assert all(texts[each.in_translation][each.start : each.end] == each.quote for each in placed)
    return [each.quote for each in placed]


def test_labels_passages_and_notes_go_with_their_words(indexed, first, second):
    row = {"id": "a", "text": TEXT, "place": "Évora", "restricted": "yes", "page_starts": f"0=4; {AT + 9}=5"}
    add_tales(indexed, row | {"motifs": "A2"}, {"id": "z", "text": ROPE})
    first.decide("a", "F51", quote="a rope to the sky")
    first.decide("a", "D672", quote="her flight.\n\nThe Bear")
    first.decide("a", "K1021", quote="fish with his tail")
    second.decide("a", "K1021", "reject")
    for note in ("Is “the ice” right?", 'Why "a comb"?', "Check the tape."):
        first.on("a", "notes", 201, text=note)
    made = first.on("a", "split", 201, at=AT, revision=1, title="The Bear")
    assert (made["identifier"], made["place"], made["restricted"]) == ("a-2", "Évora", True)
    assert [(each.text, each.pages) for each in Tale.objects.all()] == [
        (f"😀 {ROPE}", "4"),
        (TEXT[AT:], "4–5"),
        (ROPE, ""),
    ]
    assert (quotes("a"), quotes("a-2")) == (
        ["a rope to the sky", "her flight."],
        ["The Bear", "fish with his tail"],
    )
    assert (labels("a"), labels("a", "rejected")) == (["A2", "D672", "F51"], [])
    assert (labels("a-2"), labels("a-2", "disputed")) == (["D672"], ["K1021"])
    assert [[note.text[:2] for note in tale(each).notes.all()] for each in ("a", "a-2")] == [
        ["Wh", "Ch"],
        ["Is", "Ch"],
    ]
    assert [row["id"] for row in indexed.table("export_tales")] == ["a", "a-2", "z"]
    first.on("a", "undo")
    tale("a").delete()
    assert Decision.objects.filter(current=True).count() == 3


def test_a_stale_page_or_an_empty_part_splits_nothing(indexed, first):
    add_tales(indexed, {"id": "a", "text": TEXT})
    address = f"{tale('a').get_absolute_url()}split/"
    shown = first.get(address, {"near": AT + 3}).context["form"].initial
    assert shown == {"at": AT, "title": "The Bear", "identifier": "a-2", "revision": 1}
    first.on("a", "split", 400, at=len(TEXT), revision=1)
    assert "already has a tale" in first.post(address, shown | {"identifier": "a"}).text
    assert first.post(address, shown).url == tale("a-2").get_absolute_url()
    assert "Reload the page" in first.post(address, shown | {"at": 25, "identifier": "b"}).text
    first.on("a", "decide", 400, motif="F51", verdict="accept", start=3, end=9, revision=1)
    assert first.on("a", "split", 201, at=25, revision=2)["identifier"] == "a-3"
    assert list(Tale.objects.values_list("identifier", flat=True)) == ["a", "a-3", "a-2"]


def test_the_translation_is_cut_where_the_user_says(indexed, first):
    add_tales(indexed, {"id": "a", "text": "Een touw. Een beer.", "translation": TEXT})
    start = TEXT.index("the ice")
    first.decide("a", "K1021", start=start, end=start + 7, in_translation=True)
    first.on("a", "split", 201, at=10, translation_at=AT, revision=1)
    assert (tale("a-2").text, tale("a-2").translation, quotes("a-2")) == ("Een beer.", TEXT[AT:], ["the ice"])
