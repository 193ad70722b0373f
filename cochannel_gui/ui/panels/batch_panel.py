"""Separates or evaluates a directory, lists the results, and compares them with another run."""

from collections.abc import Callable, Generator, Sequence
from contextlib import closing
from functools import partial
from pathlib import Path
from typing import NamedTuple, override

from PySide6.QtCore import QModelIndex, Qt, QUrl, Signal
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QWidget

from cochannel_gui.batch.runner import Row, WorkerOptions
from cochannel_gui.errors import escape_undecodable
from cochannel_gui.evaluation.comparison import MEASURES
from cochannel_gui.io.estimates import System, find_systems
from cochannel_gui.io.output_directory import TABLE_NAME, OutputDirectory
from cochannel_gui.settings import Settings
from cochannel_gui.ui.context import AppContext
from cochannel_gui.ui.dialogs.batch_dialog import BatchDialog, BatchRequest
from cochannel_gui.ui.models.batch_results import BatchResults, Column, EarlierEvaluation
from cochannel_gui.ui.models.document import AudioSource
from cochannel_gui.ui.panels.comparison_bar import ComparisonBar
from cochannel_gui.ui.panels.result_table import ResultTable
from cochannel_gui.ui.services.tasks import Task, TaskId, TaskKey
from cochannel_gui.ui.widgets.base_panel import Panel
from cochannel_gui.ui.widgets.controls import create_button, create_label, set_accessible_text
from cochannel_gui.ui.widgets.layouts import create_column, create_row
from cochannel_gui.ui.widgets.text_labels import ElidedLabel

type _Update = Row | str | list[System]  # a result, a note, or the systems of an evaluation
type _SendUpdate = Callable[[_Update], object]


class _BatchKind(NamedTuple):
    title: str
    start: Callable[[BatchRequest, _SendUpdate], tuple[int, Generator[Row]]]  # the count and rows
    columns: Sequence[Column]
    report_name: str


def _start_separation(request: BatchRequest, send: _SendUpdate) -> tuple[int, Generator[Row]]:
    from cochannel_gui.batch.separate import SeparateJob, find_inputs, separate_files

    inputs = find_inputs([request.input_directory], send)
    job = SeparateJob(OutputDirectory(request.output_directory), request.settings, request.stage)
    return len(inputs), separate_files(inputs, job, WorkerOptions())


def _start_evaluation(request: BatchRequest, send: _SendUpdate) -> tuple[int, Generator[Row]]:
    from cochannel_gui.batch.evaluate import create_evaluate_job, evaluate_mixtures
    from cochannel_gui.io.datasets import read_dataset

    mixtures = read_dataset(request.input_directory)
    systems = find_systems(request.named_directories, mixtures, send)
    job = create_evaluate_job(OutputDirectory(request.output_directory), request.settings)
    if systems:
        send(systems)
    return len(mixtures), evaluate_mixtures(mixtures, job, WorkerOptions(), send, systems)


_SEPARATION_COLUMNS = (
    Column("seconds", "Duration (s)", 2),
    Column("talkers_found", "Talkers", 0),
    Column("streams", "Streams", 0),
    Column("fitness", "Objective J", 2),
)
_EVALUATION_COLUMNS = (
    Column("pair", "Pair", None, "SG: talkers of one sex. DG: of both"),
    *(Column(m.get_key(), m.heading, m.decimal_count, "Of the refined stage") for m in MEASURES),
    Column("overall/ESS/Proposed", "Published method, SNR (dB)", 2),
    Column("overall/ESS/ISG", "Its ideal grouping, SNR (dB)", 2),
)
_SEPARATION = _BatchKind("Separating", _start_separation, _SEPARATION_COLUMNS, TABLE_NAME)
_EVALUATION = _BatchKind("Evaluating", _start_evaluation, _EVALUATION_COLUMNS, "report.html")


def _run_batch(kind: _BatchKind, request: BatchRequest, task: Task) -> tuple[int, int]:
    """Send each row and each note, and return the numbers of successes and failures."""
    (total_count, rows), failure_count = kind.start(request, task.send_update), 0
    with closing(rows):
        for count, row in enumerate(rows, 1):
            failure_count += "error" in row
            task.report_progress(count / total_count)
            task.send_update(row)
    return total_count - failure_count, failure_count


