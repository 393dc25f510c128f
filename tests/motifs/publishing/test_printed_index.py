"""The printed index, by its command, its page and its API routes."""

import re
import zipfile
from io import BytesIO

import docx
import pytest
from django.core.management.base import CommandError

from kataribe.core.models import Job
from motifs.index import storing
from motifs.publishing import edition, printing, word
from tests.motifs.helpers import API, BEAR, add_tales, tale

PAGE = "/motifs/printed-index/"


def paragraphs(content):
    return [each.text.replace("\xa0", " ") for each in docx.Document(BytesIO(content)).paragraphs]


def exported(app, path, *options):
    app.run("export_index", "-o", path, *options)
    return path.read_bytes()


def test_the_word_file_has_motifs_then_types_then_tales_and_credits(archive, first, tmp_path):
    storing.save_local("F51.101", "A rope of\x0b noodles.")
    first.decide("2", "D672", doubtful=True)
    first.decide("10", "F51.101")
    first.decide("10", "F51.2", "reject")
    lines = paragraphs(exported(archive, tmp_path / "index.docx", "--title", "Appendix"))
    assert lines[0] == "Appendix" and "cf." in lines[1] and "†" in lines[1]
    entries = [re.sub(r"\t.* — ", " ", line) for line in lines[2 : lines.index("Tales")]]
    assert entries == [
        *("Motifs", "A. Mythological motifs", "A2 2", "A10 2", "D. Magic", "D672 1, 10; cf. 2"),
        *("F. Marvels", "F51 2", "F51.1 1", "F51.101 10", "K. Deceptions", "K1021 10"),
        *("Tale types", "ATU 313 1, 2"),
    ]
    bear = lines[lines.index("10. 熊の尾") + 1 : lines.index("11. <b>Plain</b>")]
    assert [line.split("\t")[0] for line in bear] == ["Place: 遠野", "D672", "F51.101", "K1021"]
    assert "Stith Thompson" in lines[-3] and "Uther" in lines[-2] and BEAR not in lines


@pytest.mark.parametrize("name", ["index.html", "index.zip", "index.docx"])
def test_the_catalogue_has_the_texts_and_nothing_of_a_restricted_tale(archive, tmp_path, name):
    content = exported(archive, tmp_path / name, "--texts")
    files = {name: content}
    if not name.endswith("html"):
        files = {
            each: zipfile.ZipFile(BytesIO(content)).read(each)
            for each in zipfile.ZipFile(BytesIO(content)).namelist()
        }
    whole = b"".join(files.values()).decode(errors="replace")
    assert (
        BEAR in whole and "&lt;b&gt;Plain" in whole and not re.search(r"[Hh]ush|D671|tale-3|tales/3", whole)
    )
    for page in (each for each in files if each.endswith(".html")):
        for target, anchor in re.findall(r'(?:href|src)="(?:\.\./)?([^"#]*)#?([^"]*)"', files[page].decode()):
            assert not anchor or f'id="{anchor}"' in files[target or page].decode()
            assert (target or page) in files


def test_tales_keep_their_own_numbers_where_those_tell_them_apart():
    assert edition.numbers(["KHM 021", "KHM 5", "KHM 5a"]) == ["21", "5", "5a"]
    for ids in ["7", "7"], ["a7", "b8"], ["rope", "9"]:
        assert edition.numbers(ids) == ["1", "2"]


def test_the_command_says_what_it_left_out_and_writes_nothing_wrong(archive, tmp_path):
    assert "Left out as restricted: 1." in archive.run("export_index", "-o", tmp_path / "all.html")
    add_tales(archive, {"id": "vos", "text": "De vos.", "motifs": "K1021", "collection": "Fryslân"})
    some = exported(archive, tmp_path / "some.html", "--collection", "Fryslân", "--language", "ja").decode()
    assert 'lang="ja"' in some and "vos" in some and "F51" not in some and "Uther" not in some
    for name, options, cause in (
        ("a.pdf", [], "End the file name"),
        ("a.html", ["--place", "Hushby"], "no tale"),
    ):
        with pytest.raises(CommandError, match=cause):
            archive.run("export_index", "-o", tmp_path / name, *options)
        assert not (tmp_path / name).exists()


def test_an_index_too_long_for_word_is_refused(archive, tmp_path, monkeypatch):
    monkeypatch.setattr(word, "_MOST_CHARACTERS", 100)
    with pytest.raises(CommandError, match="choose HTML"):
        archive.run("export_index", "-o", tmp_path / "index.docx")
    assert not (tmp_path / "index.docx").exists()


def test_a_small_index_comes_at_once_and_a_large_one_from_a_job(archive, first, reader, monkeypatch):
    at_once = paragraphs(first.post(PAGE, {"format": "docx"}).getvalue())
    assert paragraphs(reader.get(PAGE, {"format": "docx"}).getvalue()) == at_once
    assert paragraphs(reader.get(f"{API}printed-index/").getvalue()) == at_once
    monkeypatch.setitem(printing._AT_ONCE, False, 3)
    assert "Choose fewer" in reader.get(PAGE, {"format": "docx"}).text and not printing.print_index.jobs()
    assert first.post(PAGE, {"format": "docx"}).url.startswith("/jobs/")
    job = first.send("printed-index/", 202, format="docx")["id"]
    archive.settle()
    link = Job.objects.get(pk=job).link
    assert paragraphs(first.get(link).getvalue()) == at_once
    assert paragraphs(first.get(f"{API}printed-index/{job}/").getvalue()) == at_once
    changed = tale("10")
    changed.restricted = True
    changed.save()
    assert "has been restricted since" in first.get(link, follow=True).text
