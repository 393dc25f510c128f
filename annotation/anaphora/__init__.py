"""Applying a dictionary to Japanese text, and resolving Winograd anaphora with it. No Django here."""

from annotation.anaphora.application import apply, explain
from annotation.anaphora.dictionary import Dictionary
from annotation.anaphora.evaluation import evaluate
from annotation.anaphora.language_model import LanguageModel
from annotation.anaphora.problems import Problem, read_problems
from annotation.anaphora.resolvers import METHODS, Resolver

__all__ = [
    "METHODS",
    "Dictionary",
    "LanguageModel",
    "Problem",
    "Resolver",
    "apply",
    "evaluate",
    "explain",
    "read_problems",
]
