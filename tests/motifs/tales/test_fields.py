from importlib import import_module
from types import SimpleNamespace

from django.apps import apps
from django.db import connection

from motifs.models import Collection, Tale
from motifs.tales import fields
from tests.motifs.helpers import BEAR, ROPE, add_tales, tale

ARCHIVE = [
    {"id": "1", "text": ROPE, "Village": "Évora", "teller": "A miller", "date": "May 1952", "tape": "B 7"},
    {"id": "2", "text": BEAR, "place": "Évora Monte", "year": "1950-55", "restricted": "yes"},
    {"id": "3", "text": "A fox.", "place": "遠野", "date": "before 1900", "genre": "Legend"},
]


def found(**where):
    return "".join(fields.select(where=where).values_list("identifier", flat=True))


def test_tales_are_found_by_any_field(app):
    add_tales(app, *ARCHIVE)
    assert [found(place="evora"), found(place='"Évora"'), found(place="遠野", genre="leg")] == [
        "12",
        "1",
        "3",
    ]
    assert [found(date="1950s"), found(date="1954"), found(date="1900")] == ["12", "2", "3"]
    assert [found(tape="b 7"), found(restricted="no"), found(unknown="x"), found(place=" ")] == [
        "1",
        "13",
        "",
        "123",
    ]
    assert list(fields.names())[-1] == "tape"


def test_the_metadata_of_an_earlier_release_becomes_fields(db):
    kept = {"location": "North", "teller": {"name": "A miller"}, "restricted": "family only"}
    metadata = {"Place": "Évora", "採集者": "調査班", "Year": 1952, **kept}
    Tale.objects.create(
        collection=Collection.objects.create(name="Old"), identifier="1", text=ROPE, metadata=metadata
    )
    migration = import_module("motifs.migrations.0009_fields_from_metadata")
    migration.lift_fields(apps, SimpleNamespace(connection=connection))
    old = tale("1")
    assert (old.place, old.collector, old.date_understood, old.restricted) == (
        "Évora",
        "調査班",
        "1952",
        True,
    )
    assert (old.metadata, old.position, found(location="north")) == (kept, old.pk, "1")
