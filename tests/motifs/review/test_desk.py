"""Two reviewers at the desk, each in a real browser. KATARIBE_SCREENSHOTS names a folder for pictures."""

import os
import re
import shutil
from pathlib import Path

import pypdfium2
import pytest
from playwright.sync_api import expect

from tests.motifs.helpers import PASSWORD, stock_the_desk
from tests.motifs.review.test_browser import SELECT
from tests.support.processes import Installation

COMMENT = "No <spider> here"


@pytest.fixture(scope="module")
def site(tmp_path_factory, migrated_home):
    site = Installation(tmp_path_factory.mktemp("desk"))
    site.env.update(KATARIBE_ENGLISH_MODEL="none", KATARIBE_MULTILINGUAL_MODEL="none")
    shutil.copytree(migrated_home, site.home)
    site.call(stock_the_desk)
    site.url = site.serve().url
    yield site
    site.stop()


def sign_in(page, name):
    page.get_by_label("Username").fill(name)
    page.get_by_label("Password").fill(PASSWORD)
    page.get_by_role("button", name="Sign in").click()
    expect(page.get_by_role("button", name="Sign out")).to_be_visible()


@pytest.fixture
def visit(site, new_page):
    def open_as(name, path):
        page = new_page()
        page.on("dialog", lambda dialog: dialog.accept(COMMENT))
        page.goto(f"{site.url}/motifs/{path}")
        sign_in(page, name)
        page.wait_for_load_state()
        return page

    return open_as


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)


def saved(page):
    expect(page.locator("#status")).to_have_text("Saved")


def decided(site, tale):
    rows = f'motifs_decision WHERE tale_id = {tale} AND "current"'
    return site.query(f"SELECT reviewer, verdict, quote FROM {rows} ORDER BY id")


def picture(page, name):
    if folder := os.environ.get("KATARIBE_SCREENSHOTS"):
        page.screenshot(path=Path(folder, f"desk-{name}.png"))


def test_a_long_tale_prints_whole_with_its_translation(site, visit):
    page, words = visit("first", ""), [f"w{number}" for number in range(2400)]
    token = page.locator("[name=csrfmiddlewaretoken]").first.input_value()
    tale = {"identifier": "Long", "text": " ".join(words[:1600]), "translation": " ".join(words[1600:])}
    address, headers = f"{site.url}/api/v1/motifs/tales/", {"X-CSRFToken": token}
    pk = page.request.post(address, data=tale, headers=headers).json()["id"]
    for path in f"{pk}/", f"{pk}/read/":
        page.goto(f"{site.url}/motifs/tales/{path}")
        page.get_by_text(words[-1]).wait_for()
        sheets = pypdfium2.PdfDocument(page.pdf())
        assert (
            re.findall(r"\bw\d+", " ".join(each.get_textpage().get_text_range() for each in sheets)) == words
        )
    assert page.request.delete(f"{address}{pk}/", headers=headers).ok


def test_a_blind_second_opinion_is_measured_and_settled(site, visit):
    first = visit("first", "tales/1/")
    expect(first.locator(".motif")).to_have_count(4)
    cards = first.locator("#cards").inner_text()
    press(first, "a", "a", "r", "r", "n")
    expect(first.locator("#last")).to_have_text("Finished: Tale 1")

    second = visit("second", "agreement/")
    second.get_by_role("link", name="Give a second opinion").click()
    second.get_by_role("link", name="Tale 1").click()
    expect(second.locator("#blind")).to_be_visible()
    assert second.locator("#cards").inner_text() == cards
    picture(second, "blind")
    press(second, "a", "r", "a", "r")
    saved(second)
    expect(second.locator(".motif .badge")).to_have_text(["Accepted", "Rejected", "Accepted", "Rejected"])
    press(second, "n")
    expect(second.locator("#reopen")).to_contain_text("Finished: Tale 1")
    second.wait_for_load_state()
    press(second, "u")
    expect(second.locator("#blind")).to_be_visible()
    second.locator(".motif .caption").nth(2).click()
    press(second, "r", "n")
    second.get_by_role("link", name="Agreement").click()
    expect(second.get_by_role("row", name="first, second").get_by_role("cell")).to_have_text(
        ["first, second", "4", "75%", "0.50"]
    )
    picture(second, "agreement")

    first.go_back()
    disputed = first.locator(".motif").nth(1)
    disputed.locator(".caption").click()
    expect(disputed.locator(".badge")).to_have_text("Disputed")
    second.get_by_role("button", name="Drop").click()
    expect(second.get_by_text("There is nothing to settle.")).to_be_visible()
    first.get_by_role("button", name="Keep").click()
    expect(first.locator("#status")).to_contain_text("second has already dropped")
    expect(disputed).to_have_class(re.compile("is-reject"))
    expect(disputed).to_contain_text("You: Accepted (overruled) · second: Dropped")
    picture(first, "dropped")

    press(first, "a")
    saved(first)
    disputed.locator(".caption").click()
    first.get_by_role("button", name="Keep").click()
    expect(disputed.locator(".badge")).to_have_text("Kept")
    second.goto(f"{site.url}/motifs/tales/1/")
    expect(second.locator(".motif").nth(1)).to_have_class(re.compile("is-accept"))


