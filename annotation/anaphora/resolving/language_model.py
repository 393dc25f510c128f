"""An optional cue: which candidate a masked language model would put in the pronoun's place.

XLM-RoBERTa's publisher offers no ONNX file, and its forward pass is short, so it runs here in NumPy.
"""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from annotation.anaphora.parsing.parser import Vector
from annotation.anaphora.resolving.mentions import ParsedProblem
from annotation.anaphora.resolving.problems import Problem
from kataribe.core.errors import InputError
from kataribe.core.files.exports import batched
from kataribe.core.jobs.progress import SILENT, Progress

DEFAULT = "FacebookAI/xlm-roberta-base"
_REVISIONS = {DEFAULT: "e73636d4f797dec63c3081bb6ed5c7b0bb3f2089"}
_FILES = ("config.json", "tokenizer.json", "model.safetensors")
_FIRST_POSITION = 2  # RoBERTa numbers positions from after its padding id.

# Token ids with the candidate masked, where the masks are, and the ids behind them.
_Blank = tuple[list[int], list[int], list[int]]


class LanguageModel:
    def __init__(self, name: str = DEFAULT) -> None:
        """A RoBERTa or XLM-RoBERTa masked language model on the Hugging Face hub, or its folder."""
        self.name = name
        self._scores: dict[Problem, float] = {}
        try:
            from safetensors.numpy import load_file
            from tokenizers import Tokenizer

            paths = [_path(name, file) for file in _FILES]
            self._config = json.loads(Path(paths[0]).read_text("utf-8"))
            self._tokenizer = Tokenizer.from_file(paths[1])
            self._weights = {key: np.asarray(w, np.float32) for key, w in load_file(paths[2]).items()}
            self._embeddings = self._weights["roberta.embeddings.word_embeddings.weight"]
            self._bias = self._weights["lm_head.bias"]
            special = self._tokenizer.get_added_tokens_decoder()
            self._mask = {token.content: number for number, token in special.items()}["<mask>"]
        except Exception as error:  # These libraries' errors have no common base.
            raise InputError(
                "The language model {model} could not be loaded ({reason}). It must be an XLM-RoBERTa model "
                "on huggingface.co, or a folder with {files}.",
                model=name,
                reason=type(error).__name__,
                files=", ".join(_FILES),
            ) from error

    def leads(
        self, readings: Sequence[ParsedProblem], progress: Progress = SILENT, step: str = ""
    ) -> list[float]:
        """The first candidate's mean log probability a token, less the second's."""
        new = [reading for reading in readings if reading.problem not in self._scores]
        for number, batch in enumerate(batched(new, 16)):
            progress(step, 16 * number, len(new))
            pairs = {r.problem: [self._blank(r, word) for word in r.problem.candidates] for r in batch}
            self._scores.update(dict.fromkeys(pairs, 0.0))  # What a text too long for the model keeps.
            usable = {problem: pair for problem, pair in pairs.items() if all(blank[1] for blank in pair)}
            if usable:
                scores = self._fill([blank for pair in usable.values() for blank in pair])
                self._scores.update(zip(usable, map(float, scores[::2] - scores[1::2]), strict=True))
        return [self._scores[reading.problem] for reading in readings]

    def _blank(self, reading: ParsedProblem, candidate: str) -> _Blank:
        text, pronoun = reading.problem.text, reading.pronoun
        candidate += pronoun.text[-1] if pronoun.text[-1] in "のをに" else ""
        start, end = pronoun.start, pronoun.start + len(candidate)
        encoded = self._tokenizer.encode(text[:start] + candidate + text[pronoun.end :])
        if len(encoded.ids) > self._config["max_position_embeddings"] - _FIRST_POSITION:
            return [], [], []
        places = [at for at, (a, b) in enumerate(encoded.offsets) if a < b and a < end and start < b]
        masked = [self._mask if at in places else token for at, token in enumerate(encoded.ids)]
        return masked, places, [encoded.ids[at] for at in places]

    def _fill(self, blanks: Sequence[_Blank]) -> Any:
        from scipy.special import logsumexp

        states = self._encode([blank[0] for blank in blanks])
        masked = np.concatenate([own[blank[1]] for own, blank in zip(states, blanks, strict=True)])
        masked = self._normalise(_gelu(self._dense(masked, "lm_head.dense")), "lm_head.layer_norm")
        wanted = np.concatenate([blank[2] for blank in blanks])
        chances = []
        for first in range(0, len(masked), 128):  # A row of logits takes a megabyte.
            logits = masked[first : first + 128] @ self._embeddings.T + self._bias
            chances += [row[at] - logsumexp(row) for row, at in zip(logits, wanted[first:], strict=False)]
        ends = np.cumsum([len(blank[1]) for blank in blanks])
        return np.array([own.mean() for own in np.split(np.array(chances), ends[:-1])])

    def _encode(self, texts: Sequence[list[int]]) -> list[Vector]:
        """The texts lie end to end without padding. Only attention needs them apart."""
        weights, cuts = self._weights, np.cumsum([len(text) for text in texts])[:-1]
        positions = np.concatenate([np.arange(len(text)) + _FIRST_POSITION for text in texts])
        state = self._embeddings[np.concatenate(texts)]
        state += weights["roberta.embeddings.position_embeddings.weight"][positions]
        state += weights["roberta.embeddings.token_type_embeddings.weight"][0]
        state = self._normalise(state, "roberta.embeddings.LayerNorm")
        for number in range(self._config["num_hidden_layers"]):
            layer = f"roberta.encoder.layer.{number}."
            parts = (
                self._dense(state, f"{layer}attention.self.{part}") for part in ("query", "key", "value")
            )
            seen = np.concatenate(list(map(self._attend, *(np.split(part, cuts) for part in parts))))
            state += self._dense(seen, f"{layer}attention.output.dense")
            state = self._normalise(state, f"{layer}attention.output.LayerNorm")
            state += self._dense(
                _gelu(self._dense(state, f"{layer}intermediate.dense")), f"{layer}output.dense"
            )
            state = self._normalise(state, f"{layer}output.LayerNorm")
        return np.split(state, cuts)

    def _attend(self, *parts: Vector) -> Any:
        from scipy.special import softmax

        length, heads = len(parts[0]), self._config["num_attention_heads"]
        query, key, value = (part.reshape(length, heads, -1).swapaxes(0, 1) for part in parts)
        attention = softmax(query @ key.swapaxes(1, 2) / query.shape[2] ** 0.5, axis=2)
        return (attention @ value).swapaxes(0, 1).reshape(length, -1)

    def _dense(self, state: Vector, name: str) -> Any:
        return state @ self._weights[f"{name}.weight"].T + self._weights[f"{name}.bias"]

    def _normalise(self, state: Vector, name: str) -> Any:
        spread = np.sqrt(state.var(axis=1, keepdims=True) + self._config["layer_norm_eps"])
        scaled = (state - state.mean(axis=1, keepdims=True)) / spread
        return scaled * self._weights[f"{name}.weight"] + self._weights[f"{name}.bias"]


def _path(model: str, file: str) -> str:
    from huggingface_hub import hf_hub_download
    from huggingface_hub.errors import LocalEntryNotFoundError

    if Path(model).is_dir():
        return str(Path(model, file))
    try:
        return hf_hub_download(model, file, revision=_REVISIONS.get(model))
    except LocalEntryNotFoundError:  # Offline, the hub's cache may hold another revision.
        return hf_hub_download(model, file, local_files_only=True)


def _gelu(state: Vector) -> Any:
    from scipy.special import ndtr

    return state * ndtr(state)
