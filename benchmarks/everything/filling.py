"""What a scene needs that no command makes. It runs inside the installation."""

from datetime import timedelta
from pathlib import Path

import numpy as np
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection, transaction
from django.test import Client
from django.utils import timezone

from annotation.campaigns.updates import update_campaign
from crowd.models import Assignment, Campaign, Check, Enrollment, Report, Task, Terms, Visit, Worker
from crowd.recruiting import links
from crowd.recruiting.claims import Handed, ResultFile, store
from kataribe.core.db.bulk import insert
from kataribe.core.db.sql import stamp
from kataribe.core.jobs import runner
from kataribe.core.models import AuditEvent, Job, User
from motifs.index import storing

_VISIT = 60
_VISITS_A_WORKER = 8
_GOLD_A_WORKER = 20


def answers() -> None:
    """A simulated, paid crowd that has answered all but the last hundredth of the tasks."""
    random, campaign = np.random.default_rng(1), Campaign.objects.get()
    tasks = np.array(campaign.tasks.order_by("pk").values_list("pk", flat=True))
    blocks = tasks[: len(tasks) * 99 // 100 // _VISIT * _VISIT].reshape(-1, _VISIT)
    count = len(blocks) * campaign.quota // _VISITS_A_WORKER
    # A visit answers one block of tasks. Ids start at 1, since the tables are empty.
    visitors = np.concatenate([random.choice(count, campaign.quota, replace=False) for _ in blocks]) + 1
    connection.cursor().execute("PRAGMA cache_size = -1000000")
    with transaction.atomic():
        codes = _people(campaign, count, visitors, random)
        _answer(campaign, blocks, visitors, random)
        Task.objects.filter(pk__lte=blocks.max()).update(answered=campaign.quota)
        Campaign.objects.update(changes=2, next_update=None)
        Terms.objects.update(pay=100, currency="JPY", fee=10, budget=10**9, platform=Terms.Platform.LANCERS)
        reported = random.choice(blocks.size * campaign.quota, count // 2, replace=False).tolist()
        Report.objects.bulk_create(Report(assignment_id=pk + 1, campaign=campaign) for pk in reported)
        AuditEvent.objects.bulk_create(
            AuditEvent(actor="admin", action="Changed a role") for _ in range(count)
        )
    claims = [(f"person-{visitor}", code) for visitor, code in zip(visitors, codes, strict=True)]
    mistaken = [(person, code[:-1]) for person, code in claims[::200]]
    handed_in = claims[: len(claims) * 95 // 100] + mistaken + claims[::300]
    store(campaign, [ResultFile("", [Handed(*pair) for pair in handed_in])])
    links.make_single_use(campaign, min(count, 20_000))
    for name, role in ("admin", "admin"), ("second", "folklorist"), ("third", "annotator"):
        User.objects.create_user(name, role=role)
    update_campaign(campaign.pk)


def _people(campaign: Campaign, count: int, visitors: np.ndarray, random: np.random.Generator) -> list[str]:
    answered = np.bincount(visitors, minlength=count + 1)[1:] * _VISIT
    workers = Worker.objects.bulk_create(Worker(simulated=True) for _ in range(count))
    Enrollment.objects.bulk_create(
        Enrollment(campaign=campaign, worker=worker, language="ja", practised=True, answered=int(number))
        for worker, number in zip(workers, answered, strict=True)
    )
    visits, now = [], timezone.now()
    for visitor in visitors.tolist():
        started = now - timedelta(days=random.uniform(1, 30))
        ended = started + timedelta(seconds=random.uniform(300, 900))
        state = Visit.State.FINISHED if random.random() < 0.97 else Visit.State.ABANDONED
        times = {"started": started, "active": ended, "ended": ended}
        work = {"state": state, "length": _VISIT, "answered": _VISIT, "pay": 100}
        visits.append(Visit(campaign=campaign, enrollment_id=visitor, **work, **times))
    return [visit.code for visit in Visit.objects.bulk_create(visits, 1000)]


def _answer(
    campaign: Campaign, blocks: np.ndarray, visitors: np.ndarray, random: np.random.Generator
) -> None:
    care, now = random.uniform(0.55, 0.95, visitors.max() + 1), stamp(timezone.now())
    fields = ["campaign", "enrollment", "visit", "state", "label", "answered_at"]
    counted = int(Assignment.State.COUNTED)
    for number, block in enumerate(blocks):
        truth, rows = random.choice(4, _VISIT, p=[0.15, 0.1, 0.45, 0.3]), []
        for visit in range(number * campaign.quota, (number + 1) * campaign.quota):
            worker = int(visitors[visit])
            labels = np.where(random.random(_VISIT) < care[worker], truth, random.integers(4, size=_VISIT))
            given = zip(labels.tolist(), block.tolist(), strict=True)
            rows += [(campaign.pk, worker, visit + 1, counted, label, now, task) for label, task in given]
        insert(Assignment, [*fields, "task"], rows)
    asked = campaign.tasks.filter(pk__lte=blocks[0, -1]).values("question")
    gold = list(
        Check.objects.filter(kind="gold", language="ja", question__in=asked).values_list("label", "pk")
    )
    for worker, visit in zip(
        *(part.tolist() for part in np.unique(visitors, return_index=True)), strict=True
    ):
        seen = [gold[at] for at in random.choice(len(gold), _GOLD_A_WORKER, replace=False)]
        rows = [(campaign.pk, worker, visit + 1, counted, label, now, pk) for label, pk in seen]
        insert(Assignment, [*fields, "known"], rows)


def results() -> None:
    """Finished jobs for the pages that show one, and a local motif."""
    text = SimpleUploadedFile("text.txt", Path("text.txt").read_bytes())
    admin = Client(headers={"Host": "localhost"})
    admin.force_login(User.objects.get(username="admin"))
    for path, data in ("use/apply-file", {"file": text}), ("motifs/evaluation", {"methods": "bm25"}):
        runner.run(job := admin.post(f"/api/v1/{path}/", data).json()["id"])
        assert Job.objects.get(pk=job).state == "done", path
    storing.save_local("F51.901", "A ladder of arrows.", "")
