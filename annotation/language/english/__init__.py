"""English words and sentences."""

from annotation.language.english.grammar import ANYONE, pieces
from annotation.language.english.sense import sensible_part

__all__ = ["ANYONE", "pieces", "sensible_part"]
