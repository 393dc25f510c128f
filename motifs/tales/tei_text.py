"""The text of a TEI element as the reader of an edition would read it."""

import re
import unicodedata
from collections.abc import Collection
from xml.etree.ElementTree import Element

XML = "{http://www.w3.org/XML/1998/namespace}"


def _names(text: str) -> frozenset[str]:
    return frozenset(text.split())


DIVISIONS = _names("div div0 div1 div2 div3 div4 div5 div6 div7")
_PARAGRAPHS = DIVISIONS | _names(
    "p ab lg head sp spGrp list table text body floatingText opener closer trailer byline epigraph argument"
    " postscript castList prologue epilogue post"
)
_LINES = _names("l item speaker row u addrLine dateline signed castItem line headItem")
_SPACED = _names("stage label salute caesura space")
_MILESTONES = _names("lb pb cb gb milestone")
# White space between the children of these is only the file's indentation.
_WITHOUT_TEXT = _names("choice app rdgGrp subst ruby w")
_LEFT_OUT = _names(
    # The editor's words, and the page's furniture.
    "note noteGrp witDetail wit fw figure figDesc desc index metamark listBibl notatedMusic include"
    # What the writer or the editor struck out, and furigana.
    " del surplus secl rt rp"
    # What a recording holds besides speech.
    " vocal kinesic incident"
    # Data that is kept in the text but is not part of it.
    " teiHeader front back binaryObject interp interpGrp spanGrp linkGrp joinGrp altGrp fs fLib fvLib"
    " timeline certainty precision respons listPerson listPlace listOrg listEvent listNym listObject"
    " listRelation listWit listApp listTranspose location geo"
)
_EDITORS_DIVISIONS = _names("note notes footnotes endnotes commentary apparatus bibliography")
_RUBY_PARTS = _names("ruby rb rt rp")
_SUPERSEDED = _names("sic abbr orig am")

# XML cannot hold these characters, so they can mark what becomes white space at the end.
_PARAGRAPH, _LINE, _CELL, _JOIN, _GLUE, _INDENT = "\1", "\2", "\3", "\4", "\5", "\6"
_KEPT = {" ": "\x0e", "\t": "\x0f", "\n": "\x10"}  # Under xml:space="preserve".
_GAP = re.compile("[ \n\1-\6]+")
_HYPHEN_AT_JOIN = re.compile("[-‐\xad¬⸗](?=[ \n\1-\6]*\4)")


def is_translation(element: Element) -> bool:
    return element.get("type", "").lower() == "translation" and element.tag not in ("note", "title")


class Edition:
    """A reader of one document's text, which gathers the names of the elements that it leaves out."""

    def __init__(self, document: Element) -> None:
        self.left_out: dict[str, None] = {}
        self._characters = {
            f"#{each.get(f'{XML}id')}": each.findtext("mapping", "").strip()
            for each in document.iterfind("teiHeader//charDecl/*")
        }
        self._ids = {f"#{each.get(f'{XML}id')}" for each in document.iter()}
        self._struck_until = ""

    def text(self, element: Element, without: Collection[Element] = ()) -> str:
        self._struck_until = ""
        flow = _HYPHEN_AT_JOIN.sub("", self._inner(element, without, preserved=False))
        text = _GAP.sub(_white_space, flow).strip(" \n\t")
        return text.translate({ord(mark): space for space, mark in _KEPT.items()})

    def line(self, element: Element | None) -> str:
        return "" if element is None else " ".join(self.text(element).split())

    def leave_out(self, element: Element, name: str = "") -> None:
        if name or any(map(str.strip, element.itertext())) or element.tag == "include":
            self.left_out[f"<{name or _kind(element)}>"] = None

    def _inner(self, element: Element, without: Collection[Element], preserved: bool) -> str:
        preserved = element.get(f"{XML}space", "preserve" if preserved else "") == "preserve"
        kind, shown = _kind(element), set(_shown(element))
        pieces = [self._words(element.text, kind, preserved)]
        for child in element:
            if self._struck_until == f"#{child.get(f'{XML}id')}":
                self._struck_until = ""
            if child in shown and child not in without:
                pieces.append(self._outer(child, without, preserved))
            elif child not in without:
                self.leave_out(child)
            pieces.append(self._words(child.tail, kind, preserved))
        return "".join(pieces)

    def _words(self, text: str | None, within: str, preserved: bool) -> str:
        if not text or self._struck_until:
            return ""
        if within in _WITHOUT_TEXT:
            return re.sub("[ \t\r\n]+", " ", text.strip(" \t\r\n"))
        if preserved:
            return text.translate(str.maketrans(_KEPT))
        # An XML editor wraps lines at tags and at spaces, so only a space amid a line is surely the author's.
        return re.sub("[ \t\r\n]+", lambda run: " " if _is_amid_a_line(run) else _INDENT, text)

    def _outer(self, element: Element, without: Collection[Element], preserved: bool) -> str:
        tag, inner = element.tag, self._inner(element, without, preserved)
        if tag == "delSpan" and element.get("spanTo") in self._ids:
            self._struck_until = element.get("spanTo", "")
            self.leave_out(element, tag)
        if self._struck_until and not inner:
            return ""
        if tag in _MILESTONES:
            return _break(element)
        if tag in ("gap", "ellipsis"):
            return "[…]"
        if tag == "g":
            return inner or self._characters.get(element.get("ref", "")) or "〓"
        if tag in ("w", "pc"):
            return _token(element, inner)
        if _kind(element) in _RUBY_PARTS:
            return inner.strip(_INDENT)
        edge = (
            _PARAGRAPH if tag in _PARAGRAPHS else _LINE if tag in _LINES else _CELL if tag == "cell" else ""
        )
        edge = edge or _LINE * (element.get("rendition") == "div")  # Aozora Bunko's blocks are spans.
        edge = edge or (" " if tag in _SPACED else "")
        return edge + inner + edge


