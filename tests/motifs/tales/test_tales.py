import io

import pytest
from django.core.management import CommandError

from motifs.models import Tale
from tests.motifs.helpers import ROPE, TEI, add_tales, labels, tale, zipped

DOCUMENT = """<w:document xmlns:w="w"><w:body><w:p><w:r><w:t>昔、</w:t></w:r>
<w:r><w:ruby><w:rt><w:t>つる</w:t></w:rt>
<w:rubyBase><w:t>鶴</w:t></w:rubyBase></w:ruby></w:r><w:del><w:r><w:t>x</w:t></w:r></w:del></w:p>
<w:p><w:ins><w:r><w:t>おわり</w:t></w:r></w:ins></w:p></w:body></w:document>"""


def test_a_zip_of_every_kind_of_file_imports(indexed):
    from openpyxl import Workbook

    book, sheet = Workbook(), io.BytesIO()
    book.active.append(["ID", "Text", "Language", "Motifs", "Teller"])
    book.active.append([7, "شیری بود.", "Persian", "f 51.", "anonymous"])
    book.save(sheet)
    files = {
        "rope.txt": ROPE,
        "tsuru.docx": zipped({"word/document.xml": DOCUMENT}),
        "a.xml": TEI,
        "list.xlsx": sheet.getvalue(),
        "cover.jpg": "",
    }
    output = indexed.run("import_tales", indexed.file(zipped(files), ".zip"), "--collection", "Mixed")
    assert "added: 4" in output and "cover.jpg" in output
    assert tale("rope").text == ROPE
    assert tale("tsuru").text == "昔、鶴\nおわり"
    fox = tale("vos")
    assert (fox.title, fox.language, fox.source) == ("De vos", "nl", "Friesland, 1950")
    assert (fox.text, labels("vos")) == ("De vos zag een beer.\n\nEinde.", ["K1021"])
    assert (tale("7").language, tale("7").narrator, labels("7")) == ("fa", "anonymous", ["F51"])


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("Er was eens één reus in België, die zei: “Ik heb geen ideeën.”", "cp1252"),
        ("روزي روزگاري پادشاهي بود كه سه دختر داشت و در شهر بزرگي زندگي مي كرد.", "cp1256"),
        ("昔々、ある所におじいさんとおばあさんが住んでいました。", "cp932"),
    ],
)
def test_files_saved_by_windows_keep_their_letters(indexed, text, encoding):
    indexed.run("import_tales", indexed.file(f"id;text\r\n1;{text}\r\n".encode(encoding)))
    assert tale("1").text == text


@pytest.mark.parametrize(
    ("content", "suffix", "message"),
    [
        ("id,text\n1,Fine\n2,\n", ".csv", "row 3: The column “text” is empty"),
        ("id,text\n1,One\n1,Two\n", ".csv", "row 3: The id “1” is given to two different texts"),
        ("id,text\n1," + "a" * 500_001, ".csv", "row 2: The tale is longer"),
        ("id,text\n", ".csv", "no rows under its header"),
        ("<html/>", ".xml", "not TEI"),
        ('<!DOCTYPE a [<!ENTITY b "c">]><TEI>&b;</TEI>', ".xml", "XML cannot be read"),
        ("not a zip", ".docx", "cannot be read"),
        ("%PDF", ".pdf", "cannot be read as a PDF"),
        ("{\\rtf1", ".rtf", "Save the document as"),
    ],
    ids=range(9),
)
def test_bad_input_names_its_cause_and_stores_nothing(indexed, content, suffix, message):
    with pytest.raises(CommandError, match=message):
        indexed.run("import_tales", indexed.file(ROPE, ".txt"), indexed.file(content, suffix))
    assert not Tale.objects.exists()


def test_another_text_needs_update_and_keeps_reviewers_decisions(indexed, first):
    add_tales(indexed, {"id": "rope", "text": ROPE, "motifs": "A2"})
    first.decide("rope", "F51", quote="a rope to the sky")
    assert "Already there: 1" in add_tales(indexed, {"id": "rope", "text": ROPE + "\r\n"})
    corrected = {"id": "rope", "text": "𠮷 said: " + ROPE, "motifs": "D672"}
    with pytest.raises(CommandError, match="--update"):
        add_tales(indexed, corrected)
    add_tales(indexed, corrected, options=["--update"])
    assert labels("rope") == ["D672", "F51"]
    made = tale("rope").decisions.get(motif="F51")
    assert corrected["text"][made.start : made.end] == "a rope to the sky"


def test_ids_are_unique_only_within_a_collection(stocked):
    add_tales(stocked, {"id": "rope", "text": "Another."}, options=["--collection", "Other"])
    assert Tale.objects.filter(identifier="rope").count() == 2


def test_passages_that_come_with_a_tale_are_placed(indexed):
    add_tales(indexed, {"id": "a", "text": ROPE, "passages": [{"text": "a comb", "motifs": ["D672"]}]})
    assert list(tale("a").decisions.values_list("motif", "start")) == [("D672", ROPE.index("a comb"))]
