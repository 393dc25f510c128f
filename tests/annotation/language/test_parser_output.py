"""Corpora as parsers really write them."""

import gzip
import tarfile
from collections import Counter

import pytest

from annotation.frames import frame_import
from annotation.language import read_evidence
from kataribe.core.sources import NamedPath, Source
from tests.annotation.language.samples import CONLLU, KNP, conllu, knp, read, sentences_of, texts

OTHER = knp("母/n が/p", "窓/n を/p", "開ける/v", sid="s-2")


@pytest.mark.parametrize(
    "line",
    [
        "      特殊 1 記号 5 * 0 * 0",
        "\\  \\  \\  特殊 1 空白 6 * 0 * 0 NIL",
        '\\ o \\ o \\ o 未定義語 15 その他 1 * 0 * 0 "品詞推定:名詞"',
        "(^ ^) (^ ^) (^ ^) 特殊 1 記号 5 * 0 * 0 NIL",
    ],
)
def test_a_word_with_a_space_in_it_is_read(line):
    assert texts("a.knp", KNP.replace("EOS", f"{line}\nEOS")) == ["猫が魚を食べる"]


@pytest.mark.parametrize(
    ("name", "good", "bad"),
    [
        ("a.knp", KNP, "# S-ID:2 KNP:5.0 ERROR:Cannot make mrph\nEOS\n"),
        ("a.txt", KNP, ";; Too many morphemes\n# S-ID:2\nEOS\n"),
        ("a.knp", KNP, OTHER.replace("s-2", "s-2 ERROR:Cannot detect consistent CS scopes")),
        ("a.knp", KNP, OTHER.replace("EOS\n", "")),
        ("a.knp", KNP, OTHER.replace("窓 窓 窓 名詞 6", "窓")),
        ("a.knp", KNP, OTHER.replace("+ 2D", "+ 9D")),
        ("a.conllu", CONLLU, conllu("Dogs/NOUN/_/_ bark/VERB/_/_")),
        ("a.conllu", CONLLU, conllu("Dogs/NOUN/2/nsubj bark/VERB/0/root").replace("\troot", "")),
        ("a.conllu", CONLLU, "# sent_id = 2\n# text = ???\n\n"),
    ],
    ids=range(9),
)
def test_a_sentence_that_cannot_be_read_is_skipped(name, good, bad):
    skipped = []
    found = list(read_evidence(Source.from_bytes(name, (bad + good).encode()), skipped.append))
    assert (found, len(skipped)) == (read(name, good), 1)


def test_the_summary_counts_the_skipped_sentences_of_a_folder(db, tmp_path):
    folder = tmp_path / "corpus"
    folder.mkdir()
    (folder / "a.knp").write_text(KNP + "# S-ID:2 ERROR:timeout\nEOS\n", "utf-8")
    (folder / "b.knp").write_text("# S-ID:3 ERROR:timeout\nEOS\n", "utf-8")
    summary = frame_import.import_frames([NamedPath(folder, "corpus")]).summary
    assert "1 were new" in summary
    assert "could not be read: 2. The first: " in summary
    assert "a.knp, row 14: The parser failed" in summary


@pytest.mark.parametrize(
    ("sentence", "expected"),
    [
        ("Cats/NOUN/2/nsubj ate/VERB/2/ROOT/eat eggs/NOUN/2/dobj", ["Cats eat eggs."]),
        ("Cats/NNS/2/nsubj ate/VBD/0/ROOT/eat eggs/NNS/2/dobj", ["Cats eat eggs."]),
        (
            "Nuns/NOUN/2/nsubj gave/VERB/0/ROOT/give her/PRON/2/dative tea/NOUN/2/dobj",
            ["Nuns give the woman tea."],
        ),
        ("Dogs/NOUN/2/nsubj woke/VERB/0/ROOT/wake him/PRON/2/dobj up/ADP/2/prt", ["Dogs wake up the man."]),
        ("Boys/NOUN/2/nsubj ran/VERB/0/ROOT/run to/ADP/2/prep school/NOUN/3/pobj", ["Boys run to school."]),
        ("Boys/NOUN/2/nsubj ran/VERB/0/root/run to/ADP/4/case school/NOUN/2/nmod", ["Boys run to school."]),
        (
            "He/PRON/3/nsubjpass was/AUX/3/auxpass stung/VERB/0/ROOT/sting by/ADP/3/agent bees/NOUN/4/pobj",
            ["Bees sting the man."],
        ),
        (
            "Boys/NOUN/2/nsubj wash/VERB/0/ROOT their/PRON/4/poss hands/NOUN/2/dobj",
            ["Boys wash their hands."],
        ),
        ("waiter./NOUN/2/nsubj ｐｏｕｒｓ/VERB/0/root/ｐｏｕｒ tea/NOUN/2/obj", ["The waiter pours tea."]),
        ("父/NOUN/5/nsubj は/ADP/1/case 鍵/NOUN/5/dobj も/ADP/3/case 隠す/VERB/0/root", ["父が鍵を隠す"]),
        ("母/NOUN/3/nsubj が/ADP/1/case 運ん/VERB/0/root/運ぶ でもらう/AUX/3/aux", []),
        ("母/NOUN/3/nsubj が/ADP/1/case 走る/VERB/0/root ことができる/AUX/3/aux", []),
        ("窓/NOUN/3/nsubj が/ADP/1/case 開け/VERB/0/root/開ける てある/AUX/3/aux", []),
        ("母/NOUN/3/nsubj が/ADP/1/case 泳い/VERB/0/root/泳ぐ でいる/AUX/3/aux", ["母が泳ぐ"]),
    ],
)
def test_other_schemes_give_the_same_sentences(sentence, expected):
    assert texts("a.conllu", conllu(sentence)) == expected


@pytest.mark.parametrize(
    ("verb", "subject", "expected"),
    [
        ("ｓｅｒｖｅ", "waiter.", "The waiter serves the guest."),
        ("serve.", '"ｗａｉｔｅｒｓ,"', "The waiters serve the guest."),
        ("serve", "Acme Inc.", "Acme Inc. serves the guest."),
    ],
)
def test_english_in_a_table_is_read_as_people_type_it(verb, subject, expected):
    assert texts("a.csv", f"verb,case,word,count\n{verb},ga,{subject},3\nserve,wo,guest,3\n") == [expected]


def test_short_and_long_unit_words_give_nearly_the_same_uses(shared_data):
    with tarfile.open(shared_data / "frames/ud-japanese-gsd-dev-test.tar.gz") as archive:
        member = next(name for name in archive.getnames() if name.endswith("dev.conllu"))
        short = read("a.conllu", archive.extractfile(member).read())
    long = read(
        "a.conllu", gzip.decompress((shared_data / "frames/ud-japanese-gsdluw-dev.conllu.gz").read_bytes())
    )
    first, second = (
        Counter((use.verb, frozenset((f.case, f.word) for f in use.fillers)) for use in uses)
        for uses in (short, long)
    )
    assert (first & second).total() > 0.9 * max(first.total(), second.total())
    assert not [sentence.text for sentence in sentences_of(long) if ";" in sentence.text]
