"""A simulated crowd that works through the worker API under a campaign's default terms."""

from collections import Counter
from functools import partial

from annotation.changes import CHANGES
from crowd.quality import exclusion
from tests.support.app import known_answer, text_of


def _sentences(app, count):
    app.sentences(
        "verb,case,word,count,frame\n"
        + "".join(f"押す,ga,人{n},1,s{n}\n押す,wo,箱{n},1,s{n}\n" for n in range(count))
    )


def first_visits(app, chance, people, sentences, **campaign):
    """How many of each kind a first visit stops. Nobody's answers are compared with another's.

    Everybody passes the practice. Then spammers press one key, each key in turn. Honest workers are right
    75% to 95% of the time, and nine tasks in ten have the same right answer, so they look alike.
    """
    _sentences(app, sentences)
    invite = app.publish(trusted=False, **campaign)
    stopped = Counter()
    for number in range(people):
        for kind in ("spammers", "honest"):
            worker, accuracy = app.worker(invite, address=f"10.0.{number}.1"), chance.uniform(0.75, 0.95)

            def answer(question, practising, kind=kind, accuracy=accuracy, key=number % 4):
                values = [choice["value"] for choice in question["choices"]]
                if practising:
                    return known_answer(question)
                if kind == "spammers":
                    return values[key % len(values)]
                usual = "yes" if "yes" in values else "not_applicable"
                right = known_answer(question) or (usual if chance.random() < 0.9 else chance.choice(values))
                wrong = chance.choice([value for value in values if value != right])
                return right if chance.random() < accuracy else wrong

            while (lease := worker.lease())["state"] == "work":
                worker.answer(lease["questions"], partial(answer, practising=lease["practice_try"]))
            enrollment = app.campaign().enrollments.get(pk=worker.token.partition(".")[0])
            assert enrollment.answered, "the campaign has no work left"
            stopped[kind] += bool(enrollment.stopped)
            exclusion.set_excluded(enrollment, True)  # This leaves the same tasks to the next worker.
    return stopped


def simulate(app, chance, sentences):
    """30% spam, at random or with one answer; half of those take care in the practice. 20% drop out.

    Honest workers are right 75% to 95% of the time, on gold too. Half the features are 90% not applicable.
    """
    _sentences(app, sentences)
    invite = app.publish(name="simulated", features="joy,pain,sweetness,redness", answers=10, trusted=False)
    truths = {}

    def truth(question):
        skewed = "甘" in question["question"] or "赤" in question["question"]
        drawn = chance.choices(CHANGES, [1, 1, 1, 27] if skewed else [3, 2, 4, 1])[0]
        return known_answer(question) or truths.setdefault((text_of(question), question["question"]), drawn)

    def person():
        spams, habit = chance.random() < 0.3, chance.choice([None, None, "increase", "not_applicable"])
        accuracy, cunning = chance.uniform(0.75, 0.95), chance.random() < 0.5
        patience = chance.randrange(40) if chance.random() < 0.2 else 1000
        worker = app.worker(invite)
        yield spams, worker
        while patience > 0 and (lease := worker.lease())["state"] != "done":
            answers = []
            for question in lease["questions"][:patience]:
                values, right = [choice["value"] for choice in question["choices"]], truth(question)
                if spams and not (cunning and lease["practice_try"]):
                    label = habit if habit in values else chance.choice(values)
                else:
                    label = (
                        right
                        if chance.random() < accuracy
                        else chance.choice([v for v in values if v != right])
                    )
                answers.append({"id": question["id"], "label": label})
            assert worker.post("answers", {"answers": answers}).status_code == 200
            patience -= len(answers)
            if lease["state"] == "wait":
                return
            yield

    people, active = [], []
    while not app.campaign("simulated").completed:
        if not active:
            assert len(people) < 25 * sentences, "the campaign has stalled"
            app.expire_leases()
            active = [person() for _ in range(12)]
            people += map(next, active)
        active = [steps for steps in active if next(steps, False) is None]
        app.settle()

    result = Counter()
    enrollments = app.campaign("simulated").enrollments.in_bulk()
    for spams, worker in people:
        enrollment = enrollments[int(worker.token.partition(".")[0])]
        # Somebody who left before giving any answer to a task cannot be judged, and did no harm.
        if enrollment.answered or enrollment.stopped:
            kind = "spammers" if spams else "honest"
            result.update({kind: 1, f"{kind} stopped": bool(enrollment.stopped)})
    return {
        **result,
        "answers a task": {int(row["answers"]) for row in app.table("export_tasks", "simulated")},
    }
