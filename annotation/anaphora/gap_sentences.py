"""A sentence to ask workers about, made from one use of a predicate in a text."""

from functools import cache

from annotation import lexicon
from annotation.anaphora.parsing.events import Analysis
from annotation.anaphora.parsing.predicates import UNCLEAR
from annotation.anaphora.parsing.voice import Event, Participant
from annotation.language.cases import PARTICLES
from annotation.language.japanese.grammar import ANYONE
from annotation.language.records import word_set

_LONGEST_NOUN = 30
# These mean nothing without the words before them, or ask a question.
_DEPENDENT_NOUNS = word_set("""
    こと 事 の 物 もの 所 方 為 訳 筈 様 振り 積もり 侭 程 目 気 羽目 何 誰 どこ 何処 どれ どちら
""")
# A sentence with one of these needs a result or a quotation too.
_INCOMPLETE_VERBS = word_set("為る 成る 見做す 称する 名付ける 関する 対する 因る 於く")


def sentence_for(analysis: Analysis, event: Event) -> tuple[str, dict[str, str]] | None:
    """Return the sentence and its nouns by case, or None if it might not be grammatical."""
    predicate = event.predicate
    found = [p for p in event.participants if p.case and not (p.inferred and p.case != "ga")]
    if predicate.mood == UNCLEAR and (predicate.figurative or predicate.voice != "active"):
        return None
    if predicate.normal in _INCOMPLETE_VERBS or (predicate.idiom and "が" in predicate.idiom.text[1:3]):
        return None
    if not all(_stands_alone(analysis, p) and _has_sure_case(event, p) for p in found):
        return None
    words = {p.case: p.text for p in sorted(found, key=lambda p: p.case != "ga")}  # ヲ and ニ as written.
    words = {"ga": ANYONE.word, **words}
    if len(set(words.values())) < len(words):
        return None
    return "".join(word + PARTICLES[case] for case, word in words.items()) + predicate.plain, words


def _stands_alone(analysis: Analysis, participant: Participant) -> bool:
    text = participant.text
    dependent = analysis.words[participant.head].normal in _DEPENDENT_NOUNS and len(text) < 4
    return len(text) <= _LONGEST_NOUN and text.isprintable() and not dependent


def _has_sure_case(event: Event, participant: Participant) -> bool:
    """Return whether a particle shows the participant's case, or the verb is known to have that case."""
    predicate, case = event.predicate, participant.case
    if predicate.takes_object_with_ga and case == "ga" and not participant.feels:
        return False
    if (
        participant.particle.replace("へ", "に").rstrip("はも") == PARTICLES[case]
        and predicate.voice == "active"
    ):
        return True
    if case == "ga" and predicate.voice in ("active", "made"):
        return participant.feels or predicate.kind != "verb" or _cases().get(predicate.plain) == {"ga"}
    if participant.particle == PARTICLES[case] and case != "ga":
        return True
    if case == "ga":
        return participant.feels and participant.particle != "を"
    by_agent = any(p.particle.startswith("によ") for p in event.participants)
    return predicate.kind == "verb" and (by_agent or case in _cases().get(predicate.plain, ()))


@cache
def _cases() -> dict[str, set[str]]:
    cases: dict[str, set[str]] = {}
    for sense in lexicon.senses("ja"):
        cases.setdefault(sense.verb, set()).update(sense.participants)
    return cases
