"""A tale's fields from a TEI header, and whatever else the header says as metadata."""

import re
from collections.abc import Iterable, Iterator
from xml.etree.ElementTree import Element

from motifs.tales import dates, headings
from motifs.tales.tei_text import XML

_ROLES = {
    "narrator": re.compile(
        r"narrat|speaker|informant|teller|told|perform|erzahl|erzähl|語り|話者", re.IGNORECASE
    ),
    "collector": re.compile(
        r"collect|researcher|record|interviewer|fieldwork|sammler|採[集話録]|調査", re.IGNORECASE
    ),
}
_SCENES = ("creation", "settingDesc", "recording", "origin")  # Where a header tells of the telling.
_PLACES = ("placeName", "origPlace", "settlement", "district", "region", "country", "geogName")
_NAMES = ("persName", "name", "orgName")
_PEOPLE = ("person", "personGrp", "respStmt", "author", "editor")
# Each child of one of these is an item of metadata.
_LISTS = {"fileDesc", "titleStmt", "editionStmt", "publicationStmt", "notesStmt", "seriesStmt", "profileDesc"}
_LISTS |= {"textClass", "particDesc", "listPerson", "correspDesc", "encodingDesc", *_SCENES}
_TECHNICAL = {"sourceDesc", "langUsage", "classDecl", "charDecl", "tagsDecl", "refsDecl", "appInfo"}
_OWN_NOTES = ("metadata", "pages", "page-starts")


class Header:
    """A TEI header. `used` gathers the elements that have been read, so that the rest can be kept."""

    def __init__(self, document: Element, used: Iterable[Element] = ()) -> None:
        header = document.find("teiHeader")
        self.header = Element("teiHeader") if header is None else header
        self.used, self.more = set(used), dict[str, str]()
        self._by_id = {f"#{each.get(f'{XML}id')}": each for each in self.header.iter()}
        self._scenes = [each for tag in _SCENES for each in self.header.iter(tag)]
        self._people = {role: list(self._with_role(role)) for role in _ROLES}
        restricted = any(each.get("status") == "restricted" for each in self.header.iter("availability"))
        self._fields = {
            "place": self._place(self._scenes),
            "date": self._date(self._scenes),
            "genre": self._genre(),
            "pages": self._pages(),
            "restricted": "yes" if restricted else "",
        }

    def fields(self, part: Element | None = None) -> dict[str, str]:
        """Return the filled fields. One of several tales may have a dateline, and point at its own people."""
        found = dict(self._fields)
        inside = [] if part is None else list(part.iter())
        pointed = {
            self._by_id.get(pointer)
            for each in inside
            for name in ("who", "resp", "corresp", "ana", "ref", "source")
            for pointer in each.get(name, "").split()
        }
        for role, people in self._people.items():
            own = [each for each in people if each in pointed] or people
            found[role] = "; ".join(dict.fromkeys(filter(None, map(self._name, own))))
        lines = [each for each in inside if each.tag == "dateline"]
        found["place"], found["date"] = (
            self._place(lines) or found["place"],
            self._date(lines) or found["date"],
        )
        return {name: value for name, value in found.items() if value}

    def others(self) -> dict[str, str]:
        """Return what the header says besides. Call it after `fields`."""
        found: dict[str, list[str]] = {}
        for name, element in self._items(self.header):
            if words := self._words(element):
                found.setdefault(name, []).append(words)
        return {name: "; ".join(dict.fromkeys(each)) for name, each in found.items()} | self.more

    def _with_role(self, role: str) -> Iterator[Element]:
        for each in self.header.iter():
            said = " ".join(
                [each.get("role", ""), each.get("type", ""), *(plain(resp) for resp in each.findall("resp"))]
            )
            if each.tag in (*_PEOPLE, *_NAMES) and _ROLES[role].search(said):
                yield each

    def _name(self, person: Element) -> str:
        names = [each for each in person if each.tag in _NAMES] if person.tag in _PEOPLE else []
        names = names[:1] if person.tag == "person" else names
        self.used.update([*names, *person.findall("resp")] if names else [person])
        return "; ".join(filter(None, map(self._spelt, names or [person])))

    def _spelt(self, name: Element) -> str:
        """Return a name as text, following its `ref` if it only points at where it is written out."""
        name = name if plain(name) else self._by_id.get(name.get("ref", ""), name)
        name = next((each for each in name.iter() if each.tag in ("persName", "placeName")), name)
        return _said(name, " " if name.tag in (*_NAMES, *_PEOPLE) and name.get("type") != "place" else ", ")

    def _place(self, scenes: list[Element]) -> str:
        for scene in scenes:
            places = list(_outermost(scene, _PLACES))
            if words := ", ".join(filter(None, map(self._spelt, places))):
                self.used.update(places)
                return words
        return ""

    def _date(self, scenes: list[Element]) -> str:
        """Return the date as it is written, unless its attributes say more."""
        for element in (each for scene in scenes for each in _outermost(scene, ("date", "origDate"))):
            written, exact = plain(element), _dated(element)
            if written or exact:
                self.used.add(element)
                if written and dates.understand(exact) in (None, dates.understand(written)):
                    return written
                self.more |= {"date as written": written} if written and scenes is self._scenes else {}
                return exact
        return ""

    def _genre(self) -> str:
        terms = []
        for group in self.header.iterfind(".//textClass/*"):
            scheme = f"{group.get('scheme', '')} {group.get('type', '')} {group.get('n', '')}"
            for term in [each for each in group.iter() if each.tag in ("term", "item")] or [group]:
                if "genre" in f"{scheme} {term.get('type', '')}".lower() and term.find("term") is None:
                    self.used.add(term)
                    terms += [plain(each) for each in self._targets(term)] or [plain(term)]
        return "; ".join(dict.fromkeys(filter(None, terms)))

    def _targets(self, element: Element) -> list[Element]:
        return [self._by_id[each] for each in element.get("target", "").split() if each in self._by_id]

    def _pages(self) -> str:
        scopes = [
            each
            for each in self.header.iter("biblScope")
            if (each.get("unit") or each.get("type")) in ("page", "pp", "pages")
        ]
        for each in [*self.header.findall(".//note[@type='pages']"), *scopes]:
            return plain(each) or "–".join(dict.fromkeys(filter(None, [each.get("from"), each.get("to")])))
        return ""

    def _items(self, parent: Element) -> Iterator[tuple[str, Element]]:
        for each in parent:
            if (
                each in self.used
                or each.tag in _TECHNICAL
                or (each.tag == "note" and each.get("type") in _OWN_NOTES)
            ):
                continue
            role = next((role for role, people in self._people.items() if each in people), "")
            if role:
                yield from ((f"{role} {child.tag}", child) for child in each)
            elif each.tag in _LISTS and len(each) and not _has_own_text(each):
                yield from self._items(each)
            elif (each.tag, each.text) != ("authority", "Kataribe"):
                yield _heading(each, parent), each

    def _words(self, element: Element) -> str:
        if element in self.used:
            return ""
        if _has_own_text(element) or not len(element) or element.tag in _NAMES:
            said = _said(element, " ") or " ".join(map(plain, self._targets(element)))
            return (
                said
                or _dated(element)
                or element.get("target")
                or element.get("key")
                or element.get("value", "")
            )
        return ("; " if element.tag in ("keywords", "list") else ", ").join(
            filter(None, map(self._words, element))
        )


