"""Runs the networks on one section: pitch tracking, embeddings, then the separator."""

from collections.abc import Sequence

import numpy as np

from cochannel_gui.auditory.filterbank import HOP_LENGTH
from cochannel_gui.core.recording import Recording, compute_active_level
from cochannel_gui.core.section import Section
from cochannel_gui.tandem.contours import Contour
from cochannel_gui.tandem.embeddings import compute_embeddings
from cochannel_gui.tandem.separator import MARGIN_FRAMES, SlotEstimate, run_separator
from cochannel_gui.tandem.slots import Slots, build_slots, compute_fade
from cochannel_gui.tandem.streams import Stream, build_pitch_tracks
from cochannel_gui.tandem.tracking import track_pitch
from cochannel_gui.utils.arrays import Floats, Ints, slice_with_padding

_MIN_SPEECH_FRACTION = 0.2  # of the mixture's power during a stream, in the two slots together
# A short stream is leakage if its slot has under this ratio of the other slot's energy.
_MIN_SLOT_ENERGY_RATIO = 0.1
_MAX_LEAKAGE_FRAMES = 10
_MIN_LEVEL_RATIO = 0.03  # to the recording's level; limits the gain of a nearly silent section


def _compute_section_level(recording: Recording, section: Section) -> float:
    level = compute_active_level(recording.hop_power[section.start : section.stop])
    return max(level, _MIN_LEVEL_RATIO * recording.level)


def _get_normalized_samples(recording: Recording, section: Section) -> Floats:
    """Return the section's 16 kHz samples and 4 further hops, scaled to an active level of 1."""
    samples = slice_with_padding(
        recording.analysis_samples, section.start * HOP_LENGTH, (section.stop + 4) * HOP_LENGTH
    )
    return samples / np.float32(_compute_section_level(recording, section))


def find_section_contours(recording: Recording, section: Section) -> list[Contour]:
    """Track the pitch contours of `section`. Their frames are relative to its start."""
    samples = _get_normalized_samples(recording, section)
    return track_pitch(samples, section.frame_count) if samples.any() else []


def build_streams(
    recording: Recording, section: Section, contours: Sequence[Contour]
) -> list[Stream]:
    """Build a stream with embeddings for each contour. All are in slot 0."""
    stream_embeddings = compute_embeddings(_get_normalized_samples(recording, section), contours)
    return [
        Stream(contour.start, contour.pitch, embeddings)
        for contour, embeddings in zip(contours, stream_embeddings, strict=True)
    ]


def estimate_slots(
    recording: Recording, section: Section, streams: Sequence[Stream], frames: slice = slice(None)
) -> SlotEstimate:
    """Run the separator on `frames` of `section`, with each stream's pitch guiding its slot.

    The waveforms are in units of the recording's level.
    """
    start, stop, _ = frames.indices(section.frame_count)
    slot_indices: Ints = np.array([stream.slot for stream in streams], int)
    guide = build_pitch_tracks(streams, slot_indices, section.frame_count)[:, frames]
    level = _compute_section_level(recording, section)
    estimate = run_separator(
        recording.analysis_samples, level, section.start + start, section.start + stop, guide
    )
    return estimate._replace(waveforms=estimate.waveforms / np.float32(recording.level))


def remove_false_streams(recording: Recording, section: Section) -> Section:
    """Remove the streams in which the separator found only noise or the other slot's leakage."""
    hop_power = slice_with_padding(recording.hop_power, section.start - 1, section.stop)
    mixture_power = (hop_power[:-1] + hop_power[1:]) / (2 * recording.level**2)

    def is_speech(stream: Stream) -> bool:
        energies = section.slots.power[:, stream.frame_slice].sum(axis=1)
        is_leakage = (
            energies[stream.slot] < _MIN_SLOT_ENERGY_RATIO * energies[1 - stream.slot]
            and len(stream.pitch) <= _MAX_LEAKAGE_FRAMES
        )
        is_noise = energies.sum() < _MIN_SPEECH_FRACTION * mixture_power[stream.frame_slice].sum()
        return not (is_noise or is_leakage)

    return section.with_streams(list(filter(is_speech, section.streams)))


def splice_slots(section: Section, waveforms: Floats, start_frame: int, frames: slice) -> Slots:
    """Return the section's slots, cross-faded to `waveforms` during `frames`.

    `waveforms` (2, samples) is an estimate that begins at `start_frame`, and includes margins.
    """
    start, stop = -MARGIN_FRAMES, section.frame_count + MARGIN_FRAMES
    old_waveforms = section.slots.get_waveforms(start, stop)
    offset = start_frame * HOP_LENGTH
    new_waveforms = slice_with_padding(waveforms.T, -offset, old_waveforms.shape[1] - offset).T
    fade = compute_fade(start, stop, frames.start, frames.stop)
    return build_slots(old_waveforms + fade * (new_waveforms - old_waveforms))
