import contextlib
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from annotation.anaphora import Dictionary, apply, text_effects
from kataribe.core.errors import InputError
from tests.annotation.anaphora.samples import entry

pytestmark = pytest.mark.usefixtures("ginza")

PRAISE = {"ga": "先生", "wo": "生徒"}
ROWS = [
    entry("褒める", PRAISE, "wo", "joy", increase=0.9),
    entry("褒める", PRAISE, "ga", "joy", increase=0.2),
    entry("受ける", {"ga": "学生", "wo": "試験"}, "ga", "fear", increase=1),
    entry("受ける", {"ga": "学生", "wo": "援助"}, "ga", "joy", increase=1),
    entry("噛みつく", {"ga": "犬", "ni": "人"}, "ni", "pain", increase=1),
    entry("だます", {"ga": "人"}, "ga", "trust", decrease=1),
    entry("行なう", {"ga": "人"}, "ga", "tiredness", increase=1),
]


def changes(event):
    return {p["word"]: [(c["feature"], c["change"]) for c in p["changes"]] for p in event["participants"]}


@pytest.mark.parametrize(
    ("text", "predicate", "roles"),
    [
        ("先生は生徒に本を渡した。", "渡す", "先生:ga 生徒:ni 本:wo"),
        ("犬も猫と鳥を追いかけた。", "追いかける", "犬:ga 猫:wo 鳥:wo"),
        ("太郎と花子が次郎を褒めた。", "褒める", "太郎:ga 花子:ga 次郎:wo"),
        ("本は太郎が読んだ。", "読む", "本:wo 太郎:ga"),
        ("太郎は花子に叱られた。", "叱る", "太郎:wo 花子:ga"),
        ("橋が兵士によって破壊された。", "破壊する", "橋:wo 兵士:ga"),
        ("母は子供を走らせた。", "走る", "子供:ga"),
        ("彼は彼女に本を読んでもらった。", "読む", "彼:ni 彼女:ga 本:wo"),
        ("太郎は猫が好きだ。", "好きだ", "太郎:ga 猫:wo"),
        ("母が作った料理を子供は食べた。", "作る", "母:ga 料理:wo"),
        ("鬼は怖くなり、逃げ出した。", "逃げ出す", "鬼:ga"),
        ("ケーキは食べた。", "食べる", "ケーキ:wo"),
        ("先生が来られた。", "来る", "先生:ga"),
        ("母は父を怒らせた。", "怒らせる", "母:ga 父:wo"),
        ("その映画はつまらなかった。", "つまらない", "映画:ga"),
        ("むかしむかし、ある所に男と女が住んでいた。", "住む", "男:ga 女:ga"),
        ("彼らのほうが速い。", "速い", "彼ら:ga"),
        ("ジム・スミスは子供たちを呼んだ。", "呼ぶ", "ジム・スミス:ga 子供たち:wo"),
    ],
)
def test_participants_take_the_cases_of_the_plain_active_form(starter, text, predicate, roles):
    (event,) = (event for event in apply(text, starter) if event["predicate"] == predicate)
    assert " ".join(f"{p['word']}:{p['case']}" for p in event["participants"]) == roles
    assert all(text[p["start"] : p["end"]] == p["word"] for p in event["participants"])


