"""The manual is short, its commands run, its labels are on the pages, and its links lead somewhere."""

import re
import shlex
import shutil
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

import polib
import pytest
from django.core.management import get_commands, load_command_class

from kataribe.core.models import Job, User
from tests.annotation.anaphora.samples import jwsc
from tests.motifs.helpers import BEAR, INDEX, ROPE, jsonl
from tests.support.app import FRAMES, answers_csv
from tests.support.processes import eventually

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
CHANGELOG = ROOT / "CHANGELOG.md"
# These have no task that a picture could show.
REFERENCE = {"README.md", "architecture.md", "commands.md", "figures.md", "methods.md", "python.md"}
# These need a process, or a data folder, of their own.
OPERATIONS = set(
    "axes_reset backup changepassword check migrate restore serve setup_link start worker".split()
)
PARSING = {"apply_dictionary", "evaluate_anaphora", "resolve_anaphora"}
# What the manual's readers bring, by the name that it gives each file.
INPUTS = {
    "frames.csv": FRAMES,
    "tale.txt": "母は娘を褒めた。父は鍋を燻した。",
    "problems.txt": jwsc(answers=False),
    "labelled.txt": jwsc(),
    "index.txt": INDEX,
    "tales.jsonl": jsonl({"id": "rope", "text": ROPE, "motifs": ["F51"]}, {"id": "bear", "text": BEAR}),
}
STAND_INS = {"R": "1", "NAME": "c"}
FILES = {
    "backup": "kept.zip",
    "evaluate_anaphora": "labelled.txt",
}  # What FILE stands for; otherwise a table.


def add_a_user_and_a_job_in_each_lane():
    User.objects.create_user("c")
    for lane in Job.Lane.values:
        Job.objects.create(kind="learn_from_decisions", lane=lane)


def shown(page):
    """The commands in its code blocks and code spans, in order."""
    lines = re.findall(r"(?:^(?:\S+=\S+ )*|`)kataribe ([a-z_]+[^`\n]*)", page.read_text(), re.MULTILINE)
    commands = [shlex.split(line, comments=True) for line in lines]
    names = (STAND_INS | {"FILE": FILES.get(command[0], "table.csv")} for command in commands)
    return [
        tuple(own.get(word, word) for word in command) for command, own in zip(commands, names, strict=True)
    ]


def guides():
    return [page for page in PAGES[1:] if any(command[0] not in OPERATIONS for command in shown(page))]


def bring_inputs(folder):
    for name, content in INPUTS.items():
        (folder / name).write_text(content)
    shutil.make_archive(folder / "corpus", "gztar", folder, "frames.csv")


def follow(site, commands):
    """A campaign gets its answers as soon as it is made."""
    for name, *rest in commands:
        site.run(name, *rest)
        if "-o" in rest:
            assert (site.folder / rest[rest.index("-o") + 1]).stat().st_size
        if name == "create_campaign" and "--price" not in rest:
            answer(site, rest[0], store=not any(command[0] == "import_answers" for command in commands))


def answer(site, campaign, store=True):
    for _ in range(2):  # Screening first, if there is any.
        tasks = [row for row in site.table("export_tasks", campaign) if row["wanted"] != "0"]
        rows = [
            (row["task"], worker, "increase" if row["word"] else "yes")
            for row in tasks
            for worker in "abcdefghij"
        ]
        (site.folder / "answers.csv").write_text(answers_csv(rows))
        if not (store and rows):
            return
        site.run("import_answers", campaign, "answers.csv")


def test_the_readmes_commands_make_a_dictionary(empty_installation):
    bring_inputs(empty_installation.folder)
    follow(empty_installation, [command for command in shown(PAGES[0]) if command != ("start",)])
    assert len((empty_installation.folder / "acf.csv").read_bytes().splitlines()) == 1 + 8


