"""Reading the codes of a question. Other words are refused, since ignoring them changes the result."""

import re
import unicodedata

from kataribe.core.errors import InputError
from motifs.index import codes, tree, type_codes

_WORD = re.compile(r"[^\s,;、،؛+&]+")
_LONGEST_CODE = 3  # In words, as in “ATU 510 A”.


def read(typed: str, index: tree.MotifTree) -> list[str]:
    """Return the motifs, headings and types in a text such as “f 51., D672 Obstacle flight and AT 313”."""
    text, found = unicodedata.normalize("NFKC", typed), []
    words = list(_WORD.finditer(text))
    while words:
        if words[0][0].lower() == "and":
            del words[0]
            continue
        spans = [text[words[0].start() : last.end()] for last in words[:_LONGEST_CODE]]
        size = max((at for at, span in enumerate(spans) if _is_code(span, index)), default=0)
        if not (codes.parse(spans[size]) or type_codes.parse(spans[size])):
            raise InputError("“{word}” is not a code such as F51 or ATU 313.", word=spans[size])
        found.append(index.find(spans[size]))
        del words[: size + 1]
        caption = _bare(_WORD.findall(index.brief(found[-1])["caption"]))
        for given, known in zip(_bare([word[0] for word in words]), caption, strict=False):
            if given != known:
                break
            del words[0]
    return list(dict.fromkeys(found))


def _is_code(text: str, index: tree.MotifTree) -> bool:
    """Say whether the words are one code, known or not, so that “F 2” is not a chapter and a type."""
    as_type = type_codes.parse(text)
    named = as_type and type_codes.is_named(text) and len(text.split()) == 2
    return bool(codes.parse(text) or named or as_type in index.types)


def _bare(words: list[str]) -> list[str]:
    return [word.strip(".:()“”\"'").casefold() for word in words]
