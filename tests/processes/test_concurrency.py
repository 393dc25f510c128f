"""Workers racing through two web servers that share one database."""

import random
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.support.processes import eventually


@pytest.mark.parametrize(
    ("people", "lease_seconds", "walk_away", "dawdle"),
    [(16, 300, 0, 0), (16, 1, 5, 0), (10, 0.4, 0, 0.3)],
    ids=["sixteen-workers", "three-in-ten-walk-away", "exactly-ten-with-expiring-leases"],
)
def test_eight_tasks_get_exactly_eighty_answers(any_installation, people, lease_seconds, walk_away, dawdle):
    site = any_installation
    site.env["KATARIBE_LEASE_SECONDS"] = str(lease_seconds)
    site.sentences()
    invite = site.publish(features="joy,pain", answers=10)
    servers = [site.serve(), site.serve()]
    workers = [servers[number % 2].worker(invite) for number in range(people)]
    for worker in workers[:walk_away]:
        worker.answer(worker.lease()["questions"][:1])

    def work(number):
        chance, worker = random.Random(number), workers[number]
        deadline = time.monotonic() + 120
        while (lease := worker.lease())["state"] != "done":
            assert time.monotonic() < deadline
            if lease["state"] == "wait":
                time.sleep(0.1)
            elif chance.random() < dawdle:
                time.sleep(2 * lease_seconds)
            worker.answer(lease["questions"][:1])

    with ThreadPoolExecutor(people) as pool:
        list(pool.map(work, range(walk_away, people)))

    answers = site.table("export_answers", "c")
    counted = [row for row in answers if row["counted"] == "yes"]
    assert list(Counter(row["task"] for row in counted).values()) == [10] * 8
    assert len({(row["task"], row["worker"]) for row in answers}) == len(answers)
    if not walk_away:
        assert len(answers) == 80
    eventually(lambda: site.attempt("export_dictionary", "-o", site.file("")).returncode == 0)
    assert [row["answers"] for row in site.table("export_dictionary")] == ["10"] * 8
