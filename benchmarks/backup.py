"""How long a backup and a restore take, in how much memory, and how long a writer waits meanwhile.

python -m benchmarks.backup [ROWS]: on SQLite in a temporary folder, with made-up rows of the audit log.
"""

import os
import sqlite3
import subprocess
import sys
import tempfile
import time
from contextlib import closing
from pathlib import Path

_FILL = """WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < ?)
INSERT INTO core_auditevent (time, actor, action, subject, person)
SELECT datetime('now'), 'a', 'b', hex(randomblob(20)), '' FROM n"""


def start(home: Path, *arguments: object) -> int:
    env = {name: value for name, value in os.environ.items() if name != "DATABASE_URL"}
    command = [sys.executable, "-m", "kataribe", *map(str, arguments)]
    quiet = [(os.POSIX_SPAWN_OPEN, 1, os.devnull, os.O_WRONLY, 0)]
    return os.posix_spawn(sys.executable, command, env | {"KATARIBE_HOME": str(home)}, file_actions=quiet)


def report(name: str, pid: int, writer: sqlite3.Connection | None = None) -> None:
    waits = []
    while not (ended := os.wait4(pid, os.WNOHANG))[0]:
        if writer:
            began = time.monotonic()
            writer.execute(_FILL, [1])
            waits.append(time.monotonic() - began)
        time.sleep(0.02)
    if ended[1]:
        raise subprocess.SubprocessError(f"{name} failed")
    used = ended[2]
    print(f"{name}: {used.ru_utime + used.ru_stime:.1f} CPU s, {used.ru_maxrss / 1024:.0f} MB")
    if waits:
        print(f"  {len(waits)} writes meanwhile, the slowest {1000 * max(waits):.0f} ms")


def main(rows: int) -> None:
    with tempfile.TemporaryDirectory() as folder:
        home, file = Path(folder, "home"), Path(folder, "backup.zip")
        os.waitpid(start(home, "migrate"), 0)
        with closing(sqlite3.connect(home / "kataribe.sqlite3", timeout=30, isolation_level=None)) as writer:
            writer.execute(_FILL, [rows])
            report("backup", start(home, "backup", "-o", file), writer)
        report("restore", start(Path(folder, "other"), "restore", file))


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 2_500_000)
