"""How an upload reads in each encoding, for its uploader to choose by. No Django here."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice
from typing import NamedTuple

from kataribe.core.errors import InputError
from kataribe.core.files import decoding
from kataribe.core.imports.previews import Look
from kataribe.core.sources import NamedPath, Source, is_utf8, walk

_MOST_FILES = 2000
_MOST_BYTES = 2**25
_SAMPLE_BYTES = 2**16
_SHOWN_CHARACTERS = 160


class DecodedSample(NamedTuple):
    encoding: str
    label: str
    text: str


@dataclass
class Choice:
    name: str
    readings: list[DecodedSample]
    current: str  # Empty until the uploader has chosen, unless the encoding is evident.


def choice_for(files: Iterable[NamedPath], look: Look) -> Choice | None:
    """Offer the first file whose encoding is ambiguous, or else the first that is not UTF-8."""
    evident = None
    for source, data in _other_than_utf8(files):
        guess = decoding.guess(data)
        if not guess.encodings or (evident and guess.sure) or not _is_read_as_text(source, data, look):
            continue
        current = source.encoding or (guess.encodings[0] if guess.sure else "")
        readings = _readings(data, [*filter(None, [current]), *guess.encodings, *decoding.ENCODINGS])
        if not any(reading.encoding == current for reading in readings):
            return Choice(source.name, readings, "")
        evident = evident or Choice(source.name, readings, current)
    return evident


def _other_than_utf8(files: Iterable[NamedPath]) -> Iterator[tuple[Source, bytes]]:
    """Yield the files that are not UTF-8, each with its start."""
    left = _MOST_BYTES
    for source in islice((source for file in files for source in walk(*file, read_once=True)), _MOST_FILES):
        data = source.first(left)
        left -= len(data)
        if not is_utf8([data], final=left > 0):
            yield source, data
        if not left:
            return


def _is_read_as_text(source: Source, start: bytes, look: Look) -> bool:
    """Return whether the importer needs this file's encoding, by having it read the file in a wrong one.

    Importers pass over some files, and XML names its own encoding.
    """
    misread = Source.from_bytes(source.name.removesuffix(".gz"), start, source.packed, encoding="ascii")
    try:
        next(iter(look(misread)), None)
    except InputError as error:
        return isinstance(error, decoding.EncodingError)
    return False


def _readings(data: bytes, encodings: list[str]) -> list[DecodedSample]:
    """Decode a sample in each encoding. It begins at the first line beyond ASCII, where they differ."""
    first = re.search(rb"[\x80-\xff\0\x1b]", data)
    start = data.rfind(b"\n", 0, first.start() if first else 0) + 1
    sample = data[start : start + _SAMPLE_BYTES]
    by_label: dict[str, DecodedSample] = {}
    for encoding in dict.fromkeys(encodings):
        with suppress(UnicodeError):
            text = decoding.decode(sample, encoding, final=len(sample) < _SAMPLE_BYTES)
            if "\0" not in text:
                label = decoding.label(encoding)
                by_label.setdefault(label, DecodedSample(encoding, label, _telling(text)))
    return list(by_label.values())


def _telling(text: str) -> str:
    """Return the start of the text, without its long stretches of ASCII."""
    lines = dict.fromkeys(line for line in text.splitlines() if not line.isascii())
    words = re.sub(r"([ -~]{15})[ -~]{10,}([ -~]{15})", r"\1…\2", " ".join(" / ".join(lines).split()))
    return (words or text)[:_SHOWN_CHARACTERS]
