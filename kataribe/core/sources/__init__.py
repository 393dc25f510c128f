"""Files as users hand them over: alone, gzipped, in a folder or in an archive. No Django here."""

from kataribe.core.sources.archives import table_sources, walk
from kataribe.core.sources.file import NamedPath, Opener, Source, is_utf8, located, reading
from kataribe.core.sources.remarks import Remarks

__all__ = [
    "NamedPath",
    "Opener",
    "Remarks",
    "Source",
    "is_utf8",
    "located",
    "reading",
    "table_sources",
    "walk",
]
