"""Uses of verbs in a KNP corpus: from its annotation, else the parser's case analysis, else particles."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from annotation.language.japanese.sense import completes_verb
from annotation.language.readers.knp_format import KnpSentence, Phrase, sentences
from annotation.language.readers.knp_words import depends, is_negated, is_time, noun_at, verb_at
from annotation.language.readers.lines import OnSkip
from annotation.language.records import Evidence, Filler, Hint, Use, corpus_use
from kataribe.core.sources import Source

_REL = re.compile(r"<rel ((?:[^\">]|\"[^\"]*\")*)>")
_ATTRIBUTE = re.compile(r'(\w+)="([^"]*)"')
_ANALYSIS = re.compile(r"<格解析結果:([^>]*)>")
_SLOT = re.compile(r"[:;]([^:;/]+)/[CN]/[^/]*/(\d{1,6})/0/")
_CASES = {"ガ": "ga", "ヲ": "wo", "ニ": "ni", "ヘ": "ni"}
_PARTICLES = {"が": "ガ", "を": "ヲ", "に": "ニ", "へ": "ヘ", "と": "ト"}
_OUTSIDERS = {"著者": "私", "読者": "あなた", "不特定:人": "人"}
_REMEMBERED_SENTENCES = 500


class _Link(NamedTuple):
    """An argument of a verb: a phrase of some sentence, or only a name for something outside the text."""

    role: str
    phrases: list[Phrase] | None
    at: int = 0
    target: str = ""
    guessed: bool = False


def read(source: Source, on_skip: OnSkip) -> Iterator[Evidence]:
    recent: dict[str, KnpSentence] = {}
    for sentence in sentences(source, on_skip):
        recent.pop(sentence.id, None)
        recent[sentence.id] = sentence
        if len(recent) > _REMEMBERED_SENTENCES:
            del recent[next(iter(recent))]
        phrases = sentence.phrases
        text = "".join(morpheme.text for phrase in phrases for morpheme in phrase.morphemes)
        annotated = any("<rel " in phrase.features for phrase in phrases)
        for index, phrase in enumerate(phrases):
            if verb := verb_at(phrases, index):
                links = list(_annotated(phrase, recent)) if annotated else []
                links = links or _analysed(phrases, index) or _attached(phrases, index)
                use, partial = _use(verb, links, phrases, index)
                if use:
                    yield corpus_use("ja", verb, (sentence.id, text, index), use, partial)


def _annotated(phrase: Phrase, recent: dict[str, KnpSentence]) -> Iterator[_Link]:
    for tag in _REL.findall(phrase.features):
        rel = dict(_ATTRIBUTE.findall(tag))
        role, target, at = rel.get("type", ""), rel.get("target", ""), rel.get("id", "")
        sentence = recent.get(rel.get("sid", "?"))
        if sentence and at.isdecimal() and len(at) < 7 and int(at) < len(sentence.phrases):
            yield _Link(role, sentence.phrases, int(at))
        elif target != "なし":
            yield _Link(role, None, target=target)


def _analysed(phrases: list[Phrase], index: int) -> list[_Link]:
    analysis = _ANALYSIS.search(phrases[index].features)
    slots = _SLOT.findall(analysis[1]) if analysis else []
    return [_Link(role, phrases, int(at)) for role, at in slots if int(at) < len(phrases)]


def _attached(phrases: list[Phrase], index: int) -> list[_Link]:
    links = []
    for at, phrase in enumerate(phrases):
        if depends(phrases, at, index) and phrase.link == "D":
            particles = [morpheme.text for morpheme in phrase.morphemes if morpheme.pos == "助詞"]
            if role := next((_PARTICLES[text] for text in particles if text in _PARTICLES), ""):
                links.append(_Link(role, phrases, at))
            elif particles in (["は"], ["も"]):
                links.append(_Link("ガ", phrases, at, guessed=True))
    return links


def _use(verb: str, links: list[_Link], phrases: list[Phrase], index: int) -> tuple[Use, bool]:
    """Return the nouns by case, and whether the verb had more that it needs."""
    use: Use = {}
    partial = False
    near_first = sorted(links, key=lambda link: (link.guessed, _distance(link, phrases, index)))
    for link in near_first:
        case = _CASES.get(link.role)
        if case is None:
            if link.role == "ガ２":
                partial = True
            elif link.role == "ト" and link.phrases:
                partial |= completes_verb(verb, noun_at(link.phrases, link.at, ""))
        elif case not in use and not (case == "ni" and link.phrases and is_time(link.phrases[link.at])):
            if filler := _filler(case, link, _distance(link, phrases, index)):
                use[case] = filler
            elif case != "ni" or link.phrases:
                partial = True
    before = phrases[index - 1].morphemes[-1] if index and depends(phrases, index - 1, index) else None
    if before and before.pos != "動詞" and "連用" in before.form:
        partial |= completes_verb(verb, None, manner=True)
    # Many verbs with no object live only in the negative: 見当たらない, 事欠かない.
    return use, partial or ("wo" not in use and is_negated(phrases[index]))


def _distance(link: _Link, phrases: list[Phrase], index: int) -> int:
    """Return 0 for a phrase attached to the verb, 1 for the noun its clause modifies, and 2 otherwise."""
    if link.phrases is not phrases:
        return 2
    return 0 if depends(phrases, link.at, index) else 1 if depends(phrases, index, link.at) else 2


def _filler(case: str, link: _Link, distance: int) -> Filler | None:
    if link.phrases is None:
        word = _OUTSIDERS.get(link.target.rstrip("0123456789０１２３４５６７８９"))
        return Filler(case, word, 1, form=Hint.OUTSIDE) if word else None
    filler = noun_at(link.phrases, link.at, case)
    if filler and distance:
        return filler.hinted(Hint.RELATIVE if distance == 1 else Hint.DISTANT)
    return filler.hinted(Hint.TOPIC) if filler and link.guessed else filler
