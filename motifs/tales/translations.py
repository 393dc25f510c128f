"""A tale's translations. Files and the tale's metadata hold those that are not English alike."""

import re
from collections.abc import Mapping

from kataribe.core.languages import language_code
from motifs.ranking import Translation
from motifs.tales.records import LANGUAGE_NAMES

# Such as “translation (de)”, “translation_ru” and “German translation”. TEI adds the translator's name.
_HEADING = re.compile(
    r"translation(?:\s*\(([^,()]+)(?:,.*)?\)|[\s_:.-]+([\w-]+))|([\w-]+)[\s_]translation", re.IGNORECASE
)
_TAG = re.compile(r"[a-z]{2,3}(?:-[A-Za-z0-9]{2,8})*")
ENGLISH = "translation"  # The heading of the English one, which has a field of its own.
_NO_LANGUAGES = ("by", "id", "no", "nr", "of", "url")


def language(typed: str) -> str:
    """Return the code of a language that is named or given by its code, or else nothing."""
    code = language_code(typed, LANGUAGE_NAMES)
    return code if _TAG.fullmatch(code) else ""


def by_heading(metadata: Mapping[str, object]) -> dict[str, Translation]:
    found = {}
    for name, text in metadata.items():
        if isinstance(text, str) and text.strip() and (heading := _HEADING.fullmatch(name)):
            typed = next(filter(None, heading.groups()))
            if (code := language(typed)) and (heading[1] or typed.lower() not in _NO_LANGUAGES):
                found[name] = Translation(code, text)
    return found


def of(english: str, metadata: Mapping[str, object]) -> dict[str, Translation]:
    """Return all of a tale's translations by heading, the English one first."""
    return ({ENGLISH: Translation("en", english)} if english else {}) | by_heading(metadata)


def other_metadata(metadata: Mapping[str, object]) -> dict[str, object]:
    """Return a tale's metadata without its translations."""
    texts = by_heading(metadata)
    return {name: value for name, value in metadata.items() if name not in texts}
