"""Set KATARIBE_SCREENSHOTS to a folder to keep pictures of the pages."""

import os
from pathlib import Path

from annotation.language import pipelines
from tests.annotation.anaphora.samples import jwsc


def test_from_a_text_to_a_campaign_and_an_evaluation(ginza, installation, new_page):
    server = installation.serve(command="start")
    page = new_page()
    page.set_default_timeout(90_000)
    page.goto(server.setup_link)
    for field in page.locator("main input:visible").all():
        field.fill("demo-researcher")
    page.get_by_role("button", name="Create and sign in").click()

    def fits(name):
        for width, scheme in ((360, "dark"), (1280, "light")):
            page.set_viewport_size({"width": width, "height": 800})
            page.emulate_media(color_scheme=scheme)
            assert page.evaluate("document.documentElement.scrollWidth") == width, name
            if folder := os.environ.get("KATARIBE_SCREENSHOTS"):
                page.screenshot(path=Path(folder, f"{width}-apply-{name}.png"), full_page=name != "figures")

    page.get_by_role("link", name="Apply", exact=True).click()
    text = "鬼は桃太郎に殴られて、宝を返さなかった。村人が鬼を罵倒した。鬼を殴るな。鬼は泣きかねない。"
    page.get_by_label("Japanese or English text").fill(text)
    page.get_by_label("Estimate missing").check()
    page.get_by_role("button", name="Show the changes").click()
    assert "pain" in page.locator(".event dd").first.inner_text()
    fits("text")
    page.get_by_label("Campaign name").fill("gaps")
    page.get_by_role("button", name="Start a campaign for them").click()
    page.get_by_role("button", name="Publish").click()
    page.wait_for_url("**/campaigns/1/")

    if pipelines.is_installed("en"):
        page.goto(f"{server.url}/use/")
        text = "The ring was stolen from the widow by a thief with a knife. She did not cry."
        page.get_by_label("Japanese or English text").fill(text)
        page.get_by_role("button", name="Show the changes").click()
        assert "Not covered" in page.locator(".event dl").first.inner_text()
        fits("english")

    page.goto(f"{server.url}/use/resolve/")
    for field, text in zip(
        page.locator("main [lang=ja]").all(),
        ["太郎は次郎を殴った。だから彼は泣いた。", "彼", "太郎", "次郎"],
        strict=True,
    ):
        field.fill(text)
    page.get_by_role("button", name="Resolve").click()
    assert page.locator(".event h2").inner_text().strip() == "彼 → 次郎"
    fits("pronoun")

    page.get_by_role("link", name="Problem set").click()
    fits("problems")
    page.get_by_role("link", name="Test the resolvers").click()
    page.get_by_label("Problems, with answers").set_input_files(installation.file(jwsc(), ".txt"))
    page.get_by_role("button", name="Evaluate").click()
    page.get_by_role("link", name="See the result").click()
    assert page.locator(".scores").first.locator("tbody tr").count() == 5
    fits("figures")
