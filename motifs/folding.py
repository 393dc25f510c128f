"""The form in which every search box compares a query with a text."""

import re
import unicodedata

import regex

from motifs.ranking.text.segmentation import DENSE

# Accents, and the vowel marks of Hebrew, Arabic and Syriac. Kana's voicing marks and Indic vowel signs stay,
# because no writer leaves them out.
_OPTIONAL = regex.compile(
    r"(?V1)\u00ad\s*\n\s*|[\p{Default_Ignorable_Code_Point}\u0640[\p{Mn}&&[\u0300-\u08ff\u1dc0-\u1dff]]]"
)
_WRAPPED = regex.compile(rf"(?<=[{DENSE}])\r?\n(?=[{DENSE}])")
_DIGIT = re.compile(r"(?![0-9])\d")
_VARIANTS = {
    "'": "’‘‛ʼʻʹ′`´׳",
    '"': "“”„‟«»״",
    "-": "‐‑‒–—−־",
    "ی": "يىېے",
    "ک": "كڪ",
    "ه": "ةەہھ",
    "ا": "ٱ",
    "ae": "æ",
    "oe": "œ",
    "o": "ø",
    "l": "ł",
    "d": "đð",
    "i": "ı",
}
_LETTERS = {ord(variant): plain for plain, variants in _VARIANTS.items() for variant in variants}
_LETTERS |= {katakana: chr(katakana - ord("ァ") + ord("ぁ")) for katakana in range(ord("ァ"), ord("ヶ") + 1)}


def fold(text: str) -> str:
    """Return the text without case, accents, vowel marks, invisible characters and variant letters."""
    if text.isascii():
        return text.lower().replace("`", "'")
    # The acute accent that stands for an apostrophe would decompose into a space.
    letters = unicodedata.normalize("NFKD", text.replace("´", "'")).casefold()
    letters = _WRAPPED.sub("", _OPTIONAL.sub("", letters)).translate(_LETTERS)
    return unicodedata.normalize("NFC", _DIGIT.sub(lambda digit: str(int(digit[0])), letters))


def query_words(query: str) -> list[str]:
    """Return a query's folded words. Persian's half space parts them too, as a text may have a space."""
    return list(dict.fromkeys(fold(query.replace("\u200c", " ")).split()))
