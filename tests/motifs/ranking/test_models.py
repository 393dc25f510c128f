"""Getting, converting and loading encoders, and following the settings that were saved with them."""

import json
import shutil

import numpy as np
import onnxruntime
import pytest
from huggingface_hub import constants
from tokenizers import Tokenizer

from kataribe.core.errors import InputError
from kataribe.core.pretrained import encoder_files, hub
from motifs.ranking import ENGLISH_MODEL, Encoder

TEXT = "The bear fished through the ice."
POOLING, GENERAL = "1_Pooling/config.json", "config_sentence_transformers.json"
PROMPTS = {"query": "query: ", "passage": "passage: "}


def saved(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_text(json.dumps(content))
    return Encoder(folder, folder.parent / "cache")


def token_vectors(folder, text):
    tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
    tokenizer.no_padding()
    ids = np.array([tokenizer.encode(text).ids], np.int64)
    inputs = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
    return onnxruntime.InferenceSession(folder / "model.onnx").run(None, inputs)[0][0]


def cosine(first, second):
    return float(first @ second / np.linalg.norm(first) / np.linalg.norm(second))


@pytest.mark.parametrize(
    ("pooling", "pool"),
    [
        ({"pooling_mode": "cls"}, lambda states: states[0]),
        ({"pooling_mode": "lasttoken"}, lambda states: states[-1]),
        ({"pooling_mode": "weightedmean"}, lambda states: np.arange(1, len(states) + 1) @ states),
        ({"pooling_mode": ["mean", "cls"]}, lambda states: np.r_[states.mean(axis=0), states[0]]),
        ({"pooling_mode_max_tokens": True}, lambda states: states.max(axis=0)),
        ({"pooling_mode_cls_token": True, "pooling_mode_mean_tokens": False}, lambda states: states[0]),
    ],
)
def test_tokens_are_pooled_as_saved(folder, pooling, pool):
    (found,) = saved(folder, {POOLING: pooling}).encode([TEXT])
    assert cosine(found, pool(token_vectors(folder, TEXT))) > 0.9999


def test_a_tale_is_the_query_and_a_caption_the_document(folder):
    encoder = saved(folder, {GENERAL: {"prompts": PROMPTS}})
    for method, prompt in (("encode_together", "query: "), ("encode_each", "passage: "), ("encode", "")):
        (found,) = getattr(encoder, method)([TEXT])
        assert cosine(found, token_vectors(folder, prompt + TEXT).mean(axis=0)) > 0.999


def test_a_default_prompt_is_read_and_can_be_left_out_of_the_pool(folder):
    general = {"prompts": {"query": "", "document": "", "own": "a tale: "}, "default_prompt_name": "own"}
    encoder = saved(folder, {GENERAL: general, POOLING: {"pooling_mode": "mean", "include_prompt": False}})
    wanted = token_vectors(folder, f"a tale: {TEXT}")[4:].mean(axis=0)
    assert cosine(encoder.encode_each([TEXT])[0], wanted) > 0.999


def test_vectors_from_before_a_change_of_settings_are_not_used(folder):
    encoder = saved(folder, {})
    encoder.encode_each([TEXT])
    saved(folder, {POOLING: {"pooling_mode": "cls"}}).prepare()
    encoder.prepare()
    assert cosine(encoder.encode_each([TEXT])[0], token_vectors(folder, TEXT)[0]) > 0.999


@pytest.mark.parametrize(
    ("files", "reason"),
    [
        ({POOLING: {"pooling_mode": "attention"}}, "attention"),
        ({"modules.json": [{"type": "sentence_transformers.models.Dense", "path": "2_Dense"}]}, "2_Dense"),
        ({"modules.json": [{"type": "sentence_transformers.models.Pooling", "path": "1_Pooling"}]}, POOLING),
        ({GENERAL: {"prompts": PROMPTS, "default_prompt_name": "lost"}}, "lost"),
        ({"model.onnx": "not a model"}, ""),
        ({"tokenizer.json": {}}, ""),
    ],
)
def test_a_model_that_cannot_be_followed_is_refused(folder, files, reason):
    encoder = saved(folder, files)
    for _ in range(2):
        with pytest.raises(InputError, match=f"cannot be loaded .*{reason}"):
            encoder.prepare()
        assert not encoder.is_ready()


def test_a_damaged_copy_is_replaced_at_the_next_try(english, tmp_path):
    encoder = Encoder(ENGLISH_MODEL, tmp_path)
    shutil.copytree(
        english.english.files.home, encoder.files.home, ignore=shutil.ignore_patterns("*sqlite3*")
    )
    (encoder.files.home / "model.onnx").write_bytes(b"cut short")
    assert not encoder.files.has_loaded()
    with pytest.raises(InputError, match="cannot be loaded"):
        encoder.prepare()
    encoder.prepare()
    assert encoder.files.has_loaded()


@pytest.mark.parametrize(
    ("model", "commit"),
    [(ENGLISH_MODEL, hub.REVISIONS[ENGLISH_MODEL]), (ENGLISH_MODEL, "a" * 40), ("our/model", "b" * 40)],
)
def test_a_model_in_the_hubs_cache_works_offline(folder, tmp_path, monkeypatch, model, commit):
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", True)
    monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path / "hub"))
    with pytest.raises(InputError, match="could not be downloaded"):
        Encoder(model, tmp_path).prepare()
    repository = tmp_path / "hub" / f"models--{model.replace('/', '--')}"
    shutil.copytree(folder, repository / "snapshots" / commit)
    if commit not in hub.REVISIONS.values():  # A download by commit leaves no reference.
        (repository / "refs").mkdir()
        (repository / "refs" / "main").write_text(commit)
    assert Encoder(model, tmp_path).encode([TEXT]).shape == (1, 384)


@pytest.mark.parametrize("kind", ["bert", "xlm-roberta", "distilbert"])
def test_a_converted_model_agrees_with_pytorch(folder, kind):
    transformers = pytest.importorskip("transformers", reason="the torch extra is not installed")
    import torch

    torch.manual_seed(0)
    sizes = {"hidden_size": 32, "num_hidden_layers": 1, "num_attention_heads": 2, "initializer_range": 0.2}
    config = transformers.AutoConfig.for_model(kind, **sizes, intermediate_size=64)
    model = transformers.AutoModel.from_config(config).eval()
    (folder / "model.onnx").unlink()
    model.save_pretrained(folder)
    tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
    tokenizer.no_padding()
    texts = [TEXT, "A fox."]
    for text, found in zip(texts, saved(folder, {}).encode(texts), strict=True):
        wanted = model(torch.tensor([tokenizer.encode(text).ids]))[0][0].mean(axis=0).detach().numpy()
        assert cosine(found, wanted) > 0.99


def test_a_model_that_only_pytorch_can_convert_names_the_extra(folder, monkeypatch):
    (folder / "model.onnx").rename(folder / "model.safetensors")
    monkeypatch.setattr(encoder_files, "find_spec", lambda name: None)
    with pytest.raises(InputError, match=r"\[torch\]"):
        saved(folder, {"config.json": {"model_type": "mpnet"}}).prepare()
