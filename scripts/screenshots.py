"""Take the manual's pictures from a new demo: python -m scripts.screenshots

It presses the buttons that the guides name. It needs the dev extra, en_core_web_sm, Chromium and pngquant.
"""

import json
import shutil
import subprocess
import tempfile
from base64 import b64encode
from pathlib import Path

from playwright.sync_api import Page, ViewportSize, sync_playwright

from tests.support.processes import NO_MODELS, ROOT, Installation

IMAGES = ROOT / "docs" / "images"
DESKTOP = ViewportSize(width=1100, height=760)
PHONE = ViewportSize(width=360, height=700)
FEATURES = "joy trust surprise disgust fear sadness anger anticipation pain sleepiness tiredness"
SETTLING_MS = 1500  # Prices and decisions are sent a moment after the last key.


def keep(page: Page, name: str, path: str = "", whole: bool = False) -> None:
    if path:
        page.goto(path)
    page.wait_for_load_state("networkidle")
    with (IMAGES / f"{name}.png").open("wb") as file:
        subprocess.run(
            ["pngquant", "--nofs", "64", "-"], input=page.screenshot(full_page=whole), stdout=file, check=True
        )


def press(page: Page, name: str) -> None:
    main = page.locator("main")
    main.get_by_role("button", name=name).or_(main.get_by_role("link", name=name)).first.click()


def upload(page: Page, path: str, name: str, content: bytes) -> None:
    page.goto(path)
    file = page.locator("[type=file]").first
    file.set_input_files({"name": name, "mimeType": "text/plain", "buffer": content})


def price(page: Page) -> None:
    page.goto("/campaigns/new/")
    page.locator("[name=features]").evaluate_all("boxes => boxes.forEach(box => box.checked = true)")
    page.get_by_label("The lean way").check()
    for field, value in {"pay": "0.70", "fee": "30", "currency": "USD"}.items():
        page.locator(f"[name={field}]").fill(value)
    page.wait_for_timeout(SETTLING_MS * 2)
    page.get_by_role("heading", name="Pay and budget").evaluate(
        "heading => heading.parentNode.scrollIntoView()"
    )
    keep(page, "price")


def find_sentences(page: Page, *verbs: str) -> None:
    page.goto("/")
    page.locator("textarea").fill("\n".join(verbs))
    press(page, "Find sentences")
    press(page, "See the result")


def publish_and_answer(page: Page, name: str, way: str, start: str) -> None:
    press(page, "Choose features and see the price")
    page.locator("[name=name]").fill(name)
    for feature in FEATURES.split():
        page.locator(f"[name=features][value={feature}]").check()
    page.get_by_label(way).check()
    page.get_by_label("First ask whether").uncheck()
    page.get_by_label("Only our own people").check()
    press(page, "Continue")
    press(page, "Publish")
    page.goto(page.locator("input[value*='/join/']").input_value())
    page.set_viewport_size(PHONE)
    page.get_by_role("button", name=start).click()
    page.locator("#sentence mark").wait_for()
    keep(page, name, whole=True)
    page.set_viewport_size(DESKTOP)


def dictionary(page: Page) -> None:
    price(page)
    find_sentences(page, "praise", "scold", "rescue", "betray", "comfort", "frighten")
    keep(page, "verbs")
    publish_and_answer(page, "worker", "The lean way", "Start")
    find_sentences(page, "褒める")
    publish_and_answer(page, "worker-ja", "The paper's way", "はじめる")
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
    page.locator("textarea").fill("The mother praised her daughter. The boy did not kick the dog.")
    press(page, "Show the changes")
    keep(page, "apply")


def tales(page: Page, site: str) -> None:
    page.goto("/motifs/")
    press(page, "The girl in the ashes")
    desk = page.url
    for _ in range(3):
        page.wait_for_timeout(SETTLING_MS)
        page.keyboard.press("a")
    page.wait_for_timeout(SETTLING_MS)
    keep(page, "desk")
    samples = map(json.loads, (ROOT / "motifs/samples/tales.jsonl").read_text("utf-8").splitlines()[:4])
    book = "\n\n\n".join(f"{n}. {tale['title']}\n\n{tale['text']}" for n, tale in enumerate(samples, 1))
    upload(page, "/motifs/tales/add/", "book.txt", book.encode())
    page.get_by_label("Split books into tales").check()
    page.locator("button[value=upload]").click()
    keep(page, "book")
    keep(page, "printed-index", "/motifs/printed-index/")
    page.context.add_cookies([{"name": "django_language", "value": "ja", "url": site}])
    keep(page, "desk-ja", desk)
    keep(page, "start-ja", "/")


def both_jobs(page: Page) -> None:
    """Put the worker's screen beside the desk, for the README."""
    pictures = (b64encode((IMAGES / f"{name}.png").read_bytes()).decode() for name in ("worker", "desk"))
    tags = "".join(f'<img height="760" src="data:image/png;base64,{each}">' for each in pictures)
    page.set_content(
        f'<body style="margin:0;display:flex;justify-content:space-between;background:#999">{tags}'
    )
    keep(page, "kataribe")


def main(installation: Installation) -> None:
    installation.env |= NO_MODELS
    server = installation.serve("--demo", command="start")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(base_url=server.url, viewport=DESKTOP)
        page.goto(server.setup_link)
        for field in page.locator("main input:visible").all():
            field.fill("demo-researcher")
        press(page, "Create and sign in")
        dictionary(page)
        for name, path in {"people": "/account/people/", "token": "/account/", "jobs": "/jobs/"}.items():
            keep(page, name, path)
        tales(page, server.url)
        both_jobs(browser.new_page(viewport=ViewportSize(width=1480, height=760)))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        demo = Installation(Path(folder))
        try:
            main(demo)
        finally:
            demo.stop()
