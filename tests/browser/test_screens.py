import pytest
from playwright.sync_api import expect

from tests.browser.looking import faults
from tests.browser.test_worker_page import ANSWERS, ENGLISH


def opened(installation, page, features, trusted=True):
    installation.sentences(ENGLISH)
    invite = installation.publish("--lean", "--audit", 0, features=features, trusted=trusted)
    page.goto(f"{installation.serve().url}/join/{invite}/")
    if not trusted:
        page.get_by_role("button", name="I agree").click()
    page.get_by_role("button", name="Start").click()
    expect(page.locator("#finish")).to_be_visible()
    return page


def stored(installation, word):
    return [row for row in installation.table("export_answers", "c") if row["word"] == word]


def test_a_screen_survives_a_reload_and_a_lost_connection_and_is_corrected_by_keyboard(
    installation, new_page
):
    page = opened(installation, new_page(), "emotion")
    word, sent = page.locator("#sentence mark").inner_text(), []
    for key in ["1", "ArrowDown", "ArrowDown", "2"]:
        page.keyboard.press(key)
    page.route(ANSWERS, lambda route: route.abort())  # Before loading, as a loaded page obeys a moment late.
    page.reload()
    expect(page.get_by_role("button", pressed=True)).to_have_count(2)
    page.keyboard.press("Enter")
    expect(page.locator("#status")).to_have_text("No connection. Waiting to send: 8")
    expect(page.locator("#sentence mark")).not_to_have_text(word)
    page.keyboard.press("ArrowLeft")
    expect(page.get_by_role("button", pressed=True)).to_have_count(8)
    expect(page.get_by_role("button", name="joy: Increases")).to_have_attribute("aria-pressed", "true")
    for key in ["ArrowUp", "4", "Enter"]:
        page.keyboard.press(key)
    page.on(
        "requestfinished", lambda request: "answers" in request.url and sent.append(request.post_data_json)
    )
    page.unroute(ANSWERS)
    expect(page.locator("#status")).to_have_text("Saved", timeout=15_000)
    assert [len(body["answers"]) for body in sent] == [8]
    labels = ["increase", "no_change", "decrease", *["no_change"] * 4, "not_applicable"]
    assert [row["label"] for row in stored(installation, word)] == labels


def test_on_a_phone_a_screen_fits_and_a_group_takes_two_taps(installation, new_page):
    pytest.importorskip("axe_playwright_python")
    page = opened(installation, new_page(phone=True), "taste,touch,sensation")
    word = page.locator("#sentence mark").inner_text()
    expect(page.locator("#rows").get_by_role("group")).to_have_count(12)
    page.get_by_role("button", name="sweetness: Does not apply").tap()
    assert faults(page, "screen") == []
    page.get_by_role("button", name="The same for 4 similar rows").tap()
    finish = page.get_by_role("button", name="The other rows: No change")
    banner = '<aside class="simulated">A demo has<br>a banner</aside>'
    page.locator("main").evaluate("(main, html) => main.insertAdjacentHTML('beforebegin', html)", banner)
    expect(finish).to_be_in_viewport(ratio=1)
    finish.tap()
    expect(page.locator("#status")).to_have_text("Saved")
    rows = stored(installation, word)
    assert sorted(row["label"] for row in rows) == ["no_change"] * 7 + ["not_applicable"] * 5
    assert all(0 < float(row["seconds"]) < 25 for row in rows)


def test_practice_names_the_row_that_it_is_about(installation, new_page):
    page = opened(installation, new_page(), "emotion", trusted=False)
    page.keyboard.press("Enter")
    expect(page.locator("#verdict")).to_contain_text("The answer is")
    name = page.locator("#rows .name:visible").inner_text()
    expect(page.locator("#verdict")).to_contain_text(f"{name}: ")
    page.keyboard.press("Enter")
    expect(page.locator("#count")).to_have_text("Practice: 1 of 5 answered")
    expect(page.locator("#rows .name:visible")).to_have_count(5)
