"""The limit on how deep XML may be nested. No Django here."""

from functools import partial
from xml.parsers import expat

from kataribe.core.errors import InputError

MAX_XML_DEPTH = 200


def too_deep(name: str, row: int | None = None) -> InputError:
    return InputError("The XML is nested more than {most} deep.", source=name, row=row, most=MAX_XML_DEPTH)


def check_xml_depth(data: bytes, name: str) -> None:
    """For a reader that builds a tree. Any other fault is left for that reader to name."""
    parser, depth = expat.ParserCreate(), 0

    def step(change: int, *_: object) -> None:
        nonlocal depth
        depth += change
        if depth > MAX_XML_DEPTH:
            raise too_deep(name, parser.CurrentLineNumber)

    def stop(*_: object) -> None:
        raise expat.ExpatError

    parser.StartElementHandler, parser.EndElementHandler = partial(step, 1), partial(step, -1)
    parser.EntityDeclHandler = stop
    try:
        parser.Parse(data, True)
    except InputError:
        raise
    except (expat.ExpatError, ValueError, LookupError):
        return
