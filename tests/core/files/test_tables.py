import gzip
import io
import tarfile
import zipfile
from datetime import date

import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from kataribe.core import sources
from kataribe.core.errors import InputError
from kataribe.core.files.table_reading import Column, parse_number, read_table
from kataribe.core.files.table_writing import Export
from kataribe.core.sources import Source, walk

COLUMNS = [Column("worker", aliases=("作業者",)), Column("label")]
CLEAN = "worker,label\n007,増える\nNA,関係ない\n"
EXPECTED = [("007", "増える"), ("NA", "関係ない")]
seeded = settings(derandomize=True, max_examples=200, deadline=None, database=None)


def read(content, name="a.csv"):
    data = content if isinstance(content, bytes) else content.encode()
    return [(row["worker"], row["label"]) for row in read_table(Source.from_bytes(name, data), COLUMNS)]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp932"])
@pytest.mark.parametrize("separator", ",;\t")
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_every_way_of_saving_reads_alike(encoding, separator, line_end):
    assert read(CLEAN.replace(",", separator).replace("\n", line_end).encode(encoding)) == EXPECTED


@pytest.mark.parametrize(
    "text",
    [
        "My answers\n\n" + CLEAN,
        "sep=,\n" + CLEAN,
        " Label , WORKER \n増える, 007\n,\n関係ない ,NA\n\n",
        "作業者,ｌａｂｅｌ,note,,\n007,増える\nNA,関係ない,x,,\n",
        "worker,label\n007,増える\nworker,label\nNA,関係ない",
    ],
)
def test_untidy_tables_read_like_clean_ones(text):
    assert read(text) == EXPECTED


@pytest.mark.parametrize("separator", ",;\t")
@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_a_stray_quotation_mark_never_joins_rows(separator, line_end):
    table = 'worker|label\na|up\nb|"No he said.\nc|down\nd|Enough!"\n'
    with pytest.raises(InputError, match="row 3: A quotation mark opens in this row"):
        read(table.replace("|", separator).replace("\n", line_end))
    assert read('worker,label\na,"Up\nThen, down"\n') == [("a", "Up\nThen, down")]


@pytest.mark.parametrize(
    "cell",
    ["1.23457E+11", "1,2E+15", "1e+05", "2-Jan", "1月2日", "#NAME?", 1234567890123456789, date(2026, 1, 2)],
)
def test_an_id_that_a_spreadsheet_has_damaged_is_named(cell):
    book = openpyxl.Workbook()
    for row in (["worker"], ["12e45678"], [123456789012345], ["1234567890123456000"], [cell]):
        book.active.append(row)
    book.active["A5"].data_type = "s" if isinstance(cell, str) else book.active["A5"].data_type
    book.save(file := io.BytesIO())
    table = read_table(Source.from_bytes("a.xlsx", file.getvalue()), [Column("worker", holds_ids=True)])
    with pytest.raises(InputError, match="row 5: A spreadsheet has turned the id in the column “worker”"):
        list(table.blocks((["worker"], lambda row: row["worker"])))


def test_a_little_japanese_at_the_end_of_a_long_cp932_file():
    assert read(("worker,label\n" + "a,b\n" * 90_000 + "a,増える\n").encode("cp932"))[-1] == ("a", "増える")


def test_excel_keeps_text_and_whole_numbers():
    book, file = openpyxl.Workbook(), io.BytesIO()
    book.active.append(["Notes"])
    sheet = book.create_sheet()
    for row in (["Title"], [], ["worker", "label"], ["007", 1], ["NA", 2.5]):
        sheet.append(row)
    book.save(file)
    assert read(file.getvalue(), "a.xlsx") == [("007", "1"), ("NA", "2.5")]


