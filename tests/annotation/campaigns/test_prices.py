"""A campaign's price is known before it is published, and projected while it runs."""

from decimal import Decimal

import pytest
from django.core.management import CommandError

from annotation.frames import generation
from annotation.models import Argument, Survey
from crowd.models import Assignment, Campaign, Visit
from tests.support.app import careful

JSON = "application/json"
PAID = {"name": "c", "features": ["joy", "pain"], "pay": 100, "fee": 30, "currency": "JPY"}
FORM = {**PAID, "cases": ["ga", "wo", "ni"], "quota": 10, "screening": "on"}


@pytest.fixture
def starter(app):
    generation.load_starter()


def price(admin, **options):
    return admin.post("/api/v1/campaigns/price/", PAID | options, JSON).json()


def test_the_price_has_screening_gold_practice_and_the_fee_everywhere(app, admin, starter):
    answers = (300 + 2 * Argument.objects.count()) * 10
    visits = -(-answers // 51)
    found = price(admin)["most"]
    assert (found["answers"], found["visits"], Decimal(found["money"])) == (answers, visits, visits * 130)
    assert found["hours"] == pytest.approx((answers * 60 / 51 + 10 * 5) * 3.4 / 3600)
    flags = ["--features", "joy,pain", "--pay", 100, "--fee", 30, "--currency", "JPY", "--price"]
    for shown in (
        app.run("create_campaign", "c", *flags),
        admin.get("/campaigns/estimate/", FORM).text,
        admin.post("/campaigns/new/", FORM).text,
    ):
        assert f"{visits * 130:,}" in shown
    assert not Campaign.objects.exists()


def test_the_price_is_what_the_campaign_then_pays(app, admin):
    app.sentences()
    found = price(admin, quota=3, screening=False)["most"]
    admin.post("/api/v1/campaigns/", PAID | {"quota": 3, "screening": False}, JSON)
    app.settle()
    for number in range(3):
        app.worker(app.campaign().invite, address=f"10.0.{number}.1").work(careful)
        app.settle()
    assert app.campaign().completed
    assert Visit.objects.count() == found["visits"]
    assert admin.get(f"/api/v1/campaigns/{app.campaign().pk}/projection/").json()["final"] == found["money"]


def test_fitting_takes_the_most_sentences_that_the_budget_pays_for(app, admin, starter):
    fitted = price(admin, budget=20_000, fit=True)
    assert not fitted["over_budget"]
    assert price(admin, budget=20_000, limit=fitted["sentences"] + 1)["over_budget"]
    admin.post("/campaigns/new/", FORM | {"budget": 20_000, "fit": "on", "confirmed": "yes"})
    assert Survey.objects.get().members.count() == fitted["sentences"]
    assert app.campaign().terms.budget == 20_000
    app.settle()
    app.terms(budget=30_000)
    route = f"/api/v1/campaigns/{app.campaign().pk}/"
    assert admin.post(route + "sentences/", {"fit": True}, JSON).json()["added"] > 0
    app.settle()
    assert 29_000 < Decimal(admin.get(route + "projection/").json()["final"]) <= 30_000


@pytest.mark.parametrize(
    ("flags", "cause"), [("--budget 500", "give the pay"), ("--pay 100 --budget 50", "one sentence")]
)
def test_a_budget_that_cannot_be_fitted_is_refused(app, flags, cause):
    app.sentences()
    with pytest.raises(CommandError, match=cause):
        app.run("create_campaign", "c", "--features", "joy", "--fit", *flags.split())
    assert not Campaign.objects.exists()


@pytest.mark.parametrize("options", [{}, {"adaptive": True}, {"screening": False}])
def test_the_dashboard_warns_of_a_short_budget_before_any_answer(app, admin, starter, options):
    cost = price(admin, limit=40, **options)["most"]["money"]
    admin.post("/api/v1/campaigns/", PAID | options | {"limit": 40, "budget": Decimal(cost) / 10}, JSON)
    app.settle()
    page = admin.get(app.campaign().get_absolute_url())
    assert page.context["projection"].final == Decimal(cost)
    assert "covers 10 per cent" in page.text
    app.terms(budget=cost)
    assert "will not finish" not in admin.get(app.campaign().get_absolute_url()).text


def test_measured_times_replace_the_assumed_one(app, admin):
    app.sentences()
    app.worker(app.publish(name="pilot", features="all")).work()
    Assignment.objects.update(milliseconds=7000)
    assert price(admin)["seconds"] == 7
    assert "as measured on" in admin.get("/campaigns/estimate/", FORM).text
