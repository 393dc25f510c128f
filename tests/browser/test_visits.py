import pytest
from playwright.sync_api import expect

from crowd.models import Link, Terms
from tests.browser.looking import faults
from tests.crowd.recruiting.test_prolific import published_keys, signed
from tests.support.app import careful

ENGLISH = "verb,case,word,count\nscold,ga,coach,3\nscold,wo,player,3\n"
ARRIVAL = "?PROLIFIC_PID=P1&STUDY_ID=T1&SESSION_ID=S1"
PROLIFIC = "https://app.prolific.com/submissions/complete?cc="


@pytest.fixture
def site(installation, loopback):
    installation.env["KATARIBE_PROLIFIC_KEYS_URL"] = loopback(published_keys)
    installation.sentences(ENGLISH)
    invite = installation.publish(features="joy,pain", trusted=False)
    installation.url = installation.serve().url
    installation.link = f"{installation.url}/join/{invite}/"
    return installation


def prepare(platform):
    """Returns a single-use link's invitation and code."""
    Terms.objects.update(platform=platform, visit_length=3)
    Terms.objects.update(code_finished="DONE", code_declined="NO", code_practice="FAIL")
    link = Link.objects.create(campaign_id=1)
    return link.invite, link.code


class Person:
    def __init__(self, page, link):
        self.page, self.questions = page, []
        # Prolific is never contacted: the browser gets its page from here.
        page.route("https://app.prolific.com/**", lambda route: route.fulfill(body="Prolific"))
        page.on("response", lambda reply: "/lease/" in reply.url and self.questions.append(reply))
        page.goto(link)

    def begin(self):
        self.page.get_by_role("button", name="I agree to take part").click()
        self.page.get_by_role("button", name="Start").click()

    def answer(self, choose=careful):
        if self.page.evaluate("matchMedia('(hover: none)').matches"):
            self.page.wait_for_timeout(300)  # A quicker second tap is taken for a slip.
        expect(self.page.locator("#choices button").first).to_be_enabled()
        expect(self.page.locator("#ask")).to_be_visible()
        shown = [self.page.locator(part).text_content() for part in ("#sentence", "#question")]
        asked = (question for reply in self.questions for question in reply.json()["questions"])
        question = next(q for q in asked if [q["before"] + q["word"] + q["after"], q["question"]] == shown)
        self.page.locator(f"#choices [value={choose(question)}]").click()

    def practise(self, choose=careful, verdict="Right.", questions=5):
        for _ in range(questions):
            self.answer(choose)
            expect(self.page.locator("#verdict")).to_contain_text(verdict)
            self.page.get_by_role("button", name="Next").click()


def test_a_signed_prolific_visit_ends_in_its_redirect_and_the_next_hears_of_the_cap(site, new_page):
    site.call(prepare, "prolific")
    site.query("UPDATE crowd_terms SET signed_links = true, pay = 1, budget = 1")
    page = new_page()
    assert page.goto(site.link + ARRIVAL).status == 403
    person = Person(page, f"{site.link}{ARRIVAL}&prolific_token={signed(site.link)}")
    person.begin()
    person.practise()
    person.page.get_by_text("Report a broken sentence").click()
    person.page.get_by_label("What is wrong?").fill("1 typo")
    person.page.get_by_role("button", name="Send").click()
    expect(person.page.locator("#reported")).to_contain_text("Thank you")
    for _ in range(3):
        person.answer()
    person.page.wait_for_url(PROLIFIC + "DONE")
    assert len(site.table("export_answers", "c")) == 3
    site.query("UPDATE crowd_terms SET signed_links = false")
    page.goto(f"{site.link}?PROLIFIC_PID=P2&SESSION_ID=S2")
    expect(page.get_by_role("heading")).to_have_text("There is no work at the moment")


def test_declining_and_failing_the_practice_have_their_own_codes(site, new_page):
    site.call(prepare, "prolific")
    person = Person(new_page(), site.link + ARRIVAL)
    person.page.get_by_role("button", name="I do not agree").click()
    expect(person.page.get_by_role("link", name="Return to Prolific")).to_have_attribute(
        "href", PROLIFIC + "NO"
    )
    assert person.questions == []
    person.page.get_by_role("button", name="Read the terms again").click()
    person.begin()
    for count in ("Practice: 0 of 5 answered", "Practice, second and last try: 0 of 5 answered"):
        expect(person.page.locator("#count")).to_have_text(count)
        person.practise(
            lambda q: next(c["value"] for c in q["choices"] if c["value"] != careful(q)), "The answer is"
        )
    expect(person.page.get_by_text("Too few practice answers")).to_be_visible()
    expect(person.page.get_by_text("no completion code")).to_be_hidden()
    expect(person.page.get_by_role("link", name="Return to Prolific")).to_have_attribute(
        "href", PROLIFIC + "FAIL"
    )


def test_a_single_use_link_shows_its_code_again_but_only_to_its_worker(site, new_page):
    invite, code = site.call(prepare, "yahoo")
    page = new_page()
    page.add_init_script(
        "Storage.prototype.setItem = () => { throw new Error('as in some in-app browsers'); }"
    )
    person = Person(page, f"{site.url}/join/{invite}/")
    person.begin()
    person.practise()
    person.answer()
    assert not page.locator("#sentence").evaluate("sentence => sentence.translate")
    # With NumLock off, the keypad's 4 is ← and its 1 is End.
    for place, key in [("Numpad1", "End"), ("Numpad4", "ArrowLeft")]:
        page.locator("body").dispatch_event("keydown", {"code": place, "key": key})
    page.get_by_role("button", name="Keep my answer").click()
    expect(page.locator("#count")).to_have_text("1 of 3 answered")
    for _ in range(2):
        person.answer()
    expect(person.page.get_by_label("Your completion code")).to_have_value(code)
    person.page.reload()
    expect(person.page.get_by_label("Your completion code")).to_have_value(code)
    other = Person(new_page(), person.page.url)
    other.begin()
    expect(other.page.get_by_text("This link has been used already.")).to_be_visible()


def test_on_a_phone_feedback_and_code_are_accessible_and_a_code_outlasts_asking_for_more(site, new_page):
    pytest.importorskip("axe_playwright_python")
    site.call(prepare, "link")
    person = Person(page := new_page(phone=True, color_scheme="dark"), site.link)
    person.begin()
    person.answer()
    expect(page.locator("#verdict")).to_be_visible()
    expect(page.locator("#count")).to_have_text("Practice: 1 of 5 answered")
    assert faults(page, "feedback") == []
    page.get_by_role("button", name="Next").tap()
    person.practise(questions=4)
    for _ in range(3):
        person.answer()
    expect(page.locator("#code")).to_be_visible()
    code = page.locator("#code").input_value()
    assert faults(page, "code") == []
    page.get_by_role("button", name="Answer more questions").tap()
    expect(page.locator("#earlier")).to_contain_text(code)
