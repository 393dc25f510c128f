"""Labels going out as CSV, JSON Lines or TEI, and coming back."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence

from django.db import transaction
from django.db.models import Exists, OuterRef, QuerySet
from django.utils.translation import gettext

from kataribe.core.database import chunks
from kataribe.core.exports import Export, batched
from kataribe.core.progress import SILENT, Outcome, Progress
from kataribe.core.sources import NamedPath, Source
from kataribe.core.tables import TABLE_SUFFIXES, Column, fold, parse_number, read_table
from motifs.files import sources
from motifs.index import codes, tree
from motifs.models import Decision, Label, Tale, Verdict
from motifs.review import decisions
from motifs.tales import tei
from motifs.tales.records import LabelRecord, TaleRecord, printable
from motifs.wording import link

COLUMNS = "collection tale motif verdict start end part passage reviewer origin settles decided".split()  # noqa: SIM905
_READ = [Column(name, name in ("tale", "motif"), ("id",) if name == "tale" else ()) for name in COLUMNS]
_YES_NO = {"yes": True, "true": True, "1": True, "no": False, "false": False, "0": False, "": False}
_CHOICES = {
    "verdict": ["", *Verdict.values],
    "origin": ["", *Decision.Origin.values],
    "part": ["", "text", "translation"],
    "settles": list(_YES_NO),
}


def labelled(tales: QuerySet[Tale], everything: bool) -> Iterator[tuple[Tale, list[LabelRecord]]]:
    """Each tale with the acceptances behind its labels, or with every current decision."""
    chosen = Decision.objects.filter(current=True)
    if not everything:
        label = Label.objects.filter(tale=OuterRef("tale"), motif=OuterRef("motif"), state="accepted")
        chosen = chosen.filter(Exists(label), verdict=Verdict.ACCEPT)
    for chunk in chunks(tales, size=200):
        ids = [pk for (pk,) in chunk]
        found = defaultdict(list)
        for made in chosen.filter(tale__in=ids):
            found[made.tale_id].append(made)
        for tale in Tale.objects.filter(pk__in=ids).select_related("collection"):
            yield tale, [_record(tale, made) for made in found[tale.pk]]


def _record(tale: Tale, made: Decision) -> LabelRecord:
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
        decided=made.decided.isoformat(timespec="seconds"),
    )


def export(tales: QuerySet[Tale], everything: bool = False) -> Export:
    captions = tree.current().captions

    def row(label: LabelRecord) -> list[object]:
        cells = vars(label) | {
            name: int(getattr(label, name)) if label.end else None for name in ("start", "end")
        }
        return [*(cells[name] for name in COLUMNS), captions.get(label.motif, "")]

    rows = (row(label) for _, labels in labelled(tales, everything) for label in labels)
    return Export("decisions" if everything else "labels", [*COLUMNS, "caption"], rows)


def export_tales(tales: QuerySet[Tale]) -> Export:
    """In the layout that `import_tales` reads."""
    columns = ["id", "title", "language", "source", "text", "translation", "translated_by"]
    names = {name: None for chunk in chunks(tales, "metadata") for _, data in chunk for name in data}
    others = [name for name in names if fold(name) not in map(fold, [*columns, "collection", "motifs"])]
    rows = (
        [
            tale.collection.name,
            tale.identifier,
            *(getattr(tale, name) for name in columns[1:]),
            "; ".join([*dict.fromkeys(label.motif for label in labels), *tale.unknown_codes.splitlines()]),
            *(tale.metadata.get(name, "") for name in others),
        ]
        for tale, labels in labelled(tales, everything=False)
    )
    return Export("tales", ["collection", *columns, "motifs", *others], rows)


def import_labels(files: Sequence[NamedPath], collection: str = "", progress: Progress = SILENT) -> Outcome:
    index = tree.required()
    progress(gettext("Reading labels"))
    records = [
        record for source in sources(files, TABLE_SUFFIXES + tei.SUFFIXES, []) for record in read(source)
    ]
    homes: dict[str, dict[str, int]] = defaultdict(dict)
    for chunk in chunks(Tale.objects.all(), "identifier", "collection__name"):
        for pk, identifier, name in chunk:
            homes[identifier][name] = pk
    found: list[Decision] = []
    for batch in batched(records, 200):
        ids = [_tale_of(record, collection, homes[record.tale]) for record in batch]
        tales = Tale.objects.in_bulk(ids)
        for pk, record in zip(ids, batch, strict=True):
            found.append(_decision(record, tales[pk].text, tales[pk].translation, index))
            found[-1].tale_id = pk
    added = 0
    for number, some in enumerate(batched(found, 500)):
        progress(gettext("Saving labels"), number * 500, len(found))
        with transaction.atomic():
            added += decisions.add(some)
            _drop_summaries(some)
    summary = gettext("Decisions added: {added:,}. Already decided by that reviewer: {known:,}.")
    return Outcome(summary.format(added=added, known=len(found) - added), link("motifs_labels"))


def _drop_summaries(given: list[Decision]) -> None:
    """A tale's plain list of motifs sums up the decisions behind it, and gives way when they arrive."""
    accepted = [made for made in given if made.verdict == Verdict.ACCEPT]
    plain = {(made.tale_id, made.motif_id) for made in accepted if not made.reviewer and not made.end}
    detailed = {(made.tale_id, made.motif_id) for made in accepted} - plain
    listed = Decision.objects.filter(tale__in={pk for pk, _ in detailed}, reviewer="", end=0, current=True)
    rows = listed.values_list("pk", "tale", "motif")
    Decision.objects.filter(pk__in=[pk for pk, *label in rows if tuple(label) in detailed]).update(
        current=False
    )


