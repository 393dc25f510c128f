"""Whether a clause tells of something that happened, judged by its tie to the rest of its sentence."""

import re
from collections.abc import Sequence
from dataclasses import replace

from annotation.anaphora.parsing.nouns import can_feel
from annotation.anaphora.parsing.parser import Word
from annotation.anaphora.parsing.predicates import UNCLEAR, Predicate
from annotation.language.records import word_set

_FINAL = "((の|物|よ|ね|わ|ぞ|ぜ|さ|な|なあ|ねえ|のう|や|い|と さ) )*"
_END = "([。．.！!」』）)…‥―]|$)"
# A link is a mood, or one of these, whose mood depends on the clause that governs it.
_FACT, _CHAIN, _WHEN, _QUOTED, _NOMINAL, _PURPOSE = "fact", "chain", "when", "quoted", "nominal", "purpose"
_LINKS = [
    (re.compile(pattern), link)
    for pattern, link in (
        (f"{_FINAL}([？?]|(か|かしら|かい|け|っけ) )", "question"),
        (f"{_FINAL}{_END}", _FACT),
        (f"て {_FINAL}{_END}", "request"),
        ("(ば|なら|の なら|場合|限り|と 為る (たら|ば|と|て も)) ", "supposition"),
        ("(から|の で|の に|が|けれど|し|物 の|(の )?に も (関わる|拘る) ない|だけ で( は)? ない) ", _FACT),
        ("(所為|せい|御陰|癖|侭|間|内|度|最中|途中|所 (を|へ|に|が|、)) ", _FACT),
        ("(たら|て も|て は|時|際|後|途端|瞬間|結果|上|と 同時) ", _WHEN),
        ("(と|って|など と|なんて) ", _QUOTED),
        ("(て から|て|で|ながら|つつ|たり) (?!(なんか|など|さえ|すら|こそ|まで|は) )", _CHAIN),
        ("(の|事) (を|が|は|も|に|で) ", _NOMINAL),
        ("為 ", _PURPOSE),
        ("前 ", "future"),
        ("夢 ", "pretence"),
        ("よう (に )?(、 )?(頼む|言う|命ずる|命じる|命令|求める|勧める|御 願う|指示) ", "request"),
        ("よう (に )?(と )?(、 )?(祈る|願う) ", "wish"),
        (r"\S+ (は|も|が|など) (誰 も |一人 も )?(居る |有る )?(ます )?ない ", UNCLEAR),  # 殴った人はいない
    )
]
# A clause before one of these is its content, and need not be true.
_CONTENT_NOUNS = word_set("""
    事 こと の 物 訳 所 方 筈 積もり 振り 真似 噂 嘘 話 疑い 容疑 疑惑 覚え 記憶 気 気分 気持ち 心地 感じ
    可能性 恐れ 証拠 形跡 様子 気配 演技 芝居 想像 妄想 空想 幻 錯覚 設定 説 試し 例 事実 場面 体 風 程
""")
_SAYING = word_set("""
    言う 話す 語る 思う 考える 信ずる 信じる 聞く 答える 叫ぶ 伝える 告げる 約束する 誓う 脅す 決める
    決心する 疑う 書く 主張する 宣言する 予想する 仰る 申す 頼む 感ずる 感じる 嘘 勘違いする 思い込む
""")
# What someone sees, knows or regrets did happen.
_FACTIVES = word_set("""
    見る 見える 見掛ける 見付ける 目撃する 眺める 聞こえる 知る 分かる 気付く 思い出す 覚える 後悔する 悔やむ
    謝る 詫びる 反省する 喜ぶ 悲しむ 驚く 怒る 感謝する 恨む 恥じる 認める 白状する 嬉しい 悲しい 悔しい
""")
_ADVERBS = {
    **dict.fromkeys(word_set("若し もし 仮に 万一 仮令 たとえ"), "supposition"),
    **dict.fromkeys(word_set("多分 恐らく きっと 屹度 どうやら"), "guess"),
    **dict.fromkeys(word_set("明日 明後日 来週 来月 来年 将来 今度 今夜 いつか 何れ"), "future"),
    **dict.fromkeys(word_set("まるで 丸で 恰も"), UNCLEAR),
}
# 殴って逃げようとした leaves the blow struck, while 殴って逃げろ asks for it.
_OWN_MOODS = ("", "ability", "attempt", "nearly")
_WILLED = ("wish", "intention", "obligation", "request", "prohibition", "permission")


