"""The motif app where it is slowest: just after a start, and once every tale has been reviewed twice.

    python benchmarks/motifs_app.py DATA/motifs --tales 1500 [--models FOLDER]

The tales are those of archive/train.jsonl, repeated. Each has 20 made-up suggestions, on every one of which
two simulated reviewers have decided. Each part runs in a process of its own.
"""

import argparse
import json
import os
import random
import resource
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from itertools import cycle, islice
from pathlib import Path
from typing import Any

sys.path.insert(0, str(Path(__file__).resolve().parent.parent))

API = "/api/v1/motifs/"
PAGES = (
    "? ?search=glass+slipper ?show=all&motif=K tales/2/ index/ index/K/ index/?search=t labels/ agreement/"
)
PASSAGE = "The fox told the bear to hang his tail through a hole in the ice, and there it froze fast."


def timed(name: str, work: Callable[[], Any], clock: Callable[[], float] = time.thread_time) -> Any:
    from django.db import connection

    queries: list[str] = []
    with connection.execute_wrapper(lambda run, sql, *rest: queries.append(sql) or run(sql, *rest)):
        started = clock()
        result = work()
    assert getattr(result, "status_code", 200) < 400, name
    print(f"{name:48}{1000 * (clock() - started):8.0f} CPU ms {len(queries):6} queries", flush=True)
    return result


def command(*arguments: object) -> None:
    from django.core.management import call_command

    timed(str(arguments[0]), lambda: call_command(*map(str, arguments), stdout=sys.stderr))


def importing(options: argparse.Namespace, home: Path) -> None:
    from django.core.management import call_command

    call_command("migrate", verbosity=0)
    rows = [json.loads(line) for line in (options.data / "archive" / "train.jsonl").read_bytes().splitlines()]
    with (home / "tales.jsonl").open("w") as file:
        for number, row in enumerate(islice(cycle(rows), options.tales)):
            tale = {"id": number, "collection": "AB"[number % 2], "text": f"Tale {number}. {row['text']}"}
            file.write(json.dumps(tale) + "\n")
    command("import_tmi", options.data / "tmi-cleaned.txt", options.data / "tmi-index.txt")
    command("import_tales", home / "tales.jsonl")
    size, peak = (home / "tales.jsonl").stat().st_size, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    print(f"Peak memory: {peak >> 10} MB, for a file of {size >> 20} MB")


def reviewing(options: argparse.Namespace, home: Path) -> None:
    from django.db import transaction
    from django.utils import timezone

    from kataribe.core.db.bulk import insert
    from motifs.models import Motif, Suggestion, Tale

    chance = random.Random(0)
    codes = chance.sample(list(Motif.objects.filter(code__contains=".").values_list("code", flat=True)), 3000)
    tales = {tale: chance.sample(codes, 20) for tale in Tale.objects.values_list("pk", "identifier")}
    fields = ["tale", "motif", "rank", "score", "start", "end", "in_translation", "neighbours"]
    with transaction.atomic(), (home / "decisions.csv").open("w") as file:
        Tale.objects.update(suggested=timezone.now(), method="hybrid")
        file.write("tale,motif,reviewer,verdict,origin\n")
        for (pk, name), some in tales.items():
            insert(
                Suggestion, fields, [(pk, code, n, 0, 0, 4, False, "[]") for n, code in enumerate(some, 1)]
            )
            for reviewer in ("first", "second"):
                for rank, code in enumerate(some):
                    verdict = "accept" if (rank < 4) != (chance.random() < 0.05) else "reject"
                    file.write(f"{name},{code},{reviewer},{verdict},suggestion\n")
    command("import_labels", home / "decisions.csv")
    command("export_labels", "--all", "-o", home / "decisions.csv")
    command("export_suggestions", "-o", home / "suggestions.csv")


def serving(options: argparse.Namespace, home: Path) -> None:
    from django.test import Client

    from kataribe.core.models import User

    client = Client(HTTP_HOST="localhost")
    client.force_login(User.objects.create_user("first", role="folklorist"))
    client.get("/jobs/")  # Django's own start is not this app's.

    def post(path: str, **body: object) -> Any:
        return client.post(API + path, body, "application/json")

    for turn in ("first", "again"):
        for page in PAGES.split():
            timed(f"{turn}: /motifs/{page}", lambda page=page: client.get(f"/motifs/{page}"))
    timed("a decision", lambda: post("tales/2/decide/", motif="K1021", verdict="accept"))
    timed("the first passage search, not waiting", lambda: post("index/match/", text="tale", wait=False))
    timed("its loading, in a thread", lambda: post("index/match/", text="a tale"), time.process_time)
    timed("a passage search", lambda: post("index/match/", text=PASSAGE))
    timed("a new local motif", lambda: post("index/", code="F51.101", caption="A rope of noodles."))
    timed("the next passage search", lambda: post("index/match/", text=f"{PASSAGE}!", wait=False))
    post("index/match/", text="a tale")
    timed("deleting half of the tales by the API", lambda: client.delete(f"{API}collections/1/"))


PARTS = {part.__name__: part for part in (importing, reviewing, serving)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--tales", type=int, default=1500)
    parser.add_argument("--models", type=Path, help="the models folder of an installation; it is copied")
    parser.add_argument("--part", choices=PARTS, help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.part:
        import django

        django.setup()
        PARTS[options.part](options, Path(os.environ["KATARIBE_HOME"]))
        return
    with tempfile.TemporaryDirectory() as home:
        if options.models:
            shutil.copytree(options.models, Path(home, "models"))
        os.environ.pop("DATABASE_URL", None)
        os.environ.update(KATARIBE_HOME=home, DJANGO_SETTINGS_MODULE="kataribe.site.settings")
        for part in PARTS:
            subprocess.run([sys.executable, *sys.argv, "--part", part], check=True)


if __name__ == "__main__":
    main()
