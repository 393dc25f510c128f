"""Infer the right answers from a crowd's. Pure NumPy: usable without Django."""

from .base import AnswerModel
from .glad import GLAD
from .majority import MajorityVote
from .metrics import Scores, score

METHODS: dict[str, type[AnswerModel]] = {"glad": GLAD, "majority": MajorityVote}

__all__ = ["GLAD", "METHODS", "AnswerModel", "MajorityVote", "Scores", "score"]
