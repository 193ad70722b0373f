"""Places and sizes the docks, and orders them for the keyboard."""

from collections.abc import Callable, Collection, Mapping
from itertools import pairwise
from typing import override

from PySide6.QtCore import QByteArray, QEvent, Qt, QTimer
from PySide6.QtGui import QMouseEvent, QResizeEvent
from PySide6.QtWidgets import QApplication, QMainWindow, QTabBar, QTabWidget, QWidget

from cochannel_gui.errors import CochannelError
from cochannel_gui.ui.docking.arrangements import Arrangement, TabGroup
from cochannel_gui.ui.docking.panel_dock import PanelDock
from cochannel_gui.ui.panels.panel_id import PanelId

_Area = Qt.DockWidgetArea
_HORIZONTAL, _VERTICAL = Qt.Orientation.Horizontal, Qt.Orientation.Vertical


class DockHost(QMainWindow):
    """The docks' sizes follow the window and the font until the user resizes or moves one."""

    def __init__(self, panel_getters: Mapping[PanelId, Callable[[], QWidget]]) -> None:
        super().__init__()
        self.setWindowFlags(Qt.WindowType.Widget)
        self.setDockOptions(self.DockOption.AllowNestedDocks | self.DockOption.AllowTabbedDocks)
        self.setTabPosition(_Area.AllDockWidgetAreas, QTabWidget.TabPosition.North)
        self.setDocumentMode(True)
        self.setCorner(Qt.Corner.TopRightCorner, _Area.RightDockWidgetArea)
        self.setCorner(Qt.Corner.BottomRightCorner, _Area.RightDockWidgetArea)
        # Qt's context menu could open any dock, even during the exercise.
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.PreventContextMenu)
        self.has_custom_sizes = False
        self.arrangement: Arrangement | None = None
        self._update_timer = QTimer(self, singleShot=True, interval=0)
        self._update_timer.timeout.connect(lambda: self._update_docks(max_build_count=1))
        self.docks = {key: PanelDock(key, getter) for key, getter in panel_getters.items()}
        for dock in self.docks.values():
            dock.setParent(self)
            dock.hide()
            dock.visibilityChanged.connect(self._schedule_update)
            dock.topLevelChanged.connect(self._on_dock_moved)
            dock.dockLocationChanged.connect(self._on_dock_moved)
        application = QApplication.instance()
        assert isinstance(application, QApplication)
        application.focusChanged.connect(self._mark_focused_dock)

    def arrange_docks(
        self,
        arrangement: Arrangement,
        state: QByteArray | None = None,
        has_custom_sizes: bool = False,
    ) -> None:
        """Apply `state`, from `saveState`, or `arrangement` if that is missing or invalid."""
        # Building every panel of the first arrangement at once would stall the first picture.
        max_build_count = 0 if self.arrangement is None else None
        self.arrangement = arrangement
        for dock in self.docks.values():
            dock.hide()
            dock.setFloating(False)
            self.removeDockWidget(dock)
        self._add_groups(arrangement.column, _Area.RightDockWidgetArea, _VERTICAL)
        self._add_groups(arrangement.row, _Area.BottomDockWidgetArea, _HORIZONTAL)
        is_restored = state is not None and self._restore_docks(state)
        self.has_custom_sizes = is_restored and has_custom_sizes
        self._apply_default_sizes()
        self._update_docks(max_build_count)

    def _restore_docks(self, state: QByteArray) -> bool:
        """`restoreState` creates new tab bars, and would leave the previous ones on screen."""
        previous_tab_bars = self._list_visible_tab_bars()
        if is_restored := self.restoreState(state):
            for tab_bar in previous_tab_bars:
                tab_bar.hide()
        return is_restored

    def _list_visible_tab_bars(self) -> list[QTabBar]:
        tab_bars = self.findChildren(QTabBar, options=Qt.FindChildOption.FindDirectChildrenOnly)
        return list(filter(QTabBar.isVisible, tab_bars))

    def _add_groups(
        self, groups: tuple[TabGroup, ...], area: _Area, orientation: Qt.Orientation
    ) -> None:
        for group in groups:
            docks = [self.docks[panel_id] for panel_id in group.panel_ids]
            self.addDockWidget(area, docks[0], orientation)
            for previous_dock, dock in pairwise(docks):
                self.tabifyDockWidget(previous_dock, dock)
            for panel_id in group.open_panels:
                self.docks[panel_id].show()
            self._raise_dock(docks[0])

    def _raise_dock(self, dock: PanelDock) -> None:
        """Qt selects a raised dock's tab only if the layout has created that tab."""
        self._activate_layout()
        dock.raise_()

    def _activate_layout(self) -> None:
        layout = self.layout()
        assert layout
        layout.activate()

    def _apply_default_sizes(self) -> None:
        if self.has_custom_sizes or (arrangement := self.arrangement) is None:
            return
        line_height = self.fontMetrics().height()
        column_width = arrangement.column_width.to_pixels(line_height, self.width())
        row_height = arrangement.row_height.to_pixels(line_height, self.height())
        has_column = any(map(self._list_open_docks, arrangement.column))
        row_width = self.width() - column_width * has_column
        self._resize_groups(arrangement.column, _VERTICAL, self.height(), column_width)
        self._resize_groups(arrangement.row, _HORIZONTAL, row_width, row_height)

    def _list_open_docks(self, group: TabGroup) -> list[PanelDock]:
        return [self.docks[key] for key in group.panel_ids if not self.docks[key].isHidden()]

    def _resize_groups(
        self, groups: tuple[TabGroup, ...], orientation: Qt.Orientation, length: int, thickness: int
    ) -> None:
        """Divide `length` along `orientation`, and set `thickness` across it, both in pixels."""
        line_height, open_groups = (
            self.fontMetrics().height(),
            filter(self._list_open_docks, groups),
        )
        lengths = {g: g.length and g.length.to_pixels(line_height, length) for g in open_groups}
        fixed_lengths = list(filter(None, lengths.values()))
        shared_length = (length - sum(fixed_lengths)) // max(len(lengths) - len(fixed_lengths), 1)
        docks = [self._list_open_docks(group)[0] for group in lengths]
        sizes = [size or max(shared_length, 1) for size in lengths.values()]
        self.resizeDocks(docks, sizes, orientation)
        cross_orientation = _VERTICAL if orientation == _HORIZONTAL else _HORIZONTAL
        self.resizeDocks(docks, [thickness] * len(docks), cross_orientation)

    def _on_dock_moved(self) -> None:
        self.has_custom_sizes = True
        self._schedule_update()

    def _schedule_update(self) -> None:
        """Qt reports a change of visibility before it has moved the docks."""
        self._update_timer.start()

    def _update_docks(self, max_build_count: int | None = None) -> None:
        """Panels in front beyond `max_build_count` are built in later updates."""
        self._activate_layout()
        empty_docks = [dock for dock in self.docks.values() if dock.needs_panel]
        for dock in empty_docks[:max_build_count]:
            dock.build_panel()
        if any(dock.needs_panel for dock in empty_docks):
            self._schedule_update()
        for dock in self.docks.values():
            is_tabbed = any(not other.isHidden() for other in self.tabifiedDockWidgets(dock))
            dock.set_tabbed(is_tabbed and not dock.isFloating())
            dock.update_panel_visibility()
        self._update_tab_order()

    def _list_front_docks(self) -> list[PanelDock]:
        """The order is by dock area, and then from the top left."""
        return sorted(
            (dock for dock in self.docks.values() if dock.is_in_front),
            key=lambda dock: (self.dockWidgetArea(dock).value, dock.x(), dock.y()),
        )

    def _update_tab_order(self) -> None:
        tab_bars_by_title = {}
        for tab_bar in self._list_visible_tab_bars():
            is_on_screen = tab_bar.count() > 1  # Qt moves a bar with one tab off screen
            policies = Qt.FocusPolicy
            tab_bar.setFocusPolicy(policies.TabFocus if is_on_screen else policies.NoFocus)
            tab_bar.setAccessibleName("Panels")
            if is_on_screen:
                tab_bars_by_title[tab_bar.tabText(tab_bar.currentIndex())] = tab_bar
        controls: list[QWidget] = []
        for dock in self._list_front_docks():
            if not dock.isFloating():
                controls += filter(None, [tab_bars_by_title.get(dock.windowTitle())])
                controls += dock.list_controls()
        for control, next_control in pairwise(controls):
            self.setTabOrder(control, next_control)

    def can_show_panel(self, panel_id: PanelId) -> bool:
        """Return whether the current arrangement has a position for `panel_id`."""
        groups = self.arrangement.column + self.arrangement.row if self.arrangement else ()
        return any(panel_id in group.panel_ids for group in groups)

    def show_panel(self, panel_id: PanelId) -> None:
        """Open a panel and bring it to the front, if `can_show_panel`."""
        if self.can_show_panel(panel_id):
            self.docks[panel_id].show()
            self._raise_dock(self.docks[panel_id])
            self._apply_default_sizes()
            self._update_docks()

    def show_only_panels(self, panel_ids: Collection[PanelId]) -> None:
        """Open `panel_ids`, and close all other panels."""
        for panel_id, dock in self.docks.items():
            dock.setVisible(panel_id in panel_ids)
        self._apply_default_sizes()
        self._update_docks()

    def focus_panel(self, panel_id: PanelId) -> None:
        """Show a panel, and give it the focus."""
        self.show_panel(panel_id)
        self.docks[panel_id].focus_panel()

    def _find_focused_dock(self) -> PanelDock | None:
        widget = QApplication.focusWidget()
        return next((d for d in self.docks.values() if widget and d.isAncestorOf(widget)), None)

    def _mark_focused_dock(self) -> None:
        focused_dock = self._find_focused_dock()
        for dock in self.docks.values():
            dock.title_bar.set_focused(dock is focused_dock)

    def get_focused_dock(self) -> PanelDock:
        """Return the dock that has the focus, or raise `CochannelError`."""
        if (dock := self._find_focused_dock()) is None:
            raise CochannelError("No panel has the focus. Choose one in the Window menu first.")
        return dock

    def focus_adjacent_panel(self, direction: int) -> None:
        """Focus the next (`direction` 1) or the previous (-1) panel that is in front."""
        docks, focused_dock = self._list_front_docks()[::direction], self._find_focused_dock()
        if docks:
            index = docks.index(focused_dock) + 1 if focused_dock in docks else 0
            docks[index % len(docks)].focus_panel()

    @override
    def event(self, event: QEvent) -> bool:
        if isinstance(event, QMouseEvent) and event.type() == QEvent.Type.MouseButtonPress:
            self.has_custom_sizes |= self.isSeparator(event.position().toPoint())
        return super().event(event)

    @override
    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.FontChange:
            self._apply_default_sizes()

    @override
    def resizeEvent(self, event: QResizeEvent) -> None:
        self._apply_default_sizes()
