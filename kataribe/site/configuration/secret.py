"""The secret key. Sign-ins and the hashes of erased ids depend on it, so every process needs the same.

KATARIBE_SECRET_KEY wins. Otherwise it is a file in the data folder, and a database server passes the key of
the machine that migrated it on to the others.
"""

import secrets
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

from kataribe.core.files.atomic_writes import written_whole
from kataribe.site.configuration.home import unusable

FILE = "secret-key"


def local(home: Path) -> str:
    try:
        if not (home / FILE).exists():
            from filelock import FileLock

            with FileLock(home / ".secret.lock"):  # Processes that start together must not each make one.
                if not (home / FILE).exists():
                    _save(home, secrets.token_urlsafe(50))
        return (home / FILE).read_text().strip()
    except OSError as error:
        raise unusable(home, error) from error


def shared(home: Path) -> str:
    from django.core.exceptions import ObjectDoesNotExist
    from django.db import Error

    with suppress(Error, ObjectDoesNotExist):
        return _fetched(home)
    return local(home)


@cache
def _fetched(home: Path) -> str:
    from kataribe.core.models import SharedKey

    key = SharedKey.objects.get().key
    with suppress(OSError):  # The copy only serves while the database is down.
        if not (home / FILE).exists() or key != local(home):
            _save(home, key)
    return key


def publish(**_: Any) -> None:
    """Put this machine's key into a database server that has none. It runs after every `migrate`."""
    from django.conf import settings
    from django.db import connection

    from kataribe.core.models import SharedKey

    if connection.vendor != "sqlite" and SharedKey._meta.db_table in connection.introspection.table_names():
        SharedKey.objects.get_or_create(pk=1, defaults={"key": local(settings.KATARIBE_HOME)})


def adopt(home: Path, key: str) -> None:
    """Take the key of a backup. The `migrate` that follows publishes it."""
    _save(home, key)
    _fetched.cache_clear()


def _save(home: Path, key: str) -> None:
    with written_whole(home / FILE) as file:
        file.write(key.encode())
