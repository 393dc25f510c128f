"""TEI as editors write it, and an export that the TEI schema accepts."""

import json

import pytest
from lxml import etree

from kataribe.core.sources import Source
from motifs.models import Collection, Tale
from motifs.tales import tei
from tests.motifs.helpers import ROPE, add_tales, labels, tale

RELAX = "{http://relaxng.org/ns/structure/1.0}"
CRANE = '<seg type="rb">鶴</seg><seg type="rp">(</seg><seg type="rt">つる</seg><seg type="rp">)</seg>'
BODIES = [
    (f'<p>昔、\n <seg type="ruby">{CRANE}</seg> が\n  来た。</p>', "昔、鶴が来た。"),
    ("<p>一羽の<ruby>\n <rb>鶴</rb>\n <rt>つる</rt>\n</ruby>と 亀</p>", "一羽の鶴と 亀"),
    ("<p>옛날에\n여우가</p>", "옛날에 여우가"),
    ("<p>a <hi>red</hi> <hi>hen</hi>\n ran</p>", "a red hen ran"),
    ('<p>wood-\n<pb break="no"/><fw>12</fw>\n<lb/>cutter<lb/>came</p>', "woodcutter\ncame"),
    ("<p>a <choice>\n<orig>olde</orig>\n<reg>old</reg>\n</choice>, man</p>", "a old, man"),
    ("<p><choice><unclear>cat</unclear><unclear>cot</unclear></choice></p>", "cat"),
    ("<p><choice><abbr>Dr</abbr><expan>D<am>.</am><ex>octo</ex>r</expan></choice></p>", "Doctor"),
    ("<p>a <app> <rdg>hen</rdg> <rdgGrp><rdg>ox</rdg><lem>fox</lem></rdgGrp> </app>!</p>", "a fox!"),
    ("<p>a <app><rdg>hen</rdg><wit>A</wit><rdg>ox</rdg></app> ran</p>", "a hen ran"),
    ('<p>a hen<app from="#a"><rdg>ox</rdg></app> ran</p>', "a hen ran"),
    ("<p>t<subst>\n<del>a</del>\n<add>o</add>\n</subst>p <restore><del>hat</del></restore></p>", "top hat"),
    ('<p>one <delSpan spanTo="#e"/>two <hi>three</hi><anchor xml:id="e"/> four</p>', "one four"),
    (
        "<p>the <surplus>the</surplus> <gap><desc>torn</desc></gap> <supplied>end</supplied></p>",
        "the […] end",
    ),
    (
        "<table><row><cell>a</cell> <cell><p>b</p></cell></row><row><cell>c</cell></row></table>",
        "a\tb\nc",
    ),
    ("<div1><head>One</head>Up<div2>Down</div2></div1>", "One\n\nUp\n\nDown"),
    ("<lg><l><lb/>Fee<caesura/>fi</l><l><lb/>fo</l></lg>", "Fee fi\nfo"),
    ("<u>So<vocal><desc>coughs</desc></vocal> he went</u><u>Yes</u>", "So he went\nYes"),
    ("<p>He <figure><head>A mill</head></figure>ran</p><div type='notes'><p>Sic</p></div>", "He ran"),
    ("<s><w>He</w>\n<w>\n<m>walk</m>\n<m>ed</m>\n</w>\n<pc>.</pc></s>", "He walked."),
    ('<p xml:space="preserve">a  b\n c</p>', "a  b\n c"),
]


def document(body, header=""):
    text = f"<text><body>{body}</body></text>"
    return f'<TEI xmlns="http://www.tei-c.org/ns/1.0"><teiHeader>{header}</teiHeader>{text}</TEI>'


def read(xml, encoding="utf-8"):
    return tei.read(Source.from_bytes("a.xml", xml.encode(encoding)), "a")


@pytest.mark.parametrize(("body", "text"), BODIES)
def test_the_text_is_what_a_reader_would_read(body, text):
    assert read(document(body))[0].text == text