@pytest.mark.parametrize("page", guides(), ids=lambda page: page.name)
def test_a_guides_commands_run(page, app, monkeypatch):
    commands = [command for command in shown(page) if command[0] not in OPERATIONS]
    if not find_spec("ja_ginza") and any(command[0] in PARSING for command in commands):
        pytest.skip("the ginza extra is not installed")
    monkeypatch.chdir(app.folder)
    monkeypatch.setenv("KATARIBE_ATU_URL", (app.folder / "no-catalogue").as_uri())
    monkeypatch.setenv("KATARIBE_TMI_URL", (app.folder / "no-index").as_uri())
    for kind in ("ENGLISH", "MULTILINGUAL"):
        monkeypatch.setenv(f"KATARIBE_{kind}_MODEL", "none")
    bring_inputs(app.folder)
    app.sentences()
    app.publish()
    answer(app, "c")
    follow(app, [("aggregate",), ("export_dictionary", "-o", "table.csv"), ("import_tmi", "index.txt")])
    follow(app, commands)


def test_the_commands_for_running_an_installation_run(demo_installation):
    installation = demo_installation
    found = (command for page in PAGES for command in shown(page) if command[0] in OPERATIONS)
    commands = dict.fromkeys(tuple(re.sub(r".*\.zip", "a.zip", word) for word in each) for each in found)
    installation.call(add_a_user_and_a_job_in_each_lane)
    for number, (name, *rest) in enumerate(commands):
        if name in ("serve", "start"):
            assert installation.serve(*rest, command=name).call("GET", "/login/").status_code == 200
        elif name == "worker":
            installation.query("UPDATE core_job SET state = 'queued', dispatched = NULL")
            installation.start(name, *rest)
            eventually(lambda: installation.query("SELECT 1 FROM core_job WHERE state = 'done'"))
        elif name == "restore":
            installation.machine(f"new{number}").run(name, installation.folder / rest[0], *rest[1:])
        elif name == "changepassword" and sys.platform == "win32":
            continue  # Windows reads a password from the console only.
        elif name == "changepassword":  # With no terminal, it reads the password from its input.
            typing = {"input": b"a long phrase\n" * 2, "start_new_session": True, "capture_output": True}
            subprocess.run([*installation.command, name, *rest], env=installation.env, check=True, **typing)
        else:
            installation.run(name, *rest)
        installation.stop()


def test_every_option_in_the_list_of_commands_exists():
    for name, rest in re.findall(r"`([a-z_]+) ([^`]*)`", (ROOT / "docs" / "commands.md").read_text()):
        if name in get_commands():
            usage = load_command_class(get_commands()[name], name).create_parser("", name).format_help()
            assert [option for option in re.findall(r"--[a-z-]+", rest) if option not in usage] == []


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", [*PAGES, CHANGELOG], ids=lambda page: page.name)
def test_every_link_leads_to_a_file_and_its_heading(page):
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text()):
        target = page.parent / path if path else page
        assert target.exists(), path
        assert not anchor or anchor in anchors(target), (path, anchor)


def test_every_page_and_picture_is_linked():
    text = "".join(page.read_text() for page in PAGES)
    files = (path for path in (ROOT / "docs").rglob("*") if path.is_file())
    assert [path.name for path in files if f"{path.name})" not in text] == []


def test_the_manual_is_short():
    words = {page.name: len(page.read_text().split()) for page in [*PAGES, CHANGELOG]}
    assert sum(words.values()) <= 18_000
    assert words["figures.md"] <= 1_800


def test_each_guide_opens_with_numbered_steps_and_a_picture():
    openings = {page.name: page.read_text().split("\n## ")[0] for page in PAGES if page.name not in REFERENCE}
    del openings["quickstart.ja.md"]  # It has two tasks, each under its own heading.
    assert [name for name, text in openings.items() if not ("\n1. " in text and "\n![" in text)] == []


def test_the_labels_in_the_steps_are_those_of_the_pages():
    catalogue = polib.pofile(str(ROOT / "locale" / "ja" / "LC_MESSAGES" / "django.po"))
    known = {text for entry in catalogue for text in (entry.msgid, entry.msgstr)}
    steps = re.findall(r"^\d\. .*(?:\n   .*)*", "".join(page.read_text() for page in PAGES), re.MULTILINE)
    bold = re.findall(r"\*\*(.+?)\*\*", " ".join(" ".join(steps).split()))
    assert {label for path in bold for label in path.split(" → ")} - known == set()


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


def test_no_template_has_a_line_over_200_characters():
    templates = [path for path in (ROOT / "templates").rglob("*") if path.is_file()]
    assert [path.name for path in templates if re.search(".{201}", path.read_text("utf-8"))] == []
