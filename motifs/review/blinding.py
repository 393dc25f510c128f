"""Keeping colleagues' verdicts from a reviewer until the reviewer has finished a tale or asks to see them."""

from collections.abc import Iterable

from django.db.models import Exists, OuterRef, Q, QuerySet

from kataribe.core.db.bulk import writing
from motifs.models import Blinding, Decision, Review, Tale, Verdict


def _verdicts_of_others(reviewer: str) -> QuerySet[Decision]:
    """Select colleagues' current verdicts. Labels that came with a tale are nobody's."""
    return (
        Decision.objects.filter(current=True)
        .exclude(reviewer__in=["", reviewer])
        .exclude(verdict=Verdict.SKIP)
    )


def colleagues_verdicts(tale: Tale, reviewer: str) -> QuerySet[Decision]:
    return _verdicts_of_others(reviewer).filter(tale=tale)


def under_way(reviewer: str) -> QuerySet[Blinding]:
    finished = Review.objects.filter(tale=OuterRef("tale"), reviewer=reviewer)
    return Blinding.objects.filter(~Exists(finished), reviewer=reviewer, ended=False)


def hides(tale: Tale, reviewer: str) -> bool:
    """Say whether the tale has verdicts that the reviewer must not see yet."""
    return under_way(reviewer).filter(tale=tale).exists() and colleagues_verdicts(tale, reviewer).exists()


def hidden_from(reviewer: str) -> set[int]:
    """Return all tales that have verdicts which the reviewer must not see yet."""
    shared = _verdicts_of_others(reviewer).filter(tale=OuterRef("tale"))
    return set(under_way(reviewer).filter(Exists(shared)).values_list("tale", flat=True))


def hidden_among(tales: list[int], reviewer: str, for_labels: bool) -> set[int]:
    """Return the tales whose labels a list must leave out, because the desk would hide them."""
    waiting = Q(pk__in=under_way(reviewer).values("tale"))
    if not for_labels:
        waiting |= Q(~Exists(Blinding.objects.filter(tale=OuterRef("pk"), reviewer=reviewer))) & Q(
            ~Exists(Decision.objects.filter(tale=OuterRef("pk"), reviewer=reviewer))
        )
    shared = _verdicts_of_others(reviewer).filter(tale=OuterRef("pk"))
    return set(Tale.objects.filter(waiting, Exists(shared), pk__in=tales).values_list("pk", flat=True))


def open_tale(tale: Tale, reviewer: str, for_labels: bool = False) -> bool:
    """Note what a page is about to show, and return whether it must hide colleagues' verdicts.

    The first visit begins a blind review, unless the reviewer came `for_labels` or has already decided
    elsewhere, with those verdicts in view.
    """
    shared = colleagues_verdicts(tale, reviewer).exists()
    blinding = tale.blindings.filter(reviewer=reviewer).first()
    if blinding is None:
        seen = shared and (for_labels or tale.decisions.filter(reviewer=reviewer).exists())
        with writing():
            blinding, _ = tale.blindings.get_or_create(reviewer=reviewer, defaults={"ended": seen})
    if blinding.ended or not shared:
        return False
    if hides(tale, reviewer):
        return True
    end(tale, reviewer)
    return False


@writing()
def end(tale: Tale, reviewer: str) -> None:
    tale.blindings.update_or_create(reviewer=reviewer, defaults={"ended": True})


def end_for_download(tales: QuerySet[Tale], reviewer: str) -> None:
    """End the reviewer's blind reviews of these tales, since a download holds everybody's verdicts."""
    if shown := list(tales.filter(pk__in=hidden_from(reviewer)).values_list("pk", flat=True)):
        with writing():
            Blinding.objects.filter(tale__in=shown, reviewer=reviewer).update(ended=True)


def mark_opinions(tale: Tale, reviewer: str, motifs: Iterable[str]) -> None:
    """Mark the latest verdicts on these motifs as counting for agreement, if the review is still blind."""
    blinding = tale.blindings.filter(reviewer=reviewer).first()
    if blinding and blinding.ended:
        return
    blind = hides(tale, reviewer) or not colleagues_verdicts(tale, reviewer).exists()
    if blinding and not blind:
        end(tale, reviewer)
        return
    own = tale.decisions.filter(reviewer=reviewer, motif__in=list(motifs))
    own.filter(current=False).update(blind=False)
    # A program that uses the API sees every verdict, but its user may well not have.
    own.filter(current=True, settles=False, blind=False).update(blind=blind or None)
