"""A folder of Word files, as folklorists have them."""

import unicodedata

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import CommandError

from motifs.models import Tale
from tests.motifs.helpers import ROPE, docx, paragraph, tale, zipped

EDITED = """<w:p><w:pPr><w:rPr><w:del w:id="1"/></w:rPr></w:pPr><w:r><w:t>　The </w:t></w:r>
<w:del><w:r><w:delText>wolf</w:delText><w:footnoteReference w:id="2"/></w:r></w:del>
<w:ins><w:r><w:t>fox</w:t></w:r></w:ins></w:p>
<w:p><w:r><w:rPr><w:vanish/></w:rPr><w:t>hidden</w:t></w:r>
<w:r><w:rPr><w:vanish w:val="0"/></w:rPr><w:t> ran.</w:t><w:footnoteReference w:id="3"/></w:r></w:p>
<w:tbl><w:tr><w:trPr><w:del/></w:trPr><w:tc><w:p/></w:tc></w:tr></w:tbl><w:p><w:r><w:t>End</w:t></w:r></w:p>"""
NOTES = "".join(f'<w:footnote w:id="{n}">{paragraph(f"Note {n}")}</w:footnote>' for n in (2, 3))


def test_tracked_changes_are_accepted_and_footnotes_kept_apart(app):
    app.run("import_tales", app.file(docx(EDITED, footnotes=NOTES), ".docx"), "--language", "English")
    [found] = Tale.objects.all()
    assert (found.text, found.language) == ("　The fox ran.\nEnd", "en")
    assert found.metadata == {"footnotes": "1. Note 3"}


def test_selecting_every_file_of_a_folder_passes_over_what_is_no_tale(app, first):
    names = [unicodedata.normalize("NFD", "かぐや姫.docx"), "~$ぐや姫.docx", ".DS_Store", "old.doc"]
    contents = [docx(paragraph(ROPE)), b"\x05owner", b"\0\0\0\1Bud1", b"\xd0"]
    job = first.post("/motifs/tales/add/", {"upload": list(map(SimpleUploadedFile, names, contents))})
    app.settle()
    assert "Not imported: old.doc." in first.get(job.url).text
    assert list(Tale.objects.values_list("identifier", "title")) == [("かぐや姫", "かぐや姫")]


def test_an_old_document_is_named_with_what_to_do(app):
    old = {"tales/old.doc": b"\xd0\xcf\x11\xe0"}
    with pytest.raises(CommandError, match=r"old.doc: Save the document as .docx"):
        app.run("import_tales", app.file(zipped(old), ".zip"))
    output = app.run(
        "import_tales", app.file(zipped(old | {"tales/new.docx": docx(paragraph(ROPE))}), ".zip")
    )
    assert "old.doc. Save each as .docx" in output and tale("new").text == ROPE


def test_two_files_of_one_name_are_both_named(app):
    files = {f"{folder}/1.docx": docx(paragraph(folder)) for folder in ("dutch", "persian")}
    with pytest.raises(CommandError, match=r"persian/1.docx: .*dutch/1.docx has another tale"):
        app.run("import_tales", app.file(zipped(files), ".zip"))


def test_a_text_box_stays_out_of_its_sentence(app):
    box = f"<w:txbxContent>{paragraph('A mill')}</w:txbxContent>"
    body = f"""<w:p><w:r><w:t>He went</w:t>
    <w:AlternateContent><w:Choice><w:drawing>{box}</w:drawing></w:Choice>
    <w:Fallback><w:pict>{box}</w:pict></w:Fallback></w:AlternateContent><w:t> home </w:t><w:AlternateContent>
    <w:Choice><w:symEx/></w:Choice><w:Fallback><w:t>🦊</w:t></w:Fallback></w:AlternateContent>
    <w:fldChar/><w:instrText>EQ \\* jc2 \\o\\ad(\\s\\up 9(</w:instrText><w:instrText>つる),鶴)</w:instrText>
    <w:fldChar/><w:instrText>PAGE</w:instrText><w:fldChar/></w:r></w:p>"""
    files = {"a.docx": docx(body), "b.docx": docx(f"<w:p><w:r><w:pict>{box}</w:pict></w:r></w:p>")}
    assert "kept as metadata" in app.run("import_tales", app.file(zipped(files), ".zip"))
    assert (tale("a").text, tale("a").metadata) == ("He went home 🦊鶴", {"text boxes": "A mill"})
    assert tale("b").text == "A mill"
