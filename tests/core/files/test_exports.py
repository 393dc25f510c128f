import csv
import io
import random

import pytest

from kataribe.core.files.table_reading import Column, read_table
from kataribe.core.files.table_writing import Export, guard, unguard
from kataribe.core.sources import Source

CELLS = ["zq;=2+2;", "zq,=2+2,", "zq\t@SUM(1)\tx", "a\n=2+2", "a\n-2+cmd|x", 'a;"=2+2', "a;'=2", "=1;+a"]


def written(file_type):
    return b"".join(Export("t", ["n", "text"], enumerate(CELLS)).stream(file_type))


@pytest.mark.parametrize(
    ("file_type", "separator"), [("csv", ","), ("csv", ";"), ("csv", "\t"), ("tsv", "\t")]
)
def test_no_separator_finds_a_formula(file_type, separator):
    rows = csv.reader(io.StringIO(written(file_type).decode("utf-8-sig"), newline=""), delimiter=separator)
    assert [cell for row in rows for cell in row if cell.startswith(tuple("=+-@"))] == []


@pytest.mark.parametrize("file_type", ["csv", "tsv", "jsonl"])
def test_guarded_cells_import_back(file_type):
    table = read_table(Source.from_bytes(f"t.{file_type}", written(file_type)), [Column("n"), Column("text")])
    assert [row["text"] for row in table] == CELLS


def test_a_nested_value_is_written_as_json():
    (_, row) = Export("t", ["a", "b"], [({"町": [1, None]}, -1.5)]).stream("csv")
    assert row.decode() == '"{""町"": [1, null]}",-1.5\r\n'


def test_guarding_is_reversible_and_leaves_prose_alone():
    chance = random.Random(0)
    for _ in range(5000):
        cell = "".join(chance.choices("';\"=-1(\n\ta", k=6))
        assert unguard(guard(cell)) == cell
    assert guard(prose := "He said;\n- Go, - and went.") == prose
