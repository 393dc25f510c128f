"""Write a BERT or RoBERTa encoder as an 8-bit ONNX graph, straight from its weights and without PyTorch."""

import json
from pathlib import Path
from typing import Any

_CONTRIBUTED = "com.microsoft"  # ONNX Runtime's own operators.


def can_convert(folder: Path) -> bool:
    config = json.loads((folder / "config.json").read_bytes())
    return (
        config.get("model_type") in ("bert", "roberta", "xlm-roberta")
        and config.get("hidden_act") == "gelu"
        and config.get("position_embedding_type", "absolute") == "absolute"
        and not config.get("is_decoder")
        and not config.get("auto_map")  # The model brings code of its own.
    )


def convert(folder: Path, output: Path) -> None:
    from onnx import TensorProto, helper, save_model

    graph = _Graph(folder)
    state = graph.embeddings()
    mask = graph.node("Cast", "attention_mask", to=TensorProto.INT32)
    for number in range(graph.config["num_hidden_layers"]):
        state = graph.layer(state, mask, f"encoder.layer.{number}")
    inputs = [
        helper.make_tensor_value_info(name, TensorProto.INT64, ["texts", "tokens"])
        for name in ("input_ids", "attention_mask")
    ]
    outputs = [helper.make_tensor_value_info(state, TensorProto.FLOAT, None)]
    whole = helper.make_graph(graph.nodes, "encoder", inputs, outputs, graph.constants)
    operators = [helper.make_opsetid("", 17), helper.make_opsetid(_CONTRIBUTED, 1)]
    save_model(helper.make_model(whole, opset_imports=operators, ir_version=8), output)


class _Graph:
    """Each method adds nodes, and returns the name of their result."""

    def __init__(self, folder: Path) -> None:
        from safetensors.numpy import load_file

        self.config = json.loads((folder / "config.json").read_bytes())
        self.weights = {
            _current_name(name): values.astype("float32", copy=False)
            for name, values in load_file(folder / "model.safetensors").items()
        }
        self.nodes: list[Any] = []
        self.constants: list[Any] = []

    def node(self, operator: str, *inputs: Any, **attributes: Any) -> str:
        """An input is a node's name or an array."""
        from onnx import helper, numpy_helper

        result = f"node{len(self.nodes)}"
        names = [each if isinstance(each, str) else f"{result}.{at}" for at, each in enumerate(inputs)]
        for name, each in zip(names, inputs, strict=True):
            if not isinstance(each, str):
                self.constants.append(numpy_helper.from_array(each, name))
        self.nodes.append(helper.make_node(operator, names, [result], **attributes))
        return result

    def embeddings(self) -> str:
        import numpy as np
        from onnx import TensorProto

        table, scales = _quantised(self.weights["embeddings.word_embeddings.weight"], 127)
        words = self.node("Cast", self.node("Gather", table, "input_ids"), to=TensorProto.FLOAT)
        words = self.node("Mul", words, self.node("Gather", scales[:, None], "input_ids"))
        # RoBERTa numbers positions from after its padding id.
        first = 0 if self.config["model_type"] == "bert" else self.config["pad_token_id"] + 1
        places = self.weights["embeddings.position_embeddings.weight"][first:]
        places = places + self.weights["embeddings.token_type_embeddings.weight"][0]
        used = self.node("Slice", places, np.zeros(1, np.int64), self.node("Shape", "input_ids", start=1))
        return self._normalised_sum(words, used, "embeddings")

    def layer(self, state: str, mask: str, name: str) -> str:
        parts = [self._dense(state, f"{name}.attention.self.{part}") for part in ("query", "key", "value")]
        heads = self.config["num_attention_heads"]
        seen = self.node("MultiHeadAttention", *parts, "", mask, num_heads=heads, domain=_CONTRIBUTED)
        seen = self._dense(seen, f"{name}.attention.output.dense")
        state = self._normalised_sum(state, seen, f"{name}.attention.output")
        inner = self.node("Gelu", self._dense(state, f"{name}.intermediate.dense"), domain=_CONTRIBUTED)
        return self._normalised_sum(state, self._dense(inner, f"{name}.output.dense"), f"{name}.output")

    def _dense(self, state: str, name: str) -> str:
        # Seven bits a weight cannot overflow on processors without VNNI instructions.
        table, scales = _quantised(self.weights[f"{name}.weight"], 63)
        bias = self.weights[f"{name}.bias"]
        return self.node("DynamicQuantizeMatMul", state, table.T, scales, "", bias, domain=_CONTRIBUTED)

    def _normalised_sum(self, first: str, second: str, name: str) -> str:
        weights = [self.weights[f"{name}.LayerNorm.{part}"] for part in ("weight", "bias")]
        total = self.node("Add", first, second)
        return self.node("LayerNormalization", total, *weights, epsilon=float(self.config["layer_norm_eps"]))


def _current_name(name: str) -> str:
    name = name.removeprefix("bert.").removeprefix("roberta.")
    return name.replace("LayerNorm.gamma", "LayerNorm.weight").replace("LayerNorm.beta", "LayerNorm.bias")


def _quantised(rows: Any, peak: int) -> tuple[Any, Any]:
    """Round each row to whole numbers up to `peak`, and give the scales that restore the rows."""
    scales = abs(rows).max(axis=1).clip(min=1e-12) / peak
    return (rows / scales[:, None]).round().astype("int8"), scales
