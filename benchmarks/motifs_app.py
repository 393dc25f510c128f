"""Time the motif app's imports, pages and API over the full index, in a scratch installation.

    python benchmarks/motifs_app.py DATA/motifs --tales 2000 [--models FOLDER]

The tales are those of archive/train.jsonl, repeated; one in twenty keeps its labels. Motifs are suggested for
`--suggest` of them, and the others get copies of those suggestions, so that pages meet tables of full size.
"""

import argparse
import json
import os
import resource
import shutil
import statistics
import sys
import tempfile
import time
from collections.abc import Callable
from itertools import cycle, islice
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parent.parent))

QUERIES = ["a", "t", "the", "magic r", "wolf tail ice", "transformation to", "K", "k 1021", "D1", "zzz"]
PASSAGE = "The fox told the bear to hang his tail through a hole in the ice, and there it froze fast."


def once(name: str, work: Callable[[], object]) -> None:
    started = time.process_time()
    work()
    print(f"{name:44}{time.process_time() - started:8.2f} CPU s", flush=True)


def repeated(name: str, request: Callable[[], object]) -> None:
    from django.db import connection
    from django.test.utils import CaptureQueriesContext

    times = []
    for _ in range(6):
        with CaptureQueriesContext(connection) as queries:
            started = time.process_time()
            assert getattr(request(), "status_code", 0) == 200, name
            times.append(1000 * (time.process_time() - started))
    usual = statistics.median(times[1:])
    print(f"{name:44}{usual:8.1f} CPU ms {len(queries):3} queries (first {times[0]:.0f} ms)")


def write_tales(source: Path, target: Path, count: int) -> None:
    rows = [json.loads(line) for line in source.read_bytes().splitlines()]
    with target.open("w") as file:
        for number, row in enumerate(islice(cycle(rows), count)):
            text = f"Tale {number}. {row['text']}"
            motifs = row["motifs"] if number % 20 == 0 else []
            tale = {"id": number, "collection": "AB"[2 * number // count], "language": "en", "motifs": motifs}
            file.write(json.dumps({**tale, "text": text}) + "\n")


def copy_suggestions() -> None:
    from django.db import transaction

    from kataribe.core.database import insert
    from motifs.models import Suggestion, Tale

    given = Tale.objects.exclude(suggested=None)
    models = [list(tale.suggestions.values_list("motif", "rank", "score")) for tale in given]
    others = list(Tale.objects.filter(suggested=None).values_list("pk", flat=True))
    fields = ["tale", "motif", "rank", "score", "start", "end", "in_translation", "neighbours"]
    rows = ((pk, *row, 0, 4, False, "[]") for pk, some in zip(others, cycle(models)) for row in some)
    with transaction.atomic():
        insert(Suggestion, fields, rows)
        Tale.objects.filter(suggested=None).update(suggested=given[0].suggested)


def measure(data: Path, home: Path, count: int, suggest: int) -> None:
    from django.core.management import call_command
    from django.test import Client

    from kataribe.core.models import User
    from motifs.suggestions import runs

    def command(*arguments: object) -> None:
        once(str(arguments[0]), lambda: call_command(*map(str, arguments), stdout=sys.stderr))

    call_command("migrate", verbosity=0)
    write_tales(data / "archive" / "train.jsonl", home / "tales.jsonl", count)
    command("import_tmi", data / "tmi-cleaned.txt", data / "tmi-index.txt")
    command("import_tales", home / "tales.jsonl")
    once("suggest, 1 tale (loading and fitting)", lambda: runs.suggest(tale_ids=[2], download=False))
    once(f"suggest, {suggest} tales", lambda: runs.suggest(tale_ids=range(1, suggest + 1), download=False))
    copy_suggestions()
    command("export_suggestions", "-o", home / "suggestions.csv")
    command("export_labels", "-o", home / "labels.csv")

    client = Client(HTTP_HOST="localhost")
    client.force_login(User.objects.create_user("reviewer", role="folklorist"))
    pages = [
        "",
        "?order=teaches",
        "?search=glass+slipper",
        "?show=all&motif=K",
        "tales/2/",
        "index/",
        "index/K/",
    ]
    for page in [*pages, "labels/", "agreement/"]:
        repeated(f"/motifs/{page}", lambda page=page: client.get(f"/motifs/{page}"))
    api, json_type = "/api/v1/motifs/", "application/json"
    for query in QUERIES:
        repeated(f"search {query}", lambda query=query: client.get(f"{api}index/search/", {"search": query}))
    passages = (f"{PASSAGE} {number}" for number in range(100))  # No two alike, or a cache would answer.
    repeated("passage search", lambda: client.post(f"{api}index/match/", {"text": next(passages)}, json_type))
    decision = {"motif": "K1021", "verdict": "accept", "end": 4}
    repeated("decide", lambda: client.post(f"{api}tales/2/decide/", decision, json_type))
    once("refit", runs.refit)
    print(f"Peak memory: {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss >> 10} MB")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--tales", type=int, default=2000)
    parser.add_argument("--suggest", type=int, default=50)
    parser.add_argument("--models", type=Path, help="the models folder of an installation; it is copied")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as home:
        if options.models:
            shutil.copytree(options.models, Path(home, "models"))
        os.environ.pop("DATABASE_URL", None)
        os.environ.update(KATARIBE_HOME=home, DJANGO_SETTINGS_MODULE="kataribe.site.settings")
        import django

        django.setup()
        measure(options.data, Path(home), options.tales, options.suggest)


if __name__ == "__main__":
    main()
