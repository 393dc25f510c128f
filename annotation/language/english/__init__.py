"""English words and sentences."""

from annotation.language.english.grammar import ANYONE, pieces
from annotation.language.english.sense import is_doubtful, sensible_part

__all__ = ["ANYONE", "is_doubtful", "pieces", "sensible_part"]
