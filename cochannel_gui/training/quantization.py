"""Converts the weights of the separator's transformer layers to 8-bit integers, and back."""

from pathlib import Path

import onnx
from onnxruntime.quantization import QuantType, quantize_dynamic
from torch import Tensor

# quantize_dynamic appends these to the name of each initializer that it converts.
_QUANTIZED_SUFFIX = "_quantized"
_SCALE_SUFFIX = "_scale"


def save_quantized_model(model: onnx.ModelProto, path: Path, weight_prefix: str) -> None:
    """Save `model`, with 8-bit matrix products for the weights named `weight_prefix`*."""
    node_names = [
        node.name
        for node in model.graph.node
        if node.op_type == "MatMul" and node.input[1].startswith(weight_prefix)
    ]
    quantize_dynamic(
        model,
        path,
        op_types_to_quantize=["MatMul"],
        nodes_to_quantize=node_names,
        weight_type=QuantType.QInt8,
        per_channel=True,
        reduce_range=True,  # 8-bit weights overflow on processors without VNNI
    )


def dequantize_weight(initializers: dict[str, Tensor], name: str) -> Tensor | None:
    """Return the weight `name` as float32, or None if `initializers` has no quantized form."""
    if name + _QUANTIZED_SUFFIX not in initializers:
        return None
    return initializers[name + _QUANTIZED_SUFFIX] * initializers[name + _SCALE_SUFFIX]
