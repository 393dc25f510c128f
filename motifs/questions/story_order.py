"""Each tale's labels in the order of their passages."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

import numpy as np
from django.db.models.functions import Length

from motifs.index import type_codes
from motifs.models import Decision, Tale, Verdict
from motifs.questions.holdings import Holdings
from motifs.questions.label_matrix import Numbers, Standing
from motifs.questions.matching import Matching
from motifs.questions.results import TALE_COLUMNS, Row, tale_cells

_LABEL_COLUMNS = ("order", "code", "caption", "standing", "part", "start", "end", "position", "passage")
_NOWHERE: Row = {**dict.fromkeys(("order", "start", "end", "position", "extent")), "part": "", "passage": ""}


def passages(tales: list[int]) -> dict[tuple[int, str], list[Row]]:
    """Return the passages of each tale's labels, with how far into the text each begins, from 0 to 1."""
    stored = (
        Tale.objects.filter(pk__in=tales).order_by().values_list("pk", Length("text"), Length("translation"))
    )
    lengths = {pk: each for pk, *each in stored}
    made = Decision.objects.filter(tale__in=lengths, current=True, verdict=Verdict.ACCEPT, end__gt=0)
    found: dict[tuple[int, str], list[Row]] = defaultdict(list)
    for one in made.order_by("in_translation", "start", "-end").values_list(
        "tale", "motif", "in_translation", "start", "end", "quote", named=True
    ):
        part, known = "translation" if one.in_translation else "text", found[one.tale, one.motif]
        # Reviewers mark one event with overlapping passages, or one in the text and one in its translation.
        if not (known and (known[-1]["part"] != part or one.start < known[-1]["end"])):
            length = max(lengths[one.tale][one.in_translation], one.end)
            shares = {
                "position": round(one.start / length, 6),
                "extent": round((one.end - one.start) / length, 6),
            }
            known.append({"part": part, "start": one.start, "end": one.end, "passage": one.quote, **shares})
    return found


def in_order(tale: int, labels: list[Row], places: dict[tuple[int, str], list[Row]]) -> list[Row]:
    """List each label once for each passage, in order. Types with none come first, and motifs last."""
    placed = [label | place for label in labels for place in places.get((tale, label["code"]), ())]
    placed.sort(key=lambda label: (label["position"], label["extent"]))
    others = [label | _NOWHERE for label in labels if (tale, label["code"]) not in places]
    types = [label for label in others if type_codes.is_type(label["code"])]
    return [*types, *(label | {"order": at} for at, label in enumerate(placed, 1)), *others[len(types) :]]


def of_tale(tale: Tale) -> list[Row]:
    holdings = Holdings([tale.pk])
    labels = [holdings.label(*each) for each in holdings.of_tale(0).items()]
    return in_order(tale.pk, labels, passages([tale.pk]))


class StoryOrder(Matching):
    def _matching(self, least: Standing) -> Numbers:
        """Leave out the tales with no labels, which have nothing to put in order."""
        rows = super()._matching(least)
        return np.compress(np.diff(self.scope.standings.indptr)[rows] > 0, rows)

    def __getitem__(self, part: slice) -> list[Row]:
        tales = super().__getitem__(part)
        places = passages([tale["id"] for tale in tales])
        return [tale | {"labels": in_order(tale["id"], tale["labels"], places)} for tale in tales]

    def table(self) -> tuple[Sequence[str], Iterable[Sequence[object]]]:
        rows = (
            tale_cells(tale) + [label[name] for name in _LABEL_COLUMNS]
            for tale in self
            for label in tale["labels"]
        )
        return [*TALE_COLUMNS, *_LABEL_COLUMNS], rows
