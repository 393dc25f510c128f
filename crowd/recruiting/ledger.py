"""The list of whom to pay. Its export is the only place where platform ids leave the database."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal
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

# The decision, the code, the person who handed it in (None if nobody did) and what is odd about the claim.
_Line = tuple[str, str, str | None, tuple[str, ...]]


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
        self.lines = self._claimed()
        claimed = {line[1] for line in self.lines}
        self.lines += [
            (("approve" if payable else "refuse") if named else "unclaimed", code, None, ())
            for code, _, payable, named, _ in visits
            if code not in claimed and (named or payable)
        ]

    def _claimed(self) -> list[_Line]:
        claims = _plain(claims_of(self.campaign).order_by("pk").values_list("person", "code"))
        visits, uses = self._visits, Counter(code for _, code in claims)
        worker_of: dict[str, int] = {}
        aliased = {
            person
            for person, code in claims
            if person and uses[code] == 1 and (visit := visits.get(code))
            if worker_of.setdefault(person, visit[1]) != visit[1]
        }
        lines: list[_Line] = []
        seen = set()
        for person, code in claims:
            if code in seen or code not in visits:
                lines.append(("refuse", code, person, (_REUSED if code in seen else _WRONG,)))
            else:
                seen.add(code)
                notes = (_AGAIN,) * (uses[code] > 1) + (_ALIASES,) * (person in aliased)
                lines.append(("approve" if visits[code][2] else "refuse", code, person, notes))
        return lines

    def counts(self) -> dict[str, int]:
        return dict(Counter(line[0] for line in self.lines))

    def total(self) -> Decimal:
        pays = Counter(self._visits[line[1]][4] for line in self.lines if line[0] == "approve")
        return sum((Decimal(str(pay)) * count for pay, count in pays.items()), Decimal(0))

    def doubtful_first(self) -> list[_Line]:
        stopped = set(self.campaign.enrollments.exclude(stopped="").values_list("pk", flat=True))
        return sorted(
            self.lines,
            key=lambda line: (
                0 if line[0] == "refuse" else 1 if line[3] or self._visits[line[1]][1] in stopped else 2
            ),
        )

    def payments(self, lines: Iterable[_Line]) -> Iterator[Payment]:
        for batch in batched(lines, 900):
            yield from self._described(batch)

    def _described(self, lines: Sequence[_Line]) -> Iterator[Payment]:
        fields = ("refused", "pay", "answered", "submission", "enrollment", "enrollment__stopped")
        worker = ("enrollment__worker__name", "enrollment__worker__platform_id")
        visits = Visit.objects.filter(code__in=[line[1] for line in lines])
        about = {code: rest for code, *rest in visits.values_list("code", *fields, *worker)}
        for decision, code, person, notes in lines:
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
