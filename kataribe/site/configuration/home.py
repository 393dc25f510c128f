"""The data folder and what a first run puts into it."""

import os
import zlib
from contextlib import suppress
from pathlib import Path

import platformdirs
from django.core.exceptions import ImproperlyConfigured

from kataribe.core.files.atomic_writes import written_whole


def data_folder() -> Path:
    chosen = os.environ.get("KATARIBE_HOME") or platformdirs.user_data_dir("kataribe", appauthor=False)
    return Path(chosen).expanduser().resolve()


def made() -> Path:
    folder = data_folder()
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError as error:
        raise unusable(folder, error) from error
    return folder


def unusable(folder: Path, error: OSError) -> ImproperlyConfigured:
    return ImproperlyConfigured(
        f"The data folder {folder} cannot be used ({error.strerror}). Check KATARIBE_HOME."
    )


def compiled_locale(catalogues: Path, home: Path) -> Path:
    """Compile translations on first use, so that no way of installing needs gettext."""
    sources = {path.relative_to(catalogues): path for path in sorted(catalogues.glob("*/LC_MESSAGES/*.po"))}
    version = zlib.crc32(b"".join(path.read_bytes() for path in sources.values()))
    folder = home / "cache" / f"locale-{version:08x}"
    for name, path in sources.items():
        target = (folder / name).with_suffix(".mo")
        if not target.exists():
            import polib

            with suppress(OSError):  # A folder that is full or read-only must still be backed up.
                target.parent.mkdir(parents=True, exist_ok=True)
                with written_whole(target) as file:
                    file.write(polib.pofile(str(path)).to_binary())
    return folder
