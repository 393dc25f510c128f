"""An installation of a given size, with simulated answers, for the benchmarks of the whole app."""

import math
from pathlib import Path

from tests.support.processes import Installation

FEATURES = "emotion,evaluation,sensation,contact,power"  # Fourteen, as in the paper.
_TASKS_A_SENTENCE = 28

# Each task gets ten different workers, of whom about eight in ten agree.
_ANSWERS = """
    WITH RECURSIVE n(i) AS (SELECT 0 UNION ALL SELECT i + 1 FROM n WHERE i < 9)
    INSERT INTO crowd_assignment (campaign_id, task_id, enrollment_id, state, label, answered_at)
    SELECT campaign_id, id, {first} + (id / 50 * 7 + i * 499) % 5000, 2,
           (id * 7919 / 13 + CASE WHEN (id * 31 + i * 17) % 97 < 20 THEN i % 3 + 1 ELSE 0 END) % 4,
           CURRENT_TIMESTAMP
    FROM crowd_task CROSS JOIN n WHERE id <= {last}
"""


def fill(tasks: int) -> None:
    """Answer the campaign's first tasks. This runs in a process of the installation."""
    from django.db import connection, transaction

    from annotation.campaigns.updates import update_campaign
    from crowd.models import Campaign, Enrollment, Task, Worker

    campaign = Campaign.objects.get()
    workers = Worker.objects.bulk_create([Worker(simulated=True) for _ in range(5000)])
    first = Enrollment.objects.bulk_create([Enrollment(campaign=campaign, worker=w) for w in workers])[0].pk
    last = campaign.tasks.order_by("pk")[tasks - 1].pk
    with transaction.atomic(), connection.cursor() as cursor:
        cursor.execute(_ANSWERS.format(first=first, last=last))
        Task.objects.filter(pk__lte=last).update(answered=10)
        Campaign.objects.update(next_update=None)
        campaign.snapshots.all().delete()
    if connection.vendor == "postgresql":
        connection.cursor().execute("VACUUM ANALYZE")
    update_campaign(campaign.pk)


def add_sentences(site: Installation, tasks: int) -> None:
    """To a new installation, enough for this many tasks."""
    site.run("migrate")
    numbers = range(math.ceil(tasks / _TASKS_A_SENTENCE))
    rows = (f"押{n % 900}す,ga,人{n},1,f{n}\n押{n % 900}す,wo,箱{n},1,f{n}\n" for n in numbers)
    site.sentences("verb,case,word,count,frame\n" + "".join(rows))


def build(
    folder: Path, tasks: int, answers: int, database_url: str = "", trusted: bool = True, lean: bool = False
) -> tuple[Installation, str]:
    """Returns it and its campaign's invitation. A folder that was built before is used again."""
    folder.mkdir(parents=True, exist_ok=True)
    site, invite = Installation(folder), folder / "invite"
    site.env.update({"DATABASE_URL": database_url} if database_url else {})
    if not invite.exists():
        add_sentences(site, tasks)
        published = site.publish(*["--lean"] * lean, features=FEATURES, answers=10, trusted=trusted)
        if answers:
            site.call(fill, answers // 10)
        invite.write_text(published)
    return site, invite.read_text()
