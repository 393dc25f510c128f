"""The list of whom to pay. Its exports are the only place where platform ids leave the database."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal
from typing import Any, NamedTuple

from django.db.models import Q, QuerySet
from django.utils import timezone
from django.utils.translation import gettext, gettext_noop

from crowd.models import Campaign, Reason, Terms, Visit
from crowd.recruiting import claims, prolific
from crowd.recruiting.visits import IDLE
from kataribe.core.db.sql import fetch
from kataribe.core.files.table_writing import Export, batched

_WRONG = gettext_noop("Wrong code: no visit has it.")
_REUSED = gettext_noop("Reused code: an earlier row has it.")
_NOT_BEGUN = gettext_noop("No visit began.")
_AGAIN = gettext_noop("A later row has this code too.")
_ALIASES = gettext_noop("This person worked under several names.")


class _Visit(NamedTuple):
    code: str
    enrollment: int
    submission: str
    pay: Any
    share: Any
    refused: bool
    whole: bool  # It has earned all of its pay.

    @property
    def decision(self) -> str:
        if self.refused:
            return "refuse"
        if self.whole:
            return "approve"
        if self.share is not None:
            return "partial"
        # Prolific has a study returned, and never rejected, for want of time, work or comprehension.
        return "return" if self.submission else "refuse"


class _Claim(NamedTuple):
    person: str
    code: str
    submission: str
    file: str


class _Line(NamedTuple):
    decision: str
    visit: _Visit | None
    claim: _Claim | None
    notes: tuple[str, ...] = ()

    @property
    def submission(self) -> str:
        """Return its id at Prolific, if it has one that has not been erased."""
        if self.visit:
            return self.visit.submission if prolific.is_id(self.visit.submission) else ""
        return self.claim.submission if self.claim else ""


@dataclass
class Payment:
    person: str
    code: str
    decision: str
    reason: str = ""
    submission: str = ""
    file: str = ""
    worker: str = ""
    enrollment: int | None = None
    answers: int = 0
    amount: Decimal = Decimal("0.00")


def _plain(rows: "QuerySet[Any, Any]", fields: Sequence[str]) -> list[tuple[Any, ...]]:
    """Return the rows without the ORM's conversions, which would take longer than the query."""
    statement, values = rows.order_by("pk").values_list(*fields).query.sql_with_params()
    return fetch(statement, *values)


