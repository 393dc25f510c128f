"""The store of pretrained models."""

import threading
from types import SimpleNamespace

import pytest

from annotation.anaphora import LanguageModel
from kataribe.core.errors import InputError
from kataribe.core.pretrained import hub


def test_a_folder_gives_the_chosen_files_and_names_those_that_it_lacks(tmp_path):
    (tmp_path / "onnx").mkdir()
    (tmp_path / "onnx" / "model.onnx").touch()
    assert hub.fetch(str(tmp_path), list) == (tmp_path, ["onnx/model.onnx"])
    with pytest.raises(InputError, match=r"lacks tokenizer\.json"):
        hub.fetch(str(tmp_path), lambda names: [*names, hub.TOKENIZER])


def test_a_download_that_hangs_can_be_cancelled(monkeypatch):
    asked, released = threading.Event(), threading.Event()

    def hang(*arguments, **options):
        asked.set()
        released.wait()

    def cancel(step, done=0, total=0):
        if asked.is_set():
            raise KeyboardInterrupt

    files = [SimpleNamespace(rfilename=name) for name in (hub.CONFIG, hub.TOKENIZER, hub.WEIGHTS)]
    monkeypatch.setattr("huggingface_hub.model_info", lambda *_, **__: SimpleNamespace(siblings=files))
    monkeypatch.setattr("huggingface_hub.hf_hub_download", hang)
    try:
        with pytest.raises(KeyboardInterrupt):
            LanguageModel(progress=cancel)
    finally:
        released.set()
