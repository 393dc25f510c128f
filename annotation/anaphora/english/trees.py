"""Small questions about a word in the tree that spaCy's English parser gives."""

from typing import Any, TypeAlias

from kataribe.core.lemmas import lemmas

Token: TypeAlias = Any  # spaCy's, whose relations are those of ClearNLP.

SUBJECTS = ("nsubj", "nsubjpass", "csubj", "csubjpass", "expl")


def children(word: Token, *relations: str) -> list[Token]:
    return [child for child in word.children if child.dep_ in relations]


def words(word: Token, *relations: str) -> set[str]:
    """Return the dictionary forms of a word's children in these relations."""
    return {lemma(child) for child in children(word, *relations)}


def lemma(word: Token) -> str:
    return str(word.lemma_).lower()


def verb_of(word: Token) -> str:
    """Return a word's dictionary form as a verb, or nothing if it cannot be one."""
    return _listed(word, "VERB") or (lemma(word) if word.pos_ in ("VERB", "AUX") else "")


def is_listed(word: str, kind: str) -> bool:
    """Return whether a word list has this form as a `VERB` or a `NOUN`."""
    return bool(lemmas(word, kind))


def noun_of(word: Token) -> str:
    """Return a noun in the singular. Only a name keeps its capital."""
    if word.pos_ == "PROPN":
        return str(word.text)
    return (_listed(word, "NOUN") if word.tag_ == "NNS" else "") or lemma(word)


def _listed(word: Token, kind: str) -> str:
    """Return the dictionary form in the word list, since the parser's own rules make "bath" of "bathed"."""
    known = lemmas(word.lower_, kind) or [""]
    return lemma(word) if kind == "VERB" and lemma(word) in known else known[0]


def with_conjuncts(word: Token) -> list[Token]:
    return [word, *(each for other in children(word, "conj") for each in with_conjuncts(other))]


def is_infinitive(verb: Token) -> bool:
    return any(child.tag_ == "TO" for child in children(verb, "aux"))


def is_finite(verb: Token) -> bool:
    first = next(iter(children(verb, "aux", "auxpass")), verb)
    return first.tag_ in ("VBD", "VBZ", "VBP", "MD") or (first.tag_ == "VBN" and _has_own_subject(verb))


def _has_own_subject(verb: Token) -> bool:
    return bool(children(verb, *SUBJECTS)) and verb.dep_ != "ccomp"


def shares_auxiliaries(verb: Token) -> bool:
    """Whether a verb after "and" or "or" stands under the first one's auxiliaries: "will come and help"."""
    if verb.dep_ != "conj" or children(verb, "aux", *SUBJECTS):
        return False
    if verb.tag_ == "VBN" and not children(verb, "auxpass"):
        return bool(verb.head.tag_ == "VBN")
    return verb.tag_ not in ("VBD", "VBZ") or verb.lower_ == verb_of(verb)  # "Hit" may be either.


def is_passive(verb: Token) -> bool:
    if children(verb, "auxpass", "agent"):
        return True
    if verb.tag_ not in ("VBN", "VBD") or children(verb, "aux"):
        return False
    if verb.dep_ == "conj":
        return not children(verb, "dobj", *SUBJECTS) and verb.tag_ == "VBN" and is_passive(verb.head)
    bare = verb.dep_ in ("acl", "advcl") and not children(verb, "dobj", *SUBJECTS)
    return verb.tag_ == "VBN" and (bare or (verb.dep_ == "ccomp" and lemma(verb.head) in ("have", "get")))
