from importlib import import_module

import pytest
from django.apps import apps
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import IntegrityError
from django.test import Client
from django.utils import translation

from crowd.models import Worker
from kataribe.core import audit
from kataribe.core.accounts import users
from kataribe.core.models import ApiToken, AuditEvent, User
from motifs.models import Collection, Decision, Motif, Note, Review, Tale
from tests.support.app import FRAMES

PASSWORD = "a long phrase"


@pytest.fixture
def ann(db):
    return User.objects.create_user("ann", password=PASSWORD, role="folklorist")


def change(admin, person, **fields):
    return admin.post(f"/account/people/{person.pk}/", fields, follow=True)


def new_link(admin, person):
    return "/" + change(admin, person, link="").context["link"].split("/", 3)[3]


def works(link):
    return Client().get(link, follow=True).context["validlink"]


def signs_in(name):
    return Client().post("/login/", {"username": name, "password": PASSWORD}).status_code == 302


def test_a_new_password_link_withdraws_the_last_even_if_its_form_is_open(admin, ann):
    first, stranger = new_link(admin, ann), Client()
    form = stranger.get(first).url
    second = new_link(admin, ann)
    admin.get("/account/people/")
    stranger.post(form, {"new_password1": "another phrase", "new_password2": "another phrase"})
    assert (works(first), works(second), signs_in("ann")) == (False, True, True)


def test_nothing_of_a_removed_person_revives_with_the_role(admin, ann, client):
    link, program = new_link(admin, ann), {"Authorization": f"Bearer {users.issue_token(ann, 'script')}"}
    change(admin, ann, role="")
    assert not works(link)
    assert "Give this person a role first" in change(admin, ann, link="").text
    change(admin, ann, role="folklorist")
    assert not works(link)
    assert Client().get("/api/v1/motifs/tales/", headers=program).status_code == 401
    assert signs_in("ann")


@pytest.mark.parametrize(("roles", "status"), [(["", "folklorist"], 302), (["annotator"], 200)])
def test_a_session_ends_with_access_but_not_with_a_change_of_role(admin, ann, roles, status):
    theirs = Client()
    theirs.force_login(ann)
    for role in roles:
        change(admin, ann, role=role)
    assert theirs.get("/account/").status_code == status


def test_reloading_after_creating_a_token_makes_no_second(admin):
    shown = admin.post("/account/", {"name": "script"}, follow=True)
    assert shown.request["REQUEST_METHOD"] == "GET"
    assert shown.context["secret"] not in admin.get("/account/").text + str(dict(admin.session))
    assert ApiToken.objects.count() == 1


@pytest.mark.parametrize(("taken", "name"), [("bob", "BOB"), ("émile", "Émile"), ("bob", "Ｂｏｂ")])
def test_names_differ_in_more_than_case(admin, ann, taken, name):
    User.objects.create_user(taken, password=PASSWORD)
    assert "has an account" in admin.post("/account/people/", {"username": name, "role": "admin"}).text
    assert "has an account" in change(admin, ann, username=name).text
    assert signs_in(name)
    with pytest.raises(IntegrityError):
        User.objects.create_user(name)


def test_changing_the_case_of_a_name_does_not_escape_a_lockout(ann):
    for name in ["ann", "Ann", "ANN", " aNn", "ａnn"] * 2:
        Client().post("/login/", {"username": name, "password": "wrong"})
    assert not signs_in("anN")


def add_motif_work(name):
    collection = Collection.objects.get_or_create(name="c")[0]
    tale = Tale.objects.first() or Tale.objects.create(collection=collection, title="t", text="Once.")
    motif = Motif.objects.first() or Motif.objects.create(code="A1")
    Decision.objects.create(tale=tale, motif=motif, reviewer=name, verdict="accept", origin="manual")
    Review.objects.create(tale=tale, reviewer=name)
    Note.objects.create(tale=tale, author=name, text="A note.")


def names_in_motif_work():
    columns = [(Decision, "reviewer"), (Review, "reviewer"), (Note, "author")]
    return sorted(name for model, field in columns for name in model.objects.values_list(field, flat=True))


def test_a_renamed_person_keeps_their_work_and_password(admin, ann):
    add_motif_work("ann")
    change(admin, ann, username="Anna")
    assert names_in_motif_work() == ["Anna"] * 3
    assert (signs_in("Anna"), signs_in("ann")) == (True, False)


def test_renaming_never_merges_two_reviewers(admin, ann):
    add_motif_work("ann")
    add_motif_work("imported")
    assert "Choose another name" in change(admin, ann, username="imported").text
    assert names_in_motif_work() == ["ann"] * 3 + ["imported"] * 3
    assert signs_in("ann")


