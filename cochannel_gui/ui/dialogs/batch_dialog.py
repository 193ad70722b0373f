"""Asks for a batch's directories, other systems, preset, stage and settings."""

from pathlib import Path
from typing import Any, NamedTuple, override

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QGridLayout, QWidget

from cochannel_gui.errors import CochannelError
from cochannel_gui.settings import (
    PRESET_SETTINGS,
    PRESET_STAGES,
    SETTINGS,
    BooleanSetting,
    ChoiceSetting,
    Preset,
    Setting,
    Settings,
    Stage,
)
from cochannel_gui.ui.dialogs.form_dialog import FormDialog
from cochannel_gui.ui.dialogs.form_fields import ChoiceBox, DirectoryField, create_stage_box
from cochannel_gui.ui.dialogs.systems_field import SystemsField
from cochannel_gui.ui.widgets.controls import create_label, set_accessible_text
from cochannel_gui.ui.widgets.number_field import NumberField
from cochannel_gui.ui.widgets.text_labels import create_heading

_SEPARATION_TEXTS = (
    "Separate a folder",
    "Writes two WAV files for each recording in the folder and its subfolders, and a table of the "
    "results. Recordings that are already done with these settings are skipped.",
    "Separate",
)
_EVALUATION_TEXTS = (
    "Evaluate a set",
    "Scores every stage against the clean sources, and writes a report. A set is a folder that "
    "holds mix, s1 and s2, with equal file names in each.",
    "Evaluate",
)
_PRESET_TITLES = {
    Preset.DEFAULT: "Default",
    Preset.PUBLISHED: "Published: as in Hu and Wang (2011)",
}


class BatchRequest(NamedTuple):
    """All that a batch needs. An evaluation scores every stage, and so ignores `stage`."""

    input_directory: Path
    output_directory: Path
    stage: Stage
    settings: Settings
    named_directories: tuple[tuple[str, Path], ...] = ()  # of the other systems to evaluate


