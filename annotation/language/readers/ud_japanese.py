"""Uses of verbs in a Japanese Universal Dependencies tree."""

import re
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
from annotation.language.readers.conllu import DependencyTree, Token
from annotation.language.records import Evidence, Filler, Hint, Use, corpus_use, word_set

_CASES = {"が": "ga", "を": "wo", "に": "ni", "へ": "ni"}
# After these the particles no longer show who does what: 大会が開催される.
_CASE_CHANGING = word_set("""
    れる られる せる させる もらう 貰う いただく 頂く できる 出来る やすい 易い にくい 難い づらい ほしい
    欲しい もらえる いただける 頂ける
""")
# A long unit word holds the particles before its auxiliary: てもらう, ことができる.
_LEADING_PARTICLES = re.compile("^(て|こと[がはも]|で(?!きる))(?=..)")
# As the last half of a compound, these leave no verb to ask about: 利用できる, 強すぎる.
_NO_PLAIN_VERB = ("できる", "出来る", "すぎる", "過ぎる", "いただく", "頂く", "くださる", "下さる")
# Long unit words do not tag their parts, so the commonest affixes are listed.
_PREFIXES = word_set("お ご 御 各 同 全 新 旧 元 大 小 不 無 非 未 再 副 第 約 総 諸 両 超 高 低")
_SUFFIXES = word_set("さん 様 さま ちゃん くん 君 氏 たち 達 ら 等 者 家 員 的 性 化 さ 用 中 後 屋 店")
_NOMINAL = ("NOUN", "PROPN", "PRON", "NUM")
# Short unit words tag most of these as adverbial, and long unit words do not.
_TIMES = word_set("""
    年 月 日 時 分 曜 曜日 頃 ころ 際 とき 朝 昼 夜 晩 週末 後 前 年度 世紀 時代 中 間 上 末 場合 ため 為 現在
    当時 以降 以後 以前 最中 同年 同日 翌年 翌日 近年 晩年 昨年 今年 先日 今日 昨日 最近 実際 次第
""")


def uses(tree: DependencyTree) -> Iterator[Evidence]:
    tokens = tree.tokens
    text = "".join(tree.written)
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
    """Return an active verb's dictionary form, or nothing. A compound is reported by its last half."""
    start = _verb_start(token, tokens)
    helpers = [
        child
        for part in tokens[start : token.position + 1]
        for child in part.dependents("aux", "mark", "fixed", "compound")
        if child.position > token.position
    ]
    helpers += [word for helper in helpers for word in helper.dependents("fixed")]
    lemmas = [piece for helper in helpers for piece in _helper_lemmas(helper)]
    if _CASE_CHANGING.intersection(lemmas) or ("ある" in lemmas and "て" in lemmas):
        return ""
    if any(_is_first_half(token, after) for after in tokens[token.position + 1 : token.position + 2]):
        return ""
    if token.text in ("はじめ", "始め", "初め") and not token.dependents("aux", "mark"):
        return ""  # 桜をはじめ: "such as".
    verb = "".join(word.text for word in tokens[start : token.position])
    if helpers and helpers[0].position == token.position + 1 and lemmas[0] == "する":
        verb += token.text + "する"
    else:
        verb += _written_lemma(token)
    negated = bool({"ない", "ぬ", "ず"}.intersection(lemmas))
    if verb.endswith(_NO_PLAIN_VERB) and verb not in _NO_PLAIN_VERB:
        return ""
    if _pieces(tokens[start])[0] in ("お", "ご") and not verb.endswith("する"):
        return ""  # お試しください names the verb in a form that is only polite.
    if verb.endswith("す") and "サ行変格" in token.xpos:
        verb += "る"
    return (
        standard_verb(verb) if is_dictionary_form(verb) and not (negated and may_be_potential(verb)) else ""
    )


def _verb_start(token: Token, tokens: list[Token]) -> int:
    start = token.position
    while start and _is_first_half(tokens[start - 1], tokens[start]):
        start -= 1
    return start


