"""Tales and their labels from anyone's TEI XML."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import pairwise
from xml.etree.ElementTree import Element

from kataribe.core.errors import InputError, translatable
from kataribe.core.sources import Source
from kataribe.core.sources.xml_files import read_xml
from motifs.index import codes, type_codes
from motifs.tales import headings
from motifs.tales.records import LabelRecord, TaleRecord, parse_page_starts
from motifs.tales.tei_header import Header, plain
from motifs.tales.tei_text import DIVISIONS, XML, Edition, is_translation

SUFFIXES = (".xml", ".tei")
_RANGE = re.compile(r"#string-range\(([^,]+),(\d{1,9}),(\d{1,9})\)")
_THOMPSON = re.compile(r"(?<![a-z])tmi|thompson|moti[fv]|モチーフ", re.IGNORECASE)
_TALE_TYPES = re.compile(r"(?<![a-z])atu(?![a-z])|aarne", re.IGNORECASE)
_NUMBERED_TYPE = re.compile(r"a(\d{1,4}[A-Z]{0,2}\**) ")  # As in “a882 The Wager on the Wife's Chastity”.
_UNPLACED = translatable(
    "A TEI header over several tales does not say which of them has these motifs, so they are kept as"
    " metadata and not as labels: {items}."
)


def read(source: Source, stem: str) -> list[TaleRecord]:
    root = read_xml(source)
    documents = [element for element in root.iter() if element.tag in ("TEI", "TEI.2")]
    if not documents:
        raise InputError("The XML is not TEI: it has no TEI element.", source=source.name)
    documents = [each for each in documents if each.find("TEI") is None or each.find("text") is not None]
    schemes = {f"#{each.get(f'{XML}id')}": _label_of(each) for each in root.iter("taxonomy")}
    shared = {} if root in documents else Header(root).fields()
    tales = [
        tale
        for number, document in enumerate(documents, 1)
        for tale in _tales(
            document, stem if len(documents) == 1 else f"{stem}-{number}", source, schemes, shared
        )
    ]
    if root not in documents:
        _give(_terms(root, schemes), tales, source)
    if "#atu" not in schemes:  # An export that knows types has them as labels.
        for _, tale in tales:
            tale.motifs = list(dict.fromkeys([*type_codes.in_metadata(tale.metadata), *tale.motifs]))
    return [tale for _, tale in tales]


def _tales(
    document: Element, name: str, source: Source, schemes: dict[str, str], shared: dict[str, str]
) -> list[tuple[Element, TaleRecord]]:
    """Return each tale with the element that holds it. `shared` has the fields of a corpus's header."""

    def header(path: str) -> str:
        return edition.line(document.find(f"teiHeader//{path}"))

    edition, texts = Edition(document), document.findall("text")
    text = next((each for each in texts if not is_translation(each)), None)
    if text is None:
        raise InputError("The tale has no text.", source=source.name)
    language = _language(document, text)
    identifier = header("idno[@type='tale']") or document.get(f"{XML}id") or name
    collection = header("seriesStmt/title[@type='collection']")
    parts = [each for each in text.iter() if each.tag in DIVISIONS and _is_tale(each)]
    parts = parts or [each for each in text.iterfind(".//group/text[body]") if not is_translation(each)]
    several = len(parts) > 1
    translations = [each for whole in texts for each in _translations(whole)]
    notes = {
        note.get("n", ""): _value(note) for note in document.iterfind("teiHeader//note[@type='metadata']")
    }
    following = {one: other for each in text.iter() for one, other in pairwise(each)} if translations else {}
    tales, used, terms = [], list(parts), _terms(document, schemes)
    paths = ("titleStmt/title", "idno[@type='tale']", "seriesStmt/title[@type='collection']")
    taken = [each for path in paths[several:] for each in document.findall(f"teiHeader//{path}")[:1]]
    described = Header(document, [*taken, *(term for term, _ in terms if term.tag != "keywords")])
    described.fields()  # The people whom no tale points at are no other metadata.
    cited = plain(document.find("teiHeader//sourceDesc"))
    notes = described.others() | ({"source in full": cited} if len(cited) > 500 else {}) | notes
    pages = _pages(text, parts if several else [text])
    for number, part in enumerate(parts if several else [text], 1):
        own = _translations_of(part, following, translations) if several else translations
        used += own
        english, maker, others = _translated(edition, own)
        given = shared | pages[part] | described.fields(part if several else None)
        fields, too_long = headings.lift(given | (pages[part] if several else {}), {})
        tale = TaleRecord(
            **fields,
            page_starts=parse_page_starts(header("note[@type='page-starts']")),
            identifier=(part.get(f"{XML}id") or f"{identifier}-{number}") if several else identifier,
            title=edition.line(part.find(".//head")) if several else header("titleStmt/title"),
            text=_prose(edition, part, translations),
            translation=english,
            translated_by=maker,
            language=_language_of(part, text) or language,
            source=cited[:500],
            collection=collection,
            metadata=too_long | notes | others,
            file=source.name,
        )
        tales.append((part, tale))
    if several:
        if edition.text(text, set(used)):
            source.remark(
                translatable("Text that stands outside the tales was left out of {items}."), [source.name]
            )
        spans = document.iterfind("standOff/spanGrp[@type='motifs']/span")
        _give([(span, span.get("n", "")) for span in spans if span.get("type") != "reject"], tales, source)
    else:
        [(_, tale)] = tales
        tale.labels = list(_labels(document, identifier, collection, source.name))
    _give(terms, tales, source)
    for other in texts:
        if other is not text and not is_translation(other):
            edition.leave_out(other)
    source.remark(translatable("Left out of the TEI text: {items}."), edition.left_out)
    return tales


