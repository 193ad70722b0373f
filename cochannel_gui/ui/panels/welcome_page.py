"""The page that the window shows until a recording is open."""

from functools import partial
from pathlib import Path
from typing import override

from PySide6.QtCore import QEvent, QSize, Qt, QTimer
from PySide6.QtGui import QIcon, QPaintEvent, QPalette, QPixmap
from PySide6.QtWidgets import QLabel, QLayout, QPushButton, QWidget

from cochannel_gui.errors import escape_undecodable
from cochannel_gui.resources import RESOURCE_DIRECTORY
from cochannel_gui.ui.context import AppContext
from cochannel_gui.ui.controllers.project_controller import ProjectController
from cochannel_gui.ui.panels.example_cards import ExampleGrid
from cochannel_gui.ui.services.preferences import get_recent_files
from cochannel_gui.ui.widgets.card_button import CardButton
from cochannel_gui.ui.widgets.controls import create_button
from cochannel_gui.ui.widgets.drop_target import DropTarget
from cochannel_gui.ui.widgets.icons import get_icon
from cochannel_gui.ui.widgets.layouts import (
    create_column,
    create_row,
    wrap_in_scroll_area,
    wrap_layout,
)
from cochannel_gui.ui.widgets.text_labels import ElidedLabel, create_heading, create_hint

# The text and the icon of each button, by the name of its action.
_BUTTONS = {
    "open": ("Open a file…", "folder-open-outline"),
    "mix": ("Mix or record two voices…", "microphone-outline"),
    "tour": ("Take the guided tour", "school-outline"),
    "laboratory": ("Open the cue laboratory", "flask-outline"),
}
# After the first paint, so that the pictures are drawn, and the icon font is preloaded, first.
_ICON_DELAY_MILLISECONDS = 300
_MAX_WIDTH_IN_LINE_HEIGHTS = 110
_MAX_DROP_HEIGHT_IN_LINE_HEIGHTS = 18
_RECENT_INDENT = 8


class WelcomePage(QWidget):
    """Its icons load after the first paint, into space that is reserved for them."""

    def __init__(self, context: AppContext, project: ProjectController) -> None:
        super().__init__()
        self._actions, self._project = context.actions, project
        self._is_painted = False
        self._logo_label, self._drop_icon_label = QLabel(), QLabel()
        self.buttons = {name: self._create_action_button(name) for name in _BUTTONS}
        self.drop_target = self._create_drop_target()
        self.recent_buttons = [self._create_recent_button(path) for path in get_recent_files()]
        self.example_grid = ExampleGrid(context.actions)
        self._content = wrap_layout(self._create_content_layout())
        self.setLayout(create_row(None, (self._content, 1000), None))
        self._icon_timer = QTimer(self, singleShot=True, interval=_ICON_DELAY_MILLISECONDS)
        self._icon_timer.timeout.connect(self._load_icons)
        self._scale_to_font()

    def _create_action_button(self, name: str) -> QPushButton:
        action = self._actions[name]
        button = create_button(_BUTTONS[name][0], action.toolTip(), action.trigger)
        button.setAutoDefault(True)  # Enter clicks it, as it does a card
        placeholder = QPixmap(1, 1)
        placeholder.fill(Qt.GlobalColor.transparent)
        button.setIcon(placeholder)
        return button

    def _create_drop_target(self) -> DropTarget:
        hint = create_hint("WAV, FLAC, MP3 and most other audio or video, or a saved project")
        hint.setAlignment(Qt.AlignmentFlag.AlignCenter)
        layout = create_column(
            None,
            create_row(None, self._drop_icon_label, None),
            create_row(None, create_heading("Drop a recording here"), None),
            hint,
            create_row(None, self.buttons["open"], None, margin=4),
            None,
            margin=8,
        )
        return DropTarget(layout)

    def _create_recent_button(self, path: Path) -> CardButton:
        """The file is not read until the click, since a network drive may be slow to answer."""
        directory_label = ElidedLabel(str(path.parent))
        directory_label.setForegroundRole(QPalette.ColorRole.PlaceholderText)
        layout = create_row((ElidedLabel(path.name), 1), (directory_label, 1))
        layout.setContentsMargins(_RECENT_INDENT, 3, _RECENT_INDENT, 3)
        layout.setSpacing(12)
        on_click = partial(self._project.open_recent_file, path)
        return CardButton(escape_undecodable(path.name), layout, on_click, is_flat=True)

    def _create_recent_column(self) -> QLayout:
        heading = create_heading("Recent files")
        heading.setIndent(_RECENT_INDENT)
        column = create_column(heading, *self.recent_buttons)
        column.setSpacing(0)
        column.insertSpacing(1, 4)
        column.setAlignment(Qt.AlignmentFlag.AlignTop)
        return column

    def _create_content_layout(self) -> QLayout:
        titles = create_column(
            create_heading("Two talkers, one channel", "xx-large"),
            create_hint("Separate overlapping voices, see how it is done, and correct the result."),
        )
        titles.setSpacing(0)
        header = create_row(self._logo_label, (titles, 1))
        button_row = create_row(*(self.buttons[name] for name in ("mix", "tour", "laboratory")))
        start_row = create_row((self.drop_target, 1))
        if self.recent_buttons:
            start_row.addLayout(self._create_recent_column(), 1)
        examples_header = create_row(
            create_heading("Examples"), (create_hint("The voices are synthetic."), 1)
        )
        for row in (header, start_row, examples_header):
            row.setSpacing(12)
        layout = create_column()
        layout.setContentsMargins(18, 8, 18, 8)
        layout.setSpacing(7)
        # Spare height goes mostly to the page's margins and the drop target.
        for gap_stretch, section, stretch in (
            (4, header, 0),
            (1, create_column((start_row, 1), button_row), 16),
            (1, create_column(examples_header, self.example_grid), 0),
        ):
            layout.addStretch(gap_stretch)
            layout.addLayout(section, stretch)
        layout.addStretch(5)
        return layout

    def _scale_to_font(self) -> None:
        line_height = self.fontMetrics().height()
        self._content.setMaximumWidth(_MAX_WIDTH_IN_LINE_HEIGHTS * line_height)
        self.drop_target.setMaximumHeight(_MAX_DROP_HEIGHT_IN_LINE_HEIGHTS * line_height)
        for label in (self._logo_label, self._drop_icon_label):
            label.setFixedSize(3 * line_height, 3 * line_height)
        for button in self.buttons.values():
            button.setIconSize(QSize(line_height + 4, line_height + 4))
            button.setMinimumHeight(2 * line_height + 2)

    def _load_icons(self) -> None:
        for name, (_, icon_name) in _BUTTONS.items():
            self.buttons[name].setIcon(get_icon(icon_name))
        for label, icon in (
            (self._logo_label, QIcon(str(RESOURCE_DIRECTORY / "icon.svg"))),
            (self._drop_icon_label, get_icon("tray-arrow-down")),
        ):
            label.setPixmap(icon.pixmap(label.size(), self.devicePixelRatio()))

    @override
    def paintEvent(self, event: QPaintEvent) -> None:
        if not self._is_painted:
            self._is_painted = True
            self._icon_timer.start()

    @override
    def changeEvent(self, event: QEvent) -> None:
        if event.type() in (QEvent.Type.PaletteChange, QEvent.Type.FontChange):
            self._scale_to_font()
            if self._is_painted:
                self._icon_timer.start(0)


def create_welcome_page(context: AppContext, project: ProjectController) -> QWidget:
    """Create the page, in a scroll area for small windows and large fonts."""
    return wrap_in_scroll_area(WelcomePage(context, project))
