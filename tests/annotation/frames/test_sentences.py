import gzip
from collections import Counter
from unicodedata import normalize

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import CommandError

from annotation.frames import generation
from annotation.frames.sentences import locate
from annotation.models import Corpus, Evidence, Sentence, Verb
from kataribe.core.errors import InputError
from kataribe.core.models import Job
from tests.support.app import FRAMES, SENTENCES, downloaded, text_of

EDIT = {"text": "兄が弟を蹴る", "verb": "蹴る", "language": "ja", "ga": "兄", "wo": "弟"}


def texts(app):
    return [row["sentence"] for row in app.table("export_sentences")]


def url(action, text="兄が弟を叩く"):
    return f"/sentences/{Sentence.objects.get(text=text, superseded=False).pk}/{action}/"


def test_an_upload_becomes_sentences(app, admin):
    admin.post(
        "/frames/", {"upload": SimpleUploadedFile("frames.csv.gz", gzip.compress(FRAMES.encode("cp932")))}
    )
    admin.post("/sentences/generate/", {"method": "joint"})
    app.settle()
    assert "生徒" in admin.get("/frames/?search=褒").text
    rows = downloaded(admin.get("/sentences/export.csv?search=褒める"))
    assert [(row["sentence"], row["verb"], row["wo"], row["wo_start"]) for row in rows] == [
        (SENTENCES[0], "褒める", "生徒", "3")
    ]


def test_the_template_imports(app, admin):
    app.sentences(b"".join(admin.get("/frames/?template").streaming_content))
    assert set(texts(app)) == {"先生が生徒を褒める", "The coach scolds the player."}


def test_importing_and_generating_twice_adds_nothing(app):
    app.sentences()
    before = list(Verb.objects.values()), Evidence.objects.count()
    app.sentences(FRAMES.replace("\n", "\r\n"))
    assert (list(Verb.objects.values()), Evidence.objects.count()) == before
    assert (texts(app), Evidence.objects.count()) == (SENTENCES, 2)


def test_a_fault_in_the_last_file_stores_nothing(app, admin):
    bad = FRAMES + "走る,ga,犬,many\n"
    admin.post(
        "/frames/",
        {"upload": [SimpleUploadedFile("a.csv", FRAMES.encode()), SimpleUploadedFile("b.csv", bad.encode())]},
    )
    app.settle()
    assert Job.objects.get().error.startswith("b.csv, row 6:")
    assert not (Corpus.objects.exists() or Verb.objects.exists())


def test_a_missing_file_is_named(app):
    with pytest.raises(CommandError, match=r"nowhere\.knp: The file cannot be read"):
        app.run("import_frames", "nowhere.knp")


def test_top_verbs_are_the_commonest(app):
    app.run("import_frames", app.file(FRAMES))
    app.run("generate_sentences", "--top-verbs", 1)
    assert texts(app) == SENTENCES[:1]


def test_new_counts_replace_a_sentence_unless_it_was_asked(app):
    app.sentences()
    app.sentences("verb,case,word,count\n叩く,ga,姉,9\n叩く,wo,弟,9\n")
    assert texts(app) == ["先生が生徒を褒める", "姉が弟を叩く"]
    app.publish()
    app.sentences("verb,case,word,count\n叩く,ga,母,20\n叩く,wo,弟,20\n")
    assert texts(app) == ["先生が生徒を褒める", "姉が弟を叩く"]


def test_generating_again_respects_edits_and_exclusions(app, admin):
    app.sentences()
    admin.post(url("edit"), EDIT)
    admin.post(url("exclude", SENTENCES[0]), {"excluded": "yes"})
    app.run("generate_sentences")
    assert texts(app) == ["兄が弟を蹴る"]


def test_answers_stay_with_the_wording_that_was_asked(app, admin):
    app.sentences()
    invite = app.publish()
    worker = app.worker(invite)
    worker.work()
    admin.post(url("edit"), EDIT)
    app.settle()
    assert {row["sentence"] for row in app.table("export_answers", "c")} == set(SENTENCES)
    assert {text_of(question) for question in worker.lease()["questions"]} == {"兄が弟を蹴る"}
    assert "兄が弟を叩く" not in map(text_of, app.worker(invite).lease()["questions"])


def test_correcting_only_the_verb_asks_nothing_again(app, admin):
    app.sentences()
    app.publish()
    admin.post(url("edit"), {**EDIT, "text": "兄が弟を叩く", "verb": "たたく"})
    app.settle()
    assert (len(app.table("export_tasks", "c")), app.table("export_sentences")[1]["verb"]) == (4, "たたく")


def test_undoing_an_edit_brings_the_answered_sentence_back(app, admin):
    app.sentences()
    worker = app.worker(app.publish())
    worker.work()
    admin.post(url("edit"), EDIT)
    admin.post(url("edit", EDIT["text"]), {**EDIT, "text": "兄が弟を叩く", "verb": "叩く"})
    app.settle()
    assert worker.lease()["state"] == "done"
    assert sum(int(row["wanted"]) for row in app.table("export_tasks", "c")) == 8


