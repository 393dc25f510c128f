"""Both main jobs with the default settings. KATARIBE_TEST_COMMAND names another installation's `kataribe`."""

import os
import re

import pytest
from playwright.sync_api import expect

from annotation.changes import CHANGES
from tests.motifs.helpers import INDEX, jsonl
from tests.motifs.ranking.samples import require_hub
from tests.support.app import FRAMES, parse_csv

NONSENSE = "机が朝を飲む"
JOY = {"先生": "no_change", "生徒": "increase", "兄": "no_change", "弟": "decrease"}
# Neither shares a word with its motif, so only the language models can find them.
TALES = [
    {"id": "en", "language": "en", "text": "Nobody could ever see the god who made everything."},
    {"id": "ja", "language": "ja", "text": "なくした指輪が、魚のおなかの中から見つかりました。"},
]


def answer(page, count, by_key):
    for _ in range(count):
        expect(page.locator("#ask")).to_be_visible()
        sentence, marks = (
            page.locator("#sentence").inner_text(),
            page.locator("#sentence mark").all_inner_texts(),
        )
        place = CHANGES.index(JOY[marks[0]]) if marks else int(sentence == NONSENSE)
        if by_key:
            page.keyboard.press(str(place + 1))
        else:
            page.wait_for_timeout(700)  # Quicker taps on one spot are a double tap.
            page.locator("#choices button").nth(place).tap()


@pytest.fixture
def site(empty_installation):
    if command := os.environ.get("KATARIBE_TEST_COMMAND"):
        empty_installation.command = [command]
    return empty_installation


def first_admin(server, page):
    page.goto(server.setup_link)
    page.get_by_label("Username").fill("researcher")
    for field in page.locator("[type=password]").all():
        field.fill("a long phrase")
    page.get_by_role("button", name="Create and sign in").click()
    return page


def run_job(page, button):
    page.get_by_role("button", name=button, exact=True).click()
    page.get_by_role("link", name="See the result").click(timeout=300_000)


def test_from_the_first_admin_to_a_downloaded_dictionary(site, new_page):
    admin = first_admin(site.serve(), new_page())
    admin.get_by_role("link", name="Import frames").click()
    admin.get_by_label("Corpus or frame files").set_input_files(
        site.file(FRAMES + "飲む,ga,机,1\n飲む,wo,朝,1\n")
    )
    run_job(admin, "Import")
    admin.get_by_role("link", name="Generate sentences").click()
    run_job(admin, "Generate")

    admin.get_by_role("link", name="New campaign").click()
    admin.get_by_label("Name").fill("Joy")
    admin.get_by_label("joy", exact=True).check()
    admin.get_by_label("Answers per task", exact=True).fill("3")
    expect(admin.locator("#estimate")).to_contain_text(re.compile(r"Tasks: 9 ·\s+Answers to collect: 27"))
    admin.get_by_label("Only our own people will answer").check()
    admin.get_by_role("button", name="Continue").click()
    admin.get_by_role("button", name="Publish").click()
    expect(admin.get_by_text("waiting for at least 3 more people")).to_be_visible()

    workers = [new_page(phone=number == 0) for number in range(3)]
    for number, page in enumerate(workers):
        page.goto(admin.get_by_label("Link for workers").input_value())
        page.get_by_role("button", name="はじめる").click()
        answer(page, 3, by_key=number > 0)
    for number, page in enumerate(workers):
        answer(page, 4, by_key=number > 0)
        expect(page.locator("#done")).to_be_visible()

    admin.get_by_role("link", name="Open the dictionary").click()
    admin.get_by_text("Download", exact=True).click()
    with admin.expect_download() as download:
        admin.get_by_role("link", name="CSV, one row per entry").click()
    entries = parse_csv(download.value.path().read_bytes())
    assert sorted(row["word"] for row in entries) == sorted(JOY)
    assert all(float(row[JOY[row["word"]]]) > 0.99 and row["answers"] == "3" for row in entries)


def test_from_an_index_and_tales_to_exported_suggestions(site, new_page):
    require_hub()
    server = site.serve(command="start")
    admin = first_admin(server, new_page())
    admin.get_by_label("Sections").get_by_role("link", name="Motifs").click()
    admin.get_by_role("link", name="Get the index").click()
    admin.get_by_label("Or your own files").set_input_files(site.file(INDEX, ".txt"))
    run_job(admin, "Import")
    admin.get_by_role("link", name="Add tales").click()
    admin.get_by_label("Files").set_input_files(site.file(jsonl(*TALES), ".jsonl"))
    run_job(admin, "Import")
    admin.get_by_role("link", name="Suggest motifs").click()
    run_job(admin, "Suggest motifs")

    admin.get_by_role("link", name="Languages").click()
    expect(admin.locator("main .badge")).to_have_text(["Ready", "Ready"])
    best = {row["tale"]: row["motif"] for row in site.table("export_suggestions") if row["rank"] == "1"}
    assert best == {"en": "A11", "ja": "N211.1"}
