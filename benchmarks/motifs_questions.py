"""The questions and the printed index in a large archive.

    python benchmarks/motifs_questions.py DATA/motifs --tales 40000 [--printing]

It fills the database that KATARIBE_HOME or DATABASE_URL names, if that has no tales. The texts are those of
archive/train.jsonl, repeated. Each tale gets a simulated type, most of that type's motifs and a few others,
with passages. Of those labels 3% are doubtful and 1% disputed, and each tale has five rejections.
"""

import argparse
import json
import os
import random
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from functools import partial
from itertools import accumulate, cycle, islice
from pathlib import Path
from statistics import median
from typing import Any

import psutil

sys.path.insert(0, str(Path(__file__).resolve().parent.parent))

PAGES = """
questions/tales/ questions/tales/?all_of=D,K&none_of=F&page=9 questions/tales/?genre=genre+1&date=1950s
questions/story-order/ questions/story-order/?all_of=K questions/variants/ questions/counts/
questions/counts/?by=narrator questions/counts/?by=date:year&of=chapters questions/counts/?by=place&of=types
questions/pairs/ questions/pairs/?motif=K tales/2/read/ printed-index/ questions/tales/?search=glass+slipper
"""
_DECISION = (
    "tale motif verdict start end quote doubtful reviewer origin in_translation settles current decided"
)


def skewed(chance: random.Random, items: list[str]) -> Iterator[str]:
    """Draw items for ever, the first ones much more often than the rest."""
    weights = list(accumulate(1 / (rank + 10) for rank in range(len(items))))
    while True:
        yield from chance.choices(items, cum_weights=weights, k=1000)


def fill(data: Path, size: int) -> None:
    from django.core.management import call_command
    from django.db import connection, transaction
    from django.utils import timezone

    from kataribe.core.db.bulk import insert
    from kataribe.core.db.sql import stamp
    from kataribe.core.files.table_writing import batched
    from motifs.catalogue import entries
    from motifs.models import Collection, Decision, Label, Tale
    from motifs.tales import fields

    call_command("import_tmi", str(data / "tmi-cleaned.txt"), str(data / "tmi-index.txt"))
    call_command("import_types", str(data / "atu_df.csv"))
    chance, catalogue, now = random.Random(0), entries.current(), stamp(timezone.now())
    index, rows = catalogue.index, (data / "archive" / "train.jsonl").read_bytes().splitlines()
    types = skewed(chance, sorted(catalogue.plots, key=lambda code: -catalogue.plots[code].traditions))
    others = skewed(chance, chance.sample([code for code in index.captions if index.has_motif(code)], 6000))
    collections = [Collection.objects.create(name=f"Collection {number}") for number in range(12)]
    for batch in batched(enumerate(islice(cycle(map(json.loads, rows)), size), 1), 1000):
        tales = [
            Tale(
                collection=chance.choice(collections),
                identifier=str(number),
                title=f"Tale {number}",
                text=row["text"],
                language="en",
                place=f"Place {chance.randrange(1500)}",
                narrator=f"Narrator {chance.randrange(5000)}",
                collector=f"Collector {chance.randrange(80)}",
                date=f"{chance.randrange(1880, 2000)}-{chance.randrange(1, 13):02}",
                genre=f"Genre {chance.randrange(8)}",
                restricted=chance.random() < 0.02,
            )
            for number, row in batch
        ]
        with transaction.atomic():
            fields.save(tales)
            labels, made = [], []
            for tale, kind in zip(tales, types, strict=False):
                cited = [code for code in catalogue.plots[kind].all_motifs if index.has_motif(code)][:12]
                states = dict.fromkeys(islice(others, 5), "rejected")
                for code in [kind, *(each for each in cited if chance.random() < 0.7), *islice(others, 4)]:
                    states[code] = "disputed" if chance.random() < 0.01 else "accepted"
                for code, state in states.items():
                    start = chance.randrange(len(tale.text))
                    quote = "" if state == "rejected" or code == kind else tale.text[start : start + 120]
                    place = (start, start + len(quote)) if quote else (0, 0)
                    doubtful = state == "accepted" and chance.random() < 0.03
                    verdict = "reject" if state == "rejected" else "accept"
                    rest = "simulated", "manual", False, False, True, now
                    made.append((tale.pk, code, verdict, *place, quote, doubtful, *rest))
                    labels.append((tale.pk, code, state))
            insert(Label, ["tale", "motif", "state"], labels)
            insert(Decision, _DECISION.split(), made)
    if connection.vendor == "postgresql":
        connection.cursor().execute("VACUUM ANALYZE")  # As the server would by itself within a minute.


def cpu_clock() -> Callable[[], float]:
    """Return a clock of this process's CPU time with that of its PostgreSQL backend, on this machine."""
    from django.db import connection

    if connection.vendor == "sqlite":
        return time.process_time
    connection.cursor().execute("SET max_parallel_workers_per_gather = 0")  # Their time would be missed.
    backend = psutil.Process(connection.connection.info.backend_pid)
    return lambda: time.process_time() + sum(backend.cpu_times()[:2])


def measure(name: str, work: Callable[[], Any], runs: int, before: Callable[[], Any] = list) -> None:
    """Print the median of several runs."""
    from django.db import connection

    times, queries, clock = [], [], cpu_clock()
    with connection.execute_wrapper(lambda run, sql, *rest: queries.append(sql) or run(sql, *rest)):
        for _ in range(runs):
            before()
            queries.clear()
            started = time.perf_counter(), clock()
            assert getattr(work(), "status_code", 200) == 200, name
            times.append((time.perf_counter() - started[0], clock() - started[1]))
    wall, cpu = (1000 * median(each) for each in zip(*times, strict=True))
    print(f"{name:62}{wall:7.0f} ms{cpu:7.0f} CPU ms{len(queries):4} queries", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--tales", type=int, default=40_000)
    parser.add_argument("--printing", action="store_true", help="also time export_index")
    options = parser.parse_args()
    os.environ["DJANGO_SETTINGS_MODULE"] = "kataribe.site.settings"
    import django

    django.setup()
    from django.core.management import call_command
    from django.test import Client

    from kataribe.core.models import User
    from motifs.models import Label, Tale
    from motifs.review import decisions

    call_command("migrate", verbosity=0)
    if not Tale.objects.exists():
        fill(options.data, options.tales)
    accepted = Label.objects.filter(state="accepted")
    print(f"{accepted.count():,} accepted labels with {accepted.values('motif').distinct().count():,} codes")
    for role, pages in ("folklorist", PAGES.split()), ("reader", PAGES.split()[:3]):
        client = Client(HTTP_HOST="localhost")
        client.force_login(User.objects.get_or_create(username=f"benchmark-{role}", role=role)[0])
        client.get("/account/")  # Django's own start is not counted.
        measure(f"{role}: the first question", partial(client.get, "/motifs/questions/tales/"), runs=1)
        for page in pages:
            measure(f"{role}: {page}", partial(client.get, f"/motifs/{page}"), runs=7)
    decide = partial(decisions.decide, 2, "simulated", "K1021", "accept")
    measure("pairs, just after a decision", partial(client.get, "/motifs/questions/pairs/"), 7, decide)
    with tempfile.TemporaryDirectory() as folder:
        for name in ("index.html", "index.docx", "index.zip") if options.printing else ():
            measure(name, partial(call_command, "export_index", "-o", f"{folder}/{name}"), runs=1)


if __name__ == "__main__":
    main()
