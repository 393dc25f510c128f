"""The printed index as a Word file. Each kind of paragraph has a style, which an editor can change."""

from collections.abc import Iterable, Iterator
from functools import partial
from io import BytesIO
from tempfile import TemporaryFile
from typing import IO, Any
from xml.sax.saxutils import escape
from zipfile import ZIP_DEFLATED, ZipFile

import docx
from django.utils import timezone
from django.utils.translation import get_language, gettext
from docx.enum.style import WD_STYLE_TYPE
from docx.enum.text import WD_ALIGN_PARAGRAPH
from docx.oxml import OxmlElement
from docx.oxml.ns import qn
from docx.shared import Mm, Pt, RGBColor

from kataribe.core.errors import InputError
from motifs.publishing.edition import Edition, Entry, Listing
from motifs.tales.records import is_right_to_left, printable

_HEADING_POINTS = {"Title": 22, "Heading 1": 16, "Heading 2": 12, "Heading 3": 10}
# The indent of each style, and how far its first line hangs out, in millimetres.
_INDENTS = {"Index Entry": (28, 28), "Tale Facts": (0, 0), "Tale Label": (34, 28), "Tale Text": (0, 0)}
_MAIN_PART = "word/document.xml"
_MOST_CHARACTERS = 32_000_000  # Word opens no file with more than 32 MB of text.
_TEXT = '<w:t xml:space="preserve">'
_BREAKS = {"\t": f"</w:t><w:tab/>{_TEXT}", **dict.fromkeys(["\r\n", "\r", "\n"], f"</w:t><w:br/>{_TEXT}")}


def _blank(title: str) -> BytesIO:
    """Return a file with the styles and the page numbers, and with one empty paragraph."""
    file: Any = docx.Document()
    about, page, styles = file.core_properties, file.sections[0], file.styles
    about.title, about.author, about.comments = printable(title), "", ""
    about.language, about.created, about.modified = get_language(), timezone.now(), timezone.now()
    page.page_width, page.page_height = Mm(210), Mm(297)
    page.left_margin = page.right_margin = Mm(25)
    styles["Normal"].paragraph_format.space_after = Pt(4)
    # Without a language, Japanese is set with Chinese letter forms and punctuation.
    styles["Normal"].element.get_or_add_rPr().append(OxmlElement("w:lang", {qn("w:eastAsia"): "ja-JP"}))
    for name, points in _HEADING_POINTS.items():
        styles[name].font.color.rgb, styles[name].font.size = RGBColor(0, 0, 0), Pt(points)
    for name, (indent, hanging) in _INDENTS.items():
        style = styles.add_style(name, WD_STYLE_TYPE.PARAGRAPH)
        style.base_style, layout = styles["Normal"], style.paragraph_format
        if indent:
            layout.left_indent, layout.first_line_indent, layout.space_after = Mm(indent), -Mm(hanging), 0
    styles["Tale Facts"].font.size = Pt(9.5)
    footer = page.footer.paragraphs[0]
    footer.alignment = WD_ALIGN_PARAGRAPH.CENTER
    footer._p.append(OxmlElement("w:fldSimple", {qn("w:instr"): "PAGE"}))
    file.add_paragraph()
    file.save(content := BytesIO())
    return content


def _run(text: str, properties: str = "") -> str:
    marked = escape(printable(text), _BREAKS)
    return f"<w:r>{properties and f'<w:rPr>{properties}</w:rPr>'}{_TEXT}{marked}</w:t></w:r>"


class _Body:
    """A writer of paragraphs that keeps none in memory. python-docx would need gigabytes for an archive."""

    def __init__(self, part: IO[bytes]) -> None:
        self._part, self._size = part, 0

    def add(self, style: str, *pieces: str, code: str = "", right_to_left: bool = False) -> None:
        self._size += len(code) + sum(map(len, pieces))
        if self._size > _MOST_CHARACTERS:
            raise InputError(
                "A Word file holds at most {most} characters. Choose fewer tales, leave out the texts,"
                " or choose HTML.",
                most=f"{_MOST_CHARACTERS:,}",
            )
        runs = [_run(f"{code}\t", "<w:b/>" * (style == "Index Entry"))] if code else []
        for piece in pieces:
            reverses = not piece.isascii() and is_right_to_left(piece)
            runs.append(_run(piece, "<w:rtl/>" * reverses))
            if reverses and style != "Tale Text":
                runs.append(_run("\u200e"))  # Or the numbers that follow would join it.
        layout = f'<w:pStyle w:val="{style.replace(" ", "")}"/>' + "<w:bidi/>" * right_to_left
        self._part.write(f"<w:p><w:pPr>{layout}</w:pPr>{''.join(runs)}</w:p>".encode())

    def add_entries(self, entries: Iterable[Entry]) -> None:
        for entry in entries:
            doubtful = "cf.\u00a0" + ", ".join(entry.doubtful) if entry.doubtful else ""
            numbers = "; ".join(filter(None, [", ".join(entry.sure), doubtful]))
            self.add("Index Entry", entry.caption, f" — {numbers}", code=entry.code)

    def add_tale(self, listing: Listing) -> None:
        self.add("Heading 2", f"{listing.number}. ", listing.tale.name)
        facts = [piece for name, value in listing.facts for piece in (" · ", f"{name}: ", value)]
        if facts:
            self.add("Tale Facts", *facts[1:])
        for label in listing.labels:
            self.add("Tale Label", label.caption, code=label.code)
        for text in listing.texts:
            self.add("Heading 3", text.heading)
            for lines in text.paragraphs:
                self.add("Tale Text", lines, right_to_left=text.direction == "rtl")


def _fill(body: _Body, edition: Edition) -> None:
    body.add("Title", edition.title)
    body.add("Normal", edition.key())
    body.add("Heading 1", gettext("Motifs"))
    for heading, entries in edition.chapters():
        body.add("Heading 2", heading)
        body.add_entries(entries)
    if types := edition.types():
        body.add("Heading 1", gettext("Tale types"))
        body.add_entries(types)
    body.add("Heading 1", gettext("Tales"))
    for listing in edition.listings():
        body.add_tale(listing)
    body.add("Heading 1", gettext("Credits"))
    for line in edition.credits():
        body.add("Normal", line)


def write(edition: Edition) -> Iterator[bytes]:
    with TemporaryFile() as file:
        with ZipFile(_blank(edition.title)) as blank, ZipFile(file, "w", ZIP_DEFLATED) as archive:
            for name in blank.namelist():
                if name != _MAIN_PART:
                    archive.writestr(name, blank.read(name))
            opening, closing = blank.read(_MAIN_PART).split(b"<w:p/>")
            with archive.open(_MAIN_PART, "w") as part:
                part.write(opening)
                _fill(_Body(part), edition)
                part.write(closing)
        file.seek(0)
        yield from iter(partial(file.read, 2**20), b"")
