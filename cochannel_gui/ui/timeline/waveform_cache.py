"""Keeps the separated talkers' waveforms for drawing."""

from itertools import islice
from typing import NamedTuple

import numpy as np

from cochannel_gui.auditory.filterbank import HOP_LENGTH
from cochannel_gui.core.recording import Recording
from cochannel_gui.pipeline.waveforms import render_section_talkers
from cochannel_gui.ui.models.lane_state import TALKER_WAVEFORM_LANES
from cochannel_gui.ui.timeline.scene import Scene
from cochannel_gui.ui.timeline.section_tracker import SectionTracker
from cochannel_gui.utils.arrays import Floats

_MAX_DETAILED_SECTION_COUNT = 6  # a view of more sections is drawn from the extremes
_MAX_STORED_SECTION_COUNT = 16
_MAX_BATCH_SECTION_COUNT = 40


class Waveform(NamedTuple):
    """A signal at 16 kHz, at the two resolutions that drawing needs."""

    hop_extremes: Floats  # (2, hops): the minimum and the maximum of each hop of the recording
    samples: Floats | None  # at least the visible ones, if available
    first_sample: int = 0  # the index of `samples[0]` in the recording


def get_mixture_waveform(recording: Recording) -> Waveform:
    """Return the waveform of the recording itself."""
    return Waveform(recording.hop_extremes, recording.analysis_samples)


class SectionWaveforms(NamedTuple):
    """Both talkers in one section."""

    samples: Floats  # (2, samples)
    hop_extremes: Floats  # (2, 2, hops): each talker's `Waveform.hop_extremes`


def render_waveforms(scene: Scene, index: int) -> SectionWaveforms:
    """Render section `index`, for `WaveformCache.store_section`."""
    samples = render_section_talkers(scene.separation, scene.options.stage, index)
    hop_starts = np.arange(0, samples.shape[1], HOP_LENGTH)
    extremes = [ufunc.reduceat(samples, hop_starts, axis=1) for ufunc in (np.minimum, np.maximum)]
    return SectionWaveforms(samples, np.stack(extremes, axis=1))


class WaveformCache:
    """Holds the extremes of every section that was viewed, and the samples of the latest few."""

    def __init__(self, frame_count: int) -> None:
        self._hop_extremes = np.zeros((2, 2, frame_count), np.float32)
        self._samples: dict[int, Floats] = {}  # by section index, oldest first
        self._tracker = SectionTracker()

    def find_outdated_sections(self, scene: Scene) -> list[int]:
        """Return the indices of the first sections that must be rendered for `scene`."""
        if scene.lanes.isdisjoint(TALKER_WAVEFORM_LANES):
            return []
        indices = scene.section_indices
        candidates = self._tracker.iter_outdated(scene.separation, scene.options.stage, indices)
        outdated = set(islice(candidates, _MAX_BATCH_SECTION_COUNT))
        if len(indices) <= _MAX_DETAILED_SECTION_COUNT:
            outdated.update(index for index in indices if index not in self._samples)
        return sorted(outdated)

    def store_section(self, scene: Scene, index: int, waveforms: SectionWaveforms) -> None:
        """Store the result of `render_waveforms(scene, index)`."""
        frames = scene.separation.sections[index].frame_slice
        self._hop_extremes[:, :, frames] = waveforms.hop_extremes
        self._samples.pop(index, None)
        self._samples[index] = waveforms.samples
        if len(self._samples) > _MAX_STORED_SECTION_COUNT:
            del self._samples[next(iter(self._samples))]
        self._tracker.mark_rendered(scene.separation, scene.options.stage, index)

    def get_waveform(self, scene: Scene, talker: int) -> Waveform:
        """Return what is stored of the talker's waveform in `scene`, which may be outdated."""
        indices, extremes = scene.section_indices, self._hop_extremes[talker]
        is_detailed = 0 < len(indices) <= _MAX_DETAILED_SECTION_COUNT
        if not is_detailed or any(index not in self._samples for index in indices):
            return Waveform(extremes, None)
        # The final zero extends over any time that is not analyzed yet.
        parts = [*(self._samples[index][talker] for index in indices), np.zeros(1, np.float32)]
        first_sample = scene.separation.sections[indices[0]].start * HOP_LENGTH
        return Waveform(extremes, np.concatenate(parts), first_sample)
