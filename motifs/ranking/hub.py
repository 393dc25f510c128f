"""Fetch a model's files from the Hugging Face hub, with progress."""

import io
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from kataribe.core.errors import InputError, translatable
from kataribe.core.progress import Progress

DOWNLOADING = translatable("Downloading a model")


def _unreachable(model: str, error: Exception) -> InputError:
    return InputError(
        "The model {model} could not be downloaded ({reason}). Connect to the internet, or download it from"
        " huggingface.co on another computer and give its folder as the model.",
        model=model,
        reason=type(error).__name__,
    )


def list_files(model: str) -> list[str]:
    from huggingface_hub import model_info

    try:
        return [each.rfilename for each in model_info(model, timeout=15).siblings or ()]
    except Exception as error:  # The client's errors have no common base, and change between its versions.
        raise _unreachable(model, error) from error


def download(model: str, files: Sequence[str], progress: Progress) -> Path:
    """The folder in the hub's own cache that now holds the files."""
    from huggingface_hub import hf_hub_download
    from tqdm import tqdm

    interruptions: list[Exception] = []

    class Bar(tqdm):  # type: ignore[misc]
        def __init__(self, *args: Any, **options: Any) -> None:
            super().__init__(
                total=options.get("total"), initial=options.get("initial", 0), file=io.StringIO()
            )

        def update(self, n: float = 1) -> None:
            self.n += n
            try:
                progress(DOWNLOADING, int(self.n) >> 20, int(self.total or 0) >> 20)
            except Exception as error:  # A cancelled job is no failed download.
                interruptions.append(error)
                raise

    progress(DOWNLOADING)
    try:
        paths = [Path(hf_hub_download(model, name, tqdm_class=Bar)) for name in files]
    except Exception as error:
        if interruptions:
            raise interruptions[0] from None
        raise _unreachable(model, error) from error
    return paths[0].parents[files[0].count("/")]
