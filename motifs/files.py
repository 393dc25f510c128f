"""What the readers of folklorists' files share."""

import re
from dataclasses import replace
from xml.etree.ElementTree import Element, ParseError

from kataribe.core.errors import InputError
from kataribe.core.files import decoding
from kataribe.core.sources import Source, check_xml_depth, located

MAX_TALE_CHARACTERS = 500_000

_DECLARED = re.compile(r"""\s*<\?xml[^>]*?encoding\s*=\s*["']([^"']+)""")
_MOTIF = r"thompson|tmi|moti(?:f|ven?|v|efs?|even|vos?|vi)|мотивы?|モチーフ|トンプソン"
_AROUND = (
    r"stith|index|code|number|no|nr|id|label|list|of|main|primary|secondary|other|additional|first|second"
    r"|third|st|nd|rd|th|s|コード|番号|索引|ラベル|の|第|[\W\d]"
)
# Folded headings such as “Thompson motifs”, “Motif 2” and “TMI no.”, but not “Motif notes”.
MOTIF_HEADINGS = re.compile(
    rf"(?:{_AROUND})*(?:{_MOTIF})(?:{_MOTIF}|{_AROUND})*|labels|ラベル|(?:label|ラベル|code|コード)\W*\d+"
)


def read_xml(source: Source) -> Element:
    """Parse a file in the encoding that it declares, since the parser itself knows few."""
    found = _DECLARED.match(source.first(200).decode("ascii", "ignore"))
    with located(source.name):
        declared = decoding.named(found[1]) if found else ""
    if declared.startswith("utf"):  # Editors leave this declaration as it is, whatever they save.
        declared = ""
    text = replace(source, encoding=declared or source.encoding).decode(source.read())
    return parse_xml(re.sub(r"\A\s*<\?xml\s[^>]*>", "", text).encode(), source.name)


def parse_xml(data: bytes, name: str) -> Element:
    """Parse XML and drop the tags' namespaces, since files are saved both with and without them."""
    from defusedxml.ElementTree import fromstring

    check_xml_depth(data, name)
    try:
        root: Element = fromstring(data)
    except (ParseError, ValueError, LookupError) as error:
        raise InputError("The XML cannot be read ({reason}).", source=name, reason=error) from error
    for element in root.iter():
        element.tag = element.tag.rpartition("}")[2]
    return root
