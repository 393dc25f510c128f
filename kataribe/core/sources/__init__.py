"""Files as users hand them over: alone, gzipped, in a folder or in an archive. No Django here."""

from kataribe.core.sources.archives import table_sources, walk
from kataribe.core.sources.file import NamedPath, Opener, Source, is_utf8, located, reading
from kataribe.core.sources.remarks import Remarks
from kataribe.core.sources.xml_depth import MAX_XML_DEPTH, check_xml_depth, too_deep

__all__ = [
    "MAX_XML_DEPTH",
    "NamedPath",
    "Opener",
    "Remarks",
    "Source",
    "check_xml_depth",
    "is_utf8",
    "located",
    "reading",
    "table_sources",
    "too_deep",
    "walk",
]
