from importlib import import_module
from types import SimpleNamespace

import pytest
from django.apps import apps
from django.core.management import CommandError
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


FULL = {
    **{
        "place": "=Évora; <b>",
        "narrator": "A miller",
        "collector": "調査班",
        "date": "03/04/1950",
        "genre": "Legend",
    },
    **{"pages": "12–15", "restricted": True, "title": "Up"},
}
OTHERS = {"tape": "B 7", "location": "North", "comment": "Faint", "type": "x"}


def described(identifier):
    return {name: getattr(tale(identifier), name) for name in FULL} | tale(identifier).metadata


@pytest.mark.parametrize("suffix", [".csv", ".jsonl", ".xml"])
def test_everything_travels_in_the_exports_of_tales_and_of_labels(indexed, suffix):
    add_tales(
        indexed, {"id": "1", "text": ROPE, "motifs": "F51", "page_starts": "0=12; 40=15", **FULL, **OTHERS}
    )
    tales, labels = indexed.file("", suffix), indexed.file("", suffix)
    indexed.run("export_tales", "-o", tales)
    indexed.run("export_labels", "-o", labels)
    assert "Already there: 1" in indexed.run("import_tales", tales, "--update")
    Tale.objects.all().delete()
    indexed.run("import_tales", tales)
    assert (described("1"), tale("1").page_starts) == (FULL | OTHERS, [[0, "12"], [40, "15"]])
    Tale.objects.all().delete()
    add_tales(indexed, {"id": "1", "text": ROPE, "genre": "Myth"})
    indexed.run("import_labels", labels)
    assert described("1") == FULL | OTHERS | {"genre": "Myth"}


def test_a_table_without_text_updates_known_tales_or_nothing(app):
    add_tales(app, *ARCHIVE, options=["--collection", "Mine"])
    for table, cause in [("1,X\n9,Y", "there is no tale “9”"), ("1,X\n1,Y", "given twice")]:
        with pytest.raises(CommandError, match=cause):
            app.run("import_tales", app.file(f"id,place\n{table}"))
    assert "Updated: 2" in app.run("import_tales", app.file("id;Place;restricted;reel\n1;Faro;x;4\n2;;no;"))
    assert [found(place="faro", reel="4", tape="b"), found(place="evora"), found(restricted="yes")] == [
        "1",
        "2",
        "1",
    ]
    assert (tale("1").text, Collection.objects.count()) == (ROPE, 1)


def opened(client, identifier):
    address = f"{tale(identifier).get_absolute_url()}edit/"
    return address, {field.name: field.value() or "" for field in client.get(address).context["form"]}


def test_two_people_edit_different_fields_at_once(app, first, second):
    add_tales(app, *ARCHIVE)
    (address, mine), (_, theirs) = opened(first, "1"), opened(second, "1")
    tape = "other-" + b"tape".hex()
    assert (
        second.post(address, theirs | {"new_name": "reel", "new_value": "4", "restricted": "on"}).status_code
        == 302
    )
    assert (
        first.post(address, mine | {tape: "", "date": "昭和30年", "collection": "Moved"}).status_code == 302
    )
    now = tale("1")
    assert (now.metadata, now.restricted, now.date_understood, now.collection.name) == (
        {"reel": "4"},
        True,
        "1955",
        "Moved",
    )
    assert "Someone else changed" in second.post(address, theirs | {tape: "B 8"}).text
    assert "(1955)" in first.get(now.get_absolute_url()).text


def test_the_list_and_the_api_search_filter_and_change_fields(app, first):
    add_tales(app, *ARCHIVE)
    first.send(f"tales/{tale('3').pk}/", method="patch", restricted=True, narrator="A Miller")
    for query, ids in [
        ({"search": "miller"}, "13"),
        ({"date": "1950s", "restricted": "no"}, "1"),
        ({"field": "tape", "value": "7"}, "1"),
    ]:
        assert "".join(each.identifier for each in first.get("/motifs/", query).context["page"]) == ids
        assert "".join(each["identifier"] for each in first.read("tales/", **query)["results"]) == ids


