"""Uses of verbs in a Japanese Universal Dependencies tree."""

from collections.abc import Iterator

from annotation.language.japanese.sense import completes_verb
from annotation.language.japanese.words import (
    Kind,
    Part,
    is_dictionary_form,
    may_be_potential,
    noun_filler,
    standard_verb,
)
from annotation.language.readers.conllu import Token, Tree
from annotation.language.records import Evidence, Filler, Hint, Use, corpus_use, word_set

_CASES = {"が": "ga", "を": "wo", "に": "ni", "へ": "ni"}
# After these the particles no longer show who does what: 大会が開催される.
_CASE_CHANGING = word_set("""
    れる られる せる させる もらう 貰う いただく 頂く できる 出来る やすい 易い にくい 難い づらい ほしい
    欲しい
""")
_NOMINAL = ("NOUN", "PROPN", "PRON", "NUM")
_TIMES = word_set("年 月 日 時 分 曜 曜日 頃 ころ 際 とき 朝 昼 夜 晩 週末 後 前 年度 世紀 時代")


def uses(tree: Tree) -> Iterator[Evidence]:
    tokens = tree.tokens
    text = "".join(token.text for token in tokens)
    for token in tokens:
        if (
            token.upos == "VERB"
            and token.relation not in ("fixed", "compound")
            and (verb := _verb(token, tokens))
        ):
            use, partial = _use(verb, token, tokens)
            if use:
                yield corpus_use("ja", verb, (tree.id, text, token.position), use, partial)


def _verb(token: Token, tokens: list[Token]) -> str:
    """The dictionary form of an active verb, or nothing."""
    helpers = [
        child
        for child in token.dependents("aux", "mark", "fixed", "compound")
        if child.position > token.position
    ]
    helpers += [word for helper in helpers for word in helper.dependents("fixed")]
    following = tokens[token.position + 1 : token.position + 3]
    lemmas = [standard_verb(_written_lemma(helper)) for helper in helpers]
    if _CASE_CHANGING.intersection(lemmas) or any(helper.lemma in _CASE_CHANGING for helper in helpers):
        return ""
    if following and following[0].upos == "VERB" and not token.text.endswith(("て", "で")):
        return ""  # The first half of a compound verb.
    if token.text in ("はじめ", "始め", "初め") and not token.dependents("aux", "mark"):
        return ""  # 桜をはじめ: "such as".
    if "ある" in lemmas and "て" in lemmas:
        return ""
    start = token.position
    while start and tokens[start - 1].head is token and tokens[start - 1].relation == "compound":
        start -= 1
    if start and tokens[start - 1].upos == "VERB" and "連体" not in tokens[start - 1].xpos:
        return ""
    stem = "".join(word.text for word in tokens[start : token.position])
    if helpers and helpers[0].position == token.position + 1 and lemmas[0] == "する":
        verb = stem + token.text + "する"
    else:
        verb = stem + _written_lemma(token)
    negated = bool({"ない", "ぬ", "ず"}.intersection(lemmas))
    return (
        standard_verb(verb) if is_dictionary_form(verb) and not (negated and may_be_potential(verb)) else ""
    )


def _written_lemma(token: Token) -> str:
    """UniDic's lemma gives one spelling to several verbs (帰る for 返る), but keeps the written one too."""
    unidic = token.misc.partition("UnidicInfo=")[2].split(",")
    return unidic[3] if len(unidic) > 3 and unidic[3] else token.text if token.lemma == "_" else token.lemma


def _use(verb: str, token: Token, tokens: list[Token]) -> tuple[Use, bool]:
    use: Use = {}
    topic = None
    partial = False
    for child in reversed(token.children):
        if child.position > token.position or child.relation in ("compound", "punct"):
            continue
        markers = child.dependents("case")
        particles = [word.text for marker in markers for word in (marker, *marker.dependents("fixed"))]
        if particles[1:] in (["は"], ["も"]):
            del particles[1]
        case = _CASES.get(particles[-1]) if particles and particles[0] not in ("と", "に") else None
        case = "ni" if particles == ["に"] else case
        if case == "ni" and child.dependents("obj"):  # 価格を背景に.
            continue
        if case == "ni" and _is_time(child):
            continue
        if case:
            filler = _noun(case, child, tokens)
            partial |= filler is None or case in use
            use |= {case: filler} if filler and case not in use else {}
        elif particles == ["と"] or child.relation in ("ccomp", "csubj"):
            partial |= completes_verb(verb, _noun("", child, tokens))
        elif child.relation.startswith(("nsubj", "obj")) and not _is_time(child):
            topic = topic or child
        elif child.upos == "ADJ":
            partial |= completes_verb(verb, None, manner=True)
    if topic:
        case = "wo" if topic.relation == "obj" else "ga"
        filler = _noun(case, topic, tokens)
        if filler and case not in use:
            use[case] = filler.hinted(Hint.TOPIC)
        elif "wo" not in use or not filler:
            partial = True
    if token.relation == "acl" and "wo" not in use:
        partial = True  # The noun that the clause modifies may be the object, and the tree does not say.
    return use, partial


def _is_time(token: Token) -> bool:
    return token.text in _TIMES or "副詞可能" in token.xpos


def _noun(case: str, token: Token, tokens: list[Token]) -> Filler | None:
    if token.upos not in _NOMINAL:
        return None
    start = token.position
    while start and tokens[start - 1].relation in ("compound", "nummod") and tokens[start - 1].upos != "SYM":
        start -= 1
    filler = noun_filler(case, [Part(word.text, _kind(word)) for word in tokens[start : token.position + 1]])
    modifiers = [child for child in token.children if child.position < start and child.relation != "punct"]
    return filler.hinted(*(Hint.DESCRIBED if word.upos == "ADJ" else Hint.MODIFIED for word in modifiers))


def _kind(token: Token) -> Kind:
    if "地名" in token.xpos:
        return Kind.PLACE
    if token.upos == "PROPN":
        return Kind.PERSON if "人名" in token.xpos or token.xpos == "_" else Kind.NAME
    if token.upos == "NUM" or token.xpos.endswith("助数詞"):
        return Kind.NUMBER
    if token.xpos.startswith(("接頭辞", "接尾辞")):
        return Kind.PREFIX if token.xpos.startswith("接頭辞") else Kind.SUFFIX
    if "サ変" in token.xpos:
        return Kind.ACTION
    return Kind.TIME if "副詞可能" in token.xpos else Kind.NOUN
