"""The numbered lines of a corpus file."""

import io
from collections.abc import Iterator

from annotation.language.spellings import composed
from kataribe.core.sources import Source


def numbered_lines(source: Source) -> Iterator[tuple[int, str]]:
    for number, line in enumerate(io.StringIO(composed(source.text()), newline=None), 1):
        yield number, line.rstrip("\n").lstrip("\ufeff")  # Files joined end to end keep their marks.
