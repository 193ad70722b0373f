"""The frame around one panel."""

from collections.abc import Callable
from typing import override

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QFont, QPainter, QPaintEvent
from PySide6.QtWidgets import QBoxLayout, QDockWidget, QToolButton, QWidget

from cochannel_gui.ui.panels.panel_id import LESSON_PANELS, PanelId
from cochannel_gui.ui.widgets.controls import create_label, set_accessible_text
from cochannel_gui.ui.widgets.icons import get_icon
from cochannel_gui.ui.widgets.layouts import create_row, create_scroll_area

_Feature = QDockWidget.DockWidgetFeature
_MIN_CONTENT_SIZE = QSize(220, 30)
_BUTTON_SIZE, _ICON_SIZE = QSize(18, 18), QSize(13, 13)
_BACKGROUND_ALPHA, _FOCUSED_ALPHA = 22, 56  # of the text color, over the window's


class DockTitleBar(QWidget):
    """The dock handles its drags and double clicks. The Window menu has its buttons' keys."""

    def __init__(self, title: str) -> None:
        super().__init__()
        self._is_focused = False
        self._title_label = create_label(title, word_wrap=False)
        font = QFont()
        font.setBold(True)
        self._title_label.setFont(font)
        self._title_label.setIndent(5)
        self.float_button = set_accessible_text(QToolButton(), f"Float or dock {title}")
        self.close_button = set_accessible_text(QToolButton(), f"Close {title}")
        for button in (self.float_button, self.close_button):
            button.setAutoRaise(True)
            button.setFocusPolicy(Qt.FocusPolicy.NoFocus)
            button.setFixedSize(_BUTTON_SIZE)
            button.setIconSize(_ICON_SIZE)
        self._box = create_row(
            self._title_label, None, self.float_button, self.close_button, margin=1
        )
        self._box.setSpacing(0)
        self.setLayout(self._box)
        self.setToolTip("Drag to move this panel")
        self.float_button.setIcon(get_icon("dock-window"))
        self.close_button.setIcon(get_icon("close"))

    def set_vertical(self, is_vertical: bool) -> None:
        """Become a narrow handle without the title, or a horizontal bar with it."""
        directions = QBoxLayout.Direction
        self._box.setDirection(directions.BottomToTop if is_vertical else directions.LeftToRight)
        self._title_label.setVisible(not is_vertical)

    def set_focused(self, is_focused: bool) -> None:
        """Emphasize the bar while its panel has the focus."""
        if is_focused != self._is_focused:
            self._is_focused = is_focused
            self.update()

    @override
    def paintEvent(self, event: QPaintEvent) -> None:
        color = self.palette().text().color()
        color.setAlpha(_FOCUSED_ALPHA if self._is_focused else _BACKGROUND_ALPHA)
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), color)


class PanelDock(QDockWidget):
    """Holds the result of `get_panel`, and scrolls it if it does not fit."""

    def __init__(self, panel_id: PanelId, get_panel: Callable[[], QWidget]) -> None:
        super().__init__(panel_id.capitalize())
        self.setObjectName(panel_id)
        self._get_panel = get_panel
        self.scroll_area = create_scroll_area()
        self.scroll_area.setMinimumSize(_MIN_CONTENT_SIZE)
        self.setWidget(self.scroll_area)
        self.title_bar = DockTitleBar(self.windowTitle())
        self.title_bar.float_button.clicked.connect(self.toggle_floating)
        self.title_bar.close_button.clicked.connect(self.close)
        self.setTitleBarWidget(self.title_bar)
        if panel_id in LESSON_PANELS:  # these have their own Leave button
            self.setFeatures(self.features() & ~_Feature.DockWidgetClosable)
            self.title_bar.close_button.hide()

    @property
    def is_in_front(self) -> bool:
        """Whether the panel can be seen. Qt moves a background tab off screen, still visible."""
        geometry = self.geometry()
        return self.isVisible() and (self.isFloating() or geometry.right() >= 0)

    def toggle_floating(self) -> None:
        """Make the dock a window of its own, or return it to its previous position."""
        self.setFloating(not self.isFloating())

    def set_tabbed(self, is_tabbed: bool) -> None:
        """Move the title bar to the side while a tab shows the title, or back to the top."""
        if is_tabbed != bool(self.features() & _Feature.DockWidgetVerticalTitleBar):
            self.title_bar.set_vertical(is_tabbed)
            self.setFeatures(self.features() ^ _Feature.DockWidgetVerticalTitleBar)

    @property
    def needs_panel(self) -> bool:
        """Whether the dock is in front, and `build_panel` has not been called."""
        return self.is_in_front and self.scroll_area.widget() is None

    def build_panel(self) -> None:
        """Get the panel, and put it in the dock."""
        self.scroll_area.setWidget(self._get_panel())

    def update_panel_visibility(self) -> None:
        """Show the panel only while in front, so that it otherwise does no work."""
        if panel := self.scroll_area.widget():
            panel.setVisible(self.is_in_front)

    def list_controls(self) -> list[QWidget]:
        """Return the widgets that accept the focus from Tab, in the order of their layouts."""
        return [
            widget
            for widget in self.scroll_area.findChildren(QWidget)
            if widget.focusPolicy() & Qt.FocusPolicy.TabFocus
            and widget.window() is self.window()
            and widget.focusProxy() is None
        ]

    def focus_panel(self) -> None:
        """Give the focus to the first usable control, or else to the scroll area."""
        controls = (c for c in self.list_controls() if c.isVisible() and c.isEnabled())
        self.activateWindow()
        next(controls, self.scroll_area).setFocus(Qt.FocusReason.TabFocusReason)

    @override
    def paintEvent(self, event: QPaintEvent) -> None:
        """With a custom title bar, neither Qt nor the window manager frames a floating dock."""
        if self.isFloating():
            with QPainter(self) as painter:
                painter.setPen(self.palette().placeholderText().color())
                painter.drawRect(self.rect().adjusted(0, 0, -1, -1))
