"""The `cochannel-gui` command. It imports Qt and NumPy only after it has set them up."""

import argparse
import gc
import logging
import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Callable
from functools import partial
from importlib import import_module
from pathlib import Path
from types import TracebackType
from typing import TYPE_CHECKING

from cochannel_gui import __version__
from cochannel_gui.errors import format_error
from cochannel_gui.resources import RESOURCE_DIRECTORY
from cochannel_gui.ui.services.memory import use_single_malloc_arena
from cochannel_gui.utils.thread_limits import limit_library_threads

if TYPE_CHECKING:
    from cochannel_gui.ui.main_window import MainWindow

QT_PACKAGES = (
    "libegl1 libgl1 libglib2.0-0 libfontconfig1 libdbus-1-3 libxkbcommon-x11-0 libxcb-cursor0 "
    "libxcb-icccm4 libxcb-image0 libxcb-keysyms1 libxcb-render-util0 libxcb-shape0 libportaudio2"
)
# These are slow to import, so that is done just after the first paint.
# PySide creates its types on first use, without a lock, so these load on the GUI thread. Most are
# dependencies of a later entry, listed to divide its time into short steps.
_GUI_THREAD_MODULES = (
    "qtpy.QtWidgets",
    "qtawesome",
    "pyqtgraph",
    "cochannel_gui.ui.panels.sweep_panel",
    "cochannel_gui.ui.panels.tour_panel",
    "cochannel_gui.ui.workspace",
    "cochannel_gui.ui.menus.tool_bar",
)
_WORKER_MODULES = ("cochannel_gui.io.audio.track_reader", "scipy.fft")
LATE_MODULES = (*_GUI_THREAD_MODULES, *_WORKER_MODULES)
_INSTALL_HINT = (
    f"On Debian or Ubuntu, install Qt's system libraries with:\n  sudo apt install {QT_PACKAGES}"
)


def _handle_startup_message(message_type: object, _: object, message: str) -> None:
    """Qt aborts when its platform plugin cannot load. This exits with an explanation instead."""
    print(message, file=sys.stderr)
    if getattr(message_type, "name", "") == "QtFatalMsg":
        explanation = f"cochannel-gui cannot open a window. It needs a display. {_INSTALL_HINT}"
        print(explanation, file=sys.stderr, flush=True)
        os._exit(1)


def configure_gil_and_gc() -> None:
    """Keep workers and the garbage collector from stalling the GUI thread, and share one heap."""
    use_single_malloc_arena()
    sys.setswitchinterval(0.0005)
    gc.set_threshold(20_000, 20, 50)  # analysis creates few reference cycles


def _import_worker_modules() -> None:
    for name in _WORKER_MODULES:
        import_module(name)
    gc.freeze()  # a full collection would otherwise traverse every module, while holding the GIL


def start_preloading(window: MainWindow) -> None:
    """Load in short steps what an open recording needs, starting after the first paint."""
    from cochannel_gui.ui.services.preloader import Preloader

    steps: list[Callable[[], object]] = [
        *(partial(import_module, name) for name in _GUI_THREAD_MODULES),
        lambda: window.workspace,
        threading.Thread(target=_import_worker_modules, name="preload", daemon=True).start,
    ]
    Preloader(window.context.tasks, steps)


def _parse_file_argument() -> Path | None:
    parser = argparse.ArgumentParser(
        "cochannel-gui", description="Separate two talkers, and see how."
    )
    parser.add_argument("file", nargs="?", type=Path, help="a recording or a saved project")
    parser.add_argument("--version", action="version", version=__version__)
    path: Path | None = parser.parse_args().file
    return path


def main() -> None:
    """Run the window until it closes, and then end the process."""
    path = _parse_file_argument()
    limit_library_threads()
    try:
        from PySide6.QtCore import qInstallMessageHandler
        from PySide6.QtGui import QIcon
        from PySide6.QtWidgets import QApplication
    except ImportError as error:
        sys.exit(f"cochannel-gui cannot load Qt ({error}). {_INSTALL_HINT}")
    qInstallMessageHandler(_handle_startup_message)
    application = QApplication(sys.argv[:1])
    qInstallMessageHandler(None)
    application.setOrganizationName("cochannel-gui")
    application.setApplicationName("cochannel-gui")
    application.setDesktopFileName("cochannel-gui")
    application.setWindowIcon(QIcon(str(RESOURCE_DIRECTORY / "icon.svg")))

    from cochannel_gui.ui.main_window import MainWindow
    from cochannel_gui.ui.services.preferences import flush_preferences

    window = MainWindow()

    def report_exception(
        error_type: type[BaseException], error: BaseException, traceback: TracebackType | None
    ) -> None:
        logging.error("Uncaught exception", exc_info=(error_type, error, traceback))
        window.context.notices.add_notice(format_error(error))

    sys.excepthook = report_exception
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    configure_gil_and_gc()
    if sys.platform == "darwin":
        application.installEventFilter(window)
    window.show()
    if path:
        window.controllers.project.open_file(path)
    start_preloading(window)
    exit_status = application.exec()
    flush_preferences()
    for child in multiprocessing.active_children():
        child.terminate()
    # A cancelled worker may still be inside a library call, which an orderly exit would wait for.
    os._exit(exit_status)


if __name__ == "__main__":
    main()
