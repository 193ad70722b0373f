"""The table of streams and segments, as a Qt model that a worker keeps up to date."""

from collections.abc import Sequence
from functools import partial
from typing import Any, NamedTuple, override

import numpy as np
from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, Qt, Signal
from PySide6.QtGui import QColor

from cochannel_gui.core.external_separation import ExternalSeparation
from cochannel_gui.core.section_state import get_section_state
from cochannel_gui.core.separation import Separation
from cochannel_gui.edits.item_statistics import ROW_DTYPE, row_to_item
from cochannel_gui.edits.items import Item
from cochannel_gui.palette import TALKER_COLORS, UNGROUPED_COLOR
from cochannel_gui.tandem.lock_state import LockState
from cochannel_gui.ui.models.document import Document
from cochannel_gui.ui.models.item_rows import RowCache, RowRequest, build_rows
from cochannel_gui.ui.models.view_state import ViewState
from cochannel_gui.ui.services.tasks import TaskKey, TaskManager
from cochannel_gui.ui.widgets.formatting import format_time

type ModelIndex = QModelIndex | QPersistentModelIndex
_ROOT_INDEX = QModelIndex()
_DISPLAY_ROLE = int(Qt.ItemDataRole.DisplayRole)
_DECORATION_ROLE = int(Qt.ItemDataRole.DecorationRole)
_TOOLTIP_ROLE = int(Qt.ItemDataRole.ToolTipRole)
_ALIGNMENT_ROLE = int(Qt.ItemDataRole.TextAlignmentRole)


class Column(NamedTuple):
    """One column of the table."""

    field: str  # of ROW_DTYPE, to sort by
    heading: str
    unit: str  # empty for a column of text
    tooltip: str

    @property
    def alignment(self) -> Qt.AlignmentFlag:
        """Numbers are aligned right, and text left."""
        side = Qt.AlignmentFlag.AlignRight if self.unit else Qt.AlignmentFlag.AlignLeft
        return side | Qt.AlignmentFlag.AlignVCenter


COLUMNS = (
    Column("is_segment", "Item", "", "S is a stream, U an unvoiced segment"),
    Column("talker", "Talker", "", "Who it is given to"),
    Column("start", "Start", "s", "Seconds, or minutes and seconds"),
    Column("end", "End", "s", "Seconds, or minutes and seconds"),
    Column("pitch", "Pitch", "Hz", "The mean pitch"),
    Column("energy", "Energy", "dB", "A second of the recording has about 60 dB"),
    Column("margin", "Margin", "ΔJ", "How much J would fall if it were moved"),
    Column(
        "uncertainty",
        "Doubt",
        "%",
        "The chance of a mistake, times its energy, relative to the most doubtful stream",
    ),
    Column(
        "lock_state",
        "Notes",
        "",
        "Locked, discarded, changed, or overlapping its own talker's pitch",
    ),
)


def _compute_item_key(section_index: Any, index: Any, is_segment: Any) -> Any:
    return (section_index << 17) + 2 * index + is_segment


def _format_notes(row: np.void) -> str:
    lock_state = LockState(row["lock_state"])
    notes = {
        "■ locked": lock_state.is_locked,
        "discarded": lock_state == LockState.DISCARDED,
        "◆ changed": row["is_changed"],
        "overlaps": row["overlap_frame_count"],
    }
    return ", ".join(note for note, applies in notes.items() if applies)


