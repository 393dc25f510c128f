"""Who takes part in each predicate, in the cases of its plain active form, as the dictionary has them."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from annotation.anaphora import predicates
from annotation.anaphora.nouns import THING, animacy
from annotation.anaphora.parser import Word
from annotation.anaphora.predicates import Predicate
from annotation.language.records import word_set

_NOMINAL_TAGS = ("名詞", "代名詞", "接尾辞-名詞的")
_SURFACE_CASES = {
    "が": "ga",
    **dict.fromkeys(word_set("を をも"), "wo"),
    **dict.fromkeys(word_set("に には にも へ に対して に対し にたいして"), "ni"),
}
_COMPARED = ("の方が", "のほうが")
_TIMES = word_set(
    "今 今日 昨日 明日 今朝 今夜 今年 去年 昨年 来年 昔 最近 今度 今回 最初 最後 朝 昼 夜 日 頃 当時 現在 実"
)
_MANNERS = word_set("常 毎 ごと 共 一緒 同時 一度 実際 本当 次 代わり 様 為 序で")
_TOPICS = word_set("は も こそ さえ だけ しか って など")
_AGENT_MARKS = word_set("に には にも から によって により")
_JOINERS = word_set("と や か および 及び とか 、")
_FORMAL_NOUNS = word_set(
    "こと 事 の ため 為 時 際 後 前 間 内 所 筈 訳 積もり 侭 場合 必要 予定 理由 方 御陰 所為 振り 度"
)
# These mark their object with が: 彼は猫が好きだ.
_GA_OBJECT = word_set(
    "好きだ 大好きだ 嫌いだ 大嫌いだ 欲しい 怖い 嫌だ 必要だ 得意だ 苦手だ "
    "憎い 羨ましい 恋しい 分かる 出来る 要る"
)


@dataclass(frozen=True)
class Participant:
    head: int
    text: str
    start: int
    particle: str
    case: str = ""  # Empty for one outside ガ, ヲ and ニ, such as a causer or a source.
    subject: bool = False  # Of the sentence as written, whatever its voice.
    inferred: bool = False  # Shared with another clause, or the noun that the clause modifies.
    thing: bool = False  # Clearly not a person.

    @property
    def end(self) -> int:
        return self.start + len(self.text)


@dataclass(frozen=True)
class Event:
    predicate: Predicate
    participants: tuple[Participant, ...]

    def filling(self, case: str) -> list[Participant]:
        return [participant for participant in self.participants if participant.case == case]


class Analysis:
    """A text with its words and events."""

    def __init__(self, text: str, words: Sequence[Word]) -> None:
        self.text = text
        self.words = words
        self._children: dict[int, list[int]] = defaultdict(list)
        for at, word in enumerate(words):
            if word.head != at:
                self._children[word.head].append(at)
        found = list(predicates.find(words))
        self._owner = {at: number for number, p in enumerate(found) for at in range(p.first, p.last + 1)}
        nouns: list[list[Participant]] = [[] for _ in found]
        for number, participant in self._dependent_nouns():
            if participant.head < found[number].first:
                nouns[number].append(participant)
        written = [self._written(predicate, own) for predicate, own in zip(found, nouns, strict=True)]
        self.events = [
            _in_active_voice(predicate, own + self._understood(number, found, written), words)
            for number, (predicate, own) in enumerate(zip(found, written, strict=True))
        ]

    def nearest_event(self, at: int) -> Event | None:
        """The first predicate on the way from a word to the root of its tree."""
        number = self._nearest(at)
        return None if number is None else self.events[number]

    def _nearest(self, at: int) -> int | None:
        while at not in self._owner and self.words[at].head != at:
            at = self.words[at].head
        return self._owner.get(at)

    def phrase_end(self, at: int) -> int:
        """The last word of the compound that a noun is in: ら for 彼, or 方 for the 彼 of 彼の方が."""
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
        start, noun = words[first].start, words[last]
        thing = noun.tag.startswith("名詞-普通名詞") and animacy(noun.normal) < THING
        return Participant(at, self.text[start : noun.end], start, particle, thing=thing)

    def _dependent_nouns(self) -> Iterator[tuple[int, Participant]]:
        """Each noun with a particle, and the number of the predicate that it belongs to."""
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
                    replace(participant, head=child, text=other.text, start=other.start)
                )
        yield participant

    def _starts_at(self, at: int, participant: Participant) -> bool:
        """Whether nothing but a list of nouns stands between this word and the participant."""
        between = self.words[at : participant.head]
        return not any(word.tag.startswith("助詞") and word.text not in _JOINERS | {"の"} for word in between)

    def _written(self, predicate: Predicate, found: list[Participant]) -> list[Participant]:
        """A predicate's nouns in their surface cases."""
        cases = {p.head: self._surface_case(p) for p in found}
        topics = [p for p in found if p.particle in _TOPICS]
        topics = [p for p in topics if self.words[p.head].normal not in _TIMES | _FORMAL_NOUNS]
        marked = [p.head for p in found if cases[p.head] == "ga"]
        takes_object = predicate.normal in _GA_OBJECT or predicate.mood in ("wish", "ability")
        if takes_object and "wo" not in cases.values() and marked and (topics or len(marked) > 1):
            cases[marked[-1]] = "wo"
        for topic in topics:
            taken = set(cases.values())
            thing = animacy(self.words[topic.head].normal) < 0 or topic is not topics[0]
            fronted = "ga" in taken and "wo" not in taken and topic.particle != "も" and thing
            acts = predicate.kind == "verb" and predicate.normal not in ("有る", "居る", "成る")
            transitive = acts or predicate.normal in _GA_OBJECT
            second = topic is not topics[0] and topics[0].particle == "は" and "wo" not in taken
            if topic.particle == "は" and not topic.thing and predicate.normal not in _GA_OBJECT:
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
        """The participants that a clause leaves unsaid, as far as its own sentence supplies them."""
        predicate, taken = found[number], {participant.case for participant in written[number]}
        span = range(predicate.first, predicate.last + 1)
        top = next((self.words[at] for at in span if self.words[at].head not in span), None)
        if top and top.dep in ("acl", "amod") and top.head > predicate.last:
            noun = self.words[top.head]
            if noun.tag.startswith(_NOMINAL_TAGS) and noun.normal not in _FORMAL_NOUNS:
                if "ga" in taken and ("wo" in taken or predicate.kind != "verb"):
                    return []
                case = "wo" if "ga" in taken else "ga"
                modified = self._participant(self.phrase_end(top.head), "")
                return [replace(modified, case=case, subject=case == "ga", inferred=True)]
        if "ga" in taken:
            return []
        sentence = self.words[predicate.first].sentence
        subjects = [
            [p for p in written[other] if p.subject and p.head < predicate.first]
            for other in range(max(0, number - 8), min(len(found), number + 9))
            if self.words[found[other].first].sentence == sentence
            and (other > number or self.words[found[other].first].dep not in ("acl", "amod"))
        ]
        own = {participant.head for participant in written[number]}
        subjects = [group for group in subjects if group and group[-1].head not in own]
        nearest = max(subjects, key=lambda group: (group[0].particle == "は", group[-1].head), default=[])
        return [replace(participant, inferred=True) for participant in nearest]


