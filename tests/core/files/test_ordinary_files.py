"""Encodings, archives and workbooks as people's computers make them."""

import csv
import io
import json
import os
import sys
import tarfile
import unicodedata
import zipfile
from contextlib import suppress

import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from kataribe.core.errors import InputError
from kataribe.core.files.table_reading import Column, header_of, parse_number, read_table
from kataribe.core.files.table_writing import Export, guard
from kataribe.core.imports.previews import preview
from kataribe.core.sources import NamedPath, Source, walk

COLUMNS = [Column("worker"), Column("label")]
seeded = settings(derandomize=True, max_examples=100, deadline=None, database=None)


def workers(data, name="a.csv"):
    return [row["worker"] for row in read_table(Source.from_bytes(name, data), COLUMNS)]


def table_of(names, encoding):
    return ("worker,label\r\n" + "".join(f"{name},b\r\n" for name in names.split())).encode(encoding)


class Unmarked(zipfile.ZipInfo):
    """A name in any encoding, without the flag that says UTF-8."""

    def __init__(self, name):
        super().__init__(name.hex())
        self.raw = name

    def _encodeFilenameFlags(self):
        return self.raw, 0


@pytest.mark.parametrize(
    ("name", "encoding", "form"),
    [
        ("昔話/かぐや姫.txt", "utf-8", "NFD"),
        ("昔話/かぐや姫.txt", "cp932", "NFC"),
        ("昔話\\ソ表.txt", "cp932", "NFC"),  # Both characters end in the byte of a backslash.
        ("鶴.txt", "cp932", "NFC"),
        ("Märchen/Hänsel und Gretel.txt", "cp437", "NFC"),
        ("民间故事/狐狸和乌鸦.txt", "gbk", "NFC"),
        ("Сказки/Лиса и волк.txt", "cp866", "NFC"),
        ("Märchen/Hänsel.txt", "utf-8", "NFD"),
    ],
)
def test_names_in_a_zip_are_as_their_maker_saw_them(tmp_path, name, encoding, form):
    with zipfile.ZipFile(tmp_path / "a.zip", "w") as archive:
        for inner in (
            "フォルダ/" if encoding in ("utf-8", "cp932") else "d/",
            name,
            f"__MACOSX/{name}",
            "._a.txt",
        ):
            archive.writestr(Unmarked(unicodedata.normalize(form, inner).encode(encoding)), "")
    assert [source.name for source in walk(tmp_path / "a.zip", "a.zip")] == [
        "a.zip/" + name.replace("\\", "/")
    ]


@pytest.mark.skipif(sys.platform != "linux", reason="Other systems refuse such names")
def test_names_in_a_folder_or_tar_file_are_readable_too(tmp_path):
    (tmp_path / os.fsdecode("桃太郎.txt".encode("cp932"))).touch()
    with tarfile.open(tmp_path / "a.tar", "w") as archive:
        archive.addfile(tarfile.TarInfo(unicodedata.normalize("NFD", "かぐや.txt")))
    assert {source.name for source in walk(tmp_path, "d")} == {"d/桃太郎.txt", "d/a.tar/かぐや.txt"}


def test_a_workbook_with_two_such_tables_is_ambiguous():
    def saved():
        book.save(file := io.BytesIO())
        return file.getvalue()

    book = openpyxl.Workbook()
    for title, rows in (("Blank", []), ("June", [["007", 1]]), ("July", [["NA", 1]])):
        sheet = book.create_sheet(title)
        for row in [["worker", "label"], *rows]:
            sheet.append(row)
    with pytest.raises(InputError, match="The sheets “June” and “July” both hold such a table"):
        workers(saved(), "a.xlsx")
    book["June"].sheet_state = "hidden"
    assert workers(saved(), "a.xlsx") == ["NA"]


def test_an_export_keeps_a_cells_leading_spaces():
    written = b"".join(Export("", ["worker", "label"], [("a", "  b")]).stream("csv"))
    assert list(read_table(Source.from_bytes("a.csv", written), COLUMNS).lines) == [(2, ["a", "  b"])]


