"""Finding the tale that a row of a file names."""

from collections.abc import Iterable

from kataribe.core.db.bulk import scan
from kataribe.core.errors import InputError
from kataribe.core.files.table_reading import plain_id
from motifs.models import Tale
from motifs.tales.records import Record


def tales_by_id() -> dict[str, dict[str, int]]:
    """Return the key of every tale, by its id and then by the name of its collection."""
    homes: dict[str, dict[str, int]] = {}
    for pk, identifier, name in scan(Tale.objects.all(), "identifier", "collection__name"):
        homes.setdefault(plain_id(identifier), {})[name] = pk
    return homes


def one_of(homes: dict[str, int], collection: str, identifier: str, record: Record) -> int:
    """Choose among the tales with one id. The collection need not be named if there is only one."""
    name = " ".join(collection.split())
    matches = [pk for home, pk in homes.items() if name in ("", " ".join(home.split()))]
    if len(matches) != 1:
        raise record.error(
            "The tale “{id}” is in these collections: {names}. Name the one that you mean when importing.",
            id=identifier,
            names=", ".join(homes),
        )
    return matches[0]


def bare_number(identifier: str) -> str:
    """Return an id as a spreadsheet saves it, which drops the zeros before a number."""
    return (identifier.lstrip("0") or "0") if identifier.isdecimal() else identifier


def other_zeros(record: Record, identifier: str, other: str) -> InputError:
    return record.error(
        "There is no tale “{id}”, but there is “{other}”. A spreadsheet may have changed the leading zeros."
        " Format the column as text and correct the ids.",
        id=identifier,
        other=other,
    )


def check_zeros(record: Record, unknown: str, known: Iterable[str]) -> None:
    for other in known:
        if bare_number(other) == bare_number(unknown):
            raise other_zeros(record, unknown, other)
