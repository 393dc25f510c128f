"""What the printed index says, whatever file it is written to. Restricted tales never enter it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby
from typing import NamedTuple

from django.db.models import QuerySet
from django.utils.translation import gettext, gettext_noop

from kataribe.core.errors import InputError
from kataribe.core.files.table_writing import batched
from kataribe.core.jobs.progress import Progress
from motifs.index import codes, type_codes
from motifs.models import Motif, Tale, TaleType
from motifs.questions import reading
from motifs.questions.holdings import Holdings
from motifs.questions.label_matrix import Standing

_NUMBERED = re.compile(r"(\D*)0*([0-9]{1,6}[a-z]?(?:[.-][0-9]{1,3})?)")
_TALES_AT_ONCE = 200


class Entry(NamedTuple):
    code: str
    caption: str
    sure: list[str]  # The numbers of tales.
    doubtful: list[str]

    @property
    def anchor(self) -> str:
        return anchor(self.code)


class Named(NamedTuple):
    """A label in a tale's own entry."""

    code: str
    caption: str
    anchor: str


@dataclass
class Listing:
    number: str
    tale: Tale
    facts: list[tuple[str, str]]
    labels: list[Named]
    texts: list[reading.Text]


def anchor(code: str) -> str:
    return code.replace(" ", "-")


def numbers(identifiers: list[str]) -> list[str]:
    """Return the tales' numbers: those in their ids, as in KHM 21, if all differ, or else 1, 2, 3."""
    found = [match for each in identifiers if (match := _NUMBERED.fullmatch(each))]
    own = [match[2] for match in found]
    if len(set(own)) == len(identifiers) and len({match[1] for match in found}) == 1:
        return own
    return [str(number) for number in range(1, len(identifiers) + 1)]


class Edition:
    def __init__(self, tales: QuerySet[Tale], title: str, with_texts: bool, progress: Progress) -> None:
        self.title, self.with_texts, self.progress = title, with_texts, progress
        chosen = list(tales.filter(restricted=False).values_list("pk", "identifier", "collection"))
        if not chosen:
            raise InputError("There is no tale to print. Restricted tales are always left out.")
        ids, identifiers, collections = zip(*chosen, strict=True)
        numbered = sorted(
            zip(numbers(list(identifiers)), ids, strict=True), key=lambda at: type_codes.order(at[0])
        )
        self.numbers = [number for number, _ in numbered]
        self.holdings = Holdings([pk for _, pk in numbered])
        self.index = self.holdings.index
        self.codes = [self.holdings.codes[column] for column in self.holdings.in_use(Standing.DOUBTFUL)]
        self._names_collections = len(set(collections)) > 1

    def _caption(self, code: str) -> str:
        caption: str = self.index.brief(code)["caption"]
        return f"{caption} †" if self.index.sources.get(code) == Motif.Source.LOCAL else caption

    def _entries(self, of_types: bool) -> Iterator[Entry]:
        by_code = self.holdings.standings.tocsc()
        wanted = [code for code in self.codes if type_codes.is_type(code) == of_types]
        for done, (code, column) in enumerate(zip(wanted, self.holdings.columns(wanted), strict=True)):
            self.progress(gettext_noop("Listing motifs and types"), done, len(wanted))
            cells = slice(*by_code.indptr[column : column + 2])
            rows, standings = by_code.indices[cells], by_code.data[cells]
            sure, doubtful = (
                [self.numbers[row] for row in rows[standings == each]]
                for each in (Standing.SURE, Standing.DOUBTFUL)
            )
            yield Entry(code, self._caption(code), sure, doubtful)

    def chapters(self) -> Iterator[tuple[str, Iterator[Entry]]]:
        for letter, entries in groupby(self._entries(of_types=False), lambda entry: entry.code[0]):
            caption = codes.CHAPTERS.get(letter) or self.index.captions.get(letter)
            yield f"{letter}. {caption}" if caption else letter, entries

    def types(self) -> list[Entry]:
        return list(self._entries(of_types=True))

    def listings(self) -> Iterator[Listing]:
        tales = Tale.objects.filter(restricted=False).select_related("collection")
        tales = tales.defer("searched") if self.with_texts else tales.defer(*Tale.LONG_FIELDS)
        for batch in batched(enumerate(self.holdings.tales.tolist()), _TALES_AT_ONCE):
            self.progress(gettext_noop("Listing tales"), batch[0][0], len(self.numbers))
            found = tales.in_bulk([pk for _, pk in batch])
            for row, pk in batch:
                if pk not in found:
                    raise InputError("A tale was deleted or restricted meanwhile. Make the index again.")
                yield self._listing(row, found[pk])

    def _listing(self, row: int, tale: Tale) -> Listing:
        labels = [
            Named(standing.mark(code), self._caption(code), anchor(code))
            for code, standing in self.holdings.of_tale(row).items()
            if standing >= Standing.DOUBTFUL
        ]
        facts = [(gettext("Collection"), tale.collection.name)] if self._names_collections else []
        if tale.title and tale.identifier != self.numbers[row]:
            facts.append((gettext("Id"), tale.identifier))
        texts = reading.texts(tale) if self.with_texts else []
        return Listing(self.numbers[row], tale, facts + reading.facts(tale), labels, texts)

    def key(self) -> str:
        """Explain the signs that this index uses."""
        lines = [gettext("Numbers refer to the list of tales.")]
        if (self.holdings.standings.data == Standing.DOUBTFUL).any():
            lines.append(gettext("“cf.” marks a doubtful or partial match."))
        if any(self.index.sources.get(code) == Motif.Source.LOCAL for code in self.codes):
            lines.append(gettext("† marks a motif that is not in Thompson's index."))
        return " ".join(lines)

    def credits(self) -> list[str]:
        """Credit the works whose codes and captions this index uses."""
        sources = {code: self.index.sources.get(code, Motif.Source.INDEX) for code in self.codes}
        lines = []
        if Motif.Source.INDEX in sources.values():
            lines.append(
                gettext(
                    "Motif numbers and captions are from Stith Thompson, Motif-Index of Folk-Literature,"
                    " revised edition, 6 volumes (Bloomington: Indiana University Press, 1955–1958)."
                )
            )
        if any(code.startswith("ATU ") for code in sources):
            lines.append(
                gettext(
                    "ATU numbers follow Hans-Jörg Uther, The Types of International Folktales,"
                    " FF Communications 284–286 (Helsinki: Suomalainen Tiedeakatemia, 2004)."
                )
            )
            if sources.keys() & TaleType.objects.filter(published=True).values_list("pk", flat=True):
                lines.append(
                    gettext(
                        "The titles of types come from j-hagedorn/trilogy on GitHub, which states both the"
                        " CC BY-SA 4.0 and the CC BY-NC-SA 4.0 licence."
                    )
                )
        if Motif.Source.SAMPLE in sources.values():
            lines.append(gettext("Some captions are model-written samples, and not Thompson's or Uther's."))
        return [*lines, gettext("This index was made with Kataribe.")]
