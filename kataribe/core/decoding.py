"""Turning a user's bytes into text. No Django here."""

import codecs
import io
import re
from collections.abc import Sequence
from typing import IO

from kataribe.core.errors import InputError

ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp932", "euc_jis_2004")
_JAPANESE = ("cp932", "euc_jis_2004")
_KANA = re.compile("[ぁ-ヿ]{2}")
# A kanji against a Latin letter, a lone half-width kana, or a character of no language.
_MISREAD = re.compile(
    r"[a-z][一-鿿]|[一-鿿][a-z]|[A-Z][一-鿿](?![一-鿿])|(?<![｡-ﾟ])[｡-ﾟ](?![｡-ﾟ])|[\ue000-\uf8ff]"
)


def is_utf8(stream: IO[bytes]) -> bool:
    """In blocks, since the text of a large file takes several times its size."""
    blocks = iter(lambda: stream.read(2**16), b"")
    try:
        return not any("\0" in text for text in codecs.iterdecode(blocks, "utf-8"))
    except UnicodeDecodeError:
        return False


def decode(data: bytes, name: str, encodings: Sequence[str] = ENCODINGS, final: bool = True) -> str:
    """Without `final`, the data may end within a character."""
    encoding = "utf-8-sig" if is_utf8(io.BytesIO(data)) else _encoding(data, name, encodings, final)
    try:
        text = codecs.getincrementaldecoder(encoding)().decode(data, final)
    except UnicodeDecodeError as error:
        raise _not_text(name, data.count(b"\n", 0, error.start) + 1) from error
    if "\0" in text:
        row = text.count("\n", 0, text.index("\0")) + 1
        raise InputError("The file holds binary data, not text.", source=name, row=row)
    return text


def _encoding(data: bytes, name: str, encodings: Sequence[str], final: bool) -> str:
    """Western code pages accept any bytes and win on a table with little Japanese, so they are asked last."""
    found = _detect(data, [encoding for encoding in encodings if encoding in ENCODINGS])
    if found not in _JAPANESE or _reads_as_japanese(data, found, final):
        return found
    found = _detect(data, [*encodings, "cp1252"])
    if found not in encodings:
        first = re.search(rb"[\x80-\xff]", data)
        raise _not_text(name, data.count(b"\n", 0, first.start() if first else 0) + 1)
    return found


def _detect(data: bytes, encodings: Sequence[str]) -> str:
    import chardet

    found = chardet.detect(
        data,
        max_bytes=len(data) + 1,
        include_encodings=encodings,
        no_match_encoding="cp932",
        compat_names=False,
    )
    return found["encoding"] or "utf-8"


def _reads_as_japanese(data: bytes, encoding: str, final: bool) -> bool:
    """“Pérez” is valid Shift JIS too, as “P駻ez”, and a few names are too little for the detector."""
    try:
        text = codecs.getincrementaldecoder(encoding)().decode(data, final)
    except UnicodeDecodeError:
        return False
    return bool(_KANA.search(text)) or not _MISREAD.search(text)


def _not_text(name: str, row: int) -> InputError:
    return InputError(
        "The file is not text in UTF-8, UTF-16, Shift JIS or EUC-JP; it may be Windows-1252."
        " Save it as UTF-8 (in Excel, “CSV UTF-8”).",
        source=name,
        row=row,
    )
