"""The Python interface, which docs/python.md describes."""

from cochannel_gui.api.entry_points import load_project, separate
from cochannel_gui.api.result import Result

__all__ = ["Result", "load_project", "separate"]
