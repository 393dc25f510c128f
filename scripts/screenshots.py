"""Takes the manual's pictures from a new demo: python -m scripts.screenshots

It needs the dev and ginza extras, and Chromium on the PATH. It presses the buttons that the guides name.
"""

import json
import shutil
import tempfile
from pathlib import Path

from playwright.sync_api import Page, expect, sync_playwright

from tests.support.processes import NO_MODELS, ROOT, Installation

DESKTOP = {"width": 1100, "height": 680}
PHONE = {"width": 360, "height": 680}


def keep(page: Page, name: str, path: str = "") -> None:
    if path:
        page.goto(path)
    page.wait_for_load_state("networkidle")
    page.screenshot(path=ROOT / "docs" / "images" / f"{name}.png")


def press(page: Page, name: str) -> None:
    main = page.locator("main")
    main.get_by_role("button", name=name).or_(main.get_by_role("link", name=name)).first.click()


def upload(page: Page, path: str, name: str, content: bytes) -> None:
    page.goto(path)
    page.locator("[type=file]").first.set_input_files(
        {"name": name, "mimeType": "text/plain", "buffer": content}
    )


def publish(page: Page, verbs: str, name: str, lean: bool) -> str:
    """Follow the researcher's guide, and return the workers' link."""
    page.goto("/")
    page.locator("textarea").fill(verbs.replace(" ", "\n"))
    press(page, "Find sentences")
    press(page, "See the result")
    expect(page.get_by_text("Choose features and see the price")).to_be_visible()
    if lean:
        keep(page, "verbs")
    press(page, "Choose features and see the price")
    page.locator("[name=name]").fill(name)
    for feature in ("joy", "trust", "surprise", "disgust", "fear", "sadness", "anger"):
        page.locator(f"[name=features][value={feature}]").check()
    page.get_by_label("The lean way" if lean else "The paper's way").check()
    page.get_by_label("First ask whether").uncheck()
    if lean:
        for field, value in {"pay": "1", "fee": "30", "currency": "USD"}.items():
            page.locator(f"[name={field}]").fill(value)
        page.get_by_label("The lean way").evaluate("way => way.scrollIntoView({block: 'center'})")
        page.wait_for_timeout(3000)  # The price follows the last keystroke after a pause.
        keep(page, "price")
    page.get_by_label("Only our own people").check()
    press(page, "Continue")
    press(page, "Publish")
    return page.locator("input[value*='/join/']").input_value()


def dictionary(page: Page) -> None:
    for name, verbs, lean in [
        ("worker", "praise scold rescue betray heal frighten", True),
        ("worker-ja", "褒める", False),
    ]:
        link = publish(page, verbs, name, lean)
        page.set_viewport_size(PHONE)
        page.goto(link)
        page.get_by_role("button", name="Start" if lean else "はじめる").click()
        expect(page.locator("#sentence mark")).to_be_visible()
        keep(page, name)
        page.set_viewport_size(DESKTOP)
    keep(page, "dashboard", "/campaigns/2/")
    for tab in ("recruiting", "workers", "payments"):
        keep(page, tab, f"/campaigns/1/{tab}/")
    upload(page, "/campaigns/1/import/", "answers.csv", page.request.get("/campaigns/1/answers.csv").body())
    page.locator("main button.primary").click()
    keep(page, "preview")
    page.goto("/dictionary/2/?search=praise")
    page.locator("tbody a").first.click()
    keep(page, "entry")
    page.goto("/use/")
    page.locator("textarea").fill("母は娘を褒めた。")
    press(page, "Show the changes")
    keep(page, "apply")


def tales(page: Page) -> None:
    page.goto("/motifs/")
    press(page, "The girl in the ashes")
    desk = page.url
    for _ in range(3):
        page.wait_for_timeout(1000)
        page.keyboard.press("a")
    page.wait_for_timeout(1000)
    keep(page, "desk")
    samples = map(json.loads, (ROOT / "motifs/samples/tales.jsonl").read_text("utf-8").splitlines()[:4])
    book = "\n\n\n".join(f"{n}. {tale['title']}\n\n{tale['text']}" for n, tale in enumerate(samples, 1))
    upload(page, "/motifs/tales/add/", "book.txt", book.encode())
    page.get_by_label("Split books into tales").check()
    page.locator("button[value=upload]").click()
    keep(page, "book")
    keep(page, "printed-index", "/motifs/printed-index/")
    page.context.add_cookies([{"name": "django_language", "value": "ja", "url": desk.split("/motifs")[0]}])
    keep(page, "desk-ja", desk)
    keep(page, "start-ja", "/")


def main(installation: Installation) -> None:
    installation.env |= NO_MODELS
    server = installation.serve("--demo", command="start")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(base_url=server.url, viewport=DESKTOP)
        page.set_default_timeout(40_000)
        expect.set_options(timeout=40_000)
        page.goto(server.setup_link)
        for field in page.locator("main input:visible").all():
            field.fill("demo-researcher")
        press(page, "Create and sign in")
        keep(page, "start")
        for name, path in {"people": "/account/people/", "token": "/account/", "jobs": "/jobs/"}.items():
            keep(page, name, path)
        dictionary(page)
        tales(page)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        demo = Installation(Path(folder))
        try:
            main(demo)
        finally:
            demo.stop()
