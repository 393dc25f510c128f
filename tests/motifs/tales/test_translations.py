"""Translations in any language, on the tale's page."""

import json
import re

import pytest

from motifs.models import Tale
from tests.motifs.helpers import BEAR, add_tales, tale


def address(heading=""):
    return f"/motifs/tales/{tale('x').pk}/translation/?heading={heading}"


def opened(reviewer, heading):
    form = reviewer.get(address(heading)).context["form"]
    return {**form.initial, "opened": json.dumps(form.fields["opened"].initial)}


def test_a_translation_is_added_once_shown_and_removed(indexed, first):
    add_tales(indexed, {"id": "x", "text": "Зов-зовнуси.", "language": "ddo", "shelf": "7"})
    Tale.objects.update(problem="Unreadable")
    for _ in range(2):
        assert first.post(address(), {"language": "Deutsch", "text": "Es\r\n<war>."}).status_code == 302
    assert (tale("x").metadata, tale("x").problem) == ({"shelf": "7", "translation (de)": "Es\n<war>."}, "")
    assert "already has" in first.post(address(), {"language": "de", "text": "Anders."}).text
    assert "not a known language" in first.post(address(), {"language": "Elvish", "text": "A."}).text
    assert "required" in first.post(address(), {"language": "fr", "text": " "}).text
    first.post(address(), {"language": "English", "text": BEAR})
    assert tale("x").translation == BEAR
    assert first.get(tale("x").get_absolute_url()).text.count("&lt;war&gt;") == 1
    for heading in ("translation (de)", "translation", "shelf"):
        first.post(address(heading), opened(first, heading) | {"remove": ""})
    assert (tale("x").metadata, tale("x").translation) == ({"shelf": "7"}, "")


def test_a_stale_form_loses_no_translation(indexed, first, second):
    add_tales(indexed, {"id": "x", "text": "Зов-зовнуси.", "German translation": "Es war."})
    heading = "German translation"
    stale = opened(second, heading)
    first.post(address(heading), opened(first, heading) | {"text": "Es war einmal."})
    for change in ({"text": "Einst."}, {"remove": ""}):
        assert "Someone else changed" in second.post(address(heading), stale | change).text
    second.post(address(heading), stale | {"language": "gsw"})
    assert tale("x").metadata == {"translation (gsw)": "Es war einmal."}


@pytest.mark.parametrize(("language", "tag"), [("ava", "av"), ("ddo", "ddo"), ("Old Frisian (?)", "")])
def test_every_page_marks_a_text_with_a_valid_language_tag(indexed, first, language, tag):
    add_tales(indexed, {"id": "x", "text": "Зов-зовнуси.", "language": language, "translation (kat)": "იყო."})
    desk = tale("x").get_absolute_url()
    for page in desk, f"{desk}read/", "/motifs/printed-index/?format=html&texts=on":
        tags = re.findall(r' lang="([^"]*)"', first.get(page).getvalue().decode())
        assert set(tags) - {"en", "ja"} == {tag, "ka"}, page
