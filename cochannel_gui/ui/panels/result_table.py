"""The view of a batch's results."""

from typing import override

from PySide6.QtCore import QSize
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QTableView

from cochannel_gui.ui.models.batch_results import BatchResults

_MAX_COLUMN_WIDTH_IN_LINE_HEIGHTS = 15
_MEASURED_ROW_COUNT = 20  # on each side of the visible rows, for the widths of the columns
_HEADING_PADDING_PIXELS = 24  # includes the sort indicator


class ResultTable(QTableView):
    """Read-only and sortable, with whole rows selected."""

    def __init__(self, model: BatchResults) -> None:
        super().__init__()
        self._model = model
        self._viewport_height = 0  # a resize event has no old size after a change of parent
        self._content_widths: dict[int, int] = {}  # by column index
        self.setModel(model)
        self.setSelectionBehavior(self.SelectionBehavior.SelectRows)
        self.setTabKeyNavigation(False)
        self.setSortingEnabled(True)
        self.setShowGrid(False)
        self.setWordWrap(False)
        self.setAlternatingRowColors(True)
        self.verticalHeader().hide()
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 6)
        header = self.horizontalHeader()
        header.setHighlightSections(False)
        header.setResizeContentsPrecision(_MEASURED_ROW_COUNT)
        header.setStretchLastSection(True)

    def reset_columns(self) -> None:
        """Show the columns that the model's comparison needs, at the width of their contents."""
        self._content_widths.clear()
        self.setColumnWidth(self._model.columnCount() - 1, 0)  # it stretches from this minimum
        for index in range(self._model.columnCount()):
            self.setColumnHidden(index, not self._model.is_column_shown(index))
        self.widen_columns()

    def widen_columns(self) -> None:
        """Resize each column whose contents have grown, which keeps other widths as dragged."""
        header = self.horizontalHeader()
        metrics = header.fontMetrics()
        max_width = _MAX_COLUMN_WIDTH_IN_LINE_HEIGHTS * metrics.height()
        # The last column stretches.
        for index in filter(self._model.is_column_shown, range(self._model.columnCount() - 1)):
            # Qt's own hint reserves a square of the header's height for the sort indicator.
            heading = self._model.headerData(index, header.orientation())
            heading_width = metrics.size(0, heading).width() + _HEADING_PADDING_PIXELS
            width = min(max(self.sizeHintForColumn(index), heading_width), max_width)
            if width > self._content_widths.get(index, 0):
                self._content_widths[index] = width
                header.resizeSection(index, width)

    @override
    def sizeHint(self) -> QSize:
        """A greater height would make a small dock scroll, in addition to the table."""
        return self.minimumSizeHint()

    @override
    def resizeEvent(self, event: QResizeEvent) -> None:
        """A visible current row stays visible, as when the panel shrinks from a page to a dock."""
        index = self.currentIndex()
        was_visible = 0 <= self.rowViewportPosition(index.row()) < self._viewport_height
        self._viewport_height = self.viewport().height()
        super().resizeEvent(event)
        if index.isValid() and was_visible:
            self.scrollTo(index.siblingAtColumn(max(self.columnAt(0), 0)))