class Ledger:
    """A line for each claim, in the order of the files, and then for each visit that nobody claimed.

    A visit from Prolific needs no claim, since its link named the submission.
    Deciding takes a few short columns of every visit. The rest is read only for the lines asked for.
    """

    def __init__(self, campaign: Campaign) -> None:
        self.campaign = campaign
        # Prolific's list has no codes to ask about, so a visit shows there once it has earned or is left.
        busy = Q(submission__gt="", ended=None, share=None, active__gt=timezone.now() - IDLE) & ~Visit.IN_FULL
        begun = campaign.visits.exclude(started=None).filter(~busy).annotate(whole=Visit.IN_FULL)
        self._visits = {visit.code: visit for visit in map(_Visit._make, _plain(begun, _Visit._fields))}
        unclaimed = dict(self._visits)
        coded, strays = self._read_claims()
        self.lines = self._claimed(coded, unclaimed)
        self.lines += [
            _Line(visit.decision if visit.submission else "unclaimed", visit, None)
            for visit in unclaimed.values()
            if visit.submission or visit.decision != "refuse"
        ]
        self.lines += [_Line("return", None, claim, (_NOT_BEGUN,)) for claim in strays]

    def _read_claims(self) -> tuple[list[_Claim], list[_Claim]]:
        """Return the claims that a code decides, and Prolific's submissions that have no visit.

        Prolific's codes are the same for everybody, so its own file is matched by its ids.
        """
        rows = list(map(_Claim._make, _plain(claims.of(self.campaign), _Claim._fields)))
        if not rows:
            return [], []
        known = claims.prolific_ids(self.campaign) | {""}  # An erased row names nobody.
        if len(known) == 1 and self.campaign.terms.platform != Terms.Platform.PROLIFIC:
            return rows, []
        shared = {code.upper() for code in self.campaign.terms.prolific_codes}
        coded, strays = [], {}
        for claim in rows:
            name = claim.submission or claim.person
            if claim.code in self._visits or not (claim.submission or name in known or claim.code in shared):
                coded.append(claim)
            elif claim.code and name not in known:  # Without a code they have submitted nothing.
                strays[name] = claim
        return coded, list(strays.values())

    def _claimed(self, rows: list[_Claim], unclaimed: dict[str, _Visit]) -> list[_Line]:
        """Return a line for each claim, and take each claimed visit out of `unclaimed`."""
        lines: list[_Line] = []
        reused = set()
        for claim in rows:
            if visit := unclaimed.pop(claim.code, None):
                lines.append(_Line(visit.decision, visit, claim))
            else:
                reused.add(claim.code)
                lines.append(
                    _Line("refuse", None, claim, (_REUSED if claim.code in self._visits else _WRONG,))
                )
        worker_of: dict[str, int] = {}
        aliased = {
            claim.person
            for claim, (_, visit, _, _) in zip(rows, lines, strict=True)
            if visit and claim.person and claim.code not in reused
            if worker_of.setdefault(claim.person, visit.enrollment) != visit.enrollment
        }
        for at, claim in enumerate(rows):
            if (claim.code in reused or claim.person in aliased) and lines[at].visit:
                notes = (_AGAIN,) * (claim.code in reused) + (_ALIASES,) * (claim.person in aliased)
                lines[at] = lines[at]._replace(notes=notes)
        return lines

    def counts(self) -> dict[str, int]:
        return dict(Counter(line.decision for line in self.lines))

    def total(self, decision: str) -> Decimal:
        visits = (line.visit for line in self.lines if line.decision == decision and line.visit)
        amounts = Counter(visit.pay if visit.whole else visit.share for visit in visits)
        return sum((Decimal(str(amount)) * count for amount, count in amounts.items()), Decimal(0))

    def doubtful_first(self) -> list[_Line]:
        stopped = set(self.campaign.enrollments.exclude(stopped="").values_list("pk", flat=True))

        def rank(line: _Line) -> int:
            if line.decision in ("partial", "refuse", "return"):
                return 0
            return 1 if line.notes or (line.visit and line.visit.enrollment in stopped) else 2

        return sorted(self.lines, key=rank)

    def payments(self, lines: Iterable[_Line]) -> Iterator[Payment]:
        for batch in batched(lines, 900):
            yield from self._described(batch)

    def _described(self, lines: Sequence[_Line]) -> Iterator[Payment]:
        worker = ("enrollment__stopped", "enrollment__worker__name", "enrollment__worker__platform_id")
        visits = Visit.objects.filter(code__in=[line.visit.code for line in lines if line.visit])
        about = {code: rest for code, *rest in _plain(visits, ("code", "state", "answered", *worker))}
        for line in lines:
            decision, visit, claim, notes = line
            reasons = [gettext(note) for note in notes]
            if visit is None:
                assert claim is not None
                yield Payment(claim.person, claim.code, decision, reasons[0], claim.submission, claim.file)
                continue
            state, answers, stopped, name, platform_id = about[visit.code]
            earned = visit.pay if visit.whole else visit.share
            yield Payment(
                person=claim.person if claim else platform_id.partition(":")[2],
                code=visit.code,
                decision=decision,
                reason=" ".join(filter(None, [_reason(visit, state, stopped), *reasons])),
                submission=line.submission,
                file=claim.file if claim else "",
                worker=name,
                enrollment=visit.enrollment,
                answers=answers,
                amount=Decimal(f"{0 if visit.refused or earned is None else earned:.2f}"),
            )


def _reason(visit: _Visit, state: str, stopped: str) -> str:
    if visit.refused:
        return gettext("An admin refused payment.")
    if state == Visit.State.UNQUALIFIED:
        return str(Reason.PRACTICE.label)
    if stopped and (visit.whole or state == Visit.State.STOPPED):
        return str(Reason(stopped).label)
    return "" if visit.whole else gettext("The visit was not finished.")


def export(campaign: Campaign) -> Export:
    ledger, currency = Ledger(campaign), campaign.terms.currency
    columns = ["platform_id", "submission", "decision", "reason", "amount", "currency", "code"]
    rows = (
        (
            *(p.person, p.submission, p.decision, p.reason, str(p.amount), currency, p.code),
            *(p.worker, p.answers, p.file),
        )
        for p in ledger.payments(ledger.lines)
    )
    return Export(f"{campaign.name}-payments", [*columns, "worker", "answers", "file"], rows)
