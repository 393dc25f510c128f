import subprocess
import zipfile

from tests.annotation.dictionary.samples import SHARED, exported


def test_imports_at_the_same_time_get_one_number_each(installation, database_url):
    installation.env["DATABASE_URL"] = database_url
    installation.run("migrate")
    twice, other = installation.file(SHARED), installation.file(SHARED.replace("母", "父"))
    imports = [
        subprocess.Popen([*installation.command, "import_dictionary", file], env=installation.env)
        for file in (twice, twice, other)
    ]
    assert [process.wait() for process in imports] == [0, 0, 0]
    assert "no release 3" in installation.attempt("export_dictionary", "--release", 3, "-o", "a.csv").stderr
    rows = installation.table("export_dictionary", "--release", 2, "--against", 1)
    assert [row["status"] for row in rows] == ["added"] * 2 + ["removed"] * 2
    with zipfile.ZipFile(exported(installation, "--release", 1, suffix=".zip")) as bundle:
        assert bundle.read("dictionary.csv").count(b"\n") == 9
