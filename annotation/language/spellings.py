"""Languages, and the columns of tables, as people write them."""

import re
import unicodedata

from annotation.language.japanese.words import SCRIPT
from annotation.language.records import LANGUAGES
from kataribe.core.files.table_reading import Column
from kataribe.core.languages import base_language

_MARK = re.compile("[\u0300-\u036f\u3099\u309a]")

SENTENCE = Column("sentence", aliases=("text", "文", "例文"))
VERB = Column("verb", aliases=("predicate", "動詞", "述語", "用言"))
CASE = Column("case", aliases=("role", "格", "助詞", "格助詞"))
WORD = Column("word", aliases=("noun", "filler", "単語", "語", "名詞", "項"))
FRAME = Column("frame", required=False, aliases=("frame id", "フレーム", "格フレーム"))
LANGUAGE = Column("language", required=False, aliases=("lang", "言語"))


def parse_language(text: str) -> str | None:
    return code if (code := base_language(text)) in LANGUAGES else None


def language_of(text: str) -> str:
    return "ja" if SCRIPT.search(text) else "en"


def composed(text: str) -> str:
    """Join か and ゛, which macOS can save apart. Old forms of kanji, which NFC also changes, stay."""
    if not _MARK.search(text):
        return text
    return re.sub(f".{_MARK.pattern}+", lambda found: unicodedata.normalize("NFC", found[0]), text)
