"""The rows of a batch, with each column's mean and a comparison with another run."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple, override

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QObject, QPersistentModelIndex, Qt

from cochannel_gui.batch.runner import Row
from cochannel_gui.evaluation.comparison import (
    SI_SDRI,
    Measure,
    PairedDifference,
    ScoreRow,
    compute_mean,
    compute_paired_difference,
    format_score,
)
from cochannel_gui.io.estimates import OWN_SYSTEM_NAME, System
from cochannel_gui.ui.widgets.formatting import format_single_line
from cochannel_gui.ui.widgets.text_labels import format_plain_tooltip

type _Index = QModelIndex | QPersistentModelIndex
_Role = Qt.ItemDataRole
_ROOT = QModelIndex()
_MAX_HEADING_LENGTH = 14
# The keys that the model adds to a row. No column of a batch starts with a slash.
_OWN_KEY, _OTHER_KEY, _DIFFERENCE_KEY = _COMPARISON_KEYS = "/own", "/other", "/difference"


class Column(NamedTuple):
    """A column of text, or of numbers if it has a `decimal_count`."""

    key: str
    heading: str
    decimal_count: int | None = None
    description: str = ""


class EarlierEvaluation(NamedTuple):
    """Our scores in another evaluation, which has no audio outputs."""

    name: str
    rows_by_mixture: Mapping[str, ScoreRow]  # by `input_digest`, or by `input` if it has none

    @classmethod
    def from_rows(cls, name: str, rows: Sequence[ScoreRow]) -> EarlierEvaluation:
        """Index `rows` by their content, since two sets may use the same names."""
        return cls(name, {row.get("input_digest", row["input"]): row for row in rows})


type OtherRun = System | EarlierEvaluation


def _find_other_score(run: OtherRun, row: ScoreRow, measure: Measure) -> float | None:
    if isinstance(run, System):
        return row.get(measure.get_key(run.name))
    rows = run.rows_by_mixture
    other_row = rows.get(row.get("input_digest", "")) or rows.get(row["input"], {})
    return other_row.get(measure.get_key())


class BatchResults(QAbstractTableModel):
    """Sorting, appending and comparing all preserve a view's selection."""

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.rows: list[Row] = []  # in the displayed order
        self.other_run: OtherRun | None = None
        self.measure = SI_SDRI
        self._batch_columns: Sequence[Column] = ()
        self._columns: list[Column] = []
        self._mean_texts: dict[str, str] = {}  # by key
        self._sort_column, self._sort_order = -1, Qt.SortOrder.AscendingOrder

    def reset_rows(self, columns: Sequence[Column]) -> None:
        """Remove all rows and the comparison, and use `columns` between Name and Notes."""
        self.beginResetModel()
        self.rows, self.other_run, self._mean_texts, self._sort_column = [], None, {}, -1
        self._batch_columns = columns
        self._build_columns()
        self.endResetModel()

    def _build_columns(self) -> None:
        name, heading = self.other_run.name if self.other_run else "", self.measure.heading
        short_name = name[:_MAX_HEADING_LENGTH] + "…" * (len(name) > _MAX_HEADING_LENGTH)
        decimal_count = self.measure.decimal_count
        self._columns = [
            Column("name", "Name"),
            *self._batch_columns,
            Column(_OWN_KEY, OWN_SYSTEM_NAME, decimal_count, f"{heading} of this run"),
            Column(_OTHER_KEY, short_name, decimal_count, f"{heading} of {name}"),
            Column(_DIFFERENCE_KEY, "Difference", decimal_count, f"{name} minus this run"),
            Column("notes", "Notes"),
        ]

    def is_column_shown(self, column_index: int) -> bool:
        """A comparison's columns replace the batch's numeric ones."""
        column = self._columns[column_index]
        is_compared = column.key in _COMPARISON_KEYS
        return column.decimal_count is None or is_compared == (self.other_run is not None)

    def append_row(self, row: Row) -> None:
        """Append a copy of `row`. `refresh` then sorts it, and includes it in the means."""
        row = row | {"notes": row.get("error") or row.get("notes", "")}
        self._compare_row(row)
        self.beginInsertRows(_ROOT, len(self.rows), len(self.rows))
        self.rows.append(row)
        self.endInsertRows()

    def _compare_row(self, row: Row) -> None:
        own_score = row.get(self.measure.get_key())
        other_score = self.other_run and _find_other_score(self.other_run, row, self.measure)
        for key in _COMPARISON_KEYS:
            row.pop(key, None)
        if own_score is not None:
            row[_OWN_KEY] = own_score
            if other_score is not None:
                row |= {_OTHER_KEY: other_score, _DIFFERENCE_KEY: other_score - own_score}

    def set_comparison(self, other_run: OtherRun | None, measure: Measure) -> None:
        """Compare the rows with `other_run` by `measure`."""
        self.other_run, self.measure = other_run, measure
        self._build_columns()
        for row in self.rows:
            self._compare_row(row)
        self.refresh()

    def compute_difference(self) -> PairedDifference:
        """Return the other run's scores minus this run's."""
        return compute_paired_difference(self.rows, _OTHER_KEY, _OWN_KEY, self.measure)

    def get_estimate_paths(self, row_index: int) -> tuple[Path, ...]:
        """Return the other run's two outputs for a row, or () if it has no valid ones."""
        row = self.rows[row_index]
        if not isinstance(self.other_run, System) or _OTHER_KEY not in row:
            return ()
        return self.other_run.estimate_paths[Path(row["input"])]

    def _format_mean(self, column: Column) -> str:
        """The means of a comparison are those of the mixtures that both runs have."""
        required_key = _DIFFERENCE_KEY if column.key in _COMPARISON_KEYS else column.key
        values = [row[column.key] for row in self.rows if row.get(required_key, "") != ""]
        if column.decimal_count is None or not values:
            return ""
        mean = compute_mean(values).value or 0
        is_signed = column.key == _DIFFERENCE_KEY
        return f"mean {format_score(mean, column.decimal_count or 1, is_signed=is_signed)}"

    def refresh(self) -> None:
        """Update the means and the order of the rows."""
        self._mean_texts = {
            column.key: self._format_mean(column)
            for column in self._columns
            if column.decimal_count is not None
        }
        if self._columns:
            self.headerDataChanged.emit(Qt.Orientation.Horizontal, 0, len(self._columns) - 1)
            self.sort(self._sort_column, self._sort_order)

    @override
    def sort(self, column: int, order: Qt.SortOrder = Qt.SortOrder.AscendingOrder) -> None:
        """Empty cells come last in either order. A `column` of -1 keeps the present order."""
        self._sort_column, self._sort_order = column, order
        self.layoutAboutToBeChanged.emit()
        old_rows = list(self.rows)
        if 0 <= column < len(self._columns):
            key = self._columns[column].key
            filled_rows = [row for row in old_rows if row.get(key, "") != ""]
            filled_rows.sort(key=lambda row: row[key], reverse=order == order.DescendingOrder)
            self.rows = filled_rows + [row for row in old_rows if row.get(key, "") == ""]
        indices_by_id = {id(row): index for index, row in enumerate(self.rows)}
        old_indices = self.persistentIndexList()
        self.changePersistentIndexList(
            old_indices,
            [self.index(indices_by_id[id(old_rows[i.row()])], i.column()) for i in old_indices],
        )
        self.layoutChanged.emit()

    @override
    def rowCount(self, parent: _Index = _ROOT) -> int:
        return 0 if parent.isValid() else len(self.rows)

    @override
    def columnCount(self, parent: _Index = _ROOT) -> int:
        return 0 if parent.isValid() else len(self._columns)

    @staticmethod
    def _get_alignment(column: Column) -> Qt.AlignmentFlag:
        flags = Qt.AlignmentFlag
        return flags.AlignLeft if column.decimal_count is None else flags.AlignRight

    @override
    def data(self, index: _Index, role: int = _Role.DisplayRole) -> Any:
        if role == _Role.TextAlignmentRole:
            alignment = self._get_alignment(self._columns[index.column()])
            return alignment | Qt.AlignmentFlag.AlignVCenter
        if role != _Role.DisplayRole:
            return None
        column = self._columns[index.column()]
        value = self.rows[index.row()].get(column.key, "")
        if isinstance(value, str):
            return format_single_line(value)
        is_signed = column.key == _DIFFERENCE_KEY
        return format_score(value, column.decimal_count or 0, is_signed=is_signed)

    @override
    def headerData(
        self, section: int, orientation: Qt.Orientation, role: int = _Role.DisplayRole
    ) -> Any:
        if orientation != Qt.Orientation.Horizontal or section >= len(self._columns):
            return None
        column = self._columns[section]
        if role == _Role.DisplayRole:
            return f"{column.heading}\n{self._mean_texts.get(column.key, '')}"
        if role == _Role.ToolTipRole and column.description:
            return format_plain_tooltip(column.description)
        return self._get_alignment(column) if role == _Role.TextAlignmentRole else None