def _pages(text: Element, parts: list[Element]) -> dict[Element, dict[str, str]]:
    """Return the pages on which each part stands, as far as the page breaks are numbered."""
    owners = {each: part for part in parts for each in part.iter()}
    found: dict[Element, list[str]] = {part: [] for part in parts}
    page = ""
    for each in text.iter():
        page = each.get("n", page) if each.tag == "pb" else page
        if page and each in owners and ((each.text or "") + (each.tail or "")).strip():
            found[owners[each]].append(page)
    return {
        part: {"pages": "–".join(dict.fromkeys([on[0], on[-1]]))} if on else {} for part, on in found.items()
    }


def _is_tale(division: Element) -> bool:
    return division.get("type", "").lower() in ("tale", "story", "folktale")


def _language(document: Element, text: Element) -> str:
    """Return a document's language. One that has no code is written out under the code “und”."""
    declared = [
        plain(each) if each.get("ident") == "und" else each.get("ident")
        for each in document.findall("teiHeader//langUsage/language")
    ]
    spoken = [each.get(f"{XML}lang") for each in (*text.findall("body"), text)]
    return next(filter(None, [*spoken, *declared, document.get(f"{XML}lang")]), "")


def _language_of(part: Element, text: Element) -> str:
    """Return the language of a tale's own element, or of the original that stands beside a translation."""
    inner = [each for each in part.iterfind(".//*[@type='original']") if each.tag in (*DIVISIONS, "text")]
    own = [*inner, *part.findall("body"), *([] if part is text else [part])]
    return next(filter(None, (each.get(f"{XML}lang") for each in own)), "")


def _prose(edition: Edition, element: Element, without: list[Element]) -> str:
    """Return an element's text. An export's one block is read exactly, so that its offsets hold."""
    for path in ("ab", "body/ab", "body/div[@type='original']/ab"):
        blocks = element.findall(path)
        if len(blocks) == 1 and blocks[0].get(f"{XML}space") == "preserve" and not len(blocks[0]):
            rest = edition.text(element, {*without, *blocks})
            if not rest:
                return blocks[0].text or ""
    return edition.text(element, set(without))


def _translations(element: Element) -> Iterator[Element]:
    if is_translation(element):
        yield element
    elif element.tag != "note":
        for child in element:
            yield from _translations(child)


def _translations_of(
    part: Element, following: dict[Element, Element], translations: list[Element]
) -> list[Element]:
    """Return the translations that lie within a tale, point at it, or come right after it."""
    own, pointer = set(part.iter()), f"#{part.get(f'{XML}id')}"
    sibling = following.get(part)
    while sibling is not None and is_translation(sibling) and not sibling.get("corresp"):
        own.add(sibling)
        sibling = following.get(sibling)
    return [each for each in translations if each in own or pointer in each.get("corresp", "").split()]


