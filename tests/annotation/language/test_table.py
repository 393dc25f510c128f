import pytest

from annotation.language import Filler, parse_case
from kataribe.core.errors import InputError
from tests.annotation.language.samples import TABLE, read, texts


@pytest.mark.parametrize(
    ("case", "spellings"),
    [
        ("ga", ["ga", "ガ", "が", "ガ格", "ｶﾞ", " Subject "]),
        ("wo", ["wo", "o", "ヲ格", "を", "object", "Direct object"]),
        ("ni", ["NI", "ニ", "に", "二格", "indirect object", "indirect_object"]),
        (None, ["", "デ", "ノ格~ガ格", "格"]),
    ],
)
def test_cases_as_people_write_them(case, spellings):
    assert {parse_case(text) for text in spellings} == {case}


def test_the_verb_labels_a_frame_that_has_no_label():
    (frame,) = read("a.csv", TABLE)
    assert (frame.language, frame.verb, frame.frame, frame.count) == ("ja", "割る", "割る", 3)
    assert frame.fillers == (Filler("ga", "子供", 3), Filler("wo", "皿", 2.5))


def test_japanese_headers_and_a_verbal_noun():
    assert texts("a.tsv", "動詞\t格\t単語\t頻度\n修理\tヲ\t時計/とけい\t1\n") == ["人が時計を修理する"]


def test_the_frame_column_separates_senses():
    table = "verb,case,word,count,frame\nrun,ga,dog,5,1\nrun,ga,aunt,2,2\nrun,wo,shop,2,2\n"
    assert texts("a.csv", table) == ["The dog runs.", "The aunt runs the shop."]


def test_repeated_rows_add_up():
    assert texts("a.csv", TABLE + "割る,ga,猫,2\n割る,ga,猫,2\n") == ["猫が皿を割る"]


def test_row_order_does_not_change_the_key_but_a_count_does():
    header, *rows = TABLE.replace("2.5", "3").splitlines()
    forwards, backwards = (read("a.csv", "\n".join([header, *order]))[0] for order in (rows, rows[::-1]))
    assert forwards.key == backwards.key != read("a.csv", TABLE)[0].key


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ("割る,de,槌,1,", "The case “de”"),
        ("割る,ga,猫,-1,", "The count “-1”"),
        ("割る,ga,猫,often,", "The count “often”"),
        ("割る,ga,,1,", "The column “word” is empty"),
        ("manger,ga,chat,1,fr", "The language “fr”"),
        ("спать,ga,кот,1,", "The verb “спать” is neither"),
        (f"割る,ga,{'猫' * 101},1,", "The column “word” holds more"),
    ],
)
def test_faults_name_the_row(row, message):
    with pytest.raises(InputError, match=f"a.csv, row 2: {message}"):
        read("a.csv", f"verb,case,word,count,language\n{row}\n")


@pytest.mark.parametrize(
    ("count", "other", "meant"),
    [("1.200", "5", None), ("1.200", "2.5", 1.2), ("1,200", "5", 1200), ("1,200", "2,5", None)],
)
def test_three_digits_after_a_separator_are_read_by_the_other_counts(count, other, meant):
    table = f"verb;case;word;count;language\nhit;ga;boy;{count};en_GB\nhit;wo;ball;{other};英語\n"
    if meant is None:
        with pytest.raises(InputError, match=r"row 2: .* could be thousands or a fraction"):
            read("a.csv", table)
    else:
        assert Filler("ga", "boy", meant) in read("a.csv", table)[0].fillers
