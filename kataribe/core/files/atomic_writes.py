"""Writing a file so that it is never seen half written, even on a full disk. No Django here."""

import errno
import os
import secrets
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import IO

from kataribe.core.errors import InputError


@contextmanager
def written_whole(path: Path, mode: int = 0o600) -> Iterator[IO[bytes]]:
    """Open a private draft that replaces the path at the end, unless there is an error."""
    draft = path.with_name(f".{secrets.token_hex(8)}.part")
    try:
        with open(draft, "xb", opener=partial(os.open, mode=mode)) as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def write_file(path: Path, content: Iterable[bytes]) -> None:
    """Write a file that a user asked for, and name it in any error."""
    try:
        # A pipe, a device or a link such as /dev/stdout must not be replaced.
        direct = path.is_symlink() or (path.exists() and not path.is_file())
        with path.open("wb") if direct else written_whole(path, 0o666) as file:
            file.writelines(content)
    except OSError as error:
        raise InputError(
            "The file cannot be written ({reason}).", source=str(path), reason=error.strerror
        ) from error


def is_disk_full(error: BaseException) -> bool:
    """Return whether the error says that the disk is full. SQLite calls a full quota a failed write."""
    cause = error.__cause__
    return (
        getattr(error, "errno", None) in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
        or getattr(cause, "sqlite_errorname", None) in ("SQLITE_FULL", "SQLITE_IOERR_WRITE")
        or getattr(cause, "sqlstate", None) == "53100"
    )
