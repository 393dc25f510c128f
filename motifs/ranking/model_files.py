"""Where an encoder's files are, and getting them. It needs no NumPy, so a page can ask what is here."""

import shutil
import subprocess
import sys
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path

from kataribe.core.errors import InputError, translatable
from kataribe.core.progress import Progress

from . import conversion, hub
from .records import content_key

CONVERTING = translatable("Converting a model")
TOKENIZER, POOLING = "tokenizer.json", "1_Pooling/config.json"
_GRAPHS = ("onnx/model_quantized.onnx", "onnx/model_quint8_avx2.onnx", "onnx/model.onnx", "model.onnx")


@dataclass(frozen=True)
class ModelFiles:
    model: str
    cache: Path

    def get(self, progress: Progress) -> None:
        from filelock import FileLock

        if not self.find():
            self.home.mkdir(parents=True, exist_ok=True)
            with FileLock(self.home / "lock"):
                if not self.find():
                    self._install(progress)

    @property
    def _folder(self) -> Path | None:
        folder = Path(self.model).expanduser()
        return folder if folder.is_dir() else None

    @property
    def home(self) -> Path:
        """Other files in a model's folder make it another model."""
        marks = [self.model]
        if folder := self._folder:
            files = [folder / name for name in (*_GRAPHS, "model.safetensors", TOKENIZER)]
            marks += [f"{file.stat().st_size} {file.stat().st_mtime_ns}" for file in files if file.is_file()]
        name = "".join(each for each in Path(self.model).name if each.isalnum() or each == "-")[:60]
        return self.cache / f"{name}-{content_key(*marks).hex()[:12]}"

    def find(self) -> tuple[Path, Path] | None:
        """The folder and the ONNX file, if they are here."""
        for folder in filter(None, (self._folder, self.home)):
            graph = next((folder / name for name in _GRAPHS if (folder / name).is_file()), None)
            if graph and (folder / TOKENIZER).is_file():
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
        small = [name for name in (TOKENIZER, POOLING) if name in names]
        weights = [graph] if graph else ["config.json", "model.safetensors"]
        self._check(names, [TOKENIZER, *weights], needs_conversion=not graph)
        folder = folder or hub.download(self.model, small + weights, progress)
        for name in small:
            (self.home / name).parent.mkdir(exist_ok=True)
            shutil.copyfile(folder / name, self.home / name)
        partial = self.home / "partial.onnx"
        if graph:
            shutil.copyfile(folder / graph, partial)
        else:
            progress(CONVERTING)
            command = [sys.executable, "-P", conversion.__file__, str(folder), str(partial)]
            run = subprocess.run(command, capture_output=True, text=True, errors="replace", check=False)
            if run.returncode:
                raise self.broken(run.stderr.strip().rpartition("\n")[2])
        partial.replace(self.home / "model.onnx")

    def _check(self, names: Collection[str], needed: Sequence[str], needs_conversion: bool) -> None:
        if missing := [name for name in needed if name not in names]:
            raise InputError("The model {model} lacks {files}.", model=self.model, files=", ".join(missing))
        if needs_conversion and not all(map(find_spec, conversion.LIBRARIES)):
            raise InputError(
                "The model {model} has no ONNX files, and converting it needs PyTorch. In Kataribe's folder,"
                ' run: pip install ".[torch]"',
                model=self.model,
            )

    def broken(self, reason: object) -> InputError:
        return InputError("The model {model} cannot be loaded ({reason}).", model=self.model, reason=reason)
