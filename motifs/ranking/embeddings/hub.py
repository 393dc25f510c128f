"""Fetch a model's files from the Hugging Face hub, or find them in the hub's cache on this machine."""

import io
import threading
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Any

from kataribe.core.errors import InputError, translatable
from kataribe.core.jobs.progress import Progress
from motifs.ranking.records import ENGLISH_MODEL, MULTILINGUAL_MODEL
from motifs.ranking.waiting import wait_for

DOWNLOADING = translatable("Downloading a model")
REVISIONS = {
    ENGLISH_MODEL: "751bff37182d3f1213fa05d7196b954e230abad9",
    MULTILINGUAL_MODEL: "e8f8c211226b894fcb81acc59f3b34ba3efd5f42",
}


class Repository:
    """One revision of a model. `names` are those of the `wanted` files that can be had."""

    def __init__(self, model: str, wanted: Sequence[str], progress: Progress) -> None:
        self.model, self.progress = model, progress
        self.revision, self.names = wait_for(partial(self._look, wanted), partial(progress, DOWNLOADING))

    def download(self, files: Sequence[str]) -> Path:
        """Return the folder in the hub's cache that now holds the files."""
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

        def fetch() -> list[str]:
            try:
                return [hf_hub_download(self.model, f, revision=self.revision, tqdm_class=Bar) for f in files]
            except Exception as error:
                raise self._unreachable(error) from error

        try:
            paths = wait_for(fetch, lambda: self.progress(DOWNLOADING, *megabytes))
        finally:
            abandoned.set()
        return Path(paths[0]).parents[files[0].count("/")]

    def _look(self, wanted: Sequence[str]) -> tuple[str | None, list[str]]:
        from huggingface_hub import model_info

        pinned = REVISIONS.get(self.model)
        try:
            found = model_info(self.model, revision=pinned, timeout=15)
        except Exception as error:  # The client's errors have no common base.
            for revision in (pinned, None):
                if names := [name for name in wanted if self._is_cached(name, revision)]:
                    return revision, names
            raise self._unreachable(error) from error
        return pinned, [each.rfilename for each in found.siblings or () if each.rfilename in wanted]

    def _is_cached(self, name: str, revision: str | None) -> bool:
        from huggingface_hub import try_to_load_from_cache

        try:
            return isinstance(try_to_load_from_cache(self.model, name, revision=revision), str)
        except ValueError:  # The hub would not allow the model's name.
            return False

    def _unreachable(self, error: Exception) -> InputError:
        return InputError(
            "The model {model} could not be downloaded ({reason}). Connect to the internet, or download it"
            " from huggingface.co on another computer and give its folder as the model.",
            model=self.model,
            reason=type(error).__name__,
        )
