"""What is certain about a date as somebody typed it. No reading is guessed."""

import gettext
import re
from calendar import monthrange
from datetime import date
from functools import cache
from pathlib import Path
from typing import NamedTuple

import django.conf

from motifs.folding import fold

_MONTHS = "January February March April May June July August September October November December"
_LANGUAGES = ("de", "nl", "fr", "es", "it", "pt", "ru", "uk", "sv", "da", "nb", "fi", "et", "hu", "ro", "tr")
_ROMAN = ("i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix", "x", "xi", "xii")
_ERAS = {"明治": 1867, "大正": 1911, "昭和": 1925, "平成": 1988, "令和": 2018}
_ERAS |= dict(zip("mtshr", _ERAS.values(), strict=True))
_ERA = re.compile(r"(明治|大正|昭和|平成|令和|^[mtshr](?=\d\d?[./年]))\s*(\d\d?)(?!\d)")
_KANJI = str.maketrans("〇一二三四五六七八九元", "01234567891")
_IDLE = re.compile(
    r"\b(?:c|ca|circa|about|around|approx|um|vers|ок|около|г|гг|года?|the|of|in|on|de|den|year|between|from"
    r"|early|mid|late|spring|summer|autumn|fall|winter|(?:mon|tues|wednes|thurs|fri|satur|sun)day)(?![^\W\d])\.?"
    r"|(?<=\d)(?:st|nd|rd|th|er)\b|[t ]\d\d?:\d\d[\d:.+z-]*$|頃|ころ|ごろ|[春夏秋冬?\[\]()]"
)
_BETWEEN = re.compile(r"-|/|~|〜|\bto\b|\band\b|\bbis\b|から")


class Period(NamedTuple):
    earliest: date
    latest: date

    def __str__(self) -> str:
        """Return it as ISO 8601 does, and no more exactly than it is known: 1918, 1918-05 or 1950/1955."""
        length = 10
        if self.earliest.day == 1 and self.latest == _days(self.latest.year, self.latest.month).latest:
            length = 4 if (self.earliest.month, self.latest.month) == (1, 12) else 7
        return "/".join(dict.fromkeys(day.isoformat()[:length] for day in self))


def understand(typed: str) -> Period | None:
    """Return the days that a date may mean. Of 03/04/1950 only the year is certain, and of 3/4/50 nothing."""
    if re.search("[٠-٩۰-۹]", typed) and re.search(r"1[234]\d\d", fold(typed)):
        return None  # It is a year of the Hijra, either solar or lunar.
    text = _IDLE.sub(" ", _western(fold(typed[:100]))).strip(" .,-~")
    try:
        return _single(text) or _range(text)
    except ValueError:  # There is no such day.
        return None


def _western(text: str) -> str:
    """Return Japanese numerals as digits, and the year of an era as a year of ours."""
    text = re.sub(r"(\d?)十(\d?)", lambda tens: f"{tens[1] or 1}{tens[2] or 0}", text.translate(_KANJI))
    text = re.sub(r"(?<=\d{4})(年?)\s*\((?:明治|大正|昭和|平成|令和)[^)]*\)", r"\1", text)
    text = _ERA.sub(lambda era: str(_ERAS[era[1]] + int(era[2])), text)
    return re.sub(r"(\d{4}年?)\s*\(\d{4}年?\)", r"\1", text)


@cache
def _month_names() -> dict[str, int]:
    """Return the months' names in several languages, which Django's own catalogues hold."""
    folder = Path(django.conf.__file__).with_name("locale")
    catalogues = [gettext.translation("django", folder, [language]) for language in _LANGUAGES]
    return {
        fold(name): number
        for number, english in enumerate(_MONTHS.split(), 1)
        for catalogue in catalogues
        for name in (english, catalogue.gettext(english), catalogue.pgettext("alt. month", english))
    }


def _month(word: str) -> int | None:
    for names in (_ROMAN, [name[:3] for name in _MONTHS.lower().split()]):
        if word in names:
            return names.index(word) + 1
    found = {number for name, number in _month_names().items() if len(word) > 2 and name.startswith(word)}
    return found.pop() if len(found) == 1 else None


def _years(first: int, last: int) -> Period:
    return Period(date(first, 1, 1), date(last, 12, 31))


def _days(year: int, month: int, day: int | None = None) -> Period:
    first, last = (1, monthrange(year, month)[1]) if day is None else (day, day)
    return Period(date(year, month, first), date(year, month, last))


def _single(text: str) -> Period | None:
    if found := re.fullmatch(r"(\d{4})\s*(?:'?s|年代|-?е|-?х| jahre)", text):
        return _years(int(found[1]), int(found[1]) + (99 if found[1].endswith("00") else 9))
    if found := re.fullmatch(r"(\d\d)\.?[\s-]*(?:century|cent|世紀|jh|jahrhundert)", text):
        return _years(int(found[1]) * 100 - 100, int(found[1]) * 100 - 1)
    text = re.sub(r"^(\d{4})([01]\d)([0-3]\d)$", r"\1-\2-\3", text)
    parts = re.findall(r"\d+|[^\W\d]+", re.sub("[年月日]", " ", text))
    years = [part for part in parts if re.fullmatch(r"1\d{3}|20\d\d", part)]
    numbers = [int(part) for part in parts if part.isdecimal() and len(part) < 3]
    months = [_month(part) for part in parts if not part.isdecimal()]
    if len(years) != 1 or len(parts) != 1 + len(numbers) + len(months) or None in months:
        return None
    year = int(years[0])
    match months, numbers:
        case [], []:
            return _years(year, year)
        case [int(month)], [] | [_]:
            return _days(year, month, *numbers)
        case [int(month)], [first, last] if first < last and _BETWEEN.search(text):
            return Period(date(year, month, first), date(year, month, last))
        case [int(first), int(last)], [] if first < last:
            return Period(date(year, first, 1), _days(year, last).latest)
        case [], [month] if 1 <= month <= 12:
            # 1910-11 is a month or two years, and either lies within those years.
            either = re.fullmatch(r"\d{4}[-/]\d\d", text) and month > year % 100
            return None if either else _days(year, month)
        case [], [month, day] if parts[0] == years[0]:
            return _days(year, month, day)
        case [], [one, other] if parts[-1] == years[0]:
            period = _days(year, min(one, other), max(one, other))
            return period if one == other or max(one, other) > 12 else _years(year, year)
    return None


def _range(text: str) -> Period | None:
    text = re.sub(r"^(\d\d)(\d\d)\s*[-/~〜]\s*(\d\d)年?$", r"\1\2-\1\3", text)
    for mark in _BETWEEN.finditer(text):
        first, last = _single(text[: mark.start()].strip()), _single(text[mark.end() :].strip())
        if first and last and first.earliest <= last.latest:
            return Period(first.earliest, last.latest)
    return None
