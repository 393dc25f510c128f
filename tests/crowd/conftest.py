import pytest

MANY = "verb,case,word,count,frame\n" + "".join(
    f"叩く,ga,兄{n},1,f{n}\n叩く,wo,弟{n},1,f{n}\n" for n in range(15)
)


@pytest.fixture
def paid(app):
    """The invitation to a campaign of 60 tasks, with visits of ten questions and no practice or gold."""
    app.sentences(MANY)
    invite = app.publish(features="joy,pain", trusted=False)
    app.terms(visit_length=10, practice=False, gold_rate=0, pay=100)
    return invite
