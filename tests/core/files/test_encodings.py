"""Files in the code pages of many countries, and those whose encoding their user has to name."""

import io
import zipfile

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import CommandError, get_commands, load_command_class
from hypothesis import example, given, settings
from hypothesis import strategies as st

from kataribe.core.errors import InputError
from kataribe.core.models import HeldImport, Job
from kataribe.core.sources import Source
from motifs.models import Tale

TALES = {
    "cp932 euc_jp iso2022_jp utf-16": "昔、山の奥に狐がいました。ある日、狐は村へ下りて行きました。",
    "gbk": "从前，山里住着一只狐狸。有一天，它到村子里去找东西吃。",
    "big5": "從前，山裡住著一隻狐狸。有一天，牠到村子裡去找東西吃。",
    "cp949": "옛날에 산속에 여우 한 마리가 살았습니다. 어느 날 여우는 마을로 내려갔습니다.",
    "cp1251 koi8_r cp866": "Жила в лесу лиса. Однажды она пошла в деревню и увидела там петуха.",
    "cp1255": "פעם אחת גר שועל ביער. יום אחד הוא ירד אל הכפר וראה שם תרנגול.",
    "cp1256": "كان في الغابة ثعلب. وفي يوم من الأيام ذهب إلى القرية ورأى هناك ديكا.",
    "cp1253 iso8859_7": "Μια φορά ζούσε στο δάσος μια αλεπού. Μια μέρα κατέβηκε στο χωριό.",
    "cp1250 iso8859_2": "Żył sobie w lesie lis. Pewnego dnia poszedł do wsi, gdzie śpiewał kogut.",
    "cp1254": "Bir zamanlar ormanda yaşlı bir tilki yaşarmış. Bir gün köye inmiş ve bir horoz görmüş.",
    "cp874": "กาลครั้งหนึ่งมีสุนัขจิ้งจอกอยู่ในป่า วันหนึ่งมันเดินเข้าไปในหมู่บ้าน",
    "cp1252 mac_roman": "Il était une fois un renard très rusé. Un été, il alla à la ferme, près du pré.",
}
AMBIGUOUS = "Hélène"


@pytest.mark.parametrize(
    ("encoding", "text"), [(encoding, text) for names, text in TALES.items() for encoding in names.split()]
)
def test_a_few_sentences_are_enough(encoding, text):
    assert Source.from_bytes("a.txt", text.encode(encoding)).text() == text


@settings(derandomize=True, max_examples=100, deadline=None, database=None)
@given(st.text(st.characters(codec="utf-8", exclude_characters="\0\x1b\ufeff")), st.sampled_from(["", "gbk"]))
@example("GIF89a é", "")
@example("a~{b~}c", "")
def test_utf8_is_always_read_as_utf8(text, named):
    assert Source.from_bytes("a.txt", text.encode(), encoding=named).text() == text


def test_a_command_asks_for_an_ambiguous_encoding(app):
    path = app.file(AMBIGUOUS.encode("cp1252"), ".txt")
    for options, message in [
        ((), "ambiguous .*--encoding"),
        (("--encoding", "rot13"), "“rot13” is not an encoding"),
        (("--encoding", "utf-8"), "row 1: The text is not valid UTF-8"),
    ]:
        with pytest.raises(CommandError, match=message):
            app.run("import_tales", path, *options)
    assert not Tale.objects.exists()
    assert "Read as Windows-1252." in app.run("import_tales", path, "--encoding", "Latin1")
    assert Tale.objects.get().text == AMBIGUOUS


def test_every_command_that_reads_text_takes_an_encoding():
    apps = get_commands()
    readers = [name for name in apps if name.startswith(("import_", "evaluate_", "apply_", "resolve_"))]
    for name in [*readers, "infer", "replay"]:
        assert "--encoding" in load_command_class(apps[name], name).create_parser("", name).format_help()


def test_the_api_takes_an_encoding(app, admin):
    def send(encoding):
        file = SimpleUploadedFile("a.txt", AMBIGUOUS.encode("cp1252"))
        return admin.post("/api/v1/motifs/tales/import/", {"file": file, "encoding": encoding}).status_code

    assert (send("none"), send("windows-1252")) == (400, 202)
    app.settle()
    assert Tale.objects.get().text == AMBIGUOUS


def test_a_small_ambiguous_upload_waits_for_a_choice_that_shows_the_text(app, admin):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        archive.writestr("notes.md", "£".encode("cp1252"))
        for number in range(8):
            archive.writestr(f"{number}.txt", "Zoë")
        archive.writestr("last.txt", AMBIGUOUS.encode("cp1252"))
    url = admin.post("/motifs/tales/add/", {"upload": SimpleUploadedFile("a.zip", packed.getvalue())}).url
    page = admin.post(url, {"confirm": ""}).text
    assert all(part in page for part in ("a.zip/last.txt", AMBIGUOUS, "Hélčne"))
    admin.post(url, {"encoding": "cp1251"})
    admin.post(url, {"encoding": "cp1252"})
    assert "Zoë" in admin.post(url, {"confirm": "", "shown": "cp1251"}).text  # From a stale tab.
    assert HeldImport.objects.get().job is None
    admin.post(url, {"confirm": "", "shown": "cp1252"})
    app.settle()
    assert set(Tale.objects.values_list("text", flat=True)) == {"Zoë", AMBIGUOUS}


@pytest.mark.parametrize("content", [AMBIGUOUS.encode("cp1252"), bytes(range(256))])
def test_a_file_that_cannot_be_decoded_is_refused_in_japanese_too(app, admin, content):
    admin.post("/api/v1/motifs/tales/import/", {"file": SimpleUploadedFile("a.txt", content)})
    app.settle()
    assert "ファイル" in Job.objects.get(state="failed").message["ja"]


def test_the_messages_of_every_kind_of_input_error_are_collected_for_translation():
    options = load_command_class("kataribe.site", "makemessages").xgettext_options
    assert {f"--keyword={kind.__name__}" for kind in InputError.__subclasses__()} <= set(options)
