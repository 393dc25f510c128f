"""The encodings of users' files, and which of them a file is in. No Django here."""

import codecs
import io
import re
from collections.abc import Iterable
from contextlib import suppress
from itertools import filterfalse, islice
from typing import NamedTuple

from kataribe.core.errors import InputError

# Python's name for each encoding, and the one that users know.
ENCODINGS = {
    "utf-8": "UTF-8",
    "utf-8-sig": "UTF-8",
    "cp932": "Shift JIS",
    "euc_jis_2004": "EUC-JP",
    "iso2022_jp_2": "ISO-2022-JP",
    "gb18030": "GBK",
    "big5hkscs": "Big5",
    "cp949": "EUC-KR",
    **{f"cp{page}": f"Windows-{page}" for page in (1252, 1250, 1251, *range(1253, 1259), 874)},
    **{f"iso8859-{part}": f"ISO-8859-{part}" for part in (2, 5, 6, 7)},
    "koi8-r": "KOI8-R",
    "koi8-u": "KOI8-U",
    "cp866": "CP866",
    "mac-roman": "Mac Roman",
    "utf-16": "UTF-16",
    "utf-16-le": "UTF-16LE",
    "utf-16-be": "UTF-16BE",
    "utf-32": "UTF-32",
}
# As in a web browser, these names mean the larger sets that Windows saves under them.
_MEANT = {"shift_jis": "cp932", "gb2312": "gb18030", "euc_kr": "cp949", "iso8859-1": "cp1252"}
_NOT_FOR_FILES = ("idna", "punycode", "unicode-escape", "raw-unicode-escape", "utf-7")
_BETWEEN_CELLS = re.compile(rb"[\t\r\n]|[,;](?! )")
_MOST_LINES = 20_000
_SURE_FROM = 0.1  # Even a right guess scores little more on a few sentences.


class Guess(NamedTuple):
    encodings: list[str]  # The likeliest first. Binary data has none.
    sure: bool


class EncodingError(InputError):
    """A file's bytes cannot be turned into text, at least until its user names the right encoding."""


def guess(data: bytes, among: Iterable[str] = ENCODINGS) -> Guess:
    """Ask chardet which encodings fit the data."""
    import chardet

    found = chardet.detect_all(
        _sample(data),
        ignore_threshold=True,
        include_encodings=among,
        no_match_encoding=None,
        compat_names=False,
    )
    encodings = [name for each in found if (name := each["encoding"])]
    return Guess(encodings, sure=found[0]["confidence"] >= _SURE_FROM)


def _sample(data: bytes) -> bytes:
    """Leave out a table's ids and numbers, which would fill the 16 kB that chardet scores."""
    if b"\0" in data or data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return data  # Its bytes are not ASCII, whatever they look like.
    lines = islice(filterfalse(bytes.isascii, io.BytesIO(data)), _MOST_LINES)
    cells = filterfalse(bytes.isascii, _BETWEEN_CELLS.split(b"".join(lines)))
    return b" ".join(dict.fromkeys(cells)) or data


def named(typed: str) -> str:
    """Return Python's name for an encoding that a user has named."""
    known = {label.casefold(): name for name, label in reversed(ENCODINGS.items())}
    known["windows-31j"] = "cp932"
    with suppress(LookupError, ValueError):
        name = codecs.lookup(known.get(typed.casefold(), typed)).name
        b" ".decode(name, "ignore")  # This refuses the codecs that are not for text.
        if name not in _NOT_FOR_FILES:
            return _MEANT.get(name, name)
    raise InputError("“{name}” is not an encoding. Name one such as cp932, cp1252 or gbk.", name=typed)


def label(encoding: str) -> str:
    return ENCODINGS.get(encoding, encoding)


def decode(data: bytes, encoding: str, final: bool = True) -> str:
    return codecs.getincrementaldecoder(encoding)().decode(data, final)
