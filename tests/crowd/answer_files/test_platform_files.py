import io
import random
import zipfile

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from crowd.answer_files import platform_files
from crowd.models import Campaign, Claim, Enrollment, Erased, Visit, Worker
from crowd.privacy import erasing
from kataribe.core.models import AuditEvent, HeldImport, Job
from tests.support.app import downloaded

OPTIONS = {"language": "ja", "encoding": "utf-8", "header": platform_files.HEADER, "separator": "@"}


def questions(app, admin, name="c", **options):
    response = admin.post(f"/campaigns/{app.campaign(name).pk}/platform/", OPTIONS | options)
    return b"".join(response.streaming_content) if response.streaming else response.text


def cells(content):
    return [line.split("\t") for line in content.decode().splitlines()[1:]]


def upload(app, admin, kind, text, name="c", **mapping):
    url = f"/campaigns/{app.campaign(name).pk}/platform/{kind}/"
    file = (
        text
        if isinstance(text, SimpleUploadedFile)
        else SimpleUploadedFile("results.csv", text.encode("cp932"))
    )
    url = admin.post(url, {"upload": file}).url
    response = admin.post(url, {**admin.get(url).context["form"].data, **mapping, "confirm": ""})
    app.settle()
    return response


def test_the_file_keeps_the_platforms_rules(app, admin, paid):
    app.terms(gold_rate=15)
    admin.post(
        "/sentences/new/", {"text": '<i>"兄"が弟を蹴る##', "verb": "蹴る", "language": "ja", "ga": "兄"}
    )
    admin.post(f"/campaigns/{app.campaign().pk}/add/", {"search": "蹴る", "confirmed": "yes"})
    app.settle()
    content = questions(app, admin)
    rows = cells(content)
    checks = [row for row in rows if row[1] == "1"]
    assert content.decode().startswith("設問ID(半角英数字20文字以内)\t")
    assert not set('<"#') & set(content.decode())
    assert len(rows) - len(checks) == 62
    assert checks and all(row[2] in row[6].split("@") for row in checks)
    assert all(row[0].isalnum() and row[3].count("【") == 1 for row in rows)


def test_a_template_with_one_label_field_gets_all_the_text(app, admin, paid):
    row = cells(questions(app, admin, header="id\tcheck\tanswer\tF01:画像\tF02:ラベル\tF03:ラジオボタン"))[0]
    assert (row[3], row[4].count("##"), row[5].count("@")) == ("", 2, 3)
    assert "one ラジオボタン field" in questions(app, admin, header="id,check")


def test_past_the_row_limit_there_are_several_files(app, admin, paid, monkeypatch):
    monkeypatch.setattr(platform_files, "MAX_ROWS", 25)
    with zipfile.ZipFile(io.BytesIO(questions(app, admin))) as archive:
        assert [len(cells(archive.read(name))) for name in archive.namelist()] == [25, 25, 10]


def test_the_round_trip_gives_the_dictionary_of_the_same_answers_online(app, admin, paid):
    def place(person, question):
        return random.Random(f"{person} {question}").choices(range(4), [6, 2, 1, 1])[0]

    Campaign.objects.update(reuses=False)  # Each must get its answers in its own way.
    app.publish("--independent", name="online", features="joy,pain")
    for person in "abc":
        app.worker(app.campaign("online").invite).work(
            lambda q, person=person: q["choices"][place(person, q["question"])]["value"]
        )
    results = "結果\n作業者ID,設問ID,F04:ラジオボタン\n" + "".join(
        f"yahoo-{person},{row[0]},{row[6].split('@')[place(person, row[4])]}\n"
        for row in cells(questions(app, admin))
        for person in "abc"
    )
    for platform in ("link", "yahoo"):
        app.terms(platform=platform)
        upload(app, admin, "answers", results)
    dictionaries = []
    for name in ("c", "online"):
        app.run("aggregate", name)
        dictionaries.append(app.table("export_dictionary"))
    assert len(dictionaries[0]) == 60
    assert dictionaries[0] == dictionaries[1]
    answers = app.table("export_answers", "c")
    assert len(answers) == 180
    assert "yahoo-" not in str(answers)