def test_decisions_outlast_the_session_and_never_get_another_name(site, visit):
    desk = visit("first", "tales/2/")
    other_tab = desk.context.new_page()

    def change_to(name):
        other_tab.goto(f"{site.url}/motifs/")
        other_tab.get_by_role("button", name="Sign out").click()
        sign_in(other_tab, name)

    change_to("first")
    press(desk, "r")
    saved(desk)
    change_to("second")
    press(desk, "r")
    expect(desk.get_by_role("alert")).to_contain_text("no longer signed in as first")
    expect(desk.locator(".is-unsaved .badge")).to_have_text("Not saved yet")
    expect(desk.locator("#last")).to_be_empty()
    picture(desk, "signed-out")
    press(desk, "a", "n")
    assert decided(site, 2) == [("first", "reject", "")]
    change_to("first")
    saved(desk)
    assert decided(site, 2) == [("first", "reject", "")] * 2

    desk.context.clear_cookies()
    press(desk, "s")
    expect(desk.get_by_role("link", name="Sign in again")).to_be_visible()
    desk.reload()
    sign_in(desk, "first")
    expect(desk.locator(".motif.is-skip")).to_have_count(1)
    assert decided(site, 2)[2:] == [("first", "skip", "")]


def test_a_passage_is_chosen_by_keyboard_and_never_in_a_translated_page(site, visit):
    page = visit("first", "tales/3/")
    passage = page.locator("#context-text")
    press(page, "p", "ArrowUp", "ArrowUp")
    expect(passage).to_have_text("A girl wept all night.")
    press(page, "ArrowDown", *["ArrowRight"] * 3, "Shift+ArrowLeft")
    expect(passage).to_have_text("a rope to the sky")
    picture(page, "choosing")
    press(page, "a")
    saved(page)
    press(page, "p", "ArrowUp", "ArrowUp", "ArrowDown", "Shift+ArrowDown", "Enter")
    expect(page.get_by_role("button", name="Attach to the passage")).to_be_visible()
    press(page, "a")
    saved(page)
    assert [quote for _, _, quote in decided(site, 3)] == [
        "a rope to the sky",
        "Then she climbed a rope to the sky. She threw a comb in her flight.",
    ]

    expect(page.locator("#original")).to_have_attribute("translate", "no")
    page.locator("#original").evaluate("node => node.prepend('少女は泣いた。')")
    page.evaluate(SELECT, "girl")
    expect(page.locator("#status")).to_contain_text("select the passage again")
    page.evaluate(SELECT, "girl")
    expect(passage).to_have_text("girl")


def test_the_search_waits_for_the_ime_shows_every_match_and_attaches_no_chapter(site, visit):
    page = visit("first", "tales/4/")
    search = page.get_by_label("Search the index")
    search.fill("vixen")
    expect(page.locator("#more")).to_contain_text("Showing 30 of 35 matches.")
    search.dispatch_event("keydown", {"key": "Enter", "code": "Enter", "keyCode": 229})
    page.get_by_role("button", name="Show more").click()
    expect(page.locator(".motif")).to_have_count(35)
    search.fill("f")
    expect(page.locator("#cards [aria-current]")).to_have_attribute("data-code", "F")
    press(page, "Enter")
    expect(page.locator("#cards [aria-current]")).to_have_attribute("data-code", "F50")
    assert decided(site, 4) == []

    page.goto(f"{site.url}/motifs/index/")
    page.get_by_label("Search by code or words").fill("vixen")
    page.get_by_role("button", name="Show more").click()
    expect(page.locator("#results li")).to_have_count(35)
    expect(page.locator("#more")).to_be_hidden()


