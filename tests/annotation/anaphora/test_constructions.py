"""Apply states only the changes that a text states. The sentences are model-written."""

import pytest

from annotation.anaphora import Dictionary, Problem, Resolver, apply, text_effects
from tests.annotation.anaphora.samples import entry
from tests.support.app import parse_csv

pytestmark = pytest.mark.usefixtures("ginza")


def stated(events):
    """Each change that is given as a fact, such as 次郎+pain."""
    signs = {"increase": "+", "decrease": "-"}
    return {
        p["word"] + signs[change["change"]] + change["feature"]
        for event in events
        for p in event["participants"]
        for change in p["changes"]
        if change["change"] in signs
    }


MOODS = {
    "": """殴った 殴りました 殴ってしまったのである 殴っちゃった 殴ってやった 殴ったので泣いた
        殴ったら泣いた 殴ったり蹴ったりした 殴らずにはいられなかった 殴ったことを後悔した
        殴って逃げようとした 殴ったとさ""",
    "intention": "殴るつもりだ 殴ろうと思った 殴るために来た 殴りに行った 殴って逃げるつもりだ",
    "prohibition": "殴るな 殴ってはいけない 殴っちゃだめだ",
    "request": "殴れ 殴りなさい 殴ってください 殴らないで 殴るように頼んだ",
    "permission": "殴ってもいい",
    "obligation": "殴るべきだ 殴らなきゃ 殴らねばならぬ",
    "wish": "殴りたがっている 殴ればよかった",
    "question": "殴ったのか 殴った？ 殴るものか 殴ったっけ",
    "supposition": "殴れば泣く 殴ったら嬉しかったのに 殴ったなら謝れ",
    "guess": "殴ったかもしれない 殴っただろう 殴るはずだった 殴ったようだ",
    "reported": "殴ったそうだ 殴ったと言った 殴ったとは限らない",
    "nearly": "殴りそうになった 殴りかけた 危うく殴るところだった 殴る寸前だった",
    "pretence": "殴ったふりをした 殴る夢を見た",
    "future": "殴る前に逃げた 明日殴る",
    "ability": "殴れる 殴ることができる",
    "unclear": """殴るどころか褒めた 殴るのをやめた 殴る計画を立てた 殴ったことを否定した
        殴らなかったわけではない 殴りかねない 殴っていたら負けていた""",
}


@pytest.mark.parametrize("mood", MOODS)
def test_only_a_plain_statement_states_its_changes(starter, mood):
    named = {"": {"increase", "decrease"}, "unclear": set()}.get(mood, {"would_increase", "would_decrease"})
    for ending in MOODS[mood].split():
        event = apply(f"太郎は次郎を{ending}。", starter)[0]
        changes = {change["change"] for p in event["participants"] for change in p["changes"]}
        assert (ending, event["mood"], changes) == (ending, mood, named)


def test_every_negation_is_one(starter):
    endings = """殴ったわけではない 殴ったんじゃない 殴りもしなかった 殴ってはいない 殴ったことがない
        殴り損ねた 殴らずに帰った 殴ることなく帰った 殴らずに済んだ 殴るわけがない
        殴ったり蹴ったりしなかった 殴ったりなんかしない"""
    for ending in endings.split():
        event = apply(f"太郎は次郎を{ending}。", starter)[0]
        assert (ending, event["negated"], stated([event])) == (ending, True, set())


@pytest.mark.parametrize(
    ("text", "present", "absent"),
    [
        ("太郎は先生に褒めてもらった。", "太郎+joy", "先生+joy"),
        ("太郎は母に英語を教えてもらった。", "母+influence", "英語+joy"),
        ("太郎は先生に褒めてほしい。", "", "太郎+joy"),
        ("太郎は母に野菜を食べさせられた。", "太郎+contact", "母+contact"),
        ("母は野菜を食べさせた。", "野菜+contact", "母+joy"),
        ("王は家来に太郎を殴らせた。", "太郎+pain 家来+anger", "王+anger"),
        ("王は太郎を殴らせた。", "", "太郎+anger 王+anger"),
        ("太郎は花子を幸せにした。", "花子+joy", "太郎+joy"),
        ("太郎は頭を殴られた。", "太郎+pain", "太郎+power"),
        ("先生は生徒を褒められた。", "", "先生+joy"),
        ("太郎は水しか飲まなかった。", "水+contact", ""),
        ("太郎は死んでしまった。", "太郎-power", ""),
        ("太郎が殴ったので泣いた。", "太郎+anger", "太郎+sadness"),
        ("太郎が殴れば次郎は泣く。", "", "次郎+sadness"),
        ("花子は太郎が次郎を殴るのを見た。", "太郎+anger 次郎+pain", "花子+anger"),
        ("兄は弟を殴ったが、弟は笑った。", "弟+pain", "兄+joy"),
        ("兄は弟を殴ったが、母が笑った。", "母+joy", "兄+joy"),
        ("「次郎を殴った。すまない」と太郎は言った。", "", "次郎+pain"),
        ("医者が命を救った。", "医者+influence", "命+joy 命+trust"),
        ("太郎は壁を殴った。", "壁+contact", "壁+pain 壁+fear"),
        ("風が窓を叩いた。", "窓+contact", "風+anger"),
        ("太郎は腹を立てた。", "太郎+anger", "太郎+anticipation"),
        ("太郎は次郎に腹が立った。", "太郎+anger", "次郎+anger"),
        ("彼は会社を首になった。", "彼+sadness", "会社+sadness 彼+power"),
        ("太郎は花子に手を貸した。", "花子+joy", "太郎-possession"),
        ("太郎は口を滑らせた。", "", "口+fear 太郎+fear"),
    ],
)
def test_changes_go_to_those_whom_the_text_gives_them(starter, text, present, absent):
    found = stated(apply(text, starter))
    assert set(present.split()) <= found
    assert not found.intersection(absent.split())


