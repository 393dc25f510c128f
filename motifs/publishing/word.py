"""The printed index as a Word file. Each kind of paragraph has a style, which an editor can change."""

from collections.abc import Iterable, Iterator
from io import BytesIO
from typing import Any

import docx
from django.utils import timezone
from django.utils.translation import get_language, gettext
from docx.enum.style import WD_STYLE_TYPE
from docx.enum.text import WD_ALIGN_PARAGRAPH
from docx.oxml import OxmlElement
from docx.oxml.ns import qn
from docx.shared import Mm, Pt, RGBColor

from motifs.publishing.edition import Edition, Entry, Listing
from motifs.tales.records import is_right_to_left, printable

_HEADING_POINTS = {"Title": 22, "Heading 1": 16, "Heading 2": 12, "Heading 3": 10}
# The indent of each style, and how far its first line hangs out, in millimetres.
_INDENTS = {"Index Entry": (28, 28), "Tale Facts": (0, 0), "Tale Label": (34, 28), "Tale Text": (0, 0)}


class _Document:
    def __init__(self, title: str) -> None:
        self.file: Any = docx.Document()
        about, page, styles = self.file.core_properties, self.file.sections[0], self.file.styles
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
        # The library looks through all paragraphs to append one, and through all styles to name one.
        self._end = self.file.add_paragraph()
        self._style_ids = {style.name: style.style_id for style in styles}

    def add(self, style: str, *pieces: str, code: str = "") -> Any:
        paragraph = self._end.insert_paragraph_before()
        paragraph._p.style = self._style_ids[style]
        if code:
            paragraph.add_run(f"{code}\t").bold = style == "Index Entry" or None
        for piece in pieces:
            run = paragraph.add_run(printable(piece))
            if not piece.isascii() and is_right_to_left(piece):
                run.font.rtl = True
                if style != "Tale Text":
                    paragraph.add_run("\u200e")  # Or the numbers that follow would join it.
        return paragraph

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
                paragraph = self.add("Tale Text", lines)
                if text.direction == "rtl":
                    paragraph._p.pPr.append(OxmlElement("w:bidi"))


def write(edition: Edition) -> Iterator[bytes]:
    document = _Document(edition.title)
    document.add("Title", edition.title)
    document.add("Normal", edition.key())
    document.add("Heading 1", gettext("Motifs"))
    for heading, entries in edition.chapters():
        document.add("Heading 2", heading)
        document.add_entries(entries)
    if types := edition.types():
        document.add("Heading 1", gettext("Tale types"))
        document.add_entries(types)
    document.add("Heading 1", gettext("Tales"))
    for listing in edition.listings():
        document.add_tale(listing)
    document.add("Heading 1", gettext("Credits"))
    for line in edition.credits():
        document.add("Normal", line)
    content = BytesIO()
    document.file.save(content)
    yield content.getvalue()
