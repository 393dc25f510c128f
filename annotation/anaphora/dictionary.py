"""A release in memory: the frame that fits an event's nouns, or an estimate from similar predicates."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import chain
from typing import Any

import numpy as np
from numpy.typing import NDArray

from annotation import lexicon
from annotation.anaphora.english import entries as english
from annotation.anaphora.parsing import parser, voice
from annotation.anaphora.parsing.nouns import is_feeling
from annotation.anaphora.parsing.parser import Vector
from annotation.anaphora.parsing.voice import Event, Participant
from annotation.dictionary.columns import DictionarySentence, Entries, NewDictionary, NewEntry
from annotation.language.cases import CASES, PARTICLES, parse_case
from annotation.language.records import Argument
from annotation.language.spellings import language_of
from kataribe.core.errors import InputError, translatable

ESTIMATE = "estimate"
NEIGHBOURS = 5
_NO_ENTRY = {
    "ja": translatable("This dictionary has no Japanese entry."),
    "en": translatable("This dictionary has no English entry."),
}
_LEAST_SIMILARITY = 0.4
_MOST_TESTED = 4000
# Whether a rise is good for the one it happens to.
_FORTUNE = {
    **dict.fromkeys(("joy", "trust", "polarity", "power", "possession"), 1.0),
    **dict.fromkeys(("disgust", "fear", "sadness", "anger", "pain", "tiredness"), -1.0),
}

# By case and feature: the chances of increase, decrease and anything else. Zeros where nothing is known.
Values = NDArray[np.float32]


@dataclass(frozen=True, eq=False)
class Frame:
    verb: str
    name: str
    sentence: str
    source: str
    values: Values
    words: dict[str, str] = field(default_factory=dict)
    similar: tuple[str, ...] = ()  # The predicates that an estimate was made from.
    unsure: frozenset[tuple[str, str]] = frozenset()  # Cases and features short of answers, or split.
    language: str = "ja"
    features: Sequence[str] = ()  # The keys along the second axis of `values`.

    @cached_property
    def nouns(self) -> dict[str, str]:
        """Return the nouns of its sentence by case, also those that no campaign asked about."""
        rest = self.sentence.removesuffix("。").removesuffix(self.verb)
        for case, word in self.words.items():
            rest = rest.replace(word + PARTICLES[case], "", 1)
        unasked = re.findall("(.+?)([がをに])(?![ぁ-ん])", rest)
        return {**{parse_case(particle) or "": word for word, particle in unasked}, **self.words}

    def has(self, case: str) -> bool:
        return case in CASES and bool(self.values[CASES.index(case)].any())

    def changed(self, case: str) -> set[str]:
        """Return the features that most likely rise or fall in a case."""
        outcomes = likeliest(self.values[CASES.index(case)]) if case else ()
        return {key for key, outcome in zip(self.features, outcomes, strict=False) if outcome < 2}

    def read(self, event: Event) -> Event:
        """Return the event in this frame's cases. Grammar alone leaves some of them open."""
        if self.language == "en":
            return english.read(self, event)
        predicate = event.predicate
        if self.verb == predicate.causative:  # It has an entry of its own: 母が父を怒らせる.
            caused = dict.fromkeys(event.filling("ga"), "ni" if event.filling("wo") else "wo")
            return event.moved(caused | {p: "ga" for p in event.participants if p.subject})
        if predicate.idiom and self.verb != predicate.idiom.text:
            event = event.moved({p: new for old, new in predicate.idiom.moves for p in event.filling(old)})
            if predicate.idiom.moves and predicate.voice == "active":
                return event
        people = {case: is_feeling(noun) for case, noun in self.nouns.items()}
        changed = {case: bool(self.changed(case) - {"closeness"}) for case in CASES}  # A place has that too.
        if "ni" in people and not changed["ni"]:  # 学校 in 学校に来る is only a place.
            people["ni"] = False
        return voice.by_entry(event, people, changed["wo"])

    def case_for(self, event: Event, participant: Participant | None) -> str:
        if not participant:
            return ""
        return self.read(event).participants[event.participants.index(participant)].case

    def of(self, event: Event, participant: Participant | None) -> Values:
        case = self.case_for(event, participant)
        return np.asarray(self.values[CASES.index(case)] if case else np.zeros_like(self.values[0]))


