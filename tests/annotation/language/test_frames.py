from dataclasses import replace

import pytest

from annotation.language import Argument, Filler, build_frames, make_sentence
from tests.annotation.language.samples import TABLE, knp, read, sentences_of, texts


def takes(*pairs, verb="受ける"):
    """A corpus with a sentence for each subject and object."""
    return "".join(knp(f"{subject}/n が/p", f"{thing}/n を/p", f"{verb}/v") for subject, thing in pairs)


CORPUS = takes(
    ("患者", "治療"), ("患者", "治療"), ("犬", "治療"), *[("学生", x) for x in ("試験", "面接", "授業")]
)


def test_a_corpus_splits_by_the_nearest_noun_and_keeps_nouns_seen_together():
    frames = build_frames(read("a.knp", CORPUS))
    assert [(frame.label, frame.count) for frame in frames[:2]] == [
        ("受ける:治療を", 3),
        ("受ける:授業を", 1),
    ]
    assert frames[0].fillers == (Filler("wo", "治療", 3), Filler("ga", "患者", 2), Filler("ga", "犬", 1))
    sentence = make_sentence(frames[0])
    assert sentence.text == "患者が治療を受ける"
    assert sentence.arguments == (Argument("ga", "患者", 0, 2), Argument("wo", "治療", 3, 5))


def test_the_papers_rule_takes_each_top_noun_by_itself():
    assert texts("a.knp", CORPUS, "paper") == ["学生が治療を受ける"]


def test_the_order_of_import_does_not_change_a_corpus_sentence():
    evidence = read("a.knp", takes(("猫", "治療"), ("犬", "治療"), ("馬", "検査")))
    assert sentences_of(evidence) == sentences_of(evidence[::-1])


def test_a_use_without_the_object_that_its_verb_usually_has_is_dropped():
    lone = knp("先生/n が/p", "受ける/v")
    assert "先生が受ける" not in texts("a.knp", CORPUS + lone)


def test_a_noun_that_lost_its_modifier_is_trusted_only_if_the_lexicon_lacks_the_verb():
    def use(verb):
        return knp("兄/n が/p", "会社/n の/p >2", "説明/n を/p", f"{verb}/v")

    assert texts("a.knp", use("聞き流す")) == ["兄が説明を聞き流す"]
    assert texts("a.knp", use("受ける")) == ["学生が試験を受ける"]


def test_the_origin_is_the_commonest():
    evidence = read("a.knp", CORPUS)[:3]
    (frame,) = build_frames([replace(found, origin=n) for found, n in zip(evidence, (4, 7, 7), strict=True)])
    assert frame.origin == 7


def test_a_later_count_replaces_an_earlier_one_and_zero_removes_the_noun():
    later = "verb,case,word,count\n割る,ga,子供,1\n割る,ga,猫,2\n割る,wo,皿,0\n割る,wo,壺,1.5\n"
    (frame,) = build_frames(read("a.csv", TABLE) + read("b.csv", later))
    assert frame.fillers == (Filler("ga", "猫", 2), Filler("wo", "壺", 1.5), Filler("ga", "子供", 1))


@pytest.mark.parametrize(
    ("thing", "goal", "expected"),
    [(20, 50, "母が子に歌を歌う"), (20, 49, "母が歌を歌う"), (19, 49, "母が歌う")],
)
@pytest.mark.parametrize("method", ["joint", "paper"])
def test_a_case_is_obligatory_against_the_top_subject(thing, goal, expected, method):
    table = f"verb,case,word,count\n歌う,ga,母,100\n歌う,wo,歌,{thing}\n歌う,ni,子,{goal}\n"
    assert texts("a.csv", table, method) == [expected]


def test_offsets_count_code_points_and_tell_equal_words_apart():
    (sentence,) = sentences_of(read("a.csv", "verb,case,word,count\n追う,ga,𩸽,1\n追う,wo,𩸽,1\n"))
    assert sentence.arguments == (Argument("ga", "𩸽", 0, 1), Argument("wo", "𩸽", 2, 3))


def test_nothing_gives_nothing():
    assert build_frames([]) == []
    assert texts("a.csv", "verb,case,word,count\n割る,ga,猫,0\n") == []


def test_an_unknown_method_is_a_mistake():
    with pytest.raises(ValueError, match="best"):
        build_frames([], "best")
