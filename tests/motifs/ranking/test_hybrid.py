from dataclasses import replace

import numpy as np
import pytest

from motifs.ranking import (
    Encoder,
    Encoders,
    Hybrid,
    Motif,
    MotifIndex,
    Passage,
    PassageSearch,
    Tale,
)
from motifs.ranking import search as search_module
from motifs.ranking.embeddings import encoder as encoder_module
from motifs.ranking.hybrid.blend import Blend, TrainingExample
from tests.motifs.ranking.samples import CAPTIONS, INDEX, MILLER, MOTIFS, TALES, codes

FOREIGN = {
    "nl": (
        "Het was een heel mooie dag in het voorjaar. ",
        "De held vocht met zijn zwaard tegen de grote draak.",
    ),
    "ja": (
        "むかしむかし、とても天気のよい春の日のことでした。",
        "勇者は剣を抜いて恐ろしいドラゴンと戦いました。",
    ),
    "fa": ("یک روز بسیار زیبا و آفتابی در فصل بهار بود. ", "قهرمان با شمشیر خود با اژدهای بزرگ جنگید."),
}


def test_meaning_is_matched_without_a_shared_word_or_a_label(english):
    tale = Tale(1, "The dead man rose from his tomb at midnight.")
    assert codes(Hybrid(INDEX, english).fit([]).suggest(tale))[0] == "E422"
    assert Hybrid(INDEX).fit([]).suggest(tale).problem


@pytest.mark.parametrize("language", FOREIGN)
def test_other_languages_need_no_translation(both, language):
    opening, fight = FOREIGN[language]
    ranking = Hybrid(INDEX, both).fit(TALES).suggest(Tale(1, opening + fight, language), top=2)
    found = next(each for each in ranking.suggestions if each.code == "B11.11")
    assert (opening + fight)[found.start : found.end] == fight


def test_a_label_crosses_languages(both):
    tale = Tale(
        1, "Der Müller mahlte Gerste für den Abt. Der Abt bezahlte mit einer Glocke und einer Gans.", "de"
    )
    top = Hybrid(INDEX, both).fit(TALES).suggest(tale).suggestions[0]
    assert (top.code, top.neighbours) == ("N511", ("miller",))


def test_own_decisions_change_nothing_with_encoders_either(english):
    other = replace(TALES[0], accepted=["A700"], rejected=["K11"], passages=[Passage(0, 20, ["S31"])])
    before = Hybrid(INDEX, english).fit(TALES).suggest(TALES[0]).suggestions
    after = Hybrid(INDEX, english).fit([other, *TALES[1:]]).suggest(other).suggestions
    assert {s.code: s.score for s in before} == pytest.approx({s.code: s.score for s in after}, abs=1e-3)


def test_a_rejection_on_a_similar_tale_lowers_the_motif():
    def score(rejected):
        tales = [*TALES, Tale("seen", "The sun and the moon shone on the old ferry.", rejected=rejected)]
        ranking = Hybrid(INDEX).fit(tales).suggest(Tale("new", "The sun and moon shone on a ferry."))
        return next(each.score for each in ranking.suggestions if each.code == "A700")

    assert score(["A700"]) < score(["S31"]) - 0.5


def test_a_labelled_passage_places_the_evidence(english):
    first, second = (
        "The old king sat all day long by his window.",
        "A beggar knocked three times on the iron gate.",
    )
    known = Tale("known", f"{first} {second}", passages=[Passage(len(first) + 1, 200, ["A1010"])])
    text = "Rain had fallen on the town since the morning. A tramp rapped three times at the iron gate."
    ranking = Hybrid(INDEX, english).fit([*TALES, known]).suggest(Tale("new", text))
    found = next(each for each in ranking.suggestions if each.code == "A1010")
    assert text[found.start :].startswith("A tramp")


def test_siblings_do_not_fill_the_list_and_a_child_lifts_its_parent():
    siblings = [Motif(f"F1.{n}", "Fairies dance.") for n in range(1, 13)]
    others = [Motif("F1", "Revels at night."), Motif("F2", "Revels at night."), Motif("G1.1", "Ogres dance.")]
    ranker = Hybrid(MotifIndex([*siblings, *others])).fit([])
    found = codes(ranker.suggest(Tale(1, "At night the fairies dance.")))
    assert found.index("F1") < found.index("F2")
    assert sum(code.startswith("F1.") for code in found[:10]) < 9


