"""The manual's commands run, and its links lead somewhere."""

import re
import shlex
from pathlib import Path

import polib
import pytest
from django.core.management import get_commands, load_command_class

from tests.support.app import FRAMES, answers_csv, parse_csv

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]


def test_the_readmes_commands_make_a_dictionary(empty_installation):
    folder = empty_installation.folder
    (folder / "frames.csv").write_text(FRAMES)
    for line in re.findall(r"^kataribe (.*)", PAGES[0].read_text(), re.MULTILINE):
        empty_installation.run(*shlex.split(line, comments=True))
        if "tasks.csv" in line:
            tasks = parse_csv((folder / "tasks.csv").read_bytes())
            (folder / "answers.csv").write_text(answers_csv((row["task"], "a", "increase") for row in tasks))
    assert len(parse_csv((folder / "acf.csv").read_bytes())) == 8


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_command_and_option_shown_exists(page):
    for name, rest in re.findall(r"(?:^|`)kataribe ([a-z_]+)([^`\n#]*)", page.read_text(), re.MULTILINE):
        usage = load_command_class(get_commands()[name], name).create_parser("kataribe", name).format_help()
        assert [option for option in re.findall(r"--[a-z-]+", rest) if option not in usage] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_link_leads_to_a_file(page):
    targets = re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text())
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_the_list_of_commands_is_whole():
    ours = {name for name, app in get_commands().items() if not app.startswith(("django", "axes"))}
    listed = set(re.findall(r"`([a-z_]+)[ `]", (ROOT / "docs" / "commands.md").read_text()))
    assert ours - listed == {"makemessages"}


def test_the_japanese_catalogue_is_translated_with_the_same_placeholders():
    catalogue = polib.pofile(str(ROOT / "locale" / "ja" / "LC_MESSAGES" / "django.po"))
    assert catalogue.percent_translated() == 100
    for entry in catalogue:
        texts = (entry.msgid_plural or entry.msgid, entry.msgstr or entry.msgstr_plural[0])
        english, japanese = (set(re.findall(r"\{[^{}]*\}|%\(\w+\)s", text)) for text in texts)
        assert japanese == english, entry.msgid
