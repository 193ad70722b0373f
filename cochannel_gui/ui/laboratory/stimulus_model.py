"""The chosen demonstration and its parameter values, as the laboratory's own document."""

import numpy as np
from PySide6.QtCore import QObject, Signal

from cochannel_gui.auditory.filterbank import SAMPLE_RATE
from cochannel_gui.core.recording import Recording
from cochannel_gui.core.section import create_blank_section
from cochannel_gui.pipeline.analysis import compute_section_levels
from cochannel_gui.pipeline.linking import build_separation
from cochannel_gui.settings import Settings
from cochannel_gui.stimuli.demonstrations import Demonstration, read_demonstrations
from cochannel_gui.ui.models.document import Document
from cochannel_gui.ui.timeline.color_table import LEVELS_PER_DECIBEL


class _CalibratedRecording(Recording):
    """The player and the cochleagram divide by `level`, so a fixed one keeps levels comparable.

    Otherwise a playback that began with a quiet stimulus would amplify a later, louder one.
    """

    level = 0.08  # which the player leaves unchanged


class StimulusModel(QObject):
    """Each demonstration keeps its own values. No network runs on a stimulus."""

    demonstration_changed = Signal()  # follows `changed`
    changed = Signal()

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self._document = document
        self.demonstrations = read_demonstrations()
        self.demonstration = self.demonstrations[0]
        self._values_by_name = {entry.name: entry.default_values for entry in self.demonstrations}
        self._update_document()

    @property
    def values(self) -> dict[str, float]:
        """The chosen demonstration's parameter values, by keyword."""
        return self._values_by_name[self.demonstration.name]

    def choose_demonstration(self, demonstration: Demonstration) -> None:
        """Switch to one of `demonstrations`."""
        self.demonstration = demonstration
        self._update_document()
        self.demonstration_changed.emit()

    def set_value(self, keyword: str, value: float) -> None:
        """Set one parameter of the chosen demonstration."""
        self.values[keyword] = value
        self._update_document()

    def reset_values(self) -> None:
        """Restore the chosen demonstration's defaults."""
        self.values.update(self.demonstration.default_values)
        self.choose_demonstration(self.demonstration)

    def _update_document(self) -> None:
        self.stimulus = self.demonstration.synthesize_stimulus(self.values)
        recording = _CalibratedRecording(self.stimulus.samples.astype(np.float32), SAMPLE_RATE)
        levels = compute_section_levels(recording, 0, recording.frame_count)
        levels += LEVELS_PER_DECIBEL * self.demonstration.display_gain
        result = build_separation(recording, [create_blank_section(0, levels)], Settings())
        if self._document.is_open:
            self._document.set_result(result)  # to which a playback in progress cross-fades
        else:
            self._document.open_result(result)
        self.changed.emit()
