"""What the words after a predicate say of it: its voice, its negation, and whether it happened at all.

Only what is listed here is understood. `clauses` calls a predicate unclear if anything else follows it.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from annotation.anaphora.parsing.parser import Word
from annotation.language.records import word_set

# As the second half of a compound verb, these leave it true that the first half happened.
_ASPECTS = """
    始める 出す 続ける 続く 終わる 終える 過ぎる 合う 切る 尽くす 抜く 通す 直す 返す 捲る 回る 回す 込む
    上げる 上がる 付ける 倒す 飛ばす 散らす 立てる 果てる 去る 疲れる
"""
_POLITE = "為る 致す 為さる 下さる 申し上げる"
_FAILURES = "損ねる 損なう 損じる そびれる"
_NEAR_MISSES = "かける 掛ける かかる 掛かる"
SECOND_HALVES = word_set(f"{_ASPECTS} {_FAILURES} {_NEAR_MISSES} 得る")
HELPING_VERBS = word_set(f"{_POLITE} 出来る 頂く")

_NOT = "(有る ます |御座る ます |ます )?ない"
_FORBIDDEN = f"((成る|行く|いける)( 可能)? {_NOT}|駄目)"
_HELPERS = "居る|おる|いらっしゃる|仕舞う|おく|置く|見る|来る|行く|参る|有る|見せる"
FAVOURS = "(御 )?呉れる|下さる|遣る|上げる|差し上げる"
_VOICES = ("passive", "causative", "received")
_NEGATION = "not"
_PAST = "past"


def _any_of(words: str) -> str:
    return "|".join(words.split())


# Each step is a pattern over `_symbols` and what it says: voices, moods, negation or the past tense.
# The first that matches is taken, so a set phrase stands before the words that it is made of.
_STEPS = [
    (re.compile(f"({pattern}) "), effects.split())
    for pattern, effects in (
        (f"ない (に|て) は 居る (られる|可能) {_NOT}", ""),
        (f"ない (ば|て は|と) {_FORBIDDEN}|ない を 得る {_NOT}|しか {_NOT}", "obligation"),
        ("ない (ば|て は)(?= [。！!」])", "obligation"),
        (f"ない 訳 に (は|も) 行く {_NOT}|べし|方 が 良い|必要( が| は| も)?", "obligation"),
        (f"て は {_FORBIDDEN}|禁止|訳 に (は|も) 行く {_NOT}", "prohibition"),
        ("(せる|させる) て (下さる|呉れる) 命令", "causative received request"),
        ("命令|て (頂戴|御覧)|た 前|給う", "request"),
        (f"て( も)? (良い|宜しい|構う {_NOT})", "permission"),
        ("て 欲しい", "received wish"),
        ("たい|たがる|(ば|たら|と) 良い", "wish"),
        ("う と( は| も)? 為る(?! たら| ば)", "attempt"),
        (f"そう に 成る|(?<!た )(所|寸前)(?= だ た)|{_any_of(_NEAR_MISSES)}", "nearly"),
        ("(振り|真似)( を)? 為る", "pretence"),
        ("(?<=た )そう|と (言う|の) 事(?= だ| で)", "reported"),
        (f"だ う|(?<=た )う|か も( 知れる {_NOT})?|に (違い|相違) {_NOT}|気 が 為る", "guess"),
        ("筈( が| は| も)?|らしい|みたい|そう( に| も| に も)?|よう(?= だ| で)", "guess"),
        ("まい", "not intention"),
        ("う|(積もり|予定)( は| も| が| など)?|事 に 為る", "intention"),
        ("気( は| も| が| など)?(?= だ| で| ない| 有る)", "intention"),
        ("可能|(事 (が |は |も )?)?出来る|得る|易い|難い|にくい|辛い|て 居る られる", "ability"),
        (f"ない (に|て) 済む|ない|{_any_of(_FAILURES)}", "not"),
        ("て おる れる", ""),
        ("れる|られる", "passive"),
        ("せる|させる", "causative"),
        ("(て( は| も)? )?(貰う|頂く)", "received"),
        ("た", "past"),
        (f"て( は| も| ばかり| など)? ({_HELPERS}|{FAVOURS})", ""),
        ("てる|ちゃう|とく|つつ 有る|がる|やがる", ""),
        ("ます|だ|有る|御座る|(に )?成る|(に|は|も|さえ|すら|など|たり( は| も| など| なんか)?) 為る", ""),
        (_any_of(f"{_ASPECTS} {_POLITE}"), ""),
        ("(で( は| も)?|は|も)(?= ない| 有る| 御座る)|(事|訳)( が| は| も| など)?(?= ない| 有る)", ""),
        ("(の|訳|物|(?<=た )(ばかり|所))(?= だ| で( は| も)? (ない|有る|御座る))", ""),
    )
]
_SPELLINGS = {"です": "だ", "無い": "ない", "ず": "ない", "こと": "事", "ふり": "振り", "もの": "物"}
_SPELLINGS |= {"でる": "てる", "じゃう": "ちゃう", "ちまう": "ちゃう", "じまう": "ちゃう", "どく": "とく"}


@dataclass(frozen=True)
class Ending:
    last: int  # The last word that was understood.
    voice: str
    negations: int
    moods: tuple[str, ...]
    past: bool
    read: str  # The symbols that were understood, and those of the rest of the sentence.
    rest: str


def read(words: Sequence[Word], head: int) -> Ending:
    """Read the ending of the predicate whose last lexical word is `head`."""
    places, symbols = [head], ""
    for at in range(head, len(words)):
        if words[at].sentence != words[head].sentence:
            break
        for symbol in list(_symbols(words, at))[at == head :]:
            places.append(at)
            symbols += symbol + " "
    done, effects = 0, list[str]()
    while step := next(((m, own) for rule, own in _STEPS if (m := rule.match(symbols, done))), None):
        done = step[0].end()
        effects += step[1]
    moods = tuple(effect for effect in effects if effect not in (*_VOICES, _NEGATION, _PAST))
    return Ending(
        places[symbols.count(" ", 0, done)],
        _voice([effect for effect in effects if effect in _VOICES]),
        effects.count(_NEGATION),
        moods,
        _PAST in effects,
        symbols[:done],
        symbols[done:],
    )


def _voice(voices: list[str]) -> str:
    """Return the voice that a chain of auxiliaries gives.

    Who is made or allowed to run still runs, so two voices can give the subject its own role back.
    """
    if voices[:1] == ["causative"] and len(voices) > 1:
        return "made"
    return voices[0] if voices else "active"


def is_potential(word: Word) -> bool:
    """Return whether a verb is a potential form, such as 飛べる of 飛ぶ or 食べれる of 食べる."""
    if not word.tag.startswith("動詞") or "下一段" not in word.conjugation:
        return False
    dropped_ra = word.lemma.endswith("れる") and not word.normal.endswith("れる")
    return dropped_ra or not re.search("[えけげせぜてでねべめれ]る$|[出寝得経]る$", word.normal)


def _symbols(words: Sequence[Word], at: int) -> Iterator[str]:
    """Spell a word as its normal form and its conjugation: う for the volitional, 命令 for the imperative."""
    word = words[at]
    if word.text.isspace():
        return
    yield from _spelling(word, words[at - 1]).split()
    if is_potential(word):
        yield "可能"
    if "意志推量形" in word.conjugation:
        yield "う"
    elif "命令形" in word.conjugation:
        yield "命令"
    elif "仮定形-融合" in word.conjugation:  # なきゃ
        yield "ば"


def _spelling(word: Word, previous: Word) -> str:
    if word.tag.startswith("補助記号"):
        return word.text
    if word.tag.startswith("助"):
        if word.tag == "助詞-接続助詞" and word.text in ("で", "ちゃ", "じゃ"):
            return "て" if word.text == "で" else "て は"
        if word.text in ("たら", "だら", "なら", "に"):
            return word.text.replace("だ", "た")
        if word.normal == "だ" and word.text in ("で", "じゃ") and "終止形" not in word.conjugation:
            return "で"
        if word.text == "じゃ":
            return "だ"
        after_verb = previous.tag.startswith("動詞") or previous.normal in (
            "れる",
            "られる",
            "せる",
            "させる",
        )
        if word.text == "な" and after_verb:
            return "命令" if "連用形" in previous.conjugation else "禁止"
    return _SPELLINGS.get(word.normal, word.normal)
