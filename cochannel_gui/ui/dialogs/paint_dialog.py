"""Asks for the frequencies between which the selected time is painted."""

from PySide6.QtWidgets import QWidget

from cochannel_gui.auditory.filterbank import SAMPLE_RATE
from cochannel_gui.ui.dialogs.form_dialog import FormDialog
from cochannel_gui.ui.dialogs.form_fields import ChoiceBox
from cochannel_gui.ui.widgets.controls import set_accessible_text
from cochannel_gui.ui.widgets.number_field import NumberField
from cochannel_gui.unvoiced.assignment import UNASSIGNED

FULL_BAND_HERTZ = (0.0, SAMPLE_RATE / 2)
_DESCRIPTION = "Gives the sound between two frequencies to one talker, as the brush does."


class PaintDialog(FormDialog):
    """It starts at `band_hertz` and `talker_index`, where UNASSIGNED erases."""

    def __init__(
        self,
        parent: QWidget,
        talker_names: tuple[str, str],
        talker_index: int,
        band_hertz: tuple[float, float],
    ) -> None:
        super().__init__(parent, "Paint the selected time", _DESCRIPTION, "Paint")
        self.low_field = self._add_frequency_field("Lowest frequency", band_hertz[0])
        self.high_field = self._add_frequency_field("Highest frequency", band_hertz[1])
        titles = {**dict(enumerate(talker_names)), UNASSIGNED: "Nobody: erase the paint"}
        self.talker_box = ChoiceBox("Paint for", "Who gets this sound", titles, talker_index)
        self.add_row("Paint for", self.talker_box)
        self.finish_layout()
        self.low_field.setFocus()
        self.low_field.selectAll()

    def _add_frequency_field(self, title: str, hertz: float) -> NumberField:
        field = set_accessible_text(NumberField(*FULL_BAND_HERTZ, 0, 100), title)
        field.setSuffix(" Hz")
        field.setValue(hertz)
        field.valueChanged.connect(lambda: self.message_label.clear())
        field.rejected.connect(lambda message: self.message_label.setText(f"⚠ {message}"))
        self.add_row(title, field)
        return field

    @property
    def band_hertz(self) -> tuple[float, float]:
        """The two frequencies in ascending order."""
        low, high = sorted(field.value() for field in (self.low_field, self.high_field))
        return low, high
