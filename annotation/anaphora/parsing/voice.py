"""Giving each participant the case that it has in the plain active form.

Grammar gives a first reading. The nouns of a dictionary's entry then show which cases the verb has and which
of them are people, and that settles what grammar leaves open.
"""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import NamedTuple

from annotation.anaphora.parsing.idioms import BODY
from annotation.anaphora.parsing.predicates import UNCLEAR, Predicate
from annotation.language.records import word_set

_DATIVE = word_set("に には にも")
_PLACES = word_set("学校 大学 店 会社 役所 病院 警察 銀行 国 市 町 村")
_HONOURED = tuple(
    word_set("先生 様 さま 殿 陛下 殿下 天皇 皇后 王 教授 社長 会長 部長 校長 博士 師匠 和尚 方")
)


@dataclass(frozen=True)
class Participant:
    head: int
    text: str
    start: int
    end: int
    particle: str  # Or an English preposition.
    case: str = ""  # Empty for one outside ガ, ヲ and ニ, such as a causer or a source.
    subject: bool = False  # Of the sentence as written, whatever its voice.
    inferred: bool = False  # Shared with another clause, or the noun that the clause modifies.
    feels: bool = True  # A person, an animal or a body of people.
    noun: str = ""  # The dictionary form of an English participant's last word.


class Place(NamedTuple):
    """Where an event's predicate is written, and the sentence around it."""

    start: int
    end: int
    sentence: str
    sentence_start: int


@dataclass(frozen=True)
class Event:
    predicate: Predicate
    participants: tuple[Participant, ...]

    def filling(self, case: str) -> list[Participant]:
        return [participant for participant in self.participants if participant.case == case]

    def moved(self, cases: Mapping[Participant, str]) -> "Event":
        return replace(
            self, participants=tuple(replace(p, case=cases.get(p, p.case)) for p in self.participants)
        )

    def as_ability(self) -> "Event":
        able = replace(self.predicate, voice="active", mood=self.predicate.mood or "ability")
        return replace(self, predicate=able)

    def as_unclear(self) -> "Event":
        return replace(self, predicate=replace(self.predicate, mood=UNCLEAR))


def in_active_voice(written: Event) -> Event:
    """Return the first reading of an event whose participants have the cases that their particles give."""
    voice, found = written.predicate.voice, written.participants
    subjects, objects = written.filling("ga"), written.filling("wo")
    datives = [p for p in written.filling("ni") if p.particle in _DATIVE]
    people = [p for p in datives if p.feels]
    if voice == "active":
        return written
    if voice == "made":  # Who makes or lets the subject act takes no part in the act.
        return written.moved(dict.fromkeys(people[:1], ""))
    if voice == "causative":
        if written.predicate.kind != "verb" and not objects:  # 優しくする
            return replace(written, predicate=replace(written.predicate, voice="active"))
        caused = (people if objects else datives) or objects  # Not the 車 of 子供を車に乗らせる.
        return written.moved({**dict.fromkeys(subjects, ""), **dict.fromkeys(caused, "ga")})
    agents = [p for p in found if p.particle.startswith("によ")] or people or datives
    agents = agents or [p for p in found if p.particle == "から" and p.feels]
    if voice == "passive":
        if able := _ability(written, [p for p in agents if p.feels]):
            return able
        if objects and not any(p.feels for p in agents) and _is_honoured(subjects):
            written = written.as_unclear()  # 先生は本を読まれた is polite, and 先生は本を盗まれた is not.
    affected = "ni" if objects or voice == "received" else "wo"
    return written.moved({**dict.fromkeys(subjects, affected), **dict.fromkeys(agents, "ga")})


def _may_be_potential(predicate: Predicate) -> bool:
    """Return whether られる may mean "can". In the plain past, or with ている, it seldom does."""
    ending = predicate.ending
    lasting = "て " in ending.read or ending.rest.startswith(("て ", "、"))
    return ending.read.startswith("られる") and (predicate.negated or not (ending.past or lasting))


