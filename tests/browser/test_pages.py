"""Every page in the URL table is accessible and fits its screen.

Each page is seen once, in turn in one of the eight looks. Set KATARIBE_SCREENSHOTS to a folder to see each in
all of them, in an empty installation too, and to keep the pictures.
"""

from importlib.util import find_spec
from itertools import cycle, product

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client

from annotation import features
from annotation.frames import generation
from annotation.models import Entry
from crowd.models import Campaign
from kataribe.core.accounts import users
from kataribe.core.models import Job, User
from motifs.index import storing
from tests.browser.looking import PICTURES, faults
from tests.core.test_routes import routes
from tests.support.app import FRAMES
from tests.support.processes import eventually

LANGUAGES = ["ja", "en"]
SCREENS = list(product([360, 1280], ["light", "dark"]))
# Where 1 for every argument finds nothing, or not the fullest page. `stock` makes the others.
ADDRESSES = {
    "edit_feature": "/features/hunger/edit/",
    "estimate": None,  # A part of new_campaign.
    "export_prolific_list": None,  # A download.
    "motifs_local_delete": "/motifs/index/K1021.901/delete/",
    "motifs_local_edit": "/motifs/index/K1021.901/edit/",
    "motifs_printed": None,  # A download.
    "motifs_type": "/motifs/types/510A/",
    "motifs_motif": "/motifs/index/K1021/",
    "platform_results": "/campaigns/1/platform/codes/",
    "release_difference": "/dictionary/2/difference/",
    "setup": None,  # Seen on signing up.
}
# Rows repeat, and axe's time grows with them.
_REPEATS = "tbody tr:nth-child(n+7), tbody:nth-of-type(n+4), .case:nth-of-type(n+3)"


def stock():
    """Adds what the demo lacks, and returns the addresses of its pages."""
    wording = {"name": "hunger", "question": "{word}?", "explanation": "x", "increase": "+", "decrease": "-"}
    features.save("hunger", "other", {"en": wording, "ja": wording})
    storing.save_local("K1021.901", "A local motif.")
    admin = Client(headers={"Host": "localhost"})
    admin.force_login(User.objects.get())
    upload = SimpleUploadedFile("a.csv", b"task,worker,label\n" + b"1,somebody,yes\n" * 10_000)
    book = SimpleUploadedFile(
        "a.txt", b"1. The Fox\n\nA fox ran far into the dark wood.\n\n2. The Owl\n\n" * 2
    )
    generation.generate(verbs=["褒める", "ぽよぽよする"])
    entry = Entry.objects.filter(release__number=1).last()
    found = {
        "held_import": admin.post("/campaigns/1/import/", {"upload": upload}).url,
        "motifs_book": admin.post("/motifs/tales/add/", {"upload": book, "split": "on"}).url,
        "job": Job.objects.filter(routine=False).first().get_absolute_url(),
        "join": f"/join/{Campaign.objects.get(pk=1).invite}/",
        "release_event": f"/dictionary/1/events/{entry.argument.sentence_id}/",
        "welcome": "/" + users.password_link(User.objects.create_user("invited")).split("/", 3)[3],
        "apply_result": None,
        "apply_missing": None,
    }
    if find_spec("ja_ginza"):
        text = SimpleUploadedFile("a.txt", "母は娘を褒めた。父は肉を燻した。".encode())
        job = admin.post("/api/v1/use/apply-file/", {"file": text}).json()["id"]
        found |= {"apply_result": f"/use/results/{job}/", "apply_missing": f"/use/results/{job}/missing/"}
    return found


@pytest.fixture
def site(demo_installation):
    pytest.importorskip("axe_playwright_python")
    return demo_installation


class Tour:
    def __init__(self, page, server, state):
        self.page, self.url, self.state, self.faults = page, server.url, state, []
        self.turns = cycle(product(SCREENS, LANGUAGES))
        self.see("login-early", "/login/")
        self.see("setup", "/" + server.setup_link.split("/", 3)[3])
        for field in page.locator("main input:visible").all():
            field.fill("demo-researcher")
        page.locator("main button").click()
        page.wait_for_url(self.url + "/")

    def see(self, name, path):
        screen, language = next(self.turns)
        for each in LANGUAGES if PICTURES else [language]:
            self.page.context.add_cookies([{"name": "django_language", "value": each, "url": self.url}])
            self.page.goto(self.url + path)
            self.page.eval_on_selector_all(_REPEATS, "rows => rows.forEach(row => row.remove())")
            for width, scheme in SCREENS if PICTURES else [screen]:
                self.page.set_viewport_size({"width": width, "height": 800})
                self.page.emulate_media(color_scheme=scheme)
                self.faults += faults(self.page, f"{self.state}-{each}-{width}-{scheme}-{name}")

    def see_all(self, addresses):
        """Returns the pages that it could not open."""
        missed = []
        for name, usual in routes():
            path = addresses.get(name, usual)
            if path is None or name.startswith("api:") or usual.endswith((".csv", ".zip")):
                continue
            reply = self.page.request.get(self.url + path, max_redirects=int(name == "welcome"))
            if reply.status not in (200, 302, 405):
                missed.append(f"{name}: {path} gives {reply.status}, so it needs an entry in ADDRESSES")
            elif reply.status == 200 and "html" in reply.headers["content-type"]:
                self.see(name, path)
        return missed


def test_every_page_of_the_demo(site, new_page):
    tour = Tour(new_page(), site.serve("--demo", command="start"), "demo")
    assert tour.page.locator(".simulated").is_visible()
    site.home /= "demo"
    site.env["KATARIBE_HOME"] = str(site.home)
    stocked = site.call(stock)
    eventually(lambda: not site.query("SELECT 1 FROM core_job WHERE state != 'done' AND NOT routine"))
    missed = tour.see_all(ADDRESSES | stocked)
    tour.see("not-found", "/nowhere/")
    tour.see("unknown-link", "/join/nowhere/")
    assert not missed + tour.faults, "\n".join(missed + tour.faults)


if PICTURES:

    def test_every_page_with_nothing_in_it(site, new_page):
        tour = Tour(new_page(), site.serve(), "empty")
        tour.see_all(ADDRESSES)
        site.sentences(FRAMES)
        site.publish(trusted=False)
        tour.see_all({name: None for name, path in routes() if not path.startswith("/campaigns/1/")})
        assert not tour.faults, "\n".join(tour.faults)
