"""A curator's way from a book to a printed index, in a real browser."""

import re

from playwright.sync_api import expect

from tests.motifs.helpers import CONTENTS, INDEX
from tests.motifs.review.test_browser import SELECT, run_job, signed_in  # noqa: F401
from tests.motifs.tales.books import as_text


def click_on(page, words):
    page.evaluate(SELECT, words)
    box = page.evaluate("getSelection().getRangeAt(0).getBoundingClientRect().toJSON()")
    page.evaluate("getSelection().removeAllRanges()")
    page.mouse.click(box["x"] + 5, box["y"] + 5)


def test_from_a_book_to_a_printed_index(installation, signed_in):  # noqa: F811
    page = signed_in
    installation.run("import_tmi", *(installation.file(text, ".txt") for text in (INDEX, CONTENTS)))
    page.get_by_role("link", name="Add tales").click()
    book = "😀" + as_text(lambda _, title: title.upper())
    page.get_by_label("Files").set_input_files(installation.file(book, ".txt"))
    page.get_by_label("Split books into tales").check()
    page.get_by_role("button", name="Import", exact=True).click()

    parts, kept = page.locator(".parts > li"), page.locator(".kept")
    expect(kept).to_have_text("3")
    for _ in range(2):
        parts.nth(3).get_by_role("button", name="Join to the part above").click()
    expect(kept).to_have_text("1")
    parts.nth(2).locator("summary").click()
    parts.nth(2).locator(".part-text > div", has_text="THE BEAR'S TAIL").get_by_role("button").click()
    parts.nth(2).get_by_label("Title").fill("The Sky-Rope")
    parts.nth(1).get_by_label("Tale").check()
    page.reload()
    expect(kept).to_have_text("3")
    parts.nth(1).get_by_label("Tale").uncheck()
    run_job(page, "Import the tales")

    page.get_by_role("link", name="THE BEAR'S TAIL").click()
    expect(page.locator("#original")).to_contain_text("there lay the ring")
    page.evaluate(SELECT, "there lay the ring")
    page.get_by_role("button", name="Attach to the passage").first.wait_for()
    page.locator("[data-code='N211.1'] .caption").click()
    page.keyboard.press("a")
    expect(page.locator("#status")).to_have_text("Saved")
    click_on(page, "RING IN THE")
    page.get_by_role("link", name="Split here").click()
    expect(page.get_by_label("Its title")).to_have_value("THE RING IN THE FISH")
    page.get_by_role("button", name="Split", exact=True).click()
    expect(page.locator("#original mark").first).to_have_text("there lay the ring")
    page.get_by_role("link", name="Correct the tale").click()
    page.get_by_label("Place").fill("Évora")
    page.get_by_role("button", name="Save").click()
    expect(page.locator("#about").get_by_role("link", name="Évora")).to_be_visible()

    page.get_by_role("link", name="← Tales").click()
    page.get_by_role("link", name="Printed index").click()
    page.get_by_label("Format").select_option("html")
    with page.expect_download() as download:
        page.get_by_role("button", name="Make the index").click()
    download.value.save_as(path := installation.folder / "index.html")
    page.goto(path.as_uri())
    page.emulate_media(media="print")
    expect(page.locator("body")).to_contain_text(
        re.compile(
            r"N211\.1.*Lost ring found in fish\W*3.*The Sky-Rope.*BEAR'S TAIL.*THE RING IN THE FISH.*Évora",
            re.DOTALL,
        )
    )
    assert "PREFACE" not in page.inner_text("body")
