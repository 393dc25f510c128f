"""Infer the right answers from a crowd's. Pure NumPy and SciPy: usable without Django."""

from crowd.inference.base import AnswerModel
from crowd.inference.calibrated import Calibrated
from crowd.inference.comparison import METHODS, compare_on_gold
from crowd.inference.dawid_skene import DawidSkene
from crowd.inference.glad import GLAD
from crowd.inference.majority import MajorityVote
from crowd.inference.metrics import Scores, score
from crowd.inference.stopping import Replay, StoppingRule, replay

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
