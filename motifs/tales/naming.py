"""Finding the tale that a row of a file names."""

from kataribe.core.db.bulk import scan
from kataribe.core.files.tables import plain_id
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
