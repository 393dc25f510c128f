"""Tales and their stand-off labels from anyone's TEI XML."""

import re
from collections.abc import Iterator
from xml.etree.ElementTree import Element

from kataribe.core.errors import InputError
from kataribe.core.sources import Source
from motifs.files import parse_xml
from motifs.index import codes
from motifs.tales.records import LabelRecord, TaleRecord

SUFFIXES = (".xml", ".tei")
_XML = "{http://www.w3.org/XML/1998/namespace}"
_BLOCKS = {"p", "ab", "lg", "div", "head", "sp", "list"}
_LINES = {"l", "item", "speaker"}
_UNSEEN = {"note", "del", "fw", "rdg", "rt", "figDesc"}
_SUPERSEDED = {"sic", "abbr", "orig"}
_RANGE = re.compile(r"#string-range\(([^,]+),(\d{1,9}),(\d{1,9})\)")


def read(source: Source, stem: str) -> list[TaleRecord]:
    root = parse_xml(source.read(), source.name)
    documents = [element for element in root.iter() if element.tag in ("TEI", "TEI.2")]
    if not documents:
        raise InputError("The XML is not TEI: it has no TEI element.", source=source.name)
    return [
        tale
        for number, document in enumerate(documents, 1)
        for tale in _tales(document, stem if len(documents) == 1 else f"{stem}-{number}", source.name)
    ]


def _tales(document: Element, name: str, file: str) -> Iterator[TaleRecord]:
    def header(path: str) -> str:
        return _line(document.find(f"teiHeader//{path}"))

    text = document.find("text")
    if text is None:
        raise InputError("The tale has no text.", source=file)
    declared = [element.get("ident") for element in document.findall("teiHeader//langUsage/language")]
    spoken = [element.get(f"{_XML}lang") for element in (*text.findall("body"), text)]
    language = next(filter(None, [*spoken, *declared, document.get(f"{_XML}lang")]), "")
    identifier = header("idno[@type='tale']") or document.get(f"{_XML}id") or name
    collection = header("seriesStmt/title[@type='collection']")
    parts = [div for div in text.iter("div") if div.get("type", "").lower() in ("tale", "story", "folktale")]
    parts = parts or text.findall("group/text")
    several = len(parts) > 1
    terms = [
        term.get("key") or _line(term)
        for keywords in document.findall("teiHeader//keywords")
        if re.search("tmi|thompson|motif", keywords.get("scheme", ""), re.IGNORECASE)
        for term in keywords.iter("term")
    ]
    for number, part in enumerate(parts if several else text.findall("body")[:1] or [text], 1):
        translation = part.find(".//div[@type='translation']")
        yield TaleRecord(
            identifier=(part.get(f"{_XML}id") or f"{identifier}-{number}") if several else identifier,
            title=_line(part.find(".//head")) if several else header("titleStmt/title"),
            text=_prose(part),
            translation="" if translation is None else _prose(translation),
            translated_by="" if translation is None else translation.get("n", ""),
            language=part.get(f"{_XML}lang", language),
            source=header("sourceDesc")[:500],
            collection=collection,
            metadata={
                note.get("n", ""): note.text or ""
                for note in document.findall("teiHeader//note[@type='metadata']")
            },
            motifs=[] if several else codes.parse_list(";".join(terms)),
            labels=[] if several else list(_labels(document, identifier, collection, file)),
            file=file,
        )


def _labels(document: Element, tale: str, collection: str, file: str) -> Iterator[LabelRecord]:
    for span in document.findall("standOff/spanGrp[@type='motifs']/span"):
        place, date = _RANGE.fullmatch(span.get("target", "")), span.find("date")
        caption = span.findtext("note[@type='local-motif']", "")
        yield LabelRecord(
            tale=tale,
            collection=collection,
            motif=span.get("n", ""),
            verdict=span.get("type", ""),
            origin=span.get("subtype", ""),
            start=place[2] if place else "",
            end=str(int(place[2]) + int(place[3])) if place else "",
            part="translation" if place and place[1].endswith("-translation") else "",
            passage=span.findtext("quote", ""),
            reviewer=span.findtext("name", ""),
            settles=span.findtext("note[@type='settles']", ""),
            decided="" if date is None else date.get("when", ""),
            caption=caption,
            local=caption and "yes",
            file=file,
        )


def _line(element: Element | None) -> str:
    return "" if element is None else " ".join("".join(element.itertext()).split())


def _prose(element: Element) -> str:
    for path in ("ab", "div[@type='original']/ab"):
        blocks = element.findall(path)
        if len(blocks) == 1 and blocks[0].get(f"{_XML}space") == "preserve":
            return "".join(blocks[0].itertext())
    lines = re.sub(r" *\n *", "\n", re.sub(r" *\0 *", "", _flow(element)))
    return re.sub(r"\n{3,}", "\n\n", re.sub(" +", " ", lines)).strip()


def _flow(element: Element) -> str:
    pieces = [re.sub(r"[ \t\r\n]+", " ", element.text or "")]
    for child in element:
        hidden = child.tag in _UNSEEN or (element.tag == "choice" and child.tag in _SUPERSEDED)
        if child.tag == "lb":
            pieces.append("\0" if child.get("break") == "no" else "\n")
        elif not hidden and child.get("type") != "translation":
            ending = "\n\n" if child.tag in _BLOCKS else "\n" if child.tag in _LINES else ""
            pieces.append(_flow(child) + ending)
        pieces.append(re.sub(r"[ \t\r\n]+", " ", child.tail or ""))
    return "".join(pieces)
