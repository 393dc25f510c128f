"""Common nouns in place of pronouns and people's names, which tell a worker nothing about anybody."""

import zlib
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence

from annotation.language import everyday_nouns, likeness
from annotation.language.english.words import POSSESSIVES
from annotation.language.everyday_nouns import Kind, NounClass
from annotation.language.likeness import Match, Noun
from annotation.language.records import Filler, Hint, Use, word_set

_PRONOUNS = word_set("""
    I me you he him she her we us they them someone somebody everyone everybody
    私 わたし わたくし あたし 僕 ぼく ボク 俺 おれ オレ わし 自分 あなた 貴方 貴女 君 きみ お前 おまえ 彼 彼女
    私たち 私達 わたしたち 私ども 私共 僕ら 僕たち 僕達 俺たち 我々 われわれ 我ら 自分たち あなたたち 彼ら
    彼等 彼女ら 彼女たち みんな みな 皆 皆さん みなさん 皆様 皆さま みなさま どなた 誰か 本人
""")
_SEVERAL = word_set("we us they them everyone everybody")
_MALE = word_set("""
    he him his 彼 僕 ぼく 俺 おれ 少年 父
    man boy gentleman guy lad father dad son brother husband uncle king prince
""")
_FEMALE = word_set("""
    she her 彼女 あたし 少女 母 主婦 woman girl lady lass maiden mother mom daughter sister wife aunt
    grandmother grandma stepmother widow bride girlfriend queen princess mistress maid waitress actress nun
""")
_OWNERS = {"my": "I", "your": "you", "his": "he", "her": "she", "our": "we", "their": "they"}
# A man, a woman, and somebody else beside either.
_ANYBODY = {"ja": ("男性", "女性", "友人"), "en": ("man", "woman", "visitor")}
_MANY_USES = 20
_NO_ROLE = word_set("baby 赤ちゃん 赤ん坊 私")
_COUNTERPARTS = {"boy": "girl", "girl": "boy", "少年": "少女", "少女": "少年"}
# How far apart two classes may be, for a role to carry over from the lexicon and from the corpus.
_ALIKE, _RELATED, _ANY = 0.3, 0.6, 1.0
_VERSATILE = word_set("people family organisations")
_OWNED = word_set("parts animal_parts family abilities feelings clothes pets health")


def is_pronoun(filler: Filler) -> bool:
    return filler.word in _PRONOUNS


def is_needed(language: str, filler: Filler) -> bool:
    """Return whether a noun needs a stand-in. An English name may be that of anything, unless it acts."""
    if is_pronoun(filler) or filler.has(Hint.OUTSIDE):
        return True
    return filler.has(Hint.NAME) and (filler.has(Hint.PERSON) if language == "ja" else filler.case == "ga")


class Roles:
    """The kinds of people who are one verb's subject in a corpus, and what each acts on."""

    def __init__(self, language: str, verb: str, uses: Sequence[Use]) -> None:
        self.language, self.verb = language, verb
        self.seen: dict[tuple[str, NounClass], Counter[str]] = defaultdict(Counter)
        for use in uses:
            subject = use.get("ga")
            if subject and not subject.has(Hint.NAME, Hint.VAGUE, Hint.PARTIAL, Hint.DISTANT):
                role = everyday_nouns.head(language, subject.word)
                listed = everyday_nouns.is_listed(language, subject.word)
                if listed and everyday_nouns.class_of(language, subject).kind is Kind.PERSON:
                    self.seen[_target(classed(language, use))][role] += 1
        self.leeway = _ANY if len(uses) < _MANY_USES else _ALIKE  # A common verb has many senses.

    def filled(self, nouns: dict[str, Noun], match: Match | None) -> Use:
        """Return the use with common nouns for its pronouns, its people's names and a missing subject."""
        use = {case: noun.filler for case, noun in nouns.items()}
        new = {case: filler for case, filler in use.items() if not is_needed(self.language, filler)}
        for case in ("wo", "ni"):
            if case in use and case not in new:
                noun = _anybody(self.language, self.verb, case, use[case].word, new)
                noun = noun._replace(marker=use[case].marker)
                new[case] = noun.hinted(Hint.INDIRECT) if use[case].has(Hint.INDIRECT) else noun
        subject = use.get("ga")
        if "ga" not in new:
            owner = next((hint for f in use.values() for hint in f.form.split() if hint in _OWNERS), "")
            was = subject.word if subject and is_pronoun(subject) else owner
            new["ga"] = self._first(was, self._subjects(nouns, match), new)
        if self.language == "ja":
            return new
        return {case: _owned(filler, subject, new["ga"]) for case, filler in new.items()}

    def _subjects(self, nouns: dict[str, Noun], match: Match | None) -> Iterator[str]:
        """Yield who does such a thing: in the corpus, in the lexicon, and by the class of its target."""
        case, target = _target(nouns)
        apart = {key: likeness.apart(target, key[1]) for key in self.seen if key[0] == case}
        yield from (
            role
            for distance, _, role in sorted(
                (distance, -count, role)
                for key, distance in apart.items()
                for role, count in self.seen[key].items()
            )
            if distance <= self.leeway and role not in _ANYBODY[self.language][:2]
            if not (case and target.is_human and self._is_kin(role))  # A son does not marry a sister.
        )
        usual = match.example.nouns if match else {}
        if usual and _target(usual)[0] == case and _is_one(subject := usual["ga"]):
            leeway = _RELATED if target.role else _ANY
            if subject.kind.name not in _VERSATILE:
                leeway = _ALIKE if target.is_human else 0
            owned = any(noun.kind.name in _OWNED for noun in nouns.values())
            can_own = subject.kind.kind is Kind.PERSON  # A team has no "his".
            if likeness.apart(target, _target(usual)[1]) <= leeway and (can_own or not owned):
                yield subject.filler.word
        if target.role:
            yield target.role
        elif case and not target.feels and self.verb.endswith("する"):
            yield "担当者"  # Such verbs are mostly those of offices.

    def _is_kin(self, role: str) -> bool:
        return everyday_nouns.class_of(self.language, _noun("ga", role)).name == "family"

    def _first(self, was: str, roles: Iterable[str], others: Use) -> Filler:
        unfit = {everyday_nouns.head(self.language, filler.word) for filler in others.values()} | _NO_ROLE
        unfit |= _FEMALE if was in _MALE else _MALE if was in _FEMALE else set()
        roles = (_COUNTERPARTS.get(role, role) if role in unfit else role for role in roles)
        role = next((role for role in roles if role not in unfit), None)
        return _noun("ga", role) if role else _anybody(self.language, self.verb, "ga", was, others)


