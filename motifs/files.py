"""Opening folklorists' files, which come in more encodings than the crowd's."""

import re
from xml.etree.ElementTree import Element, ParseError

from kataribe.core.errors import InputError
from kataribe.core.sources import Source, check_xml_depth

MAX_TALE_CHARACTERS = 500_000

_MOTIF = r"thompson|tmi|moti(?:f|ven?|v|efs?|even|vos?|vi)|мотивы?|モチーフ|トンプソン"
_AROUND = (
    r"stith|index|code|number|no|nr|id|label|list|of|main|primary|secondary|other|additional|first|second"
    r"|third|st|nd|rd|th|s|コード|番号|索引|ラベル|の|第|[\W\d]"
)
# Folded headings such as “Thompson motifs”, “Motif 2” and “TMI no.”, but not “Motif notes”.
MOTIF_HEADINGS = re.compile(
    rf"(?:{_AROUND})*(?:{_MOTIF})(?:{_MOTIF}|{_AROUND})*|labels|ラベル|(?:label|ラベル|code|コード)\W*\d+"
)


class Prose(Source):
    """Whole tales are long enough for the Windows code pages to be told apart."""

    encodings = (*Source.encodings, "cp1250", "cp1251", "cp1252", "cp1253", "cp1254", "cp1256")


def parse_xml(data: bytes, name: str) -> Element:
    """Tags lose their namespaces: files are saved both with and without them."""
    from defusedxml.ElementTree import fromstring

    check_xml_depth(data, name)
    try:
        root: Element = fromstring(data)
    except (ParseError, ValueError, LookupError) as error:
        raise InputError("The XML cannot be read ({reason}).", source=name, reason=error) from error
    for element in root.iter():
        element.tag = element.tag.rpartition("}")[2]
    return root
