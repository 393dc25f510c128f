"""Get guesses from a real llama.cpp server on loopback. This shows only that the protocol works.

python -m benchmarks.chat_server FOLDER MODEL.gguf [--program llama-server]
"""

import argparse
import json
from collections import Counter
from contextlib import suppress
from pathlib import Path

import requests

from annotation.changes import CHANGES
from tests.support.processes import Installation, eventually, new_session
from tests.support.services import free_port

_KEY = "for this run only"


def is_up(address: str) -> bool:
    with suppress(requests.ConnectionError), new_session() as session:
        return session.get(f"{address}/health").ok
    return False


def check(site: Installation, program: str, model: Path) -> None:
    site.run("migrate")
    site.sentences("verb,case,word,count,language\npraise,ga,teacher,3,en\npraise,wo,pupil,3,en\n")
    site.publish("--lean", features="joy,pain,size")
    port = free_port()
    site.start("-m", model.resolve(), "--port", port, "--api-key", _KEY, "-t", 1, program=[program])
    eventually(lambda: is_up(f"http://127.0.0.1:{port}"))
    site.env.update(
        KATARIBE_CHAT_URL=f"http://127.0.0.1:{port}/v1", KATARIBE_CHAT_MODEL=model.stem, no_proxy="127.0.0.1"
    )
    refused = site.attempt("import_predictions", "c", "--chat")
    assert "401" in refused.stderr, refused.stderr
    print("Without the key:", refused.stderr.strip())
    site.env.update(KATARIBE_CHAT_KEY=_KEY)
    print("With it:", site.run("import_predictions", "c", "--chat").strip())
    guesses = [json.loads(row) for (row,) in site.query("SELECT probabilities FROM crowd_prediction")]
    assert len(guesses) == len(site.table("export_tasks", "c"))
    print(dict(Counter(CHANGES[guess.index(max(guess))] for guess in guesses)))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="a new one, for the installation")
    parser.add_argument("model", type=Path)
    parser.add_argument("--program", default="llama-server")
    options = parser.parse_args()
    options.folder.mkdir(parents=True)
    site = Installation(options.folder)
    try:
        check(site, options.program, options.model)
    finally:
        site.stop()


if __name__ == "__main__":
    main()
