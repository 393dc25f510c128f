"""Applying a dictionary to a text, and resolving Japanese Winograd anaphora with it. No Django here."""

from annotation.anaphora.dictionary import Dictionary
from annotation.anaphora.resolving.evaluation import evaluate
from annotation.anaphora.resolving.language_model import LanguageModel
from annotation.anaphora.resolving.problems import Problem, read_problems
from annotation.anaphora.resolving.resolvers import METHODS, Resolver
from annotation.anaphora.text_effects import apply, explain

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