@pytest.mark.parametrize(
    ("ending", "negated", "mood"),
    [
        ("泣かなかった", True, ""),
        ("泣きません", True, ""),
        ("親切ではない", True, ""),
        ("泣きたくありません", True, "wish"),
        ("泣くことができない", True, "ability"),
        ("泣かなければならない", False, "obligation"),
        ("泣くかもしれない", False, "guess"),
        ("泣こうとした", False, "attempt"),
    ],
)
def test_negation_is_told_from_set_phrases(starter, ending, negated, mood):
    (event,) = apply(f"彼は{ending}。", starter)
    assert (event["negated"], event["mood"]) == (negated, mood)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("母は娘を褒めた。", {"母": [], "娘": [("joy", "increase")]}),
        ("娘は母にほめられなかった。", {"母": [], "娘": [("joy", "no_increase")]}),
        ("妹がテストを受けた。", {"妹": [("fear", "increase")], "テスト": []}),
        ("妹が支援を受けた。", {"妹": [("joy", "increase")], "支援": []}),
        ("妹が犬に噛みつかれた。", {"妹": [("pain", "increase")], "犬": []}),
        ("妹が騙す。", {"妹": [("trust", "decrease")]}),
        ("妹が行う。", {"妹": [("tiredness", "increase")]}),
    ],
)
def test_the_frame_follows_the_nouns_voice_and_spelling(text, expected):
    assert changes(apply(text, Dictionary(ROWS))[0]) == expected


@pytest.mark.parametrize(
    ("text", "others"),
    [
        ("泥棒は老人から財布を盗んだ。", ["老人から"]),
        ("太郎は花子と結婚した。", ["花子と"]),
        ("太郎は花子と喧嘩をした。", ["花子と"]),
        ("太郎は弟と一緒に部屋を掃除した。", ["弟と"]),
        ("太郎と花子は去年から泣いている。", []),
    ],
)
def test_a_participant_outside_the_three_cases_is_named_as_not_covered(starter, text, others):
    (event,) = apply(text, starter)
    assert [other["word"] + other["particle"] for other in event["not_covered"]] == others


def test_an_estimate_is_made_only_on_request_and_says_so():
    dictionary = Dictionary(ROWS)
    (plain,), (guessed,) = (apply("母は娘を称賛した。", dictionary, estimate) for estimate in (False, True))
    assert (plain["source"], changes(plain)["娘"]) == ("missing", [])
    assert (guessed["source"], guessed["similar"][0]) == ("estimate", "褒める")
    assert changes(guessed)["娘"] == [("joy", "increase")]


def test_the_accuracy_of_estimates_never_uses_the_verb_itself():
    opposed = [
        entry("褒める", PRAISE, "wo", "joy", increase=1),
        entry("叱る", PRAISE, "wo", "joy", decrease=1),
    ]
    assert Dictionary(opposed).estimate_accuracy["accuracy"] == 0
    assert Dictionary(opposed[:1]).estimate_accuracy is None


def test_missing_predicates_come_commonest_first_in_plain_form():
    analysis = text_effects.analyse(
        "猫は眠らない。娘は母に叱られた。父も叱った。母は娘を褒めた。彼は医者だ。"
    )
    found = text_effects.missing([analysis], Dictionary(ROWS))
    assert [(gap["predicate"], gap["count"], gap["sentence"]) for gap in found] == [
        ("叱る", 2, "母が娘を叱る"),
        ("眠る", 1, "猫が眠る"),
    ]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("Привет.", "neither Japanese nor"),
        ("Hello.", "no English entry"),
        ("あ" * 1001, "Split it"),
        ("あ。" * 50_001, "100,000"),
    ],
    ids=range(4),
)
def test_a_text_past_a_limit_is_refused(starter, text, message):
    with pytest.raises(InputError, match=message):
        apply(text, starter)


WORDS = [
    *"彼犬らのはがをにとも見たてだ不「」。、・😀㍿a1",
    "方が",
    "られ",
    "させ",
    "ない",
    "好き",
    "する",
    "ｶﾞ",
]


@settings(derandomize=True, max_examples=150, deadline=None)
@given(st.lists(st.sampled_from([*WORDS, *" 　\n\r\t\0\ud800\u2028"]), max_size=16).map("".join))
def test_any_text_gives_events_or_a_message(starter, text):
    with contextlib.suppress(InputError):
        analysis = text_effects.analyse(text)
        text_effects.missing([analysis], starter)
        for event in text_effects.describe(analysis, starter, estimate=True):
            for p in event["participants"]:
                assert re.sub(r"[\s\0\ud800]", "", text[p["start"] : p["end"]]) == "".join(p["word"].split())
