"""Judging a worker by gold screens, each of which has a known change among rows that are not scored.

Careful people overlook about a third of the changes on a long screen, so one that is found counts for two
that are missed. Honest workers leave nearly every row unmarked, so comparing them would tell nothing.
"""

from collections import Counter
from dataclasses import dataclass

from crowd.leasing.check_queries import Asked, marks_in_visit
from crowd.models import Check, Reason, Visit

LOWEST_SCORE = -7
_HIGHEST_SCORE = 8  # A good start does not shelter somebody for ever.
IDLE_MISSES = 5
LEAST_FOR_PRACTICE = -1
_FOUND, _FOUND_AMONG_MANY, _MISSED, _GUESSED = 2, 1, -1, -3


@dataclass
class ScreenRecord:
    score: int = 0
    misses: int = 0  # The known changes left unmarked since the worker last marked one.

    def faults(self, visit: Visit) -> list[Reason]:
        if min(self.misses, -self.score) >= IDLE_MISSES and not marks_in_visit(visit):
            return [Reason.SAMENESS] + [Reason.GOLD] * (self.score <= LOWEST_SCORE)
        return [Reason.GOLD] if self.score <= LOWEST_SCORE else []

    def changes_to_decide(self, visit: Visit) -> int:
        """Return how many known changes a worker in doubt gets at once, beyond the usual share."""
        if 0 < self.misses < IDLE_MISSES and self.score < 0 and not marks_in_visit(visit):
            return IDLE_MISSES - self.misses
        return 2 if LOWEST_SCORE < self.score <= _GUESSED else 0


def record(checks: list[Asked], kind: Check.Kind) -> ScreenRecord:
    """Score the known changes of this kind that the worker has answered, oldest first."""
    answered = [asked for asked in checks if asked.kind == kind and asked.given is not None and asked.usual]
    rows = Counter(asked.item for asked in answered if asked.filler)
    marked = Counter(asked.item for asked in answered if asked.filler and asked.given not in asked.usual)
    found = ScreenRecord()
    for asked in answered:
        if not asked.active or asked.right in asked.usual:
            continue
        # A guesser marks half of all rows, and so finds some changes by chance.
        many = marked[asked.item] >= max(2, rows[asked.item] / 3)
        unmarked = asked.given in asked.usual
        if asked.given == asked.right:
            points = _FOUND_AMONG_MANY if many else _FOUND
        else:
            points = _MISSED if unmarked and not many else _GUESSED
        found.score = min(found.score + points, _HIGHEST_SCORE)
        found.misses = found.misses + 1 if unmarked else 0
    return found
