"""What an importer makes of the start of its files. No Django here."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import islice

from kataribe.core.errors import InputError
from kataribe.core.sources import NamedPath, Peek, Remarks, Source, walk

Record = Mapping[str, object]
Look = Callable[[Source], Iterable[Record]]

RECORDS_CHECKED = 100
RECORDS_SHOWN = 5
_FILES_SHOWN = 5
_FILES_TRIED = 50
_CELL_CHARACTERS = 120


@dataclass
class Excerpt:
    name: str
    headings: list[str]
    rows: list[list[tuple[str, str]]]
    columns: list[tuple[str, str]] = field(default_factory=list)  # As in the header, and as understood.
    remarks: list[str] = field(default_factory=list)

    @classmethod
    def of(cls, name: str, records: Sequence[Record]) -> "Excerpt":
        """A heading under which every record is empty is left out."""
        shown = records[:RECORDS_SHOWN]
        filled = (key for record in shown for key in record if any(one.get(key, "") != "" for one in shown))
        headings = list(dict.fromkeys(filled))
        return cls(name, headings, [[(key, _short(one.get(key, ""))) for key in headings] for one in shown])


@dataclass
class Preview:
    excerpts: list[Excerpt] = field(default_factory=list)
    passed_over: list[str] = field(default_factory=list)
    more_files: bool = False


def preview(files: Iterable[NamedPath], look: Look, translate: Callable[[str], str] = str) -> Preview:
    """Raises the first fault among the first records. A file of which `look` makes nothing is passed over."""
    found = Preview()
    for count, source in enumerate(source for file in files for source in walk(*file, peeking=True)):
        if len(found.excerpts) == _FILES_SHOWN or count == _FILES_TRIED:
            found.more_files = True
            break
        peek, remarks = Peek(), Remarks()
        records = list(
            islice(_records(replace(source, peek=peek, remarks=remarks), peek, look), RECORDS_CHECKED)
        )
        if records or not source.packed or peek.last_line:
            excerpt = Excerpt.of(source.name, records)
            excerpt.columns = [(_short(typed), meaning) for typed, meaning in peek.columns]
            excerpt.remarks = remarks.render(translate)
            found.excerpts.append(excerpt)
        else:
            found.passed_over.append(source.name)
    return found


def _records(source: Source, peek: Peek, look: Look) -> Iterator[Record]:
    try:
        yield from look(source)
    except InputError as error:
        if not peek.last_line or (error.row or 0) < peek.last_line:  # Otherwise the cut is the fault.
            raise


def _short(value: object) -> str:
    text = str(value)[: _CELL_CHARACTERS + 1]
    return text if len(text) <= _CELL_CHARACTERS else text[:-1] + "…"
