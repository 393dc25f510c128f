"""The codes of tale types as people type them.

As a label, a type is spelt `ATU 510A`, or `Type ML5070` if a regional catalogue has codes of its own. No
motif is spelt like that, so the two kinds share every table and file of labels.
"""

import re
import unicodedata
from collections.abc import Mapping

from kataribe.core.errors import InputError
from kataribe.core.files.table_reading import fold

PREFIXES = ("ATU ", "Type ")
HEADINGS = re.compile(
    r"(?:(?:atu|aath|aarnethompson(?:uther)?)(?:tale)?(?:types?)?|attypes?|taletypes?|types|話型)"
    r"(?:code|number|no|nr|id|s|番号|[\W\d])*"
)
_PREFIX = r"(?:(?:ATU?|AA-?TH|TYPES?|話型)[\s.:#_-]*(?:N[OR]\.?\s*)?)"
_NUMBER = r"0*(\d{1,4})(?:\.0)?(?:([A-Z]{1,2})|[ -]([A-Z])(?=\**(?:$|\s*[(:\d]|\s+AT)))?\s?(\**)"
_WHOLE = re.compile(rf"{_PREFIX}*{_NUMBER}\.?")
_LEADING = re.compile(rf"\s*{_PREFIX}*{_NUMBER}(?=$|[\s:]|\.(?!\d)|\()")
_NAMED = re.compile(rf"{_PREFIX}+\d|TYPE \S*\d")
_REGIONAL = re.compile(r"(?:TYPE )?((?:[^\W\d]{1,12}\.? )?[\w.*-]*\d[\w.*-]*(?: [A-Z]\**)?)")
_BETWEEN = re.compile(r"[;|\n、؛,،+/&]| and ")
_NOTHING = {"", "-", "–", "?", "na", "n/a", "none", "null", "nan"}
_LONGEST = 50


def is_type(code: str) -> bool:
    return code.startswith(PREFIXES)


def short(code: str) -> str:
    """Return a label's code as a catalogue prints it: 510A for ATU 510A."""
    return code.partition(" ")[2]


def of_short(code: str) -> str:
    return f"ATU {code}" if re.fullmatch(r"\d{1,4}[A-Z]{0,2}\**", code) else f"Type {code}"


def _plain(text: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", text).upper().split())


def _international(found: re.Match[str]) -> str:
    return f"ATU {int(found[1])}{found[2] or found[3] or ''}{found[4]}"


def parse(text: str) -> str | None:
    """Tidy one code: `AT 510 a` and `510A` are ATU 510A, and `ml 5070` is Type ML5070."""
    text = _plain(text)
    if len(text) > _LONGEST:
        return None
    if found := _WHOLE.fullmatch(text):
        return _international(found)
    if (found := _REGIONAL.fullmatch(text)) and not text.startswith("CF"):
        return "Type " + re.sub(r" |(?<=[^\W\d])[.-](?= ?\d)", "", found[1]).rstrip(".")
    return None


def own_prefix(typed: str) -> str:
    """Check the letters that are to tell a regional catalogue's numbers from the ATU's."""
    prefix = _plain(typed).rstrip(".-")
    if prefix and not (prefix.isalpha() and parse(f"{prefix} 1") == f"Type {prefix}1"):
        raise InputError("A prefix is up to twelve letters other than ATU, such as ML.")
    return prefix


def is_named(text: str) -> bool:
    """Say whether the text begins with a word such as ATU, which tells a type from a mistyped motif."""
    return bool(_NAMED.match(_plain(text)[: 2 * _LONGEST]))


def _codes_in(piece: str) -> list[str]:
    text, found, at = _plain(piece)[:500], [], 0
    while leading := _LEADING.match(text, at):  # Whatever follows the numbers is a title.
        found.append(_international(leading))
        at = leading.end()
    return found or list(filter(None, [parse(text.partition("(")[0])]))


def parse_list(text: str) -> list[str]:
    """Return a cell's codes without titles. A part with no code is kept as typed, to be reported."""
    text = unicodedata.normalize("NFKC", text).strip()
    pieces = [] if text.lower() in _NOTHING else [each.strip(" []'\"") for each in _BETWEEN.split(text)]
    found: list[str] = []
    for piece in pieces:
        # Words after a code's comma are the rest of its title.
        unread = piece.lower() not in _NOTHING and (not found or re.search(r"\d", piece))
        found += _codes_in(piece) or ([piece[:60]] if unread else [])
    return list(dict.fromkeys(found))


def in_metadata(metadata: Mapping[str, object]) -> list[str]:
    """Return the types that a tale's metadata names under a heading such as `atu`."""
    cells = [str(value) for name, value in metadata.items() if HEADINGS.fullmatch(fold(name[:80]))]
    return list(dict.fromkeys(code for cell in cells for code in parse_list(cell) if is_type(code)))


def order(code: str) -> tuple[str | int, ...]:
    """Return a sort key that puts 2 before 10, and 510 before 510A."""
    return tuple(int(part) if at % 2 else part for at, part in enumerate(re.split(r"(\d+)", code)))
