import json

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import CommandError

from annotation.changes import CHANGES
from annotation.dictionary.build import aggregation
from annotation.models import Release
from crowd.inference import GLAD
from kataribe.core.jobs.progress import Progress
from tests.support.app import FRAMES, answers_csv, downloaded

TRUTH = {("生徒", "joy"): "increase", ("弟", "joy"): "decrease", ("弟", "pain"): "increase"}


def crowd_rows(tasks):
    """Three careful workers and one who always says the same. Only the entries in TRUTH are answered."""
    answered = [(row["task"], TRUTH[key]) for row in tasks if (key := (row["word"], row["feature"])) in TRUTH]
    return [
        (task, worker, "no_change" if worker == "d" else label)
        for task, label in answered
        for worker in "abcd"
    ]


@pytest.fixture
def rows(app):
    app.sentences()
    app.publish(features="joy,pain")
    rows = crowd_rows(app.table("export_tasks", "c"))
    app.import_answers(rows)
    app.run("aggregate")
    return rows


def likeliest(entries):
    return {
        (row["word"], row["feature"]): max(CHANGES, key=lambda change: float(row[change])) for row in entries
    }


def test_a_release_holds_glads_probabilities_and_no_unanswered_entry(app, rows):
    entries = app.table("export_dictionary")
    assert likeliest(entries) == TRUTH
    assert {row["answers"] for row in entries} == {"4"}
    expected = GLAD(classes=CHANGES).fit(*zip(*rows, strict=True)).probabilities_
    found = sorted([float(row[change]) for change in CHANGES] for row in entries)
    assert sum(found, []) == pytest.approx(sum(sorted(expected.round(6).tolist()), []), abs=1e-5)  # noqa: RUF017


@pytest.mark.parametrize("method", ["calibrated", "dawid-skene", "majority"])
def test_another_model_can_be_chosen_for_a_run(app, rows, method):
    app.run("aggregate", "--method", method)
    assert likeliest(app.table("export_dictionary")) == TRUTH
    assert Release.objects.first().method == method
    workers = app.table("export_dictionary", "--layout", "workers", "--names")
    assert min(workers, key=lambda row: float(row["reliability"]))["worker"] == "d"


def test_a_campaign_is_released_with_its_own_model(app):
    app.sentences()
    app.worker(app.publish("--method", "majority", answers=1)).work()
    app.settle()
    assert Release.objects.get().method == "majority"


def test_a_release_never_changes_and_a_rerun_is_identical(app, admin, rows):
    first = app.table("export_dictionary")
    app.run("aggregate")
    assert app.table("export_dictionary") == first
    app.import_answers([(rows[0][0], worker, "not_applicable") for worker in "vwxyz"])
    app.run("aggregate")
    assert app.table("export_dictionary") != first
    assert app.table("export_dictionary", "--release", 1) == first


def test_campaigns_pool_with_one_answer_a_person(app, rows):
    app.publish(name="second")
    task = next(row["task"] for row in app.table("export_tasks", "second") if row["word"] == "生徒")
    app.import_answers([(task, "a", "decrease"), (task, "e", "increase")], "second")
    app.run("aggregate")
    assert {
        row["word"]: row["answers"] for row in app.table("export_dictionary") if row["feature"] == "joy"
    } == {"生徒": "5", "弟": "4"}
    workers = app.table("export_dictionary", "--layout", "workers", "--names")
    assert {row["worker"]: row["answers"] for row in workers}["a"] == "3"
    app.run("aggregate", "second")
    assert sorted(row["answers"] for row in app.table("export_dictionary"))[-1] == "5"  # With those borrowed.


def test_a_browser_is_one_person_across_campaigns(app):
    app.sentences()
    worker = app.worker(app.publish())
    worker.work()
    app.worker(app.publish(name="second"), token=worker.token).work()
    app.run("aggregate")
    assert {row["answers"] for row in app.table("export_dictionary")} == {"1"}


def test_an_interrupted_run_shows_no_release(app, admin, rows):
    class Interrupted(Progress):
        def confirm(self):
            raise RuntimeError

    with pytest.raises(RuntimeError):
        aggregation.aggregate(method="majority", progress=Interrupted())
    assert [release["number"] for release in admin.get("/api/v1/releases/").json()["results"]] == [1]
    assert "Release 2" in app.run("aggregate", "--method", "majority")


def test_without_answers_the_page_and_the_commands_say_so(app, admin):
    admin.post("/dictionary/", {"method": "glad"})
    app.settle()
    assert "no answers to feature questions" in admin.get("/jobs/").text
    assert "Nobody has answered yet" in admin.get("/dictionary/").text
    with pytest.raises(CommandError, match="no release yet"):
        app.table("export_dictionary")


