"""The verb or the noun that a KNP base phrase holds."""

from collections.abc import Sequence

from annotation.language.japanese.words import (
    Kind,
    Part,
    is_dictionary_form,
    may_be_potential,
    noun_filler,
    standard_verb,
)
from annotation.language.readers.knp_format import Morpheme, Phrase
from annotation.language.records import Filler, Hint, word_set

# After these the particles no longer show who does what: 大会が開催される, 水が飲みたい.
_CASE_CHANGING = word_set("""
    れる られる せる させる す さす ある もらう もらえる いただく 頂く いただける 頂ける できる 出来る
    やすい 易い にくい づらい がたい 難い ほしい 欲しい かねる
""")
# After a verb these only make it polite: お持ちくださる, お示しする.
_POLITE = word_set("する いたす 致す くださる 下さる なさる 申し上げる 願う")
_KINDS = {
    "サ変名詞": Kind.ACTION,
    "人名": Kind.PERSON,
    "地名": Kind.PLACE,
    "組織名": Kind.NAME,
    "固有名詞": Kind.NAME,
    "数詞": Kind.NUMBER,
    "名詞性名詞助数辞": Kind.NUMBER,
    "時相名詞": Kind.TIME,
    "形式名詞": Kind.FORMAL,
    "副詞的名詞": Kind.FORMAL,
    "名詞形態指示詞": Kind.FORMAL,
}
_TRAILING = ("助詞", "特殊", "判定詞", "助動詞")


def verb_at(phrases: Sequence[Phrase], index: int) -> str:
    """Return the dictionary form of an active verb that ends in this phrase, or nothing."""
    own = phrases[index].morphemes
    at = next((at for at, morpheme in enumerate(own) if morpheme.pos == "動詞"), None)
    if at is None:
        return ""
    while at + 1 < len(own) and _continues(own[at + 1]) and own[at].form == "基本連用形":
        at += 1
    after = own[at + 1 :] + _neighbours(phrases, index, 1)
    if any(m.lemma in _CASE_CHANGING and m.pos in ("接尾辞", "動詞", "形容詞") for m in after):
        return ""
    if own[at].form == "基本連用形" and after and _makes_a_noun(after[0]):
        return ""
    if own[at].text in ("はじめ", "始め", "初め") and not any(m.pos == "接尾辞" for m in after):
        return ""  # 桜をはじめ: "such as".
    stem = [m for m in own[:at] if m.pos != "特殊"]
    earlier = _neighbours(phrases, index, -1)
    while earlier and _joins(earlier[-1], stem):
        stem.insert(0, earlier.pop())
    if stem and stem[0].text in ("お", "ご", "御") and (len(stem) == 1 or stem[1].subpos == "サ変名詞"):
        del stem[0]
    lemma = standard_verb(own[at].lemma)
    if stem and stem[-1].pos == "動詞" and not _continues(own[at]):
        return ""
    if any(m.pos in _TRAILING for m in stem) or (stem and stem[-1].pos != "動詞" and lemma != "する"):
        return ""
    verb = standard_verb("".join(m.text for m in stem) + own[at].lemma)
    negated = is_negated(phrases[index])
    return verb if is_dictionary_form(verb) and not (negated and may_be_potential(verb)) else ""


def is_negated(phrase: Phrase) -> bool:
    return any(morpheme.lemma in ("ない", "ぬ") for morpheme in phrase.morphemes)


def _continues(following: Morpheme) -> bool:
    return following.pos == "動詞" and following.lemma not in _POLITE | _CASE_CHANGING


def _makes_a_noun(following: Morpheme) -> bool:
    """Return whether the next morpheme makes a verb's stem a noun, or the first half of a compound verb."""
    return (
        _continues(following)
        or following.pos in ("名詞", "判定詞")
        or following.subpos.startswith(("名詞性", "格助詞"))
        or following.text == "の"
    )


def _joins(earlier: Morpheme, stem: list[Morpheme]) -> bool:
    if earlier.pos == "動詞":
        return earlier.form == "基本連用形"
    needs_more = not stem or stem[0].pos == "接尾辞" or len(stem[0].text) == 1
    return earlier.pos in ("名詞", "形容詞", "接頭辞") and needs_more


def _neighbours(phrases: Sequence[Phrase], index: int, step: int) -> list[Morpheme]:
    """Return the rest of the bunsetsu on one side of a phrase."""
    found: list[Morpheme] = []
    at = index + step
    while 0 <= at < len(phrases) and phrases[at].chunk == phrases[index].chunk:
        found = found + phrases[at].morphemes if step > 0 else phrases[at].morphemes + found
        at += step
    return found


def noun_at(phrases: Sequence[Phrase], index: int, case: str) -> Filler | None:
    """Return the noun that ends in this phrase. None for a clause, an adjective or an adverb."""
    phrase = phrases[index]
    own = list(phrase.morphemes)
    while own and own[-1].pos in _TRAILING:
        own.pop()
    if not own or not _is_nominal(own[-1]):
        return None
    parts: list[Part] = []
    cut = False
    for morpheme in reversed(_neighbours(phrases, index, -1) + own):
        if not _is_nominal(morpheme) and morpheme.form not in ("語幹", "基本連用形"):
            cut = morpheme.subpos != "括弧始"
            break
        parts.insert(0, Part(morpheme.text, _kind(morpheme)))
    filler = noun_filler(case, parts)
    modifiers = [p for at, p in enumerate(phrases) if p.link == "D" and depends(phrases, at, index)]
    filler = filler.hinted(*(Hint.DESCRIBED if _describes(p) else Hint.MODIFIED for p in modifiers))
    if cut:
        filler = filler.hinted(Hint.MODIFIED)
    if "<NE:" in phrase.features:
        filler = filler.hinted(Hint.NAME, *[Hint.PERSON] * ("<NE:PERSON" in phrase.features))
        if any(f"<NE:{kind}" in phrase.features for kind in ("ARTIFACT", "DATE", "TIME", "MONEY", "PERCENT")):
            filler = filler.hinted(Hint.VAGUE)
    return filler


def depends(phrases: Sequence[Phrase], at: int, on: int) -> bool:
    """Return whether one phrase depends on the bunsetsu of another, from outside it."""
    head = phrases[at].head
    return head >= 0 and phrases[head].chunk == phrases[on].chunk != phrases[at].chunk


def _describes(modifier: Phrase) -> bool:
    return modifier.morphemes[-1].pos in ("形容詞", "連体詞")


def is_time(phrase: Phrase) -> bool:
    nouns = [m for m in phrase.morphemes if m.pos not in _TRAILING]
    if "<時間>" in phrase.features or "<NE:DATE" in phrase.features:
        return True
    return bool(nouns) and (
        nouns[-1].subpos == "時相名詞" or nouns[-1].text in ("年", "月", "日", "時", "分")
    )


def _is_nominal(morpheme: Morpheme) -> bool:
    return morpheme.pos in ("名詞", "接頭辞", "未定義語") or morpheme.subpos.startswith("名詞")


def _kind(morpheme: Morpheme) -> Kind:
    affix = {"接頭辞": Kind.PREFIX, "接尾辞": Kind.SUFFIX}.get(morpheme.pos, Kind.NOUN)
    return _KINDS.get(morpheme.subpos, affix)
