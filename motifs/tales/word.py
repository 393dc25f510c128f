"""The text of a Word document as it reads with its tracked changes accepted."""

import io
import re
import zipfile
from collections.abc import Collection, Iterator
from xml.etree.ElementTree import Element

from kataribe.core.errors import InputError, translatable
from kataribe.core.sources import Source, reading
from kataribe.core.sources.xml_files import parse_xml

_MAX_PART_BYTES = 2**26
_BODY = re.compile(r"word/document\d*\.xml")  # Word on the web numbers it.
_MARKS = {"tab": "\t", "ptab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-", "fldChar": "\3"}
_UNSEEN = {"rt", "del", "moveFrom", "pPr"}  # Furigana, struck text and layout.
_FLOATING = {"drawing", "pict", "object"}  # Their text stands beside the sentence that anchors them.
_FIELD = re.compile("\1([^\2]*)\2")  # XML cannot hold these characters, so they can mark a field's code.
_RUBY_FIELD = re.compile(r"\\s\\up ?\d+\([^()]*\)[,;]([^()]*)\)")
_GONE = {"tr": ["trPr/del"], "r": ["rPr/vanish"]}
_JOINED = ["pPr/rPr/del", "pPr/rPr/moveFrom"]  # The paragraph's own end was deleted.


class Document:
    """The parts of a .docx file that are read."""

    def __init__(self, source: Source) -> None:
        data = source.read()
        try:
            with zipfile.ZipFile(io.BytesIO(data)) as archive:
                names = archive.namelist()
                self.body = _part(archive, next(filter(_BODY.fullmatch, names)), source.name)
                self.parts = {
                    name: _part(archive, part, source.name)
                    for name in ("footnotes", "endnotes", "styles")
                    if (part := f"word/{name}.xml") in names
                }
        except InputError:
            raise
        except (zipfile.BadZipFile, StopIteration, RuntimeError, ValueError, OSError) as error:
            raise InputError(
                "The file cannot be read as .docx. Open it in Word and save it as .docx, with no password.",
                source=source.name,
            ) from error
        if self.body.find(".//altChunk") is not None:
            raise InputError(
                "Part of the text is an embedded file. Open it in Word and save it again.", source=source.name
            )
        self._notes = {kind: self._numbered(kind) for kind in ("footnote", "endnote")}

    def _numbered(self, kind: str) -> dict[str, str]:
        texts = {
            attribute(note, "id"): " ".join(text_of(note).split()) for note in self.parts.get(f"{kind}s", ())
        }
        cited = [key for key in _references(self.body, kind) if key in texts]
        return {key: f"{number}. {texts[key]}" for number, key in enumerate(cited, 1)}

    def notes(self, element: Element) -> dict[str, list[str]]:
        """Return the notes and text boxes in an element, which are an editor's words and no tale's."""
        found = {
            f"{kind}s": [notes[key] for key in _references(element, kind) if key in notes]
            for kind, notes in self._notes.items()
            if notes
        }
        found["text boxes"] = [text for box in within(element, _FLOATING) if (text := text_of(box).strip())]
        return {kind: notes for kind, notes in found.items() if notes}


def read(source: Source) -> tuple[str, dict[str, str]]:
    """Return the text, and its notes and text boxes."""
    document = Document(source)
    found = document.notes(document.body)
    notes = {kind: ("\n\n" if kind == "text boxes" else "\n").join(each) for kind, each in found.items()}
    text = text_of(document.body).lstrip("\n").rstrip()  # An indent stays.
    text = text or notes.pop("text boxes", "")  # Vertical writing is often laid out in boxes alone.
    if notes:
        source.remark(translatable("Notes or text boxes were kept as metadata: {items}."), [source.name])
    return text, notes


def _part(archive: zipfile.ZipFile, part: str, name: str) -> Element:
    if archive.getinfo(part).file_size > _MAX_PART_BYTES:
        raise InputError("The tale is longer than 500,000 characters. Split it.", source=name)
    with reading(name), archive.open(part) as stream:
        return parse_xml(stream.read(_MAX_PART_BYTES), name)


def attribute(element: Element, name: str) -> str:
    return next((value for key, value in element.items() if key.rpartition("}")[2] == name), "")


def _has(element: Element, paths: list[str]) -> bool:
    found = (mark for path in paths for mark in element.findall(path))
    return any(attribute(mark, "val") not in ("0", "false", "off") for mark in found)


def _shown(element: Element) -> list[Element]:
    if element.tag == "AlternateContent":  # Each branch is the same thing for another version of Word.
        return [branch for branch in element if any(each.text for each in branch.iter("t"))][:1]
    return [each for each in element if each.tag not in _UNSEEN and not _has(each, _GONE.get(each.tag, []))]


def text_of(element: Element) -> str:
    return _FIELD.sub(_ruby_base, _flow(element).replace("\2\1", "")).replace("\3", "")


def _flow(element: Element) -> str:
    if element.tag == "t":
        return element.text or ""
    if element.tag == "instrText":
        return f"\1{element.text or ''}\2"
    inner = "".join(_flow(each) for each in _shown(element) if each.tag not in _FLOATING)
    ends_line = element.tag == "p" and not _has(element, _JOINED)
    return inner + ("\n" if ends_line else _MARKS.get(element.tag, ""))


def _ruby_base(field: re.Match[str]) -> str:
    """Return the word in an equation field, where older documents keep furigana. Other fields are empty."""
    found = _RUBY_FIELD.search(field[1])
    return found[1] if found else ""


def within(element: Element, tags: Collection[str]) -> Iterator[Element]:
    for each in _shown(element):
        yield from [each] if each.tag in tags else within(each, tags)


def _references(element: Element, kind: str) -> list[str]:
    return list(dict.fromkeys(attribute(each, "id") for each in within(element, [f"{kind}Reference"])))
