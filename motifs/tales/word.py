"""The text of a Word document as it reads with its tracked changes accepted."""

import io
import re
import zipfile
from xml.etree.ElementTree import Element

from kataribe.core.errors import InputError
from kataribe.core.sources import Source, reading
from motifs.files import parse_xml

_MAX_PART_BYTES = 2**26
_BODY = re.compile(r"word/document\d*\.xml")  # Word on the web numbers it.
_MARKS = {"tab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
_UNSEEN = {"rt", "del", "moveFrom", "pPr", "Fallback"}  # Furigana, struck text, layout, spare copies.
_GONE = {"tr": ["trPr/del"], "r": ["rPr/vanish"]}
_JOINED = ["pPr/rPr/del", "pPr/rPr/moveFrom"]  # The paragraph's own end was deleted.


def read(source: Source) -> tuple[str, dict[str, str]]:
    """The text, and its footnotes and endnotes, which are an editor's words and no part of the tale."""
    data = source.read()
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            names = archive.namelist()
            body = _part(archive, next(filter(_BODY.fullmatch, names)), source.name)
            notes = {
                f"{kind}s": _notes(body, _part(archive, part, source.name), kind)
                for kind in ("footnote", "endnote")
                if (part := f"word/{kind}s.xml") in names
            }
    except InputError:
        raise
    except (zipfile.BadZipFile, StopIteration, RuntimeError, ValueError, OSError) as error:
        raise InputError(
            "The file cannot be read as .docx. Open it in Word and save it as .docx, with no password.",
            source=source.name,
        ) from error
    # A Japanese tale's first paragraph keeps its indent.
    return _text(body).lstrip("\n").rstrip(), {name: text for name, text in notes.items() if text}


def _part(archive: zipfile.ZipFile, part: str, name: str) -> Element:
    if archive.getinfo(part).file_size > _MAX_PART_BYTES:
        raise InputError("The tale is longer than 500,000 characters. Split it.", source=name)
    with reading(name), archive.open(part) as stream:
        return parse_xml(stream.read(_MAX_PART_BYTES), name)


def _attribute(element: Element, name: str) -> str:
    return next((value for key, value in element.items() if key.rpartition("}")[2] == name), "")


def _has(element: Element, paths: list[str]) -> bool:
    found = (mark for path in paths for mark in element.findall(path))
    return any(_attribute(mark, "val") not in ("0", "false", "off") for mark in found)


def _shown(element: Element) -> list[Element]:
    return [each for each in element if each.tag not in _UNSEEN and not _has(each, _GONE.get(each.tag, []))]


def _text(element: Element) -> str:
    if element.tag == "t":
        return element.text or ""
    ends_line = element.tag == "p" and not _has(element, _JOINED)
    return "".join(map(_text, _shown(element))) + ("\n" if ends_line else _MARKS.get(element.tag, ""))


def _references(element: Element, tag: str) -> list[str]:
    if element.tag == tag:
        return [_attribute(element, "id")]
    return [found for each in _shown(element) for found in _references(each, tag)]


def _notes(body: Element, part: Element, kind: str) -> str:
    texts = {_attribute(note, "id"): " ".join(_text(note).split()) for note in part}
    cited = [texts[key] for key in dict.fromkeys(_references(body, f"{kind}Reference")) if key in texts]
    return "\n".join(f"{number}. {text}" for number, text in enumerate(cited, 1))
