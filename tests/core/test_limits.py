import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client

from kataribe.core import accounts, limits
from kataribe.core.models import Job, User

pytestmark = pytest.mark.django_db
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


def test_only_the_trusted_proxy_says_who_is_signing_in(settings):
    settings.KATARIBE_PROXIES = 1
    User.objects.create_user("ann", password="right")
    for number in range(10):
        sign_in("wrong", HTTP_X_FORWARDED_FOR=f"10.0.0.{number}, {HERE}")
    assert sign_in("right", HTTP_X_FORWARDED_FOR=HERE) == 429
    assert sign_in("right", HTTP_X_FORWARDED_FOR=ELSEWHERE) == 302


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
    program = Client(headers={"Authorization": f"Bearer {accounts.issue_token(admin_user, 'script')}"})
    file = SimpleUploadedFile("a.csv", bytes(megabytes * 2**20))
    assert program.post("/api/v1/frames/", {"file": file}).status_code == status
    assert Job.objects.exists() is (status == 202)


def test_long_text_and_deep_json_are_refused(admin):
    response = admin.post("/api/v1/sentences/", {"text": "a" * 17 * 2**20}, "application/json")
    assert (response.status_code, "16 MB" in response.json()["detail"]) == (413, True)
    assert admin.post("/api/v1/sentences/generate/", "[" * 100_000, "application/json").status_code == 400
