"""Makes the files beside it, with the code of release 0.2.0. README.md says how to run it."""

import json
import os
import shutil
import tempfile
import zipfile
from pathlib import Path

from django.conf import settings
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import call_command
from django.db import connection
from django.test import Client
from tests.anaphora.samples import TWINS, jwsc

from annotation import jobs
from annotation.dictionary import aggregation, importing, lexicon_release
from annotation.models import Corpus
from annotation.surveys import review
from kataribe.core import accounts
from kataribe.core.jobs import queue, runner
from kataribe.core.models import Job, User
from motifs import jobs as motif_jobs
from motifs.models import Collection
from motifs.suggestions import runs
from tests.motifs.helpers import BEAR, INDEX, ROPE, jsonl
from tests.support.app import App, answers_csv, parse_csv

PASSWORD = "an old pass phrase"
DICTIONARY = "/api/v1/releases/1/export/long/csv/"
EXPORTS = [
    "/sentences/export.csv",
    "/campaigns/1/payments/list.csv",
    *(f"/api/v1/campaigns/1/export/{table}/csv/" for table in ("tasks", "answers")),
    DICTIONARY,
    *(f"/api/v1/motifs/export/{table}/csv/" for table in ("labels", "decisions", "tales", "suggestions")),
]
app, admin = App(Path(tempfile.mkdtemp())), Client(headers={"Host": "localhost"})


def file(name, text):
    return SimpleUploadedFile(name, text.encode())


def post(path, status=302, **fields):
    response = admin.post(path, fields)
    assert response.status_code == status, (path, response.status_code)
    return response


def fetched(path):
    return b"".join(admin.get(path).streaming_content).decode("utf-8-sig")


def collect():
    """Three people are paid for their answers, which make release 1. A fourth's were imported."""
    app.sentences()
    invite = app.publish(features="joy,pain", answers=4, trusted=False)
    app.terms(visit_length=8, practice=False, gold_rate=0, pay=150, currency="JPY")
    claims = "person,code\n"
    for number, label in enumerate(["increase", "increase", "decrease"]):
        worker = app.worker(invite, client=Client(headers={"Host": "localhost"}))
        worker.work(label)
        claims += f"p{number},{worker.lease()['ending']['code']}\n"
    app.import_answers([(task, "007", "increase") for task in range(1, 9)])
    held = post("/campaigns/1/platform/codes/", upload=file("codes.csv", claims + "cheat,KACDEFGHJK\n")).url
    post(held, person="person", code="code", confirm="")
    app.settle()
    app.run("aggregate")


def review_tales():
    app.run("import_tmi", app.file(INDEX, ".txt"))
    tales = jsonl({"id": "rope", "text": ROPE}, {"id": "bear", "text": BEAR, "motifs": "K1021"})
    app.run("import_tales", app.file(tales, ".jsonl"))
    app.run("import_tales", app.file(jsonl({"id": "x", "text": "No."}), ".jsonl"), "--collection", "wrong")
    runs.suggest(method="bm25", top=3, download=False)
    post("/api/v1/motifs/tales/1/decide/", 200, motif="F51", verdict="accept", start=32, end=57)
    post("/api/v1/motifs/tales/1/decide/", 200, motif="D672", verdict="reject")


def end_some_jobs():
    """One is started in Japanese, one fails, and one keeps a result."""
    admin.cookies["django_language"] = "ja"
    post("/frames/", upload=file("mistake.csv", "verb,case,word,count\n押す,ga,姉,4\n"))
    admin.cookies["django_language"] = "en"
    post("/frames/", upload=file("bad.csv", "nothing"))
    post("/api/v1/use/apply-file/", 202, file=file("a.txt", "先生が生徒を褒めた。"))
    app.settle()


