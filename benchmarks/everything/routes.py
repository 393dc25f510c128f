"""Timing requests through Django's test client. It runs inside the installation.

Each request is rolled back, so that all find the same data: a commit's wait for the disk is left out, and a
job is queued but never run. A download is timed to its first megabyte; the commands time whole exports.
"""

import json
import logging
import random
import re
import statistics
import time
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any

from django.contrib.auth.tokens import default_token_generator
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection, transaction
from django.test import Client
from django.urls import resolve

from annotation import checks, features
from annotation.apply import jobs as use
from annotation.models import Argument, VerbList
from annotation.pages.apply_forms import MissingForm
from benchmarks.everything.asking import PASSWORD, READS, WRITES, Request
from benchmarks.everything.report import record
from crowd.answer_files import platform_files
from crowd.models import Campaign, Check, Enrollment, Question, Task
from kataribe.core.accounts import users
from kataribe.core.models import User
from motifs.models import Decision, Note, Tale
from motifs.tales.importing import fingerprint
from tests.core.test_routes import routes

_REPEATS = 5
_FIRST_BYTES = 2**20
_TELLING = ("action", "release", "wait")  # What tells requests to one address apart.
_NEEDS_ARGUMENTS = {"/api/v1/motifs/index/search/", "/api/v1/motifs/printed-index/"}


class Values(dict[str, Any]):
    def __init__(self, seed: int) -> None:
        chance, (fixed, pools) = random.Random(seed), _known()
        super().__init__(fixed, **{name: chance.choice(pool) for name, pool in pools.items()})

    def __missing__(self, name: str) -> Any:
        if name == "setup":  # There is a link only while there is nobody.
            User.objects.all().delete()
            return users.setup_token()
        return {"decision": Decision.objects, "note": Note.objects}[name].latest("pk").pk

    def fill(self, given: Any) -> Any:
        if isinstance(given, dict):
            return {name: self.fill(value) for name, value in given.items()}
        if isinstance(given, list):
            return [self.fill(value) for value in given]
        if isinstance(given, Path):
            return SimpleUploadedFile(given.name, given.read_bytes())
        return given.format_map(self) if isinstance(given, str) else given


