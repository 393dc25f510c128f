"""The commands and the search by label on PostgreSQL."""

import pytest

from tests.motifs.helpers import API, BEAR, INDEX, ROPE, TYPES, jsonl


@pytest.fixture
def site(empty_installation, new_database, migrated_database):
    site = empty_installation
    site.env["DATABASE_URL"] = new_database(migrated_database)
    site.run("import_tmi", site.file(INDEX, ".txt"))
    return site


def test_the_commands_run_on_postgresql(site):
    tales = jsonl({"id": "bear", "text": BEAR}, {"id": "rope", "text": ROPE, "motifs": "F51"})
    site.run("import_tales", site.file(tales, ".jsonl"))
    site.run("suggest_motifs", "--top", 1)
    assert [(row["tale"], row["motif"]) for row in site.table("export_suggestions")] == [("bear", "K1021")]


def test_tales_are_found_by_their_labels_where_z_sorts_before_t(site):
    if not site.query("SELECT 1 FROM pg_collation WHERE collname = 'et-x-icu'"):
        pytest.skip("PostgreSQL has no Estonian collation")
    site.query('ALTER TABLE motifs_label ALTER motif_id TYPE varchar(60) COLLATE "et-x-icu"')
    site.run("import_types", site.file(TYPES))
    row = {"id": "rope", "text": ROPE, "motifs": "F51.1", "types": "313; ML 5070"}
    site.run("import_tales", site.file(jsonl(row), ".jsonl"))
    server, token = site.serve(), site.admin_token()
    for code, count in {"ATU 313": 1, "ML 5070": 1, "F": 1, "A": 0}.items():
        reply = server.call("GET", f"{API}tales/", token, params={"motif": code})
        assert reply.json()["count"] == count, code
