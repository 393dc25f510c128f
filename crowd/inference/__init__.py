"""Infer the right answers from a crowd's. Pure NumPy and SciPy: usable without Django."""

from .base import AnswerModel
from .calibrated import Calibrated
from .comparison import METHODS, compare_on_gold
from .dawid_skene import DawidSkene
from .glad import GLAD
from .majority import MajorityVote
from .metrics import Scores, score
from .stopping import Replay, StoppingRule, replay

__all__ = [
    "GLAD",
    "METHODS",
    "AnswerModel",
    "Calibrated",
    "DawidSkene",
    "MajorityVote",
    "Replay",
    "Scores",
    "StoppingRule",
    "compare_on_gold",
    "replay",
    "score",
]
