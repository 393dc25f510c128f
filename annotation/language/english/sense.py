"""Whether the nouns of one use make sense with nothing around them."""

from annotation.language.records import Filler, Hint, Use, word_set

# Verbs that tell of no event, or whose meaning lies in a part of the sentence that three cases leave out.
_EMPTY_VERBS = word_set("""
    be seem appear become remain mean say think let tend happen include involve regard concern consist
    constitute represent contain comprise range vary exist accord suppose consider deem cost last total
    sound depend base relate compare follow_up turn_out end_up go_on
""")
# Light verbs take their meaning from the object, and that often from its modifier: "have a good time".
_LIGHT_VERBS = word_set("have get take make do give put go come keep set bring hold run turn")
_NEED_A_PLACE = word_set("put place lay set")
_NEED_MORE = word_set("""
    have get take make do give put go come keep look feel find want need like use tell ask try know see
    start begin continue stay turn live believe hope wish guess decide agree expect
""")
_EMPTY_NOUNS = word_set("""
    it this that these those what which who whom whatever one ones other others thing things stuff anything
    something everything nothing anyone anybody nobody none some any all both each either much many more most
    few lot lots bit kind kinds sort sorts type types part parts number amount couple rest half bunch plenty
    way ways side end top bottom front back point case fact level variety range series deal piece pieces
    time times day days week weeks month months year years hour hours minute minutes moment while night
    morning afternoon evening today tomorrow yesterday tonight weekend past future example instance course
    addition order regard regards respect behalf term terms result basis extent place sense use percent
    ability need chance possibility likelihood following same majority portion period matter form
""")
# After an object, a phrase with one of these completes the verb; with any other it can be left out.
_COMPLETING = word_set("to into onto on in from with as out_of off under over through")


def sensible_part(verb: str, use: Use) -> Use | None:
    """The arguments to keep, or None if what is left would not make sense."""
    if verb in _EMPTY_VERBS or any(filler.has(Hint.PARTIAL) for filler in use.values()):
        return None
    subject, thing, goal = use.get("ga"), use.get("wo"), use.get("ni")
    if thing and goal and goal.marker and goal.marker not in _COMPLETING:
        use, goal = {case: filler for case, filler in use.items() if case != "ni"}, None
    if len({filler.word for filler in use.values()}) < len(use) or any(map(_is_empty, use.values())):
        return None
    if not thing and (subject is None or (not goal and (verb in _NEED_MORE or _is_pronoun(subject)))):
        return None
    if verb in _NEED_A_PLACE and not goal:
        return None
    nearest = thing or goal
    if verb in _LIGHT_VERBS and nearest and nearest.has(Hint.MODIFIED):
        return None
    return use


def _is_pronoun(filler: Filler) -> bool:
    return filler.has(Hint.PERSON) and not filler.has(Hint.NAME)


def _is_empty(filler: Filler) -> bool:
    return filler.has(Hint.VAGUE) or filler.word in _EMPTY_NOUNS
