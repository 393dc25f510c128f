"""Time `import_frames` on a plain UTF-8 text beside the parser alone, each in a process of its own.

python -m benchmarks.raw_import TEXT ja|en

The parser alone is given each paragraph, or in Japanese each sentence, and its results are thrown away.
"""

import argparse
import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path

from annotation.language import LANGUAGES, pipelines

_BETWEEN = {"ja": r"(?<=。)|\n", "en": r"\n\s*\n"}


def parse_only(text: Path, language: str) -> None:
    pieces = (" ".join(piece.split()) for piece in re.split(_BETWEEN[language], text.read_text("utf-8")))
    for _ in pipelines.load(language).pipe(filter(None, pieces), batch_size=64):
        pass


def measure(command: list[str], home: str) -> tuple[float, float]:
    """Return a command's CPU seconds and its peak memory in MB."""
    process = subprocess.Popen([sys.executable, *command], env={**os.environ, "KATARIBE_HOME": home})
    _, status, used = os.wait4(process.pid, 0)
    if status:
        raise SystemExit(f"{command} failed.")
    return used.ru_utime + used.ru_stime, used.ru_maxrss / 1024


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("text", type=Path)
    parser.add_argument("language", choices=LANGUAGES)
    parser.add_argument("--parse-only", action="store_true", help="be the parser's process")
    options = parser.parse_args()
    if options.parse_only:
        parse_only(options.text, options.language)
        return
    with tempfile.TemporaryDirectory() as home:
        measure(["manage.py", "migrate", "--verbosity", "0"], home)
        whole, memory = measure(["manage.py", "import_frames", str(options.text)], home)
        print(f"Import: {whole:.0f} CPU s, {memory:.0f} MB", flush=True)
        alone, memory = measure(["-m", "benchmarks.raw_import", *sys.argv[1:], "--parse-only"], home)
    print(f"Parser alone: {alone:.0f} CPU s, {memory:.0f} MB. Ratio: {whole / alone:.2f}")


if __name__ == "__main__":
    main()
