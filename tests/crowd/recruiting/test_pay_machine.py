"""Whatever workers, admins and the clock do: earned pay never falls, and only work or a decision earns it."""

from collections import Counter
from dataclasses import dataclass, field
from datetime import timedelta
from decimal import Decimal

import pytest
from django.db import transaction
from django.db.models import Count, F, Q
from hypothesis import HealthCheck, seed, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, rule, run_state_machine_as_test

from crowd.models import Assignment, Enrollment, Link, Task, Visit
from tests.crowd.conftest import MANY
from tests.crowd.recruiting.test_pay import wrongly
from tests.support.app import careful, downloaded

LENGTH = 4
ALL = 100
PEOPLE = st.sampled_from("AB")
AFTERWARDS = st.sampled_from(["arrive", "exclude", "lease", "nothing"])


@dataclass
class Person:
    worker: object = None
    invitation: dict = field(default_factory=dict)
    questions: list = field(default_factory=list)
    practising: bool = False

    @property
    def enrollment(self):
        return Enrollment.objects.select_related("visit").get(pk=self.worker.token.partition(".")[0])


class Visits(RuleBasedStateMachine):
    def __init__(self, app, admin, way):
        super().__init__()
        self.app, self.admin, self.way = app, admin, way
        self.before = transaction.savepoint()
        self.campaign, self.people, self.arrivals = app.campaign(), {}, 0
        self.owed, self.answers, self.decided = {}, Counter(), {}

    def teardown(self):
        transaction.savepoint_rollback(self.before)

    @initialize(practice=st.booleans(), budget=st.sampled_from([None, 150]), then=AFTERWARDS)
    def open(self, practice, budget, then):
        """A is in the thick of it from the start, so that even a short run reaches a visit's end."""
        self.app.terms(practice=practice, budget=budget)
        for name in "AB":
            self.arrive(name)
        if practice:
            self.answer("A", ALL, True, "lease")
        self.answer("A", 1 if then == "exclude" else ALL, True, then)

    @rule(name=PEOPLE)
    def arrive(self, name):
        """By a new submission or link, or by asking for more."""
        self.arrivals += 1
        invitation = {"invite": self.campaign.invite, "again": True}
        if self.way == "prolific":
            invitation |= {"participant": name, "submission": f"S{self.arrivals}"}
        elif self.way == "yahoo":
            invitation["invite"] = Link.objects.create(campaign=self.campaign).invite
        self.join(name, invitation)

    @rule(name=PEOPLE)
    def reload(self, name):
        self.join(name, self.people[name].invitation | {"again": False})

    def join(self, name, invitation):
        earlier = self.people.get(name)
        worker = self.app.worker(**invitation, token=earlier.worker.token if earlier else "")
        if worker.token:
            self.people[name] = Person(worker, invitation)
            self.lease(name)

    @rule(name=PEOPLE)
    def lease(self, name):
        person = self.people[name]
        lease = person.worker.lease()
        person.questions, person.practising = lease["questions"], bool(lease["practice_try"])

    @rule(name=PEOPLE, count=st.sampled_from([1, ALL, ALL]), well=st.booleans(), then=AFTERWARDS)
    def answer(self, name, count, well, then):
        """Unless `then` is a lease, the one that should follow is lost."""
        person = self.people[name]
        asked, person.questions = person.questions[:count], person.questions[count:]
        if asked:
            visit = person.enrollment.visit
            person.worker.answer(asked, careful if well else wrongly)
            if not (person.practising or visit.ended):
                self.answers[visit.code] += (
                    Decimal(sum(question.get("worth", 100) for question in asked)) / 100
                )
        if then == "exclude":
            self.judge(name, then)
        elif then != "nothing":
            getattr(self, then)(name)

    @rule(minutes=st.sampled_from([1, 90]), updates=st.booleans())
    def wait(self, minutes, updates):
        ago = timedelta(minutes=minutes)
        Visit.objects.update(active=F("active") - ago, overdue=F("overdue") - ago)
        Assignment.objects.update(expires=F("expires") - ago)
        if updates:
            self.app.settle()

    @rule(name=PEOPLE, action=st.sampled_from(["exclude", "reinstate"]))
    def judge(self, name, action):
        self.admin.post(self.people[name].enrollment.get_absolute_url(), {"action": action})

    @rule(name=PEOPLE, action=st.sampled_from(["approve", "refuse", "undo"]))
    def decide(self, name, action):
        enrollment = self.people[name].enrollment
        code = enrollment.visit.code
        reply = self.admin.post(enrollment.get_absolute_url(), {"action": action, "visit": code})
        if reply.status_code == 302:
            self.decided[code] = action
            self.owed.pop(code, None)

    @rule(name=PEOPLE)
    def erase(self, name):
        person = self.people[name]
        self.admin.post(person.enrollment.get_absolute_url(), {"action": "erase", "sure": "on"})
        if self.way == "prolific" or (self.way == "yahoo" and person.enrollment.visit.started):
            assert self.app.worker(**person.invitation).token is None
        self.arrive(name)

    @rule(pay=st.sampled_from([40, 100]), budget=st.sampled_from(["", 100, 1000]))
    def change_terms(self, pay, budget):
        page = f"/campaigns/{self.campaign.pk}/recruiting/"
        terms = {name: value for name, value in vars(self.app.campaign().terms).items() if value is not None}
        assert self.admin.post(page, terms | {"pay": pay, "budget": budget}).status_code == 302

    @invariant()
    def pay_follows_work(self):
        rows = downloaded(self.admin.get(f"/campaigns/{self.campaign.pk}/payments/list.csv"))
        owed = Counter({row["code"]: Decimal(row["amount"]) for row in rows})
        assert len(owed) == len(rows)
        assert all(owed[code] >= amount for code, amount in self.owed.items())
        # The campaign has work for everybody, so no visit is owed for its running out.
        for code, pay in Visit.objects.values_list("code", "pay"):
            worked = round(pay * min(self.answers[code], LENGTH) / LENGTH, 2)
            if decided := {"approve": [pay], "refuse": [0]}.get(self.decided.get(code)):
                assert owed[code] in decided
            else:
                assert owed[code] == pay if self.answers[code] >= LENGTH else owed[code] <= worked
        self.owed = owed

    @invariant()
    def counters_are_true(self):
        counted = Count("assignments", filter=Q(assignments__state=Assignment.State.COUNTED))
        assert not Task.objects.annotate(counted=counted).exclude(answered=F("counted")).exists()


@pytest.mark.parametrize(
    ("way", "runs", "options"),
    [("prolific", 10, []), ("yahoo", 4, []), ("link", 4, []), ("prolific", 4, ["--lean", "--audit", 0])],
)
def test_pay_follows_work_whatever_happens(app, admin, way, runs, options):
    app.sentences(MANY)
    app.publish(*options, features="joy,pain", trusted=False)
    app.terms(platform=way, visit_length=LENGTH, gold_rate=25, pay=100)
    run_state_machine_as_test(
        seed(1)(lambda: Visits(app, admin, way)),
        settings=settings(
            max_examples=runs,
            stateful_step_count=15,
            database=None,
            deadline=None,
            suppress_health_check=list(HealthCheck),
        ),
    )
