"""A tale as it is read and printed: its facts and its texts."""

import re
from typing import NamedTuple

from django.utils.translation import gettext

from motifs.models import Tale
from motifs.tales import fields, languages, translations
from motifs.tales.records import is_right_to_left


class Text(NamedTuple):
    heading: str
    language: str
    text: str

    @property
    def language_tag(self) -> str:
        return languages.tag(self.language)

    @property
    def direction(self) -> str:
        return "rtl" if is_right_to_left(self.text) else "ltr"

    @property
    def paragraphs(self) -> list[str]:
        """Split the text at blank lines or, if it has none, at every line."""
        text = "\n".join(self.text.splitlines()).strip("\n")
        parts = re.split(r"\n\s*\n", text)
        return parts if len(parts) > 1 else text.split("\n")


def facts(tale: Tale) -> list[tuple[str, str]]:
    values = {name: getattr(tale, name) for name in fields.TITLES} | {"language": tale.language_name}
    found = [(fields.title(name), value) for name, value in values.items() if value]
    return [*found, (gettext("Text"), gettext("Model-written sample"))] if tale.sample else found


def texts(tale: Tale) -> list[Text]:
    found = [Text(gettext("Text"), tale.language, tale.text)]
    if tale.translation:
        heading = gettext("Machine translation") if tale.translated_by else gettext("English translation")
        found.append(Text(heading, "en", tale.translation))
    for other in translations.by_heading(tale.metadata).values():
        found.append(Text(f"{gettext('Translation')} ({other.language})", other.language, other.text))
    return found
