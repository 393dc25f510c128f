"""Whether the nouns of one use make sense with nothing around them."""

from annotation.language.everyday_nouns import class_of
from annotation.language.records import Filler, Hint, Use, word_set

# Verbs that tell of no event, or whose meaning lies in a part of the sentence that three cases leave out.
_EMPTY_VERBS = word_set("""
    be seem appear become remain mean say think let tend happen include involve regard concern consist
    constitute represent contain comprise range vary exist accord suppose consider deem cost last total
    sound depend base relate compare follow_up turn_out end_up go_on intend denote imply signify
    equate pertain
""")
# Light verbs take their meaning from the object, and that often from its modifier: "have a good time".
_LIGHT_VERBS = word_set("have get take make do give put go come keep set bring hold run turn")
_NEED_A_PLACE = word_set("put place lay set")
_NEED_MORE = word_set("""
    have get take make do give put go come keep look feel find want need like use tell ask try know see
    start begin continue stay turn live believe hope wish guess decide agree expect
""")
# With only a person for an object, these have lost what was said: "asks the boy".
_NEED_WORDS = word_set("ask tell inform persuade urge order remind assure name engage")
_EMPTY_NOUNS = word_set("""
    it this that these those what which who whom whatever one ones other others thing things stuff anything
    something everything nothing anyone anybody nobody none some any all both each either much many more
    most few lot lots bit kind kinds sort sorts type types part parts number amount couple rest half bunch
    plenty way ways side end top bottom front back point case fact level variety range series deal piece
    pieces time times day days week weeks month months year years hour hours minute minutes moment while
    night morning afternoon evening today tomorrow yesterday tonight weekend past future example instance
    course addition order regard regards respect behalf term terms result basis extent place sense use
    percent hundreds thousands millions billions trillions dozens increase decrease version aspect aspects
    degree degrees ability need chance possibility likelihood following same majority portion period matter
    form
""")
_HOLLOW_NOUNS = word_set("job experience feeling idea look effect impact deal use start life view opinion")
# After an object, a phrase with one of these completes the verb; with any other it can be left out.
_COMPLETING = word_set("to into onto from as out_of off")
_ALWAYS_COMPLETED = _NEED_A_PLACE | word_set("""
    provide fill replace supply equip charge combine mix associate connect share spend keep leave throw
    hang stick pour invest blame accuse remind inform deprive thank ask pay base focus impose insert store
""")


def sensible_part(verb: str, use: Use) -> Use | None:
    """Return the arguments to keep, or None if what is left would not make sense."""
    if verb in _EMPTY_VERBS or any(filler.has(Hint.PARTIAL) for filler in use.values()):
        return None
    subject, thing, goal = use.get("ga"), use.get("wo"), use.get("ni")
    if thing and goal and goal.marker and goal.marker not in _COMPLETING and verb not in _ALWAYS_COMPLETED:
        if verb in _LIGHT_VERBS and goal.marker in ("of", "on", "out", "over", "through"):
            return None
        use, goal = {case: filler for case, filler in use.items() if case != "ni"}, None
    if len({filler.word for filler in use.values()}) < len(use) or any(map(_is_empty, use.values())):
        return None
    if not thing and (subject is None or (not goal and (verb in _NEED_MORE or _is_pronoun(subject)))):
        return None
    if subject is None and thing and _is_pronoun(thing):
        return None
    if verb in _NEED_WORDS and thing and not goal and (_is_pronoun(thing) or class_of("en", thing).feels):
        return None
    if verb in _NEED_A_PLACE and not goal:
        return None
    nearest = thing or goal
    if (
        verb in _LIGHT_VERBS
        and nearest
        and (nearest.has(Hint.MODIFIED) or _needs_its_adjective(verb, nearest))
    ):
        return None
    return use


def _needs_its_adjective(verb: str, filler: Filler) -> bool:
    hollow = verb == "have" or filler.has(Hint.BARE) or filler.word in _HOLLOW_NOUNS
    return hollow and filler.has(Hint.DESCRIBED)


def _is_pronoun(filler: Filler) -> bool:
    return filler.has(Hint.PERSON) and not filler.has(Hint.NAME)


def _is_empty(filler: Filler) -> bool:
    return filler.has(Hint.VAGUE) or filler.word.split()[-1] in _EMPTY_NOUNS
