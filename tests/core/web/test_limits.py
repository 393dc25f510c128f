import os
import runpy
from unittest.mock import patch

import pytest
from django.core.exceptions import ImproperlyConfigured
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client

from kataribe.core.accounts import users
from kataribe.core.models import Job, User
from kataribe.core.web import limits

pytestmark = [pytest.mark.django_db, pytest.mark.filterwarnings("ignore:.*found in sys.modules")]
# Only written into the test client's requests. Nothing is sent to them.
HERE, ELSEWHERE = "93.184.216.34", "93.184.216.35"


@pytest.fixture(autouse=True)
def fresh_minute(monkeypatch):
    monkeypatch.setattr(limits, "monotonic", lambda: 30)
    monkeypatch.setattr(limits, "requests", limits.Rate())
    monkeypatch.setattr(limits, "sign_ins", limits.Rate())


def sign_in(password, name="ann", **environ):
    return Client(**environ).post("/login/", {"username": name, "password": password}).status_code


def test_ten_wrong_passwords_lock_out_that_address_alone():
    User.objects.create_user("ann", password="right")
    assert [sign_in("wrong", REMOTE_ADDR=HERE) for _ in range(10)] == [200] * 9 + [429]
    assert sign_in("right", REMOTE_ADDR=HERE) == 429
    assert sign_in("right", REMOTE_ADDR=ELSEWHERE) == 302


def configure(settings, **environment):
    """Take the proxy settings from a fresh reading of the settings module."""
    with patch.dict(os.environ, environment):
        read = runpy.run_module("kataribe.site.settings")
    for name in ("KATARIBE_URL", "KATARIBE_PROXIES", "KATARIBE_PROXIES_STATED", "ALLOWED_HOSTS"):
        setattr(settings, name, [*read[name], "testserver"] if name == "ALLOWED_HOSTS" else read[name])


@pytest.mark.parametrize(
    "environment", [{"KATARIBE_PROXIES": "1"}, {"KATARIBE_URL": "https://kataribe.test"}]
)
def test_only_the_trusted_proxy_says_who_is_signing_in(settings, environment):
    configure(settings, **environment)
    User.objects.create_user("ann", password="right")
    for number in range(10):
        sign_in("wrong", HTTP_X_FORWARDED_FOR=f"10.0.0.{number}, {HERE}:{5000 + number}")
    assert sign_in("right", HTTP_X_FORWARDED_FOR=HERE) == 429
    assert sign_in("right", HTTP_X_FORWARDED_FOR=ELSEWHERE) == 302


@pytest.mark.parametrize(
    ("url", "environ"),
    [
        ("", {"HTTP_X_FORWARDED_FOR": HERE}),
        ("http://kataribe.test", {"HTTP_X_FORWARDED_FOR": HERE}),
        ("https://kataribe.test", {"HTTP_HOST": "kataribe.test"}),
        ("https://kataribe.test", {"SERVER_PROTOCOL": "HTTP/1.0"}),
        ("https://kataribe.test", {"HTTP_X_REAL_IP": HERE}),
        ("https://kataribe.test", {"HTTP_X_FORWARDED_FOR": f"{HERE}, 10.0.0.1"}),
        ("https://kataribe.test", {"HTTP_X_FORWARDED_FOR": HERE, "REMOTE_ADDR": ELSEWHERE}),
    ],
)
def test_a_proxy_that_the_default_does_not_cover_must_be_stated(settings, url, environ):
    configure(settings, KATARIBE_URL=url)
    response = Client(**environ).get("/login/")
    assert (response.status_code, "KATARIBE_PROXIES" in response.text) == (503, True)
    assert Client(**environ).get("/health/").status_code == 200
    assert Client().get("/login/").status_code == 200
    configure(settings, KATARIBE_URL=url, KATARIBE_PROXIES="2")
    assert Client(**environ).get("/login/").status_code == 200


@pytest.mark.parametrize(
    ("name", "value"),
    [
        *(
            ("KATARIBE_URL", url)
            for url in ["https://a.test/b", "a.test", "https://a.test?b", "https://a.test:b"]
        ),
        *(("KATARIBE_URL", url) for url in ["https://", "https://[a", "https://a b", "https://me@a.test"]),
        ("KATARIBE_PROXIES", "yes"),
        ("KATARIBE_PROXIES", "-1"),
        ("KATARIBE_LEASE_SECONDS", "nan"),
        ("KATARIBE_MAX_UPLOAD_MB", "1GB"),
        ("KATARIBE_LOG_LEVEL", "loud"),
        ("KATARIBE_HOME", __file__),
        ("DATABASE_URL", "mysql://me:hidden@db/kataribe"),
        ("DATABASE_URL", "postgres://me:hidden/x@db/kataribe"),
        ("REDIS_URL", "localhost:6379"),
    ],
)
def test_a_bad_setting_is_named(settings, name, value):
    with pytest.raises(ImproperlyConfigured, match=name) as refusal:
        configure(settings, **{name: value})
    assert "hidden" not in str(refusal.value)


@pytest.mark.parametrize("name", ["n" * 1000, "a\0b", ""])
def test_an_odd_name_is_only_a_failed_sign_in(name):
    assert sign_in("wrong", name) == 200


def test_trying_many_names_is_limited_too(monkeypatch):
    monkeypatch.setattr(limits, "SIGN_INS_A_MINUTE", 3)
    assert [sign_in("wrong", name, REMOTE_ADDR=HERE) for name in "abcd"] == [200, 200, 200, 429]


@pytest.mark.parametrize(("address", "last"), [(HERE, 429), ("127.0.0.1", 401), ("192.168.0.9", 401)])
def test_the_request_rate_is_limited_on_the_open_internet(settings, monkeypatch, address, last):
    settings.KATARIBE_REQUESTS_A_MINUTE = 2
    client = Client(REMOTE_ADDR=address)
    assert [client.post("/api/v1/work/lease/").status_code for _ in range(3)] == [401, 401, last]
    assert Client(REMOTE_ADDR=ELSEWHERE).post("/api/v1/work/lease/").status_code == 401
    monkeypatch.setattr(limits, "monotonic", lambda: 90)
    assert client.post("/api/v1/work/lease/").status_code == 401


def test_a_visitor_cannot_send_a_large_request(client):
    response = client.post("/login/", {"username": SimpleUploadedFile("a", bytes(2**21))})
    assert (response.status_code, "at most 1 MB" in response.text) == (413, True)


@pytest.mark.parametrize(("megabytes", "status"), [(2, 202), (4, 413)])
def test_an_upload_beyond_the_limit_stores_nothing(settings, admin_user, megabytes, status):
    settings.KATARIBE_MAX_UPLOAD_BYTES = 3 * 2**20
    program = Client(headers={"Authorization": f"Bearer {users.issue_token(admin_user, 'script')}"})
    file = SimpleUploadedFile("a.csv", bytes(megabytes * 2**20))
    assert program.post("/api/v1/frames/", {"file": file}).status_code == status
    assert Job.objects.exists() is (status == 202)


def test_long_text_and_deep_json_are_refused(admin):
    response = admin.post("/api/v1/sentences/", {"text": "a" * 17 * 2**20}, "application/json")
    assert (response.status_code, "16 MB" in response.json()["detail"]) == (413, True)
    assert admin.post("/api/v1/sentences/generate/", "[" * 100_000, "application/json").status_code == 400
