"""Renders the clean sources like separated talkers."""

from functools import cached_property

import numpy as np

from cochannel_gui.auditory.filterbank import CHANNEL_COUNT, HOP_LENGTH
from cochannel_gui.core.recording import Recording
from cochannel_gui.pipeline.waveforms import resample_waveforms
from cochannel_gui.utils.arrays import Floats, slice_with_padding


class CleanSources:
    """Two sources at 16 kHz, played at the sample rate and the level of their mixture."""

    def __init__(self, recording: Recording, sources: tuple[Floats, Floats]) -> None:
        self._recording, self.sources = recording, sources

    @cached_property
    def _gain(self) -> float:
        """Gives the sources the mixture's total energy, since their files may have any scale."""
        source_norm = np.hypot(*(np.linalg.norm(source) for source in self.sources))
        return float(np.linalg.norm(self._recording.analysis_samples) / (source_norm or 1))

    def _get_waveforms(self, start_frame: int, stop_frame: int) -> Floats:
        start, stop = start_frame * HOP_LENGTH, stop_frame * HOP_LENGTH
        return self._gain * np.stack([slice_with_padding(s, start, stop) for s in self.sources])

    def render_sources(self, start: int, stop: int) -> Floats:
        """Render both sources (2, samples). `start` and `stop` are at the recording's rate."""

        def get_zero_masks(start_frame: int, stop_frame: int) -> Floats:
            """These exclude the mixture's band above 8 kHz, which holds both talkers."""
            return np.zeros((2, stop_frame - start_frame, CHANNEL_COUNT), np.float32)

        return resample_waveforms(self._recording, self._get_waveforms, get_zero_masks, start, stop)
