"""The base forms of English words, from LemmInflect's tables. No Django here.

Importing that package loads spaCy and PyTorch where they are installed, which takes seconds.
"""

import gzip
from functools import cache
from importlib.metadata import distribution
from pathlib import Path


@cache
def _table() -> dict[tuple[str, str], str]:
    folder = Path(str(distribution("lemminflect").locate_file("lemminflect/resources")))
    text = gzip.decompress((folder / "lemma_lu.csv.gz").read_bytes()).decode()
    lines = [*text.splitlines(), *(folder / "lemma_overrides.csv").read_text().splitlines()]
    rows = (line.split(",") for line in lines if line and not line.startswith("#"))
    return {(word, part_of_speech.upper()): forms for word, part_of_speech, forms in rows}


def lemmas(word: str, part_of_speech: str) -> list[str]:
    """Return the base forms of a `NOUN` or a `VERB` in lower case, the usual one first."""
    forms = _table().get((word.lower(), part_of_speech))
    return forms.split("/") if forms else []


def is_english(word: str) -> bool:
    return any(lemmas(word, part_of_speech) for part_of_speech in ("NOUN", "VERB", "ADJ", "ADV", "AUX"))