def test_files_joined_end_to_end_keep_their_byte_order_marks():
    assert workers(table_of("a", "utf-8-sig") + table_of("b", "utf-8-sig")) == ["a", "b"]


text = st.text("'=+-@\",\t\r\n%1aあ＝", max_size=4)
value = text | st.none() | st.integers() | st.floats(allow_nan=False) | st.booleans()


@seeded
@given(
    st.sampled_from([text, value]).flatmap(lambda cell: st.lists(st.tuples(cell, cell), max_size=4)),
    st.booleans(),
)
def test_exports_hold_what_the_standard_writers_give(rows, narrow):
    header, rows = (["%a"], [row[:1] for row in rows]) if narrow else (["%a", "b"], rows)
    for file_type, dialect in (("csv", "excel"), ("tsv", "excel-tab")):
        expected = io.StringIO()
        guarded = [[guard(cell) if isinstance(cell, str) else cell for cell in row] for row in rows]
        csv.writer(expected, dialect).writerows([header, *guarded])
        written = b"".join(Export("", header, rows).stream(file_type)).decode("utf-8-sig")
        ours, theirs = (io.StringIO(each, newline="") for each in (written, expected.getvalue()))
        assert list(csv.reader(ours, dialect)) == list(csv.reader(theirs, dialect))
    lines = [json.dumps(dict(zip(header, row, strict=True)), ensure_ascii=False) + "\n" for row in rows]
    assert b"".join(Export("", header, rows).stream("jsonl")).decode() == "".join(lines)


@seeded
@given(
    st.lists(st.sampled_from(["a,b", " a , c", "'=a,b,", "", ",", "a", ",b", "a,b,c", "worker,label", "b,b"]))
)
def test_blocks_agree_with_rows(lines):
    def outcome(read):
        try:
            return read(
                read_table(Source.from_bytes("a.csv", "\n".join(["worker,label", *lines]).encode()), COLUMNS)
            )
        except InputError:
            return None

    def in_blocks(table):
        blocks = table.blocks((["worker"], lambda row: row["worker"]), (["label"], lambda row: row["label"]))
        return [
            (line[0], *cells) for found, values in blocks for line, *cells in zip(found, *values, strict=True)
        ]

    assert outcome(in_blocks) == outcome(lambda table: [(row.number, *row.cells) for row in table])


def archive_of(suffix):
    packed, content = io.BytesIO(), table_of("山田", "cp932")
    if suffix == ".zip":
        with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
            archive.writestr(zipfile.ZipInfo("表.csv"), content, zipfile.ZIP_DEFLATED)
    else:
        with tarfile.open(fileobj=packed, mode="w:xz" if suffix == ".tar.xz" else "w") as archive:
            member = tarfile.TarInfo("表.csv")
            member.size = len(content)
            archive.addfile(member, io.BytesIO(content))
    return bytearray(packed.getvalue()[:2048])


@settings(seeded, max_examples=300)
@given(st.sampled_from([".zip", ".tar", ".tar.xz"]), st.randoms(use_true_random=True))
def test_a_damaged_archive_gives_a_preview_or_a_message(tmp_path_factory, suffix, chance):
    data, path = archive_of(suffix), tmp_path_factory.getbasetemp() / "damaged"
    for _ in range(chance.randint(1, 3)):
        data[chance.randrange(len(data))] = chance.randrange(256)
    path.write_bytes(data)
    try:
        found = preview(
            [NamedPath(path, f"a{suffix}")],
            lambda source: ({"w": row["worker"]} for row in read_table(source, COLUMNS)),
        )
        assert all(excerpt.name.encode().startswith(b"a.") for excerpt in found.excerpts)
    except InputError as error:
        assert str(error).encode().startswith(b"a.")


@seeded
@given(st.binary() | st.text().map(str.encode), st.sampled_from(["a.csv", "a.jsonl"]))
def test_any_bytes_give_a_header_or_a_message_and_any_cell_a_number_or_none(data, name):
    source = Source.from_bytes(name, data)
    with suppress(InputError):
        assert len(header_of(source)) > 1
    assert isinstance(parse_number(source.start(20)), float | None)


