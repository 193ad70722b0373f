"""Writes a network as ONNX, without the heads that only training uses."""

from ast import literal_eval
from pathlib import Path
from typing import Any

import onnx
import torch
from torch import Tensor, nn

from cochannel_gui.tandem.embedding_inputs import (
    FRAME_INPUT_COUNT,
    FREQUENCY_BIN_COUNT,
    MAX_CHUNK_FRAMES,
    PAIR_INPUT_COUNT,
    UNIT_INPUT_COUNT,
)
from cochannel_gui.tandem.features import PITCH_BIN_COUNT, PITCH_INPUT_COUNT
from cochannel_gui.tandem.separator import FRAMES_PER_STEP
from cochannel_gui.tandem.transform import BIN_COUNT
from cochannel_gui.training.networks.pitch import PitchNetwork
from cochannel_gui.training.networks.separator import SeparatorNetwork
from cochannel_gui.training.networks.voice import VoiceNetwork
from cochannel_gui.training.quantization import save_quantized_model

# Parts of the names of the exported initializers.
PARAMETER_PREFIX = "network."
TRANSPOSED_SUFFIX = ".transposed"

type _ExampleInputs = dict[str, tuple[Tensor, dict[int, Any]]]


class _ExportWrapper(nn.Module):
    """A network with the inputs and outputs of inference, which have no batch axis.

    Do not rename the parameters of `forward`: they name the ONNX inputs, which inference feeds by
    name. The attribute `network` determines PARAMETER_PREFIX.
    """

    output_names: tuple[str, ...]
    opset_version = 18

    def __init__(self, network: nn.Module) -> None:
        super().__init__()
        self.network = network

    def create_example_inputs(self) -> _ExampleInputs:
        """Return an example tensor and its dynamic axes for each parameter of `forward`."""
        raise NotImplementedError


class _PitchWrapper(_ExportWrapper):
    output_names = ("salience",)

    def create_example_inputs(self) -> _ExampleInputs:
        return {"inputs": (torch.zeros(50, PITCH_BIN_COUNT, PITCH_INPUT_COUNT), {0: "frames"})}

    def forward(self, inputs: Tensor) -> Tensor:
        return self.network(inputs[None])[0].sigmoid()


class _VoiceWrapper(_ExportWrapper):
    output_names = ("voices",)

    def create_example_inputs(self) -> _ExampleInputs:
        return {
            "units": (torch.zeros(50, FREQUENCY_BIN_COUNT, UNIT_INPUT_COUNT), {0: "rows"}),
            "frames": (torch.zeros(50, FRAME_INPUT_COUNT), {0: "rows"}),
            "members": (torch.zeros(9, MAX_CHUNK_FRAMES).long(), {0: "pieces"}),
            "pairs": (torch.zeros(9, 9, PAIR_INPUT_COUNT), {0: "pieces", 1: "pieces"}),
        }

    def forward(self, units: Tensor, frames: Tensor, members: Tensor, pairs: Tensor) -> Tensor:
        embeddings, _ = self.network(units, frames, members[None], pairs[None])
        return embeddings[0]


class _SeparatorWrapper(_ExportWrapper):
    output_names = ("spectra", "pitch_logits")
    opset_version = 23  # the first with an Attention operator

    def create_example_inputs(self) -> _ExampleInputs:
        frame_axis = FRAMES_PER_STEP * torch.export.Dim("steps", min=3)
        return {
            "spectrum": (torch.zeros(100, BIN_COUNT, 2), {0: frame_axis}),
            "guide": (torch.zeros(2, 100), {1: frame_axis}),
        }

    def forward(self, spectrum: Tensor, guide: Tensor) -> tuple[Tensor, Tensor]:
        output = self.network(spectrum[None], guide[None])
        return output.spectra[0], output.pitch_logits[0]


def _convert_to_onnx(wrapper: _ExportWrapper) -> onnx.ModelProto:
    """Return the float32 model, with the weights of linear layers named after their parameters."""
    inputs = wrapper.create_example_inputs()
    with torch.compiler.set_stance("force_eager"):
        program = torch.onnx.export(
            wrapper.cpu().eval(),
            kwargs={name: example for name, (example, _) in inputs.items()},
            dynamic_shapes={name: axes for name, (_, axes) in inputs.items()},
            output_names=wrapper.output_names,
            opset_version=wrapper.opset_version,
            verbose=False,
        )
    graph = program.model.graph
    # The exporter transposes the matrices of linear layers, which drops their names.
    for node in graph:
        if node.op_type == "MatMul" and node.inputs[1].is_initializer():
            scope = literal_eval(node.metadata_props["pkg.torch.onnx.name_scopes"])[-2]
            node.inputs[1].name = f"{scope}.weight{TRANSPOSED_SUFFIX}"
    # It also records each node's source path, which must not be published.
    for item in (program.model, graph, *graph, *graph.inputs, *graph.outputs):
        item.metadata_props.clear()
    model = program.model_proto
    del model.graph.value_info[:]
    for initializer in model.graph.initializer:
        del initializer.metadata_props[:]
    return model


def export_network(network: nn.Module, path: Path) -> None:
    """Write `network` to `path`. This moves it to the CPU and leaves it in evaluation mode."""
    # Only the separator is quantized: amplified rounding would make contours differ by machine.
    match network:
        case PitchNetwork():
            onnx.save(_convert_to_onnx(_PitchWrapper(network)), path)
        case VoiceNetwork():
            onnx.save(_convert_to_onnx(_VoiceWrapper(network)), path)
        case SeparatorNetwork():
            model = _convert_to_onnx(_SeparatorWrapper(network))
            save_quantized_model(model, path, f"{PARAMETER_PREFIX}layers.")
        case _:
            raise TypeError(
                "network must be a PitchNetwork, VoiceNetwork or SeparatorNetwork, "
                f"got {type(network).__name__}"
            )
