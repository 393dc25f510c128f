"""Files as users hand them over: alone, gzipped, in a folder or in an archive. No Django here."""

import gzip
import io
import lzma
import os
import shutil
import tarfile
import tempfile
import unicodedata
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path, PurePosixPath
from typing import IO, Any, ClassVar, NamedTuple, Self, cast
from xml.parsers import expat

from kataribe.core import decoding
from kataribe.core.errors import InputError

MAX_TEXT_BYTES = 2**30
MAX_UNPACKED_BYTES = 32 * 2**30
MAX_XML_DEPTH = 200
MAX_MEMBERS = 500_000
MAX_EXPANSION = 200  # Corpora and tables shrink 5 to 30 times.
_ANY_EXPANSION_BYTES = 2**26
_IN_MEMORY_BYTES = 2**25
_PEEK_BYTES = 2**18
_UTF8_NAME = 0x800
_NAME_ENCODINGS = ("utf-8", "cp932", "cp437")
_TAR_SUFFIXES = (".tar", ".tar.gz", ".tgz", ".tar.bz2", ".tar.xz")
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
Members = Iterator[tuple[str, int, Opener]]


@dataclass
class Peek:
    """A source that has one gives only the start of its text, and its readers note here what they saw."""

    last_line: int = 0  # Where the text was cut, if it was.
    columns: list[tuple[str, str]] = field(default_factory=list)


@dataclass(frozen=True)
class Source:
    name: str
    opener: Opener
    packed: bool = False
    peek: Peek | None = None
    on_disk: bool = False  # Not a pipe, and not unpacked as it is read.

    encodings: ClassVar[tuple[str, ...]] = decoding.ENCODINGS

    @classmethod
    def from_bytes(cls, name: str, data: bytes, packed: bool = False) -> "Source":
        return cls(name, partial(io.BytesIO, data), packed)

    @classmethod
    def from_path(cls, path: Path, name: str = "", packed: bool = False) -> "Source":
        name = name or str(path)
        on_disk = path.is_file() and not name.lower().endswith(".gz")
        return cls(name, lambda: path.open("rb"), packed, on_disk=on_disk)

    @classmethod
    def of(cls, source: "Source") -> Self:
        """The same file, for a subclass with other encodings."""
        return cls(**vars(source))

    @property
    def suffix(self) -> str:
        return PurePosixPath(self.name.lower().removesuffix(".gz")).suffix

    def is_among(self, suffixes: tuple[str, ...]) -> bool:
        """A file that was named on its own is meant, whatever it is called."""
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

    def text(self) -> str:
        if self.peek and len(data := self._first(_PEEK_BYTES)) == _PEEK_BYTES:
            text = decoding.decode(data, self.name, self.encodings, final=False)
            if text := text[: max(text.rfind("\n"), text.rfind("\r")) + 1]:
                self.peek.last_line = text.count("\n") or text.count("\r")
                return text
        return decoding.decode(self.read(), self.name, self.encodings)

    def utf8(self, any_size: bool = False) -> Opener:
        """For reading line by line, perhaps after a byte order mark. A UTF-8 file stays on the disk."""
        if self.on_disk and not self.peek:
            with reading(self.name), self.open() as stream:
                self._check_size(0 if any_size and not self.packed else stream.seek(0, io.SEEK_END))
                stream.seek(0)
                if decoding.is_utf8(stream):
                    return self.open
        return partial(io.BytesIO, self.text().encode())

    def start(self, size: int) -> str:
        """For telling formats apart. Of what is not text, only the ASCII is left."""
        data = self._first(size)
        try:
            return decoding.decode(data, self.name, self.encodings, final=False)
        except InputError:
            return data.decode("ascii", "ignore")

    def _first(self, size: int) -> bytes:
        with reading(self.name), self.open() as stream:
            return stream.read(size)


class _Gunzipped(io.RawIOBase):
    """A gzip file states no size, so it is watched as it grows."""

    def __init__(self, packed: IO[bytes], name: str) -> None:
        self.packed, self.name = packed, name
        self.unpacked = gzip.GzipFile(fileobj=packed)

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        count = self.unpacked.readinto(buffer)
        _check_expansion(self.name, self.packed.tell(), self.unpacked.tell())
        return count

    def close(self) -> None:
        self.unpacked.close()
        self.packed.close()
        super().close()


def _check_expansion(name: str, packed: int, unpacked: int) -> None:
    if unpacked > MAX_UNPACKED_BYTES:
        raise InputError("The archive unpacks to more than 32 GB.", source=name)
    if unpacked > max(_ANY_EXPANSION_BYTES, MAX_EXPANSION * packed):
        raise InputError(
            "The archive unpacks to more than {times} times its size. If that is right, unpack it first.",
            source=name,
            times=MAX_EXPANSION,
        )


class NamedPath(NamedTuple):
    """A file or folder, and what its user calls it."""

    path: Path
    name: str

    @classmethod
    def typed(cls, text: str) -> "NamedPath":
        return cls(Path(text), text.rstrip("/") or text)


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


def too_deep(name: str, row: int | None = None) -> InputError:
    return InputError("The XML is nested more than {most} deep.", source=name, row=row, most=MAX_XML_DEPTH)


