"""Renders any range of samples at the recording's rate. Adjacent ranges are continuous.

`start` and `stop` are sample indices at the recording's rate.
"""

from collections.abc import Callable, Iterator
from functools import cache, partial
from math import gcd, lcm

import numpy as np
import soxr

from cochannel_gui.auditory.filterbank import HOP_LENGTH, SAMPLE_RATE
from cochannel_gui.auditory.resynthesis import resynthesize
from cochannel_gui.core.external_separation import ExternalSeparation
from cochannel_gui.core.recording import Recording
from cochannel_gui.core.separation import Separation
from cochannel_gui.pipeline.masks import compute_masks, compute_section_masks
from cochannel_gui.pipeline.refined_waveforms import render_refined_talkers, render_section
from cochannel_gui.settings import Stage
from cochannel_gui.utils.arrays import Floats, slice_with_padding, split_range

# Both take a start frame and a stop frame.
type MaskSource = Callable[[int, int], Floats]  # returns (count, frames, channels)
type WaveformSource = Callable[[int, int], Floats]  # returns (count, samples) at 16 kHz

_RESAMPLER_MARGIN_SAMPLES = 4 * HOP_LENGTH  # at 16 kHz
_HIGH_BAND_CHANNEL_COUNT = 8  # the highest channels, whose mean mask applies above 8 kHz
_BLOCK_SECONDS = 20


def _get_padded_masks(
    recording: Recording, get_masks: MaskSource, start_frame: int, stop_frame: int
) -> Floats:
    """Return the masks up to `stop_frame` inclusive, repeating the recording's last frame."""
    masks = get_masks(start_frame, min(stop_frame + 1, recording.frame_count))
    padding = stop_frame + 1 - start_frame - masks.shape[1]
    return np.pad(masks, ((0, 0), (0, padding), (0, 0)), "edge")


def _compute_frame_range(sample_rate: int, start: int, stop: int) -> tuple[int, int]:
    """Return start and stop frames that cover the samples and the resampler's margin."""
    # The range starts where a frame and a sample of both rates coincide.
    alignment = lcm(HOP_LENGTH, SAMPLE_RATE // gcd(SAMPLE_RATE, sample_rate))
    margin = 0 if sample_rate == SAMPLE_RATE else _RESAMPLER_MARGIN_SAMPLES
    analysis_start = max(start * SAMPLE_RATE // sample_rate - margin, 0) // alignment * alignment
    analysis_stop = -(-stop * SAMPLE_RATE // sample_rate) + margin
    return analysis_start // HOP_LENGTH, -(-analysis_stop // HOP_LENGTH)


def resample_waveforms(
    recording: Recording,
    get_waveforms: WaveformSource,
    get_masks: MaskSource,
    start: int,
    stop: int,
) -> Floats:
    """Resample 16 kHz waveforms to the recording's rate, as (count, samples).

    The recording's band above 8 kHz, which the analysis excludes, is added to each waveform with
    the mean gain of the highest channels of its mask.
    """
    sample_rate = recording.sample_rate
    start_frame, stop_frame = _compute_frame_range(sample_rate, start, stop)
    analysis_start, analysis_stop = start_frame * HOP_LENGTH, stop_frame * HOP_LENGTH
    waveforms = get_waveforms(start_frame, stop_frame)
    offset = analysis_start * sample_rate // SAMPLE_RATE
    output_slice = slice(start - offset, stop - offset)
    if sample_rate == SAMPLE_RATE:
        return waveforms[:, output_slice]
    mixture = slice_with_padding(recording.analysis_samples, analysis_start, analysis_stop)
    resampled = soxr.resample(np.column_stack([*waveforms, mixture]), SAMPLE_RATE, sample_rate)
    *low_bands, mixture_low_band = resampled[output_slice].T
    high_band = recording.samples[start:stop] - mixture_low_band
    masks = _get_padded_masks(recording, get_masks, start_frame, stop_frame)
    frame_gains = masks[:, :, -_HIGH_BAND_CHANNEL_COUNT:].mean(axis=2)
    frames = (np.arange(start, stop) * (SAMPLE_RATE / sample_rate) - analysis_start) / HOP_LENGTH
    sample_gains = [np.interp(frames, np.arange(len(gains)), gains) for gains in frame_gains]
    return np.asarray(low_bands + high_band * np.array(sample_gains, np.float32))


def apply_masks(recording: Recording, get_masks: MaskSource, start: int, stop: int) -> Floats:
    """Resynthesize the recording through each mask, as (count, samples)."""
    get_masks = cache(get_masks)  # the band above 8 kHz reads the same frames again

    def resynthesize_frames(start_frame: int, stop_frame: int) -> Floats:
        masks = _get_padded_masks(recording, get_masks, start_frame, stop_frame)
        return resynthesize(recording.analysis_samples, masks, start_frame)

    return resample_waveforms(recording, resynthesize_frames, get_masks, start, stop)


def render_talkers(separation: Separation, stage: Stage, start: int, stop: int) -> Floats:
    """Render both talkers, float32 (2, samples).

    At the refined stage they sum to the recording, except in time that is marked as not speech.
    """
    if isinstance(separation, ExternalSeparation):
        return separation.waveforms[:, start:stop]
    recording = separation.recording
    get_masks = partial(compute_masks, separation, stage)
    if stage != Stage.REFINED:
        return apply_masks(recording, get_masks, start, stop)
    get_waveforms = partial(render_refined_talkers, separation)
    if not separation.is_complete or separation.has_non_speech:
        # Subtraction would leave the frames that must be silent audible in the second talker.
        return resample_waveforms(recording, get_waveforms, get_masks, start, stop)
    (first_talker,) = resample_waveforms(
        recording,
        lambda start_frame, stop_frame: get_waveforms(start_frame, stop_frame)[:1],
        lambda start_frame, stop_frame: get_masks(start_frame, stop_frame)[:1],
        start,
        stop,
    )
    return np.stack([first_talker, recording.samples[start:stop] - first_talker])


def render_section_talkers(separation: Separation, stage: Stage, index: int) -> Floats:
    """Render both talkers (2, samples) at 16 kHz from section `index` alone, without its fades."""
    if isinstance(separation, ExternalSeparation):
        return separation.get_section_waveforms(index)
    section = separation.sections[index]
    if stage == Stage.REFINED:
        return render_section(separation, index, section.start, section.stop)
    masks = np.pad(
        compute_section_masks(separation, index, stage), ((0, 0), (0, 1), (0, 0)), "edge"
    )
    return resynthesize(separation.recording.analysis_samples, masks, section.start)


def iter_talker_blocks(
    separation: Separation, stage: Stage, indices: range | None = None
) -> Iterator[Floats]:
    """Yield the samples `indices`, by default all, in consecutive float32 blocks (2, samples)."""
    recording = separation.recording
    indices = indices or range(len(recording.samples))
    block_size = _BLOCK_SECONDS * recording.sample_rate
    for start, stop in split_range(indices.start, indices.stop, block_size):
        yield render_talkers(separation, stage, start, stop)
