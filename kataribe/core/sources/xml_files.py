"""Reading users' XML in its declared encoding, with no entities and a limited depth. No Django here."""

import io
import re
from dataclasses import replace
from xml.etree.ElementTree import Element, ParseError

from kataribe.core.errors import InputError
from kataribe.core.files import decoding
from kataribe.core.sources.file import Source, located

_MAX_DEPTH = 200
_DECLARED = re.compile(r"""\s*<\?xml[^>]*?encoding\s*=\s*["']([^"']+)""")


def declared_encoding(source: Source) -> str:
    found = _DECLARED.match(source.first(200).decode("ascii", "ignore"))
    with located(source.name):
        return decoding.named(found[1]) if found else ""


def check_depth(depth: int, name: str) -> None:
    if depth > _MAX_DEPTH:
        raise InputError("The XML is nested more than {most} deep.", source=name, most=_MAX_DEPTH)


def read_xml(source: Source) -> Element:
    """Parse a file in the encoding that it declares, since the parser itself knows few."""
    declared = declared_encoding(source)
    if declared and not declared.startswith("utf"):  # Editors leave “UTF-8” there, whatever they save.
        source = replace(source, encoding=declared)
    text = source.decode(source.read())
    return parse_xml(re.sub(r"\A\s*<\?xml\s[^>]*>", "", text).encode(), source.name)


def parse_xml(data: bytes, name: str) -> Element:
    """Parse XML and drop the tags' namespaces, since files are saved both with and without them."""
    from defusedxml.ElementTree import iterparse

    element: Element
    depth = 0
    try:
        for event, element in iterparse(io.BytesIO(data), ("start", "end")):
            depth += 1 if event == "start" else -1
            check_depth(depth, name)
            if event == "end":
                element.tag = element.tag.rpartition("}")[2]
    except InputError:
        raise
    except (ParseError, ValueError, LookupError) as error:
        raise InputError("The XML cannot be read ({reason}).", source=name, reason=error) from error
    return element  # The root is the last to end.
