"""What is exported imports back unchanged, here and in another installation."""

import gzip

import openpyxl
import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import CommandError
from django.db import transaction

from crowd.models import Check, Enrollment, Erased, Worker
from crowd.privacy import erasing
from crowd.quality import exclusion
from kataribe.core.models import Job
from tests.support.app import FRAMES, downloaded

NAMES = ["007", "NA", "=cmd()", "'quoted", "山田, 太郎"]


def answers(app):
    """All but the task's number, which each installation gives itself."""
    rows = [tuple(row.values())[1:] for row in app.table("export_answers", "c")]
    return sorted(rows, key=lambda row: row[2:6])


def collect(app):
    """Screened sentences, with answers from a browser, surplus, and an excluded worker."""
    app.sentences()
    invite = app.publish(screening=True, answers=4)
    app.import_answers(
        [(row["task"], who, "yes") for row in app.table("export_tasks", "c") for who in "abcde"]
    )
    app.worker(invite).work(lambda question: question["choices"][1]["value"] if question["word"] else "yes")
    tasks = [row["task"] for row in app.table("export_tasks", "c") if row["feature"] == "joy"]
    rows = "".join(
        f'{task},"{name}",increase,{"no" if at == 0 else ""},2020-02-0{at + 1}T09:00:00+09:00\n'
        for task in tasks
        for at, name in enumerate(NAMES)
    )
    app.run("import_answers", "c", app.file("task,worker,label,counted,time\n" + rows))
    exclusion.set_excluded(Enrollment.objects.get(worker__name="NA"), True)


def exported(app, suffix):
    path = app.file("", suffix)
    if suffix == ".xlsx":
        book, rows = openpyxl.Workbook(), app.table("export_answers", "c")
        for row in [list(rows[0]), *([int(row.pop("task")), *row.values()] for row in rows)]:
            book.active.append(row)
        book.save(path)
    elif suffix == ".csv.gz":
        path.write_bytes(gzip.compress(exported(app, ".csv").read_bytes()))
    else:
        app.run("export_answers", "c", "-o", path)
    return path


@pytest.mark.parametrize("suffix", [".csv", ".tsv", ".jsonl", ".xlsx", ".csv.gz"])
def test_answers_come_back_unchanged_here_and_elsewhere(app, suffix):
    with transaction.atomic():
        collect(app)
        before, file, workers = answers(app), exported(app, suffix), Worker.objects.count()
        assert {row[6] for row in before} == {"yes", "no", "excluded"}
        named = {(row["worker"], row["time"]) for row in app.table("export_answers", "c", "--names")}
        assert ("007", "2020-02-01T00:00:00Z") in named
        assert not {row[0] for row in before} & {*NAMES, *"abcde"}
        assert "; 0 were new." in app.run("import_answers", "c", file)
        assert (answers(app), Worker.objects.count()) == (before, workers)
        transaction.set_rollback(True)
    app.sentences(FRAMES + "蹴る,ga,姉,20\n")
    app.publish(name="first")  # So that the tasks have other numbers.
    app.publish(screening=True, answers=4)
    assert f"; {len(before)} were new." in app.run("import_answers", "c", file)
    assert answers(app) == before
    assert Enrollment.objects.get(excluded=True).worker.name in {
        row[0] for row in before if row[6] == "excluded"
    }


def test_a_later_export_brings_an_exclusion_but_does_not_overrule_an_admin(app):
    app.sentences()
    app.publish()
    app.import_answers([(app.table("export_tasks", "c")[0]["task"], "a", "increase")])
    later = app.file(exported(app, ".csv").read_bytes().replace(b",yes,", b",excluded,"))
    app.run("import_answers", "c", later)
    assert [row[6] for row in answers(app)] == ["excluded"]
    exclusion.set_excluded(Enrollment.objects.get(), False)
    app.run("import_answers", "c", later)
    assert [row[6] for row in answers(app)] == ["yes"]
    with pytest.raises(CommandError, match="row 2: The column “counted” holds “perhaps”"):
        app.run("import_answers", "c", app.file(later.read_bytes().replace(b"excluded", b"perhaps")))


@pytest.mark.parametrize("options", [[], ["--names"]])
def test_an_old_export_does_not_bring_an_erased_worker_back(app, options):
    collect(app)
    app.run("export_answers", "c", *options, "-o", file := app.file(""))
    erasing.erase(Worker.objects.get(name="007"))
    before = answers(app)
    assert "0 were new. 4 were left out: their workers' identities" in app.run("import_answers", "c", file)
    assert answers(app) == before
    assert not Worker.objects.filter(name="007").exists()
    assert {len(digest) for (digest,) in Erased.objects.values_list()} == {64}


def test_gold_questions_come_back_unchanged_here_and_elsewhere(app, admin):
    def upload(content):
        url = admin.post("/features/known/", {"upload": SimpleUploadedFile("a.csv", content)}).url
        admin.post(url, {"confirm": ""})
        app.settle()
        return Job.objects.filter(title="Import questions").first().summary

    def stock():
        return sorted(tuple(row.values()) for row in downloaded(admin.get("/features/known/export.csv")))

    with transaction.atomic():
        upload(
            "特徴,文,正解,種類,解説\n喜び,【猫】が魚を盗む,増える,練習,=うれしい\njoy,【鬼】が泣く,増える,,\n".encode(
                "cp932"
            )
        )
        Check.objects.filter(pk__in=[Check.objects.first().pk, Check.objects.last().pk]).update(active=False)
        upload("feature,sentence,label,origin\njoy,【鬼】が泣く,decrease,crowd\n".encode())
        before, file = stock(), b"".join(admin.get("/features/known/export.csv").streaming_content)
        assert [row[-1] for row in before].count("retired") == 2
        assert "; 0 were new." in upload(file)
        assert stock() == before
        transaction.set_rollback(True)
    assert "; 3 were new." in upload(file)
    assert stock() == before
