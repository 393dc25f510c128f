"""How much work a lean campaign's entries are expected to take. The rates come from a simulation."""

from itertools import pairwise

from django.db.models import Count, QuerySet

from annotation.models import Argument, Feature
from crowd.leasing import screens
from crowd.models import QUESTION_WORTH

RANGE = (0.8, 1.25)  # The least and the most, against what is expected.
PEOPLE = 3  # A change needs several people's word.
# Looks at all of a participant's screens: at least, and more if no noun recurs, no verb does, or the
# features are too few to tell of each other.
_LOOKS, _FOR_NEW_NOUNS, _FOR_NEW_VERBS, _FOR_FEW_FEATURES = 1.35, 1.15, 0.55, 0.45
_MANY_FEATURES = 47
_ANSWERS_A_LOOK = 0.89  # Follow-ups have few rows, so each of their answers takes longer.


def an_entry(participants: QuerySet[Argument], asked: list[Feature]) -> tuple[float, float]:
    """Return the answers that an entry in doubt will get, and their time in single questions."""
    counts = participants.aggregate(rows=Count("pk"), nouns=Count("word", distinct=True))
    verbs = participants.order_by().values("sentence__verb", "case").distinct().count()
    looks = _LOOKS + (_FOR_NEW_NOUNS * counts["nouns"] + _FOR_NEW_VERBS * verbs) / max(counts["rows"], 1)
    looks += _FOR_FEW_FEATURES * max(0, 1 - len(asked) / _MANY_FEATURES)
    return looks * _ANSWERS_A_LOOK, looks * _first_look(asked) / len(asked)


def _first_look(asked: list[Feature]) -> float:
    """Return the time of one participant's screens, in single questions."""
    bounds = screens.cuts(tuple(sorted(feature.group for feature in asked)))
    return sum(screens.worth(end - start, not start) for start, end in pairwise(bounds)) / QUESTION_WORTH
