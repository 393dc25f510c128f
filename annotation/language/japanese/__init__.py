"""Japanese words and sentences."""

from annotation.language.japanese.grammar import ANYONE, pieces
from annotation.language.japanese.sense import is_empty, sensible_part

__all__ = ["ANYONE", "is_empty", "pieces", "sensible_part"]
