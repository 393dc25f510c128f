"""A tale's translations into other languages than English. Files and the tale's metadata hold them alike."""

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
_NO_LANGUAGES = ("by", "id", "no", "nr", "of", "url")


def by_heading(metadata: Mapping[str, object]) -> dict[str, Translation]:
    found = {}
    for name, text in metadata.items():
        if isinstance(text, str) and text.strip() and (heading := _HEADING.fullmatch(name)):
            typed = next(filter(None, heading.groups()))
            language = language_code(typed, LANGUAGE_NAMES)
            if _TAG.fullmatch(language) and (heading[1] or typed.lower() not in _NO_LANGUAGES):
                found[name] = Translation(language, text)
    return found
