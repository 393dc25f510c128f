"""Keeps a runnable copy of a sentence encoder. It needs no NumPy, so a page can ask what is here."""

import shutil
import subprocess
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from importlib.metadata import version
from importlib.util import find_spec
from pathlib import Path

from kataribe.core.errors import InputError, translatable
from kataribe.core.hashing import content_key
from kataribe.core.jobs.progress import Progress
from kataribe.core.pretrained import bert, conversion, hub
from kataribe.core.pretrained.hub import TOKENIZER

CONVERTING = translatable("Converting a model")
SETTINGS = (
    "modules.json",
    "1_Pooling/config.json",
    "config_sentence_transformers.json",
    "sentence_bert_config.json",
)
_WEIGHTS = (hub.CONFIG, hub.WEIGHTS)
_GRAPHS = ("onnx/model_quantized.onnx", "onnx/model_quint8_avx2.onnx", "onnx/model.onnx", "model.onnx")
_FAILED = "failed"
_FILES = (TOKENIZER, *SETTINGS, *_WEIGHTS, *_GRAPHS)


@dataclass(frozen=True)
class EncoderFiles:
    model: str
    cache: Path

    def get(self, progress: Progress) -> None:
        from filelock import FileLock

        if not self.find():
            self.home.mkdir(parents=True, exist_ok=True)
            with FileLock(self.home / "lock"):
                if not self.find():
                    (self.home / _FAILED).unlink(missing_ok=True)
                    if not _runnable(hub.local_folder(self.model)):
                        self._install(progress)

    @property
    def home(self) -> Path:
        """The folder for the copy and its vectors has a new name whenever the model's own files change."""
        # The default models have no settings that matter, so their copies and vectors stay valid.
        is_default = self.model in (hub.ENGLISH_MODEL, hub.MULTILINGUAL_MODEL)
        marks = [self.model] if is_default else [self.model, *SETTINGS]
        if folder := hub.local_folder(self.model):
            files = [folder / name for name in _FILES]
            marks += [f"{file.stat().st_size} {file.stat().st_mtime_ns}" for file in files if file.is_file()]
        name = "".join(each for each in Path(self.model).name if each.isalnum() or each == "-")[:60]
        return self.cache / f"{name}-{content_key(*marks).hex()[:12]}"

    def find(self) -> tuple[Path, Path] | None:
        """Return the folder and the ONNX file, if they are here and did not fail when last tried."""
        if (self.home / _FAILED).exists():
            return None
        return _runnable(hub.local_folder(self.model)) or _runnable(self.home)

    def has_loaded(self) -> bool:
        """Say whether these files encoded a text when they were last tried, with today's libraries."""
        proof = self._proof()
        return bool(proof and proof.exists())

    def note_trial(self, loaded: bool) -> None:
        """Record how loading went. After a failure, the next `get` makes a new copy."""
        self.home.mkdir(parents=True, exist_ok=True)
        if loaded and (proof := self._proof()):
            proof.touch()
        elif not loaded:
            (self.home / _FAILED).touch()
            for proof in self.home.glob("loaded-*"):
                proof.unlink(missing_ok=True)

    def _proof(self) -> Path | None:
        if not (found := self.find()):
            return None
        sizes = [str(file.stat().st_size) for file in (found[0] / TOKENIZER, found[1])]
        return self.home / f"loaded-{content_key(*sizes, *_library_versions()).hex()[:12]}"

    def _install(self, progress: Progress) -> None:
        folder, needed = hub.fetch(self.model, _choose, progress)
        for name in (TOKENIZER, *SETTINGS):
            (self.home / name).parent.mkdir(exist_ok=True)
            (self.home / name).unlink(missing_ok=True)
            if name in needed:
                shutil.copyfile(folder / name, self.home / name)
        partial = self.home / "partial.onnx"
        if needed[-1] in _GRAPHS:
            shutil.copyfile(folder / needed[-1], partial)
        else:
            progress(CONVERTING)
            self._convert(folder, partial)
        partial.replace(self.home / "model.onnx")

    def _convert(self, folder: Path, output: Path) -> None:
        try:
            if bert.can_convert(folder):
                return bert.convert(folder, output)
        except Exception as error:  # Damaged files fail in many ways.
            raise hub.broken(self.model, repr(error)) from error
        if not all(map(find_spec, conversion.LIBRARIES)):
            raise InputError(
                "The model {model} has no ONNX files, and converting it needs PyTorch. In Kataribe's folder,"
                ' run: pip install ".[torch]"',
                model=self.model,
            )
        command = [sys.executable, "-P", conversion.__file__, str(folder), str(output)]
        run = subprocess.run(command, capture_output=True, text=True, errors="replace", check=False)
        if run.returncode:
            raise hub.broken(self.model, run.stderr.strip().rpartition("\n")[2])


def _choose(names: Sequence[str]) -> list[str]:
    """Pick the files to use, with the weights last."""
    weights = [name for name in _GRAPHS if name in names][:1] or _WEIGHTS
    return [TOKENIZER, *(name for name in SETTINGS if name in names), *weights]


def _runnable(folder: Path | None) -> tuple[Path, Path] | None:
    if folder and (folder / TOKENIZER).is_file():
        return next(((folder, folder / name) for name in _GRAPHS if (folder / name).is_file()), None)
    return None


@cache
def _library_versions() -> list[str]:
    return [version("tokenizers"), version("onnxruntime")]
