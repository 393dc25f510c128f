"""Which tales a reviewer sees, and in what order."""

from collections.abc import Mapping
from typing import Any

from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils.translation import gettext_lazy as _

from motifs.folding import query_words
from motifs.index import tree
from motifs.models import IS_TYPE, Collection, Decision, Label, Review, Tale
from motifs.review import blinding
from motifs.tales import fields

SHOW = {
    "open": _("To review"),
    "second": _("For a second opinion"),
    "finished": _("Finished by me"),
    "labelled": _("With labels"),
    "all": _("All tales"),
}
ORDERS = {"imported": _("As imported"), "teaches": _("Most instructive first")}


def labelled(with_types: bool = False) -> Exists:
    """Match the tales that have an accepted motif. One with only a type still needs its motifs."""
    accepted = Label.objects.filter(tale=OuterRef("pk"), state=Label.State.ACCEPTED)
    return Exists(accepted if with_types else accepted.exclude(IS_TYPE))


def unfinished() -> Q:
    """Match the tales that nobody has finished and that did not come with motifs."""
    imported = Decision.objects.filter(tale=OuterRef("pk"), current=True, origin=Decision.Origin.IMPORT)
    return Q(~Exists(Review.objects.filter(tale=OuterRef("pk"))), ~Exists(imported.exclude(IS_TYPE)))


def select(
    reviewer: str = "",
    *,
    show: str = "all",
    collection: Collection | None = None,
    search: str = "",
    motif: str = "",
    order: str = "imported",
    where: Mapping[str, str] | None = None,
    for_download: bool = False,
) -> QuerySet[Tale]:
    """Select the tales that the list's filters find.

    A search by label passes over the reviewer's blind reviews, except for a download, which ends them.
    """
    tales = fields.select(collection, where)
    mine = Q(Exists(Review.objects.filter(tale=OuterRef("pk"), reviewer=reviewer)))
    shown = {
        "open": unfinished(),
        "second": ~unfinished() & ~mine,
        "finished": mine,
        "labelled": labelled(with_types=True),
    }
    tales = tales.filter(shown.get(show, Q()))
    for word in query_words(search)[:8]:
        tales = tales.filter(searched__contains=word)
    if motif:
        tales = tales.filter(pk__in=labels_under(tree.current().find(motif)).values("tale"))
        if not for_download:
            tales = tales.exclude(pk__in=blinding.hidden_from(reviewer))
    return tales.order_by("-lesson", "pk") if order == "teaches" else tales


def labels_under(top: str) -> QuerySet[Label]:
    """Select the accepted labels with this motif or any below it."""
    # LIKE would use no index, and a range of codes would depend on the database's collation.
    return Label.objects.filter(state=Label.State.ACCEPTED, motif__in=tree.current().branch(top))


def following(tale: Tale, reviewer: str, **filters: Any) -> int | None:
    """Return the tale after this one in the queue, going round to the start."""
    others = select(reviewer, **filters).exclude(pk=tale.pk).values_list("pk", flat=True)
    later = Q(position__gt=tale.position) | Q(pk__gt=tale.pk, position=tale.position)
    if filters.get("order") == "teaches":
        later = Q(lesson__lt=tale.lesson) | Q(pk__gt=tale.pk, lesson=tale.lesson)
    return others.filter(later).first() or others.first()
