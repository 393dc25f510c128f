"""Every page and API route, asked in every way by everyone, against routes.toml."""

import re
import tomllib
from pathlib import Path

import pytest
from django.db import transaction
from django.test import Client
from django.urls import URLResolver, get_resolver, resolve
from django.utils.regex_helper import normalize

from kataribe.core.models import User

AUDIENCES = {
    "everyone": {"anonymous", "worker", "annotator", "reader", "folklorist", "admin"},
    "workers": {"worker"},
    "accounts": {"annotator", "reader", "folklorist", "admin"},
    "staff": {"annotator", "folklorist", "admin"},
    "readers": {"reader", "folklorist", "admin"},
    "folklorists": {"folklorist", "admin"},
    "admins": {"admin"},
}
TABLE = tomllib.loads(Path(__file__).with_name("routes.toml").read_text())
LISTED = [(name, audience) for audience, names in TABLE.items() for name in names.split()]
SAMPLES = {
    "tool": "approve",
    "decision": "undo",
    "file_type": "csv",
    "table": "tasks",
    "question": "pairs",
    "layout": "long",
    "change": "exclude",
}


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


def is_refused(response):
    return response.status_code in (401, 403) or response.get("Location", "").startswith("/login/?next=")


def test_the_table_names_every_route_once():
    assert sorted(name for name, _ in LISTED) == sorted({name for name, _ in routes()})
    assert [path for name, path in routes() if resolve(path).view_name != name] == []


@pytest.mark.parametrize("visitor", sorted(AUDIENCES["everyone"]))
def test_each_route_admits_exactly_whom_the_table_says(app, visitor, monkeypatch):
    for kind in ("ENGLISH", "MULTILINGUAL"):
        monkeypatch.setenv(f"KATARIBE_{kind}_MODEL", "none")
    app.sentences()
    token = app.worker(app.publish()).token
    client = Client(headers={"Authorization": f"Bearer {token}"} if visitor == "worker" else {})
    if visitor in AUDIENCES["accounts"]:
        client.force_login(User.objects.create_user("guest", role=visitor))
    cookies, audiences, wrong = client.cookies.output(attrs=[], header="", sep=";"), dict(LISTED), []
    for name, path in routes():
        for method in ("get", "post", "put", "patch", "delete"):
            client.cookies.load(cookies)
            with transaction.atomic():  # Each request finds things as they were, the session included.
                response = getattr(client, method)(path)
                transaction.set_rollback(True)
            audience = audiences.get(name, "admins")
            only_reads = visitor == "reader" and audience == "readers"
            admitted = visitor in AUDIENCES[audience] and (method == "get" or not only_reads)
            if is_refused(response) == admitted or response.status_code >= 500:
                wrong.append((method, path, response.status_code))
    assert wrong == []
