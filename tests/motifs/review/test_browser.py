"""The desk in a real browser. Set KATARIBE_SCREENSHOTS to a folder to keep pictures of the pages."""

import os
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.motifs.helpers import BEAR, CONTENTS, INDEX, jsonl
from tests.support.app import parse_csv

LINES = [
    "😀𠮷 <i>Once</i>",
    "شیر در چاه پرید",
    "A girl climbed a rope to the sky.",
    "She found her ring in a fish.",
]
TEXT = "\r\n".join(LINES)
SELECT = """(words) => {
  const walker = document.createTreeWalker(document.getElementById("original"), NodeFilter.SHOW_TEXT);
  while (!walker.nextNode().data.includes(words));
  const node = walker.currentNode, at = node.data.indexOf(words);
  getSelection().setBaseAndExtent(node, at, node, at + words.length);
}"""
PAGES = """
/ /?show=all /tales/add/ /tales/2/ /tales/8/ /tales/11/ /tales/1/history/ /tales/1/edit/ /tales/1/delete/
/index/ /index/K/ /index/K1021/ /index/new/ /labels/ /labels/import/ /collections/1/ /agreement/
/suggest/ /evaluation/ /languages/
""".split()


@pytest.fixture
def signed_in(installation, new_page):
    server = installation.serve()
    page = new_page()
    page.goto(server.setup_link)
    for field in page.locator("main input:visible").all():
        field.fill("a-folklorist")
    page.get_by_role("button", name="Create and sign in").click()
    page.get_by_label("Sections").get_by_role("link", name="Motifs").click()
    return page


def run_job(page, button):
    page.get_by_role("button", name=button, exact=True).click()
    page.get_by_role("link", name="See the result").click()


def test_from_an_empty_installation_to_exported_labels(installation, signed_in):
    page = signed_in
    tales_page = page.url
    page.get_by_role("button", name="Get the index, catalogue and models").click()
    expect(page.get_by_text("The index could not be downloaded")).to_be_visible()
    page.goto(tales_page)
    page.get_by_role("link", name="Get the index").click()
    page.get_by_label("Or your own files").set_input_files(
        [installation.file(t, ".txt") for t in (INDEX, CONTENTS)]
    )
    run_job(page, "Import")
    page.get_by_label("Search by code or words").press_sequentially("spid")
    expect(page.locator("#results a")).to_have_text(["F51.1 Spider-web sky-rope."])
    page.get_by_role("link", name="Tales", exact=True).click()
    page.get_by_role("link", name="Add tales").click()
    tales = jsonl({"id": "rope", "text": TEXT, "language": "en"}, {"id": "bear", "text": BEAR})
    page.get_by_label("Files").set_input_files(installation.file(tales, ".jsonl"))
    run_job(page, "Import")
    page.get_by_role("link", name="Suggest motifs").click()
    run_job(page, "Suggest motifs")
    page.get_by_role("link", name="Start reviewing").click()

    current, status = page.locator("#cards [aria-current]"), page.locator("#status")
    expect(page.locator("#original .evidence")).to_be_visible()
    page.evaluate("window.sameLoad = true")
    top = current.get_attribute("data-code")
    page.get_by_role("button", name="Skip", exact=True).click()
    expect(page.locator(".motif.is-skip")).to_be_in_viewport()
    page.keyboard.press("k")
    page.keyboard.press("r")
    expect(page.locator(".motif.is-reject")).to_have_attribute("data-code", top)
    page.keyboard.press("u")
    expect(page.locator(".motif.is-reject")).to_have_count(0)
    expect(current).to_have_attribute("data-code", top)
    page.keyboard.press("u")
    expect(page.locator(".motif.is-skip")).to_have_count(0)

    page.locator("[data-code='F51.1'] .caption").click()
    page.keyboard.press("w")
    expect(current).to_contain_text("Parent")
    page.get_by_role("button", name="Use this instead").click()
    expect(page.locator(".motif.is-reject")).to_have_attribute("data-code", "F51.1")

    page.evaluate(SELECT, "her ring in a fish")
    expect(page.get_by_role("button", name="Attach to the passage")).to_be_visible()
    expect(current).to_have_attribute("data-code", "N211.1")
    page.context.set_offline(True)
    page.keyboard.press("a")
    expect(status).to_contain_text("Not saved yet")
    page.context.set_offline(False)
    expect(status).to_have_text("Saved")

    page.keyboard.press("x")
    expect(page.locator(".motif.is-open")).to_have_count(0)
    page.get_by_role("button", name="Undo").click()
    expect(page.locator(".motif.is-reject")).to_have_count(1)

    page.keyboard.press("/")
    page.keyboard.type("d 672")
    page.keyboard.press("Enter")
    expect(page.locator("#label-count")).to_have_text("3")
    page.get_by_label("Notes").fill("A <b>note</b> still unsent")
    assert page.evaluate("window.sameLoad")
    page.get_by_role("button", name="Finish and next").click()
    expect(page.locator("h1")).to_have_text("bear")
    page.go_back()
    expect(page.locator("#notes")).to_contain_text("A <b>note</b> still unsent")

    page.get_by_role("link", name="← Tales").click()
    page.get_by_role("link", name="Labels", exact=True).click()
    page.get_by_text("Download").click()
    with page.expect_download() as download:
        page.get_by_role("link", name="Labels as CSV").click()
    rows = {row["motif"]: row for row in parse_csv(download.value.path().read_bytes())}
    assert {code: row["origin"] for code, row in rows.items()} == {
        "F51": "swap",
        "N211.1": "manual",
        "D672": "manual",
    }
    assert TEXT[int(rows["N211.1"]["start"]) : int(rows["N211.1"]["end"])] == "her ring in a fish"


def test_every_page_of_the_samples_fits_a_phone(signed_in):
    page = signed_in
    run_job(page, "Load the samples")
    root = page.url.rstrip("/")
    page.goto(f"{root}/evaluation/")
    run_job(page, "Evaluate on my labels")
    for path in PAGES:
        assert page.goto(root + path).status == 200, path
        for width in (1280, 360):
            page.set_viewport_size({"width": width, "height": 800})
            assert page.evaluate("document.documentElement.scrollWidth") == width, path
            if folder := os.environ.get("KATARIBE_SCREENSHOTS"):
                page.screenshot(path=Path(folder, f"{width}-motifs{path.replace('/', '-')}.png"))
    page.goto(f"{root}/tales/8/")
    expect(page.locator("#original")).to_have_css("direction", "rtl")
    expect(page.locator("#translation")).to_contain_text("hare")
    before = page.locator(".panel").bounding_box()
    page.locator("#status").evaluate("node => node.textContent = 'Saved'")
    assert page.locator(".panel").bounding_box() == before
