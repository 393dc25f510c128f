"""Uses of verbs in an English Universal Dependencies tree."""

import re
from collections.abc import Iterator

from annotation.language.english import words
from annotation.language.readers.conllu import DependencyTree, Token
from annotation.language.records import Evidence, Filler, Hint, Use, corpus_use, word_set

_WORD = re.compile(r"[^\W\d_]+(?:[ '’-][^\W\d_]+)*")
_RELATIVE_PRONOUNS = word_set("who whom which that")
_DIRECTIONS = word_set("back away home there here out up down in off around forward together ahead well")
_TIMES = word_set("""
    time day week month year hour minute moment night morning afternoon evening weekend today tomorrow
    yesterday monday tuesday wednesday thursday friday saturday sunday january february march april may
    june july august september october november december spring summer autumn winter noon midnight
""")
_ADJUNCT_PREPOSITIONS = word_set("""
    during after before since until despite because_of due_to according_to per
""")


def uses(tree: DependencyTree) -> Iterator[Evidence]:
    tokens = tree.tokens
    text = " ".join(tree.written)
    for token in tokens:
        if token.upos == "VERB" and _WORD.fullmatch(token.lemma) and token.relation not in ("amod", "case"):
            particles = [particle.text for particle in token.dependents("compound:prt")]
            verb = " ".join([token.lemma, *particles]).lower()
            use, partial = _use(token, tokens)
            if use:
                yield corpus_use("en", verb, (tree.id, text, token.position), use, partial)


def _use(verb: Token, tokens: list[Token]) -> tuple[Use, bool]:
    """Return the nouns by case, and whether the verb had more that it needs.

    A passive is turned active: its subject is the object, and its agent the subject.
    """
    passive = bool(verb.dependents("nsubj:pass", "aux:pass")) or "Voice=Pass" in verb.features
    phrases = [
        child for child in verb.dependents("obl", "obl:agent", "obl:arg") if child.position > verb.position
    ]
    agents = [child for child in phrases if passive and _preposition(child) == "by"]
    phrases = [child for child in phrases if child not in agents and _completes(child)]
    objects, indirect = verb.dependents("obj"), verb.dependents("iobj")
    partial = bool(verb.dependents("ccomp", "xcomp", "csubj", "expl")) or (passive and bool(objects))
    if indirect and not objects and not passive:
        objects, indirect = indirect, []
    found = {
        "ga": agents if passive else _subjects(verb),
        "wo": _subjects(verb) if passive else objects,
        "ni": indirect or phrases,
    }
    use: Use = {}
    for case, candidates in found.items():
        if candidates:
            if filler := _noun(case, _antecedent(candidates[0], verb), tokens):
                use[case] = filler
            else:
                partial = True
    if "ni" in use:
        use["ni"] = (
            use["ni"].hinted(Hint.INDIRECT)
            if indirect
            else use["ni"]._replace(marker=_preposition(phrases[0]))
        )
    # In "the book I read" and "what to look for", the missing noun stands outside the clause.
    gap = verb.relation.startswith("acl") and "wo" not in use and not _has_relative_subject(verb)
    stranded = any(child.upos == "ADP" for child in verb.dependents("obl", "prep"))
    directed = any(child.text.lower() in _DIRECTIONS for child in verb.dependents("advmod"))
    reports = verb.relation == "parataxis" or verb.dependents("parataxis")  # "It works, the site says."
    partial |= "Typo=Yes" in verb.features or (bool(reports) and len(use) < 2)
    partial |= "ni" in use and not set(use["ni"].marker.split()) <= words.PREPOSITIONS
    return use, partial or gap or stranded or directed or (passive and not (agents and "wo" in use))


def _subjects(verb: Token) -> list[Token]:
    """Return a verb's subjects. A verb joined by "and" shares the subject of the first."""
    own = verb.dependents("nsubj", "nsubj:pass")
    if own or verb.relation != "conj" or verb.head is None:
        return own
    return verb.head.dependents("nsubj", "nsubj:pass")


def _has_relative_subject(verb: Token) -> bool:
    return any(subject.text.lower() in _RELATIVE_PRONOUNS for subject in verb.dependents("nsubj"))


def _antecedent(token: Token, verb: Token) -> Token:
    relative = verb.relation == "acl:relcl" and token.text.lower() in _RELATIVE_PRONOUNS
    return verb.head if relative and verb.head else token


