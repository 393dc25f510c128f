"""Who takes part in each verb of an English text, in the cases of its plain active form."""

from collections.abc import Iterator
from dataclasses import replace

from annotation import lexicon
from annotation.anaphora.english import idioms, moods, nouns, sentences, trees
from annotation.anaphora.english.trees import Token, children, lemma
from annotation.anaphora.parsing.endings import Ending
from annotation.anaphora.parsing.predicates import UNCLEAR, Predicate
from annotation.anaphora.parsing.voice import Event, Participant, Place
from annotation.language import pipelines
from annotation.language.records import word_set
from kataribe.core.jobs.progress import SILENT, Progress

_RELATIVES = word_set("who whom which that")
_NOMINAL = ("NOUN", "PROPN", "PRON", "NUM")
_PARTS_OF_PREPOSITIONS = word_set("order front top spite place behalf favor favour search return")
_AMOUNTS = word_set("some all both each many most none one pair group lot couple number piece")
# A particle after one of these only gives a direction, unless the lexicon knows the two together.
_MOTIONS = word_set("""
    jump leap spring climb fly walk ride swim crawl creep slide rush hurry march travel sail lift drag toss
""")
_NO_ENDING = Ending(0, "active", 0, (), False, "", "")
# With these the subject is still the one who acts in "promised the king to return".
_KEEP_THE_SUBJECT = word_set("promise vow swear threaten offer use")


class EnglishAnalysis:
    """An English text with its events. A word is known by its offset in the text."""

    language = "en"

    def __init__(self, text: str, progress: Progress = SILENT, step: str = "") -> None:
        self.text = text
        self.events: list[Event] = []
        self._places: dict[int, Place] = {}
        found = list(sentences.split(text))
        documents = pipelines.parse("en", (sentence.text for sentence in found))
        for number, (sentence, document) in enumerate(zip(found, documents, strict=True)):
            progress(step, number, len(found))
            start, end = sentence.places[0], sentence.places[-1] + 1
            written = "".join(letter if letter.isprintable() else " " for letter in text[start:end])
            for verb in filter(_is_event, document):
                event = _Clause(verb, sentence).event()
                self.events.append(event)
                first = event.predicate.first
                self._places[first] = Place(first, event.predicate.last + 1, written, start)

    def place(self, event: Event) -> Place:
        return self._places[event.predicate.first]

    def left_out(self, event: Event) -> list[Participant]:
        """Return the participants of an event, as an entry read it, that have none of the three cases."""
        return [participant for participant in event.participants if not participant.case]


def _is_event(word: Token) -> bool:
    if word.dep_ in ("aux", "auxpass", "amod", "compound", "prep") or lemma(word) == "be":
        return False
    if lemma(word) == "do" and not children(word, "dobj", "nsubjpass"):  # He could, but didn't.
        return False
    if word.pos_ == "VERB":
        return word.text.isascii() and not moods.only_frames_another(word)
    return bool(children(word, "nsubj", "dobj") and word.pos_ == "NOUN" and trees.verb_of(word))  # "Bit".


def _has_tangled_objects(verb: Token) -> bool:
    """Return whether it is unclear who gets what, as in "gave the knight a sword and the queen a ring"."""
    objects = children(verb, "dobj")
    if any(
        noun.i < subject.i and noun.pos_ == "NOUN" for noun in objects for subject in children(verb, "nsubj")
    ):
        return True
    later = [other for noun in objects for other in trees.with_conjuncts(noun)[1:]]
    return bool(children(verb, "dative")) and (len(objects) > 1 or any(children(o, "appos") for o in later))


