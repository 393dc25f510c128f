from annotation import demo
from annotation.frames import generation, sentences
from annotation.lean import audit
from annotation.models import Survey


def test_the_demo_shows_an_audited_lean_campaign(app):
    generation.load_starter()
    demo.fill()
    survey = Survey.objects.get(campaign__lean=True)
    assert survey.campaign.completed
    assert audit.finding(survey).entries == 20
    assert not sentences.select(corpus=sentences.OWN).exists()
