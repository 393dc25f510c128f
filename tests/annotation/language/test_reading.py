import gzip
import json
import re
import unicodedata

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from annotation.language import METHODS, Filler, read_evidence
from kataribe.core.errors import InputError
from kataribe.core.sources import walk
from tests.annotation.language.samples import CONLLU, KNP, KUCF, TABLE, read, sentences_of

FORMATS = {"a.knp": KNP, "a.conllu": CONLLU, "a.xml": KUCF, "a.csv": TABLE}
each_format = pytest.mark.parametrize(("name", "content"), FORMATS.items(), ids=FORMATS)


@each_format
def test_the_same_content_has_the_same_keys_however_it_arrives(name, content):
    expected = read(name, content)
    assert re.fullmatch("[0-9a-f]{32}", expected[0].key)
    assert read(name, "\ufeff" + content.replace("\n", "\r\n")) == expected
    assert read(name + ".gz", gzip.compress(content.encode())) == expected
    assert read("other.txt", content) == expected
    assert read("corpus.zip/other", content, packed=True) == expected


@pytest.mark.parametrize("encoding", ["euc-jp", "cp932", "utf-16"])
def test_older_encodings_are_recognised_by_content(encoding):
    assert read("a.txt", KNP.encode(encoding)) == read("a.knp", KNP)


@each_format
def test_marks_that_macos_saved_apart_are_joined(name, content):
    assert read(name, unicodedata.normalize("NFD", content)) == read(name, content)


def test_xml_that_windows_calls_shift_jis_may_hold_its_extra_characters():
    xml = """<?xml version="1.0" encoding="Shift_JIS"?><entry headword="走る"><caseframe id="1">
    <argument case="ガ格"><component frequency="1">髙橋</component></argument></caseframe></entry>"""
    assert read("a.xml", xml.encode("cp932"))[0].fillers[0].word == "髙橋"


def test_a_count_that_may_be_thousands_is_refused_beside_a_decimal_comma():
    with pytest.raises(InputError, match=r"row 2: “1\.200” could be thousands"):
        read("a.csv", "verb;case;word;count\n走る;ga;犬;1.200\n走る;ga;猫;8,5\n")


@each_format
def test_fillers_survive_json(name, content):
    fillers = read(name, content)[0].fillers
    assert tuple(Filler(*row) for row in json.loads(json.dumps(fillers))) == fillers


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("README.md", "# Corpus\n\n* Each verb has a case.\n"),
        ("LICENSE.txt", "Anyone may copy this.\n"),
        ("train.id", "doc-1\ndoc-2\n"),
        ("stats.xml", "<treebank><size>3</size></treebank>"),
        ("files.csv", "file,count\na,3\n"),
        ("logo.png", b"\x89PNG\r\n\x1a\n\0\0\xff"),
    ],
)
def test_other_files_are_passed_over_in_an_archive_and_refused_alone(name, content):
    assert read(name, content, packed=True) == []
    with pytest.raises(InputError, match=name):
        read(name, content)


@pytest.mark.parametrize(
    ("name", "content"),
    [("a.knp", KNP[:-5]), ("a.xml", KUCF[:-9]), ("a.csv", "verb,case,word\n"), ("a.knp.gz", "plain")],
)
def test_broken_frame_data_is_refused_even_in_an_archive(name, content):
    with pytest.raises(InputError, match=name):
        read(name, content, packed=True)


_SCRAPS = st.sampled_from(["", " ", "\t", "\n", "_", "*", "+", "/", "0", "-1", "9", '"', "<", ",", "\0", "²"])
_EDITS = st.lists(
    st.tuples(st.integers(0, 2000), st.integers(0, 9), _SCRAPS | st.text(max_size=3)), max_size=4
)


@each_format
@settings(max_examples=150, derandomize=True, database=None, deadline=None)
@given(edits=_EDITS)
def test_a_damaged_file_gives_sentences_or_a_message(name, content, edits):
    for at, length, scrap in edits:
        at %= len(content)
        content = content[:at] + scrap + content[at + length :]
    try:
        evidence = read(name, content)
    except InputError as error:
        assert str(error).startswith(name)
    else:
        for method in METHODS:
            sentences_of(evidence, method)


@pytest.mark.parametrize(
    ("corpus", "least"),
    [("kwdlc", 1000), ("wac-knp", 800), ("ud-english-ewt", 1000), ("ud-japanese-gsd-dev-test", 200)],
)
def test_public_corpora_give_enough_sentences(shared_data, corpus, least):
    sources = walk(shared_data / "frames" / f"{corpus}.tar.gz")
    evidence = [found for source in sources for found in read_evidence(source)]
    assert len({sentence.text for sentence in sentences_of(evidence)}) >= least


@pytest.mark.parametrize(("name", "old", "new"), [("a.knp", "s-1", "s-2"), ("a.conllu", "id = 1", "id = 2")])
def test_the_same_words_under_another_sentence_id_are_another_use(name, old, new):
    first, again, other = read(name, FORMATS[name] * 2 + FORMATS[name].replace(old, new))
    assert first.key == again.key != other.key
