"""What only an admin chooses: the models, the translator and WordNet."""

from pathlib import Path

from kataribe.core.errors import InputError
from motifs.models import Workspace
from motifs.suggestions.translation import translator

SETTINGS = [
    *("english_model", "multilingual_model", "wordnet"),
    *("translator", "translator_address", "translator_key"),
]


def configure(**given: str) -> None:
    """Change an admin's settings. Nothing is contacted until a tale needs it."""
    workspace = Workspace.get()
    if given.get("translator_address", workspace.translator_address) != workspace.translator_address:
        given.setdefault("translator_key", "")  # One server's key is never sent to another.
    vars(workspace).update(given)
    translator(workspace)
    if given.get("wordnet") and not Path(given["wordnet"]).exists():
        raise InputError("WordNet's data.noun is not there.", source=given["wordnet"])
    Workspace.change(**given, model_problem={})
