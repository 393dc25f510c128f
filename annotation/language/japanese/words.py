"""Nouns and verbs in the form a sentence needs, whichever analyser cut them up."""

import re
import unicodedata
from collections.abc import Sequence
from enum import Enum, auto
from typing import NamedTuple

from annotation.language.records import Filler, Hint, word_set

SCRIPT = re.compile(r"[ぁ-ヿ㐀-鿿ｦ-ﾟ]")
_KANJI = re.compile(r"[㐀-鿿]")
_PLAIN_WORD = re.compile(r"[ぁ-ゖァ-ヺー㐀-鿿々]+")
_LONGEST_COMPOUND = 7


class Kind(Enum):
    NOUN = auto()
    ACTION = auto()
    NAME = auto()
    PLACE = auto()
    PERSON = auto()
    PREFIX = auto()
    SUFFIX = auto()
    NUMBER = auto()
    TIME = auto()
    FORMAL = auto()


class Part(NamedTuple):
    """One morpheme of a compound noun."""

    text: str
    kind: Kind


def _pairs(text: str) -> dict[str, str]:
    return dict(entry.split("=") for entry in text.split())


# Only spellings that can be no other verb: かける and とる stand for several.
_VARIANTS = _pairs("""
    行なう=行う おこなう=行う 表わす=表す あらわす=表す 現わす=現す 現われる=現れる あらわれる=現れる
    表われる=表れる 終る=終わる おわる=終わる 変る=変わる 分る=分かる わかる=分かる 判る=分かる 解る=分かる
    起る=起こる 起す=起こす 落す=落とす 暮す=暮らす くらす=暮らす 果す=果たす 生れる=生まれる
    うまれる=生まれる 断わる=断る 当る=当たる 向う=向かう むかう=向かう 浮ぶ=浮かぶ 押える=押さえる
    捕える=捕らえる 聞える=聞こえる 過す=過ごす すごす=過ごす 合せる=合わせる 為る=する 有る=ある 在る=ある
    居る=いる 成る=なる 出来る=できる 遣る=やる 云う=言う いう=言う つくる=作る つかう=使う もつ=持つ
    貰う=もらう 頂く=いただく 戴く=いただく 下さる=くださる 致す=いたす たべる=食べる めざす=目指す
    目ざす=目指す はじめる=始める はじまる=始まる つづける=続ける つづく=続く 繋がる=つながる 繋ぐ=つなぐ
    繋げる=つなげる 無くなる=なくなる みつける=見つける 見付ける=見つける みつかる=見つかる
    見付かる=見つかる 気付く=気づく きづく=気づく 近付く=近づく がんばる=頑張る えらぶ=選ぶ さがす=探す
    おもう=思う 想う=思う かんがえる=考える たのしむ=楽しむ ひらく=開く まもる=守る わたす=渡す
    ともなう=伴う もとづく=基づく 基く=基づく ふくむ=含む おしえる=教える お勧めする=おすすめする
    お薦めする=おすすめする オススメする=おすすめする
""")
# The first half of a compound verb may drop its kana: 取扱う, 受付ける.
_FIRST_HALVES = _pairs("""
    取=り 受=け 申=し 引=き 組=み 繰=り 立=ち 打=ち 売=り 切=り 問=い 呼=び 差=し 振=り 貸=し
""")


def standard_verb(verb: str) -> str:
    """Return one spelling for all the variants of a verb."""
    verb = unicodedata.normalize("NFKC", verb)
    if verb[:1] in _FIRST_HALVES and _KANJI.match(verb, 1) and not verb.endswith(("する", "ずる", "じる")):
        verb = verb[0] + _FIRST_HALVES[verb[0]] + verb[1:]
    return _VARIANTS.get(verb, verb)


def is_dictionary_form(verb: str) -> bool:
    return verb.endswith(tuple("うくぐすずつぬぶむる"))


def with_suru(word: str) -> str:
    """Add する to a verbal noun, which dictionaries list without it."""
    return word if is_dictionary_form(word) else word + "する"


def may_be_potential(verb: str) -> bool:
    """Return whether a verb ends like a potential form.

    Under negation such a verb mostly says "cannot", and has no plain use: 見逃せない, 欠かせない.
    """
    return verb.endswith(("せる", "える", "める", "れる", "ける", "てる"))


def spelling(entry: str) -> str:
    """Return 外国人 for `外国/がいこく+人/じん?人/ひと`, the notation of JUMAN and the Kyoto case frames."""
    return "".join(re.split(r"[/?~]", word, maxsplit=1)[0].strip() for word in entry.split("+"))


def noun_filler(case: str, parts: Sequence[Part]) -> Filler:
    """Return a compound noun without its leading numbers and names, and no longer than it need be."""
    start = _compound_start(parts)
    kept = parts[start:]
    word = unicodedata.normalize("NFKC", "".join(part.text for part in kept))
    kinds = {part.kind for part in kept}
    hints = [Hint.MODIFIED] if start else []
    if kept[-1].kind is Kind.ACTION:
        hints.append(Hint.ACTION)
    if Kind.PERSON in kinds:
        hints += [Hint.NAME, Hint.PERSON]
    elif Kind.NAME in kinds:
        hints.append(Hint.NAME)
    elif Kind.PLACE in kinds:
        hints += [Hint.NAME, Hint.PLACE]
    if (
        kinds & {Kind.NUMBER, Kind.FORMAL}
        or kept[-1].kind in (Kind.TIME, Kind.PREFIX)
        or kept[0].kind is Kind.SUFFIX
        or len(word) > _LONGEST_COMPOUND + 3
        or not _PLAIN_WORD.fullmatch(word)
    ):
        hints.append(Hint.VAGUE)
    return Filler(case, word, 1).hinted(*hints)


def _compound_start(parts: Sequence[Part]) -> int:
    """Return where to cut a long compound.

    A lone kanji or a suffix cannot begin a word, so the cut falls before a longer noun.
    """
    best = None
    for start in reversed(range(len(parts))):
        part = parts[start]
        length = sum(len(later.text) for later in parts[start:])
        special = part.kind not in (Kind.NOUN, Kind.ACTION, Kind.PREFIX, Kind.SUFFIX)
        if best is not None and (special or length > _LONGEST_COMPOUND or part.text in _QUANTIFIERS):
            return best
        counted = start > 0 and parts[start - 1].kind is Kind.NUMBER
        bound = part.kind is Kind.SUFFIX or (
            start > 0 and len(part.text) == 1 and part.kind is not Kind.PREFIX
        )
        if not bound and not (counted and best is not None):
            best = start
    return best or 0


_QUANTIFIERS = word_set("各 同 当 本 全 約 第 諸 他 両 計 元 旧 各種")
