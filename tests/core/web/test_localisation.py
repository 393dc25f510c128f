import re
from datetime import UTC, datetime
from html import unescape

import pytest
from django.utils import translation

from kataribe.core.models import Job
from kataribe.site.wsgi import application


def switch_language(client, page):
    form = re.search(r'action="(/language/[^"]*)"(.*?)</form>', page.text, re.DOTALL)
    fields = {name: unescape(value) for name, value in re.findall(r'name="(.*?)" value="([^"]*)"', form[2])}
    with translation.override("en"):  # A request leaves its language active.
        return client.post(unescape(form[1]), fields, follow=True)


def test_switching_language_keeps_what_a_refused_form_held(admin, admin_user):
    typed = {"username": 'not <a> "name"', "role": "folklorist"}
    page = switch_language(admin, admin.post("/account/people/", typed))
    assert (page.status_code, page["Content-Language"]) == (200, "ja")
    assert {name: page.context["form"][name].value() for name in typed} == typed


def test_switching_language_keeps_the_result_of_apply(admin):
    pytest.importorskip("ginza")
    page = switch_language(admin, admin.post("/use/", {"text": "母は娘を褒めた。"}))
    assert (
        page["Content-Language"],
        "褒め" in page.text.partition('id="result"')[2].partition("<footer")[0],
    ) == ("ja", True)


def test_switching_language_never_repeats_a_password(client, admin_user):
    refused = client.post("/login/?next=/jobs/", {"username": "admin", "password": "mistyped"})
    assert "mistyped" not in refused.text
    page = switch_language(client, refused)
    assert (page["Content-Language"], page.context["next"]) == ("ja", "/jobs/")


def test_a_form_is_not_sent_on_to_another_site(admin):
    assert admin.post("/language/?language=ja&next=https://example.org/", {"text": "private"}).url == "/"


@pytest.mark.parametrize(
    ("zone", "shown"),
    [("Asia/Tokyo", "07-02 05:00 JST"), ("America/New_York", "07-01 16:00 EDT"), ("../x", "07-01 20:00 UTC")],
)
def test_pages_show_the_readers_time_and_the_api_utc(admin, zone, shown):
    job, time = Job.objects.create(title="t"), datetime(2026, 7, 1, 20, tzinfo=UTC)
    Job.objects.update(created=time)
    admin.cookies["time_zone"] = zone
    assert shown in admin.get("/jobs/").text
    assert admin.get(f"/api/v1/jobs/{job.pk}/").json()["created"] == "2026-07-01T20:00:00Z"


def test_a_workers_call_does_not_get_the_language_of_the_request_before_it(rf):
    with translation.override("ja"):
        reply = application.get_response(
            rf.post("/api/v1/work/lease/", headers={"Authorization": "Bearer x"})
        )
    assert (reply.status_code, reply.content.isascii()) == (401, True)
