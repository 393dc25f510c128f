"""Builds the ONNX graph of a BERT or RoBERTa model straight from its weights, without PyTorch."""

import json
from pathlib import Path
from typing import Any

from kataribe.core.pretrained.hub import CONFIG, WEIGHTS

_CONTRIBUTED = "com.microsoft"  # ONNX Runtime's own operators.


def can_convert(folder: Path) -> bool:
    config = json.loads((folder / CONFIG).read_bytes())
    return (
        config.get("model_type") in ("bert", "roberta", "xlm-roberta")
        and config.get("hidden_act") == "gelu"
        and config.get("position_embedding_type", "absolute") == "absolute"
        and not config.get("is_decoder")
        and not config.get("auto_map")  # The model brings code of its own.
    )


def convert(folder: Path, output: Path) -> None:
    """Save the encoder as an 8-bit ONNX file."""
    graph = Graph(folder, quantised=True)
    output.write_bytes(graph.serialise(graph.encoder()))


class Graph:
    """Each method adds nodes, and returns the name of their result.

    A quantised graph contains its weights. A full one is given `constants` as inputs on each run, so that
    they are never copied and ONNX's limit of two gigabytes does not apply.
    """

    def __init__(self, folder: Path, quantised: bool) -> None:
        from safetensors.numpy import load_file

        self.quantised = quantised
        self.config = json.loads((folder / CONFIG).read_bytes())
        self.weights = {
            _current_name(name): values.astype("float32", copy=False)
            for name, values in load_file(folder / WEIGHTS).items()
        }
        # RoBERTa numbers positions from after its padding id.
        first = 0 if self.config["model_type"] == "bert" else self.config["pad_token_id"] + 1
        self.positions = self.weights["embeddings.position_embeddings.weight"][first:]
        self.nodes: list[Any] = []
        self.constants: dict[str, Any] = {}

    def serialise(self, result: str, *more_inputs: str) -> bytes:
        from onnx import TensorProto, helper, numpy_helper

        declare = helper.make_tensor_value_info
        inputs = [
            declare(name, TensorProto.INT64, ["texts", "tokens"]) for name in ("input_ids", "attention_mask")
        ]
        inputs += [declare(name, TensorProto.INT64, None) for name in more_inputs]
        contained = []
        for name, values in self.constants.items():
            if self.quantised:
                contained.append(numpy_helper.from_array(values, name))
            else:
                inputs.append(declare(name, helper.np_dtype_to_tensor_dtype(values.dtype), values.shape))
        whole = helper.make_graph(
            self.nodes, "encoder", inputs, [declare(result, TensorProto.FLOAT, None)], contained
        )
        operators = [helper.make_opsetid("", 17), helper.make_opsetid(_CONTRIBUTED, 1)]
        return bytes(helper.make_model(whole, opset_imports=operators, ir_version=8).SerializeToString())

    def encoder(self) -> str:
        """The result is a vector for each token."""
        from onnx import TensorProto

        state = self._embeddings()
        mask = self._node("Cast", "attention_mask", to=TensorProto.INT32)
        for number in range(self.config["num_hidden_layers"]):
            state = self._layer(state, mask, f"encoder.layer.{number}")
        return state

    def masked_tokens(self, places: str, tokens: str) -> str:
        """The result is RoBERTa's log probability of each token at its place, a (text, position) pair."""
        state = self._dense(self._node("GatherND", self.encoder(), places), "lm_head.dense")
        state = self._normalised(self._node("Gelu", state, domain=_CONTRIBUTED), "lm_head.layer_norm")
        vocabulary = self.weights["embeddings.word_embeddings.weight"]
        logits = self._node("Gemm", state, vocabulary, self.weights["lm_head.bias"], transB=1)
        return self._node("GatherElements", self._node("LogSoftmax", logits), tokens, axis=1)

    def _node(self, operator: str, *inputs: Any, **attributes: Any) -> str:
        """An input is a node's name or an array."""
        from onnx import helper

        result = f"node{len(self.nodes)}"
        names = [each if isinstance(each, str) else f"{result}.{at}" for at, each in enumerate(inputs)]
        for name, each in zip(names, inputs, strict=True):
            if not isinstance(each, str):
                self.constants[name] = each
        self.nodes.append(helper.make_node(operator, names, [result], **attributes))
        return result

    def _embeddings(self) -> str:
        import numpy as np
        from onnx import TensorProto

        table = self.weights["embeddings.word_embeddings.weight"]
        if self.quantised:
            table, scales = _quantised(table, 127)
            words = self._node("Cast", self._node("Gather", table, "input_ids"), to=TensorProto.FLOAT)
            words = self._node("Mul", words, self._node("Gather", scales[:, None], "input_ids"))
        else:
            words = self._node("Gather", table, "input_ids")
        places = self.positions + self.weights["embeddings.token_type_embeddings.weight"][0]
        used = self._node("Slice", places, np.zeros(1, np.int64), self._node("Shape", "input_ids", start=1))
        return self._normalised(self._node("Add", words, used), "embeddings.LayerNorm")

    def _layer(self, state: str, mask: str, name: str) -> str:
        parts = [self._dense(state, f"{name}.attention.self.{part}") for part in ("query", "key", "value")]
        heads = self.config["num_attention_heads"]
        seen = self._node("MultiHeadAttention", *parts, "", mask, num_heads=heads, domain=_CONTRIBUTED)
        state = self._residual(state, seen, f"{name}.attention.output")
        inner = self._node("Gelu", self._dense(state, f"{name}.intermediate.dense"), domain=_CONTRIBUTED)
        return self._residual(state, inner, f"{name}.output")

    def _residual(self, state: str, change: str, name: str) -> str:
        total = self._node("Add", state, self._dense(change, f"{name}.dense"))
        return self._normalised(total, f"{name}.LayerNorm")

    def _dense(self, state: str, name: str) -> str:
        table, bias = self.weights[f"{name}.weight"], self.weights[f"{name}.bias"]
        if not self.quantised:
            return self._node(
                "Add", self._node("FusedMatMul", state, table, transB=1, domain=_CONTRIBUTED), bias
            )
        # Seven bits a weight cannot overflow on processors without VNNI instructions.
        table, scales = _quantised(table, 63)
        return self._node("DynamicQuantizeMatMul", state, table.T, scales, "", bias, domain=_CONTRIBUTED)

    def _normalised(self, state: str, name: str) -> str:
        weights = [self.weights[f"{name}.{part}"] for part in ("weight", "bias")]
        return self._node("LayerNormalization", state, *weights, epsilon=float(self.config["layer_norm_eps"]))


def _current_name(name: str) -> str:
    name = name.removeprefix("bert.").removeprefix("roberta.")
    return name.replace("LayerNorm.gamma", "LayerNorm.weight").replace("LayerNorm.beta", "LayerNorm.bias")


def _quantised(rows: Any, peak: int) -> tuple[Any, Any]:
    """Round each row to whole numbers up to `peak`, and give the scales that restore the rows."""
    scales = abs(rows).max(axis=1).clip(min=1e-12) / peak
    return (rows / scales[:, None]).round().astype("int8"), scales
