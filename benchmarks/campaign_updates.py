"""The CPU time of a large campaign's updates, as a job worker runs them. Answers are simulated.

python -m benchmarks.campaign_updates FOLDER [--tasks N] [--lean]
"""

import argparse
import math
import statistics
import time
from pathlib import Path

from tests.support.processes import Installation

_TASKS_A_SENTENCE, _WORKERS, _NEW_ANSWERS, _ROUNDS = 94, 2000, 1000, 8
# Nine tasks in ten are answered. Few of them change, and one answer in twelve is at random.
_ANSWERS = f"""
    WITH RECURSIVE n(i) AS (SELECT 0 UNION ALL SELECT i + 1 FROM n WHERE i < 2)
    INSERT INTO crowd_assignment (campaign_id, task_id, enrollment_id, state, label, answered_at)
    SELECT campaign_id, id, 1 + (id / 94 * 7 + i * 499) % {_WORKERS}, 2,
           CASE WHEN (id * 31 + i * 17) % 97 < 8 THEN (id + i) % 4
                WHEN question_id % 5 < 2 THEN 3 WHEN (item_id + question_id) % 19 = 0 THEN 0 ELSE 2 END,
           CURRENT_TIMESTAMP
    FROM crowd_task CROSS JOIN n WHERE i < answered
"""


def fill() -> None:
    from django.db import connection, transaction
    from django.db.models import F

    from crowd.models import Campaign, Enrollment, Task, Worker

    campaign = Campaign.objects.get()
    workers = Worker.objects.bulk_create([Worker(simulated=True) for _ in range(_WORKERS)])
    Enrollment.objects.bulk_create([Enrollment(campaign=campaign, worker=worker) for worker in workers])
    each = 1 + F("pk") % 2 if campaign.lean else 3
    with transaction.atomic(), connection.cursor() as cursor:
        early = Task.objects.filter(pk__lte=0.9 * Task.objects.count())
        early.update(answered=each, quota=each, changed=campaign.changes + 1)
        cursor.execute(_ANSWERS)
        Campaign.objects.update(changes=F("changes") + 1)


def measure() -> list[str]:
    from django.test import Client

    from annotation.campaigns.updates import update_campaign
    from crowd.models import Campaign

    campaign, client = Campaign.objects.get(), Client(SERVER_NAME="localhost")

    def post(path: str, body: object, token: str = "") -> dict:
        headers = {"Authorization": f"Bearer {token}"} if token else {}
        return client.post(f"/api/v1/{path}/", body, "application/json", headers=headers).json()

    def answer_some() -> None:
        token, given = post(f"join/{campaign.invite}", {})["token"], 0
        while given < _NEW_ANSWERS:
            questions = post("work/lease", {}, token)["questions"]
            assert questions, "A worker had to wait."
            answers = [{"id": each["id"], "label": "no_change"} for each in questions]
            post("work/answers", {"answers": answers}, token)
            given += len(answers)

    def update() -> float:
        started = time.process_time()
        update_campaign(campaign.pk)
        return time.process_time() - started

    def summary(name: str, seconds: list[float]) -> str:
        middle = statistics.median(seconds)
        return f"{name}: {len(seconds)} updates, median {middle:.2f} CPU s, longest {max(seconds):.2f}"

    starting, steady = [update()], []
    while (now := Campaign.objects.get()).changes_seen < now.changes:
        starting.append(update())
    for _ in range(_ROUNDS):
        answer_some()
        steady.append(update())
    return [
        summary("Catching up in a new process", starting),
        summary(f"After {_NEW_ANSWERS:,} answers", steady),
        summary("With nothing new", [update()]),
    ]


def main() -> None:
    from benchmarks import campaign_updates  # The installation's process finds functions by this name.

    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="for the installation; used again if it is there")
    parser.add_argument("--tasks", type=int, default=1_000_000)
    parser.add_argument("--lean", action="store_true", help="a lean campaign, and not an adaptive one")
    options = parser.parse_args()
    is_new = not options.folder.exists()
    options.folder.mkdir(parents=True, exist_ok=True)
    site = Installation(options.folder)
    site.run("migrate")
    if is_new:
        numbers = range(math.ceil(options.tasks / _TASKS_A_SENTENCE))
        rows = (
            f"押{n % 300}す,ga,人{n % 1999},1,f{n}\n押{n % 300}す,wo,箱{n % 3001},1,f{n}\n" for n in numbers
        )
        site.sentences("verb,case,word,count,frame\n" + "".join(rows))
        way = "--lean" if options.lean else "--adaptive"
        site.run("create_campaign", "c", "--features", "all", "--skip-screening", "--trusted", way)
        site.call(campaign_updates.fill)
    print(*site.call(campaign_updates.measure), sep="\n")


if __name__ == "__main__":
    main()