class _Clause:
    def __init__(self, verb: Token, sentence: sentences.Sentence) -> None:
        self.verb, self.sentence = verb, sentence
        self.passive = trees.is_passive(verb)

    def event(self) -> Event:
        verb = self.verb
        participants = sorted(self._participants(), key=lambda participant: participant.start)
        mood, negated = moods.status(verb)
        first = self.sentence.places[verb.idx]
        if not mood and first in self.sentence.quoted:
            mood = "reported"
        forms = self._forms()
        figurative = idioms.may_be_one(verb)
        caused = verb.dep_ == "ccomp" and moods.only_frames_another(verb.head)
        predicate = Predicate(
            first,
            self.sentence.places[verb.idx + len(verb) - 1],
            forms,
            forms[0],
            "verb",
            "passive" if self.passive else "causative" if caused else "active",
            negated,
            UNCLEAR if figurative or _has_tangled_objects(verb) else mood,
            _NO_ENDING,
            figurative=figurative,
            language="en",
        )
        return Event(predicate, tuple(participants))

    def _forms(self) -> tuple[str, ...]:
        """Return the names that an entry may have. "Give up" is never "give", but "jump down" is "jump"."""
        verb = trees.verb_of(self.verb)
        if particles := children(self.verb, "prt"):
            phrase = f"{verb} {particles[0].lower_}"
            return (verb,) if verb in _MOTIONS and not lexicon.senses("en", phrase) else (phrase,)
        for word in children(self.verb, "advmod", "prep"):
            alone = word.i > self.verb.i and not children(word, "pobj", "pcomp")
            if alone and lexicon.senses("en", f"{verb} {word.lower_}"):
                return (f"{verb} {word.lower_}",)
        return (verb,)

    def _participants(self) -> Iterator[Participant]:
        verb = self.verb
        objects, datives = children(verb, "dobj"), children(verb, "dative")
        if len(objects) > 1 and not datives:  # The parser has taken "gave the boy a book" for two objects.
            datives, objects = objects[:1], objects[1:]
        if datives and not objects:
            objects = [w for w in children(verb, "npadvmod", "oprd") if lemma(w) not in nouns.TIMES]
        phrases = self._phrases()
        stranded = [word for word in phrases if not children(word, "pobj", "pcomp", "prep")]
        stranded = [word for word in stranded if not self._forms()[0].endswith(f" {word.lower_}")]
        subjects, understood = _subjects(verb)
        for noun in subjects:
            case, marker = "wo" if self.passive else "ga", ""
            if self.passive and (objects or stranded):  # She was given a book. He was laughed at.
                case, marker = "", stranded[0].lower_ if stranded and not objects else "to"
            for each in self._each(noun, case, marker, inferred=understood):
                yield replace(each, subject=True)
        for noun in objects:
            yield from self._each(noun, "wo")
        for noun in datives:
            if noun.pos_ in _NOMINAL:
                yield from self._each(noun, "", "to")
        for phrase in phrases:
            agent = self.passive and phrase.lower_ == "by"
            yield from self._marked(phrase, "ga" if agent else "")
        if not objects and not self.passive:
            yield from self._understood_object(subjects, stranded)
        if verb.dep_ == "ccomp" and moods.only_frames_another(verb.head):  # Who makes another act.
            for noun in _subjects(verb.head)[0]:
                yield from self._each(noun, "")

    def _phrases(self) -> list[Token]:
        """Return the verb's prepositions. The parser often hangs "from the widow" on the object instead."""
        own = [w for w in children(self.verb, "prep", "agent", "dative") if w.pos_ not in _NOMINAL]
        for holder in children(self.verb, "dobj", "advmod", "prt"):
            own += [word for word in children(holder, "prep") if word.lower_ != "of" or holder.dep_ != "dobj"]
        return [each for word in own for each in trees.with_conjuncts(word) if each.pos_ != "VERB"]

    def _marked(self, phrase: Token, case: str) -> Iterator[Participant]:
        marker = phrase.lower_
        for inner in children(phrase, "prep"):  # Out of the house.
            marker, phrase = f"{marker} {inner.lower_}", inner
        for noun in children(phrase, "pobj"):
            if noun.lower_ in _PARTS_OF_PREPOSITIONS and not children(noun, "det"):
                for inner in children(noun, "prep"):
                    for each in self._marked(inner, ""):
                        yield replace(each, particle=f"{marker} {noun.lower_} {each.particle}")
            elif lemma(noun) not in nouns.TIMES and not noun.like_num:
                yield from self._each(noun, case, marker)
                for further in children(noun, "prep"):  # From the town to the castle.
                    if further.lower_ != "of":
                        yield from self._marked(further, "")

    def _understood_object(self, subjects: list[Token], stranded: list[Token]) -> Iterator[Participant]:
        verb = self.verb
        if verb.dep_ == "relcl" and verb.head not in map(_antecedent, subjects):  # The boy the man hit.
            placed = any(_antecedent(word) == verb.head for word in verb.subtree)
            circumstance = trees.words(verb, "advmod") & {"where", "when", "why"}
            if not placed and not circumstance and lemma(verb.head) not in {*nouns.TIMES, "way", "reason"}:
                case, marker = ("", stranded[0].lower_) if stranded else ("wo", "")
                yield from self._each(verb.head, case, marker, inferred=True)
        for other in children(verb, "conj"):  # Washed and dried the dishes.
            senses = lexicon.senses("en", trees.verb_of(verb))
            if other.i == verb.i + 2 and senses and all("wo" in sense.participants for sense in senses):
                for noun in children(other, "dobj"):
                    yield from self._each(noun, "wo", inferred=True)

    def _each(
        self, noun: Token, case: str, marker: str = "", inferred: bool = False
    ) -> Iterator[Participant]:
        meant = _antecedent(noun)
        for word in trees.with_conjuncts(meant) if meant == noun else [meant]:
            if word.pos_ in ("VERB", "AUX") and word != meant:
                continue
            word = _counted(word)
            span = word.doc[_first_of_compound(word) : word.i + 1]
            start, end = self.sentence.places[span.start_char], self.sentence.places[span.end_char - 1] + 1
            name = word.pos_ == "PROPN" and not children(word, "det") and marker not in ("in", "into")
            base = trees.noun_of(word)
            feels = name or nouns.is_feeling(base)
            implied = inferred or meant != noun
            yield Participant(
                start, span.text, start, end, marker, case, inferred=implied, feels=feels, noun=base
            )


