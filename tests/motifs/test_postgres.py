from tests.motifs.helpers import BEAR, INDEX, ROPE, jsonl


def test_the_commands_run_on_postgresql(empty_installation, database_url):
    site = empty_installation
    site.env["DATABASE_URL"] = database_url
    site.run("migrate")
    site.run("import_tmi", site.file(INDEX, ".txt"))
    tales = jsonl({"id": "bear", "text": BEAR}, {"id": "rope", "text": ROPE, "motifs": "F51"})
    site.run("import_tales", site.file(tales, ".jsonl"))
    site.run("suggest_motifs", "--top", 1)
    assert [(row["tale"], row["motif"]) for row in site.table("export_suggestions")] == [("bear", "K1021")]
