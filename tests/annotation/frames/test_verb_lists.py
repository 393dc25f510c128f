import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import CommandError

from annotation import lexicon
from annotation.language import verb_lists
from annotation.models import Member, Sentence, VerbList
from kataribe.core.errors import InputError
from kataribe.core.models import Job
from kataribe.core.sources import Source
from tests.support.app import FRAMES, SENTENCES, downloaded

UNKNOWN = "ぽよぽよする"
BIRDS = """verb,case,word,count
lose,ga,bird,9
lose,wo,feathers,9
treat,ga,vet,8
treat,wo,eater,8
eat,ga,cat,1
eat,wo,fish,1
"""


def texts(app):
    return [row["sentence"] for row in app.table("export_sentences")]


def from_lexicon(verb):
    return [sense.sentence.text for sense in lexicon.senses(verb=verb)]


def asked():
    return sorted(Member.objects.values_list("sentence__text", flat=True))


@pytest.mark.parametrize(
    ("text", "verbs"),
    [
        ("殴る\r\n\r\n 褒める \n殴る\n", ["殴る", "褒める"]),
        ("動詞\n殴る、褒める　盗む", ["殴る", "褒める", "盗む"]),
        ("Verbs\n1. eat\n2) cheer  up\n- steal\n# a note", ["eat", "cheer up", "steal"]),
        ('eat\t120\n"give", take; ｒｕｎ\nfall 33', ["eat", "give", "take", "run", "fall"]),
        ("```\n* **eat**\n- `pick up`\n```", ["eat", "pick up"]),
        ("1. 殴る（なぐる）\n・盗む 12", ["殴る", "盗む"]),
    ],
)
def test_lists_are_read_as_people_write_them(text, verbs):
    assert verb_lists.parse(text) == verbs


@pytest.mark.parametrize("text", ["The cat sat on the mat", "красть", "<b>eat</b>", "猫が来た。犬が来た。"])
def test_what_is_no_verb_is_named(text):
    with pytest.raises(InputError, match=r"v\.txt, row 2: .* is not a Japanese or English verb"):
        verb_lists.parse(f"eat\n{text}", "v.txt")


def test_a_sheets_row_of_totals_is_no_verb():
    assert verb_lists.read(Source.from_bytes("a.csv", b"verb,count\neat,3\nTotal,3\n")) == ["eat"]


def test_a_corpus_comes_before_the_lexicon_and_the_rest_are_named(app):
    app.run("import_frames", app.file(FRAMES))
    output = app.run("generate_sentences", "--verbs", app.file(f"褒める\n殴る\n{UNKNOWN}\n", ".txt"))
    assert texts(app) == [SENTENCES[0], *from_lexicon("殴る")]
    assert f"Verbs with no sentence (1): {UNKNOWN}" in output


def test_the_same_list_again_adds_nothing_and_an_exclusion_holds(app):
    verbs = app.file("verb,gloss\n殴る,to hit\n修理,to repair\n")
    app.run("generate_sentences", "--verbs", verbs)
    assert texts(app) == from_lexicon("殴る") + from_lexicon("修理する")
    Sentence.objects.filter(verb="殴る").update(excluded=True)
    assert "have their sentences already: 1" in app.run("generate_sentences", "--verbs", verbs)
    assert VerbList.objects.get().verbs == ["殴る", "修理する"]


def test_inflected_verbs_find_their_sentences(app):
    app.sentences(BIRDS)
    app.publish("--verbs", app.file("To Eat\nlost\n", ".txt"))
    assert asked() == ["The bird loses the feathers.", "The cat eats the fish."]


def test_a_british_spelling_finds_the_lexicons_verb(app):
    assert "no sentence" not in app.run("generate_sentences", "--verbs", app.file("apologise\n", ".txt"))
    assert texts(app) == from_lexicon("apologise") != []


def test_a_campaign_makes_the_sentences_that_its_verbs_lack(app):
    app.sentences()
    app.publish("--verbs", app.file("叩く\n盗む\n".encode("utf-16"), ".txt"))
    assert asked() == sorted([SENTENCES[1], *from_lexicon("盗む")])


def test_an_empty_list_is_not_every_verb(app, admin):
    app.sentences()
    with pytest.raises(CommandError, match="holds no verb"):
        app.publish("--verbs", app.file("\n# none\n", ".txt"))
    assert "Either paste some verbs" in admin.post("/sentences/verbs/", {"verbs": " "}).text
    assert downloaded(admin.get("/sentences/export.csv?verb_list=7")) == []
    assert not Job.objects.filter(kind="generate_sentences")


def test_a_missing_verb_gets_a_sentence_from_its_nouns(app, admin):
    admin.post("/sentences/verbs/", {"upload": SimpleUploadedFile("v.txt", f"{UNKNOWN}\nzorch\n".encode())})
    app.settle()
    page = VerbList.objects.get().get_absolute_url()
    assert "Verbs with no sentence: 2" in admin.get(page).text
    admin.post(page, {"verb": UNKNOWN, "ga": "猫"})
    admin.post(page, {"verb": "zorch", "ga": "cat", "wo": "cat", "ni": "into the box"})
    assert texts(app) == ["猫がぽよぽよする", "The cat zorches the cat into the box."]
    assert "Verbs with no sentence: 0" in admin.get(page).text
    assert "exists already" in admin.post(page, {"verb": UNKNOWN, "ga": "猫", "wo": ""}).text


def test_the_api_takes_verbs_and_selects_by_them(app, admin):
    reply = admin.post("/api/v1/verbs/", {"verbs": ["殴る", "盗む", UNKNOWN]}, "application/json")
    assert reply.status_code == 202
    app.settle()
    assert admin.get("/api/v1/verbs/").json()["results"][0]["missing"] == [UNKNOWN]
    found = admin.get("/api/v1/sentences/?verbs=殴る").json()["results"]
    assert [sentence["text"] for sentence in found] == from_lexicon("殴る")
    plan = {"name": "c", "features": ["joy"], "sentence_ids": [found[0]["id"]]}
    assert admin.post("/api/v1/campaigns/", plan, "application/json").status_code == 201
    assert asked() == [found[0]["text"]]


def test_ticked_sentences_reach_the_campaign_form(app, admin):
    app.sentences(BIRDS)
    first, _, last = Sentence.objects.values_list("pk", flat=True)
    form = admin.get(f"/campaigns/new/?sentence_ids={first}&sentence_ids={last}")
    assert f'name="sentence_ids" value="{first},{last}"' in form.text


def test_a_search_leads_with_the_verb_itself(app, admin):
    app.sentences(BIRDS)
    found = admin.get("/api/v1/sentences/?search=eat").json()["results"]
    assert [sentence["verb"] for sentence in found] == ["eat", "treat"]
    assert [s.verb for s in admin.get("/sentences/?search=eat").context["page"]] == ["eat", "treat"]
    assert [verb.lemma for verb in admin.get("/frames/?search=eat").context["page"]] == ["eat", "treat"]
