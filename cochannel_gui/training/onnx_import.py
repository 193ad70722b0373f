"""Loads the weights of an ONNX model into a network, by the names of its parameters."""

from pathlib import Path

import onnx
import torch
from onnx.numpy_helper import to_array
from torch import Tensor, nn

from cochannel_gui.training.networks.layers import flatten_kernel
from cochannel_gui.training.networks.voice import VoiceNetwork
from cochannel_gui.training.onnx_export import PARAMETER_PREFIX, TRANSPOSED_SUFFIX
from cochannel_gui.training.quantization import dequantize_weight

_AUXILIARY_HEAD_PREFIXES = ("frame_head.voice.", "identity_head.")


def _read_initializers(path: Path) -> dict[str, Tensor]:
    return {
        initializer.name.removeprefix(PARAMETER_PREFIX): torch.tensor(to_array(initializer))
        for initializer in onnx.load(path).graph.initializer
    }


def load_onnx_weights(network: nn.Module, path: Path) -> None:
    """Invert `export_network`, up to its quantization error.

    The auxiliary heads keep their current weights if `path` lacks them.
    """
    initializers = _read_initializers(path)
    # The exporter deduplicates equal tensors, and these biases have the same gradient.
    if isinstance(network, VoiceNetwork):
        initializers.setdefault("frames.bias", initializers["gather.bias"])
    # Weights that the exporter has rearranged can lose their names, but they keep their order.
    unnamed_weights = (
        value.T if value.ndim == 2 else flatten_kernel(value)
        for name, value in initializers.items()
        if "." not in name and value.ndim > 1 and value.is_floating_point()
    )

    def read_parameter(name: str, current_value: Tensor) -> Tensor:
        transposed_name = name + TRANSPOSED_SUFFIX
        if name in initializers:
            return initializers[name]
        if transposed_name in initializers:
            return initializers[transposed_name].T
        if (weight := dequantize_weight(initializers, transposed_name)) is not None:
            return weight.T
        if name.startswith(_AUXILIARY_HEAD_PREFIXES):
            return current_value
        if current_value.ndim == 2 and (weight := next(unnamed_weights, None)) is not None:
            return weight
        raise ValueError(
            f"{path} has no value for the parameter {name}; "
            f"expected a model exported from a {type(network).__name__}"
        )

    state = network.state_dict()
    network.load_state_dict({name: read_parameter(name, value) for name, value in state.items()})