def test_notes_are_stored_once_reworded_and_removed_and_finishing_is_undone(site, visit):
    page = visit("first", "tales/5/")
    field, notes = page.get_by_label("Notes"), page.locator("#notes li span")
    field.fill("A Frisian variant")
    page.get_by_role("button", name="Add the note").dblclick()
    page.get_by_role("button", name="Edit").click()
    field.fill("A Flemish variant")
    page.get_by_role("button", name="Save the note").click()
    expect(notes).to_have_text(["A Flemish variant"])
    picture(page, "notes")
    assert site.query("SELECT text FROM motifs_note") == [("A Flemish variant",)]
    page.get_by_role("button", name="Remove").click()
    expect(notes).to_have_count(0)

    press(page, "n")
    expect(page.locator("h1")).to_have_text("Tale 6")
    expect(page.locator(".motif")).to_have_count(4)
    press(page, "r", "u")
    saved(page)
    press(page, "u")
    expect(page.locator("h1")).to_have_text("Tale 5")
    assert site.query("SELECT * FROM motifs_review WHERE tale_id = 5") + decided(site, 6) == []


def test_accepting_a_type_lists_its_motifs_to_tick(site, visit):
    page = visit("first", "tales/7/")
    current, checklist = page.locator(".motif[aria-current]"), page.locator(".on-checklist")
    expect(current).to_have_attribute("data-code", "ATU 313")
    expect(current).to_contain_text("Chance: 80 in 100")
    current.get_by_role("button", name="She throws a comb").click()
    expect(page.locator("mark.evidence")).to_contain_text("comb")
    press(page, "a")
    expect(checklist).to_contain_text(["F51", "D672", "no support in this variant"])
    press(page, "a", "c", "r")
    saved(page)
    picture(page, "checklist")
    made = site.query(
        'SELECT motif_id, verdict, doubtful, "end" > 0 FROM motifs_decision WHERE tale_id = 7 ORDER BY id'
    )
    assert made == [
        ("ATU 313", "accept", 0, 0),
        ("F51", "accept", 0, 1),
        ("D672", "accept", 1, 1),
        ("N211.1", "reject", 0, 0),
    ]
    expect(page.locator("[data-codes*='cf. D672']")).to_be_visible()
    press(page, "u", "u", "u", "u")
    expect(checklist).to_have_count(0)

    page.get_by_role("link", name="Add a translation").click()
    page.get_by_label("Language").fill("Dutch")
    page.get_by_label("Translation").fill("Zij huilde.")
    page.get_by_role("button", name="Save").click()
    expect(page.get_by_text("Sie weinte.")).to_be_visible()
    page.locator("#version").select_option("Dutch")
    expect(page.locator(".version:visible")).to_have_text("Zij huilde.")


def test_pasted_codes_attach_at_once_and_a_selection_can_stay(site, visit):
    page = visit("first", "tales/8/")
    expect(page.get_by_text("No good suggestion for the type")).to_be_visible()
    page.locator("#find").fill("a 11; AT 2, B3")
    press(page, "Enter")
    expect(page.locator(".on-checklist")).to_contain_text(["K1021"])
    page.evaluate(SELECT, "a rope")
    expect(page.locator("#context-text")).to_have_text("a rope")
    for code in ("F51.1", "F51.2"):
        page.locator("#find").fill(code)
        press(page, "Shift+Enter")
        expect(page.locator("#last")).to_have_text(f"Accepted: {code}")
    saved(page)
    assert site.query("SELECT motif_id, quote FROM motifs_decision WHERE tale_id = 8 ORDER BY motif_id") == [
        *((code, "") for code in ("A11", "ATU 2", "B3")),
        *((code, "a rope") for code in ("F51.1", "F51.2")),
    ]

    page.locator("#find").fill("fish")
    expect(page.locator(".motif[data-code='K1021']")).to_be_visible()
    page.get_by_label("Search only this chapter").select_option("N")
    expect(page.locator(".motif .title")).to_contain_text(["N211.1"])
    expect(page.locator(".motif[data-code='K1021']")).to_have_count(0)
    page.get_by_role("button", name="Labels").click()
    page.locator("[data-code='F51.1'] .caption").click()
    press(page, "m")
    expect(page.locator(".passage")).to_contain_text(COMMENT)
    saved(page)
    commented = site.query("SELECT motif_id, quote, comment FROM motifs_decision WHERE comment <> ''")
    assert commented == [("F51.1", "a rope", COMMENT)]
