"""Drawing gold from a campaign's own sure entries, and filling a screen around a check."""

from collections import Counter
from collections.abc import Iterable, Sequence

from django.db.models import Exists, OuterRef

from crowd.models import Campaign, Check, Task
from kataribe.core.files.table_writing import batched

_MOST_A_LABEL = 10


def add(campaign: Campaign, sure: Iterable[tuple[int, int]]) -> int:
    """Make gold of these (task, label) pairs, a few for each question and label. Return how many are new."""
    if not (label_of := dict(sure)):
        return 0
    own = campaign.tasks.filter(question=OuterRef("question"), item=OuterRef("item"))
    drawn = Check.objects.filter(Exists(own), origin=Check.Origin.CROWD, kind=Check.Kind.GOLD, active=True)
    stock = Counter(drawn.values_list("question", "language", "label"))
    taken = Check.with_fillers.filter(question=OuterRef("question"), item=OuterRef("item"))
    new: dict[tuple[int, int], Check] = {}
    for task_ids in batched(label_of, 900):
        tasks = Task.objects.filter(~Exists(taken), pk__in=task_ids).exclude(status=Task.Status.VOID)
        for pk, question, item, language in tasks.values_list("pk", "question", "item", "language"):
            shelf = question, language, label_of[pk]
            if stock[shelf] < _MOST_A_LABEL and (question, item) not in new:
                stock[shelf] += 1
                new[question, item] = Check(
                    question_id=question,
                    item_id=item,
                    language=language,
                    label=label_of[pk],
                    kind=Check.Kind.GOLD,
                    origin=Check.Origin.CROWD,
                )
    Check.objects.bulk_create(new.values(), ignore_conflicts=True)
    return len(new)


def screen_around(check_id: int, item_id: int, questions: Sequence[int]) -> list[int]:
    """Return a check for each of these questions about the item. Those that it lacks are added as fillers."""
    if len(questions) == 1:
        return [check_id]
    of_item = Check.with_fillers.filter(item=item_id).values_list("question", "pk")
    found = dict(of_item)
    if missing := [question for question in questions if question not in found]:
        like = Check.objects.values("item_id", "language", "kind", "origin").get(pk=check_id)
        fillers = [Check(question_id=pk, label=0, filler=True, active=False, **like) for pk in missing]
        Check.with_fillers.bulk_create(fillers, ignore_conflicts=True)  # Another campaign may add them too.
        found = dict(of_item.all())
    return [found[question] for question in questions]
