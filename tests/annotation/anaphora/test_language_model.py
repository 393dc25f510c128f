"""The default language model itself, which is a download of a gigabyte."""

import pytest

from annotation.anaphora import LanguageModel, Problem
from annotation.anaphora.resolving import language_model, mentions
from tests.annotation.anaphora.samples import jwsc
from tests.motifs.ranking.samples import require_hub

BEFORE, AFTER, CANDIDATES = "犬が魚を見つけた。", "は水の中を泳いでいた。", ("犬", "魚")


@pytest.fixture(autouse=True)
def _needs_the_model(ginza):
    require_hub()


def test_the_default_model_scores_candidates_as_pytorch_does():
    transformers = pytest.importorskip("transformers", reason="the torch extra is not installed")
    name = language_model.DEFAULT
    tokenizer = transformers.AutoTokenizer.from_pretrained(name)
    reference = transformers.AutoModelForMaskedLM.from_pretrained(name)

    def chance(word):
        encoded = tokenizer(BEFORE + word + AFTER, return_tensors="pt")
        at, ids = encoded.char_to_token(len(BEFORE)), encoded["input_ids"]
        wanted, ids[0, at] = int(ids[0, at]), tokenizer.mask_token_id
        return reference(ids).logits[0, at].log_softmax(0)[wanted].item()

    (lead,) = LanguageModel().leads(mentions.read([Problem(f"{BEFORE}それ{AFTER}", "それ", CANDIDATES)]))
    assert lead == pytest.approx(chance("犬") - chance("魚"), abs=0.01)


def test_the_command_asks_the_default_model(app):
    problems = app.file(jwsc([(f"{BEFORE}それ{AFTER}", "それ", CANDIDATES, "")], answers=False), ".txt")
    (row,) = app.table("resolve_anaphora", problems, "--language-model")
    assert row["antecedent"] == "魚"
    assert "language_model +" in row["reasons"]
