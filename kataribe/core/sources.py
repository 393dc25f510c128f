"""Files as users hand them over: alone, gzipped, in a folder or in an archive. No Django here."""

import gzip
import io
import lzma
import shutil
import tarfile
import tempfile
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path, PurePosixPath
from typing import IO, NamedTuple, cast

from kataribe.core.errors import InputError

MAX_TEXT_BYTES = 2**30
MAX_UNPACKED_BYTES = 32 * 2**30
_IN_MEMORY_BYTES = 2**25
_TAR_SUFFIXES = (".tar", ".tar.gz", ".tgz", ".tar.bz2", ".tar.xz")
# Windows-1252 is left out: it accepts any bytes, so it would garble a file with little Japanese in it.
_ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp932", "euc_jis_2004")


@dataclass(frozen=True)
class Source:
    name: str
    opener: Callable[[], IO[bytes]]
    packed: bool = False

    @classmethod
    def from_bytes(cls, name: str, data: bytes, packed: bool = False) -> "Source":
        return cls(name, partial(io.BytesIO, data), packed)

    @classmethod
    def from_path(cls, path: Path, name: str = "", packed: bool = False) -> "Source":
        return cls(name or str(path), lambda: path.open("rb"), packed)

    @property
    def suffix(self) -> str:
        return PurePosixPath(self.name.lower().removesuffix(".gz")).suffix

    def open(self) -> IO[bytes]:
        stream = self.opener()
        if not self.name.lower().endswith(".gz"):
            return stream
        unzipped = gzip.GzipFile(fileobj=stream)
        unzipped.myfileobj = cast(io.FileIO, stream)  # Closed along with its reader.
        return cast(IO[bytes], unzipped)

    def read(self) -> bytes:
        data = bytearray()
        with reading(self.name), self.open() as stream:
            while block := stream.read(2**20):
                data += block
                if len(data) > MAX_TEXT_BYTES:
                    raise InputError("The file is larger than 1 GB. Split it.", source=self.name)
        return bytes(data)

    def text(self) -> str:
        import chardet

        data = self.read()
        found = chardet.detect(
            data,
            max_bytes=len(data) + 1,
            include_encodings=_ENCODINGS,
            no_match_encoding="cp932",
            compat_names=False,
        )
        try:
            return data.decode(found["encoding"] or "utf-8")
        except UnicodeDecodeError as error:
            raise InputError(
                "The file is not text in UTF-8, UTF-16, Shift JIS or EUC-JP. Save it as UTF-8.",
                source=self.name,
                row=data.count(b"\n", 0, error.start) + 1,
            ) from error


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
    except (OSError, EOFError, zlib.error, lzma.LZMAError, tarfile.TarError, zipfile.BadZipFile) as error:
        reason = getattr(error, "strerror", None) or error
        raise InputError("The file cannot be read ({reason}).", source=name, reason=reason) from error


def walk(path: Path, name: str = "", packed: bool = False) -> Iterator[Source]:
    """Every file at a path. One from an archive can be read only until the next is taken."""
    name = name or str(path)
    with reading(name):
        if path.is_dir():
            for file in sorted(path.rglob("*")):
                inner = file.relative_to(path).as_posix()
                if file.is_file() and not _is_hidden(inner):
                    yield from walk(file, f"{name}/{inner}", packed=True)
        elif name.lower().endswith(".zip"):
            yield from _unpack(name, _zip_members(path, name))
        elif name.lower().endswith(_TAR_SUFFIXES):
            yield from _unpack(name, _tar_members(path))
        else:
            path.stat()
            yield Source.from_path(path, name, packed)


def table_sources(files: Iterable[NamedPath], suffixes: tuple[str, ...]) -> Iterator[Source]:
    """The files given, and those with these suffixes in the folders and archives given."""
    for file in files:
        found = False
        for source in walk(*file):
            if not source.packed or source.suffix in suffixes:
                found = True
                yield source
        if not found:
            raise InputError("It holds no table.", source=file.name)


def _is_hidden(inner: str) -> bool:
    parts = PurePosixPath(inner).parts
    return any(part.startswith((".", "~$")) or part == "__MACOSX" for part in parts if part != "..")


def _zip_members(path: Path, name: str) -> Iterator[tuple[str, int, IO[bytes]]]:
    with zipfile.ZipFile(path) as archive:
        for member in archive.infolist():
            if member.is_dir():
                continue
            try:
                stream = archive.open(member)
            except RuntimeError as error:
                raise InputError(
                    "The archive has a password or an unusual compression. Unpack it first.", source=name
                ) from error
            with stream:
                yield member.filename, member.file_size, stream


def _tar_members(path: Path) -> Iterator[tuple[str, int, IO[bytes]]]:
    with tarfile.open(path, errors="replace") as archive:
        for member in archive:
            if member.isfile() and (stream := archive.extractfile(member)):
                yield member.name, member.size, stream


def _unpack(archive: str, members: Iterator[tuple[str, int, IO[bytes]]]) -> Iterator[Source]:
    """Members never land under their own names, so an archive cannot choose where it writes."""
    unpacked = 0
    for inner, size, stream in members:
        unpacked += size
        if unpacked > MAX_UNPACKED_BYTES:
            raise InputError("The archive unpacks to more than 32 GB.", source=archive)
        if _is_hidden(inner):
            continue
        name = f"{archive}/{inner}"
        if size <= _IN_MEMORY_BYTES:
            yield Source.from_bytes(name, stream.read(), packed=True)
            continue
        with tempfile.TemporaryDirectory() as folder:
            copy = Path(folder, "member")
            with copy.open("wb") as target:
                shutil.copyfileobj(stream, target)
            yield Source.from_path(copy, name, packed=True)
