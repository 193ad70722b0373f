"""The timeline's vertical zoom, kind of analysis and contrast."""

from PySide6.QtCore import QObject, Signal

from cochannel_gui.core.section import Section
from cochannel_gui.ui.models.document import Document
from cochannel_gui.ui.models.edit_preview import EditPreview
from cochannel_gui.ui.models.lane_state import TALKER_LANES, Lane
from cochannel_gui.ui.timeline.axis import (
    COCHLEAR_SCALE,
    FULL_RANGE,
    LINEAR_SCALE,
    PITCH_SCALE,
    Axis,
    HertzRange,
    create_axis,
)
from cochannel_gui.ui.timeline.pitch_range import fit_pitch_range
from cochannel_gui.ui.timeline.spectrogram import FrequencyView

MIN_DYNAMIC_RANGE, DEFAULT_DYNAMIC_RANGE, MAX_DYNAMIC_RANGE = 20, 50, 80  # dB
DYNAMIC_RANGE_STEP = 5
AXIS_NAMES = {Lane.COCHLEAGRAM: "frequency", Lane.PITCH: "pitch"}  # also in their actions' names


class DisplayState(QObject):
    """Read the attributes directly, and change them through the methods, which emit `changed`."""

    changed = Signal()

    def __init__(self, document: Document, edit_preview: EditPreview) -> None:
        super().__init__(document)
        self._edit_preview = edit_preview
        self.frequency_view = FrequencyView.COCHLEAGRAM
        self.dynamic_range = DEFAULT_DYNAMIC_RANGE  # dB from the background to the full color
        self._frequency_range = FULL_RANGE  # of all lanes with a frequency axis
        self._pitch_range: HertzRange | None = None  # None fits the voices
        self._fitted_sections: tuple[Section, ...] = ()
        self._fitted_range = FULL_RANGE
        document.opened.connect(self.reset_axes)

    @property
    def is_pitch_fitted(self) -> bool:
        """Whether the pitch axis follows the voices."""
        return self._pitch_range is None

    def _get_fitted_range(self) -> HertzRange:
        if (sections := self._edit_preview.drawn_result.sections) is not self._fitted_sections:
            self._fitted_sections = sections
            self._fitted_range = fit_pitch_range(sections) if sections else FULL_RANGE
        return self._fitted_range

    def get_axes(self) -> dict[Lane, Axis]:
        """Return the axis of each lane that has one."""
        is_linear = self.frequency_view != FrequencyView.COCHLEAGRAM
        cochlear_axis = create_axis(COCHLEAR_SCALE, self._frequency_range)
        return {
            Lane.COCHLEAGRAM: (
                create_axis(LINEAR_SCALE, self._frequency_range) if is_linear else cochlear_axis
            ),
            Lane.PITCH: create_axis(PITCH_SCALE, self._pitch_range or self._get_fitted_range()),
            **dict.fromkeys(TALKER_LANES, cochlear_axis),
        }

    def _set_range(self, lane: Lane, hertz_range: HertzRange | None) -> None:
        if lane == Lane.PITCH:
            self._pitch_range = hertz_range
        else:
            self._frequency_range = hertz_range or FULL_RANGE
        self.changed.emit()

    def zoom_axis(self, lane: Lane, factor: float, fraction: float | None = None) -> None:
        """Multiply the span by `factor`: by default around the middle pitch, or from the bottom."""
        if fraction is None:
            fraction = 0.5 if lane == Lane.PITCH else 0
        self._set_range(lane, self.get_axes()[lane].zoom(factor, fraction).hertz_range)

    def pan_axis(self, lane: Lane, fraction: float) -> None:
        """Scroll up by `fraction` of the span."""
        self._set_range(lane, self.get_axes()[lane].pan(fraction).hertz_range)

    def reset_axis(self, lane: Lane) -> None:
        """Fit the pitch axis to the voices, or show all frequencies."""
        self._set_range(lane, None)

    def reset_axes(self) -> None:
        """Reset both the pitch and the frequency axis."""
        self.reset_axis(Lane.PITCH)
        self.reset_axis(Lane.COCHLEAGRAM)

    def set_frequency_view(self, view: FrequencyView) -> None:
        """Set the analysis in the main lane."""
        self.frequency_view = view
        self.changed.emit()

    def set_dynamic_range(self, decibels: int) -> None:
        """Set the dynamic range, within its limits. A smaller one gives more contrast."""
        self.dynamic_range = min(max(decibels, MIN_DYNAMIC_RANGE), MAX_DYNAMIC_RANGE)
        self.changed.emit()
