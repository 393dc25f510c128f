import pytest

from kataribe.core.errors import InputError
from tests.annotation.language.samples import CONLLU, conllu, read, texts


@pytest.mark.parametrize(
    ("sentence", "expected"),
    [
        ("Cats/NOUN/2/nsubj ate/VERB/0/root/eat an/DET/4/det egg/NOUN/2/obj", ["Cats eat an egg."]),
        ("Cows/NOUN/2/nsubj drank/VERB/0/root/drink water/NOUN/2/obj", ["Cows drink water."]),
        (
            "Boys/NOUN/2/nsubj ate/VERB/0/root/eat an/DET/5/det old/ADJ/5/amod pie/NOUN/2/obj",
            ["Boys eat a pie."],
        ),
        (
            "Dogs/NOUN/2/nsubj woke/VERB/0/root/wake him/PRON/2/obj up/ADP/2/compound:prt",
            ["Dogs wake up the man."],
        ),
        (
            "Nuns/NOUN/2/nsubj gave/VERB/0/root/give her/PRON/2/iobj tea/NOUN/2/obj",
            ["Nuns give the woman tea."],
        ),
        ("Boys/NOUN/2/nsubj ran/VERB/0/root/run to/ADP/4/case school/NOUN/2/obl", ["Boys run to school."]),
        (
            "Boys/NOUN/2/nsubj wash/VERB/0/root their/PRON/4/nmod:poss hands/NOUN/2/obj",
            ["Boys wash their hands."],
        ),
        (
            "He/PRON/3/nsubj:pass was/AUX/3/aux:pass stung/VERB/0/root/sting by/ADP/5/case bees/NOUN/3/obl",
            ["Bees sting the man."],
        ),
        (
            "the/DET/2/det boy/NOUN/0/root who/PRON/4/nsubj sold/VERB/2/acl:relcl/sell fish/NOUN/4/obj",
            ["The boy sells fish."],
        ),
        ("Sheep/NOUN/2/nsubj/sheep/Number=Plur grazed/VERB/0/root/graze", ["Sheep graze."]),
        ("Ann/PROPN/2/nsubj wants/VERB/0/root/want to/PART/4/mark go/VERB/2/xcomp", []),
        ("It/PRON/2/nsubj broke/VERB/0/root/break things/NOUN/2/obj", []),
        (
            "父/NOUN/5/nsubj は/ADP/1/case 時計/NOUN/5/obj を/ADP/3/case 修理/VERB/0/root し/AUX/5/aux/為る",
            ["父が時計を修理する"],
        ),
        (
            "大学/NOUN/2/compound 生/NOUN/6/nsubj が/ADP/2/case 駅/NOUN/6/obl に/ADP/4/case 着く/VERB/0/root",
            ["大学生が駅に着く"],
        ),
        ("窓/NOUN/3/nsubj が/ADP/1/case 割ら/VERB/0/root/割る れ/AUX/3/aux/れる", []),
    ],
)
def test_sentences(sentence, expected):
    assert texts("a.conllu", conllu(sentence)) == expected


def test_multiword_tokens_and_empty_nodes_are_passed_over():
    extra = "1-2\tThecats" + "\t_" * 8 + "\n1.1\tx" + "\t_" * 8 + "\n1\t"
    assert texts("a.conllu", CONLLU.replace("1\t", extra, 1)) == ["The cats eat an egg."]


@pytest.mark.parametrize(
    "sentence",
    [
        "Der/DET/2/det Hund/NOUN/3/nsubj frisst/VERB/0/root das/DET/5/det Brot/NOUN/3/obj",
        "Le/DET/2/det chat/NOUN/3/nsubj dort/VERB/0/root",
        "猫/NOUN/2/nsubj 吃/VERB/0/root 鱼/NOUN/2/obj",
        "Кошка/NOUN/2/nsubj спит/VERB/0/root",
    ],
)
def test_another_language_is_refused(sentence):
    with pytest.raises(InputError, match="neither Japanese nor English"):
        read("a.conllu", conllu(sentence))


@pytest.mark.parametrize(
    ("corpus", "message"),
    [
        (CONLLU.replace("\tobj", " obj"), "row 6: A CoNLL-U line has 10 columns .* has 9"),
        (CONLLU.replace("3\tobj", "8\tobj"), "row 6: The head “8”"),
        (CONLLU.replace("\n4\t", "\n7\t"), "row 5: The word is numbered “7” where 4"),
    ],
)
def test_faults_name_the_line(corpus, message):
    with pytest.raises(InputError, match=f"a.conllu, {message}"):
        read("a.conllu", corpus)