def _heading(element: Element, parent: Element) -> str:
    """Name an item by its tag and kind, such as “keywords (themes)”. No such name is that of a field."""
    if element.tag in _PEOPLE and element.get("role"):
        name = element.get("role", "")
    else:
        kind = element.get("type") or element.get(f"{XML}lang") or element.get("scheme", "")
        kind = re.split("[/#=]", kind.rstrip("/#"))[-1]
        name = f"{element.tag} ({kind})" if kind else element.tag
    if any(name in names for names in headings.FOLDED.values()):
        return f"{parent.tag.removesuffix('Stmt')} {name}"
    return "other titles" if name == "title" else name


def _outermost(element: Element, tags: tuple[str, ...]) -> Iterator[Element]:
    for each in element:
        if each.tag in tags or (
            tags is _PLACES
            and each.tag in ("name", "rs")
            and each.get("type") in ("place", "city", "village")
        ):
            yield each
        elif each.tag not in _PEOPLE:
            yield from _outermost(each, tags)


def _dated(element: Element) -> str:
    def given(*names: str) -> str:
        return next(filter(None, (element.get(name) or element.get(f"{name}-iso") for name in names)), "")

    first, last = given("from", "notBefore"), given("to", "notAfter")
    between = f"{first}/{last}" if first and last else f"≥ {first}" if first else last and f"≤ {last}"
    return given("when") or between


def _has_own_text(element: Element) -> bool:
    return any((text or "").strip() for text in (element.text, *(each.tail for each in element)))


def _said(element: Element, between: str) -> str:
    if _has_own_text(element) or not len(element):
        return plain(element)
    return between.join(filter(None, (_said(each, between) for each in element)))


def plain(element: Element | None) -> str:
    return "" if element is None else " ".join("".join(element.itertext()).split())
