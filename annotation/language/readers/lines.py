"""The numbered lines of a corpus file."""

import io
from collections.abc import Iterator

from annotation.language.spellings import composed
from kataribe.core.errors import InputError
from kataribe.core.sources import Source


def numbered_lines(source: Source) -> Iterator[tuple[int, str]]:
    text = source.text()
    if "\0" in text:
        row = text.count("\n", 0, text.index("\0")) + 1
        raise InputError("The file holds binary data, not text.", source=source.name, row=row)
    for number, line in enumerate(io.StringIO(composed(text), newline=None), 1):
        yield number, line.rstrip("\n").lstrip("\ufeff")  # Files joined end to end keep their marks.
