"""Text encoders, run by ONNX Runtime."""

import json
import os
import shutil
import subprocess
import sys
from collections.abc import Collection, Iterator, Sequence
from functools import cached_property
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import numpy as np

from kataribe.core.errors import InputError, translatable
from kataribe.core.progress import SILENT, Progress

from . import conversion, hub
from .arrays import Floats, unit
from .index import MotifIndex
from .records import ENGLISH_MODEL, MULTILINGUAL_MODEL
from .store import VectorStore, content_key, pack, unpack

CONVERTING = translatable("Converting a model")
EMBEDDING = translatable("Reading the motif index")

_GRAPHS = ("onnx/model_quantized.onnx", "onnx/model_quint8_avx2.onnx", "onnx/model.onnx", "model.onnx")
_TOKENIZER, _POOLING = "tokenizer.json", "1_Pooling/config.json"
_LONGEST_TOKENS = 128
_BATCH_TOKENS = 400  # Small batches are as fast as large ones on a CPU, and need less padding.
_SAVE_EVERY = 1024


class Encoder:
    """A sentence encoder named on the Hugging Face hub, or in a folder. Nothing loads until it is needed.

    `cache` is a folder for the prepared model and for the vectors of everything that it has read.
    """

    def __init__(self, model: str | Path, cache: str | Path) -> None:
        self.model = str(model)
        self.cache = Path(cache)

    def __repr__(self) -> str:
        return f"Encoder({self.model!r})"

    def __sklearn_clone__(self) -> "Encoder":
        return self

    def __reduce__(self) -> tuple[Any, ...]:
        return Encoder, (self.model, self.cache)

    def is_ready(self) -> bool:
        """Whether it works with no download or conversion. Never uses the network."""
        return self._files() is not None

    def prepare(self, progress: Progress = SILENT) -> None:
        """Download and convert the model if need be. Raises InputError, saying what to do, if that fails."""
        from filelock import FileLock

        if not self.is_ready():
            self._home.mkdir(parents=True, exist_ok=True)
            with FileLock(self._home / "lock"):
                if not self.is_ready():
                    self._install(progress)
        _ = self._runtime

    def has_read(self, texts: Sequence[str]) -> bool:
        """Whether `encode_each` would only read its cache."""
        keys = list({content_key(text) for text in texts})
        return self.is_ready() and len(self._store.get(keys)) == len(keys)

    def encode(self, texts: Sequence[str]) -> Floats:
        """Unit vectors, with no caching."""
        tokenizer, session, first_token = self._runtime
        clean = [" ".join(text.encode(errors="replace").decode().split()) for text in texts]
        tokens = [tokenizer.encode(text).ids for text in clean]
        found: dict[int, Floats] = {}
        for batch in _batches([len(each) for each in tokens]):
            ids = np.zeros((len(batch), max(len(tokens[batch[-1]]), 1)), np.int64)
            mask = np.zeros_like(ids)
            for row, at in enumerate(batch):
                ids[row, : len(tokens[at])], mask[row, : len(tokens[at])] = tokens[at], 1
            inputs = {"input_ids": ids, "attention_mask": mask, "token_type_ids": np.zeros_like(ids)}
            states = session.run(None, {each.name: inputs[each.name] for each in session.get_inputs()})[0]
            if states.ndim == 3:
                states = states[:, 0] if first_token else (states * mask[..., None]).sum(axis=1)
            found.update(zip(batch, states, strict=True))
        return unit(np.array([found[at] for at in range(len(texts))], np.float32))

    def encode_together(self, texts: Sequence[str]) -> Floats:
        """The windows of one tale, cached as one entry."""
        key = content_key("together", *texts)
        data = self._store.get([key]).get(key)
        if data is None:
            data = pack(self.encode(texts))
            self._store.put({key: data})
        return unpack(data, len(texts))

    def encode_each(self, texts: Sequence[str], progress: Progress = SILENT) -> Floats:
        """Captions or words, cached one by one: an edit costs one text, and an interrupted run resumes."""
        keys = {text: content_key(text) for text in texts}
        found = self._store.get(list(keys.values()))
        missing = sorted((text for text, key in keys.items() if key not in found), key=len)
        for at in range(0, len(missing), _SAVE_EVERY):
            progress(EMBEDDING, len(keys) - len(missing) + at, len(keys))
            part = missing[at : at + _SAVE_EVERY]
            new = {keys[text]: pack(vector) for text, vector in zip(part, self.encode(part), strict=True)}
            self._store.put(new)
            found |= new
        return unpack(b"".join(found[keys[text]] for text in texts), len(texts))

    @property
    def _folder(self) -> Path | None:
        folder = Path(self.model).expanduser()
        return folder if folder.is_dir() else None

    @property
    def _home(self) -> Path:
        """Other files in a model's folder make it another model."""
        marks = [self.model]
        if folder := self._folder:
            files = [folder / name for name in (*_GRAPHS, "model.safetensors", _TOKENIZER)]
            marks += [f"{file.stat().st_size} {file.stat().st_mtime_ns}" for file in files if file.is_file()]
        name = "".join(each for each in Path(self.model).name if each.isalnum() or each == "-")[:60]
        return self.cache / f"{name}-{content_key(*marks).hex()[:12]}"

    @cached_property
    def _store(self) -> VectorStore:
        return VectorStore(self._home / "vectors-1.sqlite3")

    def _files(self) -> tuple[Path, Path] | None:
        for folder in filter(None, (self._folder, self._home)):
            graph = next((folder / name for name in _GRAPHS if (folder / name).is_file()), None)
            if graph and (folder / _TOKENIZER).is_file():
                return folder, graph
        return None

    def _install(self, progress: Progress) -> None:
        folder = self._folder
        if folder:
            names = [file.relative_to(folder).as_posix() for file in folder.rglob("*")]
        elif Path(self.model).expanduser().is_absolute() or self.model.startswith("."):
            raise InputError("The model's folder {model} does not exist.", model=self.model)
        else:
            names = hub.list_files(self.model)
        graph = next((name for name in _GRAPHS if name in names), None)
        small = [name for name in (_TOKENIZER, _POOLING) if name in names]
        weights = [graph] if graph else ["config.json", "model.safetensors"]
        self._check(names, [_TOKENIZER, *weights], needs_conversion=not graph)
        folder = folder or hub.download(self.model, small + weights, progress)
        for name in small:
            (self._home / name).parent.mkdir(exist_ok=True)
            shutil.copyfile(folder / name, self._home / name)
        partial = self._home / "partial.onnx"
        if graph:
            shutil.copyfile(folder / graph, partial)
        else:
            progress(CONVERTING)
            command = [sys.executable, "-P", conversion.__file__, str(folder), str(partial)]
            run = subprocess.run(command, capture_output=True, text=True, errors="replace", check=False)
            if run.returncode:
                raise self._broken(run.stderr.strip().rpartition("\n")[2])
        partial.replace(self._home / "model.onnx")

    def _check(self, names: Collection[str], needed: Sequence[str], needs_conversion: bool) -> None:
        if missing := [name for name in needed if name not in names]:
            raise InputError("The model {model} lacks {files}.", model=self.model, files=", ".join(missing))
        if needs_conversion and not all(map(find_spec, conversion.LIBRARIES)):
            raise InputError(
                "The model {model} has no ONNX files, and converting it needs PyTorch. In Kataribe's folder,"
                ' run: pip install ".[torch]"',
                model=self.model,
            )

    def _broken(self, reason: object) -> InputError:
        return InputError("The model {model} cannot be loaded ({reason}).", model=self.model, reason=reason)

    @cached_property
    def _runtime(self) -> tuple[Any, Any, bool]:
        import onnxruntime
        from tokenizers import Tokenizer

        files = self._files()
        if files is None:
            self.prepare()
            return self._runtime
        folder, graph = files
        options = onnxruntime.SessionOptions()
        threads = os.environ.get("OMP_NUM_THREADS", "")
        options.intra_op_num_threads = int(threads) if threads.isdigit() else min(os.cpu_count() or 1, 4)
        options.add_session_config_entry("session.intra_op.allow_spinning", "0")  # Waiting costs no CPU.
        options.log_severity_level = 3
        onnxruntime.disable_telemetry_events()
        try:
            tokenizer = Tokenizer.from_file(str(folder / _TOKENIZER))
            session = onnxruntime.InferenceSession(graph, options, providers=["CPUExecutionProvider"])
            pooling = json.loads((folder / _POOLING).read_bytes()) if (folder / _POOLING).is_file() else {}
        except Exception as error:  # Both libraries raise bare Exceptions.
            raise self._broken(error) from error
        tokenizer.no_padding()
        tokenizer.enable_truncation(_LONGEST_TOKENS)
        return tokenizer, session, bool(pooling.get("pooling_mode_cls_token"))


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

    def is_ready(self, index: MotifIndex | None = None) -> bool:
        """Whether every model is here and, given an index, has read it."""
        return all(each.has_read(index.descriptions if index else ()) for each in self)

    def prepare(self, index: MotifIndex, progress: Progress = SILENT) -> list[InputError]:
        """Get each model and have it read the index. Returns what went wrong."""
        problems = []
        for encoder in self:
            try:
                encoder.prepare(progress)
                encoder.encode_each(index.descriptions, progress)
                encoder.encode_each(list(index.common_words), progress)
            except InputError as error:
                problems.append(error)
        return problems


def _batches(lengths: Sequence[int]) -> Iterator[list[int]]:
    batch: list[int] = []
    for at in sorted(range(len(lengths)), key=lengths.__getitem__):
        if batch and (len(batch) + 1) * lengths[at] > _BATCH_TOKENS:
            yield batch
            batch = []
        batch.append(at)
    if batch:
        yield batch
