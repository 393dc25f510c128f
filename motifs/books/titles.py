"""The lines of a book that may be titles, and what their words say about them."""

import re
import unicodedata
from collections import Counter
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

from motifs.books.book import Book, Line
from motifs.folding import fold

_LONGEST = 120
_KANJI = "〇一二三四五六七八九"
_NUMBERED = re.compile(
    r"(?P<before>(?i:(?:no|nr|tale|story|chapter|fable|legend|text|part|book|section|teil|kapitel|märchen"
    r"|conte|cuento)\.? ?)|[第№#§(（\[【] ?|その|其の?)?"
    rf"(?:(?P<arabic>\d{{1,4}})|(?P<roman>[IVXLC]{{1,9}}|[Ⅰ-Ⅻ])|(?P<kanji>[{_KANJI}十百]{{1,6}}))"
    r"(?P<after>[話章編部巻])?(?:\s*[.．、:：)）\]】—–]+(?!\d)\s*|\s+-\s+|(?P<space>\s+)|$|(?<=[話章]))"
)
_DIVISIONS = ("part", "book", "section", "teil", "編", "部", "巻")
_FRONT = re.compile(
    r"(?:(?:the|authors?|editors?|translators?|general|table of|list of) )*(?:preface|foreword|introduction"
    r"|introductory(?: note)?|prefatory note|contents|illustrations|dedication|acknowledge?ments?"
    r"|abbreviations|copyright)(?: (?:to|by|of) .*)?|vorwort|vorrede|einleitung|inhalt(?:sverzeichnis)?"
    r"|voorwoord|inleiding|inhoud|avant propos|table des matieres|sommaire|prologo|prefacio|introduccion"
    r"|indice|предисловие|введение"
    r"|содержание|оглавление|はじめに|まえがき|前書き|はしがき|序文?|目次|もくじ|凡例|مقدمه|فهرست"
)
_BACK = re.compile(
    r"(?:(?:the|general|comparative|explanatory|transcribers?|editors?|select|motif|subject) )*"
    r"(?:(?:end|foot)?notes?|appendix|appendices|index|glossary|bibliography|references|sources|commentary"
    r"|afterword|colophon)(?: (?:and|on|to|of) .*| \w{1,3})?|about the (?:author|editor|translator)s?"
    r"|anmerkungen|anhang|nachwort|register"
    r"|literatur(?:verzeichnis)?|aantekeningen|noten|bibliographie|notas|примечания|комментарии"
    r"|あとがき|後書き|おわりに|解説|解題|注釈?|註|索引|参考文献|付録|奥付"
)
_SENTENCE_END = re.compile(r"[.!?。！？…؟।][\W_]*\d{0,3}\]?$|[」』”»\"]$")
_IN_CONTENTS = re.compile(r"(?:\t|\.{3}|(?:\. ){2}|…|・{3}|\s{3})\s*(?:\d+|[ivxl]+)$")
# The last three marks are Aozora Bunko's.
_EMPHASIS = re.compile(r"^[\s_*=#]+|\n-{3,}$|[\s_*=#]+$|［＃[^］]*］|《[^》]*》|｜")


class Number(NamedTuple):
    scheme: str
    value: int
    rest: str


def number_of(title: str) -> Number | None:
    """Return the number that a title begins with, as in “12. The Fox”, “XII” or “第十二話 狐”."""
    found = _NUMBERED.match(title)
    if not found:
        return None
    rest, word = title[found.end() :], (found["after"] or found["before"] or "").strip(". ").lower()
    if found["space"] and not word and rest[:1].islower():
        return None  # As in “I went” or “12 brothers”.
    kind = next(kind for kind in ("arabic", "roman", "kanji") if found[kind])
    read = {"roman": roman, "kanji": _kanji}.get(kind, int)
    return Number(f"{word} {kind}", read(found[kind]), rest)


def roman(numeral: str) -> int:
    worth = dict(zip("IVXLC", (1, 5, 10, 50, 100), strict=True))
    values = [worth[letter] for letter in unicodedata.normalize("NFKC", numeral).upper()]
    return sum(-value if value < following else value for value, following in pairwise([*values, 0]))


def _kanji(numeral: str) -> int:
    total = digits = 0
    for sign in numeral:
        if sign in _KANJI:
            digits = digits * 10 + _KANJI.index(sign)
        else:
            total, digits = total + (digits or 1) * (10 if sign == "十" else 100), 0
    return total + digits


def words_of(title: str) -> str:
    """Return a title without its number, case and punctuation."""
    number = number_of(title)
    words = " ".join(re.findall(r"[^\W_]+", fold(number.rest if number else title).replace("'", "")))
    return re.sub(r"(?<=[\u3040-\u9fff]) ", "", words)


def ends_sentence(text: str) -> bool:
    return bool(_SENTENCE_END.search(text[-20:]))


def width(text: str) -> int:
    """Count a Japanese or Chinese character as the letters that it is worth."""
    return len(text) + 2 * len(re.findall("[\u3040-\u9fff]", text))


