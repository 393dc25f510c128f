"""Set KATARIBE_SCREENSHOTS to a folder to keep pictures of the pages."""

import os
from pathlib import Path

from tests.annotation.dictionary.samples import SHARED


def test_an_admin_explores_and_shares_on_a_desktop_and_a_phone(demo_installation, new_page):
    installation = demo_installation
    server = installation.serve("--demo", command="start")
    page = new_page()
    page.goto(server.setup_link)
    for field in page.locator("main input:visible").all():
        field.fill("demo-researcher")
    page.get_by_role("button", name="Create and sign in").click()

    def fits(name):
        for width in (360, 1280):
            page.set_viewport_size({"width": width, "height": 900})
            assert page.evaluate("document.documentElement.scrollWidth") == width, name
            if folder := os.environ.get("KATARIBE_SCREENSHOTS"):
                page.emulate_media(color_scheme="dark" if width == 360 else "light")
                page.screenshot(path=Path(folder, f"explore-{name}-{width}.png"))

    page.goto(f"{server.url}/dictionary/import/")
    fits("import")
    page.locator("[type=file]").set_input_files(installation.file(SHARED))
    page.get_by_role("button", name="Import").click()
    page.get_by_text("Imported 8 entries").wait_for()
    page.goto(f"{server.url}/dictionary/")
    fits("releases")
    for button in page.get_by_role("button", name="Load the starter lexicon").all():  # Unless `start` has.
        button.click()
        page.get_by_text("It is model-labelled.").wait_for()

    for number, feature in ((0, "fear"), (2, "joy")):
        page.goto(f"{server.url}/dictionary/{number}/events/")
        page.locator("[name=case]").select_option("wo")
        page.locator("[name=feature]").select_option(feature)
        page.get_by_role("button", name="Search").click()
        page.wait_for_url(f"**feature={feature}*")
        fits(f"events{number}")
        page.locator(".events a").first.click()
        page.locator(".heat").wait_for()
        assert "increase" in page.locator(f".heat tr:has(th:text-is('{feature}')) td").nth(1).get_attribute(
            "class"
        )
        fits(f"event{number}")

    for tab in ("", "coverage/", "difference/", "quality/", "share/"):
        assert page.goto(f"{server.url}/dictionary/2/{tab}").status == 200, tab
        fits(tab.strip("/") or "entries")
    with page.expect_download() as download:
        page.get_by_role("link", name="Download the bundle").click()
    assert download.value.suggested_filename == "acf-release-2-simulated.zip"
