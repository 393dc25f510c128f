"""The numbered lines of a corpus file, and passing over the sentences in it that cannot be read."""

import io
from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

from annotation.language.spellings import composed
from kataribe.core.errors import InputError
from kataribe.core.sources import Source

Line = tuple[int, str]
OnSkip = Callable[[InputError], object]
T = TypeVar("T")


def numbered_lines(source: Source) -> Iterator[Line]:
    for number, line in enumerate(io.StringIO(composed(source.text()), newline=None), 1):
        yield number, line.rstrip("\n").lstrip("\ufeff")  # Files joined end to end keep their marks.


def readable(
    source: Source, blocks: Iterable[list[Line]], parse: Callable[[list[Line], str], T], on_skip: OnSkip
) -> Iterator[T]:
    """Parse each block of lines as one sentence, and skip those that fail.

    A file with no readable sentence is refused, unless it is only one file of a folder or an archive.
    """
    first_fault, any_read = None, False
    for block in blocks:
        try:
            sentence = parse(block, source.name)
        except InputError as fault:
            first_fault = first_fault or fault
            on_skip(fault.with_traceback(None))  # The traceback would keep the sentence in memory.
        else:
            any_read = True
            yield sentence
    if first_fault and not any_read and not source.packed:
        raise first_fault
