"""Any input gives a result or a message. Inputs are good files with pieces cut, repeated or swapped."""

import contextlib
import re

from hypothesis import given
from hypothesis import strategies as st

from kataribe.core.errors import InputError
from kataribe.core.sources import Source
from motifs.index import codes
from motifs.index import reading as index_reading
from motifs.index.tree import MotifTree
from motifs.ranking import WordTable
from motifs.ranking.text import wordnet
from motifs.review import label_reading
from motifs.tales import reading
from tests.motifs.helpers import CONTENTS, INDEX, ROPE, SEEDED, TEI, docx

TALES = 'id,text,motifs,passages\n1,"A rope.",F51; x,"[{""text"": ""rope"", ""motifs"": [""F51""]}]"\n'
LABELS = (
    "tale,motif,verdict,start,end,part,passage,decided,caption,local\n"
    "1,F51,accept,2,6,text,girl,2026-05-31T09:30,,\n1,F51.101,reject,,,,,,Mine.,yes\n"
)
STAND_OFF = TEI.replace(
    "<text xml",
    '<standOff><spanGrp type="motifs"><span n="F51" target="#string-range(a,0,2)" type="accept">'
    '<date when="2026-05-31"/></span></spanGrp></standOff><text xml',
)
WORD = (
    '<w:p><w:pPr><w:rPr><w:del/></w:rPr></w:pPr><w:r><w:t>Up</w:t><w:footnoteReference w:id="1"/></w:r></w:p>'
)
ODD = st.sampled_from(
    ["", "-1", "1e400", "9" * 30, "0001-01-01T00:00+23:00", "F۵۱", "A9-A1", '"', "\n", "\0"]
)


@st.composite
def damaged(draw, *samples):
    pieces = re.findall(r"<[^>]*>|[\w.:-]+|.", draw(st.sampled_from(samples)), re.DOTALL)
    for at in draw(st.lists(st.integers(0, len(pieces) - 1), max_size=3)):
        pieces[at] = draw(ODD | st.sampled_from(pieces) | st.text(max_size=4))
    return "".join(pieces)


def files(suffix, *samples):
    return (damaged(*samples).map(str.encode) | st.binary()).map(
        lambda data: Source.from_bytes(f"a{suffix}", data)
    )


def checker():
    return label_reading.Checker(MotifTree({"F": "Marvels", "F51": "Sky-rope."}, {}))


@SEEDED
@given(files(".csv", TALES) | files(".txt", TALES, ROPE) | files(".xml", STAND_OFF) | files(".xlsx", TALES))
def test_tales(source):
    with contextlib.suppress(InputError):
        for record in reading.read(source):
            assert record.text.strip() and record.identifier
            assert all(made.end <= len(record.text) for made in checker().of_tale(record))


@SEEDED
@given(damaged(WORD), st.integers(0, 400), st.binary(max_size=3))
def test_word_documents(body, at, noise):
    data = docx(body, footnotes=f'<w:footnote w:id="1">{WORD}</w:footnote>')
    with contextlib.suppress(InputError):
        [record] = reading.read(Source.from_bytes("a.docx", data[:at] + noise + data[at + len(noise) :]))
        assert record.text.strip()


@SEEDED
@given(files(".csv", LABELS) | files(".xml", STAND_OFF))
def test_labels(source):
    with contextlib.suppress(InputError):
        for record in label_reading.read(source):
            made = checker().decision(record, ROPE, "")
            assert made.start == made.end == 0 or made.quote == ROPE[made.start : made.end] != ""


@SEEDED
@given(
    files(".txt", INDEX + CONTENTS)
    | files(".csv", 'code,caption\nF51,"F51. Sky-rope. A way up."\nF0-F99,Up\n')
)
def test_an_index_always_makes_a_tree(source):
    with contextlib.suppress(InputError):
        captions = {entry.code: entry.caption for entry in index_reading.read(source, [])}
        tree = MotifTree(dict.fromkeys(codes.CHAPTERS, "") | captions, {})
        for code in captions:
            assert codes.parse(code) == code
            assert code in tree.children(tree.parent(code)) and code in tree.branch(code[0])
            below = [other for other in captions if code in tree.path(other)]
            assert sorted(tree.branch(code)) == sorted([code, *below])


@SEEDED
@given(damaged("F51 Sky-rope, made of hair; cf. D672ff.") | st.text())
def test_lists_of_codes(text):
    assert all(codes.parse_list(text))


@SEEDED
@given(files(".csv", "colloquial,written\nآسمون,آسمان\ngonna go,going to go\n"), st.text())
def test_word_tables(source, text):
    with contextlib.suppress(InputError):
        assert WordTable.read(source).apply(f"{text} \x01").endswith("\x01")


@SEEDED
@given(files(".noun", "00000001 05 n 02 fox 0 tod 0 001 @ 00000002 n 0000 | a canine\n"))
def test_wordnet(source):
    with contextlib.suppress(InputError):
        assert all(part == "n" for (part, _), _, _ in wordnet._synsets(source, "n"))