def test_the_preview_names_a_fault_and_stores_nothing(app, admin, paid):
    task = cells(questions(app, admin))[0][0]
    response = upload(app, admin, "answers", f"worker,task,label\na,{task},増える\na,0,増える\n")
    assert "results.csv, row 3: This campaign has no task “0”" in response.text
    assert not Worker.objects.exists()


@pytest.fixture
def codes(app, paid):
    workers = [app.worker(paid) for _ in range(4)]
    for worker in workers[:3]:
        worker.work()
    workers[3].lease()
    return list(Visit.objects.order_by("pk").values_list("code", flat=True))


def decisions(app, admin):
    rows = downloaded(admin.get(f"/campaigns/{app.campaign().pk}/payments/list.csv"))
    return [(row["platform_id"], row["decision"], row["reason"].partition(":")[0]) for row in rows]


def test_wrong_reused_and_unfinished_codes_are_refused(app, admin, codes):
    wide = codes[1].lower().translate({code: code + 0xFEE0 for code in range(33, 127)})
    results = f"誰,入力\n007,コード： {codes[0]}\nb,{wide}\nc,{codes[0]}\nd,KXXXXXXXXX\ne,\nf,{codes[3]}\n"
    upload(app, admin, "codes", results, person="誰", code="入力")
    upload(app, admin, "codes", results)  # The mapping is remembered.
    assert decisions(app, admin) == [
        ("007", "approve", "A later row has this code too."),
        ("b", "approve", ""),
        ("c", "refuse", "Reused code"),
        ("d", "refuse", "Wrong code"),
        ("e", "refuse", "Wrong code"),
        ("f", "refuse", "The visit was not finished."),
        ("", "unclaimed", ""),
    ]
    assert AuditEvent.objects.filter(actor="admin", action="Exported", subject__endswith="list.csv").exists()


@pytest.mark.parametrize(
    ("first", "second", "reused"),
    [
        (["a,{0},", "b,{1},"], ["a,{0},", "c,{2},"], 1),
        (["a,{0},", "b,{1},"], ["a,{0},"], 1),
        (["a,{0},"], ["a,{0},", "b,{1},"], 1),
        (["a,{0},Monday"], ["a,{0},Tuesday"], 1),
        (["a,{0},Monday"], ["b,{1},Tuesday", "a,{0},Monday"], 0),
        (["a,{0},", "b,{1},"], ["a,{0},", "b,{1},", "c,{2},"], 0),
    ],
)
def test_a_code_in_a_second_file_is_reused_unless_that_is_a_later_download(
    app, admin, codes, first, second, reused
):
    for rows in (first, second, first, second):
        upload(app, admin, "codes", "\n".join(["worker,code,day", *rows]).format(*codes))
    assert [row for row in decisions(app, admin) if row[1] == "refuse"] == [
        ("a", "refuse", "Reused code")
    ] * reused


def test_the_page_names_whom_to_refuse_and_the_preview_warns_of_a_repeat(app, admin, codes):
    upload(app, admin, "codes", f"worker,code\nfirst,{codes[0]}\ncopier,{codes[0]}\n<guesser>,K\n")
    page = admin.get(f"/campaigns/{app.campaign().pk}/payments/").text
    assert all(name in page for name in ("copier", "&lt;guesser&gt;", "results.csv"))
    file = SimpleUploadedFile("next.csv", f"worker,code\nfirst,{codes[0]}\n".encode())
    preview = admin.post(f"/campaigns/{app.campaign().pk}/platform/codes/", {"upload": file}, follow=True)
    assert "of an earlier file: 1." in preview.text