@pytest.mark.parametrize(
    ("encoding", "text"), [("Shift_JIS", "鶴"), ("EUC-JP", "鶴"), ("UTF-16", "鶴"), ("KOI8-R", "Лиса")]
)
def test_the_declared_encoding_is_used(encoding, text):
    xml = f'<?xml version="1.0" encoding="{encoding}"?>' + document(f"<p>{text}</p>")
    assert read(xml, encoding)[0].text == read(xml)[0].text == text


def test_the_english_translation_is_chosen_and_the_others_are_kept():
    [found] = read(
        document(
            '<div type="original" xml:lang="nl"><p>De vos</p></div>'
            '<div1 type="translation" xml:lang="de"><p>Der Fuchs</p></div1>'
            '<div type="translation" xml:lang="en" resp="#A"><p>The fox</p></div>'
            '<div type="translation" xml:lang="en" resp="#B"><p>Reynard</p></div>'
        )
    )
    assert (found.text, found.language, found.translation) == ("De vos", "nl", "The fox")
    assert found.metadata == {"translation (de)": "Der Fuchs", "translation (en, B)": "Reynard"}


def test_a_header_over_several_tales_loses_no_label_silently(indexed):
    header = (
        '<textClass><keywords scheme="#tmi"><term corresp="#up">F51</term><term xml:id="m">A2</term>'
        '<term>D672</term></keywords><keywords scheme="Aarne-Thompson"><term>A10</term></keywords>'
        "</textClass>"
    )
    body = (
        '<p>Preface</p><div1 type="tale" xml:id="up">Op<note>Sic</note></div1>'
        '<div type="translation">Up</div>'
        '<div1 type="tale" xml:id="down" ana="#m">Neer</div1>'
    )
    output = indexed.run("import_tales", indexed.file(document(body, header), ".xml"))
    assert (labels("up"), labels("down"), tale("up").translation) == (["F51"], ["A2"], "Up")
    assert tale("down").metadata == {"motifs of the whole file": "D672"}
    assert all(part in output for part in ("not as labels: D672.", "TEI text: <note>.", "outside the tales"))


def test_real_editions_have_no_furigana_and_no_indentation(shared_data):
    for path in (shared_data / "tei").glob("*/*.xml"):
        [found] = tei.read(Source.from_path(path), path.stem)
        assert "  " not in found.text
        assert path.stem != "236_tei" or "秋になると、蜻蛉も、ひ弱く" in found.text


@pytest.mark.parametrize("suffix", [".jsonl", ".xml"])
def test_nested_metadata_stays_json(app, suffix):
    metadata = {"singer": {"name": "O'Neil; =x", "alive": True, "born": None}, "numbers": [510, "A"]}
    row = {"id": "1", "text": ROPE, "language": "Old Frisian (?)", **metadata}
    assert "Columns kept as metadata: singer, numbers." in app.run(
        "import_tales", app.file(json.dumps(row), ".jsonl")
    )
    app.run("export_tales", "-o", path := app.file("", suffix))
    Collection.objects.all().delete()
    app.run("import_tales", path)
    assert list(Tale.objects.values_list("metadata", "language")) == [(metadata, "Old Frisian (?)")]


def schema_for(tree, path):
    """The whole schema takes half a minute to compile. Forbidding the unused elements allows nothing new."""
    grammar, used = etree.parse(path), {etree.QName(each).localname for each in tree.iter()}
    for rule in grammar.findall(f".//{RELAX}element"):
        if rule.get("name") not in used:
            rule.getparent().replace(rule, etree.Element(f"{RELAX}notAllowed"))
    return etree.RelaxNG(grammar)


def test_the_export_validates(indexed, first, shared_data):
    def export():
        indexed.run("export_labels", "--all", "-o", path := indexed.file("", ".xml"))
        tree = etree.parse(path)
        schema_for(tree, shared_data.parent / "reference" / "tei_all.rng").assertValid(tree)
        return tree

    export()
    row = {"id": "1", "text": "Op", "translation": ROPE, "language": "Old Frisian", "motifs": "F999; A2"}
    add_tales(indexed, row | {"teller": "A"}, {"id": "2", "text": ROPE, "language": "en"})
    first.decide("2", "F51", quote="a rope", settles=True)
    tree = export()
    assert {f"#{each}" for each in tree.xpath("//@xml:id")} >= set(tree.xpath("//@scheme")) == {"#tmi"}
