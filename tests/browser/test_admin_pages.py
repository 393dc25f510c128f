from playwright.sync_api import expect

from tests.browser.looking import faults

JOB_IN_A_LANE_WITH_NO_WORKER = """
    INSERT INTO core_job (id, lane, role, kind, arguments, title, key, routine, state, attempt,
        step, done, total, message, link, created)
    VALUES (900, 'none', 'admin', '', '{}', 'Import frames', '', 0, 'queued', 0, '', 0, 0, '{}', '',
        '2026-07-01 20:00:00')
"""


def test_pages_follow_the_reader_and_the_server(installation, new_page):
    server, page = installation.serve(), new_page(timezone_id="Asia/Tokyo")
    page.goto(server.setup_link)
    page.fill("[name=username]", "admin")
    for field in ("password1", "password2"):
        page.fill(f"[name={field}]", "a long phrase")
    page.keyboard.press("Enter")
    page.wait_for_url(server.url + "/")

    installation.query(JOB_IN_A_LANE_WITH_NO_WORKER)
    page.goto(server.url + "/jobs/")
    expect(page.locator("#jobs")).to_contain_text("2026-07-02 05:00 JST")
    page.get_by_role("link", name="Import frames").click()
    cancel = page.get_by_role("button", name="Cancel the job")
    cancel.focus()
    installation.query("UPDATE core_job SET step = 'Reading'")
    expect(page.locator("#job")).to_contain_text("Reading…")
    expect(cancel).to_be_focused()
    installation.query("""UPDATE core_job SET state = 'done', message = '{"en": "All read."}'""")
    expect(page.locator("#job")).to_contain_text("All read.")

    page.goto(server.url + "/account/")
    page.fill("[name=name]", "script")
    page.keyboard.press("Enter")
    expect(page.locator("#secret")).to_be_visible()
    page.reload()
    expect(page.get_by_role("button", name="Revoke")).to_have_count(1)

    page.goto(server.url + "/account/people/")
    page.fill("[name=username]", "ADMIN")
    page.keyboard.press("Enter")
    expect(page.locator("main")).to_contain_text("has an account already")
    page.get_by_role("button", name="日本語").click()
    expect(page.locator("html")).to_have_attribute("lang", "ja")
    expect(page.locator("main [name=username]")).to_have_value("ADMIN")
    page.fill("main [name=username]", "ann")
    page.keyboard.press("Enter")
    page.get_by_role("link", name="ann", exact=True).click()
    page.wait_for_url("**/people/2/")
    assert faults(page, "person") == []