def _ability(written: Event, agents: list[Participant]) -> Event | None:
    if not written.predicate.ending.read.startswith("られる"):
        return None
    subjects = written.filling("ga")
    able = [p for p in subjects if p.feels and p.particle != "が"]
    things = [p for p in subjects if p not in able[:1]]
    if (
        able and not agents and any(p.particle == "が" and not p.inferred for p in things)
    ):  # 子供は魚が食べられない
        reading = written.moved({p: "wo" for p in things if p.particle == "が"}).as_ability()
        return reading if _may_be_potential(written.predicate) else reading.as_unclear()
    if not _may_be_potential(written.predicate):
        return None
    if agents and all(p.particle != "に" and p.case for p in agents) and written.predicate.negated:
        # 子供には魚が食べられない
        return written.moved({**dict.fromkeys(subjects, "wo"), **dict.fromkeys(agents, "ga")}).as_ability()
    if agents:
        return None
    if written.filling("wo"):
        return written.as_ability()
    if subjects and not any(p.feels for p in subjects):  # この茸は食べられる
        return written.moved(dict.fromkeys(subjects, "wo")).as_ability()
    return None


def _is_honoured(subjects: list[Participant]) -> bool:
    return any(subject.text.endswith(_HONOURED) for subject in subjects)


def by_entry(event: Event, people: Mapping[str, bool], object_changes: bool) -> Event:
    """Settle the open cases by an entry. `people` has its cases, each with whether its noun can feel."""
    voice = event.predicate.voice
    if voice == "causative":
        return _causative(event, people, object_changes)
    if voice in ("passive", "received"):
        return _passive(event, people)
    if voice == "active" and people.get("ga") and "wo" in people and not event.filling("wo"):
        marks = ("は", "も", "が") if event.predicate.takes_object_with_ga else ("は", "も")
        topics = [p for p in event.participants if p.subject and p.particle in marks and not p.feels]
        return event.moved(dict.fromkeys(topics, "wo"))  # ケーキは食べた
    if voice == "active" and people.get("ni") is False and event.predicate.is_favour:
        return event.moved({p: "" for p in event.filling("ni") if p.feels})
    return event


def _causative(event: Event, people: Mapping[str, bool], object_changes: bool) -> Event:
    objects = [p for p in event.participants if p.particle == "を"]
    if "wo" not in people:  # 子供を医者に行かせる
        datives = [p for p in event.participants if p.particle in _DATIVE and objects]
        return event.moved({**dict.fromkeys(datives, "ni"), **dict.fromkeys(objects, "ga")})
    caused = [p for p in objects if p.case == "ga"]
    if any(p.feels for p in caused):  # In 太郎を殺させた he may kill or be killed.
        return event.as_unclear() if people["wo"] and object_changes else event
    return event.moved(dict.fromkeys(caused, "wo")) if people.get("ga") else event  # 野菜を食べさせる


def _passive(event: Event, people: Mapping[str, bool]) -> Event:
    if people.get("ni") is False:  # 机 is no agent in 本が机に置かれた.
        places = [p for p in event.filling("ga") if not p.feels or p.text in _PLACES]
        event = event.moved({p: "ni" for p in places if p.particle in _DATIVE})
    subjects = [p for p in event.participants if p.subject]

    def with_subject(case: str) -> Event:
        return event.moved(dict.fromkeys(subjects, case))

    objects = [p.text for p in event.filling("wo") if not p.subject]
    if people.get("wo") and any(noun in BODY or noun in ("命", "背中", "頬") for noun in objects):
        return with_subject("wo")  # Who 頭を殴られる is struck.
    if objects:  # The subject receives the object, or only gains or suffers by the act.
        return with_subject("") if people.get("ni") is False and all(p.feels for p in subjects) else event
    if event.predicate.voice == "received":
        fitting = [case for case in ("wo", "ni") if people.get(case)]
        if "wo" in people and not any(p.feels for p in subjects):  # 時計は直してもらった
            return with_subject("wo")
        return with_subject(fitting[0]) if fitting else with_subject("") if "ni" in people else event
    agents = event.filling("ga")
    if not agents and _may_be_potential(event.predicate) and not (people.get("wo") or people.get("ni")):
        return with_subject("ga").as_ability()  # 太郎は寝られない
    if "wo" in people:
        honoured = not agents and not people["wo"] and _is_honoured(subjects)
        return event.as_unclear() if honoured else event
    if people.get("ni"):
        return with_subject("ni")  # 人が噛みつかれる
    if agents:
        return with_subject("")  # 雨に降られる
    if _is_honoured(subjects):  # 先生が来られる
        return replace(with_subject("ga"), predicate=replace(event.predicate, voice="active"))
    return with_subject("ga").as_unclear()
