"""Convert a model that has no ONNX files and is no BERT. Only this step of ranking needs PyTorch.

Run as a script, `conversion.py FOLDER OUTPUT`, so that PyTorch's memory is given back afterwards.
"""

import sys
import tempfile
from pathlib import Path

LIBRARIES = ("torch", "transformers", "onnxscript")


def convert(folder: Path, output: Path) -> None:
    import onnx
    import torch
    from onnxruntime.quantization import QuantType, quantize_dynamic
    from transformers import AutoModel

    model = AutoModel.from_pretrained(folder, attn_implementation="eager").eval()
    sample = {name: torch.ones(2, 8, dtype=torch.long) for name in ("input_ids", "attention_mask")}
    free = {0: torch.export.Dim.DYNAMIC, 1: torch.export.Dim.DYNAMIC}
    with tempfile.TemporaryDirectory(dir=output.parent) as scratch:
        full, small = Path(scratch, "full.onnx"), Path(scratch, "small.onnx")
        torch.onnx.export(model, (), full, kwargs=sample, dynamic_shapes=dict.fromkeys(sample, free))
        graph = onnx.load(full)
        del graph.graph.value_info[:]  # The exporter's shape notes go stale when the quantiser transposes.
        # Seven bits a weight cannot overflow on processors without VNNI instructions.
        quantize_dynamic(graph, small, weight_type=QuantType.QInt8, per_channel=True, reduce_range=True)
        small.replace(output)


if __name__ == "__main__":
    convert(Path(sys.argv[1]), Path(sys.argv[2]))
