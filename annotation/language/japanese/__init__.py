"""Japanese words and sentences."""

from annotation.language.japanese.grammar import ANYONE, pieces
from annotation.language.japanese.sense import sensible_part

__all__ = ["ANYONE", "pieces", "sensible_part"]
