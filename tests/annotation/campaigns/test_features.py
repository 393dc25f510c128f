import pytest
from django.core.management import CommandError

from annotation import features
from crowd.models import Question
from tests.annotation.dictionary.samples import HEADER
from tests.support.app import SENTENCES

WORDING = {
    "name": "hunger",
    "question": "Is {word} hungrier?",
    "explanation": "Wanting food.",
    "increase": "More",
    "decrease": "Less",
}
FORM = {
    "key": "hunger",
    "group": "sensation",
    **{f"{code}-{part}": text for code in ("en", "ja") for part, text in WORDING.items()},
}


def test_all_47_are_worded_in_both_languages(db):
    assert features.every().count() == 47
    for feature in features.every():
        for code, wording in feature.question.wording.items():
            assert wording["question"].count("{word}") == 1
            assert len(set(wording["choices"])) == 4
            assert wording["explanation"][0].isascii() == (code == "en")


def test_an_added_feature_is_asked_and_then_keeps_its_wording(app, admin):
    admin.post("/features/new/", FORM)
    app.sentences()
    question = app.worker(app.publish(features="hunger")).lease()["questions"][0]
    assert question["question"] == f"Is 「{question['word']}」 hungrier?"
    assert "so it stays" in admin.post("/features/hunger/edit/", {**FORM, "ja-increase": "Other"}).text


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"key": "joy"}, "already a feature"),
        ({"key": "My key"}, "lower-case"),
        ({"en-question": "Hungry?"}, "needs {word}"),
    ],
)
def test_a_faulty_feature_is_refused(admin, change, message):
    assert message in admin.post("/features/new/", {**FORM, **change}).text
    assert features.every().count() == 47


def test_features_go_by_key_name_or_group(db):
    assert [feature.question.key for feature in features.named(["Joy", "痛み", "smell", "joy"])] == [
        "joy",
        "pain",
        "good_smell",
        "bad_smell",
    ]


def test_an_unknown_feature_publishes_nothing(app, admin):
    app.sentences()
    with pytest.raises(CommandError, match="no feature “jay”"):
        app.publish(features="joy,jay")
    assert admin.get("/api/v1/campaigns/").json()["count"] == 0


@pytest.mark.parametrize(
    "change", [{"key": "goodsmell"}, {"key": "smell"}, {"en-name": "Joy"}, {"ja-name": "痛み"}]
)
def test_a_new_feature_cannot_take_over_anothers_key_or_name(admin, change):
    assert "Choose another word" in admin.post("/features/new/", {**FORM, **change}).text


def test_a_name_that_two_stored_features_share_is_refused_by_every_lookup(app):
    app.sentences()
    app.publish()
    question = Question.objects.get(key="pain")
    question.wording["ja"]["name"] = "喜び"
    question.save()
    answers = f"task,worker,label,sentence,case,feature\n0,a,increase,{SENTENCES[0]},ga,喜び\n"
    for command in (
        ("create_campaign", "d", "--features", "喜び"),
        ("import_answers", "c", app.file(answers)),
        ("import_dictionary", app.file(HEADER + "母が座る,座る,ga,母,喜び,0,0,1,0,3\n")),
    ):
        with pytest.raises(CommandError, match="may mean any of these: joy, pain"):
            app.run(*command)


def test_a_feature_that_an_imported_release_uses_keeps_its_wording(app, admin):
    admin.post("/features/new/", FORM)
    app.run("import_dictionary", app.file(HEADER + "母が座る,座る,ga,母,hunger,0,0,1,0,3\n"))
    assert "so it stays" in admin.post("/features/hunger/edit/", {**FORM, "en-name": "thirst"}).text
