"""Whether an English text says that an event happened, denies it, or only wishes, supposes or reports it.

Only what is listed here is understood. Any other construction is unclear, and states nothing.
"""

import re
from functools import lru_cache
from typing import NamedTuple

from annotation.anaphora.english.trees import (
    SUBJECTS,
    Token,
    children,
    is_finite,
    is_infinitive,
    lemma,
    shares_auxiliaries,
    words,
)
from annotation.anaphora.parsing.predicates import UNCLEAR
from annotation.language.records import word_set


class Status(NamedTuple):
    mood: str = ""  # Empty for a plain statement.
    negated: bool = False


_STATED, _UNCLEAR = Status(), Status(UNCLEAR)
_FOLLOWS, _DENIES, _TAKES_AS_TRUE = "follows", "denies", "takes_as_true"


def _table(**lists: str) -> dict[str, str]:
    return {word: meaning for meaning, listed in lists.items() for word in word_set(listed)}


_MODALS = _table(
    future="will shall 'll ’ll wo",
    ability="can could ca",
    guess="may might",
    obligation="must should ought need",
    supposition="would 'd ’d",
)
_ADVERBS = _table(
    nearly="almost nearly",
    guess="probably perhaps maybe possibly apparently presumably likely seemingly evidently",
    reported="allegedly reportedly supposedly purportedly",
    wish="hopefully",
    future="tomorrow",
    request="please",
    unclear="""hardly scarcely rarely seldom virtually practically figuratively metaphorically unsuccessfully
        vainly theoretically hypothetically ideally otherwise""",
)
_NEGATIVES = word_set("no nobody nothing none neither nowhere noone")
# What a verb or an adjective says of the infinitive or the -ing form after it.
_BEFORE_A_VERB = _table(
    follows="""manage begin start continue keep finish happen proceed dare bother force compel cause get make
        let help come use resume enjoy remember""",
    denies="fail forget refuse neglect decline avoid",
    wish="want wish hope long like love prefer desire yearn eager anxious willing",
    attempt="try attempt struggle seek strive",
    intention="""plan intend decide mean promise agree threaten offer vow swear prepare resolve aim consider
        determined ready""",
    obligation="have need ought oblige require suppose",
    request="ask tell order beg urge command invite encourage advise instruct persuade warn",
    prohibition="forbid",
    permission="allow permit",
    ability="able learn know teach",
    guess="seem appear expect likely believe think",
    reported="say claim report allege rumor rumour deny admit",
    pretence="pretend imagine",
    future="about go",
)
_BEFORE_A_CLAUSE = _table(
    takes_as_true="know realize realise regret discover notice learn remember forget see watch find",
    reported="""say tell claim report announce declare state write reply answer explain insist deny admit
        confess swear promise warn whisper shout cry exclaim add argue allege hear think believe feel""",
    guess="guess suppose suspect assume expect doubt fear seem appear",
    question="ask wonder",
    wish="wish hope pray want",
    request="demand order suggest request propose recommend",
    pretence="dream pretend imagine",
)
_CAUSES = word_set("make let help have get")
_PERCEIVES = word_set("see watch hear feel notice find catch")
_CONJUNCTIONS = _table(
    supposition="if unless whether provided providing lest case suppose supposing assuming",
    future="before",
    follows="when whenever while whilst as after once until till where",
    takes_as_true="because since although though whereas for",
)
_CONTENT_NOUNS = word_set("""
    rumor rumour claim story report news idea belief thought hope fear lie suggestion theory allegation
    accusation possibility chance dream promise threat suspicion notion impression
""")
_PREVENTS = word_set("prevent stop keep save refrain abstain")
_BLAMES = word_set(
    "punish thank praise scold reward apologize apologise forgive arrest fine jail criticize criticise"
)
_UNREAL_PLACES = word_set("dream imagination fantasy nightmare mind daydream")


def only_frames_another(verb: Token) -> bool:
    """Whether a verb is no event of its own, like "tried" in "tried to run" and "made" in "made him cry"."""
    if lemma(verb) in _CAUSES and any(c.pos_ == "VERB" for c in children(verb, "ccomp", "xcomp")):
        return True
    governs = any(c.pos_ in ("VERB", "AUX") for c in children(verb, "xcomp"))
    if lemma(verb) in ("go", "come"):
        return governs and verb.tag_ == "VBG"
    return (
        governs and not children(verb, "dobj") and lemma(verb) in {*_BEFORE_A_VERB, "stop", "quit", "cease"}
    )


@lru_cache(maxsize=256)  # Each clause of a long chain asks about all those before it.
def status(verb: Token) -> Status:
    """Return what the sentence says of a verb, from its own words and from the clauses around it."""
    around, own = _context(verb), _own(verb)
    if UNCLEAR in (around.mood, own.mood) or (around.negated and own.negated):
        return _UNCLEAR
    negated = around.negated or own.negated
    if negated and around.mood == "request":
        return Status("prohibition", True)
    if around.mood == "ability" and own.mood:
        return Status(own.mood, negated)
    return Status(around.mood or own.mood, negated)


