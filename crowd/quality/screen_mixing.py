"""Mixing gold screens and attention checks among a lean campaign's screens."""

import random
from collections import defaultdict
from collections.abc import Sequence
from itertools import chain, groupby

from django.conf import settings

from crowd.leasing import screens
from crowd.leasing.check_queries import checks_asked, unseen_changes, unseen_checks
from crowd.leasing.screens import Row, Screen
from crowd.models import QUESTION_WORTH, Check, Enrollment, Terms, Visit
from crowd.quality import gold_stock, screen_rules


class Mixer:
    """The checks of one lease. They come between texts, and gold copies the run of a real item's screens."""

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
        self.known: set[int] = set()  # The changes that the gold was picked for.
        self.untried = terms.gold_rate > 0 and all(asked.kind != Check.Kind.GOLD for asked in checks)
        self.extra = 0
        if terms.gold_rate and not enrollment.cleared and not any(asked.is_held for asked in gold):
            self.extra = screen_rules.record(checks, Check.Kind.GOLD).changes_to_decide(visit)

    def around(self, text: list[list[Row]], start: int) -> list[Screen]:
        """Return a text's screens with the checks that are due. `start` is the visit's work before them."""
        own = screens.of_tasks(text)
        end = min(start + sum(screen.worth for screen in own), self.visit.worth)
        first: list[Screen] = []
        checks: list[list[Screen]] = []
        items = [list(run) for _, run in groupby(text, lambda rows: rows[0].item)]
        while self.extra > 0 and (gold := self._gold(self.chance.choice(items), trailing=0)):
            first += gold
            self.extra -= sum(len(self.known.intersection(screen.checks)) for screen in gold)
            end = self._count(gold, end)
        while True:
            like = self.chance.choice(items)
            worth = sum(screen.worth for screen in screens.of_tasks(like))
            due = self.gold_worth + self.chance.random() * worth < end * self.terms.gold_rate / 100
            if not (due or self.untried) or not (gold := self._gold(like, trailing=1)):
                break
            checks.append(gold)
            end = self._count(gold, end)
        while self.attention + self.chance.random() < self.terms.attention_checks * end / self.visit.worth:
            unseen = unseen_checks(self.enrollment, Check.Kind.ATTENTION, 0, text[0][0].language)
            if not (fresh := [pk for pk in unseen if pk not in self.picked]):
                break
            self.picked.add(chosen := self.chance.choice(fresh))
            checks.append([Screen(QUESTION_WORTH, checks=[chosen])])
            self.attention += 1
        # After the visit's last text they would never be reached.
        before = len(checks) if end == self.visit.worth else self.chance.randint(0, len(checks))
        return list(chain(first, *checks[:before], own, *checks[before:]))

    def _count(self, gold: list[Screen], end: int) -> int:
        """Count gold that is given, and return where the lease now ends."""
        worth = sum(screen.worth for screen in gold)
        self.gold_worth, self.untried = self.gold_worth + worth, False
        return min(end + worth, self.visit.worth)

    def _gold(self, like: list[list[Row]], trailing: int) -> list[Screen]:
        """Ask an item's screens about another item, until `trailing` screens after its last known change.

        The run begins as the real one does, so nothing shows that it is gold while it can be answered.
        """
        screen_of = {row.question: at for at, rows in enumerate(like) for row in rows}
        unseen = unseen_changes(self.enrollment, list(screen_of), like[0][0].language)
        if not (fresh := [known for known in unseen if known.item not in self.items]):
            return []
        by_item = defaultdict(list)
        for known in fresh:
            by_item[known.item].append(known)
        # The crowd's own come first, since they look like tasks.
        items = sorted({known.item for known in fresh if known.origin == Check.Origin.CROWD} or by_item)
        lengths = {item: 1 + max(screen_of[known.question] for known in by_item[item]) for item in items}
        [item] = self.chance.choices(items, [len(by_item[item]) ** 2 / lengths[item] for item in items])
        self.items.add(item)
        self.known.update(known.check for known in by_item[item])
        shown = like[: lengths[item] + trailing]
        questions = [row.question for rows in shown for row in rows]
        checks = iter(gold_stock.screen_around(by_item[item][0].check, item, questions))
        return [
            Screen(real.worth, checks=[next(checks) for _ in real.tasks]) for real in screens.of_tasks(shown)
        ]
