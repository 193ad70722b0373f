"""The icons of the registered actions."""

from functools import partial

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QAction, QColor, QIcon, QPainter, QPainterPath, QPixmap

from cochannel_gui.palette import TALKER_COLORS
from cochannel_gui.ui.widgets.action_registry import ActionRegistry
from cochannel_gui.ui.widgets.icons import get_icon

_ICON_NAMES = {
    "open": "folder-open-outline",
    "save": "content-save-outline",
    "export_talkers": "export-variant",
    "export_figure": "image-outline",
    "undo": "undo",
    "redo": "redo",
    "move": "swap-vertical",
    "lock": "lock-outline",
    "split": "content-cut",
    "discard": "delete-outline",
    "draw": "pencil-outline",
    "brush": "brush",
    "brush_erase": "eraser",
    "next_uncertain": "help-rhombus-outline",
    "start": "skip-previous",
    "unvoiced": "blur",
    "zoom_in": "magnify-plus-outline",
    "zoom_out": "magnify-minus-outline",
    "zoom_selection": "magnify-scan",
    "zoom_all": "arrow-expand-horizontal",
    "play": "play",
    "loop": "repeat",
    "follow_playhead": "arrow-collapse-right",
    "hear_alone": "play-circle-outline",
    "hear_in_context": "account-voice",
    "mute": "volume-high",
    "search": "play",
    "step": "step-forward",
    "stop_search": "stop",
    "set_reference": "pin-outline",
    "show_reference": "compare-horizontal",
    "tour": "school-outline",
}
_CHECKED_ICON_NAMES = {"play": "stop", "search": "pause", "mute": "volume-off"}
# The colors of each swatch's left and right half.
_SWATCH_COLORS = {
    "hear_talker1": (TALKER_COLORS[0], TALKER_COLORS[0]),
    "hear_talker2": (TALKER_COLORS[1], TALKER_COLORS[1]),
    "brush_talker_1": (TALKER_COLORS[0], TALKER_COLORS[0]),
    "brush_talker_2": (TALKER_COLORS[1], TALKER_COLORS[1]),
    "hear_stereo": TALKER_COLORS,
}
_SWATCH_PIXELS = 64  # enough for any pixel ratio


def _create_swatch(left_color: str, right_color: str) -> QIcon:
    pixmap = QPixmap(_SWATCH_PIXELS, _SWATCH_PIXELS)
    pixmap.fill(Qt.GlobalColor.transparent)
    margin = _SWATCH_PIXELS / 6
    rect = QRectF(pixmap.rect()).adjusted(margin, margin, -margin, -margin)
    disk = QPainterPath()
    disk.addEllipse(rect)
    with QPainter(pixmap) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.fillPath(disk, QColor(left_color))
        painter.setClipRect(rect.translated(rect.width() / 2, 0))
        painter.fillPath(disk, QColor(right_color))
    return QIcon(pixmap)


def _update_icon(action: QAction, name: str, is_checked: bool) -> None:
    action.setIcon(get_icon((_CHECKED_ICON_NAMES if is_checked else _ICON_NAMES)[name]))


def set_toggle_icon(actions: ActionRegistry, name: str) -> None:
    """Give the action `name` an icon that follows its checked state."""
    action = actions[name]
    action.toggled.connect(partial(_update_icon, action, name))
    _update_icon(action, name, action.isChecked())


def set_action_icons(actions: ActionRegistry) -> None:
    """Give the actions their icons. This loads qtawesome, so call it after the first paint."""
    for name, icon_name in _ICON_NAMES.items():
        actions[name].setIcon(get_icon(icon_name))
    for name in _CHECKED_ICON_NAMES:
        set_toggle_icon(actions, name)
    for number, color in enumerate(TALKER_COLORS, 1):
        actions[f"give_time_{number}"].setIcon(get_icon("account-voice", color))
    for name, colors in _SWATCH_COLORS.items():
        actions[name].setIcon(_create_swatch(*colors))