@lru_cache(maxsize=256)
def _own(verb: Token) -> Status:
    moods = [_ADVERBS[word] for word in sorted(words(verb, "advmod", "npadvmod", "intj")) if word in _ADVERBS]
    auxiliaries = children(verb, "aux", "auxpass")
    for modal in (aux.lower_ for aux in auxiliaries if aux.lower_ in _MODALS and aux.tag_ != "VBD"):
        looks_back = "have" in words(verb, "aux") and modal in ("must", "could", "can", "ca")
        moods.append("guess" if looks_back else _MODALS[modal])
    for phrase in children(verb, "prep"):
        nouns = words(phrase, "pobj")
        if phrase.lower_ == "according":
            moods.append("reported")
        elif phrase.lower_ == "in" and nouns & _UNREAL_PLACES:
            moods.append("pretence")
        elif phrase.lower_ == "in" and words(phrase, "pobj", "amod", "pcomp") & {"theory", "vain", "case"}:
            moods.append(UNCLEAR)
    for clause in children(verb, "advcl", "parataxis"):
        if _conjunction(clause) == "supposition" and not _is_comparison(clause):
            moods.append("supposition")
        elif clause.dep_ == "parataxis" or words(clause, "mark") == {"as"}:  # The wolf, she said, ate him.
            said = _BEFORE_A_CLAUSE.get(lemma(clause), "")
            moods += [said] if said in ("reported", "guess") and not children(clause, "dobj") else []
    participants = _participants(verb)
    if any(
        noun.lower_ in ("anyone", "anybody", "whoever") and noun.dep_ in SUBJECTS for noun in participants
    ):
        moods.append("supposition")
    negations = _negations(verb, participants)
    alternative = any("or" in words(word, "cc") for word in (verb, *participants))
    if (alternative and not negations and not _context(verb).negated) or _is_half_negated(verb, negations):
        moods.append(UNCLEAR)
    if UNCLEAR in moods or negations > 1 or any("few" in _quantifiers(noun) for noun in participants):
        return _UNCLEAR
    return Status(min(moods, key=lambda mood: mood == "ability", default=""), negations == 1)


def _participants(verb: Token) -> list[Token]:
    found = children(verb, "nsubj", "nsubjpass", "dobj", "dative")
    if verb.dep_ == "conj" and not children(verb, *SUBJECTS) and not shares_auxiliaries(verb):
        first = verb.head
        while first.dep_ == "conj" and not children(first, *SUBJECTS):
            first = first.head
        found += children(first, "nsubj", "nsubjpass")  # Nobody came and helped him.
    for phrase in children(verb, "agent", "dative", "prep"):
        manner = phrase.lower_ in ("with", "for", "in")  # With no mercy, for no reason.
        found += [noun for noun in children(phrase, "pobj") if not manner or _is_nobody(noun)]
    return found


def _is_nobody(noun: Token) -> bool:
    return noun.lower_ in ("nobody", "one", "none")


def _quantifiers(noun: Token) -> set[str]:
    found = {noun.lower_, *(child.lower_ for child in children(noun, "det", "preconj", "neg", "amod"))}
    return set() if {"a", "few"} <= found else found


def _negations(verb: Token, participants: list[Token]) -> int:
    marks = [
        word
        for holder in (verb, *children(verb, "aux", "auxpass", "advmod"))
        for word in children(holder, "neg", "preconj", "advmod", "det")
        if (word.dep_ == "neg" or word.lower_ in _NEGATIVES or word.lower_ == "never")
        and word.doc[word.i + 1 : word.i + 2].text not in ("only", "just", "merely", "sooner", "doubt")
    ]
    opening = verb.dep_ != "conj" and any(cc.lower_ == "nor" and cc.i < verb.i for cc in children(verb, "cc"))
    return (
        len(marks) + opening + sum(bool(_quantifiers(noun) & {*_NEGATIVES, "not"}) for noun in participants)
    )


def _is_half_negated(verb: Token, negations: int) -> bool:
    """Return whether a negation covers only part of the event.

    In "did not cry until dawn", "ate nothing but bread" and "hit Tom, not Jack", something did happen.
    """
    nouns = _participants(verb)
    if any(children(other, "neg") for noun in nouns for other in children(noun, "conj", "appos")):
        return True
    if any(words(noun, "cc", "prep") & {"but", "except"} or children(noun, "neg") for noun in nouns):
        return True
    marks = words(verb, "prep") | {mark for c in children(verb, "advcl") for mark in words(c, "mark")}
    return bool(negations and marks & {"until", "till", "except", "but"})


