"""The spaCy pipelines that parse raw text: GiNZA for Japanese, and Explosion's small one for English.

Nothing else loads spaCy. Both are optional, so callers first `require` the one that they need.
"""

import gc
import sys
import threading
from collections.abc import Iterable, Iterator
from functools import cache
from importlib.util import find_spec
from typing import Any, NamedTuple

from annotation.language.readers import ud_dialects
from annotation.language.readers.conllu import DependencyTree, Token
from kataribe.core.errors import InputError, translatable
from kataribe.core.files.table_writing import batched

# Sudachi's tokenizer cannot be shared between threads, and a web server has several.
lock = threading.RLock()
_BATCH = 64


class _Pipeline(NamedTuple):
    package: str
    needs: str
    unused: tuple[str, ...]
    missing: str
    commands: dict[str, str]


_PIPELINES = {
    "ja": _Pipeline(
        "ja_ginza",
        "ginza",
        ("ner", "compound_splitter", "bunsetu_recognizer"),
        translatable("This needs the Japanese parser GiNZA. Run {command}, then start Kataribe again."),
        {"command": 'pip install "ginza~=5.3" "ja-ginza~=5.3" safetensors'},
    ),
    "en": _Pipeline(
        "en_core_web_sm",
        "spacy",
        ("ner",),
        translatable(
            "This needs spaCy's English parser. Run {first} and then {second}, and start Kataribe again."
        ),
        {"first": 'pip install "spacy~=3.8"', "second": "spacy download en_core_web_sm"},
    ),
}


def is_installed(language: str) -> bool:
    pipeline = _PIPELINES[language]
    return bool(find_spec(pipeline.needs) and find_spec(pipeline.package))


def what_to_install(language: str) -> InputError | None:
    """Return the error that tells a user how to get a language's pipeline, or None if it is there."""
    if is_installed(language):
        return None
    pipeline = _PIPELINES[language]
    commands: dict[str, Any] = {key: f'"{sys.executable}" -m {run}' for key, run in pipeline.commands.items()}
    return InputError(pipeline.missing, **commands)


def require(language: str) -> None:
    if error := what_to_install(language):
        raise error


def load(language: str) -> Any:
    """Return the spaCy pipeline. Whoever calls it directly holds `lock` meanwhile."""
    with lock:
        return _load(language)


@cache
def _load(language: str) -> Any:
    require(language)
    import spacy

    pipeline = _PIPELINES[language]
    model = spacy.load(pipeline.package, exclude=list(pipeline.unused))
    gc.freeze()  # Searching its objects for garbage would stall some later request for a quarter of a second.
    return model


def parse(language: str, texts: Iterable[str]) -> Iterator[Any]:
    """Yield a spaCy document for each text, a few at a time. Any thread may call this."""
    for batch in batched(texts, _BATCH):
        with lock:
            documents = list(load(language).pipe(batch))
        yield from documents


def tree(sentence: Any, language: str) -> DependencyTree:
    """Return one of a document's `sents` in the relations of Universal Dependencies 2.

    The tree's token at `position` is `sentence[position]`, which knows its place in the text.
    """
    tokens = [
        Token(at, word.text, word.lemma_ or "_", word.pos_, word.tag_, str(word.morph), word.dep_, "_")
        for at, word in enumerate(sentence)
    ]
    for token, word in zip(tokens, sentence, strict=True):
        if word.head.i != word.i:
            token.head = tokens[word.head.i - sentence.start]
            token.head.children.append(token)
    return ud_dialects.standard(DependencyTree("", tokens, [token.text for token in tokens]), language)
