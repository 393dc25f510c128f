"""What an importer makes of the start of its files. No Django here."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import islice

from kataribe.core.errors import InputError
from kataribe.core.files import workbooks
from kataribe.core.sources import NamedPath, Remarks, Source, walk

Record = Mapping[str, object]
Look = Callable[[Source], Iterable[Record]]

RECORDS_CHECKED = 100
RECORDS_SHOWN = 5
_FILES_SHOWN = 5
_FILES_TRIED = 50
_CELL_CHARACTERS = 120
_START_BYTES = 2**18
_LONGER_START_BYTES = 2**22  # This reaches beyond the end of any record that begins in the start.
_START_ROWS = 1000


@dataclass(frozen=True)
class Start(Source):
    """A file whose text ends after so many bytes. Its reader takes it for a short file."""

    size: int = 0

    @classmethod
    def of(cls, source: Source, size: int = 0) -> "Start":
        name, opener, size = source.name, source.opener, size or _START_BYTES
        return cls(name, opener, source.packed, encoding=source.encoding, remarks=Remarks(), size=size)

    def is_cut(self) -> bool:
        return len(self.first(self.size + 1)) > self.size

    def text(self) -> str:
        if not self.is_cut():
            return super().text()
        text = self.decode(self.first(self.size), final=False)
        return text[: max(text.rfind("\n"), text.rfind("\r")) + 1] or super().text()

    def sheets(self) -> list[workbooks.Sheet]:
        return workbooks.read(self.read(), self.name, _START_ROWS)


@dataclass
class Excerpt:
    name: str
    headings: list[str]
    rows: list[list[tuple[str, str]]]
    remarks: list[str] = field(default_factory=list)

    @classmethod
    def of(cls, name: str, records: Sequence[Record]) -> "Excerpt":
        """Show the first records, without the headings under which all of them are empty."""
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
    """Show how the first files are read, or raise the first fault among their first records."""
    found = Preview()
    for count, source in enumerate(source for file in files for source in walk(*file, read_once=True)):
        if len(found.excerpts) == _FILES_SHOWN or count == _FILES_TRIED:
            found.more_files = True
            break
        start = Start.of(source)
        records, fault = _first_records(start, look)
        if fault and start.is_cut():  # A fault that the cut has made is gone in a longer start.
            start = Start.of(source, _LONGER_START_BYTES)
            records, again = _first_records(start, look)
            fault = again if str(again) == str(fault) or not start.is_cut() else None
        if fault:
            raise fault
        remarks = start.remarks.render(translate) if start.remarks else []
        if records or remarks or not source.packed:
            found.excerpts.append(replace(Excerpt.of(source.name, records), remarks=remarks))
        else:
            found.passed_over.append(source.name)
    return found


def _first_records(start: Start, look: Look) -> tuple[list[Record], InputError | None]:
    records = []
    try:
        for record in islice(look(start), RECORDS_CHECKED):
            records.append(record)
    except InputError as fault:
        return records, fault
    return records, None


def _short(value: object) -> str:
    text = str(value)[: _CELL_CHARACTERS + 1]
    return text if len(text) <= _CELL_CHARACTERS else text[:-1] + "…"
