"""Corpus readers, frame building and sentence generation. No Django here, so it works in a notebook."""

from annotation.language.cases import CASES, parse_case
from annotation.language.frames import build_frames
from annotation.language.readers import read_evidence
from annotation.language.records import LANGUAGES, METHODS, Argument, Evidence, Filler, Frame, Sentence
from annotation.language.sentences import make_sentence

__all__ = [
    "CASES",
    "LANGUAGES",
    "METHODS",
    "Argument",
    "Evidence",
    "Filler",
    "Frame",
    "Sentence",
    "build_frames",
    "make_sentence",
    "parse_case",
    "read_evidence",
]
