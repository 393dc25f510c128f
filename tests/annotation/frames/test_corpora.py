"""The Frames page, taking an import back, and keeping the starter sentences apart."""

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from annotation import lexicon
from annotation.frames import corpora, generation, sentences
from annotation.models import Corpus, Sentence, Verb
from tests.annotation.language.samples import CONLLU, KNP, KUCF, knp, read
from tests.support.app import SENTENCES

HEADER = "verb,case,word,count,frame\n"


def asked(app):
    return {row["sentence"] for row in app.table("export_tasks", "c")}


def test_the_frames_page_follows_imports_and_removals(app, admin):
    app.sentences(HEADER + "走る,ga,犬,40,a\n")
    app.sentences(HEADER + "走る,ga,馬,50,b\n泳ぐ,ga,魚,1,c\n")
    assert Verb.objects.get(lemma="走る").overview["frames"] == 2
    assert all(word in admin.get("/frames/").text for word in "犬馬魚")
    admin.post(f"/frames/imports/{Corpus.objects.first().pk}/remove/")
    app.settle()
    assert [word in admin.get("/frames/").text for word in "犬馬魚"] == [True, False, False]
    assert list(Verb.objects.values_list("lemma", "count")) == [("走る", 40)]
    assert (Corpus.objects.count(), Sentence.objects.get().text) == (1, "犬が走る")


@pytest.mark.parametrize("order", [(0, 1, 2), (1, 0, 2), (2, 1, 0)])
def test_a_frame_stays_until_the_last_import_that_holds_it_is_removed(app, admin, order):
    extras = "泳ぐ,ga,魚,1,b\n", "", "飛ぶ,ga,鳥,1,c\n"
    paths = [app.file(HEADER + "走る,ga,犬,4,a\n" + extra) for extra in extras]
    for path in paths * 2:
        app.run("import_frames", path)
    held = dict(enumerate([{"走る", "泳ぐ"}, {"走る"}, {"走る", "飛ぶ"}]))
    for at in order:
        assert dict(Corpus.objects.values_list("name", "size")) == {paths[n].name: len(held[n]) for n in held}
        assert Verb.objects.get(lemma="走る").count == 4
        admin.post(f"/frames/imports/{Corpus.objects.get(name=paths[at].name).pk}/remove/")
        app.settle()
        del held[at]
        assert set(Verb.objects.values_list("lemma", flat=True)) == set().union(*held.values())


def test_removing_an_import_keeps_what_was_asked_and_can_be_undone(app, admin):
    app.sentences()
    app.worker(app.publish("--limit", 1)).work()
    (corpus,) = admin.get("/api/v1/frames/").json()["results"]
    assert admin.delete(f"/api/v1/frames/{corpus['id']}/").status_code == 202
    app.settle()
    assert {Sentence.objects.get().text} == asked(app)
    assert len(app.table("export_answers", "c")) == 2
    app.sentences()
    assert {sentence.text for sentence in Sentence.objects.all()} == set(SENTENCES)


@pytest.mark.parametrize(
    ("name", "content"), [("a.knp", KNP), ("a.conllu", CONLLU), ("a.xml", KUCF)], ids=["knp", "conllu", "xml"]
)
def test_a_large_corpus_is_previewed_first(app, admin, name, content):
    copies = 300_000 // len(content)
    large = content * copies if name != "a.xml" else content + " " * 300_000
    preview = admin.post("/frames/", {"upload": SimpleUploadedFile(name, large.encode())}).url
    assert read(name, content)[0].fillers[0].word in admin.get(preview).text
    app.settle()
    assert not Corpus.objects.exists()
    admin.post(preview, {"confirm": ""})
    app.settle()
    assert Corpus.objects.get().size == len(read(name, content))


@pytest.fixture
def mixed(app):
    generation.load_starter()
    app.sentences("verb,case,word,count\n凝視する,ga,犬,1\n")


def test_the_pages_lead_to_ones_own_sentences_not_the_starter_ones(admin, mixed):
    assert admin.get(generation.generate().link).context["page"].paginator.count == 1
    assert admin.get("/campaigns/new/").context["form"]["corpus"].initial == "own"
    starter = str(Corpus.objects.last().pk)
    chosen = admin.get("/campaigns/new/", {"corpus": starter}).context["form"].initial
    assert chosen["corpus"] == starter


def test_a_limited_campaign_is_spread_over_the_verbs(app):
    app.sentences(
        HEADER + "".join(f"{verb},ga,犬{n},1,{n}\n" for verb in ("走る", "泳ぐ") for n in range(20))
    )
    app.publish("--limit", 10)
    assert len(asked(app)) == 10
    assert 4 <= sum(text.endswith("走る") for text in asked(app)) <= 6


def test_sentences_of_earlier_rules_stay_and_count_towards_the_cap(app):
    things = ["皿", "窓", "鏡", "卵", "瓶", "石", "板", "氷"]
    corpus = "".join(knp("私/n が/p", f"{thing}/n を/p", "割る/v") for thing in things)
    app.run("import_frames", app.file(corpus, ".knp"))
    fields = {"language": "ja", "verb": "割る", "corpus": Corpus.objects.get(), "generated": True}
    for thing in things[:6]:
        draft = sentences.locate(f"私が{thing}を割る", {"ga": "私", "wo": thing})
        sentences.store([(draft, {**fields, "frame": f"割る:{thing}を", "excluded": thing == "卵"})])
    before = app.table("export_sentences")
    assert "Added 0 sentences and removed 0" in app.run("generate_sentences")
    assert app.table("export_sentences") == before


def test_a_stand_in_is_marked_and_the_corpuss_own_sentence_can_replace_it(app, admin):
    use = knp("兄/n が/p", "会社/n の/p >2", "説明/n を/p", "受ける/v")
    app.run("import_frames", app.file(use, ".knp"))
    app.run("generate_sentences")
    assert f"{Corpus.LEXICON}</td>" in admin.get("/sentences/").text
    admin.post("/sentences/generate/", {"method": "corpus"})
    app.settle()
    assert Sentence.objects.get().text == "兄が説明を受ける"


def test_a_stand_in_is_credited_to_the_lexicon_and_lasts_only_while_it_is_needed(app, admin):
    def held():
        return [(sentence.text, sentence.corpus.name) for sentence in Sentence.objects.all()]

    app.run("import_frames", app.file(knp("私/n が/p", "彼/n を/p", "殴る/v"), ".knp"))
    assert "no good use in a corpus: 1" in app.run("generate_sentences")
    stand_in = [(lexicon.senses("ja", "殴る")[0].sentence.text, Corpus.LEXICON)]
    assert held() == stand_in
    app.run("import_frames", app.file(knp("兄/n が/p", "弟/n を/p", "殴る/v", sid="s-2"), ".knp"))
    app.run("generate_sentences")
    better, poor = Corpus.objects.filter(size=1)
    assert held() == [("兄が弟を殴る", better.name)]
    corpora.remove(better.pk)
    app.run("generate_sentences")
    assert held() == stand_in
    corpora.remove(poor.pk)
    assert (held(), Corpus.objects.count()) == ([], 0)
