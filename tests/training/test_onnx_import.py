"""Loading ONNX weights into networks."""

import pytest

pytest.importorskip("torch")

import torch

from cochannel_gui.training.__main__ import TASKS
from cochannel_gui.training.networks.separator import SeparatorNetwork
from cochannel_gui.training.onnx_import import load_onnx_weights
from cochannel_gui.utils.inference import MODEL_DIRECTORY

AUXILIARY_HEAD_PREFIXES = ("frame_head.voice.", "identity_head.")


@pytest.mark.parametrize("task_name", TASKS)
def test_load_onnx_weights_sets_every_parameter_from_bundled_model(task_name):
    """Fails if an attribute that holds a parameter or a submodule is renamed."""
    network = TASKS[task_name].create_network(2)
    for parameter in network.parameters():
        parameter.data.fill_(torch.nan)
    load_onnx_weights(network, MODEL_DIRECTORY / f"{task_name}.onnx")
    unset_names = [name for name, values in network.named_parameters() if values.isnan().any()]
    assert [name for name in unset_names if not name.startswith(AUXILIARY_HEAD_PREFIXES)] == []


def test_load_onnx_weights_rejects_model_of_other_network():
    with pytest.raises(ValueError, match=r"no value for the parameter encoder\."):
        load_onnx_weights(SeparatorNetwork(32, "L48 B1 L48 T1"), MODEL_DIRECTORY / "pitch.onnx")