def classed(language: str, use: Use) -> dict[str, Noun]:
    """Return a use's nouns with their classes."""
    return {
        case: Noun(
            f, everyday_nouns.SOMEBODY if is_needed(language, f) else everyday_nouns.class_of(language, f)
        )
        for case, f in use.items()
    }


def _target(nouns: dict[str, Noun]) -> tuple[str, NounClass]:
    """Return the case and class of what a use acts on. With nothing else, that is the subject."""
    return next(
        ((case, nouns[case].kind) for case in ("wo", "ni") if case in nouns), ("", everyday_nouns.SOMEBODY)
    )


def _is_one(noun: Noun) -> bool:
    return noun.kind.is_human and " " not in noun.filler.word and not noun.filler.has(Hint.PLURAL)


def _anybody(language: str, verb: str, case: str, was: str, others: Use) -> Filler:
    """Return a plain noun for a person.

    Where the text does not say man or woman, a checksum does, so that neither gets certain verbs.
    """
    taken = {filler.word for filler in others.values()}
    if was in _SEVERAL and "people" not in taken:
        return Filler(case, "people", 1).hinted(Hint.PLURAL, *[Hint.BARE] * (case == "ga"))
    if language == "ja" and case == "ga" and not was and "人" not in taken:
        return _noun(case, "人")
    man, woman, other = _ANYBODY[language]
    female = was in _FEMALE or (was not in _MALE and zlib.crc32(verb.encode()) % 2)
    choices = (woman, other, man) if female else (man, other, woman)
    if was not in _MALE | _FEMALE:
        choices = (woman, man, other) if female else (man, woman, other)
    return _noun(case, next(word for word in choices if word not in taken))


def _noun(case: str, word: str) -> Filler:
    return Filler(case, word, 1, form=Hint.SINGULAR)


def _owned(filler: Filler, was: Filler | None, subject: Filler) -> Filler:
    """Return the noun with its possessive fitted to the new subject.

    A possessive that meant the subject follows it. Any other has nobody to refer to, and becomes "the".
    """
    hints = filler.form.split()
    owner = next((hint for hint in hints if hint in POSSESSIVES), None)
    if owner is None:
        return filler
    hints.remove(owner)
    kind = everyday_nouns.class_of("en", filler)
    needed = kind.name in _OWNED or kind.feels or not kind.name or (was and was.word == subject.word)
    if filler.case != "ga" and needed and _is_own(owner, was):
        if was and was.word == subject.word:
            hints.append(owner)
        elif subject.word == "animal":
            hints.append("its")
        elif subject.has(Hint.PLURAL):
            hints.append("their")
        else:
            female = subject.word in _FEMALE or (subject.word not in _MALE and owner == "her")
            hints.append("her" if female else "his")
    return filler._replace(form=" ".join(hints))


def _is_own(owner: str, subject: Filler | None) -> bool:
    if subject is None or is_pronoun(subject):
        return subject is None or _OWNERS.get(owner) == subject.word
    if subject.has(Hint.PLURAL):
        return owner == "their"
    return (
        owner == "its"
        or (owner == "his" and subject.word not in _FEMALE)
        or (owner == "her" and subject.word not in _MALE)
    )