@pytest.mark.parametrize(
    ("text", "voice", "mood", "roles"),
    [
        ("子供は魚が食べられない。", "active", "ability", "子供:ga 魚:wo"),
        ("子供には魚が食べられない。", "active", "ability", "子供:ga 魚:wo"),
        ("このキノコは食べられる。", "active", "ability", "キノコ:wo"),
        ("太郎は寝られなかった。", "active", "ability", "太郎:ga"),
        ("魚が猫に食べられた。", "passive", "", "魚:wo 猫:ga"),
        ("本が机に置かれた。", "passive", "", "本:wo 机:ni"),
        ("先生が学校に来られた。", "active", "", "先生:ga 学校:ni"),
    ],
)
def test_potential_passive_and_honorific_are_told_apart(starter, text, voice, mood, roles):
    (event,) = apply(text, starter)
    assert (event["voice"], event["mood"]) == (voice, mood)
    assert " ".join(f"{p['word']}:{p['case']}" for p in event["participants"]) == roles


def test_an_idiom_never_falls_back_on_its_verb_and_prefers_its_own_entry():
    literal = entry("立てる", {"ga": "人"}, "ga", "joy", increase=1)
    own = entry("腹を立てる", {"ga": "人"}, "ga", "fear", increase=1)
    assert apply("父は腹を立てた。", Dictionary([literal]))[0]["source"] == "missing"
    assert stated(apply("父は腹を立てた。", Dictionary([literal, own]))) == {"父+fear"}


@pytest.mark.parametrize(
    ("text", "written"),
    [
        ("爺が\n狐を\r\n助けた。", "爺 狐 助けた"),
        ("昔話\n爺が狐を助\nけた。", "爺 狐 助\nけた"),
        ("爺《じじい》が｜狐《きつね》を［＃「狐を」に傍点］助《たす》けた。", "爺 狐 助《たす》けた"),
        ("爺（じじい）が狐（きつね）を助けた。", "爺 狐 助けた"),
    ],
)
def test_readings_notes_and_line_breaks_are_passed_over(starter, text, written):
    (event,) = apply(text, starter)
    assert {"爺+polarity", "狐+joy"} <= stated([event])
    assert [text[at["start"] : at["end"]] for at in (*event["participants"], event)] == written.split(" ")
    assert text[event["sentence_start"] :].split() == event["sentence"].split()


def test_lines_without_stops_stay_apart(starter):
    assert [e["sentence"] for e in apply("太郎が走った\n花子が泣いた", starter)] == [
        "太郎が走った",
        "花子が泣いた",
    ]


def test_a_problem_with_readings_is_resolved_as_one_without(starter):
    texts = [
        "太郎は次郎を殴った。だから彼は泣いた。",
        "太郎《たろう》は次郎を\n殴《なぐ》った。だから彼は泣いた。",
    ]
    plain, read = Resolver(starter).resolve([Problem(text, "彼", ("太郎", "次郎")) for text in texts])
    assert read.reasons == plain.reasons


@pytest.mark.parametrize(
    ("text", "offered"),
    [
        ("彼は会社を首になった。", ["彼が会社を首になる"]),
        ("彼は姫を妻に娶った。", ["彼が姫を妻に娶る"]),
        ("太郎は腹が立った。", []),
        ("太郎はひどい目に遭った。", []),
        ("ケーキは平らげた。", []),
        ("彼は犬に吠えつかれた。", []),
        ("太郎は犬が怖い。", []),
        ("彼は息子を医者にした。", []),
    ],
)
def test_a_campaign_sentence_is_grammatical_or_not_offered(text, offered):
    dictionary = Dictionary([entry("ひどい", {"ga": "話"}, "ga", "polarity", decrease=1)])
    assert [
        gap["sentence"] for gap in text_effects.missing([text_effects.analyse(text)], dictionary)
    ] == offered


def test_the_page_the_api_and_the_command_say_what_was_not_understood(app, admin):
    text = "太郎は次郎を殴りかねない。次郎を殴るな。"
    page = admin.post("/use/", {"text": text}).text
    assert all(words in page for words in ("Construction not understood", "forbidden", "would rise"))
    assert "Nothing changes" not in page
    events = admin.post("/api/v1/use/apply/", {"text": text}, content_type="application/json").json()[
        "events"
    ]
    assert [event["mood"] for event in events] == ["unclear", "prohibition"]
    output = app.file("")
    assert "not understood, and that list no change: 1" in app.run(
        "apply_dictionary", app.file(text, ".txt"), "-o", output
    )
    rows = parse_csv(output.read_bytes())
    assert {(row["mood"], row["change"]) for row in rows if row["event"] == "1"} == {("unclear", "")}
