import re

import pytest
from playwright.sync_api import expect

ENGLISH = "verb,case,word,count\nscold,ga,coach,3\nscold,wo,player,3\n"
ANSWERS = "**/work/answers/"


@pytest.fixture
def site(installation):
    installation.sentences(ENGLISH)
    installation.link = f"{installation.serve().url}/join/{installation.publish(features='joy,pain')}/"
    return installation


@pytest.fixture
def page(site, new_page):
    page = new_page()
    # A loaded page obeys its first route a moment late, so this one is there before a test adds its own.
    page.route(ANSWERS, lambda route: route.fallback())
    page.goto(site.link)
    page.get_by_role("button", name="Start").click()
    expect(page.locator("#count")).to_have_text("0 of 4 answered")
    return page


def stored(site):
    return [row["label"] for row in site.table("export_answers", "c")]


def test_a_double_click_answers_once_and_back_corrects_even_after_a_reload(site, page):
    first = page.locator("#prompt").inner_text()
    page.locator("#choices button").first.dblclick()
    expect(page.locator("#status")).to_have_text("Saved")
    assert stored(site) == ["increase"]
    second = page.locator("#prompt").inner_text()
    page.reload()
    expect(page.locator("#prompt")).to_have_text(second, use_inner_text=True)
    page.keyboard.press("ArrowLeft")
    expect(page.locator("#prompt")).to_have_text(first, use_inner_text=True)
    expect(page.get_by_role("button", pressed=True)).to_have_attribute("value", "increase")
    page.keyboard.press("2")
    expect(page.locator("#status")).to_have_text("Saved")
    expect(page.locator("#count")).to_have_text("1 of 4 answered")
    assert stored(site) == ["decrease"]


def test_answers_given_without_a_connection_arrive_once_and_are_not_called_saved_before(site, page):
    page.on("dialog", lambda dialog: dialog.accept())
    page.route(ANSWERS, lambda route: route.abort())
    for key in "1234":
        page.keyboard.press(key)
    expect(page.locator("#status")).to_have_text("No connection. Waiting to send: 4")
    page.reload()
    expect(page.get_by_role("alert")).to_have_text("No connection. Waiting to send: 4")
    expect(page.locator("#done")).to_be_hidden()
    assert stored(site) == []
    page.unroute(ANSWERS)
    expect(page.locator("#done")).to_be_visible()
    assert stored(site) == ["increase", "decrease", "no_change", "not_applicable"]


def test_a_lost_reply_stores_nothing_twice(site, page):
    def lose_the_reply(route):
        route.fetch()
        route.abort()

    page.route(ANSWERS, lose_the_reply, times=1)
    page.keyboard.press("3")
    expect(page.locator("#status")).to_have_text("Saved")
    assert stored(site) == ["no_change"]


def test_the_next_question_shows_before_the_server_replies(page):
    page.route(ANSWERS, lambda route: None)
    page.keyboard.press("1")
    expect(page.locator("#sentence mark")).to_have_text("player")
    expect(page.locator("#status")).to_have_text("Sending…")
    expect(page.locator("#prompt")).to_be_focused()
    expect(page.locator("#prompt")).to_have_accessible_name(
        re.compile("The coach scolds the player ?. How .* joy")
    )


def test_on_a_phone_it_is_small_all_japanese_and_fits(installation, new_page):
    installation.sentences("verb,case,word,count\n叩く,ga,𠮷田<b>,5\n叩く,wo,弟,5\n")
    link = f"{installation.serve().url}/join/{installation.publish()}/"
    page, sizes = new_page(phone=True, locale="en-US"), []
    page.on("requestfinished", lambda request: sizes.append(request.sizes()))
    page.goto(link)
    page.get_by_role("button", name="はじめる").tap()
    expect(page.locator("#sentence mark")).to_have_text("𠮷田<b>")
    assert len(sizes) > 4
    assert sum(size["responseBodySize"] + size["responseHeadersSize"] for size in sizes) < 60_000
    assert not re.search("[A-Za-z]{2}", "".join(page.locator("main > :not(noscript)").all_text_contents()))
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    expect(page.locator("#choices button").last).to_be_in_viewport(ratio=1)