def read(source: Source) -> list[LabelRecord]:
    if source.suffix in tei.SUFFIXES:
        return [label for tale in tei.read(source, "") for label in tale.labels]
    return [
        LabelRecord(**{name: row[name] for name in COLUMNS}, file=source.name, row=row.number)
        for row in read_table(source, _READ)
    ]


def _tale_of(record: LabelRecord, collection: str, homes: dict[str, int]) -> int:
    name = collection or record.collection
    matches = [pk for home, pk in homes.items() if name in ("", home)]
    if not matches:
        raise record.error(
            "There is no tale “{id}” in that collection. Import the tales first.", id=record.tale
        )
    if len(matches) > 1:
        raise record.error("Several collections have a tale “{id}”. Name the collection.", id=record.tale)
    return matches[0]


def _decision(record: LabelRecord, text: str, translation: str, index: tree.Tree) -> Decision:
    """The decision that a record describes, still without its tale."""
    code = codes.parse(record.motif)
    if code is None or code not in index:
        raise record.error("The index has no motif “{code}”.", code=record.motif)
    cells = {name: re.sub("(?<=accept|reject)ed$", "", fold(getattr(record, name))) for name in _CHOICES}
    for name, allowed in _CHOICES.items():
        if cells[name] not in allowed:
            choices = ", ".join(filter(None, allowed))
            raise record.error("“{value}” is not one of {choices}.", value=cells[name], choices=choices)
    if len(record.reviewer) > 150:
        raise record.error("“{value}” is longer than {limit} characters.", value=record.reviewer, limit=150)
    in_translation = cells["part"] == "translation"
    text = translation if in_translation else text
    start, end = _place(record, text)
    return Decision(
        motif_id=code,
        reviewer=printable(record.reviewer),
        verdict=cells["verdict"] or Verdict.ACCEPT,
        origin=cells["origin"] or Decision.Origin.IMPORT,
        settles=_YES_NO[cells["settles"]],
        start=start,
        end=end,
        in_translation=in_translation and end > 0,
        quote=text[start:end] or printable(record.passage),
        decided=record.time(),
    )


def of_tale(tale: TaleRecord, index: tree.Tree) -> list[Decision]:
    """The decisions that a file gives along with a tale, beyond its plain list of motifs."""
    quoted = [
        LabelRecord(tale=tale.identifier, motif=code, passage=quote, file=tale.file, row=tale.row)
        for quote, some in tale.passages
        for code in some
        if code in index
    ]
    return [_decision(label, tale.text, tale.translation, index) for label in tale.labels + quoted]


def _place(record: LabelRecord, text: str) -> tuple[int, int]:
    """The offsets if they hold the passage; otherwise the nearest place that does."""
    start, end = (parse_number(cell or "0") for cell in (record.start, record.end))
    if start is None or end is None or start % 1 or end % 1:
        raise record.error(
            "The passage {start}–{end} is not inside the text.", start=record.start, end=record.end
        )
    start, end, words = int(start), int(end), record.passage.split()
    if 0 <= start < end <= len(text) and (not words or text[start:end].split() == words):
        return start, end
    places = (
        [found.span() for found in re.finditer(r"\s+".join(map(re.escape, words)), text)] if words else []
    )
    if places:
        return min(places, key=lambda place: abs(place[0] - start))
    if start or end:
        raise record.error("The passage {start}–{end} is not inside the text.", start=start, end=end)
    return 0, 0
