"""The names under which files and older metadata give a tale's fields."""

from collections.abc import Mapping
from typing import Any

from kataribe.core.files.table_reading import fold

LONGEST = 500
# Where a file has several names of one field, the first here is read and the others stay as metadata.
NAMES = {
    "place": "place, place of recording, recording place, place collected, location, locality, village"
    ", ort, plaats, lieu, место, 場所, 伝承地, 採集地, 採話地, 採録地, 調査地",
    "narrator": "narrator, teller, storyteller, informant, told by, speaker, erzähler, verteller, conteur"
    ", рассказчик, 語り手, 話者, 語り部, 伝承者",
    "collector": "collector, collected by, recorded by, recorder, fieldworker, sammler, verzamelaar"
    ", collecteur, собиратель, 採集者, 採話者, 採録者, 調査者, 記録者, 聞き手",
    "date": "date, date of recording, recording date, date recorded, date collected, collection date, year"
    ", datum, jahr, jaar, année, дата, год, 日付, 年月日, 採集日, 採話日, 採録日, 調査日, 採集年",
    "genre": "genre, gattung, жанр, ジャンル, 種別",
    "pages": "pages, page, pp, pp., seiten, ページ, 頁",
    "restricted": "restricted, 非公開, 公開制限",
}
FOLDED = {field: [fold(name) for name in names.split(",")] for field, names in NAMES.items()}
TEXT_FIELDS = tuple(field for field in NAMES if field != "restricted")
_YES = ("yes", "y", "true", "1", "1.0", "x", "restricted", "はい", "非公開", "○", "✓", "ja", "wahr")
_NO = ("no", "n", "false", "0", "0.0", "public", "open", "いいえ", "公開", "nein", "nee", "falsch")


def yes_or_no(value: object) -> bool | None:
    word = fold(str(value))
    return True if word in _YES else False if word in _NO else None


def lift(metadata: Mapping[str, Any], given: Mapping[str, Any]) -> tuple[dict[str, Any], dict[str, Any]]:
    """Return the fields that the metadata holds and `given` lacks, and the rest of the metadata."""
    found: dict[str, Any] = {}
    rest, keys = dict(metadata), {fold(key): key for key in reversed(list(metadata))}
    for field, names in FOLDED.items():
        for key in (keys[name] for name in names if name in keys):
            text = "" if isinstance(rest[key], dict | list | None) else " ".join(str(rest[key]).split())
            if field in found or given.get(field) not in ("", None) or not text:
                continue
            if field == "restricted":  # Words such as “family only” restrict the tale, and stay to say why.
                found[field] = yes_or_no(text) is not False
                if yes_or_no(text) is not None:
                    del rest[key]
            elif len(text) <= LONGEST and not text.startswith(('{"', '["')):
                found[field] = text
                del rest[key]
    return found, rest
