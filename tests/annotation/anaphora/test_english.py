"""Applying a dictionary to English. The sentences are model-written."""

import contextlib

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from annotation.anaphora import Dictionary, apply, text_effects
from annotation.language import pipelines
from annotation.models import Sentence
from kataribe.core.errors import InputError

pytestmark = pytest.mark.usefixtures("english")


def event_of(text, predicate, dictionary):
    (event,) = (event for event in apply(text, dictionary) if event["predicate"] == predicate)
    return event


@pytest.mark.parametrize(
    ("text", "predicate", "roles"),
    [
        ("The student was praised by the teacher.", "praise", "student:wo teacher:ga"),
        ("Tom gave Mary a book.", "give", "Tom:ga Mary:ni book:wo"),
        ("Mary was given a book by Tom.", "give", "Mary:ni book:wo Tom:ga"),
        ("Mr. Smith stole the ring\nfrom Mrs. Jones.", "steal", "Mr. Smith:ga ring:wo Mrs. Jones:ni"),
        ("Tom and Jack kicked the dog and the cat.", "kick", "Tom:ga Jack:ga dog:wo cat:wo"),
        ("The boy the man hit cried.", "hit", "boy:wo man:ga"),
        ("The boy was laughed at by his classmates.", "laugh", "boy:ni classmates:ga"),
        ("The nurse looked after the baby.", "look after", "nurse:ga baby:wo"),
        ("He ran into the forest.", "run", "He:ga forest:into"),
        ("The girl picked the coin up.", "pick up", "girl:ga coin:wo"),
        ("The queen ordered the hunter to kill the girl.", "kill", "hunter:ga girl:wo"),
        ("The mother made the boy cry.", "cry", "boy:ga mother:"),
        ("The maid washed and dried the dishes.", "wash", "maid:ga dishes:wo"),
        ("He hit the dog instead of feeding it.", "feed", "He:ga it:wo"),
        ("He told her that it rained.", "tell", "He:ga her:ni"),
        ("The neighbours apologised to the widow.", "apologise", "neighbours:ga widow:ni"),
        ("The boy hit the dog with a stick in the morning.", "hit", "boy:ga dog:wo stick:with"),
    ],
)
def test_every_participant_has_its_case_or_is_named_as_not_covered(english, text, predicate, roles):
    event = event_of(text, predicate, english)
    everyone = event["participants"] + event["not_covered"]
    assert " ".join(f"{p['word']}:{p.get('case', p['particle'])}" for p in everyone) == roles
    assert all(text[p["start"] : p["end"]] == p["word"] for p in everyone)
    assert event["source"] == "model-labelled"


@pytest.mark.parametrize(
    ("text", "mood", "change"),
    [
        ("The king punished the thief.", "", "increase"),
        ("The king managed to punish the thief.", "", "increase"),
        ("The queen knew that the king had punished the thief.", "", "increase"),
        ("The king who punished the thief will die.", "", "increase"),
        ("The king didn't punish the thief.", "", "no_increase"),
        ("Nobody punished the thief.", "", "no_increase"),
        ("The king failed to punish the thief.", "", "no_increase"),
        ("The king left without punishing the thief.", "", "no_increase"),
        ("The thief was not caught or punished.", "", "no_increase"),
        ("The king could not punish the thief.", "ability", "no_increase"),
        ("The king will find him and punish the thief.", "future", "would_increase"),
        ("The king is going to punish the thief.", "future", "would_increase"),
        ("The king had to punish the thief.", "obligation", "would_increase"),
        ("The king must have punished the thief.", "guess", "would_increase"),
        ("The king wanted to punish the thief.", "wish", "would_increase"),
        ("The king almost punished the thief.", "nearly", "would_increase"),
        ("Did the king punish the thief?", "question", "would_increase"),
        ("Don't punish the thief.", "prohibition", "would_increase"),
        ("If the king punished the thief, she would cry.", "supposition", "would_increase"),
        ("She said that the king punished the thief.", "reported", "would_increase"),
        ('"It was late. The king punished the thief."', "reported", "would_increase"),
        ("It is not true that the king punished the thief.", "unclear", None),
        ("The king was too kind to punish the thief.", "unclear", None),
        ("The king hardly punished the thief.", "unclear", None),
    ],
)
def test_only_what_the_text_states_is_a_change(english, text, mood, change):
    event = event_of(text, "punish", english)
    (thief,) = (p for p in event["participants"] if p["word"] == "thief")
    sadness = {c["feature"]: c["change"] for c in thief["changes"]}.get("sadness")
    assert (event["mood"], sadness) == (mood, change)