def _translated(edition: Edition, translations: list[Element]) -> tuple[str, str, dict[str, str]]:
    """Return the first English translation, its maker, and the others as metadata.

    Pieces in one language and by one hand are one translation.
    """
    pieces: dict[tuple[str, str], list[str]] = {}
    for each in translations:
        name = each.get("n", "")
        maker = each.get("resp") or each.get("source") or ("" if name.replace(".", "").isdecimal() else name)
        key = each.get(f"{XML}lang", "en"), maker.removeprefix("#")
        pieces.setdefault(key, []).append(_prose(edition, each, []))
    whole = {key: "\n\n".join(texts) for key, texts in pieces.items()}
    english = next((key for key in whole if key[0].lower().split("-")[0] in ("en", "eng")), ("", ""))
    others = {f"translation ({', '.join(filter(None, key))})": whole[key] for key in whole if key != english}
    return whole.get(english, ""), english[1], others


def _label_of(taxonomy: Element) -> str:
    return " ".join(plain(each) for each in taxonomy if each.tag != "category")


def _terms(document: Element, schemes: dict[str, str]) -> list[tuple[Element, str]]:
    """Return each label of a header with its term, and again with its list: a tale may point at either."""
    found = []
    follows_atu = any(_TALE_TYPES.search(plain(each)) for each in document.iterfind("teiHeader//resp"))
    for group in document.iterfind("teiHeader//textClass/*"):
        scheme = group.get("scheme", "")
        for term in [each for each in group.iter() if each.tag in ("term", "item")] or [group]:
            name = f"{scheme} {schemes.get(scheme, '')} {term.get('type', '')}"
            if (_THOMPSON.search(name) or _TALE_TYPES.search(name)) and term.find("term") is None:
                targets = " ; ".join(each.rpartition("#")[2] for each in term.get("target", "").split())
                typed = targets if term.tag == "catRef" else term.get("key") or plain(term)
                if _TALE_TYPES.search(name):
                    typed = "; ".join(code for code in type_codes.parse_list(typed) if code.startswith("ATU"))
                found += [(each, typed) for each in dict.fromkeys([term, group])]
            elif follows_atu and (numbered := _NUMBERED_TYPE.match(plain(term))):
                found.append((term, f"ATU {numbered[1]}"))
    return found


def _give(terms: list[tuple[Element, str]], tales: list[tuple[Element, TaleRecord]], source: Source) -> None:
    """Make labels of the motifs whose tale is known. The rest go into every tale's metadata."""
    unplaced = dict.fromkeys(code for _, typed in terms for code in codes.parse_list(typed))
    for term, typed in terms:
        for part, tale in tales:
            if len(tales) == 1 or _points_at(term, part) or _points_at(part, term):
                tale.motifs = list(dict.fromkeys([*tale.motifs, *codes.parse_list(typed)]))
                unplaced = {code: None for code in unplaced if code not in codes.parse_list(typed)}
    source.remark(_UNPLACED, unplaced)
    for _, tale in tales if unplaced else ():
        tale.metadata["motifs of the whole file"] = "; ".join(unplaced)


def _points_at(element: Element, other: Element) -> bool:
    pointers = " ".join(element.get(name, "") for name in ("corresp", "target", "ana", "decls"))
    return f"#{other.get(f'{XML}id')}" in pointers.split()


def _value(note: Element) -> object:
    if note.get("subtype") == "json":
        with suppress(ValueError, RecursionError):
            return json.loads(note.text or "")
    return note.text or ""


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
            passage=span.findtext("note[@type='passage']") or span.findtext("quote", ""),
            reviewer=span.findtext("name", ""),
            settles=span.findtext("note[@type='settles']", ""),
            blind=span.findtext("note[@type='blind']", ""),
            replaced=span.findtext("note[@type='replaced']", ""),
            doubtful="yes" if span.get("cert") == "low" else "",
            comment=span.findtext("note[@type='comment']", ""),
            decided="" if date is None else date.get("when", ""),
            caption=caption,
            local=caption and "yes",
            file=file,
        )
