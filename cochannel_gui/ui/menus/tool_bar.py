"""The two tool bars. Only their time fields take the focus; each other control has a menu entry."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import QMainWindow, QSizePolicy, QToolBar, QToolButton, QWidget

from cochannel_gui.settings import Stage
from cochannel_gui.ui.context import AppContext
from cochannel_gui.ui.docking.arrangements import LayoutName
from cochannel_gui.ui.menus.action_icons import set_action_icons
from cochannel_gui.ui.models.view_state import PlaybackSource
from cochannel_gui.ui.panels.selection_fields import SelectionFields
from cochannel_gui.ui.panels.transport_controls import Clock, SpeedBox, VolumeSlider
from cochannel_gui.ui.widgets.controls import create_caption
from cochannel_gui.ui.widgets.icons import get_icon
from cochannel_gui.ui.widgets.layouts import create_row, wrap_layout
from cochannel_gui.ui.widgets.segmented_control import SegmentedControl

type _Group = Sequence[str | QWidget]  # the names of actions, and other controls
_ICON_PIXELS, _PRESENTATION_ICON_PIXELS = 20, 26
_EXTENSION_BUTTON_NAME = "qt_toolbar_ext_button"  # it shows the controls that do not fit
_STYLE_SHEET = """
QToolBar { background: palette(window); border: none; padding: 0 4px; spacing: 3px; }
QToolBar#transport { border-bottom: 1px solid palette(mid); padding-bottom: 2px; }
QToolBar::separator { background: palette(mid); width: 1px; margin: 5px 5px; }
QToolBar > QToolButton { border: 1px solid transparent; border-radius: 5px; padding: 1px; }
QToolBar > QToolButton#qt_toolbar_ext_button { border: none; padding: 0; }
QToolBar > QToolButton:hover { background: palette(midlight); }
QToolBar > QToolButton:checked, QToolBar > QToolButton:pressed {
    background: palette(mid); border-color: palette(accent);
}
"""


class ToolBar(QToolBar):
    """A row of groups of controls, with separators between the groups."""

    def __init__(self, context: AppContext, title: str, groups: Sequence[_Group]) -> None:
        super().__init__(title, movable=False)
        self._view = context.view
        self.setObjectName(title.lower())
        self.setStyleSheet(_STYLE_SHEET)
        self.toggleViewAction().setVisible(False)
        extension_button = self.findChild(QToolButton, _EXTENSION_BUTTON_NAME)
        assert extension_button
        self.extension_button = extension_button
        extension_button.setToolTip("More controls")
        extension_button.setIcon(get_icon("chevron-double-down"))  # Qt's is black in both themes
        for index, group in enumerate(groups):
            if index:
                self.addSeparator()
            for item in group:
                if isinstance(item, str):
                    self.addAction(context.actions[item])
                else:
                    self.addWidget(item)
        for button in self.findChildren(QToolButton):
            button.setFocusPolicy(Qt.FocusPolicy.NoFocus)
            if button is not extension_button:
                button.clicked.connect(context.input_finished)  # or Space would go to a field
            if button.parent() is self:
                button.setAccessibleName(button.toolTip())
        context.input_finished.connect(lambda: self.set_expanded(False))
        context.view.changed.connect(self._update_icon_size)
        self._update_icon_size()

    def set_expanded(self, is_expanded: bool) -> None:
        """Show or hide the controls that do not fit in one row."""
        if self.extension_button.isChecked() != is_expanded:
            self.extension_button.click()

    def _update_icon_size(self) -> None:
        pixels = _PRESENTATION_ICON_PIXELS if self._view.is_presenting else _ICON_PIXELS
        if self.iconSize() != (size := QSize(pixels, pixels)):  # setting it lays out the window
            self.setIconSize(size)


def _create_spacer() -> QWidget:
    spacer = QWidget()
    spacer.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Preferred)
    return spacer


def _create_segments(
    context: AppContext, title: str, prefix: str, values: Sequence[str]
) -> QWidget:
    """Create a caption, and a segment for each action `<prefix>_<value>`."""
    actions = [context.actions[f"{prefix}_{value}"] for value in values]
    return wrap_layout(create_row(create_caption(title), SegmentedControl(title, actions)))


def _focus_fields(tool_bar: ToolBar, fields: SelectionFields) -> None:
    if not fields.isVisible():
        tool_bar.set_expanded(True)
    fields.start_field.setFocus()
    fields.start_field.selectAll()


def _create_tools_bar(context: AppContext) -> ToolBar:
    fields = SelectionFields(context)
    groups: list[_Group] = [
        ("open", "save", "export_talkers", "export_figure"),
        ("undo", "redo"),
        ("next_uncertain", "move", "lock", "give_time_1", "give_time_2"),
        ("brush", "draw", "unvoiced"),
        ("zoom_in", "zoom_out", "zoom_selection", "zoom_all"),
        (fields, _create_spacer(), "tour"),
        (_create_segments(context, "Layout", "layout", list(LayoutName)),),
    ]
    tool_bar = ToolBar(context, "Tools", groups)
    context.time_entry_requested.connect(partial(_focus_fields, tool_bar, fields))
    return tool_bar


def _create_transport_bar(context: AppContext) -> ToolBar:
    groups: list[_Group] = [
        ("start", "play", "loop", "follow_playhead", Clock(context)),
        (
            _create_segments(context, "Hear", "hear", list(PlaybackSource)),
            SegmentedControl("Clean sources", [context.actions["clean_sources"]]),
        ),
        (_create_segments(context, "Stage", "stage", list(Stage)),),
        (SpeedBox(context), "mute", VolumeSlider(context)),
    ]
    return ToolBar(context, "Transport", groups)


def add_tool_bars(window: QMainWindow, context: AppContext) -> None:
    """Create the tool bars from actions that the menus have registered."""
    set_action_icons(context.actions)
    window.addToolBar(_create_tools_bar(context))
    window.addToolBarBreak()
    window.addToolBar(_create_transport_bar(context))