def test_codes_among_other_words_count_and_a_wrong_upload_can_be_removed(app, admin, codes):
    results = f"row,worker,code\n1,a,{codes[0]} thanks\n2,b,{codes[1]} / {codes[2]}\n"
    upload(app, admin, "codes", results, person="row")
    admin.post(f"/campaigns/{app.campaign().pk}/payments/", {"forget": ""})
    upload(app, admin, "codes", results, person="worker")
    assert [row[:2] for row in decisions(app, admin)] == [(person, "approve") for person in "abb"]


def test_refusing_pay_leaves_the_data_and_erasing_leaves_the_answers(app, admin, codes):
    upload(app, admin, "codes", f"worker,code\nsomebody,{codes[0]}\n")
    page = (
        admin.get(f"/campaigns/{app.campaign().pk}/workers/?search=somebody")
        .context["page"][0]
        .get_absolute_url()
    )
    admin.post(page, {"action": "refuse", "visit": codes[0]})
    assert decisions(app, admin)[0] == ("somebody", "refuse", "An admin refused payment.")
    name = Enrollment.objects.first().worker.name
    admin.post(page, {"action": "erase", "sure": "on"})
    stored = str([list(model.objects.values()) for model in (Claim, Worker, AuditEvent)])
    assert "somebody" not in stored and name not in stored
    assert [row["counted"] for row in app.table("export_answers", "c")] == ["yes"] * 30


def test_a_file_does_not_bring_an_erased_worker_back(app, admin, paid):
    task = cells(questions(app, admin))[0][0]
    results = f"worker,task,label\nsomebody,{task},増える\nother,{task},減る\n"
    upload(app, admin, "answers", results)
    erasing.erase(Worker.objects.get(platform_id__endswith=":somebody"))
    upload(app, admin, "answers", results)
    assert "have been erased." in Job.objects.filter(kind="import_platform_results").first().summary
    assert len(app.table("export_answers", "c")) == 2
    assert "somebody" not in str(
        [list(model.objects.values()) for model in (Worker, Erased, HeldImport, Job)]
    )


def test_codes_uploaded_again_do_not_name_an_erased_worker(app, admin, codes):
    upload(app, admin, "codes", f"worker,code\nsomebody,{codes[0]}\n")
    erasing.erase(Visit.objects.get(code=codes[0]).enrollment.worker)
    Claim.objects.all().delete()
    upload(app, admin, "codes", f"worker,code\nsomebody,{codes[0]}\n")
    assert decisions(app, admin)[0] == ("", "approve", "")


@pytest.mark.parametrize("checked_whole", [0, 10**6])
def test_the_results_of_several_files_come_in_one_zip(app, admin, paid, monkeypatch, checked_whole):
    monkeypatch.setattr("crowd.pages.platform_files._CHECKED_WHOLE_BYTES", checked_whole)
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for row in cells(questions(app, admin))[:2]:
            archive.writestr(
                f"{row[0]}.csv", f",作業者ID,設問ID,回答\n0,007,{row[0]},増える\n".encode("cp932")
            )
    upload(app, admin, "answers", SimpleUploadedFile("results.zip", packed.getvalue()))
    assert Enrollment.objects.get().worker.platform_id.endswith(":007")
    assert Enrollment.objects.get().assignment_set.count() == 2


def test_results_are_imported_once_and_only_with_their_columns(app, admin, codes):
    url = f"/campaigns/{app.campaign().pk}/platform/codes/"
    url = admin.post(url, {"upload": SimpleUploadedFile("a.csv", b"worker,code\na,b\n")}).url
    assert admin.post(f"/imports/{HeldImport.objects.get().pk}/", {"confirm": ""}).status_code == 404
    assert admin.get(url.replace("/codes/", "/answers/")).status_code == 404
    jobs = {admin.post(url, {"person": "worker", "code": "code", "confirm": ""}).url for _ in range(2)}
    assert jobs == {Job.objects.get(kind="import_platform_results").get_absolute_url()}
