"""Files as users hand them over: alone, gzipped, in a folder or in an archive. No Django here."""

from .archives import table_sources, walk
from .file import NamedPath, Opener, Peek, Source, is_utf8, reading
from .remarks import Remarks
from .xml_depth import MAX_XML_DEPTH, check_xml_depth, too_deep

__all__ = [
    "MAX_XML_DEPTH",
    "NamedPath",
    "Opener",
    "Peek",
    "Remarks",
    "Source",
    "check_xml_depth",
    "is_utf8",
    "reading",
    "table_sources",
    "too_deep",
    "walk",
]
