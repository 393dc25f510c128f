"""The verb or the noun that a KNP base phrase holds."""

from collections.abc import Sequence

from annotation.language.japanese.words import Kind, Part, noun_filler, standard_verb
from annotation.language.readers.knp_format import Morpheme, Phrase
from annotation.language.records import Filler, Hint, word_set

# After these the particles no longer show who does what: 大会が開催される, 水が飲みたい.
_CASE_CHANGING = word_set("""
    れる られる せる させる す さす ある もらう もらえる いただく 頂く いただける 頂ける できる 出来る
    やすい 易い にくい づらい がたい 難い ほしい 欲しい
""")
_KINDS = {
    "人名": Kind.PERSON,
    "地名": Kind.NAME,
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
    """The dictionary form of an active verb that ends in this phrase, or nothing."""
    own = phrases[index].morphemes
    at = next((at for at, morpheme in enumerate(own) if morpheme.pos == "動詞"), None)
    if at is None:
        return ""
    while at + 1 < len(own) and own[at + 1].pos == "動詞" and own[at].form == "基本連用形":
        at += 1
    after = own[at + 1 :] + _neighbours(phrases, index, 1)
    if any(m.lemma in _CASE_CHANGING and m.pos in ("接尾辞", "動詞", "形容詞") for m in after):
        return ""
    if own[at].form == "基本連用形" and after and _makes_a_noun(after[0]):
        return ""
    stem = [m for m in own[:at] if m.pos != "特殊"]
    earlier = _neighbours(phrases, index, -1)
    while earlier and _joins(earlier[-1], stem):
        stem.insert(0, earlier.pop())
    if stem and stem[0].text in ("お", "ご", "御") and (len(stem) == 1 or stem[1].subpos == "サ変名詞"):
        del stem[0]
    lemma = standard_verb(own[at].lemma)
    if any(m.pos in _TRAILING for m in stem) or (stem and stem[-1].pos != "動詞" and lemma != "する"):
        return ""
    return standard_verb("".join(m.text for m in stem) + own[at].lemma)


def _makes_a_noun(following: Morpheme) -> bool:
    """Or the first half of a compound verb, which the second half reports."""
    return (
        following.pos in ("動詞", "名詞", "判定詞")
        or following.subpos.startswith(("名詞性", "格助詞"))
        or following.text == "の"
    )


def _joins(earlier: Morpheme, stem: list[Morpheme]) -> bool:
    if earlier.pos == "動詞":
        return earlier.form == "基本連用形"
    needs_more = not stem or stem[0].pos == "接尾辞" or len(stem[0].text) == 1
    return earlier.pos in ("名詞", "形容詞", "接頭辞") and needs_more


def _neighbours(phrases: Sequence[Phrase], index: int, step: int) -> list[Morpheme]:
    """The rest of the bunsetsu on one side of a phrase."""
    found: list[Morpheme] = []
    at = index + step
    while 0 <= at < len(phrases) and phrases[at].chunk == phrases[index].chunk:
        found = found + phrases[at].morphemes if step > 0 else phrases[at].morphemes + found
        at += step
    return found


def noun_at(phrases: Sequence[Phrase], index: int, case: str) -> Filler | None:
    """The noun that ends in this phrase. None for a clause, an adjective or an adverb."""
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
    if cut or any(
        p.head >= 0 and phrases[p.head].chunk == phrase.chunk != p.chunk and p.link == "D" for p in phrases
    ):
        filler = filler.hinted(Hint.MODIFIED)
    if "<NE:" in phrase.features:
        filler = filler.hinted(Hint.NAME, *[Hint.PERSON] * ("<NE:PERSON" in phrase.features))
        if any(f"<NE:{kind}" in phrase.features for kind in ("ARTIFACT", "DATE", "TIME", "MONEY", "PERCENT")):
            filler = filler.hinted(Hint.VAGUE)
    return filler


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
