import unicodedata

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import CommandError

from annotation.frames import editing, sentences
from annotation.models import Corpus, Sentence
from tests.support.app import SENTENCES


@pytest.mark.parametrize("suffix", [".csv", ".tsv", ".jsonl"])
def test_what_was_exported_comes_back(app, suffix):
    app.sentences()
    editing.write("猫が猫の前で【猫】をなめる", "なめる", "ja", {"wo": "猫"})
    editing.write('=1 says "no", twice.', "say", "en", {"ga": "=1"})
    before, file = app.table("export_sentences"), app.file("", suffix)
    app.run("export_sentences", "-o", file)
    sentences.remove(list(Sentence.objects.values_list("pk", flat=True)))
    assert "4 were new" in app.run("import_sentences", file)
    assert app.table("export_sentences") == before
    assert "0 were new" in app.run("import_sentences", file)


def test_words_are_found_again_in_a_changed_text(app):
    app.run("import_sentences", app.file("sentence,verb,ga,ga_start\n大きな犬が吠える,吠える,犬,0\n"))
    assert app.table("export_sentences")[0]["ga_start"] == "3"


def test_a_sentence_saved_with_loose_marks_is_the_same_sentence(app):
    table = "sentence,verb,ga\n犬が走る,走る,犬\n"
    app.run("import_sentences", app.file(table))
    assert "0 were new" in app.run("import_sentences", app.file(unicodedata.normalize("NFD", table)))


def test_an_excluded_sentence_does_not_come_back(app):
    app.sentences()
    file = app.file("")
    app.run("export_sentences", "-o", file)
    with pytest.raises(CommandError, match="or with import_sentences"):
        app.run("import_frames", file)
    Sentence.objects.filter(text=SENTENCES[0]).update(excluded=True)
    app.run("import_sentences", file)
    assert [row["sentence"] for row in app.table("export_sentences")] == SENTENCES[1:]


def test_a_bad_row_stores_nothing(app):
    with pytest.raises(CommandError, match="row 3: “猫” is not in the sentence"):
        app.run("import_sentences", app.file("文,動詞,ガ格\n犬が吠える,吠える,犬\n鳥が鳴く,鳴く,猫\n"))
    assert not Sentence.objects.exists()
    assert not Corpus.objects.exists()


@pytest.mark.parametrize(
    ("path", "field"), [("/sentences/import/", "upload"), ("/api/v1/sentences/import/", "file")]
)
def test_the_template_imports(app, admin, path, field):
    template = b"".join(admin.get("/sentences/import/?template").streaming_content)
    admin.post(path, {field: SimpleUploadedFile("s.csv", template)})
    app.settle()
    assert [row["language"] for row in app.table("export_sentences")] == ["ja", "en"]


def test_an_import_is_removed_as_a_whole_except_what_was_edited_or_excluded(app, admin):
    rows = "".join(f"{animal}が走る,走る,{animal}\n" for animal in "犬猫馬鹿")
    app.run("import_sentences", app.file("sentence,verb,ga\n" + rows))
    dog, cat, *_ = Sentence.objects.all()
    editing.write("子犬が走る", "走る", "ja", {"ga": "子犬"}, dog)
    editing.set_excluded(cat, True)
    remove = f"/frames/imports/{dog.corpus_id}/remove/"
    assert remove in admin.get("/frames/").text
    admin.post(remove)
    app.settle()
    assert {s.text for s in Sentence.objects.filter(superseded=False)} == {"子犬が走る", "猫が走る"}
    assert remove not in admin.get("/frames/").text