def test_undoing_an_edit_keeps_the_verb_that_was_typed(app, admin):
    app.sentences()
    admin.post(url("edit"), EDIT)
    admin.post(url("edit", EDIT["text"]), {**EDIT, "text": "兄が弟を叩く", "verb": "たたく"})
    app.run("generate_sentences")
    assert [row["verb"] for row in app.table("export_sentences")] == ["褒める", "たたく"]


def test_a_pasted_sentence_with_separate_voicing_marks_is_the_same_sentence(app, admin):
    form = {"text": "子どもがパンを食べる", "verb": "食べる", "ga": "子ども", "wo": "パン"}
    pasted = {name: normalize("NFD", value) for name, value in form.items()}
    admin.post("/sentences/new/", {**pasted, "wo": form["wo"]})
    assert [(row["sentence"], row["verb"]) for row in app.table("export_sentences")] == [
        (form["text"], form["verb"])
    ]
    assert "exists already" in admin.post("/sentences/new/", pasted).text


def test_an_excluded_sentence_is_neither_asked_nor_released_until_restored(app, admin):
    app.sentences()
    invite = app.publish()
    app.worker(invite).work()
    for excluded, expected in (("yes", SENTENCES[:1]), ("no", SENTENCES)):
        admin.post(url("exclude"), {"excluded": excluded})
        assert set(map(text_of, app.worker(invite).lease()["questions"])) == set(expected)
        app.run("aggregate")
        assert {row["sentence"] for row in app.table("export_dictionary")} == set(expected)


def test_a_duplicate_is_refused_and_the_edited_sentence_stays(app, admin):
    app.sentences()
    response = admin.post(url("edit"), {**EDIT, "text": SENTENCES[0], "ga": "先生", "wo": "生徒"})
    assert "exists already" in response.text
    assert texts(app) == SENTENCES


def test_markup_in_a_sentence_stays_text(app, admin):
    admin.post("/sentences/new/", {**EDIT, "text": "=<b>兄</b>が弟を蹴る"})
    assert "<b>" not in admin.get("/sentences/").text
    assert texts(app) == ["'=<b>兄</b>が弟を蹴る"]


@pytest.mark.parametrize(
    ("text", "words", "starts"),
    [
        ("人が人を助ける", {"ga": "人", "wo": "人"}, {"ga": 0, "wo": 2}),
        ("人を人が助ける", {"ga": "人", "wo": "人"}, {"ga": 2, "wo": 0}),
        ("友人が人を𠮷野で待つ", {"ga": "友人", "wo": "人"}, {"ga": 0, "wo": 3}),
        ("The heater warms the heat.", {"wo": "heat"}, {"wo": 21}),
        ("A dog bites a dog.", {"ga": "dog", "wo": "dog"}, {"ga": 2, "wo": 14}),
        ("A 【cat】 and a dog see a 【dog】.", {"ga": "cat", "wo": "dog"}, {"ga": 2, "wo": 22}),
    ],
)
def test_typed_words_are_found(text, words, starts):
    assert {argument.case: argument.start for argument in locate(text, words).arguments} == starts


@pytest.mark.parametrize(
    ("words", "message"), [({"ga": "dog"}, "twice"), ({"ga": "cat"}, "not in"), ({}, "at least one")]
)
def test_a_word_that_cannot_be_placed_is_refused(words, message):
    with pytest.raises(InputError, match=message):
        locate("A dog bites a dog.", words)


def test_every_starter_frame_gives_a_sentence(app, admin):
    admin.post("/frames/starter/")
    app.settle()
    assert Counter(row["language"] for row in app.table("export_sentences")) == {"ja": 150, "en": 150}


def test_kwdlc_gives_a_thousand_sentences_with_right_offsets(app, shared_data):
    app.run("import_frames", shared_data / "frames" / "kwdlc.tar.gz")
    app.run("generate_sentences")
    rows = app.table("export_sentences")
    assert len(rows) >= 1000
    assert all(
        row["sentence"].startswith(row[case], int(row[f"{case}_start"]))
        for row in rows
        for case in ("ga", "wo", "ni")
        if row[case]
    )


def test_a_typed_sentence_needs_no_language(app, admin):
    admin.post("/sentences/new/", {**EDIT, "language": ""})
    admin.post("/sentences/new/", {"text": "A dog runs.", "verb": "run", "ga": "dog"})
    assert [row["language"] for row in app.table("export_sentences")] == ["ja", "en"]


def test_generating_again_keeps_a_corrected_verb(app, admin, monkeypatch):
    monkeypatch.setattr(generation, "VERBS_A_CHUNK", 1)
    app.sentences()
    admin.post(url("edit"), {**EDIT, "text": "兄が弟を叩く", "verb": "褒める"})
    app.run("generate_sentences")
    assert [row["verb"] for row in app.table("export_sentences")] == ["褒める"] * 2
