import json

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from annotation.anaphora import Dictionary, LanguageModel, Problem, Resolver, explain, read_problems
from annotation.anaphora.resolving import cues, evaluation, mentions, paper
from kataribe.core.errors import InputError
from kataribe.core.sources import Source
from tests.annotation.anaphora.samples import TWINS, entry, jwsc

pytestmark = pytest.mark.usefixtures("ginza")

PROBLEMS = [Problem(*row[:3]) for row in TWINS]
ANSWERS = [0, 1] * 12
PAIR = ("太郎", "次郎")


def reading(text, pronoun="彼", candidates=PAIR, **more):
    return mentions.read([Problem(text, pronoun, candidates, **more)])[0]


@pytest.mark.parametrize(
    ("marked", "pronoun", "candidates"),
    [
        ("<太郎>は彼の<兄>を見た。彼女も<彼>を見た。", "彼", ("太郎", "兄")),
        ("<犬の親>は<犬>を見た。それでも<それ>は吠えた。", "それ", ("犬", "犬の親")),
        ("<太郎>は<次郎>を見た。母が<彼を>呼んだ。", "彼を", PAIR),
    ],
)
def test_each_mention_is_found_at_the_right_occurrence(marked, pronoun, candidates):
    text = marked.replace("<", "").replace(">", "")
    for mention in sorted(reading(text, pronoun, candidates).mentions, key=lambda m: -m.start):
        text = f"{text[: mention.start]}<{text[mention.start : mention.end]}>{text[mention.end :]}"
    assert text == marked


def test_an_offset_chooses_the_occurrence():
    text = "太郎は次郎を見た。彼は彼を呼んだ。"
    assert reading(text).pronoun.case == "ga"
    assert reading(text, starts=(11, None, None)).pronoun.case == "wo"


@pytest.mark.parametrize(
    ("rest", "link", "sign"),
    [
        ("。だから彼は喜んだ。", "so", -1),
        ("。だから彼は喜ばなかった。", "so", 1),
        ("。しかし彼は喜んだ。", "but", 1),
        ("が、彼は喜ばなかった。", "but", -1),
        ("。彼が喜んだからだ。", "because", -1),
    ],
)
def test_effects_are_compared_under_the_connective_and_negation(rest, link, sign):
    rows = [
        entry("褒める", {"ga": "母", "wo": "娘"}, "wo", "joy", 1),
        entry("喜ぶ", {"ga": "娘"}, "ga", "joy", 1),
    ]
    evidence = cues.gather(reading(f"太郎は次郎を褒めた{rest}"), Dictionary(rows))
    assert (evidence.connective, evidence.cues["effects"]) == (link, sign)


def test_an_answer_shows_its_changes_and_reasons(starter):
    (found,) = Resolver(starter).resolve([Problem("太郎は次郎を殴った。だから彼は泣いた。", "彼", PAIR)])
    shown = explain(found, starter)
    assert shown["antecedent"] == "次郎"
    assert {"feature": "pain", "change": "increase", "probability": 1, "unsure": False} in shown[
        "candidates"
    ][1]["changes"]
    assert shown["pronoun"]["source"] == "model-labelled"
    assert sum(reason["weight"] for reason in shown["reasons"]) == pytest.approx(shown["margin"], abs=0.03)


@pytest.mark.parametrize("method", ["default", "untrained", "fc", "w2v", "both"])
def test_an_answer_does_not_depend_on_the_other_problems(starter, method):
    resolver = Resolver(starter, method).fit(PROBLEMS, ANSWERS)
    together = [found.antecedent for found in resolver.resolve(PROBLEMS[:6])]
    assert [resolver.resolve([problem])[0].antecedent for problem in PROBLEMS[:6]] == together


def test_the_default_ignores_the_order_of_the_candidates(starter):
    resolver = Resolver(starter).fit(PROBLEMS, ANSWERS)
    turned = [Problem(p.text, p.pronoun, p.candidates[::-1]) for p in PROBLEMS]
    assert [r.antecedent for r in resolver.resolve(turned)] == [
        r.antecedent for r in resolver.resolve(PROBLEMS)
    ]


def test_the_svm_is_the_degree_two_one_and_learns_an_interaction():
    from sklearn.svm import SVC

    signs = np.random.default_rng(0).choice([-1.0, 1.0], size=(60, 2))
    described = [np.array([[a, b], [a, -b]]) for a, b in signs]
    answers = [int(a != b) for a, b in signs]
    margins = np.array(paper.PairSVM().fit(described, answers).margins(described))
    rows, labels = np.concatenate(described), [at == answer for answer in answers for at in (0, 1)]
    scores = SVC(kernel="poly", degree=2, coef0=1).fit(rows, labels).decision_function(rows)
    assert margins == pytest.approx(scores[::2] - scores[1::2], abs=1e-2)
    assert list(margins < 0) == answers