def test_a_deleted_persons_decisions_stay_and_pass_to_no_successor(admin, ann):
    add_motif_work("ann")
    change(admin, ann, delete="")
    assert not User.objects.filter(username="ann").exists()
    assert names_in_motif_work() == [f"ann #{ann.pk}"] * 3


@pytest.mark.parametrize("changes", [[{"delete": ""}], [{"role": ""}, {"role": "annotator"}]])
def test_a_removed_annotators_answers_stay_and_their_page_stops(app, admin, ann, changes):
    app.sentences()
    worker = app.worker(app.publish())
    worker.work()
    Worker.objects.update(user=ann)
    answers = app.table("export_answers", "c")
    for fields in changes:
        change(admin, ann, **fields)
    page = Client(headers={"Authorization": f"Bearer {worker.token}"})
    assert page.post("/api/v1/work/lease/").status_code == 401
    assert app.table("export_answers", "c") == answers != []


def test_an_admin_can_rename_but_not_remove_themselves(admin, admin_user):
    assert [change(admin, admin_user, **{field: ""}).status_code for field in ("role", "delete")] == [404] * 2
    assert change(admin, admin_user, username="root").context["user"].username == "root"


def test_the_audit_log_has_tokens_and_passwords(admin, ann):
    admin.post("/account/", {"name": "script"})
    admin.post(f"/account/tokens/{ApiToken.objects.get().pk}/revoke/")
    theirs, third = Client(), {"new_password1": "a third phrase", "new_password2": "a third phrase"}
    theirs.post(theirs.get(new_link(admin, ann)).url, dict.fromkeys(third, "another phrase"))
    theirs.post("/account/password/", {"old_password": "another phrase", **third})
    assert list(AuditEvent.objects.reverse().values_list("actor", "action", "subject", "person")) == [
        ("admin", "Created a token", "script", "admin"),
        ("admin", "Revoked a token", "script", "admin"),
        ("admin", "Made a link to set a password", "", "ann"),
        *[("ann", "Set a password", "", "ann")] * 2,
    ]


def test_the_audit_log_has_imports_from_pages_and_the_api(admin, admin_user):
    program = Client(headers={"Authorization": f"Bearer {users.issue_token(admin_user, 'script')}"})
    admin.post("/frames/", {"upload": SimpleUploadedFile("page.csv", FRAMES.encode())})
    program.post("/api/v1/frames/", {"file": SimpleUploadedFile("api.csv", FRAMES.encode())})
    logged = AuditEvent.objects.filter(action="Import frames").values_list("actor", "subject")
    assert sorted(logged) == [("admin", "api.csv"), ("admin", "page.csv")]


def test_the_audit_log_speaks_japanese(admin, ann):
    admin.post("/frames/", {"upload": SimpleUploadedFile("1", FRAMES.encode())})
    for role in ("annotator", ""):
        change(admin, ann, role=role)
    audit.record("Excluded a worker", "c", "w", by="rule: sameness")
    admin.cookies["django_language"] = "ja"
    with translation.override("en"):  # A request leaves its language active.
        page = admin.get("/account/audit/").text
    assert "ann" in page
    assert [
        word for word in ("nnotator", "No access", "Import frames", "Changed a", "sameness") if word in page
    ] == []


def test_namesakes_from_before_the_rule_migrate_and_sign_in_as_themselves(admin):
    migration = import_module("kataribe.core.migrations.0004_accounts")
    for number, name in enumerate(["bob", "Bob", "BOB"]):
        User.objects.create_user(name, password=PASSWORD, namesake=10 + number)
    AuditEvent.objects.create(action="Changed a role", subject="-", person="Bob")
    migration.fold_names(apps, None)
    migration.set_terms_apart(apps, None)
    assert AuditEvent.objects.values_list("term", "subject").get() == ("No access", "")
    typed = {"Bob": "Bob", "BOB": "BOB", "bOb": "bob"}
    assert {name: User.objects.get_by_natural_key(name).username for name in typed} == typed
    change(admin, User.objects.get(username="Bob"), username="Robert")
    assert signs_in("robert")


def test_the_audit_log_has_import_commands_but_no_blank_tables(app, admin):
    app.run("import_frames", file := app.file(FRAMES))
    assert "attachment" in admin.get("/frames/?template")["Content-Disposition"]
    admin.get("/sentences/export.csv?template")
    assert list(AuditEvent.objects.reverse().values_list("action", "subject")) == [
        ("Imported data", f"import_frames {file}"),
        ("Exported", "/sentences/export.csv?template"),
    ]
