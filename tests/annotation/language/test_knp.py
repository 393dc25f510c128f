import pytest

from annotation.language import Filler
from kataribe.core.errors import InputError
from tests.annotation.language.samples import KNP, knp, read, rel, texts


def test_a_use_holds_the_verb_and_its_nouns():
    (use,) = read("a.knp", KNP)
    assert (use.language, use.verb, use.frame, use.count) == ("ja", "食べる", "", 1)
    assert use.fillers == (Filler("ga", "猫", 1), Filler("wo", "魚", 1))


@pytest.mark.parametrize(
    ("chunks", "expected"),
    [
        (["父/n が/p", "時計/n を/p", "修理/action した/v/する"], "父が時計を修理する"),
        (["姉/n は/p", "本/n を/p", "弟/n に/p", "貸す/v"], "姉が弟に本を貸す"),
        (["兄/n が/p", "切符/n を/p", "手/n に/p", "入れる/v"], "兄が切符を手に入れる"),
        (["兄/n が/p", "朝/time に/p", "「/bracket お/prefix 茶/n を/p", "飲む/v"], "兄がお茶を飲む"),
        (["運転/action 手/suffix が/p", "鍵/n を/p", "取り/stem/取る 出す/v"], "運転手が鍵を取り出す"),
        (["客/n が/p", "傘/n を/p", "お/prefix 持ち/stem/持つ くださる/v"], "客が傘を持つ"),
        (["学校/n が/p", "試験/action を/p", "行なう/v"], "学校が試験を行う"),
        (["店/n が/p", "酒/n を/p", "取扱う/v"], "店が酒を取り扱う"),
        (["兄/n が/p", "友達/n と/p", "公園/n へ/p", "行く/v"], "兄が公園に行く"),
        (["窓/n を/p", "塗り固める/v"], "住人が窓を塗り固める"),
        (["雨/n が/p", "降る/v"], "雨が降る"),
    ],
)
def test_particles_give_the_cases_when_nothing_else_does(chunks, expected):
    assert texts("a.knp", knp(*chunks)) == [expected]


@pytest.mark.parametrize(
    "chunks",
    [
        ["大会/n が/p", "開催/action さ/v/する れる/aux"],
        ["母/n が/p", "野菜/n を/p", "食べ/v/食べる させる/aux"],
        ["母/n が/p", "こと/formal を/p", "話す/v"],
        ["人/n が/p", "絵/n を/p", "名作/n と/p", "呼ぶ/v"],
        ["問題/n が/p", "ある/v"],
        ["手/n に/p", "入る/v " + rel("ガ", "読者") + rel("ニ", "手", 0)],
        ["兄/n が/p", "直す/v " + rel("ガ", "兄", 0) + rel("ヲ", "不特定:物")],
        ["親/n が/p", "見当たら/v/見当たる ない/aux"],
        ["三/number を/p", "足す/v"],
    ],
)
def test_uses_that_would_not_make_sense_give_no_sentence(chunks):
    assert texts("a.knp", knp(*chunks)) == []


@pytest.mark.parametrize(("target", "word"), [("著者", "私"), ("読者", "あなた"), ("不特定:人１", "人")])
def test_an_outside_subject_gets_a_word(target, word):
    corpus = knp("本/n を/p", "読む/v " + rel("ガ", target) + rel("ヲ", "本", 0))
    assert [filler.word for filler in read("a.knp", corpus)[0].fillers] == ["本", word]


def test_a_subject_is_found_in_an_earlier_sentence():
    second = knp("皿/n を/p", "洗う/v " + rel("ガ", "母", 0) + rel("ヲ", "皿", 0, "s-2"), sid="s-2")
    assert texts("a.knp", knp("母/n が/p", "帰る/v") + second) == ["母が帰る", "母が皿を洗う"]


def test_the_parsers_case_analysis_overrides_particles():
    analysis = "<格解析結果:焼く/やく:動1:ガ/C/母/1/0/1;ヲ/N/パン/0/0/1;ニ/U/-/-/-/->"
    corpus = knp("パン/n は/p", "母/n が/p", "焼く/v " + analysis)
    assert texts("a.knp", corpus) == ["母がパンを焼く"]


def test_the_kyoto_corpus_layout_with_bunsetsu_only():
    corpus = (
        "# S-ID:1\n* 0 1D\n犬 いぬ * 名詞 普通名詞 * *\nが が * 助詞 格助詞 * *\n"
        "* 1 -1D\n走った はしった 走る 動詞 * 子音動詞ラ行 タ形\nEOS\n"
    )
    assert texts("a.knp", corpus) == ["犬が走る"]


def test_words_that_look_like_markup_are_words():
    marks = "".join(f"{mark} {mark} {mark} 特殊 1 記号 5 * 0 * 0 NIL\n" for mark in "*+#@")
    assert texts("a.knp", KNP.replace("EOS", marks + "EOS")) == ["猫が魚を食べる"]


@pytest.mark.parametrize(
    ("corpus", "message"),
    [
        (KNP.replace("EOS\n", ""), "row 12: The last sentence does not end with EOS"),
        (KNP.replace("魚 魚 魚 名詞 6", "魚"), "row 8: This is not a line of KNP"),
        (KNP.replace("+ 2D", "+ 9D"), "row 3: The head “9”"),
        ("ただの文章です。\n", "row 1: This is not a line of KNP"),
    ],
)
def test_faults_name_the_line(corpus, message):
    with pytest.raises(InputError, match=f"a.knp, {message}"):
        read("a.knp", corpus)