def test_only_a_table_of_answers_may_pass_the_size_limit(tmp_path, monkeypatch):
    monkeypatch.setattr("kataribe.core.sources.file.MAX_TEXT_BYTES", 10)
    (tmp_path / "a.csv").write_bytes(table_of("山田", "utf-8-sig"))
    source = Source.from_path(tmp_path / "a.csv")
    assert [row["worker"] for row in read_table(source, COLUMNS, any_size=True)] == ["山田"]
    with pytest.raises(InputError, match="larger than 1 GB"):
        read_table(source, COLUMNS)


def cells(data, name="a.csv"):
    table = read_table(Source.from_bytes(name, data.encode()), [Column("no_change"), Column("note", False)])
    return [(row["no_change"], row["note"]) for row in table]


@pytest.mark.parametrize(
    "written",
    [
        '"","no.change","note"\n"1","NA",NA\n"2",1,"a,NA,\nNA\n"\n',  # write.csv
        '"no.change";"note"\r\n"NA";NA\r\n1;"a,NA,\nNA\n"\r\n',  # write.csv2 without row names
        '"no.change"\t"note"\n"1"\t"NA"\tNA\n"2"\t1\t"a,NA,\nNA\n"\n',  # write.table
    ],
)
def test_a_table_from_r_tells_a_missing_value_from_the_word(written):
    assert cells(written) == [("NA", ""), ("1", "a,NA,\nNA")]


@pytest.mark.parametrize("written", ["no_change,note\n1,NA", '"no_change","note"\nplain,NA'])
def test_na_is_a_word_where_text_is_not_quoted(written):
    assert cells(written)[0][1] == "NA"


def test_a_cell_merged_downwards_holds_for_the_rows_beside_it():
    book = openpyxl.Workbook()
    for row in [["worker", "label"], ["a", 1], [None, 2], [], ["b", 3]]:
        book.active.append(row)
    book.active.merge_cells("A2:A4")
    book.save(file := io.BytesIO())
    assert workers(file.getvalue(), "a.xlsx") == ["a", "a", "b"]
    assert workers(file.getvalue(), "renamed.csv") == ["a", "a", "b"]


def test_other_suffixes_and_long_cells():
    assert cells("no_change\tnote\n1\t" + "x" * 200_000, "a.xls") == [("1", "x" * 200_000)]
    assert cells('{"no_change": 1.0, "note": NaN}', "a.json") == [("1", "")]


def test_a_misplaced_quotation_mark_above_the_header_is_named():
    with pytest.raises(InputError, match="row 1: A quotation mark"):
        cells('"Pilot" results\nno_change\n1')


@pytest.mark.parametrize("fault", ["[1]", '{"a": 1}, {"a": 2}', "{", r'{"a": "\ud800"}', r'{"a": "\u0000"}'])
def test_json_lines_keep_their_numbers_across_blocks(fault):
    lines = [r'{"no_change": "\ud842\udfb7"}'] * 700 + ["", """{"note": "'=a", "no_change": 7}"""]
    assert cells("\n".join(lines), "a.jsonl") == [("𠮷", "")] * 700 + [("7", "'=a")]
    with pytest.raises(InputError, match="row 703: The line is not a JSON object"):
        cells("\n".join([*lines, fault]), "a.jsonl")


@seeded
@given(st.lists(st.tuples(*[st.none() | st.text('NA1",;\n ', max_size=5)] * 2), max_size=4), st.booleans())
def test_any_table_from_r_keeps_its_text(rows, named):
    def written(number, row):
        given = ["NA" if cell is None else '"' + cell.replace('"', '""') + '"' for cell in row]
        return ",".join([f'"{number}"'] * named + ['"x"', *given]) + "\n"

    data = '"worker","a","b"\n' + "".join(written(*pair) for pair in enumerate(rows, 1))
    table = read_table(Source.from_bytes("a.csv", data.encode()), [Column("worker")])
    assert [line[-2:] for _, line in table.lines] == [[cell or "" for cell in row] for row in rows]
