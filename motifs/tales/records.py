"""A tale or a label as read from a file, before anything is stored."""

import json
import math
import re
import unicodedata
from collections import Counter
from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import Any

from django.conf.locale import LANG_INFO

from kataribe.core.errors import InputError
from kataribe.core.files.table_reading import plain_id
from kataribe.core.languages import language_code
from motifs.import_limits import MAX_TALE_CHARACTERS
from motifs.tales import headings

# XML cannot hold these. A space for each keeps every offset.
_CONTROL = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_MOST_DEPTH = 50
_SLASHED = re.compile(r"\d{4}/")
_LIMITS = {"identifier": 200, "title": 500, "source": 500, "language": 35, "collection": 200}
_LIMITS |= dict.fromkeys(headings.TEXT_FIELDS, headings.LONGEST)
LANGUAGE_NAMES = {  # Such as “dutch” and “nederlands”.
    str(info[key]).casefold(): code
    for code, info in LANG_INFO.items()
    for key in ("name", "name_local")
    if key in info
}


def printable(text: str) -> str:
    return _CONTROL.sub(" ", text)


def metadata_text(value: object) -> str:
    """Return a value of a tale's metadata as a cell or a page shows it."""
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


def page_starts_text(starts: list[Any]) -> str:
    """Return where pages begin as a file holds it, such as “0=12; 1830=13”."""
    return "; ".join(f"{at}={page}" for at, page in starts)


def parse_page_starts(text: str) -> list[Any]:
    return sorted(
        [int(at), page.strip()] for at, page in re.findall(r"(\d{1,6})=([^;]{1,50})", printable(text))
    )


@dataclass(kw_only=True)
class Record:
    file: str = ""
    row: int | None = None

    def error(self, template: str, /, **values: object) -> InputError:
        return InputError(template, source=self.file, row=self.row, **values)

    def too_long(self, value: str, limit: int) -> InputError:
        return self.error("“{value}” is longer than {limit} characters.", value=value, limit=limit)


@dataclass(kw_only=True)
class LabelRecord(Record):
    """A label's cells as written, which `label_reading` checks against the tale."""

    tale: str
    motif: str
    collection: str = ""
    verdict: str = ""
    start: str = ""
    end: str = ""
    part: str = ""
    passage: str = ""
    reviewer: str = ""
    origin: str = ""
    settles: str = ""
    blind: str = ""
    replaced: str = ""
    decided: str = ""
    doubtful: str = ""
    comment: str = ""
    caption: str = ""
    local: str = ""  # Yes for a local motif, which another installation then learns from its caption.
    about: "TaleRecord | None" = None  # What an export says of the tale.

    def time(self) -> datetime:
        try:
            typed = unicodedata.normalize("NFKC", self.decided)
            if _SLASHED.match(typed):  # As Japanese Excel saves it.
                typed = re.sub(r"\b\d\b", r"0\g<0>", typed).replace("/", "-")
            time = datetime.fromisoformat(typed) if typed else datetime.now(UTC)
            return time.astimezone(UTC) if time.tzinfo else time.replace(tzinfo=UTC)
        except (ValueError, OverflowError) as error:
            raise self.error(
                "“{value}” is not a time such as 2026-05-31T09:30.", value=self.decided
            ) from error


@dataclass(kw_only=True)
class TaleRecord(Record):
    identifier: str
    text: str
    title: str = ""
    language: str = ""
    source: str = ""
    translation: str = ""
    translated_by: str = ""
    collection: str = ""
    sample: bool = False
    known: bool = False  # It only describes a tale that is here, and so needs no text.
    place: str = ""
    narrator: str = ""
    collector: str = ""
    date: str = ""
    genre: str = ""
    pages: str = ""
    page_starts: list[Any] = field(default_factory=list)
    restricted: bool | None = None  # None if the file does not say.
    metadata: dict[str, Any] = field(default_factory=dict)
    motifs: list[str] = field(default_factory=list)  # And tale types, such as ATU 510A.
    passages: list[tuple[str, list[str]]] = field(default_factory=list)  # Quoted text and its motifs.
    labels: list[LabelRecord] = field(default_factory=list)

    def __post_init__(self) -> None:
        self.text, self.language = printable(self.text), language_code(self.language, LANGUAGE_NAMES)
        self.translation = printable(self.translation) if self.translation.strip() else ""
        self.translated_by = printable(self.translated_by)[:300]
        lifted, self.metadata = headings.lift(self._storable(self.metadata), vars(self))
        vars(self).update(lifted)
        if not (self.text.strip() or self.known):
            raise self.error("The tale has no text.")
        if max(len(self.text), len(self.translation)) > MAX_TALE_CHARACTERS:
            raise self.error("The tale is longer than 500,000 characters. Split it.")
        for name, limit in _LIMITS.items():
            setattr(self, name, value := " ".join(printable(getattr(self, name)).split()))
            if len(value) > limit:
                raise self.too_long(value, limit)
        self.motifs = list(
            dict.fromkeys([*self.motifs, *(code for _, some in self.passages for code in some)])
        )
        self.identifier = plain_id(self.identifier)
        if not self.identifier:
            raise self.error("The tale has no id.")

    def _storable(self, value: Any, depth: int = 0) -> Any:
        if depth > _MOST_DEPTH:
            raise self.error("The metadata is nested more than {most} deep.", most=_MOST_DEPTH)
        if isinstance(value, dict):
            return {printable(key): self._storable(each, depth + 1) for key, each in value.items()}
        if isinstance(value, list):
            return [self._storable(each, depth + 1) for each in value]
        if isinstance(value, float) and not math.isfinite(value):
            return None
        return printable(value) if isinstance(value, str) else value


def is_right_to_left(text: str) -> bool:
    """Say whether most letters run from right to left. The first may be a Latin shelf mark."""
    kinds = Counter(map(unicodedata.bidirectional, text[:2000]))
    return kinds["R"] + kinds["AL"] > kinds["L"]
