"""Who takes part in each predicate, in the cases of its plain active form, as the dictionary has them."""

import re
from bisect import bisect
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from operator import attrgetter

from annotation.anaphora.parsing import clauses, idioms, parser, predicates
from annotation.anaphora.parsing.nouns import animacy, can_feel
from annotation.anaphora.parsing.parser import Word
from annotation.anaphora.parsing.predicates import UNCLEAR, Predicate
from annotation.anaphora.parsing.voice import Event, Participant, Place, in_active_voice
from annotation.language.records import word_set

_NOMINAL_TAGS = ("名詞", "代名詞", "接尾辞-名詞的")
_SURFACE_CASES = {
    "が": "ga",
    **dict.fromkeys(word_set("を をも"), "wo"),
    **dict.fromkeys(word_set("に には にも へ に対して に対し にたいして"), "ni"),
}
_OTHER_PARTICLES = ("から", "と", "より")
_COMPARED = ("の方が", "のほうが")
_TIMES = word_set(
    "今 今日 昨日 明日 今朝 今夜 今年 去年 昨年 来年 昔 最近 今度 今回 最初 最後 朝 昼 夜 日 頃 当時 現在 実"
)
_MANNERS = word_set("常 毎 ごと 共 一緒 同時 一度 実際 本当 次 代わり 様 為 序で")
_TOPICS = word_set("は も こそ さえ だけ しか って など")
_JOINERS = word_set("と や か および 及び とか 、")
_FORMAL_NOUNS = word_set(
    "こと 事 の ため 為 時 際 後 前 間 内 所 筈 訳 積もり 侭 場合 必要 予定 理由 方 御陰 所為 振り 度 代わり"
)
# These mark their object with が: 彼は猫が好きだ.
_GA_OBJECT = word_set(
    "好きだ 大好きだ 嫌いだ 大嫌いだ 欲しい 怖い 嫌だ 必要だ 得意だ 苦手だ "
    "憎い 羨ましい 恋しい 分かる 出来る 要る"
)


