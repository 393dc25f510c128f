"""The paragraphs of a Word document with the way each is set."""

import re
from collections.abc import Iterator
from xml.etree.ElementTree import Element

from kataribe.core.sources import Source
from motifs.books.book import Line, page_mark
from motifs.tales import word
from motifs.tales.word import attribute

_HEADING = re.compile(r"heading ?([1-9])", re.IGNORECASE)  # A built-in style has this name in any language.


class _Styles:
    def __init__(self, part: Element | None) -> None:
        styles = [] if part is None else part.findall("style")
        self.by_id = {attribute(style, "styleId"): style for style in styles}
        usual = [
            each for each in styles if attribute(each, "default") and attribute(each, "type") == "paragraph"
        ]
        self.defaults = usual + ([] if part is None else part.findall("docDefaults/*"))

    def behind(self, element: Element, path: str) -> list[Element]:
        """Return the element, then its style and the styles that this is based on."""
        chain, link = [element], element.find(path)
        while (
            link is not None
            and (style := self.by_id.get(attribute(link, "val"))) is not None
            and style not in chain
        ):
            chain.append(style)
            link = style.find("basedOn")
        return chain


def _setting(chain: list[Element], path: str) -> str:
    """Return the first value that is set, or an empty string if that turns the setting off."""
    found = next((each for link in chain for each in link.findall(path)), None)
    value = "" if found is None else attribute(found, "val") or "on"
    return "" if value in ("false", "off") or (value == "0" and "outlineLvl" not in path) else value


def lines(source: Source) -> list[Line]:
    document = word.Document(source)
    styles, found, carried = _Styles(document.parts.get("styles")), [], ""
    turned = False
    for paragraph, page in _paged(document.body):
        text = word.text_of(paragraph)
        if not text.endswith("\n"):  # The paragraph's end was deleted.
            carried += text
            continue
        line = _line(paragraph, styles)
        broken = any(attribute(each, "type") == "page" for each in paragraph.iter("br"))
        line.apart |= turned or (broken and text.startswith("\n"))
        line.notes = document.notes(paragraph)
        first, *more = (carried + text).strip("\n").split("\n")
        for at, piece in enumerate([" ".join([first, *more])] if line.level else [first, *more]):
            line.text = (page_mark(page) if page and not at else "") + piece
            found.append(line)
            line = Line("", size=line.size, bold=line.bold, centred=line.centred)
        carried, turned = "", broken and not text.startswith("\n")
    return [*found, Line(carried)]


def _paged(body: Element) -> Iterator[tuple[Element, int]]:
    """Yield each paragraph with its page, if Word noted where pages began when it last laid them out."""
    paragraphs = list(word.within(body, ["p"]))
    if body.find(".//lastRenderedPageBreak") is None:
        yield from ((paragraph, 0) for paragraph in paragraphs)
        return
    sections, page, opens = list(body.iter("sectPr")), 1, True
    for paragraph in paragraphs:
        marks = [each.tag for each in paragraph.iter() if each.tag in ("t", "lastRenderedPageBreak")]
        before = marks.index("t") if "t" in marks else len(marks)
        page += before
        numbering = sections.pop(0).find("pgNumType") if opens and sections else None
        if numbering is not None and attribute(numbering, "start").isdecimal():
            page = int(attribute(numbering, "start")[:6])
        yield paragraph, page
        page += marks[before:].count("lastRenderedPageBreak")
        opens = paragraph.find("pPr/sectPr") is not None


def _line(paragraph: Element, styles: _Styles) -> Line:
    chain = styles.behind(paragraph, "pPr/pStyle")
    runs = [
        [*styles.behind(run, "rPr/rStyle"), *chain[1:], *styles.defaults]
        for run in word.within(paragraph, ["r"])
        if any((each.text or "").strip() for each in run.iter("t"))
    ]
    sizes = [int(size) / 2 for run in runs if re.fullmatch(r"\d{1,4}", size := _setting(run, "rPr/sz"))]
    named = _HEADING.fullmatch(_setting(chain[1:], "name") or _setting(chain, "pPr/pStyle"))
    outline = _setting(chain, "pPr/outlineLvl")
    return Line(
        "",
        apart=bool(_setting(chain, "pPr/pageBreakBefore")),
        level=int(named[1]) if named else int(outline) + 1 if re.fullmatch("[0-8]", outline) else 0,
        size=max(sizes, default=0) if len(sizes) == len(runs) else 0,
        bold=bool(runs) and all(_setting(run, "rPr/b") for run in runs),
        centred=_setting(chain, "pPr/jc") == "center",
        listed=bool(_setting(chain, "pPr/numPr/numId")),
    )