@pytest.mark.parametrize(
    ("content", "name", "message"),
    [
        ("worker,lable\na,b\n", "a.csv", "a.csv, row 1: The header lacks label"),
        ("worker,label\na,b\n\nc,\n", "a.csv", "a.csv, row 4: The column “label” is empty"),
        ("worker,label\na,b,c\n", "a.csv", "a.csv, row 2: The row has more cells"),
        ('worker,label\na,"b\nc,d\n', "a.csv", "a.csv, row 2: A quotation mark"),
        ("worker,label,Label\n", "a.csv", "a.csv, row 1: Two columns mean “label”"),
        (b"worker,label\nJos\xe9,b\n", "a.csv", "a.csv: The file is not UTF-8, and its encoding is"),
        ('{"worker": "a", "label": "b"}\n[1]\n', "a.jsonl", "a.jsonl, row 2: The line is not a JSON object"),
        ("not a workbook", "a.xlsx", "a.xlsx: The file cannot be read"),
        (gzip.compress(CLEAN.encode())[:-9], "a.csv.gz", "a.csv.gz: The file cannot be read"),
        ("", "a.csv", "a.csv: The header lacks worker, label"),
    ],
)
def test_a_fault_is_named_with_its_place(content, name, message):
    with pytest.raises(InputError) as error:
        read(content, name)
    assert str(error.value).startswith(message)


def test_text_past_the_limit_is_refused(monkeypatch):
    monkeypatch.setattr(sources.file, "MAX_TEXT_BYTES", 1000)
    with pytest.raises(InputError, match="larger than"):
        read(gzip.compress(b"a" * 10**7), "a.csv.gz")


@pytest.mark.parametrize(
    ("text", "number"),
    [("１２", 12), ("1,234", 1234), ("0,667", 0.667), ("1.5", 1.5), ("nan", None), ("x", None)],
)
def test_numbers_as_typed(text, number):
    assert parse_number(text) == number


def test_archives_give_their_files_without_system_litter(tmp_path):
    with zipfile.ZipFile(tmp_path / "a.zip", "w") as archive:
        for name in ("d/a.csv", "__MACOSX/d/._a.csv", "d/.DS_Store"):
            archive.writestr(name, CLEAN)
    with tarfile.open(tmp_path / "b.tar.gz", "w:gz") as archive:
        member = tarfile.TarInfo("./../b.csv")
        member.size = len(CLEAN.encode())
        archive.addfile(member, io.BytesIO(CLEAN.encode()))
    found = [(source.name, source.text()) for source in walk(tmp_path, "top")]
    assert found == [("top/a.zip/d/a.csv", CLEAN), ("top/b.tar.gz/./../b.csv", CLEAN)]
    assert not (tmp_path.parent / "b.csv").exists()


def test_a_spreadsheet_gets_a_byte_order_mark_and_no_formula():
    rows = [("=1+1", "-1"), ("@me", "-x")]
    written = b"".join(Export("", ["worker", "label"], rows).stream("csv"))
    assert written == "\ufeffworker,label\r\n'=1+1,-1\r\n'@me,'-x\r\n".encode()


cells = st.text("'=+-@\",;\n1aあ𠮷 ", min_size=1).map(str.strip).filter(bool)


@seeded
@given(st.lists(st.tuples(cells, cells), min_size=1), st.sampled_from(["csv", "tsv", "jsonl"]))
def test_what_is_exported_reads_back(rows, file_type):
    written = b"".join(Export("", ["worker", "label"], rows).stream(file_type))
    assert read(written, f"a.{file_type}") == rows


@seeded
@given(
    st.binary(),
    st.sampled_from([b"", b"worker,label\n"]),
    st.sampled_from(["a.csv", "a.jsonl", "a.xlsx", "a.gz"]),
)
def test_any_bytes_give_rows_or_a_message(data, start, name):
    try:
        assert all(worker and label for worker, label in read(start + data, name))
    except InputError as error:
        assert str(error).startswith(name)


def test_a_failed_export_leaves_the_earlier_file(tmp_path):
    def rows():
        yield ("a",)
        raise RuntimeError

    (tmp_path / "a.csv").write_text("earlier")
    with pytest.raises(RuntimeError):
        Export("", ["x"], rows()).save(tmp_path / "a.csv")
    assert [file.read_text() for file in tmp_path.iterdir()] == ["earlier"]


def test_an_export_goes_through_a_link_without_replacing_it(tmp_path):
    (tmp_path / "link.csv").symlink_to(tmp_path / "real.csv")
    Export("", ["x"], [("a",)]).save(tmp_path / "link.csv")
    assert (tmp_path / "link.csv").is_symlink()
    assert (tmp_path / "real.csv").read_text("utf-8-sig") == "x\na\n"
