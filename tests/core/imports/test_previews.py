import io
import zipfile
from datetime import timedelta

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client
from django.urls import reverse
from django.utils import timezone

from crowd.models import Check, Worker
from kataribe.core.files.table_reading import Column, read_table
from kataribe.core.imports import importer, uploads
from kataribe.core.imports.previews import preview
from kataribe.core.models import HeldImport, Job, UploadPart, User
from kataribe.core.sources import NamedPath
from tests.support.app import SENTENCES, downloaded


@pytest.fixture
def upload(app, admin, settings, tmp_path):
    settings.KATARIBE_HOME = tmp_path
    app.sentences()
    app.publish()
    task = app.table("export_tasks", "c")[0]["task"]

    def send(label="増える", last=""):
        rows = "".join(f"{task},{n:03},{label},{'x' * 1000}\n" for n in range(300))
        file = SimpleUploadedFile("回答.csv", f"タスク,作業者,回答,memo\n{rows}{last}".encode("cp932"))
        return admin.post(f"/campaigns/{app.campaign().pk}/import/", {"upload": file})

    return send


def nothing_is_kept(home):
    return not (HeldImport.objects.exists() or UploadPart.objects.exists() or list(home.glob("uploads/*")))


def test_a_large_import_waits_for_one_confirmation(app, admin, upload):
    url = upload().url
    page = admin.get(url).text
    assert all(part in page for part in ("回答.csv", "作業者 → worker", "memo", ">004<"))
    assert any(sentence in page for sentence in SENTENCES)
    app.settle()
    assert not Worker.objects.exists()
    first, second = (admin.post(url, {"confirm": ""}).url for _ in range(2))
    assert first == second == admin.post(url, {"cancel": ""}).url == admin.get(url).url
    app.settle()
    assert Job.objects.get(title="Import answers").summary.startswith("Read 300 answers; 300 were new.")


def test_cancelling_discards_the_upload(admin, upload, tmp_path):
    url = upload().url
    assert admin.post(url, {"cancel": ""}).url.endswith("/import/")
    assert admin.post(url, {"confirm": ""}).status_code == 404
    assert nothing_is_kept(tmp_path)


def test_only_the_uploader_may_see_or_confirm_it(upload):
    url, other = upload().url, Client()
    other.force_login(User.objects.create_user("other", role="admin"))
    assert [other.post(url, {word: ""}).status_code for word in ("", "confirm", "cancel")] == [404] * 3
    assert HeldImport.objects.get().job is None


def test_a_fault_in_the_first_rows_is_shown_on_the_form(upload, tmp_path):
    assert "回答.csv, row 2: The label “maybe” is none of" in upload("maybe").text
    assert nothing_is_kept(tmp_path)


def test_a_later_fault_is_left_to_the_job(app, admin, upload):
    admin.post(upload(last='"').url, {"confirm": ""})
    app.settle()
    assert "row 302: A quotation mark" in Job.objects.get(title="Import answers").error
    assert not Worker.objects.exists()


def test_an_upload_that_nobody_confirms_goes_after_a_day(admin, upload, tmp_path):
    url = upload().url
    HeldImport.objects.update(created=timezone.now() - timedelta(hours=25))
    assert admin.post(url, {"confirm": ""}).status_code == 404
    uploads.sweep()
    assert nothing_is_kept(tmp_path)


def test_the_template_of_answers_names_the_campaigns_tasks(app, admin, upload):
    rows = downloaded(admin.get(f"/campaigns/{app.campaign().pk}/import/?template"))
    app.import_answers([(row["task"], "a", "increase") for row in rows])
    assert [row["sentence"] for row in app.table("export_answers", "c")] == [row["sentence"] for row in rows]
    assert len(rows) == 4


def test_the_template_of_gold_questions_imports_through_a_preview(app, admin, monkeypatch):
    monkeypatch.setattr(importer, "PREVIEW_FROM_BYTES", 0)
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        archive.writestr("notes.md", "")
        archive.writestr("a.csv", b"".join(admin.get(reverse("checks") + "?template").streaming_content))
    url = admin.post(reverse("checks"), {"upload": SimpleUploadedFile("q.zip", packed.getvalue())}).url
    assert all(part in admin.get(url).text for part in ("q.zip/a.csv", "【姉】", "over: q.zip/notes.md"))
    admin.post(url, {"confirm": ""})
    app.settle()
    assert Check.objects.filter(origin=Check.Origin.ADMIN).count() == 2


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "cp932"])
@pytest.mark.parametrize("padding", ["", "a"])
def test_the_cut_may_fall_within_a_cell_or_a_character(tmp_path, encoding, padding):
    text = padding + "昔々、山の奥に狐がいました。\n" * 4000
    (tmp_path / "a.csv").write_bytes(("id,text\n" + f'1,"{text}"\n' * 40).encode(encoding) + b"\xff\0\xff")

    def look(source):
        return ({"text": row["text"]} for row in read_table(source, [Column("id"), Column("text")]))

    (excerpt,) = preview([NamedPath(tmp_path / "a.csv", "a.csv")], look).excerpts
    assert excerpt.rows[0] == [("text", text[:120] + "…")]
