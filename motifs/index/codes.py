"""Motif codes as people type them, and their order."""

import re
import unicodedata
from functools import lru_cache

from django.utils.translation import pgettext_lazy

from motifs.index import type_codes

CHAPTERS = {
    "A": pgettext_lazy("chapter", "Mythological motifs"),
    "B": pgettext_lazy("chapter", "Animals"),
    "C": pgettext_lazy("chapter", "Tabu"),
    "D": pgettext_lazy("chapter", "Magic"),
    "E": pgettext_lazy("chapter", "The dead"),
    "F": pgettext_lazy("chapter", "Marvels"),
    "G": pgettext_lazy("chapter", "Ogres"),
    "H": pgettext_lazy("chapter", "Tests"),
    "J": pgettext_lazy("chapter", "The wise and the foolish"),
    "K": pgettext_lazy("chapter", "Deceptions"),
    "L": pgettext_lazy("chapter", "Reversal of fortune"),
    "M": pgettext_lazy("chapter", "Ordaining the future"),
    "N": pgettext_lazy("chapter", "Chance and fate"),
    "P": pgettext_lazy("chapter", "Society"),
    "Q": pgettext_lazy("chapter", "Rewards and punishments"),
    "R": pgettext_lazy("chapter", "Captives and fugitives"),
    "S": pgettext_lazy("chapter", "Unnatural cruelty"),
    "T": pgettext_lazy("chapter", "Sex"),
    "U": pgettext_lazy("chapter", "The nature of life"),
    "V": pgettext_lazy("chapter", "Religion"),
    "W": pgettext_lazy("chapter", "Traits of character"),
    "X": pgettext_lazy("chapter", "Humor"),
    "Z": pgettext_lazy("chapter", "Miscellaneous groups of motifs"),
}
_NUMBER = r"\d{1,5}(?:\.\d{1,4}){0,9}"
_CODE = re.compile(rf"([A-Z])(?:[ .]?({_NUMBER}))?\.?")
_RANGE = re.compile(r"([A-Z]) ?(\d{1,5})\.? ?[-–—]+ ?\1? ?(\d{1,5})\.?")
_IN_TEXT = re.compile(rf"(?<![^\W_])(?<!\w['’])[A-Za-z][ .]?{_NUMBER}(?!\.?\d)(?:(?=\.?ff?\b)|(?![^\W_]))")
_INVISIBLE = re.compile("[\u00ad\u200b\u200e\u200f\u202a-\u202e\u2060\u2066-\u2069\ufeff]")
_NOTHING = {"", "-", "–", "na", "n/a", "none", "null", "nan"}


def _plain(text: str) -> str:
    return re.sub(r"[^\S\n]+", " ", _INVISIBLE.sub("", unicodedata.normalize("NFKC", text))).strip()


def parse(text: str) -> str | None:
    """Tidy a code: `f 51.` is F51, `a` is chapter A and `A0.–A99.` is the range A0-A99."""
    text = _plain(text).upper()
    if found := _RANGE.fullmatch(text):
        letter, first, last = found[1], int(found[2]), int(found[3])
        return f"{letter}{first}-{letter}{last}" if first < last else None
    if found := _CODE.fullmatch(text):
        return found[1] + ".".join(str(int(part)) for part in (found[2] or "").split(".") if part)
    return None


def parse_list(text: str) -> list[str]:
    """Return a cell's codes without captions. A part with no code is kept as typed, to be reported."""
    found: list[str] = []
    for entry in re.split(r"[;|\n、؛]", _plain(text)):
        pieces = [piece.strip(" []'\"") for piece in re.split("[,،]", entry)]
        with_code = any(_IN_TEXT.search(piece) or type_codes.is_named(piece) for piece in pieces)
        for piece in pieces:
            if code := parse(piece):
                found.append(code)
            elif type_codes.is_named(piece):
                found.extend(type_codes.parse_list(piece))
                if not piece.lower().startswith("type"):  # A regional code may look like a motif's.
                    found.extend(filter(None, map(parse, _IN_TEXT.findall(piece))))
            elif inside := _IN_TEXT.findall(piece):
                found.extend(filter(None, map(parse, inside)))
            # Words after a code's comma are the rest of its caption.
            elif piece.lower() not in _NOTHING and (not with_code or re.search(r"\d", piece)):
                found.append(piece[:60])
    return list(dict.fromkeys(found))


def is_motif(code: str) -> bool:
    """Say whether the code names a motif, and not a chapter or a range."""
    return len(code) > 1 and "-" not in code


@lru_cache(maxsize=4096)
def bounds(code: str) -> tuple[int, int]:
    first, last = code.split("-")
    return int(first[1:]), int(last[1:])


def order(code: str) -> tuple[str | int, ...]:
    """Return a sort key that puts A2 before A10, and every heading just before what it holds.

    Tale types come before all of them.
    """
    if type_codes.is_type(code):
        return "", *type_codes.order(code)
    if len(code) == 1:
        return (code,)
    if "-" in code:
        first, last = bounds(code)
        return code[0], first, -1, -last
    whole, *decimals = map(int, code[1:].split("."))
    return code[0], whole, 0, *decimals
