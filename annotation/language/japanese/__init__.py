"""Japanese words and sentences."""

from annotation.language.japanese.grammar import ANYONE, pieces
from annotation.language.japanese.sense import is_doubtful, sensible_part

__all__ = ["ANYONE", "is_doubtful", "pieces", "sensible_part"]
