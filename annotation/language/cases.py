"""The three cases, and the ways people write them."""

from kataribe.core.files.table_reading import fold

CASES = ("ga", "wo", "ni")
PARTICLES = {"ga": "が", "wo": "を", "ni": "に"}

_SPELLINGS = {
    "ga": "ga が ガ subject subj nsubj nominative nom 主語 主",
    "wo": "wo o を ヲ object obj dobj direct-object accusative acc 目的語 直接目的語 対",
    "ni": "ni に ニ 二 indirect indirect-object iobj obl oblique prepositional dative dat 間接目的語 与",
}
_CASE_OF = {fold(word): case for case, words in _SPELLINGS.items() for word in words.split()}


def parse_case(text: str) -> str | None:
    return _CASE_OF.get(fold(text).removesuffix("格").removesuffix("case"))
