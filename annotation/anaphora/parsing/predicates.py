"""Finding each predicate with the auxiliaries that follow it, and what they say of voice and negation."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from annotation.anaphora.parsing import endings
from annotation.anaphora.parsing.endings import Ending
from annotation.anaphora.parsing.idioms import Idiom
from annotation.anaphora.parsing.parser import Word

UNCLEAR = "unclear"  # The mood of a construction that is not understood.

_GRAMMAR_TAGS = (
    *("助動詞", "助詞-接続助詞", "助詞-準体助詞", "助詞-終助詞"),
    *("形状詞-助動詞語幹", "接尾辞-動詞的", "接尾辞-形容詞的"),
)
_CLOSERS = frozenset(["から", "が", "けれど", "けれども", "し", "ながら", "つつ", "たり"])
# The tokenizer takes these for negated verbs.
_ADJECTIVES = frozenset(["つまらない", "詰まらない", "くだらない", "たまらない", "すまない"])
# Matched against normal forms joined with spaces. The parser attaches these in no steady way.
_SET_PHRASES = re.compile(
    r"(こと|事) (が|は|も) (出来る|有る|無い)|か も 知れる|に 違い (無い|有る)|と 為る|を 得る"
    r"|(は|も) (無い|有る|成る|行く|いける|居る|為る)"
)


@dataclass(frozen=True)
class Predicate:
    first: int
    last: int
    forms: tuple[str, ...]  # In dictionary form, the most exact first: 叩き返す, 叩く.
    normal: str
    kind: str  # verb, adjective or noun
    voice: str  # active, passive, causative, made (させられる) or received (てもらう)
    negated: bool
    mood: str  # Empty for a plain statement. `endings` and `clauses` name the others.
    ending: Ending
    causative: str = ""  # 怒らせる for a causative 怒る.
    idiom: Idiom | None = None
    figurative: bool = False  # It may be part of an idiom whose meaning is not known.
    language: str = "ja"

    @property
    def lemma(self) -> str:
        return self.forms[0]

    @property
    def plain(self) -> str:
        """Return the form that workers are asked about: 叩く for 叩き始める, and 飛ぶ for 飛べる."""
        return self.normal if self.ending.read.startswith("可能") and not self.idiom else self.forms[-1]

    @property
    def takes_object_with_ga(self) -> bool:
        """Return whether it is a wish or an ability, whose object takes が, as in 水が飲みたい."""
        return bool({"wish", "ability"}.intersection(self.ending.moods))

    @property
    def is_favour(self) -> bool:
        return bool(re.search(f"て ({endings.FAVOURS})", self.ending.read))


def find(words: Sequence[Word]) -> Iterator[Predicate]:
    at = 0
    while at < len(words):
        if kind := _kind(words, at):
            predicate = _describe(words, at, kind)
            yield predicate
            at = predicate.last
        at += 1


def _after(words: Sequence[Word], at: int, count: int = 1) -> list[Word]:
    return [word for word in words[at + 1 : at + 1 + count] if word.sentence == words[at].sentence]


def _kind(words: Sequence[Word], at: int) -> str:
    word = words[at]
    following = next(iter(_after(words, at)), None)
    if word.dep == "fixed" or word.tag.startswith(("助", "補助記号", "空白", "連体詞", "接続詞", "接頭辞")):
        return ""
    if following and following.tag.startswith("接尾辞-名詞的"):  # 冷静さ, 食べ方
        return ""
    if word.tag.startswith("動詞"):
        if following and following.tag.startswith("動詞") and word.pos == "NOUN":  # 溺れかける
            return "verb"
        return "" if word.pos in ("NOUN", "ADP", "CCONJ", "SCONJ") and word.dep != "ROOT" else "verb"
    if following and following.normal in ("為る", "出来る") and "サ変" in word.tag:
        return "verb"
    if following and following.normal == "為る" and word.pos == "VERB":
        return "verb"
    if word.tag.startswith(("形容詞", "形状詞-一般", "形状詞-タリ")) or (
        word.pos == "ADJ" and _can_describe(word)
    ):
        if following and following.normal in ("成る", "為る"):
            return "adjective"
        manner = word.conjugation.endswith("連用形-一般") or (following and following.text == "に")
        beyond = _after(words, at, 2)[-1:] if following and following.text == "に" else [following]
        continues = any(
            w and (w.normal in ("成る", "為る", "無い", "有る", "て", "、", "は", "も")) for w in beyond
        )
        adverb = manner and not continues and word.dep != "ROOT"
        return "" if adverb or word.dep == "compound" else "adjective"
    if word.pos in ("NOUN", "PROPN", "PRON", "NUM", "VERB", "ADV", "ADJ"):
        copula = following and following.lemma in ("だ", "です") and following.tag == "助動詞"
        if word.dep == "ROOT" or (copula and word.dep != "obl"):
            return "adjective" if "形状詞可能" in word.tag else "noun"
    return ""


def _can_describe(word: Word) -> bool:
    return word.tag.startswith("形容詞") or "形状詞" in word.tag or "形容詞的" in word.tag


def _last(words: Sequence[Word], first: int) -> int:
    at = first
    while ahead := _after(words, at, 3):
        word, previous = ahead[0], words[at]
        closed = previous.tag == "助詞-接続助詞" and previous.normal in _CLOSERS
        phrase = None if closed else _SET_PHRASES.match(" ".join(w.normal for w in ahead))
        if phrase and (word.normal != "と" or "意志推量" in previous.conjugation):
            at += phrase[0].count(" ") + 1
        elif _continues(word, previous, closed) or (word.text == "に" and _kind(words, first) == "adjective"):
            at += 1
        else:
            break
    return at


def _continues(word: Word, previous: Word, closed: bool) -> bool:
    if word.tag.startswith(_GRAMMAR_TAGS) or word.dep in ("fixed", "cop"):
        return True
    if word.text == "に" and previous.tag == "助詞-準体助詞":
        return True
    if word.normal == "為る" and previous.normal == "たり":
        return True
    if closed or not word.tag.startswith(("動詞", "形容詞")):
        return False
    if previous.tag.startswith("動詞") and "連用形" in previous.conjugation:
        return word.tag.startswith("動詞") or "非自立" in word.tag
    if previous.text in ("て", "で"):
        return "非自立" in word.tag
    return word.normal in ("為る", "出来る", "成る", "無い", "有る", "過ぎる", "いける", "行く") and (
        previous.text == "ば" or not previous.conjugation.endswith(("終止形-一般", "仮定形-一般"))
    )


def _describe(words: Sequence[Word], first: int, kind: str) -> Predicate:
    head, last = words[first], _last(words, first)
    second = words[first + 1] if last > first else None
    before = words[first - 1] if first else head
    suffix = "" if head.tag.startswith(("動詞", "形容詞")) else "する" if kind == "verb" else "だ"
    forms, normal, lexical = [head.lemma + suffix], head.normal + suffix, first
    if second and head.text + second.lemma in _ADJECTIVES:
        normal, lexical, kind = head.text + second.lemma, first + 1, "adjective"
        forms = [normal]
    elif second and head.tag.startswith("動詞") and second.tag.startswith("動詞"):
        if second.normal in endings.SECOND_HALVES:
            forms.insert(0, head.text + second.lemma)
        elif second.normal not in endings.HELPING_VERBS:  # Who 言い忘れる does not 言う.
            forms, normal, lexical = [head.text + second.lemma], head.text + second.normal, first + 1
    elif before.tag == "接頭辞" and before.text in "不無非未":
        normal = before.text + forms[0]
        forms = [normal]
    elif second and second.normal == "がる":
        forms.insert(0, head.text + "がる")
    ending = endings.read(words, lexical)
    voice = ending.voice
    if kind != "verb":  # 人を幸せにする
        voice = "causative" if re.match("(に )?為る", ending.read) else "active"
    negations = ending.negations - (ending.negations > 0 and _follows_only(words, first))
    moods = sorted(ending.moods, key=lambda mood: mood == "ability")
    return Predicate(
        first,
        max(last, ending.last),
        tuple(forms),
        normal,
        kind,
        voice,
        negations % 2 == 1,
        moods[0] if moods else UNCLEAR if negations > 1 else "",
        ending,
        head.text + second.lemma
        if second and voice == "causative" and second.normal.endswith("せる")
        else "",
    )


def _follows_only(words: Sequence[Word], first: int) -> bool:
    """Return whether しか comes before, which makes a negation mean "only", as in 水しか飲まない."""
    for word in reversed(words[max(0, first - 12) : first]):
        if word.normal == "しか":
            return True
        if word.sentence != words[first].sentence or word.normal in ("ない", "無い", "ず"):
            break
    return False
