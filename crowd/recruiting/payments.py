"""What changes whom to pay: the codes handed in, an admin's refusal, and erasing a worker."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterator

from django.db import transaction
from django.utils.crypto import salted_hmac
from django.utils.translation import gettext_noop

from crowd import erasures
from crowd.models import Campaign, Claim, Enrollment, Visit, Worker
from crowd.models.people import new_pseudonym
from crowd.models.terms import CODE_PATTERN
from crowd.recruiting.ledger import claims_of
from kataribe.core import audit
from kataribe.core.sources import Source
from kataribe.core.tables import Column, read_table


def read_claims(source: Source, person: str, code: str) -> Iterator[tuple[str, str]]:
    """The platform's id and the code of each row, from the columns with these names."""
    for row in read_table(source, [Column(person), Column(code, may_be_empty=True)]):
        typed = unicodedata.normalize("NFKC", row[code]).upper()
        # People paste the words around a code too, or the codes of several visits.
        found = re.findall(CODE_PATTERN, typed) or [re.sub(r"[\s\-]", "", typed)[:200]]
        yield from ((row[person][:200], one) for one in dict.fromkeys(found))


def forget_claims(campaign: Campaign) -> None:
    claims_of(campaign).delete()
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
