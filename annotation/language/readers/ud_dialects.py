"""The trees that spaCy, CoreNLP and Universal Dependencies 1 write, in the terms of version 2."""

import unicodedata

from annotation.language.english.words import without_punctuation
from annotation.language.readers.conllu import DependencyTree, Token

_RELATIONS = {
    "dobj": "obj",
    "dative": "iobj",
    "nsubjpass": "nsubj:pass",
    "csubjpass": "csubj",
    "auxpass": "aux:pass",
    "prt": "compound:prt",
    "poss": "nmod:poss",
    "relcl": "acl:relcl",
    "rcmod": "acl:relcl",
    "vmod": "acl",
    "nn": "compound",
    "num": "nummod",
    "mwe": "fixed",
    "name": "flat",
    **dict.fromkeys(("attr", "acomp", "oprd"), "xcomp"),
}
# CoreNLP may write only Penn Treebank tags. The first that a tag starts with counts.
_PENN_TAGS = {"VB": "VERB", "NNP": "PROPN", "NN": "NOUN", "PRP": "PRON", "WP": "PRON", "WDT": "PRON"}
_PENN_TAGS |= {"IN": "ADP", "TO": "ADP", "CD": "NUM"}


def standard(tree: DependencyTree, language: str) -> DependencyTree:
    """Bring a tree to the relations of UD version 2, in place, and return it."""
    for token in tree.tokens:
        relation = token.relation.lower().removesuffix("_bunsetu")
        token.relation = _RELATIONS.get(relation, relation)
    if language == "ja":
        for token in tree.tokens:
            if token.relation in ("neg", "aux:pass"):
                token.relation = "aux"
        return tree
    for token in tree.tokens:
        _standard_word(token)
    for token in tree.tokens:
        if objects := token.dependents("pobj"):
            _put_noun_first(token, objects[0])
    for token in tree.tokens:
        if token.relation in ("nmod", "nmod:agent") and token.head and token.head.upos == "VERB":
            token.relation = "obl"
    return tree


def _standard_word(token: Token) -> None:
    token.lemma = unicodedata.normalize("NFKC", token.lemma)
    if token.upos == "_" or token.upos.startswith(tuple(_PENN_TAGS)):
        token.xpos = token.upos if token.xpos == "_" else token.xpos
        token.upos = next((upos for tag, upos in _PENN_TAGS.items() if token.xpos.startswith(tag)), "X")
    token.text = unicodedata.normalize("NFKC", token.text)
    if token.upos in ("NOUN", "PROPN", "PRON"):
        token.text = without_punctuation(token.text)


def _put_noun_first(preposition: Token, noun: Token) -> None:
    """Hang a preposition on its noun, as version 2 does. The older schemes do the reverse."""
    head = preposition.head
    if head is None or head is noun:
        return
    head.children[head.children.index(preposition)] = noun
    preposition.children.remove(noun)
    noun.children.insert(0, preposition)
    noun.head, noun.relation = head, "nmod"
    preposition.head, preposition.relation = noun, "case"
