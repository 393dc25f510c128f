"""Uploaded files, kept until their job ends. A job given `uploads=` is called with `files=`."""

import secrets
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.files.uploadedfile import UploadedFile

from kataribe.core.sources import NamedPath


def _path(stored: str) -> Path:
    return settings.KATARIBE_HOME / "uploads" / stored


def keep(files: Iterable["UploadedFile[bytes]"]) -> list[tuple[str, str]]:
    names = []
    for file in files:
        stored = secrets.token_hex(16)
        _path(stored).parent.mkdir(exist_ok=True)
        with _path(stored).open("wb") as target:
            target.writelines(file.chunks())
        names.append((stored, str(file.name)))
    return names


def opened(arguments: dict[str, Any]) -> dict[str, Any]:
    arguments = dict(arguments)
    if names := arguments.pop("uploads", None):
        arguments["files"] = [NamedPath(_path(stored), name) for stored, name in names]
    return arguments


def discard(arguments: dict[str, Any]) -> None:
    for stored, _ in arguments.get("uploads", ()):
        _path(stored).unlink(missing_ok=True)
