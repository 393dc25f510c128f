"""The limit and the column headings that the readers of tales and of labels share."""

import re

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
