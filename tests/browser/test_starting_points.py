"""From a list of verbs, or from plain text, to a priced campaign in a new installation."""

import re

import pytest
from playwright.sync_api import expect

from annotation import lexicon
from annotation.language import pipelines
from tests.browser.test_main_job import first_admin, run_job

TALE = "The wolf was killed by the hunter. The girl poured\nmilk into the cup.\n\nThe farmer sold a cow.\n"


def publish(admin, sentences):
    admin.get_by_label("Name").fill("Joy")
    admin.get_by_label("joy", exact=True).check()
    expect(admin.locator("#estimate")).to_contain_text(re.compile(rf"Sentences: {sentences}\b"))
    admin.get_by_label("Pay per visit").fill("100")
    admin.get_by_role("button", name="Continue").click()
    expect(admin.locator("dt:text('Cost, with fees') + dd")).to_have_text(re.compile(r"[1-9][\d,]*00"))
    admin.get_by_role("button", name="Publish").click()
    expect(admin.get_by_label("Link for workers")).to_be_visible()


def test_from_pasted_verbs_to_a_priced_campaign(installation, new_page):
    verbs = list(dict.fromkeys(sense.verb for sense in lexicon.senses("ja")))[100:299]
    written = sum(len(lexicon.senses("ja", verb)) for verb in verbs)
    admin = first_admin(installation.serve(), new_page())
    admin.get_by_label("Verbs", exact=True).fill("\n".join([*verbs, "ぽよぽよする"]))
    run_job(admin, "Find sentences")
    expect(admin.get_by_text(f"Sentences: {written} · Verbs with no sentence: 1")).to_be_visible()

    admin.get_by_label("Subject (ガ)").fill("猫")
    admin.get_by_role("button", name="Add", exact=True).click()
    expect(admin.get_by_role("cell", name="猫がぽよぽよする")).to_be_visible()
    admin.locator("button[name=excluded]").first.click()
    expect(admin.get_by_text("Excluded:")).to_be_visible()
    admin.get_by_role("link", name="Choose features and see the price").click()
    publish(admin, written)


def test_from_plain_text_to_a_priced_campaign(installation, new_page):
    if not pipelines.is_installed("en"):
        pytest.skip("en_core_web_sm is not installed")
    admin = first_admin(installation.serve(), new_page())
    admin.get_by_role("link", name="Import frames").click()
    admin.get_by_label("Corpus or frame files").set_input_files(installation.file(TALE, ".txt"))
    run_job(admin, "Import")
    admin.get_by_role("link", name="Generate sentences").click()
    run_job(admin, "Generate")

    expect(admin.get_by_text("The farmer sells a cow.")).to_be_visible()
    admin.get_by_label("The hunter kills the wolf.").check()
    admin.get_by_label("The girl pours milk into the cup.").check()
    admin.get_by_role("button", name="New campaign with the ticked sentences").click()
    publish(admin, 2)
