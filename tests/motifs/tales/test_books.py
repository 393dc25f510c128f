import json

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import CommandError
from hypothesis import given
from hypothesis import strategies as st

from kataribe.core.models import HeldImport
from kataribe.core.sources import Source
from motifs.books import proposal, splitting
from motifs.models import Tale
from motifs.tales import reading
from tests.motifs.helpers import SEEDED, docx
from tests.motifs.tales.books import NOTE, PREFACE, TALES, as_pdf, as_text, as_word, printed, set_paragraph

TEXTS = [" ".join(paragraphs) for paragraphs in TALES.values()]
NUMBERED = as_text(lambda number, title: f"{number}. {title}")
STYLES = (
    '<w:style w:styleId="1"><w:name w:val="heading 1"/><w:pPr><w:outlineLvl w:val="0"/></w:pPr></w:style>'
    '<w:style w:styleId="Own"><w:basedOn w:val="1"/></w:style>'
    '<w:style w:styleId="Strong"><w:rPr><w:b/></w:rPr></w:style>'
)


def split(content, suffix=".txt"):
    data = content if isinstance(content, bytes) else content.encode()
    return list(reading.read(Source.from_bytes(f"book{suffix}", data), split=True))


def texts(tales):
    return [" ".join(tale.text.split()) for tale in tales]


@pytest.mark.parametrize("gap", [1, 3])
@pytest.mark.parametrize(
    "heading",
    [
        "{n}. {title}",
        "{roman}\n\n{capitals}",
        "{capitals}",
        "{title}",
        "## {title}",
        "No. {n}",
        "{title}\n-----",
    ],
)
def test_a_text_splits_at_its_titles_without_front_matter_and_notes(heading, gap):
    book = as_text(
        lambda n, title: heading.format(n=n, roman="I" * n, title=title, capitals=title.upper()), gap
    )
    found = split(book)
    assert texts(found) == TEXTS
    assert found[1].title.lower() == ("no. 2" if heading == "No. {n}" else "the bear's tail")


@pytest.mark.parametrize(
    "heading",
    ["第{n}話　{title}", "{n}　{title}", "【{title}】", "\n{title}", "{title}［＃「{title}」は中見出し］"],
)
def test_japanese_titles(heading):
    body = "　むかし、山の奥に狐が住んでいた。毎晩里へ下りてきた。\n「だれだ」\nと爺さまが言った。"
    book = "".join(
        f"{heading.format(n=n, title=title)}\n{body}\n"
        for n, title in [("九", "狐"), ("十", "笠地蔵"), ("十一", "三枚のお札")]
    )
    found = split(f"昔話集\n{book}\n底本：「昔話集」\n")
    assert [tale.text for tale in found] == [body] * 3
    assert "笠地蔵" in found[1].title


def test_sections_hold_tales_but_chapters_are_none():
    first, second, third = (
        f"{title.upper()}\n\nI\n\n{text}\n\nII\n\n{NOTE}" for title, text in zip(TALES, TEXTS, strict=True)
    )
    found = split("\n\n\n".join(["PART I", first, second, "PART II", third]))
    assert texts(found) == [f"I {text} II {NOTE}" for text in TEXTS]


def test_numbered_paragraphs_and_marked_pages():
    found = split(f"[Pg 7]1. {TEXTS[1]}\n2. {TEXTS[2].replace('One day', '[Pg 8] One day')}")
    assert [(tale.identifier, tale.pages, tale.text) for tale in found] == [
        ("book-1", "7", TEXTS[1]),
        ("book-2", "7–8", TEXTS[2]),
    ]


@pytest.mark.parametrize(
    "setting",
    [
        {"paragraph": '<w:pStyle w:val="1"/>'},
        {"paragraph": '<w:pStyle w:val="Own"/>'},
        {"paragraph": '<w:jc w:val="center"/>'},
        {"run": "<w:b/>"},
        {"run": '<w:rStyle w:val="Strong"/>'},
    ],
)
def test_word_splits_at_headings_or_at_titles_that_only_look_like_them(setting):
    found = split(as_word(lambda title: set_paragraph(title, **setting), styles=STYLES), ".docx")
    assert ([tale.title for tale in found], texts(found)) == (list(TALES), TEXTS)


def test_word_gives_each_tale_its_own_footnotes_and_pages():
    marks = ["", '<w:lastRenderedPageBreak/><w:footnoteReference w:id="5"/>', ""]
    body = "".join(
        set_paragraph(title, run="<w:b/>") + set_paragraph(text, more=mark)
        for title, text, mark in zip(TALES, TEXTS, marks, strict=True)
    )
    notes = f'<w:footnote w:id="5">{set_paragraph(NOTE)}</w:footnote>'
    found = split(docx(body + '<w:sectPr><w:pgNumType w:start="9"/></w:sectPr>', footnotes=notes), ".docx")
    assert [(tale.pages, tale.metadata) for tale in found] == [
        ("9", {}),
        ("9–10", {"footnotes": f"1. {NOTE}"}),
        ("10", {}),
    ]


