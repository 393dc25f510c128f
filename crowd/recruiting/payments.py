"""Whom to pay. This is the only place where platform ids leave the database."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal

from django.db import transaction
from django.db.models import Q
from django.utils import timezone
from django.utils.crypto import salted_hmac
from django.utils.translation import gettext, gettext_noop

from crowd import erasures
from crowd.models import Campaign, Claim, Enrollment, Reason, Visit, Worker
from crowd.models.people import new_pseudonym
from crowd.models.terms import CODE_PATTERN
from crowd.recruiting.visits import IDLE
from kataribe.core import audit
from kataribe.core.database import scan
from kataribe.core.exports import Export
from kataribe.core.sources import Source
from kataribe.core.tables import Column, read_table


@dataclass
class Payment:
    person: str
    code: str
    decision: str
    reason: str = ""
    submission: str = ""
    worker: str = ""
    enrollment: int | None = None
    answers: int = 0
    amount: Decimal = Decimal(0)


def read_claims(source: Source, person: str, code: str) -> Iterator[tuple[str, str]]:
    """The platform's id and the code of each row, from the columns with these names."""
    for row in read_table(source, [Column(person), Column(code, may_be_empty=True)]):
        typed = unicodedata.normalize("NFKC", row[code]).upper()
        # People paste the words around a code too, or the codes of several visits.
        found = re.findall(CODE_PATTERN, typed) or [re.sub(r"[\s\-]", "", typed)[:200]]
        yield from ((row[person][:200], one) for one in dict.fromkeys(found))


def forget_claims(campaign: Campaign) -> None:
    campaign.claims.all().delete()
    audit.record(gettext_noop("Removed the uploaded codes"), campaign.name)


def store_claims(campaign: Campaign, claims: list[tuple[str, str]]) -> int:
    seen = Counter[tuple[str, str]]()
    rows, erased = [], erasures.among(campaign.pk, (person for person, _ in claims))
    for person, code in claims:
        seen[person, code] += 1
        key = salted_hmac(
            "crowd.claim", f"{person}\t{code}\t{seen[person, code]}", algorithm="sha256"
        ).hexdigest()
        rows.append(Claim(campaign=campaign, key=key, person="" if person in erased else person, code=code))
    with transaction.atomic():
        before = campaign.claims.count()
        Claim.objects.bulk_create(rows, batch_size=1000, ignore_conflicts=True)
        return campaign.claims.count() - before


def _by_code(campaign: Campaign) -> dict[str, Payment]:
    fields = (
        "code",
        "earned",
        "refused",
        "pay",
        "answered",
        "submission",
        "enrollment",
        "enrollment__stopped",
    )
    worker = ("enrollment__worker__name", "enrollment__worker__platform_id")
    unfinished, refusal = gettext("The visit was not finished."), gettext("An admin refused payment.")
    # Prolific's list has no codes to ask about, so a visit shows there once it is over or left.
    busy = Q(submission__gt="", ended=None, active__gt=timezone.now() - IDLE) & ~Visit.EARNED
    begun = campaign.visits.exclude(started=None).filter(~busy)
    found = {}
    for _, code, earned, refused, pay, answers, submission, enrollment, stopped, name, person in scan(
        begun.annotate(earned=Visit.EARNED), *fields, *worker
    ):
        payment = Payment(person.partition(":")[2], code, "refuse", "", submission, name, enrollment, answers)
        if refused or not earned:
            payment.reason = refusal if refused else unfinished
        else:  # Leaving a worker out of the data is no decision about their pay.
            payment.decision, payment.amount = "approve", pay
            payment.reason = str(Reason(stopped).label) if stopped else ""
        found[code] = payment
    return found


def payments(campaign: Campaign) -> list[Payment]:
    """A row for each claim, in the order of the files, and then for each visit that nobody claimed."""
    visits = _by_code(campaign)
    claims = list(scan(campaign.claims.all(), "person", "code"))
    uses = Counter(code for _, _, code in claims)
    names = defaultdict(set)
    for _, person, code in claims:
        if person and code in visits and uses[code] == 1:
            names[person].add(visits[code].worker)
    result, claimed = [], set()
    for _, person, code in claims:
        if code not in visits:
            result.append(Payment(person, code, "refuse", gettext("Wrong code: no visit has it.")))
        elif code in claimed:
            result.append(Payment(person, code, "refuse", gettext("Reused code: an earlier row has it.")))
        else:
            claimed.add(code)
            payment = visits[code]
            payment.person = person
            if uses[code] > 1:
                payment.reason += " " + gettext("A later row has this code too.")
            if len(names[person]) > 1:
                payment.reason += " " + gettext("This person worked under several names.")
            payment.reason = payment.reason.strip()
            result.append(payment)
    for code, payment in visits.items():
        if code not in claimed and (payment.submission or payment.decision == "approve"):
            if not payment.submission:
                payment.decision = "unclaimed"
            result.append(payment)
    return result


def export(campaign: Campaign) -> Export:
    currency = campaign.terms.currency
    rows = (
        (p.person, p.submission, p.decision, p.reason, str(p.amount), currency, p.code, p.worker, p.answers)
        for p in payments(campaign)
    )
    columns = [
        "platform_id",
        "submission",
        "decision",
        "reason",
        "amount",
        "currency",
        "code",
        "worker",
        "answers",
    ]
    return Export(f"{campaign.name}-payments", columns, rows)


def set_refused(visit: Visit, refused: bool) -> None:
    Visit.objects.filter(pk=visit.pk).update(refused=refused)
    action = gettext_noop("Refused payment") if refused else gettext_noop("Approved payment")
    audit.record(action, visit.campaign.name, visit.enrollment.worker.name)


@transaction.atomic
def erase(worker: Worker) -> None:
    """Forget who a worker is, in every campaign. Their answers stay, under a new pseudonym."""
    visits = Visit.objects.filter(enrollment__worker=worker)
    first_claims = Claim.objects.filter(code__in=visits.values("code")).order_by("-pk")
    claims = Claim.objects.filter(person__in=dict(first_claims.values_list("code", "person")).values())
    erasures.remember(erasures.NAMES, [worker.name])
    for campaign_id, person in claims.values_list("campaign", "person"):
        erasures.remember(campaign_id, [person])
    for campaign_id in worker.enrollments.values_list("campaign", flat=True):
        erasures.remember(campaign_id, [worker.platform_id.partition(":")[2]])
    claims.update(person="")
    visits.update(submission="")
    Enrollment.objects.filter(worker=worker).update(address="")
    name = new_pseudonym()
    audit.rename(worker.name, name)
    Worker.objects.filter(pk=worker.pk).update(name=name, platform_id="", digest="", user=None)
    audit.record(gettext_noop("Erased a worker's identity"), "", name)
