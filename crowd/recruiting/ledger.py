"""The list of whom to pay. Its export is the only place where platform ids leave the database."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal
from operator import itemgetter
from typing import Any

from django.db.models import F, Q, QuerySet
from django.utils import timezone
from django.utils.translation import gettext, gettext_noop

from crowd.models import Campaign, Claim, Reason, Visit
from crowd.recruiting.visits import IDLE
from kataribe.core.exports import Export, batched
from kataribe.core.statements import fetch

_WRONG = gettext_noop("Wrong code: no visit has it.")
_REUSED = gettext_noop("Reused code: an earlier row has it.")
_AGAIN = gettext_noop("A later row has this code too.")
_ALIASES = gettext_noop("This person worked under several names.")

# The decision, the code, who handed it in (None if nobody did), what is odd about the claim,
# the enrolment and the pay. Plain tuples, since there is one for every visit.
_Line = tuple[str, str, str | None, tuple[str, ...], int, Any]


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


def _plain(rows: "QuerySet[Any, Any]") -> list[tuple[Any, ...]]:
    """Without the ORM's conversions, which would take longer than the query."""
    statement, values = rows.query.sql_with_params()
    return fetch(statement, *values)


def claims_of(campaign: Campaign) -> QuerySet[Claim]:
    """The sum keeps SQLite off the index of hashes, through which it would read the rows in random order."""
    return Claim.objects.alias(own=F("campaign") + 0).filter(own=campaign.pk)


class Ledger:
    """A line for each claim, in the order of the files, and then for each visit that nobody claimed.

    Deciding takes a few short columns of every visit. The rest is read only for the lines asked for.
    """

    def __init__(self, campaign: Campaign) -> None:
        self.campaign = campaign
        # Prolific's list has no codes to ask about, so a visit shows there once it is over or left.
        busy = Q(submission__gt="", ended=None, active__gt=timezone.now() - IDLE) & ~Visit.EARNED
        begun = campaign.visits.exclude(started=None).filter(~busy).order_by("pk")
        begun = begun.annotate(payable=Visit.EARNED & Q(refused=False), named=Q(submission__gt=""))
        visits = _plain(begun.values_list("code", "enrollment", "payable", "named", "pay"))
        self._visits = {visit[0]: visit for visit in visits}
        unclaimed = dict(self._visits)
        self.lines = self._claimed(unclaimed)
        self.lines += [
            (("approve" if payable else "refuse") if named else "unclaimed", code, None, (), enrollment, pay)
            for code, enrollment, payable, named, pay in unclaimed.values()
            if named or payable
        ]

    def _claimed(self, unclaimed: dict[str, tuple[Any, ...]]) -> list[_Line]:
        """Takes each visit that somebody claims out of `unclaimed`."""
        lines: list[_Line] = []
        reused = set()
        for person, code in _plain(claims_of(self.campaign).order_by("pk").values_list("person", "code")):
            if visit := unclaimed.pop(code, None):
                lines.append(("approve" if visit[2] else "refuse", code, person, (), visit[1], visit[4]))
            else:
                reused.add(code)
                lines.append(("refuse", code, person, (_REUSED if code in self._visits else _WRONG,), 0, 0))
        worker_of: dict[str, int] = {}
        aliased = {
            person
            for _, code, person, _, enrollment, _ in lines
            if person and code not in reused and worker_of.setdefault(person, enrollment) != enrollment
        }
        for at, (decision, code, person, notes, enrollment, pay) in enumerate(lines):
            if (code in reused or person in aliased) and not notes:
                notes = (_AGAIN,) * (code in reused) + (_ALIASES,) * (person in aliased)
                lines[at] = decision, code, person, notes, enrollment, pay
        return lines

    def counts(self) -> dict[str, int]:
        return dict(Counter(map(itemgetter(0), self.lines)))

    def total(self) -> Decimal:
        pays = Counter([pay for decision, _, _, _, _, pay in self.lines if decision == "approve"])
        return sum((Decimal(str(pay)) * count for pay, count in pays.items()), Decimal(0))

    def doubtful_first(self) -> list[_Line]:
        stopped = set(self.campaign.enrollments.exclude(stopped="").values_list("pk", flat=True))
        return sorted(
            self.lines,
            key=lambda line: 0 if line[0] == "refuse" else 1 if line[3] or line[4] in stopped else 2,
        )

    def payments(self, lines: Iterable[_Line]) -> Iterator[Payment]:
        for batch in batched(lines, 900):
            yield from self._described(batch)

    def _described(self, lines: Sequence[_Line]) -> Iterator[Payment]:
        fields = ("refused", "pay", "answered", "submission", "enrollment", "enrollment__stopped")
        worker = ("enrollment__worker__name", "enrollment__worker__platform_id")
        visits = Visit.objects.filter(code__in=[line[1] for line in lines])
        about = {code: rest for code, *rest in visits.values_list("code", *fields, *worker)}
        for decision, code, person, notes, _, _ in lines:
            reasons = [gettext(note) for note in notes]
            if _WRONG in notes or _REUSED in notes:
                yield Payment(person or "", code, decision, reasons[0])
                continue
            refused, pay, answers, submission, enrollment, stopped, name, platform_id = about[code]
            if decision == "refuse":
                unfinished = gettext("The visit was not finished.")
                reasons.insert(0, gettext("An admin refused payment.") if refused else unfinished)
            elif stopped:  # Leaving a worker out of the data is no decision about their pay.
                reasons.insert(0, str(Reason(stopped).label))
            person = platform_id.partition(":")[2] if person is None else person
            amount = Decimal(0) if decision == "refuse" else pay
            yield Payment(
                person, code, decision, " ".join(reasons), submission, name, enrollment, answers, amount
            )


def export(campaign: Campaign) -> Export:
    ledger, currency = Ledger(campaign), campaign.terms.currency
    rows = (
        (p.person, p.submission, p.decision, p.reason, str(p.amount), currency, p.code, p.worker, p.answers)
        for p in ledger.payments(ledger.lines)
    )
    columns = ["platform_id", "submission", "decision", "reason", "amount", "currency", "code"]
    return Export(f"{campaign.name}-payments", [*columns, "worker", "answers"], rows)