class BatchPanel(Panel):
    """A batch's dialog keeps its entries, but takes the settings of any displayed result."""

    open_requested = Signal(object, object)  # AudioSource, Settings
    outputs_requested = Signal(object, str)  # a system's two paths and its name, for result A

    def __init__(self, context: AppContext) -> None:
        super().__init__()
        self._context, self._settings = context, Settings()
        self._is_running = False
        self._report_path = Path()
        self._dialogs: dict[bool, BatchDialog] = {}  # by `is_evaluation`
        self._evaluations: list[EarlierEvaluation] = []  # those that finished in this window
        self._pending_outputs: tuple[AudioSource, tuple[Path, ...], str] | None = None
        self.model = BatchResults(self)
        self.comparison_bar = ComparisonBar(context, self.model)
        self.comparison_bar.hide()
        tooltip = "Double-click a row, or press Enter, to open it"
        self.table = set_accessible_text(ResultTable(self.model), "Batch results", tooltip)
        self.comparison_bar.comparison_changed.connect(self.table.reset_columns)
        self.table.activated.connect(self._on_row_activated)
        self.note_label = create_label()  # the Notes column is too narrow for a whole message
        self.note_label.hide()
        self.table.selectionModel().currentRowChanged.connect(self._on_current_row_changed)
        self.status_label = ElidedLabel("Results of File > Separate a folder or Evaluate a set")
        self.report_button = create_button(
            "Open the report",
            "Open the report or the table of results in another application",
            lambda: self._open_externally(self._report_path),
        )
        self.directory_button = create_button(
            "Open the folder",
            "Show the output folder in the file manager",
            lambda: self._open_externally(self._report_path.parent),
        )
        self.report_button.setEnabled(False)
        self.directory_button.setEnabled(False)
        footer = create_row((self.status_label, 1), self.directory_button, self.report_button)
        self.setLayout(
            create_column(self.comparison_bar, (self.table, 1), self.note_label, footer, margin=6)
        )
        self.setFocusProxy(self.table)
        context.tasks.finished.connect(self._on_task_finished)
        context.document.opened.connect(self._on_document_opened)

    def _on_row_activated(self, index: QModelIndex) -> None:
        source, run = AudioSource(Path(self.model.rows[index.row()]["input"])), self.model.other_run
        paths = self.model.get_estimate_paths(index.row())
        self._pending_outputs = (source, paths, run.name) if run and paths else None
        self.open_requested.emit(source, self._settings)

    def _on_document_opened(self) -> None:
        """The user may have cancelled the opening of the row, and opened something else."""
        pending_outputs, self._pending_outputs = self._pending_outputs, None
        if pending_outputs and pending_outputs[0] is self._context.document.audio_source:
            self.outputs_requested.emit(*pending_outputs[1:])

    def _on_current_row_changed(self, index: QModelIndex) -> None:
        self._show_note(self.model.rows[index.row()]["notes"] if index.isValid() else "")

    def _show_note(self, text: str) -> None:
        self.note_label.setText(escape_undecodable(text))
        self.note_label.setVisible(bool(text))

    def request_batch(self, window: QWidget, is_evaluation: bool) -> bool:
        """Ask for a batch's directories and settings, start it, and return whether it started."""
        if is_evaluation not in self._dialogs:
            self._dialogs[is_evaluation] = BatchDialog(window, is_evaluation)
        dialog, document = self._dialogs[is_evaluation], self._context.document
        if document.is_open:
            dialog.set_settings(document.displayed_result.settings)
        if not dialog.exec():
            return False
        self._start_task(_EVALUATION if is_evaluation else _SEPARATION, dialog.build_request())
        return True

    def _start_task(self, kind: _BatchKind, request: BatchRequest) -> None:
        self._settings = request.settings
        self._report_path = request.output_directory / kind.report_name
        self.model.reset_rows(kind.columns)
        self.table.sortByColumn(-1, Qt.SortOrder.AscendingOrder)
        self.note_label.hide()
        self.comparison_bar.set_runs(earlier_evaluations := self._evaluations[::-1])
        self.comparison_bar.setVisible(kind is _EVALUATION)
        self.status_label.setText(f"{kind.title} into {request.output_directory}")
        self.report_button.setEnabled(False)
        self.directory_button.setEnabled(False)

        def on_success(counts: tuple[int, int]) -> None:
            self._is_running = False
            done_count, failure_count = counts
            self.status_label.setText(
                f"{done_count} done, {failure_count} failed. Output: {request.output_directory}"
            )
            self.report_button.setEnabled(done_count > 0)  # else a report is an earlier batch's
            if kind is _EVALUATION and done_count:
                name = f"Run {len(self._evaluations) + 1} ({request.output_directory.name})"
                self._evaluations.append(
                    EarlierEvaluation.from_rows(escape_undecodable(name), self.model.rows)
                )

        def on_update(update: _Update) -> None:
            if isinstance(update, str):
                self._context.notices.add_notice(update, TaskId(TaskKey.BATCH))
            elif isinstance(update, list):
                self.comparison_bar.set_runs([*update, *earlier_evaluations], chosen_index=0)
            else:
                self.model.append_row(update)
                if "error" in update:
                    self._show_note(update["error"])
                self.schedule_refresh()

        self._is_running = True
        work = partial(_run_batch, kind, request)
        self._context.tasks.start(
            TaskKey.BATCH, work, on_success, on_update=on_update, title=kind.title
        )

    def _open_externally(self, path: Path) -> None:
        if not (path.exists() and QDesktopServices.openUrl(QUrl.fromLocalFile(path))):
            cause = "no application opens it" if path.exists() else "it no longer exists"
            self._context.show_refusal(f"Cannot open {path}: {cause}.")

    @override
    def refresh(self) -> None:
        self.model.refresh()
        self.comparison_bar.show_difference()
        self.table.widen_columns()

    def _on_task_finished(self, task_id: TaskId) -> None:
        if task_id.key != TaskKey.BATCH:
            return
        self.directory_button.setEnabled(self._report_path.parent.is_dir())
        if self._is_running:
            self._is_running = False
            row_count = self.model.rowCount()
            self.status_label.setText(f"Stopped with {row_count} finished. Run it again to resume.")