def test_found_tales_move_together_or_not_at_all(app, first):
    add_tales(app, *ARCHIVE, {"id": "2", "text": ROPE, "collection": "Taken"})
    address = "/motifs/tales/move/?place=evora"
    shown = first.get(address).context["form"].initial
    assert "in the collection twice: 2" in first.post(address, shown | {"collection": "Taken"}).text
    assert "finds other tales" in first.post(address, {"collection": "South", "shown": "older"}).text
    first.post(address, shown | {"collection": "South"})
    assert first.send("tales/move/", tales=[tale("3").pk], collection="North") == {"moved": 1}
    assert list(Tale.objects.values_list("collection__name", flat=True)) == [
        "South",
        "South",
        "North",
        "Taken",
    ]


def test_pages_follow_a_correction(app, first):
    add_tales(app, {"id": "1", "text": ROPE, "page_starts": f"0=1; {ROPE.index('She threw')}=2"})
    first.send(f"tales/{tale('1').pk}/", method="patch", text=f"Long ago. {ROPE}")
    assert tale("1").page_starts == [[0, "1"], [tale("1").text.index("She threw"), "2"]]


HEADER = """<TEI><teiHeader><fileDesc><titleStmt><title>Two</title><funder>A society</funder>
<respStmt><resp>Collected by</resp><name>A teacher</name></respStmt></titleStmt>
<publicationStmt><date>2020</date><availability status="restricted"/></publicationStmt></fileDesc>
<profileDesc>
<creation><date notBefore="1950" notAfter="1955">after the war</date>
<placeName><region>Alentejo</region><settlement>Évora</settlement></placeName></creation>
<particDesc><listPerson><person xml:id="m" role="informant"><persName>A miller</persName><age>70</age>
</person>
<person role="narrator"><persName><forename>A</forename><surname>weaver</surname></persName></person>
</listPerson></particDesc>
<textClass><keywords scheme="#genre"><term>Legend</term></keywords><keywords><term>ice</term>
<term>sky</term></keywords></textClass>
</profileDesc></teiHeader><text><body><pb n="3"/><div type="tale" xml:id="up" resp="#m">
<p>Up.<pb n="4"/>On.</p></div>
<div type="tale" xml:id="down"><p>Down.</p><dateline><placeName>Faro</placeName> <date when="1951-04-03"/>
</dateline></div>
</body></text></TEI>"""


def test_a_tei_header_gives_the_fields_and_the_rest_is_kept(app):
    app.run("import_tales", app.file(HEADER, ".xml"))
    names = ("place", "narrator", "collector", "date", "genre", "pages", "restricted")
    assert list(Tale.objects.values_list(*names)) == [
        ("Alentejo, Évora", "A miller", "A teacher", "1950/1955", "Legend", "3–4", True),
        ("Faro", "A miller; A weaver", "A teacher", "1951-04-03", "Legend", "4", True),
    ]
    assert tale("up").metadata == {
        **{"other titles": "Two", "funder": "A society", "publication date": "2020"},
        **{"narrator age": "70", "keywords": "ice; sky", "date as written": "after the war"},
    }


def test_real_oral_tales_have_their_place_narrator_date_and_type(app, shared_data):
    app.run("import_tales", shared_data / "tei/caucasus/cc_ava_ava_205.xml")
    found = tale("cc_ava_ava_205")
    assert (found.place[:15], found.date, found.unknown_codes) == ("Germany, Saxony", "1918", "ATU 882")
    assert found.narrator and found.collector not in ("", found.narrator)


def test_an_id_that_has_lost_its_zeros_is_refused(indexed):
    add_tales(indexed, {"id": "007", "text": ROPE})
    tables = [("tales", f"id,text\n7,{ROPE}"), ("tales", "id,place\n7,Faro"), ("labels", "tale,motif\n7,F51")]
    for kind, table in tables:
        with pytest.raises(CommandError, match="there is “007”"):
            indexed.run(f"import_{kind}", indexed.file(table))
    assert "added: 1" in add_tales(indexed, {"id": "007", "text": ROPE}, {"id": "7", "text": BEAR})