def queue_jobs():
    post("/frames/", upload=file("frames.csv", "verb,case,word,count\n蹴る,ga,姉,1\n蹴る,wo,壁,1\n"))
    jobs.remove_corpus(Corpus.objects.get(name="mistake.csv").pk)
    jobs.generate(None, "joint")
    post("/campaigns/1/import/", upload=file("answers.csv", answers_csv([(1, "NA", "decrease")])))
    post("/campaigns/1/import/", upload=file("gold.csv", "task,label\n2,increase\n"), gold="on")
    held = post("/campaigns/1/platform/codes/", upload=file("late.csv", "person,code\nlate,KACDEFGHJM\n")).url
    post(held, person="person", code="code", confirm="")
    known = "feature,language,kind,sentence,label\njoy,ja,gold,【姉】が大会で優勝する,increase\n"
    post("/features/known/", upload=file("known.csv", known))
    post("/campaigns/1/quality/promote/")
    queue.enqueue(
        review.review, "Update a campaign", key="review 1", routine=True, lane="quick", campaign_id=1
    )
    aggregation.queue_release(automatic=True)
    aggregation.queue_release(1, "majority")
    importing.IMPORTER.start([file("theirs.csv", "\n".join(fetched(DICTIONARY).splitlines()[:4]))])

    motif_jobs.INDEX.start([file("index.txt", INDEX + "N511.\tTreasure in ground.\n")])
    motif_jobs.TALES.start([file("more.jsonl", jsonl({"id": "gold", "text": "He dug up a treasure."}))])
    motif_jobs.LABELS.start([file("labels.csv", "tale,motif\ngold,N511\n")])
    motif_jobs.WORDS.start([file("words.csv", "colloquial,written\nzei,zegt\n")])
    motif_jobs.delete_collection(Collection.objects.get(name="wrong"))
    motif_jobs.suggest("bm25", 3, all=True, download=False)
    queue.enqueue(runs.refit, "Learn from decisions", key="motifs-refit", routine=True, role="folklorist")
    motif_jobs.evaluate(["bm25"])
    motif_jobs.translate()
    motif_jobs.prepare_models()
    motif_jobs.load_samples()

    jobs.load_starter()
    lexicon_release.queue_load()
    for action in ("apply-file", "resolve-file", "evaluate"):
        post(f"/api/v1/use/{action}/", 202, file=file("problems.txt", jwsc(TWINS[:20])))


def hold_imports():
    rows = "verb,case,word,count\n" + "撫でる,ga,祖母,1\n" * 5000
    return [
        post("/frames/", upload=file("large.csv", rows)).url,
        post("/campaigns/1/platform/codes/", upload=file("c.csv", "person,code\nlater,KACDEFGHJN\n")).url,
    ]


def outcomes(jobs):
    return {job.pk: [job.title, job.state, job.summary or job.error] for job in jobs.filter(routine=False)}


def main(folder):
    call_command("migrate", verbosity=0)
    owner = User.objects.create_user("owner", password=PASSWORD, role="admin")
    User.objects.create_user("語り部", password=PASSWORD, role="folklorist")
    User.objects.create_user("Owner", password=PASSWORD, role="annotator")  # Now the same name as "owner".
    admin.force_login(owner)
    collect()
    review_tales()
    end_some_jobs()
    expected = {"password": PASSWORD, "token": accounts.issue_token(owner, "script")}
    expected["ended"] = outcomes(Job.objects.all())
    queue_jobs()
    expected["held"] = hold_imports()
    expected["exports"] = {path: fetched(path) for path in EXPORTS}
    assert all(parse_csv(table.encode()) for table in expected["exports"].values())

    (folder / "backup.zip").unlink(missing_ok=True)
    call_command("backup", "-o", folder / "backup.zip")
    connection.close()
    shutil.rmtree(settings.KATARIBE_HOME / "cache", ignore_errors=True)
    with zipfile.ZipFile(folder / "home.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        for path in sorted(settings.KATARIBE_HOME.rglob("*")):
            archive.write(path, path.relative_to(settings.KATARIBE_HOME))

    waiting = sorted(Job.objects.filter(state="queued").values_list("pk", flat=True))
    for pk in waiting:
        runner.run(pk)
    expected["queued"] = outcomes(Job.objects.filter(pk__in=waiting))
    (folder / "expected.json").write_text(json.dumps(expected, ensure_ascii=False, indent=1) + "\n")


main(Path(os.environ["FIXTURES"]))
