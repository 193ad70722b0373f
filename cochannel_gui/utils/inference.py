"""Runs a bundled ONNX model."""

from functools import cache
from threading import Lock
from typing import Any

import numpy as np

from cochannel_gui.errors import CochannelError
from cochannel_gui.resources import RESOURCE_DIRECTORY
from cochannel_gui.utils.arrays import Floats

MODEL_DIRECTORY = RESOURCE_DIRECTORY / "models"
_LOADING_LOCK = Lock()  # `cache` alone lets concurrent threads each load a session


@cache
def _load_runtime() -> Any:
    """Import and configure onnxruntime."""
    import onnxruntime

    # For a process that imported onnxruntime before this package set ORT_DISABLE_TELEMETRY.
    onnxruntime.disable_telemetry_events()
    # A thread runs one network at a time, so one arena for all of them needs less memory.
    arena_type = onnxruntime.OrtAllocatorType.ORT_ARENA_ALLOCATOR
    memory_info = onnxruntime.OrtMemoryInfo("Cpu", arena_type, 0, onnxruntime.OrtMemType.DEFAULT)
    onnxruntime.create_and_register_allocator(memory_info, onnxruntime.OrtArenaCfg({}))
    return onnxruntime


@cache
def _load_session(model_name: str) -> Any:
    onnxruntime = _load_runtime()
    options = onnxruntime.SessionOptions()
    # Sections and files run in parallel, which scales better than threads within a network.
    options.intra_op_num_threads = 1
    options.enable_mem_pattern = False
    options.add_session_config_entry("session.use_env_allocators", "1")
    path = MODEL_DIRECTORY / f"{model_name}.onnx"
    try:
        return onnxruntime.InferenceSession(path.read_bytes(), options, ["CPUExecutionProvider"])
    except Exception as error:  # onnxruntime's exceptions have no narrower base class
        message = f"The model {path} is missing or damaged. Install cochannel-gui again."
        raise CochannelError(message) from error


def run_network(model_name: str, **inputs: Any) -> list[Floats]:
    """Run `model_name`.onnx on `inputs`, keyed by ONNX input name, and return its outputs."""
    arrays = {key: np.ascontiguousarray(value) for key, value in inputs.items()}
    with _LOADING_LOCK:
        session = _load_session(model_name)
    return list(session.run(None, arrays))
