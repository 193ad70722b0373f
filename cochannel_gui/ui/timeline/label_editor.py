"""The text field that opens over a label."""

import math
from typing import override

from PySide6.QtCore import QEvent, QRectF, Qt, Signal
from PySide6.QtGui import QFocusEvent, QGuiApplication, QKeyEvent, QTextCursor
from PySide6.QtWidgets import QTextEdit

from cochannel_gui.ui.timeline.widget import Timeline
from cochannel_gui.ui.widgets.controls import set_accessible_text

_MIN_WIDTH = 8  # in line heights, like the next
_MAX_HEIGHT = 6
_COMMAND_MODIFIERS = Qt.KeyboardModifier.ControlModifier | Qt.KeyboardModifier.AltModifier
_MENU_FOCUS_REASONS = (Qt.FocusReason.PopupFocusReason, Qt.FocusReason.MenuBarFocusReason)
_STYLE_SHEET = "QTextEdit { border: 2px solid palette(highlight); background: palette(base); }"


class LabelEditor(QTextEdit):
    """Plain text that wraps. It follows its label as the timeline scrolls, and stays in view."""

    enter_pressed = Signal(int)  # -1 with Shift, and otherwise 1
    escape_pressed = Signal()
    tab_pressed = Signal()
    focus_lost = Signal()  # to another widget of the window
    window_deactivated = Signal()  # the focus will return, as from a character map

    def __init__(self, timeline: Timeline) -> None:
        super().__init__(timeline, acceptRichText=False)
        self._timeline, self._state = timeline, timeline.tier_state
        set_accessible_text(self, "Label", "The label's text")
        self.setStyleSheet(_STYLE_SHEET)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setAttribute(Qt.WidgetAttribute.WA_NoMousePropagation)
        self.document().setDocumentMargin(1)
        self.hide()
        for signal in (
            self.textChanged,
            timeline.view_changed,
            timeline.scene_changed,
            self._state.selection_changed,
        ):
            signal.connect(self._update_geometry)

    def show_text(self, text: str, placeholder: str) -> None:
        """Open over the selected label, with the text cursor after `text`."""
        self.setPlaceholderText(placeholder)
        self.show()
        self.setPlainText(text)
        self.moveCursor(QTextCursor.MoveOperation.End)
        self.activateWindow()  # a floating panel may have the focus
        self.setFocus()

    def take_modified_text(self) -> str | None:
        """Return the text if it was edited since the last call, with any unfinished IME input."""
        if self.hasFocus():
            QGuiApplication.inputMethod().commit()
        document = self.document()
        if not document.isModified():
            return None
        document.setModified(False)
        # toPlainText would replace no-break spaces.
        return document.toRawText().replace("\N{PARAGRAPH SEPARATOR}", "\n").strip()

    def _update_geometry(self) -> None:
        if self.isHidden():
            return
        geometry, metrics = self._timeline.timeline_geometry, self.fontMetrics()
        plot, rect = geometry.plot_rect, QRectF(self.geometry())
        if (label := self._state.label) and self._state.active_index in geometry.tier_rects:
            rect = geometry.get_label_rect(self._state.active_index, label.start, label.end)
        text = self.toPlainText()[: self._timeline.width()] or self.placeholderText()
        text_width = metrics.horizontalAdvance(text) + metrics.height()
        width = round(
            min(max(rect.width(), text_width, _MIN_WIDTH * metrics.height()), plot.width())
        )
        self.resize(width, self.height())  # which wraps the text
        text_height = min(self.document().size().height(), _MAX_HEIGHT * metrics.height())
        height = math.ceil(text_height) + 2 * self.frameWidth()
        x = min(max(rect.left(), plot.left()), plot.right() - width)
        y = min(rect.top() - 1, self._timeline.height() - height)
        self.setGeometry(round(x), round(y), width, height)
        self.ensureCursorVisible()

    @override
    def event(self, event: QEvent) -> bool:
        """Claim Esc, and characters that need AltGr, from the window's shortcuts."""
        if isinstance(event, QKeyEvent) and event.type() == QEvent.Type.ShortcutOverride:
            is_character = event.text() and not event.modifiers() & _COMMAND_MODIFIERS
            if is_character or event.key() == Qt.Key.Key_Escape:
                event.accept()
                return True
        return super().event(event)

    @override
    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            is_shifted = event.modifiers() & Qt.KeyboardModifier.ShiftModifier
            self.enter_pressed.emit(-1 if is_shifted else 1)
        elif event.key() == Qt.Key.Key_Escape:
            self.escape_pressed.emit()
        elif event.key() in (Qt.Key.Key_Tab, Qt.Key.Key_Backtab):
            self.tab_pressed.emit()
        else:
            super().keyPressEvent(event)

    @override
    def focusOutEvent(self, event: QFocusEvent) -> None:
        super().focusOutEvent(event)
        if event.reason() == Qt.FocusReason.ActiveWindowFocusReason:
            self.window_deactivated.emit()
        elif event.reason() not in _MENU_FOCUS_REASONS:
            self.focus_lost.emit()
