"""One file as a user hands it over, perhaps gzipped. No Django here."""

import codecs
import gzip
import io
import lzma
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path, PurePosixPath
from typing import IO, Any, NamedTuple

from kataribe.core.errors import InputError, translatable
from kataribe.core.files import decoding, workbooks
from kataribe.core.files.decoding import EncodingError
from kataribe.core.sources.remarks import Remarks

MAX_TEXT_BYTES = 2**30
MAX_UNPACKED_BYTES = 32 * 2**30
MAX_EXPANSION = 200  # Corpora and tables shrink 5 to 30 times.
_ANY_EXPANSION_BYTES = 2**26
_DAMAGED = (
    OSError,
    EOFError,
    zlib.error,
    lzma.LZMAError,
    tarfile.TarError,
    zipfile.BadZipFile,
    UnicodeDecodeError,  # zipfile, of a name.
    NotImplementedError,  # zipfile, of a version.
)

Opener = Callable[[], IO[bytes]]


@dataclass(frozen=True)
class Source:
    """A file to be read. It is `packed` if it came inside a folder or an archive."""

    name: str
    opener: Opener
    packed: bool = False
    on_disk: bool = False  # Not a pipe, and not unpacked as it is read.
    encoding: str = ""  # What its user says that it is in, unless it is UTF-8.
    remarks: Remarks | None = None

    @classmethod
    def from_bytes(cls, name: str, data: bytes, packed: bool = False, encoding: str = "") -> "Source":
        return cls(name, partial(io.BytesIO, data), packed, encoding=encoding)

    @classmethod
    def from_path(cls, path: Path, name: str = "", packed: bool = False) -> "Source":
        name = name or str(path)
        on_disk = path.is_file() and not name.lower().endswith(".gz")
        return cls(name, lambda: path.open("rb"), packed, on_disk=on_disk)

    @property
    def suffix(self) -> str:
        return PurePosixPath(self.name.lower().removesuffix(".gz")).suffix

    def is_among(self, suffixes: tuple[str, ...]) -> bool:
        """Return whether the file is to be read. One that was given by itself is, whatever its suffix."""
        return not self.packed or self.suffix in suffixes

    def open(self) -> IO[bytes]:
        stream = self.opener()
        if not self.name.lower().endswith(".gz"):
            return stream
        return io.BufferedReader(_Gunzipped(stream, self.name), 2**16)

    def read(self) -> bytes:
        with reading(self.name), self.open() as stream:
            if stream.seekable():
                self._check_size(stream.seek(0, io.SEEK_END))
                stream.seek(0)
            gathered = io.BytesIO()
            while block := stream.read(2**20):
                gathered.write(block)
                self._check_size(gathered.tell())
            return gathered.getvalue()

    def _check_size(self, size: int) -> None:
        if size > MAX_TEXT_BYTES:
            raise InputError("The file is larger than 1 GB. Split it.", source=self.name)

    def in_memory(self) -> "Source":
        """Return a copy that can still be read when the archive has been closed."""
        opener = partial(io.BytesIO, self.read())
        return replace(self, name=self.name.removesuffix(".gz"), opener=opener, on_disk=False)

    def remark(self, template: str, items: Iterable[str]) -> None:
        if self.remarks:
            self.remarks.add(template, items)

    def text(self) -> str:
        return self.decode(self.read())

    def sheets(self) -> list[workbooks.Sheet]:
        return workbooks.read(self.read(), self.name)

    def utf8(self, any_size: bool = False) -> Opener:
        """Return an opener of the text as UTF-8. A file that is UTF-8 already is not read into memory."""
        if self.on_disk:
            with reading(self.name), self.open() as stream:
                self._check_size(0 if any_size and not self.packed else stream.seek(0, io.SEEK_END))
                stream.seek(0)
                if is_utf8(iter(partial(stream.read, 2**16), b"")):
                    return self.open
        return partial(io.BytesIO, self.text().encode())

    def start(self, size: int) -> str:
        """Return the first text, for telling formats apart. Only ASCII is kept if it cannot be decoded."""
        data = self.first(size)
        try:
            return replace(self, remarks=None).decode(data, final=False)
        except InputError:
            return data.decode("ascii", "ignore")

    def first(self, size: int) -> bytes:
        with reading(self.name), self.open() as stream:
            return stream.read(size)

    def decode(self, data: bytes, final: bool = True) -> str:
        """Return some of the file's bytes as text. Without `final`, they may end within a character."""
        if is_utf8(iter(partial(io.BytesIO(data).read, 2**16), b""), final):
            return decoding.decode(data, "utf-8-sig", final)
        encoding = self.encoding or self._evident_encoding(data)
        label = decoding.label(encoding)
        try:
            text = decoding.decode(data, encoding, final)
        except UnicodeError as error:
            row = data.count(b"\n", 0, getattr(error, "start", 0)) + 1
            raise EncodingError(
                "The text is not valid {name}.", source=self.name, row=row, name=label
            ) from error
        if "\0" in text:
            row = text.count("\n", 0, text.index("\0")) + 1
            raise EncodingError("The file holds binary data, not text.", source=self.name, row=row)
        self.remark(translatable("Read as {items}."), [label])
        return text.removeprefix("\ufeff")

    def _evident_encoding(self, data: bytes) -> str:
        guess = decoding.guess(data)
        if guess.sure and not guess.encodings:
            raise EncodingError("The file holds binary data, not text.", source=self.name)
        if not guess.sure:
            raise EncodingError(
                "The file is not UTF-8, and its encoding is ambiguous ({likely}?). Name the encoding"
                " (--encoding, or “encoding” in the API), or save the file as UTF-8 (in Excel, “CSV UTF-8”).",
                source=self.name,
                likely=", ".join(map(decoding.label, guess.encodings[:3])),
            )
        return guess.encodings[0]