def _in_active_voice(predicate: Predicate, found: list[Participant], words: Sequence[Word]) -> Event:
    has_object = any(p.case == "wo" for p in found)
    agents = [p for p in found if p.particle in _AGENT_MARKS and (p.case or p.particle[-1] not in "にはも")]
    agents = [p for p in agents if p.particle.startswith("によ")] or [p for p in agents if p.case] or agents
    if predicate.voice == "causative":  # Not the 車 of 子供を車に乗らせる.
        agents = [p for p in agents if p.case and (not has_object or animacy(words[p.head].normal) > 0)]
    if (
        predicate.voice == "passive"
        and has_object
        and not agents
        and "一段" in words[predicate.first].conjugation
    ):
        predicate = replace(predicate, voice="active", mood=predicate.mood or "ability")  # 魚を食べられる

    def case_of(participant: Participant) -> str:
        if predicate.voice == "active":
            return participant.case
        if participant.subject:
            if predicate.voice == "causative":
                return ""
            return "ni" if has_object or predicate.voice == "received" else "wo"
        if participant in agents or (
            predicate.voice == "causative" and not agents and participant.case == "wo"
        ):
            return "ga"
        return participant.case

    ordered = sorted(found, key=lambda participant: participant.start)
    return Event(predicate, tuple(replace(p, case=case_of(p)) for p in ordered))
