from django.test import Client

from kataribe.core.accounts import users
from kataribe.core.models import ApiToken, User

SIGN_UP = {"username": "admin", "password1": "a long phrase", "password2": "a long phrase"}


def test_the_setup_link_works_once(db, client):
    link = f"/setup/{users.setup_token()}/"
    assert client.post("/setup/guess/", SIGN_UP).status_code == 404
    assert client.post(link, SIGN_UP, follow=True).context["user"].is_admin
    assert Client().post(link, {**SIGN_UP, "username": "second"}).status_code == 404
    assert User.objects.count() == 1


def test_a_weak_password_makes_no_admin(db, client):
    client.post(
        f"/setup/{users.setup_token()}/", {**SIGN_UP, "password1": "password", "password2": "password"}
    )
    assert not User.objects.exists()


def test_a_token_is_stored_hashed_and_can_be_revoked(admin):
    secret = admin.post("/account/", {"name": "script"}, follow=True).context["secret"]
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
