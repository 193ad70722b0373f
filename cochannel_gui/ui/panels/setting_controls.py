"""Links controls to the document's settings."""

from dataclasses import replace
from functools import partial
from typing import override

from PySide6.QtCore import QEvent, QObject, QSignalBlocker, Qt
from PySide6.QtWidgets import QCheckBox, QComboBox, QWidget

from cochannel_gui.settings import (
    SETTINGS,
    BooleanSetting,
    ChoiceSetting,
    NumberSetting,
    Setting,
    SettingValue,
)
from cochannel_gui.ui.context import AppContext
from cochannel_gui.ui.dialogs.form_dialog import INDICATOR_STYLE_SHEET
from cochannel_gui.ui.widgets.controls import set_accessible_text
from cochannel_gui.ui.widgets.number_field import NumberField
from cochannel_gui.ui.widgets.space_key import claim_space_key
from cochannel_gui.ui.widgets.value_slider import ValueSlider

type _Field = QCheckBox | QComboBox | NumberField


class WheelFilter(QObject):
    """An event filter with which the wheel scrolls the panel, and never changes a setting."""

    @override
    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        is_wheel = event.type() == QEvent.Type.Wheel
        if is_wheel:
            event.ignore()
        return is_wheel


def create_number_field(context: AppContext, setting: NumberSetting) -> NumberField:
    """Create a field with the limits of `setting`, which reports an invalid entry as a refusal."""
    field = NumberField(setting.minimum, setting.maximum, setting.decimal_count, setting.step)
    field.finished.connect(context.input_finished)
    field.rejected.connect(context.show_refusal)
    return field


class SettingControls(QObject):
    """Each entry or drag is one undo step. `fields` and `sliders` have keys of SETTINGS."""

    def __init__(self, context: AppContext, parent: QWidget) -> None:
        super().__init__(parent)
        self._context, self._document = context, context.document
        self.fields: dict[str, _Field] = {}
        self.sliders: dict[str, ValueSlider] = {}
        self._drag_revision: int | None = None  # the document's, after the drag's latest change

    def create_field(self, keyword: str) -> _Field:
        """Create a check box, a combo box or a number field for the setting `keyword`."""
        field: _Field
        match setting := SETTINGS[keyword]:
            case BooleanSetting():
                field = self._create_check_box(setting)
            case ChoiceSetting():
                field = self._create_combo_box(setting)
            case NumberSetting():
                field = self._create_number_field(setting)
        self.fields[keyword] = field
        field.installEventFilter(WheelFilter(field))
        return set_accessible_text(field, setting.label, setting.description)

    def _create_check_box(self, setting: BooleanSetting) -> QCheckBox:
        box = claim_space_key(QCheckBox(setting.label))
        box.setStyleSheet(INDICATOR_STYLE_SHEET)
        box.toggled.connect(partial(self._set_value, setting))
        return box

    def _create_combo_box(self, setting: ChoiceSetting) -> QComboBox:
        box = QComboBox()
        box.setFocusPolicy(Qt.FocusPolicy.StrongFocus)  # the wheel must not take the keyboard
        for choice, label in zip(setting.choices, setting.choice_labels, strict=True):
            box.addItem(label, choice.value)
        box.activated.connect(lambda index: self._set_value(setting, box.itemData(index)))
        return box

    def _create_number_field(self, setting: NumberSetting) -> NumberField:
        field = create_number_field(self._context, setting)
        field.valueChanged.connect(
            lambda value: self._set_value(setting, value if setting.decimal_count else round(value))
        )
        return field

    def create_slider(self, keyword: str, values: tuple[float, ...]) -> ValueSlider:
        """Create a slider that sets the setting `keyword` to one of `values`."""
        setting, slider = SETTINGS[keyword], ValueSlider(values)
        slider.drag_started.connect(self._on_drag_started)
        slider.value_chosen.connect(partial(self._set_dragged_value, setting))
        slider.installEventFilter(WheelFilter(slider))
        self.sliders[keyword] = slider
        return set_accessible_text(slider, f"{setting.label} slider", setting.description)

    def _set_value(self, setting: Setting, value: SettingValue) -> None:
        settings = self._document.result.settings.with_value(setting, value)
        if settings != self._document.result.settings and not self._document.is_showing_reference:
            self._document.set_settings(f"Set {setting.label}", settings)

    def _on_drag_started(self) -> None:
        self._context.input_finished.emit()
        self._drag_revision = None

    def _set_dragged_value(self, setting: Setting, value: float) -> None:
        """Later values amend the drag's undo step, unless another edit or a save came between."""
        document, old_revision = self._document, self._document.revision
        if old_revision == self._drag_revision and document.is_modified:
            settings = document.result.settings.with_value(setting, value)
            document.apply_edit(replace(document.result, settings=settings))
        else:
            self._set_value(setting, value)
        if document.revision != old_revision:
            self._drag_revision = document.revision

    def show_settings(self) -> None:
        """Show the displayed result's settings. Those of the reference result are read-only."""
        settings = self._document.displayed_result.settings
        for keyword, control in (*self.fields.items(), *self.sliders.items()):
            control.setEnabled(not self._document.is_showing_reference)
            value = settings.get_value(SETTINGS[keyword])
            with QSignalBlocker(control):
                if isinstance(control, QCheckBox):
                    control.setChecked(bool(value))
                elif isinstance(control, QComboBox):
                    control.setCurrentIndex(control.findData(value))
                elif isinstance(control, ValueSlider):
                    control.show_nearest_value(float(value))
                elif control.value() != value:  # setting it would discard text being typed
                    control.setValue(float(value))
