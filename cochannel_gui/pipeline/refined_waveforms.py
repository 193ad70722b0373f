"""The refined stage at 16 kHz: the sections' slots, routed and cross-faded.

A waveform runs from the center of frame `start` to that of frame `stop` of the recording.
"""

import math
from collections.abc import Callable, Sequence
from functools import partial

import numpy as np

from cochannel_gui.auditory.filterbank import HOP_LENGTH
from cochannel_gui.auditory.resynthesis import CONTEXT_FRAMES, resynthesize
from cochannel_gui.core.section import Section
from cochannel_gui.core.separation import Separation
from cochannel_gui.core.unit_maps import to_binary_masks
from cochannel_gui.pipeline.masks import compute_overridden_unit_talkers
from cochannel_gui.pipeline.routing import compute_gains
from cochannel_gui.tandem.separator import MARGIN_FRAMES
from cochannel_gui.tandem.slots import compute_fade
from cochannel_gui.unvoiced.assignment import UNASSIGNED
from cochannel_gui.utils.arrays import Bools, Floats, Ints, slice_with_padding


def _interpolate_gains(gains: Floats, local_start: int, local_stop: int) -> Floats:
    """Interpolate `gains` (rows, frames) to (rows, samples), repeating their edge values."""
    frames = np.arange(local_start, local_stop + 1)
    frame_gains = gains.take(frames, axis=1, mode="clip")[:, :, None]
    ramp = np.arange(HOP_LENGTH, dtype=np.float32) / HOP_LENGTH
    return np.reshape(frame_gains[:, :-1] + np.diff(frame_gains, axis=1) * ramp, (len(gains), -1))


def _build_override_masks(
    section: Section, talker_indices: Ints, local_start: int, local_stop: int
) -> Bools:
    """Return (2, frames, channels): each talker's painted units and locked segments."""
    segment_numbers = compute_overridden_unit_talkers(section, talker_indices) + 1
    unit_talkers = slice_with_padding(segment_numbers, local_start, local_stop) - 1
    if section.painted_talkers is not None:
        # The edge frames repeat, so that a stroke across two sections survives their cross-fade.
        painted = section.painted_talkers.take(range(local_start, local_stop), axis=0, mode="clip")
        unit_talkers = np.where(painted == UNASSIGNED, unit_talkers, painted)
    return to_binary_masks(unit_talkers)


def render_section(separation: Separation, section_index: int, start: int, stop: int) -> Floats:
    """Render both talkers (2, samples) from one section, without its fades."""
    section, recording = separation.sections[section_index], separation.recording
    start -= CONTEXT_FRAMES
    stop += CONTEXT_FRAMES
    local_start, local_stop = start - section.start, stop - section.start
    gains = _interpolate_gains(compute_gains(separation, section_index), local_start, local_stop)
    slot_gains, residual_gains = gains[:2], gains[2]
    slots = section.slots.get_waveforms(local_start, local_stop) * np.float32(recording.level)
    mixture = slice_with_padding(recording.analysis_samples, start * HOP_LENGTH, stop * HOP_LENGTH)
    first_talker = residual_gains * mixture + ((slot_gains - residual_gains) * slots).sum(axis=0)
    if section.segment_overrides or section.painted_talkers is not None:
        talker_indices = separation.groupings[section_index].talker_indices
        first_mask, second_mask = _build_override_masks(
            section, talker_indices, local_start, local_stop + 1
        )
        moved_to_first = resynthesize(mixture - first_talker, first_mask)
        moved_to_second = resynthesize(first_talker, second_mask)
        first_talker += moved_to_first - moved_to_second
    if not section.is_speech.all():
        speech_gains = section.is_speech[None].astype(np.float32)
        mixture *= _interpolate_gains(speech_gains, local_start, local_stop)[0]
    padding = CONTEXT_FRAMES * HOP_LENGTH
    return np.stack([first_talker, mixture - first_talker])[:, padding:-padding]


def _cross_fade_sections(
    separation: Separation,
    render_waveforms: Callable[[int, int, int], Floats],
    waveform_count: int,
    start: int,
    stop: int,
) -> Floats:
    """Cross-fade `render_waveforms(section_index, start, stop)` into (waveform_count, samples)."""
    waveforms = np.zeros((waveform_count, (stop - start) * HOP_LENGTH), np.float32)
    for index in separation.get_section_indices(start - MARGIN_FRAMES, stop + MARGIN_FRAMES):
        section = separation.sections[index]
        overlap_start = max(start, section.start - MARGIN_FRAMES)
        overlap_stop = min(stop, section.stop + MARGIN_FRAMES)
        # The two ends of the recording are not faded.
        fade_in = section.start or -math.inf
        fade_out = section.stop if section.stop < separation.recording.frame_count else math.inf
        fade = compute_fade(overlap_start, overlap_stop, fade_in, fade_out)
        samples = slice((overlap_start - start) * HOP_LENGTH, (overlap_stop - start) * HOP_LENGTH)
        waveforms[:, samples] += fade * render_waveforms(index, overlap_start, overlap_stop)
    return waveforms


def render_refined_talkers(separation: Separation, start: int, stop: int) -> Floats:
    """Render both talkers, float32 (2, samples). They are zero outside the analyzed frames."""
    return _cross_fade_sections(separation, partial(render_section, separation), 2, start, stop)


def render_streams(
    separation: Separation, index_pairs: Sequence[tuple[int, int]], start: int, stop: int
) -> Floats:
    """Render the sum (1, samples) of the streams' slots, each during its stream's frames.

    Each of `index_pairs` is a section index and a stream index.
    """

    def render_section_streams(section_index: int, start: int, stop: int) -> Floats:
        section = separation.sections[section_index]
        gains = np.zeros((2, section.frame_count), np.float32)
        for stream_section_index, stream_index in index_pairs:
            if stream_section_index == section_index:
                stream = section.streams[stream_index]
                gains[stream.slot, stream.frame_slice] = separation.recording.level
        local_start, local_stop = start - section.start, stop - section.start
        slots = section.slots.get_waveforms(local_start, local_stop)
        return np.asarray((_interpolate_gains(gains, local_start, local_stop) * slots).sum(axis=0))

    return _cross_fade_sections(separation, render_section_streams, 1, start, stop)
