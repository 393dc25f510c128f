"""A representative sentence for a frame, and the places of its words."""

from collections.abc import Iterable

from annotation.language import english, japanese
from annotation.language.records import Argument, Filler, Frame, Sentence, Use, check_method

# A case is obligatory when its top noun reaches this share of the top ガ noun's count. ニ also marks
# times, places and purposes, so it has to show more.
OBLIGATORY_SHARE = {"wo": 0.2, "ni": 0.5}
_GRAMMARS = {"ja": japanese, "en": english}


def make_sentence(frame: Frame, method: str = "joint") -> Sentence | None:
    """Return a frame's sentence, or None if it has no nouns or, by the joint method, no sensible ones."""
    check_method(method)
    if method != "paper" and frame.together is not None:
        use = {filler.case: filler for filler in frame.together}
    else:
        use = top_nouns(frame.fillers)
    return (
        compose(frame.language, frame.verb, {"ga": _GRAMMARS[frame.language].ANYONE, **use}) if use else None
    )


def compose(language: str, verb: str, use: Use) -> Sentence:
    text, arguments = "", []
    for piece, case in _GRAMMARS[language].pieces(verb, use):
        if case:
            arguments.append(Argument(case, piece, len(text), len(text) + len(piece)))
        text += piece
    return Sentence(text, tuple(arguments))


def marked_pieces(text: str, marks: Iterable[tuple[int, int, str]]) -> list[tuple[str, str]]:
    """Split the text at the marks into (piece, mark). The pieces between them have an empty mark."""
    pieces, done = [], 0
    for start, end, mark in sorted(marks):
        if done <= start < end:
            pieces += [(text[done:start], ""), (text[start:end], mark)]
            done = end
    return [*pieces, (text[done:], "")]


def top_nouns(fillers: tuple[Filler, ...]) -> Use:
    top: Use = {}
    for filler in fillers:
        top.setdefault(filler.case, filler)
    if not top:
        return top
    standard = top.get("ga", fillers[0]).count
    return {case: f for case, f in top.items() if f.count >= OBLIGATORY_SHARE.get(case, 0) * standard}
