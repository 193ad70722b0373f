"""Drives the main window with real input events, a fake sound device and scripted dialogs."""

import os
import sys
import threading
import time
from pathlib import Path

import numpy as np
from PySide6.QtCore import QCoreApplication, QEvent, QEventLoop, QPoint, QSettings, Qt
from PySide6.QtGui import QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QApplication,
    QDockWidget,
    QFileDialog,
    QInputDialog,
    QMenu,
    QMessageBox,
)

from cochannel_gui.edits.items import Item
from cochannel_gui.ui.controllers import autosave
from cochannel_gui.ui.dialogs.questions import Button
from cochannel_gui.ui.main_window import MainWindow
from cochannel_gui.ui.models.lane_state import Lane
from cochannel_gui.ui.panels.panel_id import PanelId
from cochannel_gui.ui.services.tasks import TaskKey
from cochannel_gui.ui.widgets.base_panel import Panel
from tests.ui.fake_audio import FakeSoundDevice

LEFT_BUTTON = Qt.MouseButton.LeftButton
NO_MODIFIER = Qt.KeyboardModifier.NoModifier
TIMEOUT_SECONDS = float(os.environ.get("COCHANNEL_TEST_TIMEOUT", 120))
FAST_REPLAY_RATE = 500  # generations per second
_POLL_INTERVAL_SECONDS = 0.001


def _dispatch_events():
    """Run one iteration of the event loop, and return whether it had any work."""
    dispatcher = QCoreApplication.eventDispatcher()
    return dispatcher.processEvents(QEventLoop.ProcessEventsFlag.AllEvents)