def _first_of_compound(noun: Token) -> int:
    """Return where a noun such as "police officer" or "Henny-penny" starts."""
    first, words = int(noun.i), noun.doc
    while first:
        before = words[first - 1]
        if first > 1 and before.text == "-" and not before.whitespace_ and not words[first - 2].whitespace_:
            first -= 2
        elif before.dep_ == "compound" and before.head.i <= noun.i:
            first -= 1
        else:
            break
    return first


def _counted(noun: Token) -> Token:
    """Return "boys" for "one of the boys"."""
    if noun.pos_ == "NUM" or noun.lower_ in _AMOUNTS:
        for phrase in children(noun, "prep"):
            if phrase.lower_ == "of":
                return next(iter(children(phrase, "pobj")), noun)
    return noun


def _antecedent(word: Token) -> Token:
    """Return the noun that a relative pronoun stands for, and any other word as it is."""
    if word.lower_ in _RELATIVES and word.tag_ in ("WP", "WDT"):
        return next((above.head for above in word.ancestors if above.dep_ == "relcl"), word)
    return word


def _subjects(verb: Token) -> tuple[list[Token], bool]:
    """Return a verb's subjects, and whether they are only understood from another clause."""
    if own := children(verb, "nsubj", "nsubjpass"):
        return own, False
    if children(verb, "csubj", "csubjpass", "expl"):
        return [], False
    if verb.dep_ == "ROOT":  # The parser takes the name in "Tom married Mary" for an adverb.
        names = [w for w in children(verb, "npadvmod") if w.pos_ == "PROPN" and w.i == verb.i - 1]
        return names, False
    if verb.dep_ in ("acl", "relcl"):
        return ([] if trees.is_infinitive(verb) else [verb.head]), True
    governor = verb.head.head if verb.dep_ == "pcomp" or verb.head.dep_ == "acomp" else verb.head
    if governor.pos_ not in ("VERB", "AUX") and governor.dep_ != "ROOT":
        return [], True
    blamed = verb.head.lower_ in ("for", "from", "of") and "instead" not in trees.words(verb.head, "advmod")
    by_object = verb.dep_ == "xcomp" or (verb.dep_ == "pcomp" and blamed)
    if by_object and lemma(governor) not in _KEEP_THE_SUBJECT and (objects := children(governor, "dobj")):
        return objects, True
    if verb.dep_ in ("conj", "xcomp", "advcl", "pcomp"):
        return _subjects(governor)[0], verb.dep_ != "xcomp" or not moods.only_frames_another(governor)
    return [], True
