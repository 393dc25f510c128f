"""Pronouns, number and agreement."""

import re

from annotation.language.records import word_set
from kataribe.core.lemmas import lemmas

OBJECT_FORMS = {"i": "me", "you": "you", "he": "him", "she": "her", "it": "it", "we": "us", "they": "them"}
SUBJECT_FORMS = {form: subject for subject, form in OBJECT_FORMS.items()}
POSSESSIVES = word_set("my your his her its our their")
ARTICLES = word_set("a an the")
PREPOSITIONS = word_set("""
    about above across after against along among around as at before behind below beside between by down
    for from in inside into near of off on onto out outside over past through to toward towards under up
    upon with within without
""")
INDEFINITE_PRONOUNS = word_set("""
    someone somebody something everyone everybody everything anyone anybody anything nobody nothing no_one
    myself yourself himself herself itself ourselves yourselves themselves each_other one_another
""")
_PLURAL_DETERMINERS = word_set("""
    these those many several few both two three four five six seven eight nine ten eleven twelve twenty
""")
_SINGULAR_DETERMINERS = word_set("a an this that each every another one either neither 1")
DETERMINERS = ARTICLES | POSSESSIVES | _PLURAL_DETERMINERS | _SINGULAR_DETERMINERS
DETERMINERS |= word_set("some any no all much more most enough")

_PLURALS = word_set("""
    people police cattle clothes scissors trousers pants jeans shorts goods pliers tongs pyjamas pajamas
    sunglasses belongings earnings savings stairs thanks vermin
""")
_SINGULARS = word_set("""
    news series species means physics mathematics maths economics politics ethics athletics gymnastics
    measles diabetes lens gas chaos canvas data media
""")
_IRREGULAR_ENDINGS = ("children", "people", "women", "geese", "teeth", "feet", "mice")
_IRREGULAR_VERBS = {"be": "is", "have": "has", "quiz": "quizzes", "stomach": "stomachs"}
_ABBREVIATIONS = word_set("mr mrs ms dr prof st mt jr sr inc ltd co corp bros dept etc")


def without_punctuation(phrase: str) -> str:
    """Remove the stop or comma after a noun that was copied from a sentence. "Dr." and "U.S." keep theirs."""
    bare = phrase.rstrip(".,;:!? ")
    last = bare.rpartition(" ")[2]
    shortened = last.lower() in _ABBREVIATIONS or re.fullmatch(r"(\w{1,2}\.)+\w|[A-Z]", last)
    return (bare + "." if shortened and phrase.startswith(bare + ".") else bare) or phrase


def head_noun(phrase: str) -> str:
    """Return a phrase's main noun: `box` in "big box of apples"."""
    words = phrase.split()
    ends = [at for at, word in enumerate(words) if at and word in PREPOSITIONS | {"who", "which", "that"}]
    return words[ends[0] - 1 if ends else -1]


def is_plural(phrase: str) -> bool:
    """Guess whether a typed phrase is plural. A corpus states the number itself."""
    words, head = phrase.split(), head_noun(phrase)
    first, noun = words[0].lower(), head.lower()
    if "and" in words[: words.index(head)] or first in _PLURAL_DETERMINERS:
        return True
    if phrase.lower().startswith(("a few ", "a lot of ", "lots of ", "a couple of ")):
        return is_plural(words[-1])
    if first in _SINGULAR_DETERMINERS or noun in _SINGULARS:
        return False
    if noun in _PLURALS or noun.endswith(_IRREGULAR_ENDINGS) or re.fullmatch(r"[A-Z]{2,}s", head):
        return True
    if head[0].isupper() and len(words) > 1 and words[words.index(head) - 1][0].isupper() and first != "the":
        return False  # Bill Gates.

    if known := lemmas(noun, "NOUN"):
        return known[0].lower() != noun.lower()
    if head[0].isupper() and first != "the":
        return False  # James.
    return noun.endswith("men") or (noun.endswith("s") and not noun.endswith(("ss", "us", "is")))


def present_tense(verb: str, subject: str, plural: bool) -> str:
    if subject == "i" or plural:
        return verb if verb != "be" else "am" if subject == "i" else "are"
    if verb in _IRREGULAR_VERBS:
        return _IRREGULAR_VERBS[verb]
    if re.search(r"(s|x|z|ch|sh|[^aeiou]o)$", verb):
        return verb + "es"
    return verb[:-1] + "ies" if re.search(r"[^aeiou]y$", verb) else verb + "s"


def base_form(verb: str) -> str:
    """Return the dictionary form of a typed verb: `serve` for "to serve" or "Serves"."""
    first, *rest = verb.lower().removeprefix("to ").split()
    if first.endswith("s") and not first.endswith("ss"):
        first = (lemmas(first, "VERB") or [first])[0]
    return " ".join([first, *rest])


def indefinite_article(word: str) -> str:
    if re.match(r"[A-Z]{2}|[A-Za-z]-", word):  # Spelt out letter by letter.
        return "an" if word[0].upper() in "AEFHILMNORSX" else "a"
    vowel = re.match(
        r"(?!uni(?![mn])|u[bkrst][aeiou]|eu|ewe|onc?e\b)[aeiou]|hour|hono|hones|heir", word.lower()
    )
    return "an" if vowel else "a"
