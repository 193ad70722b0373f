"""Shows how many talkers were found, with each one's name and score."""

from typing import override

from PySide6.QtWidgets import QLineEdit, QSizePolicy

from cochannel_gui.evaluation.metrics import get_measure_name
from cochannel_gui.palette import TALKER_COLORS
from cochannel_gui.ui.context import AppContext
from cochannel_gui.ui.panels.setting_controls import SettingControls
from cochannel_gui.ui.services.tasks import TaskKey
from cochannel_gui.ui.widgets.base_panel import ResponsivePanel
from cochannel_gui.ui.widgets.controls import create_label, set_accessible_text
from cochannel_gui.ui.widgets.layouts import allow_clipping, create_column, create_row

_SCORE_TOOLTIP = (
    "The score as it is, and if the streams were ideally grouped. SI-SDRi is the gain against "
    "the clean source; the binary stages show SNR against the ideal binary mask"
)


class TalkersPanel(ResponsivePanel):
    """While an edit is being scored, the previous scores stay, disabled."""

    min_row_aspect_ratio = 14

    def __init__(self, context: AppContext) -> None:
        super().__init__(
            context.document.changed, context.score_model.changed, context.tasks.changed
        )
        self._context, self._document = context, context.document
        self._scored_key: object = None
        self.status_label = allow_clipping(create_label(word_wrap=False))
        self.controls = SettingControls(context, self)
        self.name_fields = [
            set_accessible_text(QLineEdit(maxLength=80), f"Name of talker {number}", "Type a name")
            for number in (1, 2)
        ]
        self.score_labels = [
            set_accessible_text(
                create_label(word_wrap=False), f"Score of talker {number}", _SCORE_TOOLTIP
            )
            for number in (1, 2)
        ]
        count_label = create_label("How many", word_wrap=False)
        count_box = self.controls.create_field("talkers")
        rows = [create_row(count_label, count_box, (self.status_label, 1))]
        for color, field, score_label in zip(
            TALKER_COLORS, self.name_fields, self.score_labels, strict=True
        ):
            field.editingFinished.connect(self._commit_names)
            field.returnPressed.connect(context.input_finished)
            swatch = create_label(f"<font color={color}>■</font>", is_rich=True, word_wrap=False)
            rows.append(create_row(swatch, (field, 1), score_label))
        for row in rows:
            row.setContentsMargins(3, 0, 8, 0)
        layout = create_column(*((row, 1) for row in rows), margin=3)
        layout.setSpacing(3)
        self.setLayout(layout)
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)

    def _commit_names(self) -> None:
        old_names = self._document.result.talker_names
        first, second = (
            (field.text().strip() or name) if field.isModified() else name
            for field, name in zip(self.name_fields, old_names, strict=True)
        )
        for field in self.name_fields:
            field.setModified(False)
        if (first, second) != old_names:
            self._document.set_talker_names((first, second))

    def _format_status(self) -> str:
        result = self._document.displayed_result
        if result.is_complete:
            return result.talker_count_message + " (ideal streams)" * result.has_ideal_streams
        if self._context.tasks.is_running(TaskKey.ANALYZE):
            return "Analysing…"
        return "Not fully analysed: press F5 to go on"

    @override
    def refresh(self) -> None:
        result, scores = self._document.displayed_result, self._context.score_model.scores
        measure = get_measure_name(self._context.view.stage)
        key = id(result.recording), self._document.is_showing_reference, measure
        self.status_label.setText(self._format_status())
        self.controls.show_settings()
        for talker, (field, label) in enumerate(
            zip(self.name_fields, self.score_labels, strict=True)
        ):
            if not field.isModified():
                field.setText(result.talker_names[talker])
            field.setEnabled(not self._document.is_showing_reference)
            label.setVisible(result.sources is not None)
            label.setEnabled(scores is not None)
            if scores:
                self._scored_key = key
                ideal = "" if scores.ideal is None else f", ideal {scores.ideal[talker]:.1f}"
                label.setText(f"{measure} {scores.actual[talker]:.1f} dB{ideal}")
            elif not result.is_complete or self._scored_key != key:
                label.setText(f"{measure} …")