def in_context(words: Sequence[Word], found: Sequence[Predicate]) -> list[Predicate]:
    """Return the predicates with the moods that their sentences give them."""
    settled = list(found)
    owner = {at: number for number, p in enumerate(found) for at in range(p.first, p.last + 1)}
    governors = [_governor(words, found, owner, number) for number in range(len(found))]
    for _ in range(2):  # A condition reaches its consequence, which then reaches the clauses chained to it.
        for number in reversed(range(len(found))):
            at = governors[number]
            settled[number] = _settled(words, settled[number], None if at is None else settled[at])
            if at is not None and not settled[at].mood and _is_condition(settled[number]):
                settled[at] = replace(settled[at], mood=settled[number].mood)
    quoted = _quoted_places(words)
    return [replace(p, mood="reported") if p.first in quoted and not p.mood else p for p in settled]


def _is_condition(predicate: Predicate) -> bool:
    return predicate.mood in ("supposition", UNCLEAR) and bool(
        re.match("(の )?(ば|なら|たら|と|場合) ", predicate.ending.rest)
    )


def _governor(
    words: Sequence[Word], found: Sequence[Predicate], owner: dict[int, int], number: int
) -> int | None:
    """Return the later predicate that a clause hangs on, or else the next one in its sentence."""
    at = found[number].first
    while owner.get(at, number) <= number and words[at].head != at:
        at = words[at].head
    later = max(owner.get(at, 0), number + 1)
    return later if later < len(found) and words[found[later].first].sentence == words[at].sentence else None


def _quoted_places(words: Sequence[Word]) -> set[int]:
    places, depth = set(), 0
    for at, word in enumerate(words):
        depth = 0 if at and word.sentence != words[at - 1].sentence else depth
        depth = max(0, depth + (word.text in "「『") - (word.text in "」』"))
        if depth:
            places.add(at)
    return places


def _settled(words: Sequence[Word], predicate: Predicate, governor: Predicate | None) -> Predicate:
    if predicate.mood not in ("", "ability"):
        return predicate
    link = _link(words, predicate)
    if link == _CHAIN and governor and governor.negated:
        if predicate.ending.rest.startswith("たり ") and "たり " in governor.ending.read:
            predicate = replace(predicate, negated=True)
        elif re.search("(訳|の|事) (で |は |が |も )+(有る ます )?ない", governor.ending.read):
            link = UNCLEAR  # 殴って逃げたわけではない may deny either.
    mood = _mood(words, predicate, link, governor) or _adverb_mood(words, predicate)
    return replace(predicate, mood=mood or predicate.mood)


def _link(words: Sequence[Word], predicate: Predicate) -> str:
    ending = predicate.ending
    last = words[ending.last]
    following = next((w for w in words[ending.last + 1 : ending.last + 3] if not w.text.isspace()), last)
    if ending.past and re.match("事 (から|で (?!は|ない|有る)|に (よる|因る))", ending.rest):
        return _FACT
    if predicate.kind == "verb" and ending.read == "の だ " and re.match("[！!ぞよ]", ending.rest):
        return UNCLEAR  # 殴るんだ！ is an order as often as an explanation.
    for pattern, link in _LINKS:
        if pattern.match(ending.rest):
            return link
    if predicate.kind == "adjective" and following.tag == "助詞-格助詞" and following.text == "の":
        return _FACT  # 抜群の成績
    if ending.rest.startswith("に "):
        if ending.negations or predicate.kind != "verb":  # 泣かずに, 静かに
            return _CHAIN
        return "intention" if "連用形" in last.conjugation else UNCLEAR  # 殴りに行く
    if following.tag.startswith(("助", "形状詞-助動詞語幹", "接尾辞")):
        return UNCLEAR
    if "連用形" in last.conjugation or following.text in "、，,":
        return _CHAIN
    return _FACT if _describes_its_noun(words, predicate) else UNCLEAR


def _describes_its_noun(words: Sequence[Word], predicate: Predicate) -> bool:
    """Return whether a clause before a noun states an event.

    殴った男 and 殴る男 tell of a blow. 殴った覚え and 殴る計画 do not.
    """
    span = range(predicate.first, predicate.ending.last + 1)
    head = max(words[at].head for at in span)
    nouns = [words[at] for at in {span.stop, max(head, span.stop)} if at < len(words)]
    if any(noun.normal in _CONTENT_NOUNS for noun in nouns) and predicate.kind == "verb":
        return False
    return _is_realised(predicate) or any(can_feel(noun) for noun in nouns)


