"""Exporting networks as ONNX."""

import numpy as np
import onnxruntime
import pytest

pytest.importorskip("torch")

import torch

from cochannel_gui.tandem.contours import Contour
from cochannel_gui.tandem.embedding_inputs import compute_embedding_inputs
from cochannel_gui.tandem.features import compute_pitch_inputs
from cochannel_gui.tandem.transform import compute_spectrum
from cochannel_gui.training.__main__ import TASKS
from cochannel_gui.training.onnx_export import export_network
from cochannel_gui.training.onnx_import import load_onnx_weights
from cochannel_gui.utils.inference import MODEL_DIRECTORY
from tests.training.synthetic_speech import FRAME_COUNT, synthesize_talker


def create_model_inputs(task_name):
    """The inputs of an ONNX model for a mixture of two talkers."""
    mixture = (synthesize_talker(130)[0] + synthesize_talker(190)[0]).astype(np.float32) / 1.4
    guide = np.repeat(np.float32([[130], [190]]), FRAME_COUNT, axis=1)
    if task_name == "pitch":
        return {"inputs": compute_pitch_inputs(mixture, 0, FRAME_COUNT)}
    if task_name == "voice":
        inputs = compute_embedding_inputs(mixture, [Contour(0, track) for track in guide])
        return {
            "units": inputs.units,
            "frames": inputs.frames,
            "members": inputs.chunk_rows,
            "pairs": inputs.pairs,
        }
    return {"spectrum": compute_spectrum(mixture, 0, FRAME_COUNT), "guide": guide}


def run_model(path, inputs):
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    session = onnxruntime.InferenceSession(path, options, ["CPUExecutionProvider"])
    return session.run(None, {name: np.ascontiguousarray(value) for name, value in inputs.items()})


@pytest.mark.parametrize(
    ("task_name", "output_count", "tolerance"),
    [("pitch", 1, 1e-4), ("voice", 1, 1e-4), ("separator", 2, 0.02)],
)
def test_export_network_reproduces_bundled_model(task_name, output_count, tolerance, tmp_path):
    bundled_path, exported_path = MODEL_DIRECTORY / f"{task_name}.onnx", tmp_path / "model.onnx"
    network, restored = (TASKS[task_name].create_network(2) for _ in range(2))
    restored.load_state_dict(network.state_dict())
    load_onnx_weights(network, bundled_path)
    export_network(network, exported_path)
    assert b"cochannel_gui" not in exported_path.read_bytes()

    inputs = create_model_inputs(task_name)
    outputs, expected_outputs = run_model(exported_path, inputs), run_model(bundled_path, inputs)
    for actual, expected in zip(outputs, expected_outputs[:output_count], strict=True):
        assert actual.shape == expected.shape
        assert np.linalg.norm(actual - expected) < tolerance * np.linalg.norm(expected)

    load_onnx_weights(restored, exported_path)
    for name, expected in network.state_dict().items():
        if not name.startswith("frame_head.voice."):
            torch.testing.assert_close(restored.state_dict()[name], expected)
