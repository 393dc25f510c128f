"""The read-only role. `tests/core/routes.toml` has what it is refused."""

import re
from html import unescape

from motifs.questions.forms import QUESTIONS
from tests.motifs.helpers import API, add_tales, tale


def test_a_reader_can_use_every_link_and_form_and_meets_no_restricted_tale(archive, reader):
    add_tales(
        archive,
        {
            "id": "x",
            "text": "A hush.",
            "collection": "Hush",
            "hushed by": "her",
            "restricted": "yes",
            "types": "2",
        },
    )
    waiting, seen = ["/", "/motifs/questions/counts/?by=place", "/motifs/index/D672/"], set()
    while waiting:
        if (address := waiting.pop()) in seen:
            continue
        seen.add(address)
        page = reader.get(address, follow=True)
        content = page.getvalue().decode()
        assert page.status_code == 200 and not re.search("hush", content, re.I), address
        posts = re.findall(r'<form[^>]*method="post"[^>]*>', content)
        assert address.startswith("/account/") or all(
            re.search("/logout/|/language/", form) for form in posts
        )
        waiting += [
            unescape(link) for link in re.findall(r'<a [^>]*href="(/[^"]*)"', content) if "all_of" not in link
        ]
    assert {
        f"/motifs/tales/{tale('1').pk}/?labels",
        "/motifs/types/ATU%20313/",
        "/motifs/export/tales.csv",
    } <= seen
    assert not tale("1").blindings.exists()


def test_restricted_tales_are_in_no_reply_or_count_for_a_reader(archive, reader, first):
    secret = tale("3").pk
    for address in f"/motifs/tales/{secret}/", f"/motifs/tales/{secret}/read/", f"{API}tales/{secret}/":
        assert (reader.get(address).status_code, first.get(address).status_code) == (404, 200)
    for path in (
        "tales/",
        "export/tales/csv/",
        "export/labels/xml/",
        "questions/tales/",
        "questions/tales/csv/",
    ):
        assert [b"Hush" in each.get(API + path).getvalue() for each in (reader, first)] == [False, True]
    assert {reader.read(f"questions/{question}/")["summary"]["tales"] for question in QUESTIONS} == {4}
    children = reader.get("/motifs/index/D670/").context["children"]
    assert [(child["code"], child["tales"]) for child in children] == [("D671", 0), ("D672", 2)]
    assert reader.get("/motifs/?show=all&motif=D672", follow=True).context["page"].paginator.count == 2


def test_a_reader_downloads_no_rejections_or_suggestions(archive, reader):
    for table in "decisions", "suggestions", "type-suggestions":
        assert reader.get(f"/motifs/export/{table}.csv").status_code == 403
        assert reader.get(f"{API}export/{table}/csv/").status_code == 403
