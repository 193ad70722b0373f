"""Chooses the run that the Batch panel compares with, and states the mean difference."""

from collections.abc import Sequence

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QComboBox, QWidget

from cochannel_gui.errors import CochannelError, escape_undecodable
from cochannel_gui.evaluation.comparison import MEASURES, SI_SDRI, PairedDifference
from cochannel_gui.evaluation.score_csv import read_per_mixture_csv
from cochannel_gui.io.text import format_count
from cochannel_gui.ui.context import AppContext
from cochannel_gui.ui.dialogs.file_dialogs import choose_files
from cochannel_gui.ui.dialogs.form_fields import ChoiceBox
from cochannel_gui.ui.models.batch_results import BatchResults, EarlierEvaluation, OtherRun
from cochannel_gui.ui.widgets.controls import (
    create_button,
    create_caption,
    create_label,
    set_accessible_text,
)
from cochannel_gui.ui.widgets.layouts import create_column, create_row

_MIN_NAME_CHARACTERS = 12


def _describe_difference(name: str, difference: PairedDifference) -> str:
    measure, mixture_count = difference.measure, difference.mean.score_count
    if not mixture_count:
        return f"No mixture has {measure.title} for both {name} and this run."
    mean = f"{difference.format_mean()} {measure.unit}".strip()
    interval = difference.format_interval()
    interval = interval and f" (95% interval {interval})"
    return f"{name} − this run: {mean}{interval}, {format_count(mixture_count, 'mixture')}"


class ComparisonBar(QWidget):
    """Sets the comparison of `model`."""

    comparison_changed = Signal()

    def __init__(self, context: AppContext, model: BatchResults) -> None:
        super().__init__()
        self._context, self._model = context, model
        self._runs: list[OtherRun | None] = []  # of the items in `run_box`
        tooltip = "A system in this evaluation, or an earlier evaluation of the same mixtures"
        self.run_box = set_accessible_text(QComboBox(), "Compare with", tooltip)
        self.run_box.setSizeAdjustPolicy(
            QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon
        )
        self.run_box.setMinimumContentsLength(_MIN_NAME_CHARACTERS)
        self.run_box.setMaximumWidth(20 * self.fontMetrics().height())
        self.browse_button = create_button(
            "Browse…",
            "Compare with the per_mixture.csv of another evaluation",
            lambda: context.actions.run_command(self._load_evaluation),
        )
        titles = {measure: measure.title for measure in MEASURES}
        self.measure_box = ChoiceBox("Measure", "The measure to compare", titles, SI_SDRI)
        self.difference_label = create_label()
        controls = create_row(
            create_caption("Compare with"),
            (self.run_box, 100),
            self.browse_button,
            create_caption("by"),
            self.measure_box,
            None,
        )
        self.setLayout(create_column(controls, self.difference_label))
        for box in (self.run_box, self.measure_box):
            box.activated.connect(self._apply_choice)

    def set_runs(self, runs: Sequence[OtherRun], chosen_index: int | None = None) -> None:
        """Offer `runs`, and compare with the one at `chosen_index`, if any."""
        self._runs = [None, *runs]
        self.run_box.clear()
        self.run_box.addItems(["No other run", *(run.name for run in runs)])
        self.run_box.setCurrentIndex(0 if chosen_index is None else chosen_index + 1)
        self._apply_choice()

    def _load_evaluation(self) -> None:
        title = "Choose the per_mixture.csv of another evaluation"
        for path in choose_files(self, title, "Tables", [".csv"]):
            name = path.parent.name if path.stem == "per_mixture" else path.stem
            rows = read_per_mixture_csv(path)
            if not rows:
                raise CochannelError(f"{path} holds no mixtures.")
            runs = list(filter(None, self._runs))
            run = EarlierEvaluation.from_rows(escape_undecodable(name or path.stem), rows)
            if run not in runs:
                runs.append(run)
            self.set_runs(runs, runs.index(run))

    def _apply_choice(self) -> None:
        self._model.set_comparison(self._runs[self.run_box.currentIndex()], self.measure_box.value)
        self.show_difference()
        self.comparison_changed.emit()

    def show_difference(self) -> None:
        """State the mean difference of the model's rows."""
        run = self._model.other_run
        self.measure_box.setEnabled(run is not None)
        self.difference_label.setVisible(run is not None)
        if run is not None:
            text = _describe_difference(run.name, self._model.compute_difference())
            self.difference_label.setText(text)
