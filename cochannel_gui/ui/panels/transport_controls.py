"""The clock, and the controls for the speed and the volume. None of them takes the focus."""

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QFont
from PySide6.QtWidgets import QApplication, QComboBox, QLabel, QSizePolicy, QSlider

from cochannel_gui.ui.context import AppContext
from cochannel_gui.ui.models.playback_settings import (
    MAX_VOLUME_PERCENT,
    SPEEDS,
    VOLUME_STEP_PERCENT,
)
from cochannel_gui.ui.widgets.action_registry import format_shortcut
from cochannel_gui.ui.widgets.controls import set_accessible_text
from cochannel_gui.ui.widgets.formatting import format_clock_time, format_speed

_CLOCK_INTERVAL_MILLISECONDS = 50
_CLOCK_FONT_SCALE = 1.4
_CLOCK_STYLE_SHEET = """
Clock { background: palette(base); border: 1px solid palette(mid); border-radius: 6px; }
"""
_CLOCK_PADDING_PIXELS = (18, 4)  # horizontal and vertical
_VOLUME_WIDTH_PIXELS = 84


def _format_keys(context: AppContext, *action_names: str) -> str:
    return " and ".join(format_shortcut(context.actions[name]) for name in action_names)


class Clock(QLabel):
    """Shows the playhead's time during playback, and otherwise the cursor's."""

    def __init__(self, context: AppContext) -> None:
        super().__init__(alignment=Qt.AlignmentFlag.AlignCenter)
        self._context = context
        set_accessible_text(self, "Clock", "The time of the playhead, or else of the cursor")
        self.setStyleSheet(_CLOCK_STYLE_SHEET)
        self._timer = QTimer(self, interval=_CLOCK_INTERVAL_MILLISECONDS)
        self._timer.timeout.connect(self._update_text)
        context.selection.cursor_moved.connect(self._update_text)
        context.player.playing_changed.connect(self._on_playing_changed)
        context.document.opened.connect(self._update_size)
        context.view.changed.connect(self._update_size)
        self._update_size()

    def _update_size(self) -> None:
        """With a fixed size, a new text does not lay out the window again."""
        font = QApplication.font()
        font.setPointSizeF(font.pointSizeF() * _CLOCK_FONT_SCALE)
        font.setFeature(QFont.Tag.fromString("tnum"), 1)  # digits of equal width
        self.setFont(font)
        self._update_text()
        size = self.fontMetrics().size(0, self.text())
        horizontal_padding, vertical_padding = _CLOCK_PADDING_PIXELS
        self.setFixedSize(size.width() + horizontal_padding, size.height() + vertical_padding)

    def _on_playing_changed(self) -> None:
        if self._context.player.is_playing:
            self._timer.start()
        else:
            self._timer.stop()
        self._update_text()

    def _update_text(self) -> None:
        context, player = self._context, self._context.player
        seconds = player.position_seconds if player.is_playing else context.selection.cursor_seconds
        self.setText(format_clock_time(seconds, context.document.result.recording.duration_seconds))


class SpeedBox(QComboBox):
    """Chooses the playback speed."""

    def __init__(self, context: AppContext) -> None:
        super().__init__()
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._settings = context.playback_settings
        keys = _format_keys(context, "slower", "faster")
        set_accessible_text(self, "Speed", f"Speed, at unchanged pitch ({keys})")
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToContents)
        # Fusion's popup would center on the current entry, and scroll at the top of the screen.
        self.setStyleSheet("SpeedBox { combobox-popup: 0; }")
        self.addItems([format_speed(speed) for speed in SPEEDS])
        self.activated.connect(lambda index: self._settings.set_speed(SPEEDS[index]))
        self.activated.connect(context.input_finished)
        self._settings.changed.connect(self._update_index)
        self._update_index()

    def _update_index(self) -> None:
        self.setCurrentIndex(SPEEDS.index(self._settings.speed))


class VolumeSlider(QSlider):
    """Sets the playback volume."""

    def __init__(self, context: AppContext) -> None:
        super().__init__(Qt.Orientation.Horizontal)
        self._settings = context.playback_settings
        self._keys = _format_keys(context, "volume_down", "volume_up")
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setRange(0, MAX_VOLUME_PERCENT)
        self.setPageStep(VOLUME_STEP_PERCENT)
        self.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)
        self.setFixedWidth(_VOLUME_WIDTH_PIXELS)
        self._update_value()
        self.valueChanged.connect(self._settings.set_volume)
        self._settings.changed.connect(self._update_value)

    def _update_value(self) -> None:
        self.setValue(self._settings.volume_percent)
        set_accessible_text(self, "Volume", f"Volume: {self.value()}% ({self._keys})")
