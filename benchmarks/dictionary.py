"""Time exploring and sharing on simulated releases, in a data folder of its own.

python -m benchmarks.dictionary [--sentences 9000]
"""

import argparse
import io
import os
import statistics
import tempfile
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import django
import numpy as np

from annotation import lexicon
from kataribe.core.exports import Export

CHANGES = ("increase", "decrease", "no_change", "not_applicable")
FEATURES = lexicon.FEATURES[:14]
COLUMNS = ("sentence", "frame", "case", "word", "feature", *CHANGES, "answers", "difficulty", "source")
PAGES = """
/dictionary/ /dictionary/2/ /dictionary/2/?page=4000 /dictionary/2/?search=動く12 /dictionary/2/?case=wo
/dictionary/2/?case=wo&feature=fear&change=increase&order=strongest /dictionary/2/?order=least-certain
/dictionary/2/?order=least-certain&page=2500
/dictionary/2/?case=wo&change=increase&order=strongest&page=100
/dictionary/2/events/ /dictionary/2/events/?case=wo&feature=fear&feature2=joy&change2=decrease
/dictionary/2/events/{event}/ /dictionary/2/coverage/ /dictionary/2/difference/ /dictionary/2/share/
/api/v1/releases/2/entries/ /api/v1/releases/2/events/?effect=wo:fear:increase
/api/v1/releases/2/events/{event}/similar/ /api/v1/releases/2/coverage/
/api/v1/releases/2/difference/?against=1
"""


def simulated_rows(sentences: int, seed: int) -> Iterator[tuple[object, ...]]:
    random = np.random.default_rng(seed)
    for number in range(sentences):
        for case, word in (("ga", "犬"), ("wo", "猫")):
            shares = random.dirichlet([0.1, 0.1, 0.4, 0.2], len(FEATURES))
            votes = random.multinomial(10, shares).tolist()
            for feature, four, counts in zip(FEATURES, shares.round(6).tolist(), votes, strict=True):
                head = f"犬が猫を動く{number}", f"動く{number}", case, word, feature
                yield *head, *four, 10, round(random.random(), 6), "simulated", *counts


def seconds(work: Callable[[], object]) -> float:
    started = time.process_time()
    work()
    return time.process_time() - started


def measure(folder: Path, sentences: int) -> None:
    from django.core.management import call_command
    from django.test import Client

    from annotation.dictionary import arrays
    from kataribe.core.models import User

    def command(*arguments: str) -> None:
        spent = seconds(partial(call_command, *arguments, stdout=io.StringIO(), stderr=io.StringIO()))
        print(f"{spent:7.2f} s   {' '.join(arguments)}")

    os.chdir(folder)
    call_command("migrate", verbosity=0)
    for seed in (1, 2):
        columns = (*COLUMNS, *(f"votes_{change}" for change in CHANGES))
        Export("", columns, simulated_rows(sentences, seed)).save(Path(f"{seed}.csv"))
        command("import_dictionary", f"{seed}.csv")
    for _ in range(2):
        command("import_dictionary", "--lexicon")
    for options in ("", "--layout wide", "--effect wo:fear:increase", "--against 1"):
        command("export_dictionary", "--release", "2", *options.split(), "-o", "out.csv")
    command("export_dictionary", "--release", "2", "-o", "out.zip")

    client = Client(headers={"Host": "localhost"})
    client.force_login(User.objects.create_superuser("benchmark"))
    event = client.get("/api/v1/releases/2/events/").json()["results"][0]["id"]
    print("   cold    warm (ms; cold is without the release's arrays in memory)")
    for path in PAGES.split():
        get = partial(client.get, path.format(event=event))
        assert get().status_code == 200, path
        arrays._load.cache_clear()
        cold, *warm = (1000 * seconds(get) for _ in range(6))
        print(f"{cold:7.0f} {statistics.median(warm):7.0f} {path}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sentences", type=int, default=9000, help="of 28 entries each")
    sentences = parser.parse_args().sentences
    with tempfile.TemporaryDirectory() as folder:
        os.environ.pop("DATABASE_URL", None)
        os.environ.update(KATARIBE_HOME=folder, DJANGO_SETTINGS_MODULE="kataribe.site.settings")
        django.setup()
        measure(Path(folder), sentences)


if __name__ == "__main__":
    main()
