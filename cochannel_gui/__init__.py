"""Separates two people talking at once on one channel."""

import os
from importlib import import_module
from typing import TYPE_CHECKING, Any

from cochannel_gui.errors import CochannelError

if TYPE_CHECKING:
    from cochannel_gui.api import Result, load_project, separate

__all__ = ["CochannelError", "Result", "load_project", "separate"]
__version__ = "0.1.0"

# ONNX Runtime reads this when it is imported. Without it, it stores a device ID and uploads events.
# Every entry point and batch worker imports this package first.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"


def __getattr__(name: str) -> Any:
    # The import is lazy, so that the command line can set thread limits before NumPy loads.
    if name in __all__:
        return getattr(import_module("cochannel_gui.api"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    """Include the lazy names, for tab completion."""
    return sorted({*globals(), *__all__})
