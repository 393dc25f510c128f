"""Mixing gold screens and attention checks among a lean campaign's screens."""

import random
from collections.abc import Sequence

from django.conf import settings

from crowd.leasing import screens
from crowd.leasing.check_queries import checks_asked, unseen_changes, unseen_checks
from crowd.leasing.screens import Row, Screen
from crowd.models import QUESTION_WORTH, Check, Enrollment, Terms, Visit
from crowd.quality import gold_stock, screen_rules


class Mixer:
    """The checks of one lease. They come between texts, and a gold screen copies a real one's rows."""

    def __init__(self, terms: Terms, enrollment: Enrollment, visit: Visit, offered: Sequence[Row]) -> None:
        self.terms, self.enrollment, self.visit = terms, enrollment, visit
        self.chance = random.Random(f"{settings.SECRET_KEY} {visit.pk} {enrollment.screens}")
        checks = checks_asked(enrollment)
        self.items = {asked.item for asked in checks} | {row.item for row in offered}
        given = [
            asked
            for asked in checks
            if asked.visit == visit.pk and (asked.is_held or asked.given is not None)
        ]
        gold = [asked for asked in given if asked.kind == Check.Kind.GOLD]
        self.gold_worth = sum(asked.worth or QUESTION_WORTH for asked in gold)
        self.attention = sum(asked.kind == Check.Kind.ATTENTION for asked in given)
        self.picked: set[int] = set()
        self.extra = 0
        if terms.gold_rate and not enrollment.cleared and not any(asked.is_held for asked in gold):
            self.extra = screen_rules.record(checks, Check.Kind.GOLD).screens_to_decide(visit)

    def around(self, text: list[list[Row]], start: int) -> list[Screen]:
        """Return a text's screens with the checks that are due. `start` is the visit's work before them."""
        own = screens.of_tasks(text)
        end = min(start + sum(screen.worth for screen in own), self.visit.worth)
        first: list[Screen] = []
        checks: list[Screen] = []
        while True:
            rows = self.chance.choice(text)
            worth = screens.worth(len(rows))
            due = self.gold_worth + self.chance.random() * worth < end * self.terms.gold_rate / 100
            if not (due or len(first) < self.extra) or not (gold := self._gold(rows)):
                break
            (first if len(first) < self.extra else checks).append(Screen(worth, checks=gold))
            self.gold_worth += worth
            end = min(end + worth, self.visit.worth)
        self.extra -= len(first)
        while self.attention + self.chance.random() < self.terms.attention_checks * end / self.visit.worth:
            unseen = unseen_checks(self.enrollment, Check.Kind.ATTENTION, 0, text[0][0].language)
            if not (fresh := [pk for pk in unseen if pk not in self.picked]):
                break
            self.picked.add(chosen := self.chance.choice(fresh))
            checks.append(Screen(QUESTION_WORTH, checks=[chosen]))
            self.attention += 1
        # After the visit's last text they would never be reached.
        before = len(checks) if end == self.visit.worth else self.chance.randint(0, len(checks))
        return [*first, *checks[:before], *own, *checks[before:]]

    def _gold(self, rows: list[Row]) -> list[int]:
        """Pick a known change for one of these rows. The crowd's own come first: they look like tasks."""
        questions = [row.question for row in rows]
        unseen = unseen_changes(self.enrollment, questions, rows[0].language)
        if not (fresh := [known for known in unseen if known.item not in self.items]):
            return []
        chosen = self.chance.choice([known for known in fresh if known.origin == Check.Origin.CROWD] or fresh)
        self.items.add(chosen.item)
        return gold_stock.screen_around(chosen.check, chosen.item, questions)
