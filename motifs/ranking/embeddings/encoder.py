"""Text encoders, run by ONNX Runtime."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from kataribe.core.errors import InputError
from kataribe.core.hashing import content_key
from kataribe.core.jobs.progress import SILENT, Progress
from kataribe.core.pretrained.encoder_files import EncoderFiles
from kataribe.core.pretrained.hub import ENGLISH_MODEL, MULTILINGUAL_MODEL, TOKENIZER, broken
from kataribe.core.pretrained.runtime import Session, batches
from motifs.ranking.arrays import Floats, unit
from motifs.ranking.embeddings.model_settings import ModelSettings
from motifs.ranking.embeddings.vector_store import VectorStore, pack, unpack
from motifs.ranking.index import READING_INDEX, MotifIndex
from motifs.ranking.tale_types.catalogue import Catalogue

_SAVE_EVERY = 1024


class Encoder:
    """A sentence encoder named on the Hugging Face hub, or in a folder. Nothing loads until it is needed.

    `cache` is a folder for the prepared model and for the vectors of everything that it has read.
    """

    def __init__(self, model: str | Path, cache: str | Path) -> None:
        self.model = str(model)
        self.cache = Path(cache)
        self.files = EncoderFiles(self.model, self.cache)
        self._home = self.files.home

    def __repr__(self) -> str:
        return f"Encoder({self.model!r})"

    def __sklearn_clone__(self) -> "Encoder":
        return self

    def __reduce__(self) -> tuple[Any, ...]:
        return Encoder, (self.model, self.cache)

    def is_ready(self) -> bool:
        """Say whether the model works with no download or conversion. This never uses the network."""
        return self.files.find() is not None

    def prepare(self, progress: Progress = SILENT) -> None:
        """Download and convert the model if need be. Raises InputError, saying what to do, if that fails."""
        self.files.get(progress)
        if self._home != self.files.home or not self.files.has_loaded():  # The files have changed.
            self._home = self.files.home
            vars(self).pop("_runtime", None)
        _ = self._runtime

    def has_read(self, texts: Sequence[str], all_but: float = 0) -> bool:
        """Say whether the texts' vectors are cached. `all_but` is the share that may be missing."""
        keys = list({content_key(text) for text in texts})
        return self.is_ready() and len(self._store.get(keys)) >= (1 - all_but) * len(keys)

    def encode(self, texts: Sequence[str], role: str = "") -> Floats:
        """Return uncached unit vectors. The role "query" or "document" picks the model's prompt."""
        return self._runtime.encode(texts, role)

    def encode_together(self, texts: Sequence[str]) -> Floats:
        """Encode the windows of one tale, which are cached as one entry."""
        key = content_key("together", *texts)
        data = self._store.get([key]).get(key)
        if data is None:
            data = pack(self.encode(texts, "query"))
            self._store.put({key: data})
        return unpack(data, len(texts))

    def encode_each(self, texts: Sequence[str], progress: Progress = SILENT) -> Floats:
        """Encode captions or words. Each is cached alone, so an edit is cheap and a run can resume."""
        keys = {text: content_key(text) for text in texts}
        found = self._store.get(list(keys.values()))
        missing = sorted((text for text, key in keys.items() if key not in found), key=len)
        for at in range(0, len(missing), _SAVE_EVERY):
            progress(READING_INDEX, len(keys) - len(missing) + at, len(keys))
            part = missing[at : at + _SAVE_EVERY]
            vectors = self.encode(part, "document")
            new = {keys[text]: pack(vector) for text, vector in zip(part, vectors, strict=True)}
            self._store.put(new)
            found |= new
        return unpack(b"".join(found[keys[text]] for text in texts), len(texts))

    @property
    def _store(self) -> VectorStore:
        return VectorStore(self._home / "vectors-1.sqlite3")

    @cached_property
    def _runtime(self) -> "_Runtime":
        self.files.get(SILENT)
        try:
            runtime = _Runtime(*self.files.find() or ())
            if not np.isfinite(runtime.encode(["A fox.", "Once upon a time."], "query")).all():
                raise ValueError("NaN")
        except Exception as error:  # The libraries raise bare Exceptions.
            self.files.note_trial(loaded=False)
            raise broken(self.model, error) from error
        self.files.note_trial(loaded=True)
        return runtime


class _Runtime:
    """A loaded model."""

    def __init__(self, folder: Path, graph: Path) -> None:
        from tokenizers import Tokenizer

        self.settings = ModelSettings.read(folder)
        self.tokenizer = Tokenizer.from_file(str(folder / TOKENIZER))
        self.tokenizer.no_padding()
        self.tokenizer.enable_truncation(self.settings.longest)
        self.session = Session(graph)

    def encode(self, texts: Sequence[str], role: str) -> Floats:
        prompt = self.settings.prompts[role]
        clean = [" ".join(text.encode(errors="replace").decode().split()) for text in texts]
        tokens = [self._tokenize(prompt + text).ids for text in clean]
        alone = self._tokenize(prompt)
        prompt_tokens = len(alone.ids) - sum(alone.special_tokens_mask[-1:]) if prompt else 0
        found: dict[int, Floats] = {}
        for batch in batches(tokens):
            for at, states in zip(batch, self.session.run([tokens[at] for at in batch]), strict=True):
                pooled = states.ndim == 1  # Some graphs do their own pooling.
                own = states[: len(tokens[at]) or 1]
                found[at] = states if pooled else self.settings.pool(own, prompt_tokens)
        return unit(np.array([found[at][: self.settings.width] for at in range(len(texts))], np.float32))

    def _tokenize(self, text: str) -> Any:
        return self.tokenizer.encode(text.lower() if self.settings.lower_case else text)


class Encoders:
    """The encoder for English text and the one for every language. An empty name turns one off."""

    def __init__(
        self,
        cache: str | Path,
        english: str | Path = ENGLISH_MODEL,
        multilingual: str | Path = MULTILINGUAL_MODEL,
    ) -> None:
        self.english = Encoder(english, cache) if english else None
        self.multilingual = Encoder(multilingual, cache) if multilingual else None

    def __repr__(self) -> str:
        return f"Encoders({self.english}, {self.multilingual})"

    def __sklearn_clone__(self) -> "Encoders":
        return self

    def __iter__(self) -> Iterator[Encoder]:
        return filter(None, (self.english, self.multilingual))

    def prepare(
        self, index: MotifIndex, progress: Progress = SILENT, *, catalogue: Catalogue | None = None
    ) -> list[InputError]:
        """Get each model and have it read the index and the catalogue. Return what went wrong."""
        problems = []
        for encoder in self:
            try:
                encoder.prepare(progress)
                encoder.encode_each(index.descriptions, progress)
                encoder.encode_each(list(index.common_words), progress)
                if catalogue:
                    encoder.encode_each([*catalogue.texts, *catalogue.common_words], progress)
            except InputError as error:
                problems.append(error)
        return problems