class Analysis:
    """A Japanese text with its words and events."""

    language = "ja"

    def __init__(self, text: str, words: Sequence[Word]) -> None:
        self.text = text
        self.words = words
        self._children: dict[int, list[int]] = defaultdict(list)
        for at, word in enumerate(words):
            if word.head != at:
                self._children[word.head].append(at)
        found = clauses.in_context(words, list(predicates.find(words)))
        self._owner = {at: number for number, p in enumerate(found) for at in range(p.first, p.last + 1)}
        nouns: list[list[Participant]] = [[] for _ in found]
        for number, participant in self._dependent_nouns():
            if participant.head < found[number].first:
                nouns[self._nearer(participant, number, found)].append(participant)
        self._part_subjects(found, nouns)
        for number, predicate in enumerate(found):
            found[number], nouns[number] = self._with_idiom(predicate, nouns[number])
        written = [self._written(predicate, own) for predicate, own in zip(found, nouns, strict=True)]
        self.events = []
        for number, (predicate, own) in enumerate(zip(found, written, strict=True)):
            everyone = sorted(own + self._understood(number, found, written), key=lambda p: p.start)
            self.events.append(in_active_voice(Event(predicate, tuple(everyone))))

    def place(self, event: Event) -> Place:
        head = self.words[event.predicate.first]
        offset, sentence = self._sentences[head.sentence]
        return Place(head.start, self.words[event.predicate.last].end, sentence, offset)

    @cached_property
    def _sentences(self) -> list[tuple[int, str]]:
        return list(parser.sentences(self.text))

    def left_out(self, event: Event) -> list[Participant]:
        """Return the participants of an event, as an entry read it, that have none of the three cases."""
        found = [p for p in event.participants if not p.case] + self._unattached[event.predicate.first]
        return sorted((p for p in found if not self._is_circumstance(p)), key=attrgetter("start"))

    def _is_circumstance(self, noun: Participant) -> bool:
        word = self.words[noun.head]
        timed = not noun.feels and ("副詞可能" in word.tag or "助数詞" in word.tag)
        return timed or word.normal in _TIMES | _MANNERS | _FORMAL_NOUNS

    @cached_property
    def _unattached(self) -> dict[int, list[Participant]]:
        """Return the nouns with から or と that the parser hung on another noun, by their next predicate."""
        placed = {p.head for e in self.events for p in e.participants}
        firsts = [event.predicate.first for event in self.events]
        found: dict[int, list[Participant]] = defaultdict(list)
        for at, word in enumerate(self.words):
            nominal = word.tag.startswith(_NOMINAL_TAGS) and self.phrase_end(at) == at
            if not nominal or at in placed or at in self._owner:
                continue
            particle, number = self.particle(at), bisect(firsts, at)
            marked = particle.startswith(_OTHER_PARTICLES) and not particle.startswith(("とい", "との"))
            if marked and number < len(firsts) and self.words[firsts[number]].sentence == word.sentence:
                found[firsts[number]].append(self._participant(at, particle))
        return found

    def _nearer(self, noun: Participant, number: int, found: list[Predicate]) -> int:
        """Return the number of the predicate that a noun belongs to.

        In 次郎を殴る前に逃げた the parser may give 次郎 to the later verb.
        """
        adjacent = self._owner.get(noun.head + 2, number)
        unreal = found[adjacent].mood and found[adjacent].kind == "verb"
        return adjacent if noun.particle in ("が", "を") and unreal else number

    def _part_subjects(self, found: list[Predicate], nouns: list[list[Participant]]) -> None:
        """Give each clause its own subject, where the parser gave the subjects of two clauses to one."""
        for number, predicate in enumerate(found):
            subjects = [p for p in nouns[number] if p.particle in ("は", "が") and p.feels]
            if len(subjects) < 2 or subjects[0].particle != "は":
                continue
            topic, other = subjects[:2]
            after_topic, after_other = (
                bisect(found, p.head, key=attrgetter("first")) for p in (topic, other)
            )
            potential = predicate.ending.read.startswith("られる") or _marks_object_with_ga(predicate)
            if other.particle == "が" and (potential or predicate.kind != "verb"):
                continue
            if after_topic < after_other and self.words[found[after_other - 1].first].dep != "acl":
                moved, to = topic, after_other - 1  # 狐は招いたが、鶴は怒った
            elif other.particle == "が":  # 花子は太郎が殴るのを見た
                moved, to = (other, after_other) if after_other < number else (topic, number + 1)
            else:
                continue
            sentence = self.words[predicate.first].sentence
            if to < len(found) and self.words[found[to].first].sentence == sentence:
                nouns[number].remove(moved)
                if all(p.particle != moved.particle for p in nouns[to]):
                    nouns[to].insert(0, moved)

    def nearest_event(self, at: int) -> Event | None:
        """Return the first predicate on the way from a word to the root of its tree."""
        number = self._nearest(at)
        return None if number is None else self.events[number]

    def _nearest(self, at: int) -> int | None:
        while at not in self._owner and self.words[at].head != at:
            at = self.words[at].head
        return self._owner.get(at)

    def phrase_end(self, at: int) -> int:
        """Return the last word of the compound that a noun is in: ら for 彼, or 方 for the 彼 of 彼の方が."""
        words = self.words
        while at + 1 < len(words) and words[at + 1].sentence == words[at].sentence:
            joined = words[at + 1].tag.startswith(_NOMINAL_TAGS) or words[at + 1].dep == "compound"
            compound = words[at].dep in ("compound", "nummod") and joined
            if not (compound or words[at + 1].tag.startswith("接尾辞-名詞的")):
                break
            at += 1
        return at + 2 if self.text.startswith(_COMPARED, words[at].end) else at

    def particle(self, at: int) -> str:
        found = ""
        for word in self.words[at + 1 : at + 5]:
            if not (
                word.dep == "fixed" or word.tag.startswith("助詞") or (word.text in "」』" and not found)
            ):
                break
            found += word.text
        return found.lstrip("」』")

    def _participant(self, at: int, particle: str) -> Participant:
        words = self.words
        first = last = (
            at - 2 if at > 1 and self.phrase_end(at - 2) == at and words[at - 1].text == "の" else at
        )
        while first and (self.phrase_end(first - 1) == at or words[first - 1].tag == "接頭辞"):
            first -= 1
        while first < last and words[first].tag.startswith("補助記号"):
            first += 1
        start, end = words[first].start, words[last].end
        text = "".join(w.text + " " * self.text.startswith(" ", w.end, end) for w in words[first : last + 1])
        return Participant(at, text, start, end, particle, feels=can_feel(words[last]))

    def _with_idiom(
        self, predicate: Predicate, found: list[Participant]
    ) -> tuple[Predicate, list[Participant]]:
        """Return the predicate and its participants, after moving an idiom's noun into the predicate."""
        verbs = (predicate.lemma, predicate.forms[-1], predicate.normal)
        for noun in reversed(found):
            word = self.words[noun.head]
            spellings = (noun.text, word.normal) if noun.text == word.text else (noun.text,)
            idiom = idioms.find(spellings, noun.particle, verbs)
            if not idiom and predicate.normal == "為る" and noun.particle == "を":  # 怪我をする is 怪我する.
                idiom = idioms.Idiom(noun.text + "をする", noun.text + "する") if "サ変" in word.tag else None
            if idiom and idiom.meaning:
                whole = replace(predicate, forms=(idiom.text,), normal=idiom.text, idiom=idiom, causative="")
                return whole, [other for other in found if other is not noun]
            bodily = self._surface_case(noun) and idioms.may_be_one(spellings[-1], predicate.normal)
            polite = predicate.normal == "成る" and self.words[noun.head - 1].normal == "御"  # お助けになる
            if idiom or polite or (bodily and predicate.kind == "verb"):
                return replace(predicate, mood=UNCLEAR, figurative=True), found
        return predicate, found

    def _dependent_nouns(self) -> Iterator[tuple[int, Participant]]:
        """Yield each noun with a particle, and the number of the predicate that it belongs to."""
        for at, word in enumerate(self.words):
            if at in self._owner or not word.tag.startswith(_NOMINAL_TAGS) or self.phrase_end(at) != at:
                continue
            particle = self.particle(at)
            if not particle or (particle.endswith("の") and word.dep != "nsubj"):
                continue
            head = word.head if word.head > at else self.words[word.head].head
            # The parser sometimes hangs these on a noun, though only a predicate can take them.
            number = self._nearest(head) if particle in ("は", "が", "を") else self._owner.get(head)
            if number is not None:
                yield number, self._participant(at, particle)

    def _with_conjuncts(self, participant: Participant) -> Iterator[Participant]:
        for child in self._children[participant.head]:
            word = self.words[child]
            joiner = self.particle(child) or "".join(w.text for w in self.words[child + 1 : child + 2])
            if joiner == "、" and not self._starts_at(child + 2, participant):  # むかしむかし、ある所に…
                continue
            if word.dep in ("nmod", "conj") and word.tag.startswith(_NOMINAL_TAGS) and joiner in _JOINERS:
                other = self._participant(child, participant.particle)
                yield from self._with_conjuncts(
                    replace(other, case=participant.case, subject=participant.subject)
                )
        yield participant

    def _starts_at(self, at: int, participant: Participant) -> bool:
        """Whether nothing but a list of nouns stands between this word and the participant."""
        between = self.words[at : participant.head]
        return not any(word.tag.startswith("助詞") and word.text not in _JOINERS | {"の"} for word in between)

    def _written(self, predicate: Predicate, found: list[Participant]) -> list[Participant]:
        """Return a predicate's nouns in their surface cases."""
        cases = {p.head: self._surface_case(p) for p in found}
        topics = [p for p in found if p.particle in _TOPICS]
        topics = [p for p in topics if self.words[p.head].normal not in _TIMES | _FORMAL_NOUNS]
        marked = [p.head for p in found if cases[p.head] == "ga"]
        takes_object = _marks_object_with_ga(predicate)
        if takes_object and "wo" not in cases.values() and marked and (topics or len(marked) > 1):
            cases[marked[-1]] = "wo"
        for topic in topics:
            taken = set(cases.values())
            thing = animacy(self.words[topic.head].normal) < 0 or topic is not topics[0]
            fronted = "ga" in taken and "wo" not in taken and topic.particle != "も" and thing
            acts = predicate.kind == "verb" and predicate.normal not in ("有る", "居る", "成る")
            transitive = acts or predicate.normal in _GA_OBJECT
            second = topic is not topics[0] and topics[0].particle == "は" and "wo" not in taken
            if topic.particle == "は" and topic.feels and predicate.normal not in _GA_OBJECT:
                fronted = fronted and topic is topics[0]
                second = False  # Two people, each with は, are two subjects.
            cases[topic.head] = "wo" if (fronted or second) and transitive else "ga"
        return [
            each
            for p in found
            for each in self._with_conjuncts(replace(p, case=cases[p.head], subject=cases[p.head] == "ga"))
        ]

    def _surface_case(self, participant: Participant) -> str:
        word = self.words[participant.head]
        particle = participant.particle.removeprefix("だけ").removeprefix("など")
        case = "ga" if particle == "の" else _SURFACE_CASES.get(particle, "")
        adverbial = "副詞可能" in word.tag or word.normal in _FORMAL_NOUNS or word.normal in _MANNERS
        return "" if case == "ni" and adverbial else case

    def _understood(
        self, number: int, found: list[Predicate], written: list[list[Participant]]
    ) -> list[Participant]:
        """Return the participants that a clause leaves unsaid, as far as its own sentence supplies them."""
        predicate, taken = found[number], {participant.case for participant in written[number]}
        span = range(predicate.first, predicate.last + 1)
        top = next((self.words[at] for at in span if self.words[at].head not in span), None)
        if top and top.dep in ("acl", "amod") and top.head > predicate.last and not _is_content(predicate):
            noun = self.words[top.head]
            if noun.tag.startswith(_NOMINAL_TAGS) and noun.normal not in _FORMAL_NOUNS:
                if "ga" in taken and ("wo" in taken or predicate.kind != "verb"):
                    return []
                case = "wo" if "ga" in taken else "ga"
                modified = self._participant(self.phrase_end(top.head), "")
                return [replace(modified, case=case, subject=case == "ga", inferred=True)]
        if "ga" in taken or predicate.mood in ("request", "prohibition"):  # These speak to someone else.
            return []
        sentence = self.words[predicate.first].sentence
        subjects = [
            [p for p in written[other] if p.head < predicate.first and _is_shared(p, found[other], predicate)]
            for other in range(max(0, number - 8), min(len(found), number + 9))
            if self.words[found[other].first].sentence == sentence
            and (other > number or self.words[found[other].first].dep not in ("acl", "amod"))
        ]
        own = {participant.head for participant in written[number]}
        subjects = [group for group in subjects if group and group[-1].head not in own]
        nearest = max(subjects, key=lambda group: (group[0].particle == "は", group[-1].head), default=[])
        return [replace(participant, inferred=True) for participant in nearest]


def _marks_object_with_ga(predicate: Predicate) -> bool:
    return predicate.normal in _GA_OBJECT or predicate.takes_object_with_ga


def _is_content(predicate: Predicate) -> bool:
    """Whether the noun after a clause only names it, as in 殴ったという噂."""
    return predicate.mood == UNCLEAR or predicate.ending.rest.startswith(("と ", "なんて ", "夢 ", "物 か "))


def _is_shared(noun: Participant, own: Predicate, other: Predicate) -> bool:
    """Return whether a noun of one clause is also the subject of another.

    A subject with が stays inside a subordinate clause: in 太郎が殴ったので泣いた someone else cries.
    """
    subordinate = own.first < other.first and re.match("(の|事|から|たら|ば|なら|時|前|後) ", own.ending.rest)
    return noun.subject and not (subordinate and noun.particle == "が")
