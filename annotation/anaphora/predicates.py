"""Finding each predicate with the auxiliaries that follow it, and what they say of voice and negation."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from annotation.anaphora.parser import Word

_GRAMMAR_TAGS = (
    *("助動詞", "助詞-接続助詞", "助詞-準体助詞", "助詞-終助詞"),
    *("形状詞-助動詞語幹", "接尾辞-動詞的", "接尾辞-形容詞的"),
)
_CLOSERS = frozenset(["から", "が", "けれど", "けれども", "し", "ながら", "つつ", "たり"])
# The tokenizer takes these for negated verbs.
_ADJECTIVES = frozenset(["つまらない", "詰まらない", "くだらない", "たまらない", "すまない"])
_NEGATORS = frozenset(["ない", "無い", "ず", "まい"])
# Matched against normal forms joined with spaces. The parser attaches these in no steady way.
_SET_PHRASES = re.compile(
    r"(こと|事) (が|は|も) (出来る|有る|無い)|か も 知れる|に 違い (無い|有る)|と 為る|を 得る"
    r"|(は|も) (無い|有る|成る|行く|いける|居る|為る)"
)
_EMPTY_NEGATION = re.compile("知れる (ない|ます ず)|違い (無い|有る ます ず)|も (関わる|拘る) ず")
_OBLIGATION = re.compile("べし|(ない|無い|ず) (ば|て は|と) (成る|行く|いける)|ず を 得る")
_WISH = re.compile(r"\b(たい|たがる)\b|[てで] 欲しい")


@dataclass(frozen=True)
class Predicate:
    first: int
    last: int
    forms: tuple[str, ...]  # In dictionary form, the most exact first: 叩き返す, 叩く.
    normal: str
    kind: str  # verb, adjective or noun
    voice: str  # active, passive, causative or received (てもらう)
    negated: bool
    mood: str  # Empty for a plain statement, or wish, attempt, obligation or ability.
    causative: str = ""  # 怒らせる for a causative 怒る.

    @property
    def lemma(self) -> str:
        return self.forms[0]

    @property
    def plain(self) -> str:
        """What to ask workers about: 叩く for 叩き始める, and 飛ぶ for the potential 飛べる."""
        return self.normal if self.mood == "ability" else self.forms[-1]


def find(words: Sequence[Word]) -> Iterator[Predicate]:
    at = 0
    while at < len(words):
        if kind := _kind(words, at):
            last = _last(words, at)
            yield _describe(words, at, last, kind)
            at = last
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


def _describe(words: Sequence[Word], first: int, last: int, kind: str) -> Predicate:
    head, rest = words[first], words[first + 1 : last + 1]
    before = words[first - 1] if first else head
    ending = "" if head.tag.startswith(("動詞", "形容詞")) else "する" if kind == "verb" else "だ"
    forms = [head.lemma + ending]
    if head.tag.startswith("動詞") and rest and rest[0].tag.startswith("動詞"):
        forms.insert(0, head.text + rest[0].lemma)
    elif before.tag == "接頭辞" and before.text in "不無非未":
        forms = [before.text + forms[0]]
    elif rest and rest[0].normal == "がる":
        forms.insert(0, head.text + "がる")
    normals = [word.normal for word in rest]
    tail = " ".join(normals)
    negations = sum(normal in _NEGATORS for normal in _EMPTY_NEGATION.sub("", tail).split())
    if rest and head.text + rest[0].lemma in _ADJECTIVES:
        adjective = head.text + rest[0].lemma
        return Predicate(first, last, (adjective,), adjective, "adjective", "active", negations % 2 == 0, "")
    voice = _voice(normals) if kind == "verb" else "active"
    caused = voice == "causative" and normals[0] in ("せる", "させる")
    return Predicate(
        first,
        last,
        tuple(forms),
        head.normal + ending if forms[-1] == head.lemma + ending else forms[-1],
        kind,
        voice,
        negations % 2 == 1,
        _mood(head, rest, tail),
        head.text + rest[0].lemma if caused else "",
    )


def _voice(normals: list[str]) -> str:
    passive = "れる" in normals or "られる" in normals
    if "せる" in normals or "させる" in normals:
        return "active" if passive else "causative"  # Who is made to run still runs.
    return "passive" if passive else "received" if "貰う" in normals or "頂く" in normals else "active"


def _mood(head: Word, rest: Sequence[Word], tail: str) -> str:
    if _WISH.search(tail):
        return "wish"
    if _OBLIGATION.search(tail):
        return "obligation"
    if "と 為る" in tail:
        return "attempt"
    potential = "下一段" in head.conjugation and not re.search(
        "[えけげせぜてでねべめれ]る$|[出寝得経]る$", head.normal
    )
    return "ability" if potential or any(word.normal == "出来る" for word in rest) else ""