def _is_first_half(word: Token, following: Token) -> bool:
    if word.relation == "compound" and word.head and word.head.upos == "VERB":
        return word.head.position > word.position
    joined = word.upos == following.upos == "VERB" and word.text != _written_lemma(word)
    return joined and word.xpos.startswith("動詞") and not word.text.endswith(("て", "で"))


def _helper_lemmas(helper: Token) -> list[str]:
    """Return the lemmas of an auxiliary and of the short unit words in it: て and もらう for てもらう."""
    pieces = _unidic(helper, 3)
    if len(pieces) < 2:
        pieces = _LEADING_PARTICLES.sub(r"\1 ", _written_lemma(helper)).split()
    return [*map(standard_verb, pieces), helper.lemma]


def _unidic(token: Token, field: int) -> list[str]:
    """Return one field of UniDic's entry, for each short unit word in the token."""
    fields = token.misc.partition("UnidicInfo=")[2].split(",")
    return fields[field].split(";") if len(fields) > field and fields[field] else []


def _written_lemma(token: Token) -> str:
    """Return the lemma as the text spells it. UniDic's own merges several verbs, such as 帰る and 返る."""
    if written := _unidic(token, 3):
        return "".join(_unidic(token, 2)[:-1]) + written[-1]
    return token.text if token.lemma == "_" else token.lemma


def _use(verb: str, token: Token, tokens: list[Token]) -> tuple[Use, bool]:
    use: Use = {}
    topics: dict[str, Token] = {}
    partial = False
    start = _verb_start(token, tokens)
    children = [child for part in tokens[start : token.position + 1] for child in part.children]
    for child in sorted(children, key=lambda child: -child.position):
        if child.position >= start or child.relation in ("compound", "punct"):
            continue
        markers = child.dependents("case")
        words = [word for marker in markers for word in (marker, *marker.dependents("fixed"))]
        particles = [piece for word in words for piece in _pieces(word)]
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
            topics.setdefault("wo" if child.relation == "obj" else "ga", child)
        elif child.upos == "ADJ":
            partial |= completes_verb(verb, None, manner=True)
    for case, topic in topics.items():
        filler = _noun(case, topic, tokens)
        if filler and case not in use:
            use[case] = filler.hinted(Hint.TOPIC)
        elif "wo" not in use or not filler:
            partial = True
    if token.relation == "acl" and "wo" not in use:
        partial = True  # The noun that the clause modifies may be the object, and the tree does not say.
    return use, partial


def _is_time(token: Token) -> bool:
    return _pieces(token)[-1] in _TIMES or "副詞可能" in token.xpos


def _noun(case: str, token: Token, tokens: list[Token]) -> Filler | None:
    if token.upos not in _NOMINAL:
        return None
    start = token.position
    while start and tokens[start - 1].relation in ("compound", "nummod") and tokens[start - 1].upos != "SYM":
        start -= 1
    filler = noun_filler(case, [part for word in tokens[start : token.position + 1] for part in _parts(word)])
    modifiers = [child for child in token.children if child.position < start and child.relation != "punct"]
    return filler.hinted(*(Hint.DESCRIBED if word.upos == "ADJ" else Hint.MODIFIED for word in modifiers))


def _pieces(token: Token) -> list[str]:
    """Return the short unit words in a token, as they are written."""
    pieces = _unidic(token, 2)
    return pieces if "".join(pieces) == token.text else [token.text]


def _parts(token: Token) -> Iterator[Part]:
    pieces, kind = _pieces(token), _kind(token)
    if len(pieces) == 1:
        yield Part(token.text, kind)
        return
    for at, piece in enumerate(pieces):
        if piece.isnumeric():
            yield Part(piece, Kind.NUMBER)
        elif piece in (_SUFFIXES if at else _PREFIXES):
            yield Part(piece, Kind.SUFFIX if at else Kind.PREFIX)
        else:
            yield Part(piece, kind)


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
