"""Small corpora written in shorthand, and the path from a file to its sentences."""

from collections import defaultdict

from annotation.language import build_frames, make_sentence, read_evidence
from kataribe.core.sources import Source

_TAGS = {
    "n": "名詞 6 普通名詞 1 * 0 * 0",
    "action": "名詞 6 サ変名詞 2 * 0 * 0",
    "name": "名詞 6 人名 5 * 0 * 0",
    "formal": "名詞 6 形式名詞 8 * 0 * 0",
    "time": "名詞 6 時相名詞 10 * 0 * 0",
    "number": "名詞 6 数詞 7 * 0 * 0",
    "prefix": "接頭辞 13 名詞接頭辞 1 * 0 * 0",
    "suffix": "接尾辞 14 名詞性名詞接尾辞 2 * 0 * 0",
    "p": "助詞 9 格助詞 1 * 0 * 0",
    "v": "動詞 2 * 0 母音動詞 1 基本形 2",
    "stem": "動詞 2 * 0 母音動詞 1 基本連用形 8",
    "aux": "接尾辞 14 動詞性接尾辞 7 母音動詞 1 基本形 2",
    "bracket": "特殊 1 括弧始 3 * 0 * 0",
}


def knp(*chunks, sid="s-1"):
    """A chunk is `word/tag[/lemma] ...[ >head][ <features>]`; its head is by default the last chunk."""
    lines = [f"# S-ID:{sid}"]
    for at, chunk in enumerate(chunks):
        words, bracket, features = chunk.partition(" <")
        words, _, head = words.partition(" >")
        head = head or (-1 if at == len(chunks) - 1 else len(chunks) - 1)
        lines += [f"* {head}D", f"+ {head}D{bracket}{features}"]
        for word in words.split():
            text, tag, *lemma = word.split("/")
            lines.append(f"{text} {text} {lemma[0] if lemma else text} {_TAGS[tag]} NIL")
    return "\n".join([*lines, "EOS", ""])


def rel(role, target, at=None, sid="s-1"):
    place = "" if at is None else f' sid="{sid}" id="{at}"'
    return f'<rel type="{role}" target="{target}"{place}/>'


def conllu(sentence):
    """A word is `text/UPOS/head/relation[/lemma[/features]]`."""
    lines = ["# sent_id = 1"]
    for number, word in enumerate(sentence.split(), 1):
        text, upos, head, relation, lemma, features = [*word.split("/"), "", ""][:6]
        cells = [number, text, lemma or text, upos, "_", features or "_", head, relation, "_", "_"]
        lines.append("\t".join(map(str, cells)))
    return "\n".join([*lines, "", ""])


def read(name, content, packed=False):
    data = content if isinstance(content, bytes) else content.encode()
    return list(read_evidence(Source.from_bytes(name, data, packed)))


def sentences_of(evidence, method="joint"):
    verbs = defaultdict(list)
    for found in evidence:
        verbs[found.language, found.verb].append(found)
    frames = [frame for group in verbs.values() for frame in build_frames(group, method)]
    made = [sentence for frame in frames if (sentence := make_sentence(frame, method))]
    for sentence in made:
        assert all(sentence.text[start:end] == word != "" for _, word, start, end in sentence.arguments)
    return made


def texts(name, content, method="joint"):
    return [sentence.text for sentence in sentences_of(read(name, content), method)]


KNP = knp("猫/n が/p", "魚/n を/p", "食べた/v/食べる " + rel("ガ", "猫", 0) + rel("ヲ", "魚", 1))
CONLLU = conllu("The/DET/2/det cats/NOUN/3/nsubj/cat ate/VERB/0/root/eat an/DET/5/det egg/NOUN/3/obj")
TABLE = "verb,case,word,count\n割る,ga,子供,3\n割る,wo,皿,2.5\n"
KUCF = """<?xml version="1.0" encoding="UTF-8"?>
<caseframedata>
<entry headword="洗濯/せんたく" predtype="動">
<caseframe id="洗濯/せんたく:動1" frequency="70">
<argument case="ガ格"><component frequency="9">&lt;数量&gt;+人/にん</component>
<component frequency="0.5">弟/おとうと</component><component frequency="4.5">兄/あに</component></argument>
<argument case="ヲ格"><component frequency="50">作業/さぎょう+着/ぎ?着/ちゃく</component></argument>
<argument case="ニ格"><component frequency="1">休み/やすみv</component></argument>
<argument case="ノ格~ガ格"><component frequency="60">寮/りょう</component></argument>
</caseframe>
</entry>
<entry headword="洗濯/せんたく+する/する+れる/れる" predtype="動">
<caseframe id="passive:動1"><argument case="ガ格"><component frequency="9">服/ふく</component></argument>
</caseframe></entry>
<entry headword="白い/しろい" predtype="形">
<caseframe id="白い/しろい:形1"><argument case="ガ格"><component frequency="9">雪/ゆき</component></argument>
</caseframe></entry>
</caseframedata>
"""