class ItemTableModel(QAbstractTableModel):
    """A row for each stream of the displayed result, and for each segment while those show."""

    rows_replaced = Signal()

    def __init__(self, document: Document, view: ViewState, tasks: TaskManager) -> None:
        super().__init__(document)
        self._document, self._view, self._tasks = document, view, tasks
        self.rows = np.zeros(0, ROW_DTYPE)
        self.source_result: Separation | None = None  # what `rows` were built from
        self._includes_segments = view.shows_segments
        self._sort_field, self._is_descending = "start", False
        self._cache: RowCache = {}
        self._max_uncertainty = 1.0
        document.opened.connect(self._on_document_opened)
        document.changed.connect(self._start_rebuild)
        view.changed.connect(self._on_view_changed)

    @property
    def is_current(self) -> bool:
        """Whether the rows' indices still refer to the items of the displayed result."""
        sections = self._document.displayed_result.sections
        return self.source_result is not None and self.source_result.sections is sections

    def count_outdated_sections(self) -> int:
        """Return the number of sections that `get_current_rows` would have to read."""
        if self.is_current:
            return 0
        result, source = self._document.displayed_result, self.source_result
        source_states = set()
        if source:
            source_states = {get_section_state(source, i) for i in range(len(source.sections))}
        indices = range(len(result.sections))
        return sum(get_section_state(result, index) not in source_states for index in indices)

    def _on_document_opened(self) -> None:
        self._cache = {}
        self._set_rows(None, np.zeros(0, ROW_DTYPE))

    def _on_view_changed(self) -> None:
        if self._includes_segments != self._view.shows_segments:
            self._includes_segments = self._view.shows_segments
            self._start_rebuild()

    def _create_request(self) -> RowRequest:
        return RowRequest(
            self._document.displayed_result,
            self._document.compared_result,
            self._includes_segments,
            self._sort_field,
            self._is_descending,
        )

    def _start_rebuild(self) -> None:
        # A regrouping changes the document again, and must not compete with this for the GIL.
        if not self._document.is_open or self._document.is_awaiting_grouping:
            self._tasks.cancel(TaskKey.TABLE)
            return
        request, cache = self._create_request(), self._cache
        self._tasks.start(
            TaskKey.TABLE,
            lambda task: build_rows(request, cache, task.check_cancelled),
            partial(self._set_rows, request.separation),
        )

    def _set_rows(self, source_result: Separation | None, rows: np.ndarray) -> None:
        self.beginResetModel()
        self.source_result, self.rows = source_result, rows
        self._max_uncertainty = float(rows["uncertainty"].max(initial=1e-20))
        self.endResetModel()
        self.rows_replaced.emit()

    def get_current_rows(self) -> np.ndarray:
        """Return `rows`, after rebuilding them on this thread if they are out of date."""
        if not self.is_current and self._document.is_analyzed:
            request = self._create_request()
            self._set_rows(request.separation, build_rows(request, self._cache))
        return self.rows

    def find_row_indices(self, items: Sequence[Item]) -> list[int]:
        """Return the ascending indices of the rows of `items`."""
        rows = self.rows
        keys = _compute_item_key(
            rows["section_index"].astype(int), rows["index"], rows["is_segment"]
        )
        selected_keys = [_compute_item_key(*item) for item in items]
        return list(np.flatnonzero(np.isin(keys, selected_keys)).tolist())

    @override
    def rowCount(self, parent: ModelIndex = _ROOT_INDEX) -> int:
        return 0 if parent.isValid() else len(self.rows)

    @override
    def columnCount(self, parent: ModelIndex = _ROOT_INDEX) -> int:
        return 0 if parent.isValid() else len(COLUMNS)

    @override
    def sort(self, column: int, order: Qt.SortOrder = Qt.SortOrder.AscendingOrder) -> None:
        self._sort_field = COLUMNS[column].field
        self._is_descending = order == Qt.SortOrder.DescendingOrder
        self._start_rebuild()

    @override
    def headerData(self, section: int, orientation: Qt.Orientation, role: int = 0) -> Any:
        if orientation != Qt.Orientation.Horizontal:
            return None
        column = COLUMNS[section]
        return {
            _DISPLAY_ROLE: f"{column.heading}\n{column.unit and f'({column.unit})'}",
            _TOOLTIP_ROLE: column.tooltip,
            _ALIGNMENT_ROLE: column.alignment,
        }.get(role)

    @override
    def data(self, index: ModelIndex, role: int = 0) -> Any:
        if role == _ALIGNMENT_ROLE:
            return COLUMNS[index.column()].alignment
        if role not in (_DISPLAY_ROLE, _DECORATION_ROLE, _TOOLTIP_ROLE):
            return None
        row, field = self.rows[index.row()], COLUMNS[index.column()].field
        if role == _TOOLTIP_ROLE:  # the notes may not fit in their column
            return _format_notes(row) if field == "lock_state" else None
        if role == _DISPLAY_ROLE:
            return self._format_cell(row, field)
        return QColor((*TALKER_COLORS, UNGROUPED_COLOR)[row[field]]) if field == "talker" else None

    def _format_cell(self, row: np.void, field: str) -> str:
        assert self.source_result
        value = row[field]
        if field == "is_segment":
            return row_to_item(row).get_name(self.source_result)
        if field == "talker":
            return str((*self.source_result.talker_names, "ambiguous")[value])
        if field == "lock_state":
            return _format_notes(row)
        if field in ("start", "end"):
            return format_time(value, 2)
        if row["is_segment"] and field != "energy":
            return ""
        is_external = isinstance(self.source_result, ExternalSeparation)
        if field in ("margin", "uncertainty") and is_external:
            return ""
        if field == "uncertainty":
            return f"{100 * value / self._max_uncertainty:.0f}"
        return f"{value:z.3f}" if field == "margin" else f"{value:z.0f}"
