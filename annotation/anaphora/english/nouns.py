"""Whether an English noun names a being, a time or something abstract. The lists are model-written."""

from collections import Counter
from functools import cache

from annotation import lexicon
from annotation.language import everyday_nouns
from annotation.language.english.words import head_noun
from annotation.language.records import Filler, word_set

_BEINGS = word_set("""
    i me you he him she her we us they them who whom whoever someone somebody anyone anybody everyone
    everybody nobody one other myself yourself himself herself ourselves themselves person people folk human
    adult lad lass maid maiden youth lady lord sir madam dame duke duchess earl count countess baron emperor
    empress prince princess queen king sultan tsar chief knight squire peasant shepherd miller tailor smith
    beggar orphan aunt uncle niece nephew cousin twin spouse fiance fiancee mom mum dad papa mama granny
    grandma grandpa grandson granddaughter stepmother stepfather stepdaughter stepsister monk nun priest
    bishop pope rabbi saint hermit witch wizard giant dwarf elf fairy goblin troll ogre ogress demon devil
    angel god goddess ghost monster beast creature dragon animal ape bear bee bird boar bull calf camel cat
    cow crab crane crow cub deer dog donkey dove duck eagle elephant fox frog goat goose hare hawk hen horse
    kitten lamb lion mare monkey mouse mule owl ox pig pony puppy rabbit rat raven rooster sheep snake
    sparrow spider squirrel stag swan tiger toad tortoise turtle whale wolf bandit burglar pirate villain
    hero heroine fool coward guy fellow colleague companion comrade ally enemy foe neighbour traveller
    jeweller pupil intern employee trainee refugee civilian citizen resident servant slave surgeon police
    army troop crew staff jury committee council government company firm team family couple crowd audience
    apprentice accomplice acquaintance admiral ambassador architect assassin astronaut attorney bachelor
    bridegroom butler cadet captive chancellor cobbler colonel commander conjurer corporal courtier cripple
    damsel deputy diplomat disciple elder envoy executive expert explorer fugitive gentlewoman graduate heir
    herald hostage idiot infant inmate innkeeper invalid jester junior kid lieutenant madman magistrate
    martyr mason master mate mayor mermaid messenger midwife minstrel mistress monarch native newcomer
    noble novice nymph official outlaw parson patron pedlar philosopher pilgrim poet porter prophet
    rascal rebel recruit relative rival rogue sage scholar scout senior sentry sergeant sheriff sibling
    sorcerer spy steward sweetheart teen teenager thug toddler traitor tramp tyrant vampire veteran vicar
    victor viking warrior weaver woodcutter wretch youngster ant beetle buffalo butterfly chick chicken
    crocodile dolphin fawn fish fly giraffe gorilla hound lizard otter panda parrot pigeon serpent shark
""")
_PERSON_ENDINGS = ("man", "men", "ist", "ian", "keeper", "maker", "owner", "worker", "wife", "girl", "boy")
_NOT_PEOPLE = word_set("list fist wrist mist twist checklist omen specimen abdomen talisman median")
TIMES = word_set("""
    second minute hour day week month year decade century morning noon afternoon evening night midnight
    dawn dusk time moment while weekend spring summer autumn winter today yesterday tomorrow tonight
    monday tuesday wednesday thursday friday saturday sunday january february march april may june july
    august september october november december end last first once least fact course example instance
""")
# After "take" or "give", one of these is the event itself: nobody owns the walk that they take.
ACTIONS = word_set("""
    walk look glance smile laugh sigh cry shout scream nod wave kiss hug kick push pull slap punch blow shove
    bath shower nap rest break seat step turn trip ride swim run breath sip bite try go start speech talk
    call visit mistake error promise choice effort attempt noise fight fit care part place charge control
    pity revenge offence offense aim hold flight fire sight cold fever birth way rise chase attention
    beating scolding warning lesson advice order answer reply thanks fun sense love peace war friend
    tantrum nerve patience courage interest consciousness favor favour glimpse compliment respect tribute
    stare glare frown wink grin shrug squeeze pat tug shake knock stroll peek groan yell roar fright shock
    thrashing welcome greeting leap jump fall tumble guess stand risk lead vote decision chance
""")
_ABSTRACT = word_set("""
    promise rule law record silence news habit spell curse oath vow word deal contract cost price tax budget
    wage job idea plan hope dream spirit mind soul heart pride anger fear doubt truth secret memory career
    market economy debate issue problem crisis topic subject theory story life peace war trust faith power
    mood headline rumor rumour reputation honor honour courage joy grief sorrow shame guilt pressure limit
    play criticism scandal tragedy defeat loss failure verdict recession hype
""")
_ABSTRACT_CLASSES = word_set("speech contests events business sums rules feelings abilities")
_ABSTRACT_ENDINGS = ("tion", "sion", "ness", "ship", "ity", "ism", "ance", "ence", "hood", "ment")
_CONCRETE = word_set("""
    station potion lotion mansion television ship city fence ambulance entrance harness garment ornament
    instrument monument pavement cement apartment basement document equipment ointment parchment hood
""")


@cache
def _examples() -> Counter[str]:
    """Count for each noun of the lexicon how many more times it can feel than not."""
    votes: Counter[str] = Counter()
    for sense in lexicon.senses("en"):
        for participant in sense.participants.values():
            phrase = participant.filler.word
            noun = head_noun(phrase.partition(" ")[2] if participant.filler.case == "ni" else phrase).lower()
            votes[noun] += 1 if participant.feels else -1
    return votes


def is_feeling(phrase: str) -> bool:
    """Return whether a phrase names a person, an animal or a body of people."""
    noun = head_noun(phrase).lower()
    for form in (noun, noun.removesuffix("s"), noun + "s"):
        if form in _BEINGS:
            return True
        if form in _examples():
            return _examples()[form] > 0
    return _class_of(noun).feels or (noun.endswith(_PERSON_ENDINGS) and noun not in _NOT_PEOPLE)


def may_be_a_person(noun: str) -> bool:
    """Return whether an unknown noun ends like "plasterer" or "claimant"."""
    known = noun in _examples() or noun + "s" in _examples() or is_abstract(noun)
    return not known and noun.endswith(("er", "or", "ee", "ess", "ant", "ent", "ard", "ster"))


def is_abstract(noun: str) -> bool:
    if noun in _ABSTRACT or _class_of(noun).name in _ABSTRACT_CLASSES:
        return True
    return noun.endswith(_ABSTRACT_ENDINGS) and noun not in _CONCRETE and not _class_of(noun).is_concrete


def _class_of(noun: str) -> everyday_nouns.NounClass:
    return everyday_nouns.class_of("en", Filler("", noun, 1)) if noun.strip() else everyday_nouns.UNKNOWN
