"""Common nouns in place of pronouns and people's names, which tell a worker nothing about anybody."""

import zlib
from collections import Counter
from collections.abc import Sequence

from annotation.language import familiar
from annotation.language.english.words import POSSESSIVES, is_plural
from annotation.language.familiar import Kind, Pattern
from annotation.language.records import Filler, Hint, Use, word_set

_PRONOUNS = word_set("""
    I me you he him she her we us they them someone somebody everyone everybody
    私 わたし わたくし あたし 僕 ぼく ボク 俺 おれ オレ わし 自分 あなた 貴方 貴女 君 きみ お前 おまえ 彼 彼女
    私たち 私達 わたしたち 私ども 私共 僕ら 僕たち 僕達 俺たち 我々 われわれ 我ら 自分たち あなたたち 彼ら
    彼等 彼女ら 彼女たち みんな みな 皆 皆さん みなさん 皆様 皆さま みなさま どなた 誰か 本人
""")
_SEVERAL = word_set("we us they them everyone everybody")
_MALE = word_set("""
    he him his 彼 僕 ぼく 俺 おれ man boy gentleman guy lad father dad son brother husband uncle king prince
""")
_FEMALE = word_set("""
    she her 彼女 あたし woman girl lady lass maiden mother mom daughter sister wife aunt grandmother grandma
    stepmother widow bride girlfriend queen princess mistress maid waitress actress nun
""")
_OWNERS = {"my": "I", "your": "you", "his": "he", "her": "she", "our": "we", "their": "they"}
# A man, a woman, and somebody else beside either.
_ANYBODY = {"ja": ("男性", "女性", "友人"), "en": ("man", "woman", "visitor")}
_MANY_USES = 20
_NO_ROLE = word_set("baby 赤ちゃん 赤ん坊")


def is_pronoun(filler: Filler) -> bool:
    return filler.word in _PRONOUNS


def is_needed(language: str, filler: Filler) -> bool:
    """An English name may be that of anything, unless it acts."""
    if language == "ja":
        return is_pronoun(filler) or (filler.has(Hint.NAME) and filler.has(Hint.PERSON))
    return is_pronoun(filler) or (filler.has(Hint.NAME) and filler.case == "ga")


def roles(language: str, uses: Sequence[Use]) -> list[Filler]:
    """Return the kinds of people who are a verb's subject in the corpus, the commonest first."""
    counts = Counter(
        subject.word
        for use in uses
        if (subject := use.get("ga"))
        and not subject.has(Hint.NAME, Hint.PLURAL, Hint.VAGUE, Hint.PARTIAL)
        and subject.word not in _NO_ROLE
        and familiar.is_listed(language, subject.word)
        and familiar.kind_of(language, subject) is Kind.PERSON
    )
    least = 1 if len(uses) < _MANY_USES else 2  # One person who does such a verb tells little.
    return [_noun("ga", w) for w in sorted(counts, key=lambda w: (-counts[w], w)) if counts[w] >= least]


def usual_roles(language: str, use: Use, patterns: list[Pattern]) -> list[Filler]:
    """Return the lexicon's subject for these cases, if the verb has one sense and that is one person."""
    if len(patterns) != 1 or patterns[0].feels.keys() != use.keys() | {"ga"} or not patterns[0].feels["ga"]:
        return []
    noun = _noun("ga", patterns[0].subject)
    plain = " " not in noun.word and not (language == "en" and is_plural(noun.word))
    # A team has no "his", and is not 太郎.
    if any(f.has(*POSSESSIVES, Hint.NAME) or f.word in _MALE | _FEMALE for f in use.values()):
        plain &= familiar.kind_of(language, noun) is Kind.PERSON
    return (
        [noun] if plain and noun.word not in _NO_ROLE and not familiar.is_animal(language, noun.word) else []
    )


def replaced(language: str, verb: str, use: Use, seen: list[Filler]) -> Use:
    """Return the use with nouns for its pronouns. The subject is one of the roles `seen`, if there is any."""
    new = {case: filler for case, filler in use.items() if not is_needed(language, filler)}
    for case in ("wo", "ni"):
        if case in use and case not in new:
            noun = _anybody(language, verb, case, use[case].word, new)._replace(marker=use[case].marker)
            new[case] = noun.hinted(Hint.INDIRECT) if use[case].has(Hint.INDIRECT) else noun
    subject = use.get("ga")
    owner = next((hint for f in use.values() for hint in f.form.split() if hint in _OWNERS), "")
    if "ga" not in new or new["ga"].has(Hint.OUTSIDE):
        taken = {filler.word for filler in new.values()}
        was = subject.word if subject and is_pronoun(subject) else owner
        unfit = taken | (_FEMALE if was in _MALE else _MALE if was in _FEMALE else set())
        role = next((role for role in seen if role.word not in unfit), None)
        if role or subject or language == "en":  # With none, the Japanese grammar says 人.
            new["ga"] = role or (new.get("ga") or _anybody(language, verb, "ga", was, new))
    return (
        {case: _owned(filler, subject, new["ga"]) for case, filler in new.items()}
        if language == "en"
        else new
    )


def _anybody(language: str, verb: str, case: str, was: str, others: Use) -> Filler:
    """Where the text does not say man or woman, a checksum does, so that neither gets certain verbs."""
    taken = {filler.word for filler in others.values()}
    if was in _SEVERAL and "people" not in taken:
        return Filler(case, "people", 1).hinted(Hint.PLURAL, *[Hint.BARE] * (case == "ga"))
    man, woman, other = _ANYBODY[language]
    female = was in _FEMALE or (was not in _MALE and zlib.crc32(verb.encode()) % 2)
    choices = (woman, other, man) if female else (man, other, woman)
    if was not in _MALE | _FEMALE:
        choices = (woman, man, other) if female else (man, woman, other)
    return _noun(case, next(word for word in choices if word not in taken))


def _noun(case: str, word: str) -> Filler:
    return Filler(case, word, 1, form=Hint.SINGULAR)


def _owned(filler: Filler, was: Filler | None, subject: Filler) -> Filler:
    """A possessive that meant the subject follows it. Any other has nobody to refer to, and becomes "the"."""
    hints = filler.form.split()
    owner = next((hint for hint in hints if hint in POSSESSIVES), None)
    if owner is None:
        return filler
    hints.remove(owner)
    if filler.case != "ga" and _is_own(owner, was):
        if was and was.word == subject.word:
            hints.append(owner)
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