class BatchDialog(FormDialog):
    """Its settings apply only to the batch. `controls` has the keys of SETTINGS."""

    def __init__(self, parent: QWidget, is_evaluation: bool) -> None:
        super().__init__(parent, *(_EVALUATION_TEXTS if is_evaluation else _SEPARATION_TEXTS))
        self._output_suffix = "-evaluation" if is_evaluation else "-separated"
        self._suggested_output = ""
        self.input_field = DirectoryField("Input folder")
        self.output_field = DirectoryField("Output folder")
        self.systems_field = SystemsField()
        self._is_evaluation = is_evaluation
        self.preset_box = ChoiceBox(
            "Preset", "Sets the fields below, except the seed", _PRESET_TITLES, Preset.DEFAULT
        )
        self.preset_box.setPlaceholderText("Custom")
        self.stage_box = create_stage_box(Stage.REFINED)
        self.controls = {
            keyword: self._create_control(setting) for keyword, setting in SETTINGS.items()
        }
        self.add_row("Input folder", self.input_field)
        self.add_row("Output folder", self.output_field)
        self.add_row("Other systems", self.systems_field)
        self.form.setRowVisible(self.systems_field, is_evaluation)
        self.add_row("Preset", self.preset_box)
        self.add_row("Stage", self.stage_box)
        self.form.setRowVisible(self.stage_box, not is_evaluation)
        self.form.addRow(create_heading("Grouping", "medium"))
        self._add_setting_rows()
        self.finish_layout()
        self._show_settings(Settings())
        self.preset_box.activated.connect(lambda: self._apply_preset(self.preset_box.value))
        for control in (self.stage_box, *self.controls.values()):
            if isinstance(control, ChoiceBox):
                control.currentIndexChanged.connect(self._validate_entries)
            else:
                control.lineEdit().textChanged.connect(self._validate_entries)
                control.valueChanged.connect(self._validate_entries)
        self.input_field.line_edit.textChanged.connect(self._suggest_output_directory)
        for field in (self.input_field, self.output_field):
            field.line_edit.textChanged.connect(self._validate_entries)
        self.systems_field.changed.connect(self._validate_entries)
        self.systems_field.row_count_changed.connect(self._fit_height)

    def _fit_height(self) -> None:
        self.form.invalidate()
        self._column.activate()
        self.resize(self.width(), self.heightForWidth(self.width()))

    def _create_control(self, setting: Setting) -> ChoiceBox[Any] | NumberField:
        if isinstance(setting, ChoiceSetting):
            titles = dict(zip(setting.choices, setting.choice_labels, strict=True))
            return ChoiceBox(setting.label, setting.description, titles, next(iter(titles)))
        if isinstance(setting, BooleanSetting):
            return ChoiceBox(setting.label, setting.description, {True: "On", False: "Off"}, True)
        field = NumberField(setting.minimum, setting.maximum, setting.decimal_count, setting.step)
        return set_accessible_text(field, setting.label, setting.description)

    def _add_setting_rows(self) -> None:
        """Fill two columns, one after the other."""
        grid = QGridLayout()
        grid.setHorizontalSpacing(self.form.horizontalSpacing())
        grid.setVerticalSpacing(self.form.verticalSpacing())
        self.form.addRow(grid)
        row_count = (len(SETTINGS) + 1) // 2
        for index, (keyword, setting) in enumerate(SETTINGS.items()):
            column, row = divmod(index, row_count)
            grid.addWidget(create_label(setting.label, word_wrap=False), row, 2 * column)
            grid.addWidget(self.controls[keyword], row, 2 * column + 1)
            grid.setColumnStretch(2 * column + 1, 1)

    def set_settings(self, settings: Settings) -> None:
        """Show `settings`, and their preset's stage unless they had that preset already."""
        if settings.preset and settings.preset != self._find_preset():
            self.stage_box.set_value(PRESET_STAGES[settings.preset])
        self._show_settings(settings)

    def _apply_preset(self, preset: Preset) -> None:
        self.stage_box.set_value(PRESET_STAGES[preset])
        self._show_settings(PRESET_SETTINGS[preset], skipped_keyword="seed")

    def _show_settings(self, settings: Settings, skipped_keyword: str = "") -> None:
        for keyword, control in self.controls.items():
            if keyword == skipped_keyword:
                continue
            if isinstance(control, ChoiceBox):
                control.set_value(getattr(settings, keyword))
            else:
                control.setValue(getattr(settings, keyword))

    def build_request(self) -> BatchRequest:
        """Return the entries. Raise `CochannelError` for the first invalid one."""
        input_directory = self.input_field.parse_path(must_exist=True)
        output_directory = self.output_field.parse_path()
        named_directories = self.systems_field.parse_systems()
        stage, settings = self.stage_box.value, self._parse_settings()
        return BatchRequest(input_directory, output_directory, stage, settings, named_directories)

    def _parse_settings(self) -> Settings:
        values: dict[str, Any] = {}
        for keyword, control in self.controls.items():
            if isinstance(control, ChoiceBox):
                values[keyword] = control.value
            elif control.hasAcceptableInput():
                values[keyword] = control.value() if control.decimals() else round(control.value())
            else:
                limits = f"{control.minimum():.12g} to {control.maximum():.12g}"
                raise CochannelError(f"{control.accessibleName()} must be from {limits}.")
        return Settings(**values)

    def _find_preset(self) -> Preset | None:
        """Return the preset that has the entered settings, whatever the stage, if any."""
        try:
            return self._parse_settings().preset
        except CochannelError:
            return None

    def _suggest_output_directory(self, input_text: str) -> None:
        """Name a sibling of the input directory, unless the user has chosen another."""
        if self.output_field.line_edit.text() in ("", self._suggested_output):
            path = Path(input_text)
            self._suggested_output = f"{path}{self._output_suffix}" if path.name else ""
            self.output_field.line_edit.setText(self._suggested_output)

    def _validate_entries(self) -> None:
        self.run_validation(self.build_request)
        preset = self._find_preset()
        if preset and (self._is_evaluation or self.stage_box.value == PRESET_STAGES[preset]):
            self.preset_box.set_value(preset)
        else:
            self.preset_box.setCurrentIndex(-1)

    @override
    def showEvent(self, event: QShowEvent) -> None:
        self._validate_entries()  # the directories may have changed since it was last shown
        super().showEvent(event)