def _kind(element: Element) -> str:
    """Return an element's tag, or the part of a ruby that it stands for in TEI from before ruby."""
    names = (element.get(name, "") for name in ("type", "rend", "class"))
    return next((name for name in names if name in _RUBY_PARTS), element.tag)


def _shown(parent: Element) -> list[Element]:
    """Return the children that belong to the reading text: of alternatives, only one."""
    children = [child for child in parent if not _is_aside(child, parent)]
    if parent.tag == "choice":
        return sorted(children, key=lambda child: child.tag in _SUPERSEDED)[:1]
    if parent.tag in ("app", "rdgGrp"):
        readings = [child for child in children if child.tag in ("lem", "rdg", "rdgGrp")]
        return sorted(readings, key=lambda child: child.tag != "lem" and child.find("lem") is None)[:1]
    return children


def _is_aside(element: Element, parent: Element) -> bool:
    tag = _kind(element)
    if tag == "del" and parent.tag == "restore":
        return False
    return (
        tag in _LEFT_OUT
        or (tag in DIVISIONS and element.get("type", "").lower() in _EDITORS_DIVISIONS)
        or (tag == "am" and parent.tag == "expan")
        or (tag == "rdg" and parent.tag not in ("app", "rdgGrp"))
        or (
            tag in ("app", "span") and bool({"from", "target"} & set(element.keys()))
        )  # It points at the text.
    )


def _break(milestone: Element) -> str:
    if milestone.get("break") == "no" or milestone.get("type", "").lower() in ("inword", "nobreak"):
        return _JOIN
    return "\n" if milestone.tag == "lb" else _INDENT if milestone.get("break") == "yes" else ""


def _token(element: Element, text: str) -> str:
    """Mark the sides on which a corpus's word or punctuation touches its neighbour, as `join` says."""
    join = element.get("join", "left" if element.tag == "pc" and re.fullmatch("[.,)”…]+", text) else "")
    return _GLUE * (join in ("left", "both")) + text + _GLUE * (join in ("right", "both"))


def _is_amid_a_line(run: re.Match[str]) -> bool:
    return run.start() > 0 and run.end() < len(run.string) and "\n" not in run[0]


def _white_space(gap: re.Match[str]) -> str:
    marks = gap[0]
    if _JOIN in marks:
        return ""
    if _LINE not in marks and _CELL in marks:
        return "\t"
    if (_PARAGRAPH in marks and _CELL not in marks) or marks.count("\n") > 1:
        return "\n\n"
    if _LINE in marks or "\n" in marks:
        return "\n"
    sides = gap.string[gap.start() - 1 : gap.start()] + gap.string[gap.end() : gap.end() + 1]
    return "" if _GLUE in marks or (" " not in marks and _takes_no_space(sides)) else " "


def _takes_no_space(sides: str) -> bool:
    """Return whether these neighbours are Japanese or Chinese, which have no spaces between words."""
    wide = [each for each in sides if unicodedata.east_asian_width(each) in "WFH"]
    if not wide or any("HANGUL" in unicodedata.name(each, "") for each in wide):
        return False
    return not all(map(str.isalnum, wide)) or not any(each.isalnum() for each in sides if each not in wide)
