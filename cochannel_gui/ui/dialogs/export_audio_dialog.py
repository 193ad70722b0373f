"""Asks what audio to export, in which format and under which names."""

from pathlib import Path
from typing import override

from PySide6.QtWidgets import QButtonGroup, QLineEdit, QRadioButton, QWidget

from cochannel_gui.core.separation import Separation
from cochannel_gui.errors import CochannelError
from cochannel_gui.io.audio.file_names import build_file_names
from cochannel_gui.io.audio.writer import AudioOptions, SampleFormat
from cochannel_gui.ui.context import AppContext
from cochannel_gui.ui.dialogs.form_dialog import FormDialog
from cochannel_gui.ui.dialogs.form_fields import ChoiceBox, DirectoryField, create_stage_box
from cochannel_gui.ui.dialogs.questions import confirm_overwrite
from cochannel_gui.ui.services.preferences import get_dialog_directory
from cochannel_gui.ui.widgets.controls import set_accessible_text
from cochannel_gui.ui.widgets.formatting import format_time
from cochannel_gui.ui.widgets.layouts import create_column
from cochannel_gui.ui.widgets.text_labels import ElidedLabel, create_hint

_FORMAT_TITLES = {
    SampleFormat.FLOAT32: "WAV, 32-bit float",
    SampleFormat.PCM16: "WAV, 16-bit PCM",
    SampleFormat.FLAC: "FLAC, 16-bit",
}
_CHANNEL_TITLES = {False: "Two mono files", True: "One stereo file, a talker in each channel"}
_FLOAT_HINT = "Keeps the recording's level, and cannot clip."
_INTEGER_HINT = "If a peak would clip, both talkers are turned down equally."


class ExportAudioDialog(FormDialog):
    """It is accepted only once the user has agreed to replace any existing file of `paths`."""

    def __init__(
        self, parent: QWidget, context: AppContext, sample_format: SampleFormat, is_stereo: bool
    ) -> None:
        self._result: Separation = context.document.displayed_result
        description = f"Writes both talkers at {self._result.recording.sample_rate} Hz."
        super().__init__(parent, "Export audio", description, "Export")
        self._time_range = context.selection.time_range
        self.whole_button, self.selection_button = self._create_range_buttons()
        self.stage_box = create_stage_box(context.view.stage)
        self.format_box = ChoiceBox("Format", "The file format", _FORMAT_TITLES, sample_format)
        self.format_hint = create_hint()
        self.channels_box = ChoiceBox(
            "Channels", "How the talkers are stored", _CHANNEL_TITLES, is_stereo
        )
        self.directory_field = DirectoryField("Output folder", get_dialog_directory().absolute())
        self.stem_field = set_accessible_text(
            QLineEdit(context.document.export_stem), "Name", "The start of each file name"
        )
        self.file_labels = [ElidedLabel(), ElidedLabel()]
        self._build_layout()
        for box in (self.format_box, self.channels_box):
            box.currentIndexChanged.connect(self._refresh_preview)
        for field in (self.directory_field.line_edit, self.stem_field):
            field.textChanged.connect(self._refresh_preview)
        self._refresh_preview()

    def _create_range_buttons(self) -> list[QRadioButton]:
        def format_range(start: float, end: float) -> str:
            return f"{format_time(start, 2)} to {format_time(end, 2)}" + " s" * (end < 60)

        texts = (
            f"Whole recording ({format_range(0, self._result.recording.duration_seconds)})",
            f"Selected time ({format_range(*self._time_range) if self._time_range else 'none'})",
        )
        buttons = [set_accessible_text(QRadioButton(text), text) for text in texts]
        group = QButtonGroup(self)
        for button in buttons:
            group.addButton(button)
        buttons[0].setChecked(True)
        buttons[1].setEnabled(self._time_range is not None)
        return buttons

    def _build_layout(self) -> None:
        self.add_row("Time", self.whole_button)
        self.add_row("", self.selection_button)
        self.add_row("Stage", self.stage_box)
        self.add_row("Format", create_column(self.format_box, self.format_hint))
        self.add_row("Channels", self.channels_box)
        self.add_row("Folder", self.directory_field)
        self.add_row("Name", self.stem_field)
        self.add_row("Files", self.file_labels[0])
        self.add_row("", self.file_labels[1])
        self.finish_layout()

    @property
    def options(self) -> AudioOptions:
        """The chosen stage, format and time."""
        sample_range = None
        if self._time_range and self.selection_button.isChecked():
            sample_rate = self._result.recording.sample_rate
            sample_range = range(*(round(seconds * sample_rate) for seconds in self._time_range))
        return AudioOptions(self.stage_box.value, self.format_box.value, sample_range)

    @property
    def paths(self) -> list[Path]:
        """The files to write: one for each talker, or one stereo file."""
        return [self.directory_field.parse_path() / name for name in self._build_file_names()]

    def _build_file_names(self) -> list[str]:
        stem, suffix = self.stem_field.text(), self.format_box.value.suffix
        return build_file_names(stem, self._result.talker_names, suffix, self.channels_box.value)

    def _refresh_preview(self) -> None:
        sample_format, lines = self.format_box.value, self._build_file_names()
        self.format_hint.setText(_INTEGER_HINT if sample_format.is_integer else _FLOAT_HINT)
        if self.channels_box.value:
            lines.append("Left: {}. Right: {}.".format(*self._result.talker_names))
        for label, line in zip(self.file_labels, lines, strict=True):
            label.setText(line)
        self.run_validation(self._check_entries)

    def _check_entries(self) -> None:
        self.format_box.value.check_sample_rate(self._result.recording.sample_rate)
        self.directory_field.parse_path()
        if not self.stem_field.text().strip():
            raise CochannelError("Type a name.")

    @override
    def accept(self) -> None:
        if confirm_overwrite(self, self.paths):
            super().accept()
