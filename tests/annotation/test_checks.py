import pytest

from crowd.models import Check, Question, Task


@pytest.fixture
def write(admin):
    def write(answer="increase", **more):
        question = Question.objects.get(key="joy").pk
        form = {"question": question, "marked": "The 【cook】 wins.", "answer": answer, "kind": "gold"}
        return admin.post("/features/known/new/", form | more, follow=True)

    return write


def written():
    return Check.objects.filter(origin=Check.Origin.ADMIN).order_by("pk")


def set_active(admin, check, active):
    return admin.post(f"/features/known/{check.pk}/", {"active": active}, follow=True)


def test_a_question_is_not_restored_while_another_answer_to_it_is_in_use(admin, write):
    write("decrease")
    set_active(admin, written()[0], "no")
    write("increase")
    wrong, right = written()
    assert "in use with another answer" in set_active(admin, wrong, "yes").text
    assert [check.active for check in written()] == [False, True]
    set_active(admin, right, "no")
    set_active(admin, wrong, "yes")
    assert [check.active for check in written()] == [True, False]


def test_writing_a_question_again_does_not_claim_to_have_saved_it(admin, write):
    write()
    set_active(admin, written().get(), "no")
    assert "exists already" in write(kind="practice", feedback="Winning is a joy.").text


def test_making_gold_counts_only_the_questions_that_it_stores(app, admin):
    app.sentences()
    app.publish(answers=5)
    tasks = list(Task.objects.all())
    app.import_answers([(task.pk, worker, "increase") for task in tasks for worker in "abcde"])
    filler = {"question": tasks[0].question, "item": tasks[0].item, "label": 0, "active": False}
    Check.with_fillers.create(filler=True, **filler)
    job = admin.post(f"/campaigns/{app.campaign().pk}/quality/promote/").url
    app.settle()
    assert Check.objects.filter(origin=Check.Origin.CROWD).count() == 3
    assert "Made 3 gold questions" in admin.get(job, follow=True).text