def _preposition(token: Token) -> str:
    return " ".join(
        word.text.lower() for case in token.dependents("case") for word in (case, *case.dependents("fixed"))
    )


def _completes(phrase: Token) -> bool:
    preposition = _preposition(phrase)
    time = phrase.lemma.lower() in _TIMES or phrase.upos == "NUM"
    return bool(preposition) and preposition not in _ADJUNCT_PREPOSITIONS and not time


def _noun(case: str, token: Token, tokens: list[Token]) -> Filler | None:
    if token.upos == "PRON":
        return _pronoun(case, token.text.lower())
    if token.upos not in ("NOUN", "PROPN"):
        return None
    start = end = token.position
    while start and tokens[start - 1].relation == "compound" and token.position - start < 3:
        start -= 1
    while (
        end + 1 < len(tokens)
        and tokens[end + 1].relation.startswith("flat")
        and tokens[end + 1].head is token
    ):
        end += 1
    kept = tokens[start : end + 1]
    word = " ".join(
        part.text if part.upos == "PROPN" or _is_acronym(part) else part.text.lower() for part in kept
    )
    plural = _is_plural(token)
    hints: list[str] = [Hint.PLURAL if plural else Hint.SINGULAR, *_determiner(case, token, plural)]
    if token.upos == "PROPN":
        hints.append(Hint.NAME)
    modifiers = token.dependents("nmod", "acl", "acl:relcl", "compound")
    if any(not start <= modifier.position <= end for modifier in modifiers):
        hints.append(Hint.MODIFIED)
    if token.dependents("amod", "nummod"):
        hints.append(Hint.DESCRIBED)
    broken = any(not start <= part.position <= end for word in kept for part in word.dependents("compound"))
    broken |= any(
        part.dependents("amod", "nummod", "conj", "punct") for part in tokens[start : token.position]
    )
    misspelt = any("Typo=Yes" in part.features or "Abbr=Yes" in part.features for part in kept)
    odd_name = any(part.upos == "PROPN" and part.text[0].islower() for part in kept)
    odd_name |= token.upos == "PROPN" and (Hint.MODIFIED in hints or Hint.DESCRIBED in hints)
    if broken or misspelt or odd_name or len(kept) > 2 or len(word) < 2 or not _WORD.fullmatch(word):
        hints.append(Hint.VAGUE)
    return Filler(case, word, 1).hinted(*hints)


def _pronoun(case: str, word: str) -> Filler:
    subject = words.SUBJECT_FORMS.get(word, word)
    if subject in words.OBJECT_FORMS:
        word = subject if case == "ga" else words.OBJECT_FORMS[subject]
    elif word not in ("someone", "somebody", "everyone", "everybody"):
        return Filler(case, word, 1).hinted(Hint.VAGUE, Hint.BARE, Hint.SINGULAR)
    return Filler(case, "I" if word == "i" else word, 1).hinted(Hint.PERSON, Hint.BARE, Hint.SINGULAR)


def _is_acronym(token: Token) -> bool:
    return len(token.text) <= 4 and token.text[:2].isupper() and token.lemma[:2].isupper()


def _is_plural(token: Token) -> bool:
    if "Number=" in token.features:
        return "Number=Plur" in token.features or "Number=Ptan" in token.features
    if token.xpos.startswith("NN"):
        return token.xpos.endswith("S")
    return token.upos == "NOUN" and words.is_plural(token.text.lower())


def _determiner(case: str, token: Token, plural: bool) -> list[str]:
    """Return the hint for the determiner that the noun had. No hint means "the"."""
    found = [child.text.lower() for child in token.dependents("det", "nmod:poss", "det:poss")]
    if not found:
        if case == "ga" and token.upos == "NOUN" and not plural:
            return []  # Headlines and notes drop the article, and "the" suits a mass noun too.
        counted = token.dependents("nummod") and not plural
        return [Hint.INDEFINITE if counted else Hint.BARE]
    if found[-1] in words.POSSESSIVES:
        return [found[-1]]
    if found[-1] in ("a", "an", "another", "each", "every") and not plural:
        return [Hint.INDEFINITE]
    return [Hint.BARE] if plural and found[-1] in ("some", "any", "no", "all", "a") else []
