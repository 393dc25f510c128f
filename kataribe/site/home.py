"""The data folder and what a first run puts into it."""

import os
import secrets
import tempfile
import zlib
from pathlib import Path

import platformdirs


def data_folder() -> Path:
    chosen = os.environ.get("KATARIBE_HOME") or platformdirs.user_data_dir("kataribe", appauthor=False)
    return Path(chosen).expanduser().resolve()


def secret_key(home: Path) -> str:
    path = home / "secret-key"
    if not path.exists():
        _write_whole(path, secrets.token_urlsafe(50).encode())
    return path.read_text().strip()


def compiled_locale(catalogues: Path, home: Path) -> Path:
    """Compile translations on first use, so that no way of installing needs gettext."""
    sources = {path.relative_to(catalogues): path for path in sorted(catalogues.glob("*/LC_MESSAGES/*.po"))}
    version = zlib.crc32(b"".join(path.read_bytes() for path in sources.values()))
    folder = home / "cache" / f"locale-{version:08x}"
    for name, path in sources.items():
        target = (folder / name).with_suffix(".mo")
        if not target.exists():
            import polib

            target.parent.mkdir(parents=True, exist_ok=True)
            _write_whole(target, polib.pofile(str(path)).to_binary())
    return folder


def _write_whole(path: Path, content: bytes) -> None:
    """Readable by the owner alone, and never seen half written."""
    with tempfile.NamedTemporaryFile(dir=path.parent, delete=False) as draft:
        draft.write(content)
        draft.flush()
        os.fsync(draft.fileno())
    Path(draft.name).replace(path)
