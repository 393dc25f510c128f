"""Sentences, windows and search terms, in any script."""

import re
import unicodedata
from functools import cache, lru_cache
from typing import Any

import regex

from kataribe.core.lemmas import is_english, lemmas
from motifs.ranking.records import Tale

Span = tuple[int, int]

WINDOW_WORDS = 8
_LONGEST_WORDS = 45
DENSE = r"\p{Han}\p{Hiragana}\p{Katakana}ー\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}"  # Written without spaces.
_LETTERS = rf"[[\p{{L}}\p{{M}}\u200c]--[{DENSE}]]"
_WORD = regex.compile(rf"(?V1)([[{DENSE}]&&[\p{{L}}\p{{M}}]]+)|{_LETTERS}+")
_UNIT = regex.compile(rf"(?V1)[{DENSE}]{{1,2}}|[\S--[{DENSE}]]{{1,40}}")  # About a word.
_ASCII_WORD = re.compile("[a-z]+")
_CLOSERS = r"""["'”’»«“)\]」』）]*+"""
_SENTENCE_END = regex.compile(
    rf"[。！？｡]++{_CLOSERS}(?!と|って)"
    rf"|[؟۔।]++{_CLOSERS}"
    rf"|(?<![.!?…]|\b(?:Mr|Mrs|Dr|St|Mt|Hl|etc|e\.g|i\.e|\p{{Lu}}))[.!?…]++{_CLOSERS}(?=\s++\P{{Ll}})"
    r"|\n[^\S\n]*+\n"
)
_CLAUSE_END = regex.compile(r"[,;:،؛、，\n]")
_LATIN = regex.compile(r"\p{Latin}")
_VOWEL_MARKS = "".join(map(chr, [*range(0x5B0, 0x5BE), 0x5C1, 0x5C2, *range(0x64B, 0x653), 0x670]))
_PLAIN = str.maketrans("يكى", "یکی", "\u00ad\u2060\u200c\u0640" + _VOWEL_MARKS)
_ENGLISH_MARKS = frozenset(
    "the and that with his she they you it from were this which would said who him their".split()  # noqa: SIM905
)
# Words that a general stop list drops but that tell motifs apart.
_TELLING = "back bill fire front side thick thin top bottom empty full mill two three four six nine twelve"


def sentences(text: str) -> list[Span]:
    """Sentences without surrounding space. One that is very long is cut, at a comma if it has one."""
    spans: list[Span] = []
    start = 0
    for end in [*(match.end() for match in _SENTENCE_END.finditer(text)), len(text)]:
        units = [match.span() for match in _UNIT.finditer(text, start, end)]
        at = 0
        while len(units) - at > _LONGEST_WORDS:
            choices = sorted(range(at + 12, at + 34), key=lambda cut, best=at + 24: abs(cut - best))  # type: ignore[misc]
            cut = next(
                (c for c in choices if _CLAUSE_END.search(text, units[c][0], units[c + 1][0])), at + 24
            )
            spans.append((units[at][0], units[cut][1]))
            at = cut + 1
        if units:
            spans.append((units[at][0], units[-1][1]))
        start = end
    return spans


def windows(text: str, words: int = WINDOW_WORDS) -> list[Span]:
    """Runs of whole sentences, each about `words` long or a little more, that do not overlap."""
    spans: list[Span] = []
    size = words
    for start, end in sentences(text):
        length = len(_UNIT.findall(text, start, end))
        if size >= words or (size + length > 2 * words and size > words // 3):
            spans.append((start, end))
            size = length
        else:
            spans[-1] = (spans[-1][0], end)
            size += length
    return spans


def fold_letters(text: str) -> str:
    return unicodedata.normalize("NFKC", text).lower().translate(_PLAIN)


def words(text: str) -> list[str]:
    """Lower-case words; pairs of characters in scripts that are written without spaces."""
    if text.isascii():
        return _ASCII_WORD.findall(text.lower())
    found: list[str] = []
    for match in _WORD.finditer(fold_letters(text)):
        if run := match[1]:
            found += [run[at : at + 2] for at in range(max(len(run) - 1, 1))]
        else:
            found.append(match[0])
    return found


@cache
def stop_words() -> frozenset[str]:
    from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

    extra = {"did", "does", "shall", "thou", "thee", "thy", "ll", "ve", "don", "oh", "said", "just"}
    return frozenset(ENGLISH_STOP_WORDS - set(_TELLING.split()) | extra)


@cache
def _stemmer() -> Any:
    import Stemmer

    return Stemmer.Stemmer("english", 0)


def lemma(word: str) -> str:
    return (lemmas(word, "VERB") or lemmas(word, "NOUN") or [word])[0]


@lru_cache(maxsize=200_000)
def english_term(word: str) -> str:
    """The stem of a word's lemma, or nothing for a stop word."""
    if word in stop_words() or (len(word) < 2 and word.isascii()):
        return ""
    return str(_stemmer().stemWord(lemma(word)))


def terms(text: str, language: str = "en") -> list[str]:
    """Terms of other languages in Latin script carry their language: Dutch "die" is not English "die"."""
    if language == "en":
        return [term for word in words(text) if (term := english_term(word))]
    return [f"{language}:{word}" if _LATIN.match(word) else word for word in words(text)]


def language_of(text: str, tag: str = "") -> str:
    """The tag's first part. Without a tag, "en" if the text looks English and otherwise nothing."""
    tag = tag.strip().lower().replace("_", "-").partition("-")[0]
    if tag not in ("", "und", "en", "eng", "english"):
        return tag
    found = words(text[:3000])
    if sum(word.isascii() for word in found) < len(found) / 2:
        return ""
    if tag.startswith("en") or sum(word in _ENGLISH_MARKS for word in found) > 0.08 * len(found):
        return "en"
    known = sum(word in stop_words() or is_english(word) for word in found[:100])
    return "en" if known >= 0.66 * len(found[:100]) else ""


def english_text(tale: Tale) -> str:
    """Return the tale if it is in English, or else its English translation, if it has one."""
    if language_of(tale.text, tale.language) == "en":
        return tale.text
    others = (each.text for each in tale.translations if language_of(each.text, each.language) == "en")
    return tale.translation.strip() or next(others, "").strip()


def tale_terms(tale: Tale) -> list[str]:
    """The terms of the original and, unless that is English, of its translation."""
    language = language_of(tale.text, tale.language)
    return terms(tale.text, language) + ([] if language == "en" else terms(english_text(tale)))
