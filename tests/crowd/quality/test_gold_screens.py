import random
from itertools import chain, groupby

import pytest

from crowd.models import Assignment, Check, Enrollment, Report, Task, Visit
from crowd.quality import gold_stock
from tests.crowd.conftest import MANY
from tests.support.app import known_answer, text_of
from tests.support.screens import lean_campaign, screens_of

LABELS = ["increase", "decrease", "no_change", "not_applicable"]


@pytest.fixture
def invite(app):
    app.sentences(MANY)
    invite = lean_campaign(trusted=False, quota=3)
    app.terms(practice=False, pay=600, address_share=100)
    return invite


def careful(question):
    return known_answer(question) or "no_change"


def whole_visit(worker, label=careful):
    shown = []
    while (lease := worker.lease())["state"] == "work":
        shown += screens_of(lease)
        worker.answer(lease["questions"], label)
    return shown, lease["ending"]


def is_gold(screen):
    return Assignment.objects.get(pk=screen[0]["id"]).known_id is not None


def test_gold_is_a_run_of_real_screens_rows_with_a_change_and_takes_its_share_of_the_time(app, invite):
    app.terms(visit_length=120, attention_checks=2)
    shown, ending = whole_visit(app.worker(invite))
    real = {tuple((row["feature"], *row) for row in screen) for screen in shown if not is_gold(screen)}
    gold = [screen for screen in shown if is_gold(screen) and len(screen) > 1]
    assert all(tuple((row["feature"], *row) for row in screen) in real for screen in gold)
    runs = [list(run) for _, run in groupby(gold, lambda screen: (text_of(screen[0]), screen[0]["word"]))]
    assert all({"increase", "decrease"} & set(map(known_answer, chain(*run))) for run in runs)
    assert min(map(len, runs)) > 1
    assert {run[0][0]["feature"] for run in runs} == {"length"}
    assert 0.07 < sum(row["worth"] for screen in gold for row in screen) / 12_000 < 0.23
    assert [screen[0]["feature"] for screen in shown if len(screen) == 1] == ["attention"] * 2
    assert ending["outcome"] == "finished"


@pytest.mark.parametrize("label", LABELS[2:])
def test_somebody_who_only_finishes_screens_is_stopped_in_their_first_visit(app, invite, label):
    _, ending = whole_visit(app.worker(invite), label)
    assert (ending["outcome"], Enrollment.objects.get().stopped) == ("stopped", "sameness")
    assert not Task.objects.filter(answered__gt=0).exists()


def test_a_guesser_is_stopped(app, invite):
    app.terms(visit_length=300)
    chance = random.Random(1)
    whole_visit(app.worker(invite), lambda question: chance.choice(LABELS))
    assert Enrollment.objects.get().stopped == "gold"


def test_somebody_who_overlooks_four_changes_and_then_every_third_goes_on(app, invite):
    app.terms(visit_length=200, gold_rate=50)
    met = []

    def overlooking(question):
        if known_answer(question):
            met.append(question)
        return "no_change" if len(met) < 5 or len(met) % 3 == 0 else careful(question)

    assert whole_visit(app.worker(invite), overlooking)[1]["outcome"] == "finished"
    assert len(met) > 10


def test_sure_entries_become_gold_for_workers_who_have_not_met_them(app, invite):
    latest = Task.objects.filter(item__in=Task.objects.order_by("-item").values("item").distinct()[:12])
    sure = [(pk, 0) for pk in latest.values_list("pk", flat=True)]
    assert gold_stock.add(app.campaign(), sure) == 47 * 10
    assert gold_stock.add(app.campaign(), sure) == 0
    shown, ending = whole_visit(app.worker(invite), "increase")
    gold = {text_of(screen[0]) for screen in shown if is_gold(screen)}
    assert gold and gold <= set(latest.values_list("item__text", flat=True))
    assert ending["outcome"] == "finished"


def test_fillers_are_in_no_list_and_a_report_on_one_reaches_its_check(app, admin, invite):
    app.terms(gold_rate=50)
    before = admin.get("/features/known/").context["page"].paginator.count
    worker = app.worker(invite)
    filler = next(
        row for rows in screens_of(worker.lease()) if is_gold(rows) for row in rows if not known_answer(row)
    )
    assert worker.post("reports", {"id": filler["id"]}).status_code == 200
    assert Report.objects.get().assignment.known.active
    assert admin.get("/features/known/").context["page"].paginator.count == before
    assert before < Check.with_fillers.count()


def test_practice_is_five_short_screens_with_one_lesson_each_and_earns_nothing(app, invite):
    app.terms(practice=True)
    worker = app.worker(invite)
    shown = screens_of(worker.lease())
    assert list(map(len, shown)) == [5] * 5
    for done, screen in enumerate(shown):
        lease = worker.lease()
        assert (lease["answered"], screens_of(lease)) == (done, shown[done:])
        answers = [{"id": row["id"], "label": careful(row)} for row in screen]
        results = worker.post("answers", {"answers": answers}).json()["answers"]
        assert [result["feedback"]["right"] for result in results if "feedback" in result] == [True]
    assert (worker.lease()["practice_try"], Visit.objects.get().worked) == (0, 0)


def test_only_finishing_screens_fails_the_practice(app, invite):
    app.terms(practice=True)
    shown, ending = whole_visit(app.worker(invite), "no_change")
    assert (len(shown), ending["outcome"]) == (10, "unqualified")
