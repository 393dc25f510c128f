import re

import pytest
from django.test import Client
from django.urls import URLResolver, get_resolver
from django.utils.regex_helper import normalize

from kataribe.core import accounts
from kataribe.core.models import ApiToken, User

PUBLIC = {"login", "logout", "setup", "set_language", "join", "api:join", "welcome", "health"}
OPEN_TO = {
    "anonymous": set(),
    "worker": {"api:lease", "api:answers", "api:reports"},
    "annotator": {"account", "password", "revoke_token", "overview", "assigned"},
}
SAMPLES = {"file_type": "csv", "table": "tasks", "layout": "long", "change": "exclude"}
SIGN_UP = {"username": "admin", "password1": "a long phrase", "password2": "a long phrase"}


def routes(resolver=None, prefix="/", namespace=""):
    for entry in (resolver or get_resolver()).url_patterns:
        template, names = normalize(
            re.sub(r"\(\?P<(\w+)>(?:[^()]|\([^()]*\))*\)", r"(?P<\1>x)", entry.pattern.regex.pattern)
        )[0]
        path = prefix + template % {name: SAMPLES.get(name, "1") for name in names}
        if isinstance(entry, URLResolver):
            yield from routes(entry, path, f"{entry.namespace}:" if entry.namespace else namespace)
        else:
            yield namespace + entry.name, path


@pytest.mark.parametrize("visitor", ["anonymous", "worker", "annotator"])
def test_every_route_is_closed_unless_listed_as_open(app, client, visitor):
    app.sentences()
    token = app.worker(app.publish()).token
    headers = {"Authorization": f"Bearer {token}"} if visitor == "worker" else {}
    if visitor == "annotator":
        client.force_login(User.objects.create_user("guest"))
    closed = [path for name, path in routes() if name not in PUBLIC | OPEN_TO[visitor]]
    assert len(closed) > 40
    for path in closed:
        for method in ("get", "post"):
            response = getattr(client, method)(path, headers=headers)
            assert response.status_code in (401, 403) or response.get("Location", "").startswith("/login/"), (
                path
            )


def test_the_setup_link_works_once(db, client):
    link = f"/setup/{accounts.setup_token()}/"
    assert client.post("/setup/guess/", SIGN_UP).status_code == 404
    assert client.post(link, SIGN_UP, follow=True).context["user"].is_admin
    assert Client().post(link, {**SIGN_UP, "username": "second"}).status_code == 404
    assert User.objects.count() == 1


def test_a_weak_password_makes_no_admin(db, client):
    client.post(
        f"/setup/{accounts.setup_token()}/", {**SIGN_UP, "password1": "password", "password2": "password"}
    )
    assert not User.objects.exists()


def test_a_token_is_stored_hashed_and_can_be_revoked(admin):
    secret = admin.post("/account/", {"name": "script"}).context["secret"]
    program = Client(headers={"Authorization": f"Bearer {secret}"})
    assert program.get("/api/v1/features/").json()["count"] == 47
    assert program.post("/api/v1/work/lease/").status_code == 401
    assert secret not in str(ApiToken.objects.values())
    admin.post(f"/account/tokens/{ApiToken.objects.get().pk}/revoke/")
    assert program.get("/api/v1/features/").status_code == 401


def test_the_schema_is_valid_and_covers_the_api(admin):
    from drf_spectacular.drainage import GENERATOR_STATS
    from drf_spectacular.validation import validate_schema

    schema = admin.get("/api/v1/schema/", headers={"Accept": "application/json"}).json()
    validate_schema(schema)
    assert not GENERATOR_STATS
    assert schema["paths"]["/api/v1/work/lease/"]["post"]["security"] == [{"workerToken": []}]
    assert "/api/v1/releases/{number}/entries/" in schema["paths"]


def test_a_link_cannot_send_an_admin_to_another_site(app, admin):
    app.sentences()
    pk = admin.get("/api/v1/sentences/").json()["results"][0]["id"]
    assert admin.post(f"/sentences/{pk}/exclude/?next=//example.org/").url == "/sentences/"
