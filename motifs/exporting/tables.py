"""Labels, tales and suggestions as tables."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from django.db.models import Exists, OuterRef, Q, QuerySet

from kataribe.core.db.bulk import scan
from kataribe.core.files.table_writing import Export, batched
from motifs.index import tree, type_codes
from motifs.models import IS_TYPE, Decision, Label, Motif, Suggestion, Tale, TaleType, Verdict
from motifs.review import label_reading
from motifs.review.label_reading import COLUMNS
from motifs.tales import headings, reading, translations
from motifs.tales.records import LabelRecord, page_starts_text


class _About:
    """The columns that describe a tale, which every table has after its own."""

    def __init__(self, tales: QuerySet[Tale], own: Sequence[str], with_texts: bool = False) -> None:
        self.fields = [name for name in ("title", "language", "source") if name not in own]
        self.fields += [*headings.TEXT_FIELDS, "date_understood"]
        names: set[str] = set()
        for _, metadata in scan(tales, "metadata"):
            names.update(metadata if with_texts else translations.other_metadata(metadata))
        self.others = sorted(names)
        self.columns = [*own, *self.fields, "restricted"]
        is_read = reading.has_meaning if with_texts else label_reading.has_meaning
        self.columns += [
            f"metadata {name}" if name in self.columns or is_read(name) else name for name in self.others
        ]

    def cells(self, tale: Tale) -> list[object]:
        given = [getattr(tale, name) for name in self.fields]
        return [
            *given,
            "yes" if tale.restricted else "no",
            *(tale.metadata.get(name, "") for name in self.others),
        ]


def _in_order(tales: QuerySet[Tale]) -> Iterator[list[Tale]]:
    for ids in batched(list(tales.order_by("position", "pk").values_list("pk", flat=True)), 200):
        yield list(Tale.objects.filter(pk__in=ids).defer("searched").select_related("collection"))


def labelled(tales: QuerySet[Tale], everything: bool) -> Iterator[tuple[Tale, list[LabelRecord]]]:
    """Yield each tale with the acceptances behind its labels, or with every decision that counts."""
    index = tree.current()
    opinion = ~Q(blind=False) & ~Q(reviewer="") & ~Q(verdict=Verdict.SKIP) & Q(settles=False)
    chosen = Decision.objects.filter(Q(current=True) | opinion).order_by("decided", "pk")
    if not everything:
        label = Label.objects.filter(tale=OuterRef("tale"), motif=OuterRef("motif"), state="accepted")
        chosen = chosen.filter(Exists(label), current=True, verdict=Verdict.ACCEPT)
    for chunk in _in_order(tales):
        found = defaultdict(list)
        for made in chosen.filter(tale__in=chunk):
            found[made.tale_id].append(made)
        for tale in chunk:
            yield tale, [_record(tale, made, index) for made in found[tale.pk]]


def _record(tale: Tale, made: Decision, index: tree.MotifTree) -> LabelRecord:
    return LabelRecord(
        collection=tale.collection.name,
        tale=tale.identifier,
        motif=made.motif_id,
        verdict=made.verdict,
        start=str(made.start) if made.end else "",
        end=str(made.end) if made.end else "",
        part=("translation" if made.in_translation else "text") if made.end else "",
        passage=made.quote,
        reviewer=made.reviewer,
        origin=made.origin,
        settles="yes" if made.settles else "",
        decided=made.decided.isoformat(),  # Exactly: a settlement overrules only what came before it.
        doubtful="yes" if made.doubtful else "",
        comment=made.comment,
        caption=index.captions.get(made.motif_id) or index.types.get(made.motif_id, ""),
        local="yes" if index.sources.get(made.motif_id) == Motif.Source.LOCAL else "",
        blind={True: "yes", False: "no", None: ""}[made.blind],
        replaced="" if made.current else "yes",
    )


def labels(tales: QuerySet[Tale], everything: bool = False) -> Export:
    def row(label: LabelRecord) -> list[object]:
        cells = vars(label) | {
            name: int(getattr(label, name)) if label.end else None for name in ("start", "end")
        }
        return [cells[name] for name in COLUMNS]

    about = _About(tales, list(COLUMNS))
    rows = (row(label) + about.cells(tale) for tale, some in labelled(tales, everything) for label in some)
    return Export("decisions" if everything else "labels", about.columns, rows)


def texts(tales: QuerySet[Tale]) -> Export:
    """Return the tales in the layout that `import_tales` reads."""
    columns = ["id", "title", "language", "source", "text", "translation", "translated_by"]
    about = _About(tales, ["collection", *columns, "motifs", "types", "page_starts"], with_texts=True)
    rows = (
        [
            tale.collection.name,
            tale.identifier,
            *(getattr(tale, name) for name in columns[1:]),
            *_motifs_and_types([*(label.motif for label in some), *tale.unknown_codes.splitlines()]),
            page_starts_text(tale.page_starts),
            *about.cells(tale),
        ]
        for tale, some in labelled(tales, everything=False)
    )
    return Export("tales", about.columns, rows)


def _motifs_and_types(codes: list[str]) -> tuple[str, str]:
    motifs = [code for code in dict.fromkeys(codes) if not type_codes.is_type(code)]
    return "; ".join(motifs), "; ".join(filter(type_codes.is_type, dict.fromkeys(codes)))


def suggestions(tales: QuerySet[Tale], of_types: bool = False) -> Export:
    columns = ["tale", "collection", "rank", "type" if of_types else "motif", "score", "start", "end"]
    columns += ["caption", "passage", "method", "confidence"]
    about = _About(tales, columns)
    rows = _suggestions(tales, of_types, about)
    return Export("type-suggestions" if of_types else "suggestions", about.columns, rows)


def _suggestions(tales: QuerySet[Tale], of_types: bool, about: _About) -> Iterator[tuple[object, ...]]:
    captions = tree.current().types if of_types else tree.current().captions
    printed = dict(TaleType.objects.values_list("label", "code"))
    rejected = Label.objects.filter(tale=OuterRef("tale"), motif=OuterRef("motif"), state="rejected")
    standing = Suggestion.objects.filter(
        ~Exists(rejected), IS_TYPE if of_types else ~IS_TYPE, outdated=False
    ).order_by("tale", "rank")
    for chunk in _in_order(tales.exclude(suggested=None)):
        by_id = {tale.pk: (tale, about.cells(tale)) for tale in chunk}
        ranks: Counter[int] = Counter()
        for pk, code, score, start, end, confidence in standing.filter(tale__in=by_id).values_list(
            "tale", "motif", "score", "start", "end", "confidence"
        ):
            tale, cells = by_id[pk]
            ranks[pk] += 1
            shown = (
                captions.get(code, ""),
                tale.text[start:end],
                tale.method,
                confidence and round(confidence, 4),
            )
            yield (
                tale.identifier,
                tale.collection.name,
                ranks[pk],
                printed.get(code, code),
                round(score, 6),
                start,
                end,
                *shown,
                *cells,
            )