class Dictionary:
    """A dictionary to apply, built from the rows of a release's long export.

    An event gets the entries of its own language.
    """

    def __init__(self, rows: Iterable[Mapping[str, Any]], name: str = "") -> None:
        given = _read(rows)
        entries = given.columns()
        self._hold(entries.feature_keys.tolist(), frames_of(given.sentences, entries), name)

    def _hold(self, features: Iterable[str], frames: Iterable[Frame], name: str) -> None:
        self.name, self.features = name, tuple(features)
        self.frames: dict[str, list[Frame]] = {}
        sources = set()
        for frame in frames:
            self.frames.setdefault(frame.verb, []).append(frame)
            sources.add(frame.source)
        self._languages: dict[str, Dictionary] = {}
        self.sources = sorted({one for source in sources for one in source.split(", ")} - {""})

    @classmethod
    def of_frames(cls, features: Iterable[str], frames: Iterable[Frame], name: str = "") -> "Dictionary":
        made = cls.__new__(cls)
        made._hold(features, frames, name)
        return made

    @classmethod
    def starter(cls, language: str = "") -> "Dictionary":
        given = lexicon.load(language)
        return cls.of_frames(lexicon.FEATURES, frames_of(given.sentences, given.columns()), "starter")

    def only(self, language: str) -> "Dictionary":
        """Return the part of the dictionary that is in one language, and refuse if there is none."""
        if language not in self._languages:
            every = list(chain(*self.frames.values()))
            own = [frame for frame in every if frame.language == language]
            if not own:
                raise InputError(_NO_ENTRY[language])
            whole = len(own) == len(every)
            self._languages[language] = self if whole else self.of_frames(self.features, own, self.name)
        return self._languages[language]

    def filled_from(self, other: "Dictionary") -> "Dictionary":
        """Return a dictionary that has the other's frames for the verbs that this one lacks."""
        added = [frame for verb, own in other.frames.items() if verb not in self.frames for frame in own]
        if not added:
            return self
        features = list(dict.fromkeys((*self.features, *other.features)))
        frames: list[Frame] = []
        for giver, given in ((self, list(chain(*self.frames.values()))), (other, added)):
            if not given:
                continue
            values = np.zeros((len(given), len(CASES), len(features), 3), np.float32)
            values[:, :, [features.index(key) for key in giver.features]] = [frame.values for frame in given]
            frames += [
                replace(frame, values=own, features=features)
                for frame, own in zip(given, values, strict=True)
            ]
        return self.of_frames(features, frames, self.name)

    @cached_property
    def _respelled(self) -> dict[str, list[Frame]]:
        frames: dict[str, list[Frame]] = defaultdict(list)
        for verb, own in self.frames.items():
            if own[0].language == "en":
                frames[lexicon.spelling(verb)] += own
            else:
                stem, ending = _split(verb)
                frames["".join(_normal_forms(stem)) + ending] += own
        return dict(frames)

    def find(self, event: Event, estimate: bool = False) -> Frame | None:
        """Return the frame that fits an event. English gets no estimate, as its parser has no vectors."""
        predicate = event.predicate
        if predicate.language == "en":
            return english.find(self.only("en")._respelled, event)
        idioms = [
            participant.text + PARTICLES[participant.case] + predicate.forms[-1]
            for participant in event.participants[-1:]
            if participant.case
        ]
        exact = next(
            filter(None, map(self.frames.get, [*idioms, predicate.causative, *predicate.forms])), None
        )
        meant = predicate.idiom.meaning if predicate.idiom else predicate.normal
        if frames := exact or (predicate.idiom and self.frames.get(meant)) or self._respelled.get(meant):
            return max(frames, key=lambda frame: _fit(frame, event)) if len(frames) > 1 else frames[0]
        return self._estimate(predicate.lemma, vector_of(meant)) if estimate else None

    @cached_property
    def space(self) -> tuple[list[str], Vector, Values]:
        """Return the Japanese predicates, the word vector of each, and the mean of each one's frames."""
        verbs = list(self.only("ja").frames)
        totals = np.stack([sum(frame.values for frame in self.frames[verb]) for verb in verbs])
        return verbs, np.stack([vector_of(verb) for verb in verbs]), _shares(totals)

    @cached_property
    def fortune(self) -> Vector:
        return np.array([_FORTUNE.get(feature, 0) for feature in self.features], np.float32)

    @cached_property
    def tone_axis(self) -> Vector:
        """Return the direction in word vectors along which a predicate's subject fares better.

        It is found by ridge regression, and lets the dictionary speak of nouns too, such as 利益 and 病気.
        """
        _, vectors, values = self.space
        lots = np.tanh((values[:, 0, :, 0] - values[:, 0, :, 1]) @ self.fortune)
        penalised = vectors.T @ vectors + np.eye(parser.DIMENSIONS)
        return np.linalg.solve(penalised, vectors.T @ (lots - lots.mean())).astype(np.float32)

    def _estimate(self, lemma: str, vector: Vector, without: int | None = None) -> Frame | None:
        verbs, vectors, values = self.space
        similarity = vectors @ vector
        if without is not None:
            similarity[without] = 0
        near = np.flatnonzero(similarity >= _LEAST_SIMILARITY)
        nearest = near[np.argsort(-similarity[near], kind="stable")[:NEIGHBOURS]]
        if not len(nearest):
            return None
        mixed = _shares(np.tensordot(similarity[nearest] ** 4, values[nearest], 1))
        return Frame(lemma, "", "", ESTIMATE, mixed, similar=tuple(verbs[at] for at in nearest))

    @cached_property
    def estimate_accuracy(self) -> dict[str, float] | None:
        """Leave out each verb in turn, and count how often its estimate gives the likeliest outcome."""
        verbs, vectors, _ = self.space
        tested = range(0, len(verbs), -(-len(verbs) // _MOST_TESTED))
        pairs = [
            np.stack([frame.values, guess.values])[:, frame.values.any(axis=2)]
            for at in tested
            if (guess := self._estimate(verbs[at], vectors[at], without=at))
            for frame in self.frames[verbs[at]]
        ]
        if not pairs:
            return None
        truth, guessed = likeliest(np.concatenate(pairs, axis=1))
        right = truth == guessed
        return {
            "predicates": len(tested),
            "entries": len(truth),
            "accuracy": float(right.mean()),
            "baseline": float((truth == 2).mean()),
            "precision": float(right[guessed < 2].sum() / max((guessed < 2).sum(), 1)),
            "recall": float(right[truth < 2].sum() / max((truth < 2).sum(), 1)),
        }


def _read(rows: Iterable[Mapping[str, Any]]) -> NewDictionary:
    """Take from each row what applying needs. Only the chances of a rise and a fall matter."""
    given = NewDictionary()
    for row in rows:
        case, verb = row["case"], row.get("verb") or row["frame"].partition(":")[0]
        language = row.get("language") or language_of(row["sentence"])
        sentence = given.sentence(row["sentence"], row["frame"], verb, language)
        sentence.arguments[case] = Argument(case, row["word"], 0, 0)
        shares = float(row["increase"]), float(row["decrease"]), 0, 0
        source, unsure = row.get("source", ""), row.get("unsure") == "yes"
        given.entries.append(
            NewEntry(sentence.place, case, row["feature"], shares, None, None, source, unsure=unsure)
        )
    return given


def frames_of(sentences: Sequence[DictionarySentence], entries: Entries) -> Iterator[Frame]:
    """Yield a frame for each sentence of a dictionary."""
    keys, names, chances = (
        entries.feature_keys.tolist(),
        entries.source_names.tolist(),
        entries.probabilities[:, :2],
    )
    values = np.zeros((len(sentences), len(CASES), len(keys), 3), np.float32)
    cells = entries.sentence, entries.case, entries.feature
    values[cells] = np.column_stack([chances, (1 - chances.sum(axis=1)).clip(0)])
    sources, unsure = defaultdict(set), defaultdict(set)
    for place, source in set(zip(entries.sentence.tolist(), entries.source.tolist(), strict=True)):
        sources[place].update(names[source].split())
    for place, case, feature in zip(*(column[entries.unsure].tolist() for column in cells), strict=True):
        unsure[place].add((CASES[case], keys[feature]))
    answered = np.asarray(values.any(axis=(2, 3))).tolist()
    for sentence, own, asked in zip(sentences, values, answered, strict=True):
        words = {case: one.word for case, one in sentence.arguments.items() if asked[CASES.index(case)]}
        source, doubted = ", ".join(sorted(sources[sentence.place])), frozenset(unsure[sentence.place])
        yield Frame(
            sentence.verb,
            sentence.frame,
            sentence.text,
            source,
            own,
            words,
            unsure=doubted,
            language=sentence.language,
            features=keys,
        )


def likeliest(values: Values) -> NDArray[np.intp]:
    """Return 0 for increase, 1 for decrease, and 2 for anything else, a tie or an unknown."""
    return np.asarray(2 - values[..., ::-1].argmax(axis=-1))


def vector_of(predicate: str) -> Vector:
    return parser.mean_vector(_normal_forms(_split(predicate)[0]))


def _normal_forms(stem: str) -> tuple[str, ...]:
    forms = parser.normal_forms(stem)
    # Without a particle before it, だます reads as だ and ます.
    return forms if len(forms) < 2 else parser.normal_forms("を" + stem)[1:] or forms


def _split(verb: str) -> Sequence[str]:
    ending = next((end for end in ("する", "だ") if verb.endswith(end) and verb != end), "")
    return verb.removesuffix(ending), ending


def _shares(totals: Any) -> Values:
    return np.asarray(totals / np.maximum(totals.sum(axis=-1, keepdims=True), 1e-9), np.float32)


def _fit(frame: Frame, event: Event) -> float:
    """Score how alike the event's nouns and the frame's are. The subject says least about a verb's sense."""
    score = 0.0
    written = {p.case: p.text for p in frame.read(event).participants}
    for case in CASES:
        if case in written and case in frame.nouns:
            likeness = float(parser.phrase_vector(written[case]) @ parser.phrase_vector(frame.nouns[case]))
            score += (0.5 if case == "ga" else 1) * (1 if written[case] == frame.nouns[case] else likeness)
        elif case in written or (case in frame.nouns and case != "ga"):
            score -= 0.1
    return score
