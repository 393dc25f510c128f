"""Driving the app inside the test process, through its commands and URLs."""

import csv
import io
import itertools
import re
import tomllib
from datetime import timedelta
from functools import cache
from pathlib import Path

import pytest

FRAMES = """verb,case,word,count
褒める,ga,先生,9
褒める,wo,生徒,9
叩く,ga,兄,5
叩く,wo,弟,5
"""
SENTENCES = ["先生が生徒を褒める", "兄が弟を叩く"]


def parse_csv(content):
    return list(csv.DictReader(io.StringIO(content.decode("utf-8-sig"), newline="")))


def downloaded(response):
    assert response.status_code == 200
    return parse_csv(b"".join(response.streaming_content))


def answers_csv(rows):
    return "task,worker,label\n" + "".join(f"{task},{worker},{label}\n" for task, worker, label in rows)


class Commands:
    """What running inside the test process and in a process of its own have in common."""

    def __init__(self, folder):
        self.folder = folder
        self.numbers = itertools.count()

    def file(self, content, suffix=".csv"):
        path = self.folder / f"file{next(self.numbers)}{suffix}"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    def table(self, *arguments):
        path = self.file("")
        self.run(*arguments, "-o", path)
        return parse_csv(path.read_bytes())

    def sentences(self, frames=FRAMES):
        self.run("import_frames", self.file(frames))
        self.run("generate_sentences")

    def publish(self, *options, name="c", features="joy", answers=3, screening=False, trusted=True):
        options += ("--trusted",) if trusted else ()
        options += () if screening else ("--skip-screening",)
        output = self.run("create_campaign", name, "--features", features, "--answers", answers, *options)
        return output.splitlines()[-1].split("/")[-2]

    def import_answers(self, rows, name="c"):
        return self.run("import_answers", name, self.file(answers_csv(rows)))


class App(Commands):
    def run(self, *arguments):
        from django.core.management import call_command

        output = io.StringIO()
        call_command(*map(str, arguments), stdout=output)
        return output.getvalue()

    def settle(self):
        """Do what the job worker would, until nothing is left."""
        from django.db.models import F

        from annotation.models import PendingRelease
        from crowd.models import Campaign, Snapshot
        from kataribe.core.jobs import queue, runner

        while True:
            Campaign.objects.update(next_update=None)
            Snapshot.objects.update(due=F("due") - timedelta(hours=1))
            PendingRelease.objects.update(due=F("due") - timedelta(hours=1))
            if not (due := queue.take_due("quick") + queue.take_due("bulk")):
                return
            for job_id in due:
                runner.run(job_id)

    def campaign(self, name="c"):
        from crowd.models import Campaign

        return Campaign.objects.get(name=name)

    def terms(self, **terms):
        from crowd.models import Terms

        Terms.objects.update(**terms)

    def expire_leases(self):
        from django.utils import timezone

        from crowd.models import Assignment

        Assignment.objects.filter(state=Assignment.State.HELD).update(
            expires=timezone.now() - timedelta(seconds=1)
        )

    def worker(self, invite, address="127.0.0.1", client=None, **joining):
        from django.test import Client

        client = client or Client(enforce_csrf_checks=True, REMOTE_ADDR=address)
        return Worker(
            lambda url, body, headers: client.post(url, body, "application/json", headers=headers),
            invite,
            **joining,
        )


class Worker:
    """Makes the worker page's calls."""

    def __init__(self, send, invite, **joining):
        self.send = send
        self.reply = send(f"/api/v1/join/{invite}/", joining, {})
        self.token = self.reply.json().get("token")

    def post(self, call, body=None):
        return self.send(f"/api/v1/work/{call}/", body or {}, {"Authorization": f"Bearer {self.token}"})

    def lease(self):
        response = self.post("lease")
        assert response.status_code == 200
        return response.json()

    def answer(self, questions, label="increase", **more):
        choose = label if callable(label) else lambda question: label
        answers = [{"id": question["id"], "label": choose(question), **more} for question in questions]
        response = self.post("answers", {"answers": answers})
        assert response.status_code == 200
        return [answer["status"] for answer in response.json()["answers"]]

    def work(self, label="increase"):
        while (lease := self.lease())["state"] == "work":
            self.answer(lease["questions"], label)
        return lease["state"]


def text_of(question):
    return question["before"] + question["word"] + question["after"]


@cache
def _shipped():
    lines = (Path(__file__).parents[2] / "annotation" / "data" / "checks.tsv").read_text("utf-8").splitlines()
    features = tomllib.loads(
        (Path(__file__).parents[2] / "annotation" / "data" / "features.toml").read_text("utf-8")
    )
    found = {}
    for row in csv.DictReader(lines, delimiter="\t", quoting=csv.QUOTE_NONE):
        explanation = features.get(row["feature"], {}).get(row["language"], {}).get("explanation")
        found[row["sentence"], explanation] = row["label"]
    return found


def known_answer(question):
    """What a perfect worker says to a shipped gold, practice or attention question; None to a task."""
    values = {choice["label"]: choice["value"] for choice in question["choices"]}
    if "star" in values.values():
        return next(value for label, value in values.items() if re.search(f"[“「]{label}", text_of(question)))
    if not question["word"]:
        return _shipped().get((text_of(question), None))
    return _shipped().get(("{before}【{word}】{after}".format(**question), question["explanation"]))


def careful(question):
    return known_answer(question) or question["choices"][0]["value"]


@pytest.fixture
def app(db, tmp_path):
    return App(tmp_path)


@pytest.fixture
def admin(admin_client):
    return admin_client