@lru_cache(maxsize=256)
def _context(verb: Token) -> Status:
    """Return what a verb's place in its sentence says of it."""
    if verb.dep_ == "ROOT" or (verb.dep_ == "ccomp" and _stands_apart(verb)):
        return _main_clause(verb)
    reader = _READERS.get(verb.dep_)
    return reader(verb) if reader else _UNCLEAR


def _stands_apart(verb: Token) -> bool:
    """Return whether a complement is really a main clause.

    The parser makes the first of two main clauses a complement of the second.
    """
    between = {word.text for word in verb.doc[verb.right_edge.i : verb.head.i]}
    speaks = lemma(verb.head) in _BEFORE_A_CLAUSE or not children(verb.head, "dobj", "prep", "attr", "acomp")
    return verb.i < verb.head.i and not children(verb, "mark") and (";" in between or not speaks)


def _main_clause(verb: Token) -> Status:
    subjects, auxiliaries = children(verb, *SUBJECTS), children(verb, "aux", "auxpass")
    rest = verb.doc[verb.i : verb.sent.end].text
    if re.match('[^“"]*[?]', rest):  # The question may be only that of a quotation after the verb.
        return Status("question")
    if words(verb, "mark") & {"if", "unless"}:
        return Status("wish" if "only" in verb.sent.text else "supposition")
    if not subjects and verb.tag_ in ("VB", "VBP") and words(verb, "aux") <= {"do"}:
        return Status("request")
    if subjects and auxiliaries and auxiliaries[0].i < subjects[0].i and not _negations(verb, []):
        return Status("wish" if auxiliaries[0].lower_ == "may" else "question")
    return _STATED if is_finite(verb) or (subjects and verb.tag_ == "VB") else _UNCLEAR


def _coordinated(verb: Token) -> Status:
    first = verb.head
    if first.pos_ not in ("VERB", "AUX") and first.dep_ != "ROOT":
        return _UNCLEAR
    joiners = {cc.lower_ for each in (first, verb) for cc in children(each, "cc") if cc.i < verb.i}
    if shares_auxiliaries(verb) and (children(first, "aux", "auxpass") or not is_finite(first)):
        shared = status(first)
        if shared.negated and "but" in joiners:
            return _context(first)
        return _UNCLEAR if "or" in joiners and not shared.negated else shared
    around = _context(first)
    if "nor" in joiners:
        return Status(around.mood, True)
    if "or" in joiners:
        return Status(around.mood, True) if _own(first).negated else _UNCLEAR
    if around.mood == "request" and children(verb, *SUBJECTS):  # Touch it and you die.
        return Status("supposition")
    adverbs = words(first, "advmod") if not children(verb, *SUBJECTS) else set()
    if "never" in words(first, "neg") and not children(verb, *SUBJECTS) and "but" not in joiners:
        return _UNCLEAR
    carried = _own(first).mood
    if carried in ("supposition", "guess", "reported", "pretence") and not children(first, "aux"):
        return Status(around.mood or carried, around.negated)
    return _UNCLEAR if adverbs & {"almost", "nearly"} and "but" not in joiners else around


def _under(governor: Token, meaning: str) -> Status:
    """Return the status of a clause that its governor gives this meaning."""
    above = status(governor)
    if UNCLEAR in (above.mood, meaning):
        return _UNCLEAR
    if meaning == _FOLLOWS:
        return above
    if meaning == _DENIES:
        return _UNCLEAR if above.negated else Status(above.mood, True)
    if meaning == _TAKES_AS_TRUE:
        return _STATED if above == _STATED else Status(above.mood or UNCLEAR)
    return Status(above.mood or meaning, above.negated and meaning in ("ability", "wish"))


def _infinitive_complement(verb: Token) -> Status:
    governor, word = verb.head, lemma(verb.head)
    meaning = _BEFORE_A_VERB.get(word, UNCLEAR)
    if word == "unable":
        return _under(governor.head, _DENIES) if governor.dep_ == "acomp" else _UNCLEAR
    if word in ("go", "come", "stop") and is_infinitive(verb):
        meaning = "future" if word == "go" and governor.tag_ == "VBG" else "intention"
    elif word in ("go", "come", "sit", "stand", "lie", "run") and verb.tag_ == "VBG":  # Came running.
        meaning = _FOLLOWS
    elif word in ("forget", "use") and (not is_infinitive(verb) or children(governor, "dobj", "auxpass")):
        meaning = UNCLEAR
    elif word in ("like", "love", "try") and not is_infinitive(verb):
        meaning = "attempt" if word == "try" else UNCLEAR
    if governor.dep_ in ("acomp", "prep"):  # Was about to, was able to.
        governor = governor.head
    return _under(governor, meaning) if governor.pos_ in ("VERB", "AUX") else _UNCLEAR


