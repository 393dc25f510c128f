"""What speaks for each candidate. A cue is signed so that more should mean a likelier antecedent."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from annotation.anaphora.dictionary import Dictionary
from annotation.anaphora.parsing import nouns, parser
from annotation.anaphora.parsing.parser import Vector, Word
from annotation.anaphora.parsing.voice import Event, Participant
from annotation.anaphora.resolving.mentions import Mention, ParsedProblem
from annotation.language.records import word_set

GRAMMAR = ("topic", "sequel", "motive", "repeated", "parallel")
AGREEMENT = ("animacy", "gender", "number")
VECTORS = ("association",)
DICTIONARY = ("effects", "fortune", "tone")
LANGUAGE_MODEL = "language_model"
NAMES = (*GRAMMAR, *AGREEMENT, *VECTORS, *DICTIONARY, LANGUAGE_MODEL)

_OPENINGS = {
    "but": "しかし|だが|でも|けれど|ところが|それでも|それなのに|なのに|にもかかわらず|ただし",
    "so": "だから|それで|その(ため|為|結果)|したがって|従って|それゆえ|ゆえに|よって|そこで"
    "|そして|(そう)?すると|それから",
    "because": "なぜなら|何故なら|というのも|というのは",
}
_ENDINGS = {
    "but": "のに|にも(かかわ|関わ|拘わ?)らず|けれども?|けど|が",
    "because": "から|ため|為|ので|の|ん|せい|おかげ|ように",
}
_INSIDE = {"but": "のに|けれど|けど|[たいだる]が|ものの", "so": "ので|[たいだる](から|ため)"}
_NEEDS = word_set("欲しい 必要だ 要る 望む 求める 願う 欲する")
_PLURAL = re.compile("(たち|達|ら|等|々|ども)$")
_CONTENT = ("名詞", "動詞-一般", "形容詞-一般", "形状詞-一般")


@dataclass(frozen=True)
class Cues:
    connective: str
    cues: dict[str, float]  # The first candidate's value less the second's.
    prominent: int  # 1 if the first candidate is the more prominent, otherwise -1.
    clause: list[Word]


def connective(reading: ParsedProblem) -> str:
    """Return how the pronoun's clause is tied to the candidates': because, but, so, or nothing."""
    text, words = reading.problem.text, reading.analysis.words
    pronoun = reading.pronoun
    sentence = [word for word in words if word.sentence == words[pronoun.head or 0].sentence]
    own = text[sentence[0].start : sentence[-1].end]
    for name, pattern in _OPENINGS.items():
        if re.match(pattern, own):
            return name
    for name, pattern in _ENDINGS.items():
        if re.search(rf"({pattern})(に|だ|だった|です|である|だろう)?\W*$", own):
            return name
    between = text[max(candidate.end for candidate in reading.candidates) : pronoun.start]
    return next((name for name, pattern in _INSIDE.items() if re.search(f"({pattern})、?$", between)), "")


def effect(reading: ParsedProblem, mention: Mention, dictionary: Dictionary, estimate: bool) -> Vector:
    """Return increase less decrease for each feature, turned round by negation."""
    event = mention.event
    frame = event and dictionary.find(event, estimate)
    participant, sign = bearer(reading, mention)
    if not (event and frame):
        return np.zeros(len(dictionary.features), np.float32)
    values = frame.of(event, participant)
    return (values[:, 0] - values[:, 1]) * (-sign if event.predicate.negated else sign)


def bearer(reading: ParsedProblem, mention: Mention) -> tuple[Participant | None, int]:
    """Return the participant whose changes a mention takes, and -1 if it takes their opposite.

    An owner shares the changes of what is owned. A noun with より has the opposite of the subject's.
    """
    if mention.case or mention.head is None or not mention.event:
        return mention.participant, 1
    if mention.particle.startswith("より"):
        return next(iter(mention.event.filling("ga")), None), -1
    if mention.particle == "の" or mention.text.endswith("の"):
        owned = reading.analysis.phrase_end(reading.analysis.words[mention.head].head)
        return next((p for p in mention.event.participants if p.head == owned), None), 1
    return mention.participant, 1


def gather(reading: ParsedProblem, dictionary: Dictionary, estimate: bool = True) -> Cues:
    link = connective(reading)
    clause = list(_clause(reading))
    effects = tuple(effect(reading, mention, dictionary, estimate) for mention in reading.mentions)
    ranks = [(not _is_subject(m), m.particle != "は", m.start) for m in reading.candidates]
    prominent = 1 if ranks[0] <= ranks[1] else -1
    first, second = (
        {
            **_grammar(reading, reading.candidates[at], link, (prominent > 0) == (at == 0)),
            **_agreement(reading, reading.candidates[at]),
        }
        for at in (0, 1)
    )
    cues = {name: first[name] - second[name] for name in first}
    cues["association"] = _association(reading, clause)
    for name, value in _by_dictionary(reading, dictionary, effects, clause, prominent).items():
        cues[name] = -value if link == "but" else value
    if not estimate:
        cues["tone"] = 0.0  # It too reaches beyond the dictionary's own entries.
    return Cues(link, cues, prominent, clause)


def _is_subject(mention: Mention) -> bool:
    return mention.particle == "は" or bool(mention.participant and mention.participant.subject)


def _clause(reading: ParsedProblem) -> Iterator[Word]:
    """Yield what is said of the pronoun, which is the rest of its sentence."""
    words, pronoun = reading.analysis.words, reading.pronoun
    after = max(candidate.end for candidate in reading.candidates)
    for at, word in enumerate(words):
        own = pronoun.head is not None and word.sentence == words[pronoun.head].sentence
        if own and word.start >= min(after, pronoun.start) and at not in pronoun.places:
            yield word


def _content(words: list[Word]) -> list[Vector]:
    kept = (word for word in words if word.tag.startswith(_CONTENT) and "人名" not in word.tag)
    return [parser.unit(parser.raw_vector(word.normal)) for word in kept]


def _events_of(reading: ParsedProblem, mention: Mention) -> list[Event]:
    return [e for e in reading.analysis.events if any(p.head == mention.head for p in e.participants)]


def _grammar(reading: ParsedProblem, candidate: Mention, link: str, prominent: bool) -> dict[str, float]:
    pronoun = reading.pronoun
    aims = any(
        event.predicate.mood in ("wish", "obligation", "attempt") or event.predicate.normal in _NEEDS
        for event in _events_of(reading, pronoun)
    )
    passive = any(m.event and m.event.predicate.voice == "passive" and m.case for m in reading.candidates)
    parallel = 0.0
    if pronoun.event and candidate.event and pronoun.case and pronoun.case == candidate.case:
        own, other = pronoun.event.predicate, candidate.event.predicate
        if own.normal == other.normal and own is not other:
            parallel = 1.0 if (own.negated == other.negated) == (link != "but") else -1.0
    return {
        # In a reason は carries the topic on, while が brings in someone else.
        "topic": prominent * (link == "because") * (("は" in pronoun.particle) - (pronoun.particle == "が")),
        # What happens next tends to happen to the one who was acted on.
        "sequel": -0.5 * (prominent and link != "because"),
        # Whoever wants or must do something is the one who acted.
        "motive": float(aims and prominent != passive),
        # A pronoun is seldom the one who is named again beside it.
        "repeated": -float(candidate.text in reading.problem.text[max(pronoun.end, candidate.end) :]),
        "parallel": parallel,
    }


def _agreement(reading: ParsedProblem, candidate: Mention) -> dict[str, float]:
    pronoun = reading.pronoun.text
    named = [word for word in reading.words(candidate) if word.tag.startswith(("名詞", "代名詞"))]
    noun = named[-1].normal if named else ""
    person = 1 if pronoun.startswith("彼") else -1 if pronoun.startswith(("それ", "その", "これ")) else 0
    plural = 1 if _PLURAL.search(pronoun) else -1
    woman = 1 if pronoun.startswith("彼女") else -1 if person > 0 and plural < 0 else 0
    alive = 1 if any("人名" in word.tag for word in named) else np.clip(10 * nouns.animacy(noun), -1, 1)
    return {
        "animacy": float(person * alive / 2),
        # Only a clear mismatch counts: most nouns fit either sex.
        "gender": -float(woman * nouns.femininity(noun) < -0.15),
        "number": plural * bool(_PLURAL.search(candidate.text)) / 2,
    }


def _association(reading: ParsedProblem, clause: list[Word]) -> float:
    """Favour the candidate with the word nearest in meaning to one said of the pronoun. Names are skipped."""
    said, *named = (_content(words) for words in (clause, *map(reading.words, reading.candidates)))
    if not (said and all(named)):
        return 0.0
    first, second = (float((np.array(own) @ np.array(said).T).max()) for own in named)
    return 5 * (first - second)


def _by_dictionary(
    reading: ParsedProblem,
    dictionary: Dictionary,
    effects: tuple[Vector, ...],
    clause: list[Word],
    prominent: int,
) -> dict[str, float]:
    pronoun, first, second = effects
    lots = np.tanh(np.array(effects) @ dictionary.fortune)
    said = [e for e in reading.analysis.events if reading.analysis.words[e.predicate.first] in clause]
    tone = _tone(clause, said[-1] if said else None, dictionary)
    main = reading.candidates[prominent < 0].event
    main_tone = _tone([reading.analysis.words[main.predicate.first]], main, dictionary) if main else 0.0
    return {
        # The two events change the same features in the same direction.
        "effects": float(parser.unit(pronoun) @ (parser.unit(first) - parser.unit(second))),
        # Good goes with good and bad with bad, whatever the features.
        "fortune": float(lots[0] * (lots[1] - lots[2])) / 2,
        # The same for whole clauses, and a strength explains what the subject did sooner than a fault does.
        "tone": prominent * tone * (main_tone + 0.5) / 2,
    }


def _tone(words: list[Word], event: Event | None, dictionary: Dictionary) -> float:
    denied = event and event.predicate.negated != (event.predicate.normal == "無い")
    total = sum(float(vector @ dictionary.tone_axis) for vector in _content(words))
    return float(np.tanh(2 * total)) * (-1 if denied else 1)
