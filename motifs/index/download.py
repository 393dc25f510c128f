"""Fetching Thompson's index from its public source."""

import hashlib
import os
from collections.abc import Callable, Iterator
from functools import partial
from http.client import HTTPException
from urllib.request import urlopen

from django.utils.translation import gettext

from kataribe.core.errors import InputError
from kataribe.core.jobs.progress import Progress
from kataribe.core.jobs.waiting import wait_for
from kataribe.core.sources import Source

COMMIT = "8b40400d7da5e370b7b40e4d028bdda1b43f841b"
PAGE = f"https://github.com/fbkarsdorp/tmi/tree/{COMMIT}/data"
FILES = {
    "tmi-cleaned.txt": "d4f5cf9008a516c2cb1d659577632616cd02d312def9663f8bf6b357575f071c",
    "tmi-index.txt": "c1e39ceaa8d84b89875bc4c40f6663776cf4568f4cd829ace26891599efc008d",
}
_FOLDER = f"https://raw.githubusercontent.com/fbkarsdorp/tmi/{COMMIT}/data"
_MAX_BYTES = 2**24


def fetch(progress: Progress) -> Iterator[Source]:
    folder = os.environ.get("KATARIBE_TMI_URL") or _FOLDER
    for done, (name, checksum) in enumerate(FILES.items()):
        report = partial(progress, gettext("Downloading the index"), done, len(FILES))
        yield checked(folder, name, checksum, report, _failure)


def checked(
    folder: str, name: str, checksum: str, report: Callable[[], None], failure: Callable[[object], InputError]
) -> Source:
    """Download a file that must have this SHA-256. `failure` words the error for a reason."""
    try:
        data = wait_for(partial(_read, f"{folder.rstrip('/')}/{name}"), report)
    except (OSError, HTTPException, ValueError) as error:
        raise failure(getattr(error, "reason", error)) from error
    if hashlib.sha256(data).hexdigest() != checksum:
        raise failure(gettext("{file} has the wrong checksum").format(file=name))
    return Source.from_bytes(name, data)


def _read(url: str) -> bytes:
    with urlopen(url, timeout=20) as reply:
        return bytes(reply.read(_MAX_BYTES))


def _failure(reason: object) -> InputError:
    return InputError(
        "The index could not be downloaded ({reason}). Get tmi-cleaned.txt and tmi-index.txt from {page} and"
        " upload them under Motifs → Index, or run `kataribe import_tmi tmi-cleaned.txt tmi-index.txt`.",
        reason=reason,
        page=PAGE,
    )
