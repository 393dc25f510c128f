"""A form that is sent twice takes effect once."""

import re

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from annotation.models import Sentence
from kataribe.core.models import ApiToken, Job, SentForm
from kataribe.core.web import sent_forms
from tests.support.app import FRAMES

pytestmark = pytest.mark.django_db


def token_on(client, path):
    return {"csrfmiddlewaretoken": re.search(r'csrfmiddlewaretoken" value="(\w+)', client.get(path).text)[1]}


@pytest.mark.parametrize(
    ("path", "fields", "model"),
    [
        ("/sentences/new/", {"text": "犬が走る", "verb": "走る", "ga": "犬"}, Sentence),
        ("/sentences/generate/", {"method": "joint"}, Job),
        ("/account/", {"name": "script"}, ApiToken),
    ],
)
def test_a_repeat_gets_the_first_redirect(admin, path, fields, model):
    form = fields | token_on(admin, "/account/")
    first, second = admin.post(path, form), admin.post(path, form, follow=True)
    assert second.redirect_chain == [(first["Location"], 302)]
    assert "sent already" in second.text
    assert model.objects.count() == 1


def test_the_same_form_from_a_fresh_page_takes_effect_again(admin):
    for _ in range(2):
        admin.post("/sentences/generate/", {"method": "joint"} | token_on(admin, "/account/"))
    assert Job.objects.count() == 2


def test_an_upload_is_a_repeat_only_with_the_same_content(app, admin):
    token = token_on(admin, "/frames/")
    for content in (FRAMES, FRAMES, FRAMES.replace("兄", "姉")):
        admin.post("/frames/", {"upload": SimpleUploadedFile("a.csv", content.encode()), **token})
    app.settle()
    assert [job.state for job in Job.objects.all()] == ["done", "done"]


def test_a_refused_form_can_be_sent_again(admin):
    form = {"text": "犬が走る", "verb": "走る", "ga": "猫"} | token_on(admin, "/sentences/new/")
    for _ in range(2):
        assert "is not in the sentence" in admin.post("/sentences/new/", form).text


def test_a_form_may_undo_a_later_one(app, admin):
    app.sentences()
    app.publish()
    path, token = f"/campaigns/{app.campaign().pk}/quota/", token_on(admin, "/account/")
    for quota in (5, 7, 5):
        admin.post(path, {"quota": quota, **token})
        assert app.campaign().quota == quota


def test_a_stale_page_still_pauses(app, admin):
    app.sentences()
    app.publish()
    pk, form = app.campaign().pk, {"paused": "yes"} | token_on(admin, "/account/")
    admin.post(f"/campaigns/{pk}/pause/", form)
    admin.patch(f"/api/v1/campaigns/{pk}/", {"paused": False}, "application/json")
    admin.post(f"/campaigns/{pk}/pause/", form)
    assert app.campaign().paused


def test_a_repeat_of_a_form_that_never_ends_does_nothing(admin, monkeypatch):
    monkeypatch.setattr(sent_forms, "_WAIT_SECONDS", 0.2)
    form = {"method": "joint"} | token_on(admin, "/account/")
    admin.post("/sentences/generate/", form)
    SentForm.objects.update(location="")
    assert admin.post("/sentences/generate/", form).status_code == 409
    assert Job.objects.count() == 1