@pytest.mark.parametrize("outlined", [True, False])
def test_a_pdf_loses_its_running_heads_and_hyphens_and_keeps_its_page_numbers(outlined):
    pages = printed(title_size=10 if outlined else 14)
    outline = [(page[1][0], at) for at, page in enumerate(pages) if page[1][0] in TALES]
    assert "wonder-" in str(pages)
    found = split(as_pdf(pages, outline if outlined else ()), ".pdf")
    assert ([tale.title for tale in found], texts(found)) == (list(TALES), TEXTS)
    assert found[1].text == "\n\n".join(TALES["The Bear's Tail"])
    assert [tale.pages for tale in found] == ["11–13", "14–15", "16–17"]


def test_a_scan_is_refused_with_advice(app):
    with pytest.raises(CommandError, match="no text layer"):
        app.run("import_tales", app.file(as_pdf([[], []]), ".pdf"), "--split")


@SEEDED
@given(
    st.lists(
        st.sampled_from(
            ["", "", "I", "2. A Fox", "NOTES", "PREFACE", "THE OWL", "[Pg 3]", "\f", "# A", *TEXTS]
        )
    )
)
def test_the_parts_always_cover_the_text_and_only_headings_stand_outside_their_bodies(lines):
    book = splitting.read(Source.from_bytes("book.txt", "\n".join([NOTE, *lines]).encode()))
    parts = proposal.propose(book)
    assert splitting.parts_from([vars(part) for part in parts], len(book.text), "") == parts
    assert all(len(book.text[part.start : part.body].strip()) < 30 for part in parts)


def test_the_command_says_what_it_left_out_and_can_be_repeated(app):
    gutenberg = (
        f"A licence.\n\n*** START OF THE BOOK ***\n\n{NUMBERED}\n\n*** END OF THE BOOK ***\n\n{PREFACE}"
    )
    path = app.file(gutenberg, ".txt")
    said = app.run("import_tales", path, "--split")
    assert all(words in said for words in ("added: 3", "“A licence.”", "“PREFACE”", "“NOTES”", "“*** END"))
    assert "Already there: 3" in app.run("import_tales", path, "--split")
    assert [(row["collection"], row["id"]) for row in app.table("export_tales")][-1] == (
        path.stem,
        f"{path.stem}-3",
    )


def test_jacobs_gives_his_tales(shared_data):
    found = split((shared_data / "books/english-fairy-tales.txt").read_bytes())
    assert (len(found), found[0].title, found[-1].text[-19:]) == (43, "TOM TIT TOT", "the thread for him.")


def upload(client, content, **form):
    return client.post("/motifs/tales/add/", {"upload": SimpleUploadedFile("book.txt", content), **form})


def test_only_a_long_book_is_offered_the_preview_unasked(app, first):
    assert "/jobs/" in upload(first, NUMBERED.encode()).url
    address = upload(first, NUMBERED.replace(TEXTS[1][:20], "Long ago. " * 700).encode(), collection="B").url
    assert (address, HeldImport.objects.count()) == (f"/motifs/tales/add/{HeldImport.objects.get().pk}/", 1)
    first.post(address, {"whole": ""})
    app.settle()
    assert Tale.objects.count() == 2


def test_the_preview_takes_the_first_sound_plan_and_no_other(app, first, second):
    address = upload(first, NUMBERED.encode(), split="on").url
    parts = first.get(address).context["books"][0]["parts"]
    assert second.get(address).status_code == 404
    for wrong in (
        json.dumps(parts[1:]),
        json.dumps(parts[::-1]),
        json.dumps([{**parts[0], "body": 10**6}]),
        "[",
        "7",
    ):
        assert "do not fit" in first.post(address, {"confirm": "", "parts": wrong}).text
    joined = [part for part in parts if part["title"] != "2. The Bear's Tail"]
    job = first.post(address, {"confirm": "", "parts": json.dumps(joined)}).url
    assert first.post(address, {"confirm": "", "parts": json.dumps(parts)}).url == job
    app.settle()
    assert texts(Tale.objects.all()) == [f"{TEXTS[0]} 2. The Bear's Tail {TEXTS[1]}", TEXTS[2]]


def test_a_book_in_an_ambiguous_encoding_asks_for_it_first(app, first):
    address = upload(first, NUMBERED.replace("pike", "piké").encode("cp1252"), split="on").url
    first.post(address, {"encoding": "cp1252"})
    first.post(address, {"confirm": "", "shown": "cp1250"})
    assert not HeldImport.objects.get().job
    first.post(address, {"confirm": "", "shown": "cp1252"})
    app.settle()
    assert "piké" in Tale.objects.get(identifier="book-3").text