class Driver:
    """Each modal dialog returns the first of `dialog_responses`. Questions default to Discard."""

    def __init__(self, directory, monkeypatch):
        """Preferences and autosaves are written under `directory`."""
        self.audio_backend = FakeSoundDevice()
        self.dialog_responses = []
        self.questions = []  # the text of each message box
        self.suggested_path = self.name_filters = None  # of the latest file dialog
        self.autosave_root = directory / "recovery"
        QCoreApplication.setOrganizationName("cochannel-gui-tests")
        QSettings.setDefaultFormat(QSettings.Format.IniFormat)
        QSettings.setPath(
            QSettings.Format.IniFormat, QSettings.Scope.UserScope, str(directory / "settings")
        )
        monkeypatch.setattr(autosave, "get_autosave_root", lambda: self.autosave_root)
        monkeypatch.setitem(sys.modules, "sounddevice", self.audio_backend)
        self._patch_dialogs(monkeypatch)
        self.open_window()

    def _patch_dialogs(self, monkeypatch):
        def pop_response():
            """A callable response runs while the dialog is open, and returns the value."""
            response = self.dialog_responses.pop(0)
            return response() if callable(response) else response

        def choose_file(parent, title, suggested_name, name_filters, *_):
            self.suggested_path, self.name_filters = Path(suggested_name), name_filters
            return str(pop_response()), ""

        def answer_question(message_box):
            self.questions.append(message_box.text())
            return pop_response() if self.dialog_responses else Button.Discard

        for owner, name, replacement in (
            (QFileDialog, "getOpenFileName", choose_file),
            (QFileDialog, "getSaveFileName", choose_file),
            (QFileDialog, "getOpenFileNames", lambda *_: (list(map(str, pop_response())), "")),
            (QFileDialog, "getExistingDirectory", lambda *_: str(pop_response())),
            (QInputDialog, "getText", lambda *_: (pop_response(), True)),
            (QMessageBox, "exec", answer_question),
        ):
            monkeypatch.setattr(owner, name, replacement)

    def open_window(self):
        self.window = MainWindow()
        self.context, self.timeline = self.window.context, self.window.timeline
        self.document, self.selection = self.context.document, self.context.selection
        self.view, self.tasks = self.context.view, self.context.tasks
        self.context.search_replay.set_replay_rate(FAST_REPLAY_RATE)
        self.window.resize(1360, 730)
        self.window.show()
        self.window.activateWindow()
        self.wait_until(self.window.isActiveWindow)

    def close_window(self):
        """Cancel all tasks, discard any unsaved changes, and delete the window."""
        self.dialog_responses.clear()
        self.tasks.shut_down(5)
        self.window.close()
        self.window.deleteLater()
        QCoreApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)

    @property
    def workspace(self):
        return self.window.workspace

    @property
    def result(self):
        return self.document.result

    @property
    def scores(self):
        return self.context.score_model.scores

    @property
    def talker_indices(self):
        """The displayed grouping of the first section, as a list."""
        return self.document.displayed_result.groupings[0].talker_indices.tolist()

    @property
    def notice_text(self):
        banner = self.window.notice_banner
        return banner.label.text() if banner.isVisible() else ""

    def wait_until(self, condition, timeout_seconds=TIMEOUT_SECONDS):
        """Run the event loop until `condition()` is true."""
        deadline = time.monotonic() + timeout_seconds
        while not condition():
            assert time.monotonic() < deadline, (
                f"timed out after {timeout_seconds} s; running tasks: "
                f"{[task.task_id.key.name for task in self.tasks.running_tasks]}"
            )
            QApplication.processEvents()
            time.sleep(_POLL_INTERVAL_SECONDS)

    def _is_busy(self):
        return (
            any(task.task_id.key != TaskKey.PLAY for task in self.tasks.running_tasks)
            or self.context.search_replay.is_running
            or any(panel.refresh_timer.isActive() for panel in self.window.findChildren(Panel))
            or (self.timeline.isVisible() and self.timeline.is_outdated)
        )

    def wait_until_idle(self):
        """Wait until no task but playback, replay, refresh, repaint or event is pending."""
        self.wait_until(lambda: not self._is_busy() and not _dispatch_events())

    def wait_until_thread_exits(self, task_key):
        """Wait for the workers of `task_key`, even cancelled ones, and for their posted events."""
        self.wait_until(lambda: task_key.name not in (t.name for t in threading.enumerate()))
        self.wait_until(lambda: not _dispatch_events())

    def wait_until_playback_ends(self):
        self.wait_until(lambda: not self.context.player.is_playing)

    def press_keys(self, keys, *, wait=True):
        """Press each of the space-separated `keys`. With `wait`, wait until idle after each."""
        for key in keys.split():
            is_dock_active = isinstance(QApplication.activeWindow(), QDockWidget)
            if not self.window.isActiveWindow() and not is_dock_active:
                self.window.activateWindow()
                QApplication.processEvents()
            QTest.keySequence(QApplication.focusWidget() or self.window, QKeySequence(key))
            if wait:
                self.wait_until_idle()

    def click_widget(self, widget):
        assert widget.isVisible() and widget.isEnabled()
        QTest.mouseClick(widget, LEFT_BUTTON)
        self.wait_until_idle()

    def click_menu_entry(self, menu, action):
        QTest.mouseClick(menu, LEFT_BUTTON, NO_MODIFIER, menu.actionGeometry(action).center())
        self.wait_until_idle()

    def open_submenu(self, title):
        """Pop up the menu with `title`, and return it and its actions by text."""
        menu = next(menu for menu in self.window.findChildren(QMenu) if menu.title() == title)
        menu.popup(QPoint(0, 0))
        return menu, {action.text(): action for action in menu.actions()}

    def trigger_action(self, name, *dialog_responses):
        """Click the registered action `name` in its menu."""
        self.dialog_responses += dialog_responses
        action = self.context.actions[name]
        assert action.isEnabled(), f"action {name} is disabled"
        menu = next(owner for owner in action.associatedObjects() if isinstance(owner, QMenu))
        menu.popup(QPoint(0, 0))
        self.click_menu_entry(menu, action)

    def open_file(self, path, *, wait=True):
        self.dialog_responses.append(path)
        self.press_keys("Ctrl+O", wait=wait)

    def type_text(self, field, text):
        """Replace the text of `field`, without committing it."""
        field.setFocus()
        field.selectAll()
        QTest.keyClicks(field, text)

    def enter_text(self, field, text, *, wait=True):
        """Replace the text of `field`, and press Return."""
        self.type_text(field, text)
        QTest.keyClick(field, Qt.Key.Key_Return)
        if wait:
            self.wait_until_idle()

    def get_setting_control(self, keyword):
        """Return the field of a setting, after opening its panel and More settings if needed."""
        workspace, is_talkers = self.workspace, keyword == "talkers"
        panel = workspace.talkers_panel if is_talkers else workspace.settings_panel
        field = panel.controls.fields[keyword]
        if not panel.isVisible():
            workspace.show_panel(PanelId.TALKERS if is_talkers else PanelId.SETTINGS)
        if not field.isVisible():
            QTest.mouseClick(panel.more_button, LEFT_BUTTON)
            self.wait_until(lambda: field.height() >= field.minimumSizeHint().height())
        return field

    def show_panel(self, panel_id):
        """Open and focus a panel from the Window menu."""
        self.trigger_action(f"panel_{panel_id}")

    def enter_setting(self, keyword, value, *, wait=True):
        self.enter_text(self.get_setting_control(keyword), str(value), wait=wait)

    def find_loud_stream(self, rank=0):
        """Return the first section's stream with this `rank` by energy, where 0 is the loudest."""
        return Item(0, int(np.argsort(-self.result.sections[0].stream_energy)[rank]))

    def get_time_point(self, seconds, lane=Lane.WAVEFORM):
        """Return the timeline's pixel at `seconds`, in the vertical center of `lane`."""
        geometry = self.timeline.timeline_geometry
        y = geometry.lane_rects[lane].center().y()
        return QPoint(round(geometry.seconds_to_x(seconds)), round(y))

    def get_item_point(self, item):
        """Return the cochleagram's pixel that is furthest from the boundary of `item`."""
        # A module-level import would add to the memory that benchmarks/window_speed.py reports.
        from scipy.ndimage import distance_transform_edt

        distances = distance_transform_edt(np.pad(item.get_unit_mask(self.result), 1))[1:-1, 1:-1]
        frame, channel = np.unravel_index(distances.argmax(), distances.shape)
        frame += self.result.sections[item.section_index].start
        geometry = self.timeline.timeline_geometry
        return QPoint(round(geometry.frame_to_x(frame)), round(geometry.channel_to_y(channel)))

    def click_timeline(self, point, modifier=NO_MODIFIER, *, wait=True):
        QTest.mouseClick(self.timeline, LEFT_BUTTON, modifier, point)
        if wait:
            self.wait_until_idle()

    def click_item(self, item, modifier=NO_MODIFIER):
        self.click_timeline(self.get_item_point(item), modifier)
        assert item in self.selection.items

    def drag_mouse(self, *points, wait=True):
        """Drag through `points` on the timeline."""
        QTest.mousePress(self.timeline, LEFT_BUTTON, NO_MODIFIER, points[0])
        for point in points[1:]:
            QTest.mouseMove(self.timeline, point)
        QTest.mouseRelease(self.timeline, LEFT_BUTTON, NO_MODIFIER, points[-1])
        if wait:
            self.wait_until_idle()

    def select_time(self, start_seconds, end_seconds, *, wait=True):
        self.drag_mouse(*map(self.get_time_point, (start_seconds, end_seconds)), wait=wait)

    def capture_output(self, keys):
        """Press `keys`, which start a playback, and return its samples once it ends."""
        self.audio_backend.output_blocks = []
        self.press_keys(keys)
        self.wait_until_playback_ends()
        return self.audio_backend.output_samples

    def capture_playback(self, key):
        """Press `key`, play the whole recording, and return its samples."""
        self.timeline.setFocus()
        return self.capture_output(f"{key} Home Space")

    def grab_timeline(self):
        """Return the fully rendered timeline as a QImage."""
        self.wait_until_idle()
        return self.timeline.grab().toImage()
