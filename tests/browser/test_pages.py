"""Every admin page of the demo. Set KATARIBE_SCREENSHOTS to a folder to keep pictures of them."""

import os
from pathlib import Path

PAGES = """
/ /frames/ /sentences/ /sentences/generate/ /sentences/new/ /sentences/1/edit/ /features/ /features/new/
/campaigns/ /campaigns/new/ /campaigns/1/ /campaigns/2/ /campaigns/2/quota/
/campaigns/2/add/ /campaigns/2/import/ /campaigns/1/sentences/ /dictionary/ /dictionary/2/
/dictionary/2/quality/ /jobs/ /jobs/{job}/ /account/ /account/password/
/account/people/ /account/audit/ /assigned/ /features/known/ /features/known/new/ /campaigns/2/recruiting/
/campaigns/2/workers/ /campaigns/1/workers/1/
/campaigns/1/review/ /campaigns/2/quality/ /campaigns/2/payments/ /campaigns/2/platform/
""".split()


def test_every_page_opens_and_fits_a_phone(installation, new_page):
    server = installation.serve("--demo", command="start")
    page = new_page()
    page.goto(server.setup_link)
    for field in page.locator("main input:visible").all():
        field.fill("demo-researcher")
    page.get_by_role("button", name="Create and sign in").click()
    job = page.request.post(
        f"{server.url}/dictionary/",
        form={
            "method": "glad",
            "csrfmiddlewaretoken": page.locator("[name=csrfmiddlewaretoken]").first.input_value(),
        },
    )
    for path in PAGES:
        path = path.format(job=job.url.split("/")[-2])
        assert page.goto(server.url + path).status == 200, path
        assert "simulated answers" in page.locator(".simulated").inner_text()
        for width in (1280, 360):
            page.set_viewport_size({"width": width, "height": 800})
            assert page.evaluate("document.documentElement.scrollWidth") == width, path
            if folder := os.environ.get("KATARIBE_SCREENSHOTS"):
                page.screenshot(
                    path=Path(folder, f"{width}{path.replace('/', '-')}.png"),
                    full_page=True,
                    clip={"x": 0, "y": 0, "width": width, "height": 1300},
                )
