"""What `start`, `test` and `setup` do on every system. It needs only the standard library of Python 3.8."""

from __future__ import annotations

import hashlib
import os
import shutil
import signal
import subprocess
import sys
from pathlib import Path
from typing import NoReturn

ROOT = Path(__file__).resolve().parent.parent
VENV = ROOT / ".venv"
WINDOWS = os.name == "nt"
PROGRAMS = VENV / ("Scripts" if WINDOWS else "bin")
PYTHON = PROGRAMS / ("python.exe" if WINDOWS else "python")
_VERSIONS = ("3.14", "3.13", "3.12", "3.11")
_IS_RECENT = "import sys; sys.exit(sys.version_info < (3, 11))"


def install(extras: str = "") -> None:
    """Make .venv and install the tested versions into it, again only when the requirements change."""
    if not PYTHON.exists():  # It is new, or the Python that it was made from is gone.
        _call(*_recent_python(), "-m", "venv", "--clear", VENV)
    elif not shutil.which("pip", path=PROGRAMS):
        _call(PYTHON, "-m", "ensurepip", "--default-pip")
    lists = [ROOT / name for name in ("requirements.txt", "constraints.txt", "pyproject.toml")]
    wanted = hashlib.sha256(b"".join(path.read_bytes() for path in lists)).hexdigest()
    stamps = [VENV / f"installed-{name or 'base'}" for name in ("", *extras.split(","))]
    if not all(stamp.exists() and stamp.read_text() == wanted for stamp in stamps):
        print("Installing into .venv; this takes a minute the first time.", file=sys.stderr, flush=True)
        pip = [
            str(PYTHON),
            "-m",
            "pip",
            "install",
            "--quiet",
            "--disable-pip-version-check",
            "--prefer-binary",
        ]
        pip += ["--editable", f".[{extras}]" if extras else "."]
        if subprocess.call([*pip, "--constraint", "constraints.txt"], cwd=ROOT):
            # Intel Macs and older systems have no builds of the newest releases.
            print("The tested versions could not be installed; trying others.", file=sys.stderr, flush=True)
            _call(*pip)
        for stamp in stamps:
            stamp.write_text(wanted)


def hand_over(*arguments: str | Path) -> NoReturn:
    """Run the environment's Python in this process's place."""
    command = [str(PYTHON), *map(str, arguments)]
    os.environ.setdefault("PYTHONUTF8", "1")  # Windows would use a code page for files and pipes.
    if not WINDOWS:
        os.execv(PYTHON, command)
    signal.signal(signal.SIGINT, lambda *_: None)  # Ctrl-C reaches the child too, and this process waits.
    sys.exit(subprocess.call(command))


def _recent_python() -> list[str]:
    named = [["py", f"-{version}"] if WINDOWS else [f"python{version}"] for version in _VERSIONS]
    for command in [[os.environ["PYTHON"]]] if os.environ.get("PYTHON") else [[sys.executable], *named]:
        check = [*command, "-c", _IS_RECENT]
        if shutil.which(command[0]) and not subprocess.run(check, capture_output=True).returncode:
            return command
    sys.exit("Kataribe needs Python 3.11 or later. Set PYTHON to its path.")


def _call(*command: str | Path) -> None:
    if subprocess.call(command, cwd=ROOT):
        sys.exit("Kataribe could not be installed. The message above says why.")
