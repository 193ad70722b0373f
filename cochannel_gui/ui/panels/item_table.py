"""The table of streams and segments, whose selection is linked both ways with the timeline's."""

from itertools import groupby
from typing import override

from PySide6.QtCore import QEvent, QItemSelection, QItemSelectionModel, QSize, Qt, Signal
from PySide6.QtWidgets import QAbstractItemView, QTableView

from cochannel_gui.edits.item_statistics import row_to_item
from cochannel_gui.ui.context import AppContext
from cochannel_gui.ui.models.item_table_model import COLUMNS
from cochannel_gui.ui.widgets.controls import set_accessible_text

# In multiples of the line height. A long recording has longer names and times.
_COLUMN_WIDTHS = (3.0, 6.6, 3.7, 3.3, 3.1, 3.8, 3.8, 3.5, 3.0)
_LONG_COLUMN_WIDTHS = (4.2, 6.0, 4.4, 4.4, 2.9, 3.6, 3.6, 3.2, 2.0)
_MIN_LONG_SECONDS = 45
_START_COLUMN = 2
_GROUPING_FIELDS = ("talker", "margin", "uncertainty", "lock_state")


class ItemTable(QTableView):
    """A view of `AppContext.table_model`."""

    items_chosen = Signal()  # in this table, unlike a selection made elsewhere

    def __init__(self, context: AppContext) -> None:
        super().__init__(showGrid=False)
        self._model, self._document = context.table_model, context.document
        self._selection, self._view = context.selection, context.view
        self._is_synchronizing = False
        set_accessible_text(self, "Streams and unvoiced segments").setToolTip("")
        self.setAlternatingRowColors(True)
        self.setTabKeyNavigation(False)
        self.setModel(self._model)
        self.setSelectionBehavior(QAbstractItemView.SelectionBehavior.SelectRows)
        self.setWordWrap(False)
        self.verticalHeader().hide()
        self.verticalHeader().setMinimumSectionSize(0)
        self.horizontalHeader().setStretchLastSection(True)
        self.horizontalHeader().setHighlightSections(False)
        self.setFrameShape(self.Shape.NoFrame)
        self.setHorizontalScrollMode(self.ScrollMode.ScrollPerPixel)
        self.setSortingEnabled(True)
        self.sortByColumn(_START_COLUMN, Qt.SortOrder.AscendingOrder)
        self._resize_sections()
        self.selectionModel().selectionChanged.connect(self._on_rows_selected)
        self.doubleClicked.connect(context.actions["hear_alone"].trigger)
        self._selection.items_changed.connect(self._select_item_rows)
        self._document.opened.connect(self._resize_sections)
        self._model.rows_replaced.connect(self._select_item_rows)
        self._view.changed.connect(self._update_column_visibility)
        self._update_column_visibility()
        self._select_item_rows()

    def _update_column_visibility(self) -> None:
        header = self.horizontalHeader()
        header.setStretchLastSection(not self._view.hides_grouping)
        for index, column in enumerate(COLUMNS):
            is_hidden = self._view.hides_grouping and column.field in _GROUPING_FIELDS
            self.setColumnHidden(index, is_hidden)
            if is_hidden and header.sortIndicatorSection() == index:
                self.sortByColumn(_START_COLUMN, Qt.SortOrder.AscendingOrder)

    def _resize_sections(self) -> None:
        line_height = self.fontMetrics().height()
        self.verticalHeader().setDefaultSectionSize(line_height + 5)
        self.setIconSize(QSize(line_height, line_height) * 0.7)
        is_long = self._document.result.recording.duration_seconds >= _MIN_LONG_SECONDS
        for column, width in enumerate(_LONG_COLUMN_WIDTHS if is_long else _COLUMN_WIDTHS):
            self.setColumnWidth(column, round(width * line_height))

    @override
    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.FontChange:
            self._resize_sections()
        super().changeEvent(event)

    def _on_rows_selected(self) -> None:
        # During analysis the rows lag behind, but the indices in them stay valid.
        if self._is_synchronizing or (self._document.is_analyzed and not self._model.is_current):
            return
        ranges = self.selectionModel().selection().toList()
        rows = (row for part in ranges for row in self._model.rows[part.top() : part.bottom() + 1])
        self._is_synchronizing = True
        self._selection.select_items(map(row_to_item, rows))
        self._is_synchronizing = False
        self.items_chosen.emit()

    def _select_item_rows(self) -> None:
        if self._is_synchronizing:
            return
        self._is_synchronizing = True
        flags, selection = QItemSelectionModel.SelectionFlag, QItemSelection()
        row_indices = self._model.find_row_indices(self._selection.items)
        # Painting compares each cell with each range, so consecutive rows share one.
        for _, run in groupby(enumerate(row_indices), lambda pair: pair[1] - pair[0]):
            rows = [row_index for _, row_index in run]
            selection.select(self._model.index(rows[0], 0), self._model.index(rows[-1], 0))
        self.selectionModel().select(selection, flags.ClearAndSelect | flags.Rows)
        if row_indices:
            last_index = self._model.index(row_indices[-1], 0)
            self.selectionModel().setCurrentIndex(last_index, flags.NoUpdate)
            self.scrollTo(last_index)
        self._is_synchronizing = False