def test_the_papers_vector_has_its_parts(starter):
    found, size = reading("太郎は次郎を褒めた。彼が勝ったからだ。"), 3 * len(starter.features)
    fc, w2v, both = (paper.describe(found, starter, condition) for condition in paper.CONDITIONS)
    assert (fc.shape, w2v.shape) == ((2, (3 + 9 + 6 + 2 + 1) * size), (2, (3 + 3 + 2 + 2 + 1) * 300))
    assert (both == np.hstack([fc, w2v])).all()
    assert (fc[1, -size:] == fc[1, 2 * size : 3 * size]).all() and fc[1, -size:].any()


def test_folds_never_part_a_group():
    groups = np.repeat(np.arange(30), 2)
    folds = evaluation.folds(groups)
    assert len(folds) == 10 and sorted(np.concatenate([test for _, test in folds])) == list(range(60))
    assert not any(set(groups[train]) & set(groups[test]) for train, test in folds)


def test_the_interval_draws_whole_groups():
    groups = np.repeat(np.arange(50), 2)
    assert evaluation.interval(np.tile([1, 0], 50), groups) == {"value": 0.5, "low": 0.5, "high": 0.5}
    assert evaluation.interval(np.tile([1, 1, 0, 0], 25), groups)["high"] == pytest.approx(0.64, abs=0.021)


def test_evaluation_shows_what_training_learns(starter):
    given = read_problems(Source.from_bytes("p.txt", jwsc(TWINS * 5).encode()), answers=True)
    figures = evaluation.evaluate(given, starter, ["default", "untrained"]).figures
    trained, untrained = (row["all"] for row in figures["methods"])
    assert (trained["accuracy"]["value"], trained["both_twins"]) == (1, 1)
    assert untrained["accuracy"]["value"] < 0.5
    assert figures["covered"] == figures["with_roles"] == 120


PIECES = "太郎 次郎 彼 ら の は が を より 見た 。 、 しかし からだ ない 「".split()


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.lists(st.sampled_from([*PIECES, " ", "\n"]), max_size=10).map("".join))
def test_any_problem_gets_one_of_its_candidates(starter, text):
    (found,) = Resolver(starter).resolve([Problem(text + "あ", "彼", PAIR)])
    assert explain(found, starter)["antecedent"] in PAIR
    assert np.isfinite(paper.describe(found.reading, starter, "both")).all()


@pytest.fixture
def tiny_model(tmp_path):
    """Random weights, and a bias for the letter 次."""
    save_file = pytest.importorskip("safetensors.numpy", reason="the ginza extra is not installed").save_file
    from tokenizers import Tokenizer, models

    tokenizer = Tokenizer(models.BPE({"?": 0, "太": 1, "次": 2, "郎": 3}, [], unk_token="?"))
    tokenizer.add_special_tokens(["<mask>"])
    tokenizer.save(str(tmp_path / "tokenizer.json"))
    config = {"num_hidden_layers": 1, "num_attention_heads": 2, "layer_norm_eps": 1e-5}
    (tmp_path / "config.json").write_text(json.dumps({**config, "model_type": "roberta", "pad_token_id": 1}))
    layer = "roberta.encoder.layer.0."
    shapes = {f"roberta.embeddings.{name}_embeddings": (40, 8) for name in ("word", "position", "token_type")}
    dense = "attention.self.query attention.self.key attention.self.value attention.output.dense"
    shapes |= {layer + name: (8, 8) for name in [*dense.split(), "intermediate.dense", "output.dense"]}
    shapes |= {layer + name: (8,) for name in ("attention.output.LayerNorm", "output.LayerNorm")}
    shapes |= {"roberta.embeddings.LayerNorm": (8,), "lm_head.layer_norm": (8,), "lm_head.dense": (8, 8)}
    random = np.random.default_rng(0)
    weights = {f"{name}.weight": random.normal(0, 0.3, shape) for name, shape in shapes.items()}
    weights |= {f"{name}.bias": np.zeros(8) for name in shapes}
    save_file({**weights, "lm_head.bias": 20.0 * (np.arange(40) == 2)}, tmp_path / "model.safetensors")
    return str(tmp_path)


def test_a_language_model_adds_a_cue_for_each_problem_alone(starter, tiny_model):
    long = Problem("太郎は次郎を見た。彼は" + "とても" * 20 + "喜んだ。", "彼", PAIR)
    readings = mentions.read([*PROBLEMS[:3], long])
    leads = LanguageModel(tiny_model).leads(readings)
    assert leads[0] == pytest.approx(-10, abs=1) and leads[3] == 0
    assert LanguageModel(tiny_model).leads(readings[1:2]) == pytest.approx(leads[1:2], abs=1e-4)
    (found,) = Resolver(starter, language_model=LanguageModel(tiny_model)).resolve(PROBLEMS[:1])
    assert (found.antecedent, found.reasons["language_model"]) == ("次郎", 0.4)


def test_a_folder_without_a_model_is_refused(tmp_path):
    with pytest.raises(InputError, match="lacks config"):
        LanguageModel(str(tmp_path))
