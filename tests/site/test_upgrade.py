import inspect
import json

from django.utils.module_loading import import_string

from tests.site.release_0_1 import JOBS, OTHER_JOBS, TOKEN
from tests.support.app import parse_csv

AFTERWARDS = f"""
import json
from django.test import Client
from crowd.models import Campaign
from crowd.recruiting import ledger
from kataribe.core.jobs import runner
from kataribe.core.models import Job
for job in Job.objects.order_by("pk"):
    runner.run(job.pk)
api = Client(headers={{"Authorization": "Bearer {TOKEN}", "Host": "localhost"}})
found = {{
    name: b"".join(api.get(f"/api/v1/{{path}}/csv/").streaming_content).decode()
    for name, path in dict(
        sentences="sentences/export",
        answers="campaigns/1/export/named-answers",
        dictionary="releases/latest/export/long",
        labels="motifs/export/labels",
        suggestions="motifs/export/suggestions",
    ).items()
}}
found["payments"] = b"".join(ledger.export(Campaign.objects.get()).stream("csv")).decode()
found["jobs"] = list(Job.objects.order_by("pk").values_list("function", "state", "error"))
print(json.dumps(found))
"""


def test_an_installation_of_the_first_release_keeps_its_data_and_finishes_its_jobs(empty_installation):
    site = empty_installation
    site.env.update(KATARIBE_ENGLISH_MODEL="none", KATARIBE_MULTILINGUAL_MODEL="none")
    site.python("from tests.site.release_0_1 import main; main()")
    site.run("migrate")
    found = json.loads(site.python(AFTERWARDS))

    def rows(table, *columns):
        return sorted(tuple(row[name] for name in columns) for row in parse_csv(found[table].encode()))

    assert found["jobs"] == [[function, "done", ""] for function in JOBS]
    assert rows("sentences", "sentence") == [("姉が壁を蹴る",), ("孫が笑う",)]
    assert rows("answers", "worker", "label") == [("007", "increase"), ("NA", "increase")]
    assert rows("dictionary", "word", "feature", "answers") == [("孫", "joy", "2")]
    assert rows("payments", "platform_id", "decision", "amount") == [("p1", "approve", "50.00")]
    assert rows("labels", "tale", "motif", "passage") == [("bear", "K1021", "fished"), ("rope", "F51", "")]
    assert rows("suggestions", "tale", "motif") == [("bear", "K1021"), ("rope", "F51")]


def test_the_slow_jobs_of_the_first_release_still_take_their_arguments():
    for function, names in OTHER_JOBS.items():
        assert inspect.signature(import_string(function)).bind(**dict.fromkeys([*names, "progress"]))