@cache
def _known() -> tuple[dict[str, Any], dict[str, Any]]:
    campaign, result = Campaign.objects.get(pk=1), use.finished().get()
    text = " ".join(Tale.objects.values_list("text", flat=True)[:20])
    answered = campaign.tasks.filter(answered__gt=0).values("item")
    sentences = sorted(set(Argument.objects.filter(pk__in=answered).values_list("sentence", flat=True)))
    fixed = {
        "invite": campaign.invite,
        "result": result.pk,
        "question": Question.objects.get(key="joy").pk,
        "all_tales": fingerprint(str(list(Tale.objects.values_list("pk", flat=True)))),
        "header": platform_files.HEADER,
        "listed": MissingForm(None, result.result["missing"]).initial["listed"],
        "welcome": default_token_generator.make_token(User.objects.get(pk=3)),
    }
    return fixed, {
        "sentence": sentences,
        "deep": range(len(sentences) // 4, len(sentences) // 2),
        "enrollment": range(1, Enrollment.objects.count() + 1),
        "code": list(campaign.visits.values_list("code", flat=True)),
        "task": range(1, Task.objects.count() + 1),
        "tale": range(1, Tale.objects.count() + 1),
        "kanji": "山川田村林森",
        "english": re.findall(r"\b[a-z]{5,}\b", text),
        "passage": re.findall(r"[A-Z][^.]{60,200}\.", text),
        "japanese": Path("text.txt").read_text().splitlines(),
    }


def _prepare() -> None:
    for user in User.objects.exclude(username="third"):
        user.set_password(PASSWORD)
        user.save()
    wording = {"name": "hunger", "question": "{word}?", "explanation": "x", "increase": "+", "decrease": "-"}
    features.save("hunger", "other", {"en": wording, "ja": wording})
    claims = Campaign.objects.get(pk=1).claims.values_list("person", "code")[:5000]
    Path("codes.csv").write_text("worker,code\n" + "".join(f"{person},{code}\n" for person, code in claims))
    rows = (f"{1 + number % 2000},worker{number // 2000},increase\n" for number in range(20_000))
    Path("some-answers.csv").write_text("task,worker,label\n" + "".join(rows))
    checks.export(Check.objects.all()).save(Path("checks.csv"))
    for name, path in ("entries.csv", "/dictionary/0/long.csv"), ("sentences.csv", "/sentences/export.csv"):
        Path(name).write_bytes(b"".join(_client().get(path).streaming_content))
    VerbList.objects.create(key="k", name="Verbs", verbs=["運ぶ", "洗う"])
    Path("index.txt").write_text("A1.\tIdentity of creator.\n")
    Path("words.csv").write_text("colloquial,written\ngonna,going to\n")


def _client() -> Client:
    client = Client(headers={"Host": "localhost"}, raise_request_exception=False)
    client.force_login(User.objects.get(username="admin"))
    return client


def _last_number(address: str) -> str:
    return "".join(re.findall(r"\d+", address)[-1:])


def _send(client: Client, request: Request, values: Values) -> tuple[Any, float, int]:
    """The response, its CPU time and its queries."""
    if request.after:
        earlier = _send(client, request.after, values)[0]
        values["reply"] = reply = earlier.json() if earlier.content else {"id": _last_number(earlier.url)}
        if "token" in reply:
            client.defaults["HTTP_AUTHORIZATION"] = f"Bearer {reply['token']}"
    path, data = values.fill(request.path), values.fill(request.data)
    has_file = any(isinstance(value, Path) for value in request.data.values())
    is_json = path.startswith("/api/") and request.method not in ("get", "delete") and not has_file
    body = (json.dumps(data), "application/json") if is_json else (data,) if data else ()
    count = 0

    def counted(execute: Any, *arguments: Any) -> Any:
        nonlocal count
        count += 1
        return execute(*arguments)

    with connection.execute_wrapper(counted):
        started, size = time.process_time(), 0
        response = getattr(client, request.method)(path, *body)
        for part in response.streaming_content if response.streaming else ():
            if (size := size + len(part)) > _FIRST_BYTES:
                break
        return response, time.process_time() - started, count


def _time(request: Request) -> dict[str, Any]:
    times, counts = [], []
    for seed in range(1 + _REPEATS):
        with transaction.atomic():
            response, seconds, count = _send(_client(), request, Values(seed))
            transaction.set_rollback(True)
        is_form = request.method == "post" and not request.path.startswith("/api/")
        wanted = [request.status] if request.status else [302] if is_form else range(200, 303)
        if response.status_code not in wanted:
            return {"problem": f"status {response.status_code}"}
        times.append(seconds)
        counts.append(count)
        if response.streaming or sum(times[1:]) > 1.5:
            break
    return {
        "first": times[0],
        "seconds": statistics.median(times[1:] or times),
        "queries": statistics.median_low(counts[1:] or counts),
        "download": response.streaming,
    }


def _offered() -> Iterator[tuple[str, str, str]]:
    """Each route with each method that it takes."""
    for name, path in routes():
        for method in (
            ("get", "post", "put", "patch", "delete") if name.startswith("api:") else ("get", "post")
        ):
            view = resolve(path).func
            if api := getattr(view, "cls", None):
                handled = method in view.actions if hasattr(view, "actions") else hasattr(api, method)
                offered = handled and method in api.http_method_names
            else:
                with transaction.atomic():
                    missing = re.sub(r"/1\b", "/999999999", path)  # So that nothing slow is done.
                    offered = getattr(_client(), method)(missing).status_code != 405
                    transaction.set_rollback(True)
            if offered:
                yield name, method, path


def measure(only: str) -> None:
    logging.getLogger("django.request").setLevel(logging.ERROR)
    _prepare()
    plain = [path for _, path in routes() if not resolve(path).kwargs and path not in _NEEDS_ARGUMENTS]
    covered = set()
    for request in [*(Request("get", path) for path in [*plain, *READS]), *WRITES]:
        path = re.sub(r"\{.*?\}", "1", request.path)
        covered.add((resolve(path.partition("?")[0]).view_name, request.method))
        detail = " ".join(f"{key}={request.data[key]}" for key in _TELLING if key in request.data)
        if re.search(only, name := f"{request.method.upper()} {request.path} {detail}".strip()):
            found = _time(request)
            if request.method != "get" or found.get("problem") not in ("status 401", "status 405"):
                record("request", name, **found)
    if not only:
        for name, method, path in _offered():
            if (name, method) not in covered:
                record("uncovered", f"{method.upper()} {path} ({name})")
