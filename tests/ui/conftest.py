"""Fixtures for the tests of the window. Each `*_window` fixture is a `Driver`."""

import gc
import threading

import numpy as np
import pytest
import soundfile
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from cochannel_gui.settings import FeatureKind
from tests.ui.driver import TIMEOUT_SECONDS, Driver


@pytest.fixture
def empty_window(qtbot, tmp_path, monkeypatch):
    """The window without a document."""
    # Earlier windows leave parentless widgets in reference cycles. Qt can deadlock if a worker
    # thread collects them.
    gc.collect()
    driver = Driver(tmp_path, monkeypatch)
    yield driver
    driver.close_window()


@pytest.fixture
def example_window(empty_window):
    """The window with the example "easy"."""
    empty_window.trigger_action("example_easy")
    return empty_window


@pytest.fixture
def penalty_sensitive_window(empty_window):
    """The window with a grouping that is correct only because of the overlap penalty."""
    empty_window.trigger_action("example_penalty")
    QTest.keyClick(empty_window.get_setting_control("features"), Qt.Key.Key_Down)
    empty_window.wait_until_idle()
    assert empty_window.result.settings.features == FeatureKind.GFCC
    return empty_window


@pytest.fixture
def project_path(example_window, tmp_path):
    """The project file to which `example_window` has been saved."""
    path = tmp_path / "work.cochannel"
    example_window.trigger_action("save", path)
    return path


@pytest.fixture
def long_mixture_path(tmp_path, example_sources):
    """A WAV file that repeats the example "easy" over several sections."""
    path = tmp_path / "long.wav"
    soundfile.write(path, np.tile(sum(example_sources["easy"]), 24), 16000)
    return path


@pytest.fixture
def gate_function(empty_window, monkeypatch):
    """`gate_function(module, name)` blocks calls of that function until its result is set.

    It depends on `empty_window`, so that every event is set before the window joins its threads.
    """
    gates = []

    def install_gate(module, name):
        function, gate = getattr(module, name), threading.Event()

        def call_when_set(*args, **kwargs):
            assert gate.wait(TIMEOUT_SECONDS), f"the gate of {name} was never set"
            return function(*args, **kwargs)

        gates.append(gate)
        monkeypatch.setattr(module, name, call_when_set)
        return gate

    yield install_gate
    for gate in gates:
        gate.set()