def test_the_wide_layout_leaves_unanswered_cells_empty(app, rows):
    wide = {row["sentence"]: row for row in app.table("export_dictionary", "--layout", "wide")}
    hit = wide["兄が弟を叩く"]
    assert (len(wide), sum(name.endswith(CHANGES) for name in hit)) == (2, 3 * 2 * 4)
    assert (hit["frame"], hit["wo"], hit["ga_joy_not_applicable"]) == ("叩く", "弟", "")
    assert float(hit["wo_pain_increase"]) > 0.9 < float(hit["wo_joy_decrease"])


def test_page_api_and_command_export_the_same_bytes(app, admin, rows):
    for layout, file_type in (("long", "csv"), ("long", "jsonl"), ("wide", "csv")):
        file = app.file("", f".{file_type}")
        app.run("export_dictionary", "--layout", layout, "-o", file)
        for url in (
            f"/dictionary/1/{layout}.{file_type}",
            f"/api/v1/releases/latest/export/{layout}/{file_type}/",
        ):
            assert (
                b"".join(admin.get(url, headers={"Accept": "text/csv"}).streaming_content)
                == file.read_bytes()
            )


def test_json_lines_keep_japanese_readable(admin, rows):
    line = b"".join(admin.get("/dictionary/1/long.jsonl?search=生徒").streaming_content).decode()
    assert "先生が生徒を褒める" in line
    assert json.loads(line)["answers"] == 4


@pytest.mark.parametrize(
    ("query", "count"),
    [
        ("search=叩く", 2),
        ("feature=joy", 2),
        ("feature=joy&change=decrease", 1),
        ("case=ga", 0),
        ("search=%25", 0),
    ],
)
def test_search(admin, rows, query, count):
    assert admin.get(f"/dictionary/1/?{query}").context["page"].paginator.count == count
    assert admin.get(f"/api/v1/releases/1/entries/?{query}").json()["count"] == count


def test_gold_is_taken_as_known_and_the_models_are_compared_without_it(app, admin, rows):
    tasks = list(dict.fromkeys(task for task, _, _ in rows))
    app.run("import_answers", "c", app.file(f"task,label\n{tasks[0]},not_applicable\n"), "--gold")
    app.run("aggregate")
    (entry,) = [row for row in app.table("export_dictionary") if row["source"] == "settled"]
    assert entry["not_applicable"] == "1.0"
    response = admin.get("/dictionary/2/")
    assert "gold questions that they were not given" in response.text
    assert [score["accuracy"] for _, score in response.context["release"].compared] == [0] * 4


def test_the_whole_job_through_the_api(app, admin):
    def post(path, data, status=202):
        response = admin.post(
            f"/api/v1/{path}/", data, **({} if "file" in data else {"content_type": "application/json"})
        )
        assert response.status_code == status, response.text
        app.settle()
        return response.json()

    job = post("frames", {"file": SimpleUploadedFile("a.csv", FRAMES.encode())})
    assert admin.get(f"/api/v1/jobs/{job['id']}/").json()["state"] == "done"
    post("sentences/generate", {})
    assert "no feature" in post("campaigns", {"name": "c", "features": ["jay"]}, 400)["features"][0]
    path = "campaigns/{id}".format(**post("campaigns", {"name": "c", "features": ["joy", "pain"]}, 201))
    new = post(
        "sentences",
        {"text": "犬が走る", "verb": "走る", "language": "ja", "arguments": [{"case": "ga", "word": "犬"}]},
        201,
    )
    assert post(f"{path}/sentences", {}, 200) == {"added": 1}
    assert post(f"sentences/{new['id']}/exclude", {}, 200)["excluded"]
    for member in admin.get(f"/api/v1/{path}/sentences/").json()["results"]:
        post(f"{path}/sentences/{member['sentence']}/verdict", {"passed": True}, 200)
    changed = admin.patch(f"/api/v1/{path}/", {"quota": 4, "paused": True}, "application/json").json()
    assert (changed["quota"], changed["state"]) == (4, "paused")
    rows = crowd_rows(downloaded(admin.get(f"/api/v1/{path}/export/tasks/csv/")))
    post(f"{path}/answers", {"file": SimpleUploadedFile("a.csv", answers_csv(rows).encode())})
    post("releases", {})
    assert likeliest(admin.get("/api/v1/releases/latest/entries/").json()["results"]) == TRUTH


def test_the_page_offers_a_release_once_there_are_answers_by_the_campaigns_model(app, admin):
    app.sentences()
    app.publish("--method", "calibrated", name='a "b".c', answers=1)
    assert "Make a release" not in admin.get("/dictionary/").text
    tasks = app.table("export_tasks", 'a "b".c')
    app.import_answers([(task["task"], "w", "increase") for task in tasks], 'a "b".c')
    assert "Make a release" in admin.get("/dictionary/").text
    admin.post("/dictionary/", {"method": ""})
    app.settle()
    assert {release.method for release in Release.objects.all()} == {"calibrated"}
    assert admin.get(app.campaign('a "b".c').get_absolute_url()).context["release"]
