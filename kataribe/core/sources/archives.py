"""The files in a folder or an archive, under the names that their maker saw. No Django here."""

import os
import shutil
import tarfile
import tempfile
import unicodedata
import zipfile
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path, PurePosixPath
from typing import IO, cast

from kataribe.core.errors import InputError
from kataribe.core.files import decoding
from kataribe.core.sources.file import NamedPath, Opener, Source, check_expansion, is_utf8, reading
from kataribe.core.sources.remarks import Remarks

MAX_MEMBERS = 500_000
_IN_MEMORY_BYTES = 2**25
_UTF8_NAME = 0x800
_NAME_ENCODINGS = ("cp932", "gb18030", "cp949", "cp866", "cp437")
_TAR_SUFFIXES = (".tar", ".tar.gz", ".tgz", ".tar.bz2", ".tar.xz")

Members = Iterator[tuple[str, int, Opener]]


def walk(
    path: Path, name: str = "", encoding: str = "", remarks: Remarks | None = None, *, read_once: bool = False
) -> Iterator[Source]:
    """Yield every file at a path. One from an archive can be read only until the next is taken.

    `read_once` saves copying large members, for a caller that only wants their start.
    """
    for source in _walk(path, _readable(name or str(path)), False, read_once):
        yield replace(source, encoding=encoding, remarks=remarks)


def _walk(path: Path, name: str, packed: bool, read_once: bool) -> Iterator[Source]:
    with reading(name):
        if path.is_dir():
            for file in sorted(path.rglob("*")):
                inner = file.relative_to(path).as_posix()
                if file.is_file() and not _is_hidden(inner):
                    yield from _walk(file, f"{name}/{_readable(inner)}", True, read_once)
        elif name.lower().endswith(".zip"):
            yield from _unpack(name, path.stat().st_size, _zip_members(path, name), read_once)
        elif name.lower().endswith(_TAR_SUFFIXES):
            yield from _unpack(name, path.stat().st_size, _tar_members(path), read_once)
        else:
            path.stat()
            yield Source.from_path(path, name, packed)


def table_sources(
    files: Iterable[NamedPath], suffixes: tuple[str, ...], passed_over: list[str] | None = None
) -> Iterator[Source]:
    """Yield the files given, and those with these suffixes in the folders and archives given."""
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
        check_expansion(name, path.stat().st_size, sum(member.file_size for member in archive.infolist()))
        for member, inner in zip(archive.infolist(), _zip_names(archive.infolist()), strict=True):
            if not inner.endswith("/"):
                yield inner, member.file_size, partial(opened, member)


def _zip_names(members: list[zipfile.ZipInfo]) -> list[str]:
    """Return the members' names. zipfile assumes CP437, but macOS and Windows write other encodings."""
    unmarked = [member.orig_filename for member in members if not member.flag_bits & _UTF8_NAME]
    meant: dict[str, str] = {}
    with suppress(ValueError):
        text = _decode_names("\n".join(unmarked).encode("cp437"))
        meant = dict(zip(unmarked, text.split("\n"), strict=True))
    names = (
        member.filename if member.flag_bits & _UTF8_NAME else meant.get(member.orig_filename, member.filename)
        for member in members
    )
    return [_readable(name.replace("\\", "/")) for name in names]


def _readable(name: str) -> str:
    """Return a name as composed Unicode. macOS splits が in two, and Windows names may not be UTF-8."""
    try:
        name.encode()
    except UnicodeEncodeError:
        data = os.fsencode(name) if os.name == "posix" else name.encode(errors="replace")
        name = data.decode(errors="replace")
        with suppress(ValueError):
            name = _decode_names(data)
    return unicodedata.normalize("NFC", name)


def _decode_names(data: bytes) -> str:
    """Take the likeliest encoding, since names are too short ever to be sure of."""
    likely = [] if is_utf8([data]) else decoding.guess(data, _NAME_ENCODINGS).encodings
    return data.decode(likely[0] if likely else "utf-8")


def _tar_members(path: Path) -> Members:
    with tarfile.open(path) as archive:
        for member in archive:
            if member.isfile():
                yield (
                    _readable(member.name),
                    member.size,
                    cast("Opener", partial(archive.extractfile, member)),
                )


def _unpack(archive: str, packed: int, members: Members, read_once: bool) -> Iterator[Source]:
    """Yield an archive's members. None is written under its own name, which could lead anywhere."""
    unpacked = 0
    for count, (inner, size, opener) in enumerate(members, 1):
        unpacked += size
        check_expansion(archive, packed, unpacked)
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
        elif read_once:
            yield Source(name, opener, packed=True)
        else:  # Readers open a file more than once, and going back in a tar file unpacks it all again.
            with tempfile.TemporaryDirectory() as folder:
                copy = Path(folder, "member")
                with opener() as stream, copy.open("wb") as target:
                    shutil.copyfileobj(stream, target)
                yield Source.from_path(copy, name, packed=True)
