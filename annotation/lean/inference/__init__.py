"""The model behind lean campaigns, and the choice of what to ask next. It works without Django.

Entries form a grid with a row for each participant and a column for each feature. An entry is "not
applicable" if its noun cannot have the feature (`nouns`), and otherwise shows what its verb does
(`effects`). Workers report it with errors of their own (`workers`). All three are learnt from the answers.
"""

from annotation.lean.inference.grid import GridAnswers
from annotation.lean.inference.model import LeanModel
from annotation.lean.inference.planning import Planner

__all__ = ["GridAnswers", "LeanModel", "Planner"]
