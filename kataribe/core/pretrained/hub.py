"""Finds a model's files: in a folder, on the Hugging Face hub, or offline in the hub's cache."""

import io
import threading
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from kataribe.core.errors import InputError, translatable
from kataribe.core.jobs.progress import SILENT, Progress
from kataribe.core.jobs.waiting import wait_for

# all-mpnet-base-v2 ranks motifs a little better, but embeds seven times more slowly.
ENGLISH_MODEL = "Xenova/all-MiniLM-L6-v2"
MULTILINGUAL_MODEL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
MASKED_MODEL = "FacebookAI/xlm-roberta-base"
REVISIONS = {
    ENGLISH_MODEL: "751bff37182d3f1213fa05d7196b954e230abad9",
    MULTILINGUAL_MODEL: "e8f8c211226b894fcb81acc59f3b34ba3efd5f42",
    MASKED_MODEL: "e73636d4f797dec63c3081bb6ed5c7b0bb3f2089",
}
TOKENIZER, CONFIG, WEIGHTS = "tokenizer.json", "config.json", "model.safetensors"
_DOWNLOADING = translatable("Downloading a model")

# It is given the names of a model's files, and returns those that are needed.
Chooser = Callable[[Sequence[str]], Sequence[str]]


def fetch(model: str, choose: Chooser, progress: Progress = SILENT) -> tuple[Path, Sequence[str]]:
    """Return a folder that holds the chosen files, and their names. `progress` can cancel a download."""
    folder = local_folder(model)
    offered: Sequence[str] = []
    if not folder:
        if Path(model).expanduser().is_absolute() or model.startswith("."):
            raise InputError("The model's folder {model} does not exist.", model=model)
        folder, offered = wait_for(partial(_look_up, model), partial(progress, _DOWNLOADING))
    if folder:
        offered = [file.relative_to(folder).as_posix() for file in folder.rglob("*") if file.is_file()]
    needed = choose(offered)
    if missing := [name for name in needed if name not in offered]:
        raise InputError("The model {model} lacks {files}.", model=model, files=", ".join(missing))
    return folder or _download(model, needed, progress), needed


def local_folder(model: str) -> Path | None:
    folder = Path(model).expanduser()
    return folder if folder.is_dir() else None


def broken(model: str, reason: object) -> InputError:
    return InputError("The model {model} cannot be loaded ({reason}).", model=model, reason=reason)


def _look_up(model: str) -> tuple[Path | None, list[str]]:
    """Return the names of the files on the hub or, if it does not answer, the folder in its cache."""
    from huggingface_hub import model_info

    try:
        found = model_info(model, revision=REVISIONS.get(model), timeout=15)
    except Exception as error:  # The client's errors have no common base.
        if folder := _cached(model, REVISIONS.get(model)) or _cached(model, None):
            return folder, []
        raise _unreachable(model, error) from error
    return None, [each.rfilename for each in found.siblings or ()]


def _cached(model: str, revision: str | None) -> Path | None:
    from huggingface_hub import try_to_load_from_cache

    try:
        found = [try_to_load_from_cache(model, name, revision=revision) for name in (TOKENIZER, CONFIG)]
    except ValueError:  # The hub would not allow the model's name.
        return None
    return next((Path(file).parent for file in found if isinstance(file, str)), None)


def _download(model: str, files: Sequence[str], progress: Progress) -> Path:
    from huggingface_hub import hf_hub_download
    from tqdm import tqdm

    megabytes, abandoned = [0, 0], threading.Event()

    class Bar(tqdm):  # type: ignore[misc]
        def __init__(self, *args: Any, **options: Any) -> None:
            super().__init__(
                total=options.get("total"), initial=options.get("initial", 0), file=io.StringIO()
            )

        def update(self, n: float = 1) -> None:
            self.n += n
            megabytes[:] = int(self.n) >> 20, int(self.total or 0) >> 20
            if abandoned.is_set():
                raise InterruptedError

    def download_all() -> list[str]:
        try:
            return [hf_hub_download(model, f, revision=REVISIONS.get(model), tqdm_class=Bar) for f in files]
        except Exception as error:
            raise _unreachable(model, error) from error

    try:
        paths = wait_for(download_all, lambda: progress(_DOWNLOADING, *megabytes))
    finally:
        abandoned.set()
    return Path(paths[0]).parents[files[0].count("/")]


def _unreachable(model: str, error: Exception) -> InputError:
    return InputError(
        "The model {model} could not be downloaded ({reason}). Connect to the internet, or download it"
        " from huggingface.co on another computer and give its folder as the model.",
        model=model,
        reason=type(error).__name__,
    )
