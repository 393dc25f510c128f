"""A representative sentence for a frame."""

from annotation.language import english, japanese
from annotation.language.records import Argument, Filler, Frame, Sentence, Use, check_method

# A case is obligatory when its top noun reaches this share of the top ガ noun's count. ニ also marks
# times, places and purposes, so it has to show more.
OBLIGATORY_SHARE = {"wo": 0.2, "ni": 0.5}
_GRAMMARS = {"ja": (japanese.ANYONE, japanese.pieces), "en": (english.ANYONE, english.pieces)}


def make_sentence(frame: Frame, method: str = "joint") -> Sentence | None:
    """None when the frame has no nouns, or by the joint method none that would make sense."""
    check_method(method)
    if method == "joint" and frame.together is not None:
        use = {filler.case: filler for filler in frame.together}
    else:
        use = _top_nouns(frame.fillers)
    if not use:
        return None
    anyone, pieces = _GRAMMARS[frame.language]
    text, arguments = "", []
    for piece, case in pieces(frame.verb, {"ga": anyone, **use}):
        if case:
            arguments.append(Argument(case, piece, len(text), len(text) + len(piece)))
        text += piece
    return Sentence(text, tuple(arguments))


def _top_nouns(fillers: tuple[Filler, ...]) -> Use:
    top: Use = {}
    for filler in fillers:
        top.setdefault(filler.case, filler)
    if not top:
        return top
    standard = top.get("ga", fillers[0]).count
    return {case: f for case, f in top.items() if f.count >= OBLIGATORY_SHARE.get(case, 0) * standard}
