"""The page, the command and the API offer the same options, with the same defaults."""

import pytest
from django.core.management import CommandError

from annotation.frames import generation
from annotation.models import Sentence, Survey
from tests.support.app import FRAMES

JSON = "application/json"


@pytest.fixture(autouse=True)
def own_and_starter_sentences(app):
    generation.load_starter()
    app.sentences(FRAMES.replace("生徒", "新入生"))


def stored(name):
    survey = Survey.objects.get(campaign__name=name)
    return {
        **{option: getattr(survey, option) for option in ("cases", "screening", "method")},
        **{option: getattr(survey.campaign, option) for option in ("quota", "minimum", "trusted")},
        "features": list(survey.features.all()),
        "sentences": set(survey.members.values_list("sentence__text", flat=True)),
    }


@pytest.mark.parametrize(
    ("flags", "fields", "sentences"),
    [
        ("", {}, 2),
        ("--with-starter --limit 7", {"corpus": "", "limit": 7}, 7),
        ("--without-starter --search 弟", {"corpus": "own", "search": "弟"}, 1),
        ("--adaptive --answers 2 --trusted", {"adaptive": True, "quota": 2, "trusted": True}, 2),
        ("--min-answers 4 --method majority", {"adaptive": True, "minimum": 4, "method": "majority"}, 2),
        ("--cases ヲ --skip-screening", {"cases": ["wo"], "screening": False}, 2),
    ],
)
def test_all_three_publish_the_same_campaign(app, admin, flags, fields, sentences):
    app.run("create_campaign", "command", "--features", "joy", *flags.split())
    fields = {**fields, "features": ["joy"]}
    assert admin.post("/api/v1/campaigns/", {**fields, "name": "api"}, JSON).status_code == 201
    shown = {field.name: field.value() for field in admin.get("/campaigns/new/").context["form"]}
    typed = {name: value for name, value in (shown | fields).items() if value}
    admin.post("/campaigns/new/", {**typed, "name": "page", "confirmed": "yes"})
    assert stored("command") == stored("api") == stored("page")
    assert len(stored("page")["sentences"]) == sentences


@pytest.mark.parametrize(
    ("flag", "field", "value"),
    [
        ("--answers", "quota", 0),
        ("--min-answers", "minimum", 0),
        ("--min-answers", "minimum", 11),
        ("--limit", "limit", 0),
        ("--corpus", "corpus", 999),
    ],
)
def test_the_command_and_the_api_refuse_in_the_same_words(app, admin, flag, field, value):
    with pytest.raises(CommandError) as refusal:
        app.run("create_campaign", "c", "--features", "joy", flag, value)
    reply = admin.post("/api/v1/campaigns/", {"name": "c", "features": ["joy"], field: value}, JSON)
    assert reply.status_code == 400
    assert str(refusal.value).removeprefix(f"{flag}: ") in reply.text
    assert not Survey.objects.exists()


def test_added_sentences_are_ones_own_in_the_campaigns_language_unless_chosen(app, admin):
    app.publish("--limit", 1)
    route = f"/api/v1/campaigns/{app.campaign().pk}/sentences/"
    assert admin.get(f"/campaigns/{app.campaign().pk}/add/").context["estimate"].sentences == 1
    assert admin.post(route, {}, JSON).json() == {"added": 1}
    starter = Sentence.objects.filter(language="ja").count() - 2
    assert admin.post(route, {"corpus": None}, JSON).json() == {"added": starter}


def test_a_campaign_for_missing_predicates_takes_the_same_options(admin):
    missing = [{"predicate": "磨く", "sentence": "姉が靴を磨く", "words": {"ga": "姉", "wo": "靴"}}]
    body = {"features": ["joy"], "cases": ["wo"], "minimum": 2, "method": "majority", "trusted": True}
    admin.post("/api/v1/use/campaign/", {**body, "name": "gaps", "missing": missing}, JSON)
    admin.post("/api/v1/campaigns/", {**body, "name": "usual", "search": "姉が靴を磨く"}, JSON)
    assert stored("gaps") == stored("usual")