@dataclass(eq=False)
class Heading:
    """A line that may be a title. `looks` names each way in which it stands out."""

    start: int
    end: int
    title: str
    level: int
    looks: set[str]

    def __post_init__(self) -> None:
        self.number, self.words = number_of(self.title), words_of(self.title)
        self.is_front, self.is_back = bool(_FRONT.fullmatch(self.words)), bool(_BACK.fullmatch(self.words))
        self.is_division = bool(self.number and self.number.scheme.split(" ")[0] in _DIVISIONS)


def headings(book: Book) -> list[Heading]:
    lines, found = book.lines, list[Heading]()
    ends = [line.text if len(line.text) < 400 else f"{line.text[:200]} {line.text[-200:]}" for line in lines]
    titles = [" ".join(_EMPHASIS.sub("", text).split()) for text in ends]
    gaps = Counter(line.gap for last, line in pairwise(lines) if ends_sentence(last.text))
    usual = Line("", gap=max(gaps, key=gaps.__getitem__, default=0), size=_usual(lines, "size"))
    usual.bold, usual.centred = bool(_usual(lines, "bold")), bool(_usual(lines, "centred"))
    full = sorted(width(line.text) for line in lines)[len(lines) * 9 // 10] if lines else 0
    for at, (line, title) in enumerate(zip(lines, titles, strict=True)):
        before, after = titles[at - 1] if at else "", titles[at + 1] if at + 1 < len(lines) else ""
        looks, last = _looks(line, title, usual), found[-1] if found else None
        follows = last is not None and last.end == lines[at - 1].end
        if not title or not (line.level or _may_be_title(line, title, before, after, "spaced" in looks)):
            continue
        is_plain = not (line.level or looks - {"spaced"} or number_of(title))
        if (
            is_plain
            and after
            and not lines[at + 1].gap
            and 50 < full < 130
            and width(line.text) > full * 0.75
        ):
            continue  # It is the first line of a paragraph, in a text that is wrapped.
        if last and follows and _continues(last, line, title, looks):
            level = min(filter(None, (last.level, line.level)), default=0)
            found[-1] = Heading(last.start, line.end, f"{last.title} {title}", level, last.looks | looks)
        elif not is_plain or line.gap or looks or follows or ends_sentence(lines[at - 1].text):
            prose_follows = width(after) > 45 or (title.istitle() and ends_sentence(after))
            opens = prose_follows and not after[:1].islower()
            if opens and width(title) <= 70 and not title[0].islower() and title[-1] not in ".!。！…":
                looks.add("short")
            found.append(Heading(line.start, line.end, title[:500], line.level, looks))
    return found


def _usual(lines: list[Line], name: str) -> float:
    """Return how most of the text is set."""
    amounts = Counter[float]()
    for line in lines:
        amounts[getattr(line, name)] += len(line.text)
    return max(amounts, key=amounts.__getitem__, default=0)


def _looks(line: Line, title: str, usual: Line) -> set[str]:
    looks = {
        f"size {round(line.size):03}": line.size > usual.size * 1.08,
        "bold": line.bold and not usual.bold,
        "centred": line.centred and not usual.centred,
        "listed": line.listed,
        "capitals": title.isupper() and len(title) > 3,
        f"marked {title[:1]}": title[:1] in "【『〔■□◆◇●○◎〇☆★",
        "spaced": line.apart or line.gap > usual.gap or not line.start,
    }
    return {name for name, holds in looks.items() if holds}


def _may_be_title(line: Line, title: str, before: str, after: str, spaced: bool) -> bool:
    if len(line.text.strip()) > 300 or width(title) > _LONGEST or _IN_CONTENTS.search(line.text):
        return False
    if not re.search(r"\w", title) or title[-1] in ",;:、：—-":
        return False
    if number := number_of(title):  # Its neighbours show it to be in a list, such as the contents.
        beside = [(number_of(before), -1), (number_of(after), 1)]
        return not any(other and other[:2] == (number.scheme, number.value + step) for other, step in beside)
    interrupts = re.search(r"(?:[:,、]|[^\s—-](?:—|--))$", before[-4:]) or (
        after[:1].islower() and bool(before) and not ends_sentence(before)
    )
    return spaced or not (interrupts or title[0] in "“\"'‘«„「—–-" or title[-1] in '”"»」')


def _continues(last: Heading, line: Line, title: str, looks: set[str]) -> bool:
    """Say whether a line belongs to the last heading, as a title under its number or a second line does."""
    if last.number and not last.number.rest:
        is_sentence = title.endswith((".", "。")) and not (
            looks - {"spaced"} or line.level or title.istitle()
        )
        is_matter = _FRONT.fullmatch(words_of(title)) or _BACK.fullmatch(words_of(title))
        return not (last.is_division or number_of(title) or is_sentence or is_matter)
    wraps = width(last.title) > 45 and not (line.gap or line.level or number_of(title))
    return wraps and "capitals" in looks & last.looks


def numbered_paragraphs(book: Book) -> list[Heading]:
    """Return the numbers 1, 2, 3 and so on where they begin paragraphs, as in a book of short legends."""
    found: list[Heading] = []
    for line in book.lines:
        text = line.text.lstrip()
        if (number := number_of(text)) and number.value == len(found) + 1:
            title = text[: len(text) - len(number.rest)]
            found.append(Heading(line.start, line.end - len(number.rest), title.strip(), 0, set()))
    return found