def is_utf8(blocks: Iterable[bytes], final: bool = True) -> bool:
    """Return whether the blocks are UTF-8 text. chardet would take some UTF-8 for another encoding.

    UTF-16 and ISO-2022-JP can be valid UTF-8 too, but no text holds their zeros and escapes.
    """
    decoder = codecs.getincrementaldecoder("utf-8")()
    try:
        if any("\0" in text or "\x1b$" in text for text in map(decoder.decode, blocks)):
            return False
        decoder.decode(b"", final)
    except UnicodeDecodeError:
        return False
    return True


class _Gunzipped(io.RawIOBase):
    """This stream unpacks a gzip file and limits its growth, since such a file states no size."""

    def __init__(self, packed: IO[bytes], name: str) -> None:
        self.packed, self.name = packed, name
        self.unpacked = gzip.GzipFile(fileobj=packed)

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        count = self.unpacked.readinto(buffer)
        check_expansion(self.name, self.packed.tell(), self.unpacked.tell())
        return count

    def close(self) -> None:
        self.unpacked.close()
        self.packed.close()
        super().close()


def check_expansion(name: str, packed: int, unpacked: int) -> None:
    if unpacked > MAX_UNPACKED_BYTES:
        raise InputError("The archive unpacks to more than 32 GB.", source=name)
    if unpacked > max(_ANY_EXPANSION_BYTES, MAX_EXPANSION * packed):
        raise InputError(
            "The archive unpacks to more than {times} times its size. If that is right, unpack it first.",
            source=name,
            times=MAX_EXPANSION,
        )


class NamedPath(NamedTuple):
    """A file or folder, and what its user calls it. The sources in it get its encoding and remarks."""

    path: Path
    name: str
    encoding: str = ""
    remarks: Remarks | None = None

    @classmethod
    def typed(cls, text: str) -> "NamedPath":
        return cls(Path(text), text.rstrip("/") or text)


@contextmanager
def located(name: str, row: int | None = None) -> Iterator[None]:
    """Name the file and the row in an error that comes from code which knows neither."""
    try:
        yield
    except InputError as error:
        error.source, error.row = name, row
        raise


@contextmanager
def reading(name: str) -> Iterator[None]:
    """Report a missing, truncated or corrupt file by its name."""
    try:
        yield
    except _DAMAGED as error:
        reason = getattr(error, "strerror", None) or error
        raise InputError("The file cannot be read ({reason}).", source=name, reason=reason) from error
    except MemoryError as error:
        raise InputError("The file does not fit into the memory. Split it.", source=name) from error