def test_the_blend_learns_a_signal_that_the_hand_weights_ignore():
    random = np.random.default_rng(0)
    signals = [{"liked": random.random(20), "true": random.random(20)} for _ in range(200)]
    truths = [each["true"] == each["true"].max() for each in signals]
    lessons = [
        TrainingExample(each, [0.0], y * 1.0, ~y * 1.0) for each, y in zip(signals, truths, strict=True)
    ]

    def right(blend):
        return sum(each.gains[blend.score(each.signals, [0.0]).argmax()] for each in lessons[150:])

    assert right(Blend({"liked": 1.0})) < 10 < 30 < right(Blend({"liked": 1.0}, lessons[:150]))


def test_a_tale_like_other_waiting_tales_teaches_most():
    ferry = [
        Tale(n, f"The ferryman rowed a pedlar and a {n} over the river for a penny.")
        for n in ("fox", "hare", "wolf")
    ]
    known = Tale("known", MILLER.replace("goose", "fox"))
    ranker = Hybrid(INDEX).fit([*TALES, *ferry, known])
    assert 1 > ranker.suggest(ferry[0]).teaching > ranker.suggest(known).teaching >= 0


def test_a_missing_model_is_a_warning_and_words_still_work(tmp_path):
    encoders = Encoders(tmp_path, english=tmp_path / "nowhere", multilingual="")
    ranker = Hybrid(INDEX, encoders).fit([])
    assert "does not exist" in str(ranker.warnings_[0])
    assert codes(ranker.suggest(TALES[0]))[0] == "K11"
    assert not encoders.english.is_ready()


def test_one_labelled_tale_is_enough_for_its_variant_without_a_model():
    told = " ".join(list(CAPTIONS.values())[2:12])  # Ten captions match it word for word, and its label not.
    tales = [Tale(1, told, "en", accepted=["A700"]), Tale(2, f"{told} So it was.", "en")]
    assert codes(Hybrid(INDEX).fit(tales).suggest(tales[1]))[0] == "A700"


def test_embedding_resumes_and_an_edit_costs_one_caption(folder, tmp_path, monkeypatch):
    monkeypatch.setattr(encoder_module, "_SAVE_EVERY", 5)
    texts, steps = list(CAPTIONS.values()), []

    def stop_at_ten(step, done=0, total=0):
        if done == 10:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        Encoder(folder, tmp_path).encode_each(texts, stop_at_ten)
    encoder = Encoder(folder, tmp_path)
    assert encoder.is_ready() and not encoder.has_read(texts)
    encoder.encode_each(texts, lambda step, done, total: steps.append(done))
    encoder.encode_each(["A new caption.", *texts], lambda step, done, total: steps.append(done))
    assert steps == [10, 15, len(texts)]


def test_a_damaged_cache_is_rebuilt(folder, tmp_path):
    before = Encoder(folder, tmp_path / "cache").encode_each(["A fox."])
    next(tmp_path.glob("cache/*/*.sqlite3")).write_bytes(b"rubbish" * 1000)
    assert np.array_equal(Encoder(folder, tmp_path / "cache").encode_each(["A fox."]), before)


def test_passage_search_embeds_nothing_and_notices_when_a_model_is_ready(folder, tmp_path, monkeypatch):
    monkeypatch.setattr(search_module, "_RECHECK_SECONDS", -1)
    encoders, index = Encoders(tmp_path, folder, ""), MotifIndex(MOTIFS)
    search = PassageSearch(index, encoders)
    assert codes(search.search("sour grapes")) == ["J871"]
    assert search.search("the dead man rose from his tomb").problem
    assert not search.is_outdated()
    assert encoders.prepare(index) == [] and search.is_outdated()
    search = PassageSearch(index, encoders)
    assert not search.is_outdated()
    assert codes(search.search("the dead man rose from his tomb"))[0] == "E422"
