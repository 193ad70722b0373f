import json
import os
import subprocess
import sys
from importlib import import_module
from pathlib import Path

import pytest

from cochannel_gui import __version__
from cochannel_gui.ui.app import LATE_MODULES, QT_PACKAGES

PROJECT_DIRECTORY = Path(__file__).parents[2]
TIMEOUT_SECONDS = 120  # reached only by a failing test

# Runs `main` after a test's code, which defines `on_shown(window)`. That is called as soon as
# `window.show` returns, and must arrange a call of `exit_with_report(value)`.
LAUNCHER_TEMPLATE = """
import json, sys
from PySide6.QtCore import QCoreApplication, QTimer
from PySide6.QtWidgets import QMainWindow
from cochannel_gui.ui.app import main

def exit_with_report(value):
    print(json.dumps(value), flush=True)
    QTimer.singleShot(0, QCoreApplication.exit)

def show_window(window, show=QMainWindow.show):
    show(window)
    on_shown(window)

{test_code}

QMainWindow.show = show_window
main()
"""


@pytest.fixture
def run_python(tmp_path):
    """Runs Python in a subprocess whose preferences and autosaves are under `tmp_path`."""

    def run_subprocess(*arguments, platform="offscreen"):
        environment = os.environ | {
            "QT_QPA_PLATFORM": platform,
            "XDG_CONFIG_HOME": str(tmp_path / "config"),
            "XDG_DATA_HOME": str(tmp_path / "data"),
        }
        return subprocess.run(
            [sys.executable, *arguments],
            capture_output=True,
            cwd=PROJECT_DIRECTORY,
            env=environment,
            text=True,
            timeout=TIMEOUT_SECONDS,
        )

    return run_subprocess


def run_launcher(run_python, test_code, *arguments):
    """Return the value that `test_code` reports, and the standard error."""
    process = run_python("-c", LAUNCHER_TEMPLATE.format(test_code=test_code), *arguments)
    assert process.returncode == 0, process.stderr
    return json.loads(process.stdout), process.stderr


def test_version_imports_neither_qt_nor_numpy(run_python):
    code = """
import json, sys
from cochannel_gui.ui.app import main
try:
    main()
finally:
    print(json.dumps(list(sys.modules)))
"""
    process = run_python("-c", code, "--version")
    assert process.returncode == 0, process.stderr
    version, module_names = process.stdout.splitlines()
    assert version == __version__
    assert {"PySide6", "shiboken6", "numpy"} & set(json.loads(module_names)) == set()


def test_unloadable_platform_plugin_exits_with_explanation(run_python):
    process = run_python("-m", "cochannel_gui.ui.app", platform="nonexistent")
    assert process.returncode == 1
    assert "cochannel-gui cannot open a window" in process.stderr
    assert QT_PACKAGES in process.stderr
    assert "Traceback" not in process.stderr


def test_file_argument_is_opened(run_python, mixture_path):
    code = """
def on_shown(window):
    document, tasks = window.context.document, window.context.tasks

    def report_document():
        document.changed.disconnect(report_document)
        exit_with_report([str(document.audio_source.path), window.windowTitle()])

    document.changed.connect(report_document)
    tasks.failed.connect(lambda message, _: exit_with_report([message, ""]))
"""
    (path, title), stderr = run_launcher(run_python, code, mixture_path)
    assert path == str(mixture_path)
    assert title.startswith(mixture_path.name)
    assert "Traceback" not in stderr


def test_uncaught_exception_becomes_notice(run_python):
    code = """
def raise_error():
    raise ValueError("invalid shape")

def on_shown(window):
    banner = window.notice_banner
    QTimer.singleShot(0, raise_error)
    QTimer.singleShot(0, lambda: exit_with_report([banner.isVisible(), banner.label.text()]))
"""
    report, stderr = run_launcher(run_python, code)
    assert report == [True, "Unexpected error: ValueError: invalid shape"]
    assert "Traceback" in stderr


@pytest.mark.parametrize("module_name", LATE_MODULES)
def test_late_module_is_importable(module_name):
    assert import_module(module_name).__name__ == module_name


def test_slow_modules_are_not_loaded_when_window_is_first_shown(run_python):
    code = """
def on_shown(window):
    window.grab()  # paints the window and its children
    exit_with_report(list(sys.modules))
"""
    module_names, _ = run_launcher(run_python, code)
    assert "cochannel_gui.ui.main_window" in module_names
    slow_module_names = {"pyqtgraph", "av", "onnxruntime", "matplotlib", *LATE_MODULES}
    assert slow_module_names & set(module_names) == set()
