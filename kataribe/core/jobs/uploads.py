"""Uploaded files, kept until their job ends. A job given `uploads=` is called with `files=`."""

import secrets
import time
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.files.uploadedfile import UploadedFile

from kataribe.core.sources import NamedPath


def path_of(stored: str) -> Path:
    return settings.KATARIBE_HOME / "uploads" / stored


def keep(files: Iterable["UploadedFile[bytes]"]) -> list[tuple[str, str]]:
    for old in path_of("").glob("*"):  # Left by a preview that nobody confirmed.
        with suppress(FileNotFoundError):
            if old.stat().st_mtime < time.time() - 7 * 24 * 3600:
                old.unlink()
    names = []
    for file in files:
        stored = secrets.token_hex(16)
        path_of(stored).parent.mkdir(exist_ok=True)
        with path_of(stored).open("wb") as target:
            target.writelines(file.chunks())
        names.append((stored, str(file.name)))
    return names


def opened(arguments: dict[str, Any]) -> dict[str, Any]:
    arguments = dict(arguments)
    if names := arguments.pop("uploads", None):
        arguments["files"] = [NamedPath(path_of(stored), name) for stored, name in names]
    return arguments


def discard(arguments: dict[str, Any]) -> None:
    for stored, _ in arguments.get("uploads", ()):
        path_of(stored).unlink(missing_ok=True)
