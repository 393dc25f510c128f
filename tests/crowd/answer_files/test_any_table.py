"""Whatever a table's cells hold, each importer gives a result or a message that names the file."""

import json
from functools import partial

import pytest
from django.db import transaction
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from annotation import checks
from annotation.campaigns import answer_import
from annotation.changes import SPELLINGS
from crowd.answer_files import answer_tables, platform_files
from crowd.recruiting import results
from kataribe.core.errors import InputError
from kataribe.core.imports.previews import preview
from kataribe.core.sources import NamedPath

ODD = st.text(max_size=5) | st.sampled_from(
    [
        "",
        "0",
        "-1",
        "1.5",
        "1e400",
        "1e30",
        "9" * 30,
        "c1",
        "c0",
        "²",
        "x" * 400,
        "【】",
        "0001-01-01T00:00+23:00",
        None,
        [],
    ]
)
seeded = settings(
    derandomize=True, max_examples=40, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)


@pytest.mark.parametrize("kind", ["answers", "gold", "checks", "results", "codes", "infer"])
def test_any_cells(app, kind):
    app.sentences()
    app.publish()
    campaign, task = app.campaign().pk, app.table("export_tasks", "c")[0]
    good = {
        **task,
        "worker": "a",
        "label": "increase",
        "counted": "yes",
        "time": "",
        "source": "",
        "status": "",
    }
    good |= {"sentence": "【兄】が笑う", "kind": "", "feedback": "", "origin": ""} if kind == "checks" else {}
    file, outcomes = NamedPath(app.file(""), "a.jsonl"), set()

    def run():
        if kind == "infer":
            return answer_tables.read(file, [], SPELLINGS)
        if kind == "checks":
            return checks.import_checks([file]), preview([file], checks.IMPORTER.look)
        if kind in ("results", "codes"):
            columns = {"task": "task", "label": "label"} if kind == "results" else {"code": "label"}
            return results.import_results(
                campaign, "answers" if kind == "results" else kind, {"person": "worker", **columns}, [file]
            )
        preview([file], partial(answer_import.IMPORTER.look, campaign_id=campaign, gold=kind == "gold"))
        return answer_import.import_tables(campaign, kind == "gold", [file])

    @seeded
    @given(st.lists(st.dictionaries(st.sampled_from(list(good)), ODD, max_size=3), max_size=3))
    def check(changes):
        file.path.write_text("\n".join(json.dumps(good | change) for change in changes))
        with transaction.atomic():
            try:
                outcomes.add(bool(run()))
            except InputError as error:
                outcomes.add(False)
                assert str(error).startswith("a.jsonl")
            transaction.set_rollback(True)

    check()
    assert outcomes == {True, False}


@seeded
@given(
    st.lists(st.sampled_from(["\t", "\n", "id\t", "ラベル\t", "ラジオボタン\t"]) | st.text(max_size=2)).map(
        "".join
    )
)
def test_any_pasted_header_gives_its_fields_or_a_message(header):
    try:
        columns, texts, radio = platform_files.Template(header).fields()
        assert "ラジオボタン" in columns[radio] and min(texts) > 2
    except InputError as error:
        assert "The header needs tabs" in str(error)