def check_xml_depth(data: bytes, name: str) -> None:
    """For a reader that builds a tree. Any other fault is left for that reader to name."""
    parser, depth = expat.ParserCreate(), 0

    def step(change: int, *_: object) -> None:
        nonlocal depth
        depth += change
        if depth > MAX_XML_DEPTH:
            raise too_deep(name, parser.CurrentLineNumber)

    def stop(*_: object) -> None:
        raise expat.ExpatError

    parser.StartElementHandler, parser.EndElementHandler = partial(step, 1), partial(step, -1)
    parser.EntityDeclHandler = stop
    try:
        parser.Parse(data, True)
    except InputError:
        raise
    except (expat.ExpatError, ValueError, LookupError):
        return


def walk(path: Path, name: str = "", packed: bool = False, peeking: bool = False) -> Iterator[Source]:
    """Every file at a path. One from an archive can be read only until the next is taken."""
    name = _readable(name or str(path))
    with reading(name):
        if path.is_dir():
            for file in sorted(path.rglob("*")):
                inner = file.relative_to(path).as_posix()
                if file.is_file() and not _is_hidden(inner):
                    yield from walk(file, f"{name}/{_readable(inner)}", True, peeking)
        elif name.lower().endswith(".zip"):
            yield from _unpack(name, path.stat().st_size, _zip_members(path, name), peeking)
        elif name.lower().endswith(_TAR_SUFFIXES):
            yield from _unpack(name, path.stat().st_size, _tar_members(path), peeking)
        else:
            path.stat()
            yield Source.from_path(path, name, packed)


def table_sources(
    files: Iterable[NamedPath], suffixes: tuple[str, ...], passed_over: list[str] | None = None
) -> Iterator[Source]:
    """The files given, and those with these suffixes in the folders and archives given."""
    for file in files:
        found = False
        for source in walk(*file):
            if source.is_among(suffixes):
                found = True
                yield source
            elif passed_over is not None:
                passed_over.append(source.name)
        if not found:
            raise InputError("It holds no {kinds} file.", source=file.name, kinds=", ".join(suffixes))


def _is_hidden(inner: str) -> bool:
    parts = PurePosixPath(inner).parts
    return any(part.startswith((".", "~$")) or part == "__MACOSX" for part in parts if part != "..")


def _zip_members(path: Path, name: str) -> Members:
    def opened(member: zipfile.ZipInfo) -> IO[bytes]:
        try:
            return archive.open(member)
        except RuntimeError as error:
            raise InputError(
                "The archive has a password or an unusual compression. Unpack it first.", source=name
            ) from error

    with zipfile.ZipFile(path) as archive:
        _check_expansion(name, path.stat().st_size, sum(member.file_size for member in archive.infolist()))
        for member, inner in zip(archive.infolist(), _zip_names(archive.infolist()), strict=True):
            if not inner.endswith("/"):
                yield inner, member.file_size, partial(opened, member)


def _zip_names(members: list[zipfile.ZipInfo]) -> list[str]:
    """macOS writes UTF-8 and Windows its own code page, and neither says so. zipfile assumes CP437."""
    unmarked = [member.orig_filename for member in members if not member.flag_bits & _UTF8_NAME]
    meant: dict[str, str] = {}
    with suppress(ValueError):
        text = decoding.decode("\n".join(unmarked).encode("cp437"), "", _NAME_ENCODINGS)
        meant = dict(zip(unmarked, text.split("\n"), strict=True))
    names = (
        member.filename if member.flag_bits & _UTF8_NAME else meant.get(member.orig_filename, member.filename)
        for member in members
    )
    return [_readable(name.replace("\\", "/")) for name in names]


def _readable(name: str) -> str:
    """macOS keeps が as か and a mark, and an unpacked Windows folder has names that are not UTF-8."""
    try:
        name.encode()
    except UnicodeEncodeError:
        data = os.fsencode(name) if os.name == "posix" else name.encode(errors="replace")
        name = data.decode(errors="replace")
        with suppress(InputError):
            name = decoding.decode(data, "", _NAME_ENCODINGS)
    return unicodedata.normalize("NFC", name)


def _tar_members(path: Path) -> Members:
    with tarfile.open(path) as archive:
        for member in archive:
            if member.isfile():
                yield (
                    _readable(member.name),
                    member.size,
                    cast("Opener", partial(archive.extractfile, member)),
                )


def _unpack(archive: str, packed: int, members: Members, peeking: bool) -> Iterator[Source]:
    """Members never land under their own names, so an archive cannot choose where it writes."""
    unpacked = 0
    for count, (inner, size, opener) in enumerate(members, 1):
        unpacked += size
        _check_expansion(archive, packed, unpacked)
        if count > MAX_MEMBERS:
            raise InputError(
                "An archive holds at most {most} files.", source=archive, most=f"{MAX_MEMBERS:,}"
            )
        if _is_hidden(inner):
            continue
        name = f"{archive}/{inner}"
        if size <= _IN_MEMORY_BYTES:
            with opener() as stream:  # Without a size, a member that understates its own is unpacked whole.
                yield Source.from_bytes(name, stream.read(size + 1), packed=True)
        elif peeking:
            yield Source(name, opener, packed=True)
        else:  # Readers open a file more than once, and going back in a tar file unpacks it all again.
            with tempfile.TemporaryDirectory() as folder:
                copy = Path(folder, "member")
                with opener() as stream, copy.open("wb") as target:
                    shutil.copyfileobj(stream, target)
                yield Source.from_path(copy, name, packed=True)