@pytest.mark.parametrize(
    "text",
    [
        "She gave him a stare.",
        "He kicked the bucket.",
        "She took a walk.",
        "He got angry.",
        "The government cut taxes.",
    ],
)
def test_a_verb_that_is_not_meant_literally_is_not_understood(english, text):
    (event,) = apply(text, english)
    assert event["mood"] == "unclear"
    assert not any(participant["changes"] for participant in event["participants"])


def test_the_sense_follows_the_object_and_a_thing_feels_nothing(english):
    melted, hit = apply("The ice melted. The storm hit the wall.", english)
    assert melted["example"] == "The ice melts."
    assert not {c["feature"] for p in hit["participants"] for c in p["changes"]} & {"anger", "pain"}


def test_a_question_in_a_quotation_leaves_the_rest_stated(english):
    text = "Henny-penny scolded the plasterer and said: “Where are you going?”"
    event = event_of(text, "scold", english)
    assert event["mood"] == ""
    assert [(p["word"], p["feels"]) for p in event["participants"]][1] == ("plasterer", True)
    assert event["participants"][0]["word"] == "Henny-penny"


def test_a_release_gives_its_english_entries_in_either_spelling(app):
    table = "sentence,frame,case,word,feature,increase,decrease,no_change,not_applicable,answers\n"
    table += "The critic criticises the actor.,criticise:1,wo,actor,joy,0,1,0,0,5\n"
    app.run("import_dictionary", app.file(table))
    text = app.file("She criticized him with a smile. He cried.", ".txt")
    rows = app.table("apply_dictionary", text, "--release", 1)
    assert [(r["word"], r["change"], r["marker"], r["source"]) for r in rows] == [
        ("She", "", "", "imported"),
        ("him", "decrease", "", "imported"),
        ("smile", "not_covered", "with", "imported"),
        ("He", "", "", "missing"),
    ]
    assert (
        app.table("apply_dictionary", text, "--release", 1, "--with-lexicon")[-1]["source"]
        == "model-labelled"
    )
    exported = Dictionary(app.table("export_dictionary", "--release", 1))
    assert apply("She criticized him.", exported)[0]["source"] == "imported"


def test_the_page_and_the_api_apply_english_and_ask_for_what_is_missing(admin):
    text = "The sailor spliced the rope with his teeth. The boy hit the dog with a stick."
    page = admin.post("/use/", {"text": text, "estimate": "on"}).text
    assert all(words in page for words in ('lang="en">hit<', "Not covered", "English gets no estimates"))
    missing = admin.post("/api/v1/use/apply/", {"text": text}, "application/json").json()["missing"]
    body = {"name": "c", "missing": missing, "features": ["joy"]}
    assert admin.post("/api/v1/use/campaign/", body, "application/json").status_code == 201
    assert list(Sentence.objects.values_list("text", "language")) == [("The sailor splices the rope.", "en")]


def test_a_long_paragraph_becomes_a_job(app, admin):
    assert admin.post("/use/", {"text": "The boy hit the dog. " * 60}).url.startswith("/jobs/")
    app.settle()
    assert "Events: 60." in admin.get("/jobs/").text


def test_each_language_needs_only_its_own_parser(admin, monkeypatch):
    monkeypatch.setattr(pipelines, "is_installed", lambda language: language == "ja")
    assert "spacy download en_core_web_sm" in admin.get("/use/").text
    reply = admin.post("/api/v1/use/apply/", {"text": "He cried."}, "application/json")
    assert "spacy download en_core_web_sm" in reply.json()["detail"]
    monkeypatch.setattr(pipelines, "is_installed", lambda language: language == "en")
    assert "The child cries." in admin.post("/use/", {"text": "He cried."}).text


def test_the_language_is_that_of_most_of_the_text():
    assert text_effects.language_of("The teacher praised 太郎 for his work.") == "en"
    assert text_effects.language_of("太郎はNew Yorkへ行った。") == "ja"
    with pytest.raises(InputError, match="neither"):
        text_effects.language_of("Le loup mangea la petite fille, puis il dormit sous les arbres du bois.")


WORDS = (
    "he the dog not was hit gave to by and or who that if up of said made no 's ? . , \" ' \n \0 \ud800 _ 😀"
)


@settings(derandomize=True, max_examples=100, deadline=None)
@given(st.lists(st.sampled_from(WORDS.split(" ")), max_size=14).map(" ".join))
def test_any_text_gives_events_or_a_message(english, text):
    with contextlib.suppress(InputError):
        analysis = text_effects.analyse(text)
        text_effects.missing([analysis], english)
        for event in text_effects.describe(analysis, english):
            for p in event["participants"] + event["not_covered"]:
                assert text[p["start"] : p["end"]].startswith(p["word"].split()[0])