def _clause_complement(verb: Token) -> Status:
    governor, word = verb.head, lemma(verb.head)
    if words(verb, "mark") & {"if", "whether"}:
        return Status("question")
    if is_infinitive(verb):
        return _infinitive_complement(verb)
    bare = not children(verb, "mark", "aux", "auxpass")
    if bare and word == "let" and status(governor).mood == "request":
        return Status("request")
    if bare and (word in _CAUSES or (word in _PERCEIVES and not is_finite(verb))):
        found = _under(governor, _FOLLOWS)
        return _UNCLEAR if found.negated and word != "let" else found
    if governor.dep_ == "acomp" or word == "be":
        return _UNCLEAR
    return _under(governor, _BEFORE_A_CLAUSE.get(word, UNCLEAR))


def _is_comparison(clause: Token) -> bool:
    return "as" in words(clause, "mark") and bool(words(clause, "mark") & {"if", "though"})


def _conjunction(clause: Token) -> str:
    marks = [c.lower_ for c in children(clause, "mark", "advmod") if c.i < clause.i]
    subjects, auxiliaries = children(clause, *SUBJECTS), children(clause, "aux", "auxpass")
    inverted = subjects and auxiliaries and auxiliaries[0].i < subjects[0].i  # Had he come, ...
    if _is_comparison(clause) or (inverted and auxiliaries[0].lower_ in ("had", "should", "were")):
        return "supposition"
    if "long" in words(clause, "advmod") and "as" in marks:
        return "supposition"
    if "so" in marks:
        return "intention" if "that" in marks else _FOLLOWS
    return next((_CONJUNCTIONS[mark] for mark in marks if mark in _CONJUNCTIONS), "")


def _adverbial(verb: Token) -> Status:
    governor, meaning = verb.head, _conjunction(verb)
    if governor.dep_ in ("acomp", "advmod") and meaning:
        governor = governor.head
    if governor.pos_ not in ("VERB", "AUX"):
        return _UNCLEAR
    if meaning in ("supposition", "future", "intention"):
        return Status(meaning)
    if is_infinitive(verb):
        return _UNCLEAR if "only" in words(verb, "advmod") else Status("intention")
    if not meaning and (is_finite(verb) or children(verb, "mark")):
        return _UNCLEAR
    above = status(governor)
    past = verb.tag_ == "VBD" or any(aux.tag_ == "VBD" for aux in children(verb, "aux", "auxpass"))
    if past and above.mood in ("", "ability", "obligation", "wish", "attempt", "intention", "nearly"):
        return _STATED  # He could not run after the dog bit him.
    return _UNCLEAR if above.negated else Status(above.mood)


def _relative(verb: Token) -> Status:
    noun = verb.head
    if is_infinitive(verb):
        return Status("intention") if lemma(noun) in ("plan", "decision", "promise") else _UNCLEAR
    if lemma(noun) in _CONTENT_NOUNS and (children(verb, "mark") or children(verb, "dobj")):
        return Status("reported")
    quantifiers = _quantifiers(noun)
    if quantifiers & {*_NEGATIVES, "any", "anyone", "anybody", "anything", "whoever", "every", "those"}:
        return Status("supposition")
    if verb.dep_ == "acl" and children(verb, "mark") and lemma(noun) != "fact":
        return _UNCLEAR
    governor = next((word for word in noun.ancestors if word.pos_ in ("VERB", "AUX")), None)
    above = status(governor) if governor is not None else _STATED
    if above.mood in ("reported", "pretence"):
        return Status(above.mood)
    known = noun.pos_ == "PROPN" or quantifiers & {"the", "this", "that"} or children(noun, "poss")
    return _STATED if above == _STATED or known else _UNCLEAR


def _after_preposition(verb: Token) -> Status:
    preposition, governor = verb.head.lower_, verb.head.head
    if preposition == "before":
        return Status("future")
    if governor.pos_ not in ("VERB", "AUX"):
        return _UNCLEAR
    word, above = lemma(governor), status(governor)
    instead = preposition == "of" and verb.head.i and verb.head.nbor(-1).lower_ == "instead"
    if preposition == "without" or instead or (preposition == "from" and word in _PREVENTS):
        return _under(governor, _DENIES)
    if preposition == "of" and word in ("accuse", "suspect"):
        return Status("reported")
    happened = preposition in ("after", "by", "on", "upon", "while", "despite", "since")
    if happened or (preposition, word) == ("in", "succeed") or (preposition == "for" and word in _BLAMES):
        return _UNCLEAR if above.negated else above
    return _UNCLEAR


_READERS = {
    "conj": _coordinated,
    "xcomp": _infinitive_complement,
    "ccomp": _clause_complement,
    "advcl": _adverbial,
    "relcl": _relative,
    "acl": _relative,
    "pcomp": _after_preposition,
}