def _is_realised(predicate: Predicate) -> bool:
    """Whether it is past or a state, so that it does not merely name a kind of act."""
    lasting = re.search("て (居る|おる)|てる", predicate.ending.read)
    return (
        predicate.ending.past
        or predicate.kind != "verb"
        or predicate.normal in ("有る", "居る")
        or bool(lasting)
    )


def _mood(words: Sequence[Word], predicate: Predicate, link: str, governor: Predicate | None) -> str:
    if link == _FACT:
        return ""
    if link == _PURPOSE:
        return "" if _is_realised(predicate) or predicate.voice == "passive" else "intention"
    if link not in (_CHAIN, _WHEN, _QUOTED, _NOMINAL):
        return link
    if governor is None:
        return "reported" if link == _QUOTED else "" if link == _CHAIN else UNCLEAR
    if link == _CHAIN:
        return _shared_mood(words, predicate, governor)
    if link == _NOMINAL:
        return "" if _is_presupposed(words, predicate, governor) else UNCLEAR
    if link == _QUOTED and not _is_temporal_to(words, predicate, governor):
        return "" if predicate.ending.past and governor.normal in ("知る", "分かる", "気付く") else "reported"
    if (
        predicate.ending.rest.startswith("たら ")
        and "て 居る" in predicate.ending.read
        and "て 居る" in governor.ending.read
    ):
        return UNCLEAR  # 殴っていたら負けていた is contrary to fact, and 歩いていたら咲いていた is not.
    regretted = re.match(f"の に {_FINAL}{_END}", governor.ending.rest)
    if governor.mood in _OWN_MOODS and _is_narrated(governor) and not regretted:
        return ""
    return governor.mood if governor.mood in (UNCLEAR, "reported") else "supposition"


def _is_narrated(predicate: Predicate) -> bool:
    """Return whether a clause is in the past.

    A clause that ends in て or と takes the tense of what follows it.
    """
    tenseless = re.match("(て|ながら|と|たら|、) ", predicate.ending.rest)
    return predicate.ending.past or bool(tenseless and re.search(r"\bた ", predicate.ending.rest))


def _is_temporal_to(words: Sequence[Word], predicate: Predicate, governor: Predicate) -> bool:
    """Whether と means "when", as in 戸を開けると、鬼がいた."""
    if predicate.ending.past or not predicate.ending.rest.startswith("と "):
        return False
    paused = predicate.ending.rest.startswith("と 、")
    conjunction = words[predicate.ending.last + 1].tag == "助詞-接続助詞"
    return (paused and conjunction) or ((paused or conjunction) and governor.normal not in _SAYING)


def _shared_mood(words: Sequence[Word], predicate: Predicate, governor: Predicate) -> str:
    if governor.mood in _OWN_MOODS:
        return ""
    clause = range(max(0, predicate.first - 12), predicate.first)
    own_subject = any(
        words[at].text == "が" and words[words[at].head].head == predicate.first for at in clause
    )
    if governor.mood in _WILLED and (predicate.kind != "verb" or own_subject):
        return ""  # 腹が減って、何か食べたい
    return governor.mood


def _is_presupposed(words: Sequence[Word], predicate: Predicate, governor: Predicate) -> bool:
    if governor.kind == "noun":  # 殴ったのは太郎だ
        return _is_realised(predicate) and not governor.negated and can_feel(words[governor.first])
    perceived = governor.normal.startswith(("見", "目撃", "眺", "聞こ")) and not governor.negated
    return governor.normal in _FACTIVES and not governor.mood and (_is_realised(predicate) or perceived)


def _adverb_mood(words: Sequence[Word], predicate: Predicate) -> str:
    for at in range(max(0, predicate.first - 20), predicate.first):
        word = words[at]
        if word.sentence != words[predicate.first].sentence:
            continue
        if re.match("夢(の中|のなか)?で", "".join(later.text for later in words[at : at + 4])):
            return "pretence"
        mood = _ADVERBS.get(word.normal, "") if predicate.first <= word.head <= predicate.last else ""
        if (
            mood
            and not (mood == "future" and _is_narrated(predicate))
            and not (mood == UNCLEAR and predicate.negated)
        ):
            return mood
    return ""
