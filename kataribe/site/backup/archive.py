"""The backup file: a zip that later releases must be able to open.

manifest.json    format, created, secret_key, migrations, and each table's columns and number of rows
tables/TABLE     lines of JSON, each a list of rows, with values as SQLite stores them and bytes in Base64
files/PATH       what the data folder held besides the database and caches
"""

import base64
import json
import zipfile
from collections.abc import Iterator, Sequence
from contextlib import suppress
from datetime import UTC, date, datetime, time
from decimal import Decimal
from pathlib import Path, PureWindowsPath
from typing import Any, TypedDict
from uuid import UUID

from kataribe.core.errors import InputError

FORMAT = 1
MARK = b"Kataribe backup"
MANIFEST, TABLES, FILES = "manifest.json", "tables/", "files/"

Rows = Sequence[Sequence[Any]]


class Contents(TypedDict):
    columns: list[str]
    rows: int


class Manifest(TypedDict):
    format: int
    created: str
    secret_key: str
    migrations: list[tuple[str, str]]
    tables: dict[str, Contents]


def line(rows: Rows) -> bytes:
    return json.dumps(rows, default=_plain, separators=(",", ":"), check_circular=False).encode() + b"\n"


def _plain(value: object) -> str:
    if isinstance(value, datetime):
        return str(value.astimezone(UTC).replace(tzinfo=None))
    if isinstance(value, bytes | memoryview):
        return base64.b64encode(value).decode()
    if isinstance(value, UUID):
        return value.hex
    if isinstance(value, Decimal | date | time):
        return str(value)
    raise TypeError(f"A backup cannot hold a {type(value).__name__}.")


def batches(archive: zipfile.ZipFile, table: str, binary: Sequence[int]) -> Iterator[Rows]:
    """Yield a table's rows in batches. Reading to the end checks the checksum."""
    with archive.open(TABLES + table) as member:
        for text in member:
            rows = json.loads(text)
            for place in binary:
                for row in rows:
                    row[place] = None if row[place] is None else base64.b64decode(row[place])
            yield rows


def manifest_of(archive: zipfile.ZipFile, name: str) -> Manifest:
    if MANIFEST not in archive.namelist():
        raise InputError("The file is not a Kataribe backup.", source=name)
    manifest: Manifest = json.loads(archive.read(MANIFEST))
    if manifest["format"] > FORMAT:
        raise too_new(name)
    if not (isinstance(manifest["secret_key"], str) and manifest["secret_key"]):
        raise ValueError("no secret key")
    manifest["migrations"] = [(app, migration) for app, migration in manifest["migrations"]]
    return manifest


def too_new(name: str) -> InputError:
    return InputError("A later version of Kataribe made this backup. Upgrade first.", source=name)


def files_of(archive: zipfile.ZipFile) -> Iterator[tuple[str, Path]]:
    """Yield the members that are files, with their places inside the data folder."""
    for member in archive.namelist():
        if member.startswith(FILES) and not member.endswith("/"):
            inner = member.removeprefix(FILES)
            strictest = PureWindowsPath(inner)  # Knows drives and both slashes.
            if strictest.anchor or ".." in strictest.parts:
                raise ValueError(f"{inner} is outside the data folder")
            yield member, Path(inner)


def is_backup(path: Path) -> bool:
    with suppress(OSError), path.open("rb") as file:
        file.seek(-len(MARK), 2)
        return file.read() == MARK
    return False
