import tracemalloc

import pytest

from annotation.language import Filler, read_evidence
from kataribe.core.errors import InputError
from kataribe.core.sources import Source
from tests.annotation.language.samples import KUCF, read, texts


def test_only_active_verbs_and_real_nouns_are_read():
    (frame,) = read("cf.xml", KUCF)
    assert (frame.verb, frame.frame, frame.count) == ("洗濯する", "洗濯/せんたく:動1", 70)
    assert tuple(filler.without("counted") for filler in frame.fillers) == (
        Filler("wo", "作業着", 50),
        Filler("ga", "兄", 4.5),
        Filler("ni", "休み", 1),
        Filler("ga", "弟", 0.5),
    )


@pytest.mark.parametrize("method", ["joint", "paper"])
@pytest.mark.parametrize("encoding", ["UTF-8", "EUC-JP", "Shift_JIS", "UTF-16"])
def test_the_declared_encoding_is_used(encoding, method):
    assert texts("cf.xml", KUCF.replace("UTF-8", encoding).encode(encoding), method) == [
        "兄が作業着を洗濯する"
    ]


def test_memory_does_not_grow_with_the_file():
    entry = KUCF[KUCF.index("<entry") : KUCF.index("</caseframedata>")]
    source = Source.from_bytes("cf.xml", f"<root>{entry * 3000}</root>".encode())
    tracemalloc.start()
    count = sum(1 for _ in read_evidence(source))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert count == 3000
    assert peak < 1_000_000


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (KUCF.replace('"50"', '"many"'), "row 7: The count “many”"),
        (KUCF.replace('"50"', '"nan"'), "row 7: The count “nan”"),
        (KUCF.replace("</entry>", "</entri>", 1), "row 11: The XML is broken"),
        (KUCF[: KUCF.index("</entry>")], "row 11: The XML is broken"),
        (KUCF.replace(' id="洗濯/せんたく:動1"', ""), "row 4: The case frame has no id"),
        (KUCF.replace("UTF-8", "base64"), "“base64” is not an encoding"),
        (KUCF.encode("euc-jp"), "row 3: The text is not valid UTF-8"),
        ('<!DOCTYPE a [<!ENTITY e "x">]>\n<a>&e;</a>', "row 1: The XML declares an entity"),
        ("<html/>", "no “entry” element"),
    ],
)
def test_faults_name_the_line(content, message):
    with pytest.raises(InputError, match=f"cf.xml.*{message}"):
        read("cf.xml", content)


def test_a_verb_keeps_its_commonest_few_frames_and_passes_over_pronouns():
    things = ["こと", "皿", "窓", "皿", "鏡", "卵", "瓶", "石", "板"]
    frames = "".join(
        f'<caseframe id="割る/わる:動{n}" frequency="{900 - n}"><argument case="ガ格">'
        '<component frequency="9">私/わたし</component>'
        '<component frequency="2">弟/おとうと</component></argument>'
        f'<argument case="ヲ格"><component frequency="50">{thing}/x</component></argument></caseframe>'
        for n, thing in enumerate(things)
    )
    xml = f'<caseframedata><entry headword="割る/わる" predtype="動">{frames}</entry></caseframedata>'
    assert texts("cf.xml", xml) == [f"弟が{thing}を割る" for thing in "皿窓鏡卵瓶"]
    assert len(texts("cf.xml", xml, "paper")) == len(things)
