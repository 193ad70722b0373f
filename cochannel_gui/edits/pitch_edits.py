"""Edits to pitch contours. Embeddings, slots and units are recomputed from the new contours.

With `is_preview` no network runs: the slots stay, and a stream has the embeddings of a neighbor.
"""

from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import numpy as np

from cochannel_gui.core.recording import Recording
from cochannel_gui.core.section import Section
from cochannel_gui.core.separation import Separation
from cochannel_gui.edits.grouping_edits import filter_streams
from cochannel_gui.edits.items import Item
from cochannel_gui.errors import CochannelError
from cochannel_gui.pipeline.analysis import (
    assign_segment_units,
    assign_stream_units,
    separate_contours,
)
from cochannel_gui.pipeline.front_end import build_streams, estimate_slots, splice_slots
from cochannel_gui.pipeline.linking import replace_sections
from cochannel_gui.pipeline.range_locks import lock_streams_to_ranges
from cochannel_gui.tandem.contours import (
    MIN_CONTOUR_FRAMES,
    PITCH_RANGE_HERTZ,
    Contour,
    split_at_gaps,
)
from cochannel_gui.tandem.embeddings import EMBEDDING_SIZE
from cochannel_gui.tandem.lock_state import LockState
from cochannel_gui.tandem.slots import Slots
from cochannel_gui.tandem.streams import Stream, assign_units_to_streams, find_slot_streams
from cochannel_gui.utils.arrays import Floats, find_true_runs, slice_with_padding

_EDIT_CONTEXT_FRAMES = 60  # that the separator reads on each side of an edited contour
_MAX_MATCHING_PITCH_DEVIATION = 0.08  # of an imported track from an estimated contour, relative


def _choose_slot(section: Section, contour: Contour) -> int:
    """Return the slot with fewer occupied frames during `contour`, or else the louder slot."""
    slot_streams = find_slot_streams(section.streams, section.frame_count)
    occupied_frame_counts = (slot_streams[:, contour.frame_slice] > 0).sum(axis=1)
    energies = section.slots.power[:, contour.frame_slice].sum(axis=1)
    return min((0, 1), key=lambda slot: (occupied_frame_counts[slot], -energies[slot]))


def _reestimate_slots(
    recording: Recording, section: Section, streams: Sequence[Stream], frames: slice
) -> Slots:
    """Return the slots of `section`, separated again along `streams` in `frames`."""
    start = max(frames.start - _EDIT_CONTEXT_FRAMES, 0)
    context_frames = slice(start, frames.stop + _EDIT_CONTEXT_FRAMES)
    estimate = estimate_slots(recording, section, streams, context_frames)
    return splice_slots(section, estimate.waveforms, start, frames)


def _borrow_embeddings(section: Section, contour: Contour, slot: int) -> Floats:
    """Return embeddings for `contour` from the stream of `slot` that is nearest to it in time."""
    embeddings = np.zeros((len(contour.pitch), EMBEDDING_SIZE), np.float16)
    gaps = {
        index: max(stream.start, contour.start) - min(stream.stop, contour.stop)
        for index, stream in enumerate(section.streams)
        if stream.slot == slot
    }
    if gaps:
        embeddings[:] = section.mean_embeddings[min(gaps, key=gaps.__getitem__)]
    return embeddings


def _replace_or_add_stream(
    separation: Separation,
    section_index: int,
    stream_index: int | None,
    contour: Contour,
    is_preview: bool,
) -> Separation:
    """Replace the contour of the stream at `stream_index`, or add a stream if that is None."""
    section, recording = separation.sections[section_index], separation.recording
    streams, frames = list(section.streams), contour.frame_slice
    context_streams = [s for i, s in enumerate(streams) if i != stream_index and s.is_active]
    slot = _choose_slot(section, contour) if stream_index is None else streams[stream_index].slot
    stream = Stream(contour.start, contour.pitch, _borrow_embeddings(section, contour, slot), slot)
    if stream_index is None:
        stream_index = len(streams)
    else:
        old = streams[stream_index]
        lock_state = old.lock_state if old.is_active else LockState.UNLOCKED
        stream = replace(stream, lock_state=lock_state, stream_id=old.stream_id)
    streams[stream_index : stream_index + 1] = [stream]
    if not is_preview:
        with ThreadPoolExecutor(1) as executor:  # neither network reads the other's output
            future = executor.submit(build_streams, recording, section, [*context_streams, contour])
            section = replace(section, slots=_reestimate_slots(recording, section, streams, frames))
        embeddings = future.result()[-1].embeddings
        embeddings = separation.talker_clusters.adapt_embeddings(embeddings, slot)
        streams[stream_index] = replace(stream, embeddings=embeddings)
    units = section.stream_units.copy()
    units[frames] = assign_units_to_streams(streams, section.slots.mask)[frames]
    section = lock_streams_to_ranges(section.with_streams(streams, units))
    return replace_sections(separation, {section_index: section})


def _find_touching_stream(
    section: Section, stream_indices: Sequence[int], contour: Contour
) -> int | None:
    """Return the first of `stream_indices` whose stream overlaps or adjoins `contour` in time."""
    for index in stream_indices:
        stream = section.streams[index]
        if stream.start <= contour.stop and contour.start <= stream.stop:
            return index
    return None


def _merge_contours(base: Contour, overlay: Contour) -> Contour:
    """Return the union of two touching contours. `overlay` takes precedence in its frames."""
    prefix = base.slice_frames(0, overlay.start)
    suffix = base.slice_frames(overlay.stop, base.stop)
    pitch = np.concatenate([prefix.pitch, overlay.pitch, suffix.pitch])
    return Contour(min(base.start, overlay.start), pitch)


def draw_contour(
    separation: Separation,
    stroke: Contour,
    selected_items: Sequence[Item],
    is_preview: bool = False,
) -> Separation:
    """Merge `stroke` into a selected stream that it touches in time, or else add it as a stream.

    `stroke` is in frames of the recording. Each section that it covers is edited separately.
    """
    stroke = Contour(stroke.start, stroke.pitch.clip(*PITCH_RANGE_HERTZ).astype(np.float32))
    for section_index in separation.get_section_indices(stroke.start, stroke.stop):
        section = separation.sections[section_index]
        contour = stroke.slice_frames(section.start, section.stop)
        contour = Contour(contour.start - section.start, contour.pitch)
        selected_indices = [
            item.index
            for item in selected_items
            if item.section_index == section_index and not item.is_segment
        ]
        stream_index = _find_touching_stream(section, selected_indices, contour)
        if stream_index is not None:
            contour = _merge_contours(section.streams[stream_index], contour)
        separation = _replace_or_add_stream(
            separation, section_index, stream_index, contour, is_preview
        )
    return separation


def shift_octave(
    separation: Separation, items: Sequence[Item], factor: float, is_preview: bool = False
) -> Separation:
    """Multiply the pitch of the streams among `items` by `factor`, such as 2 or 0.5."""
    min_hertz, max_hertz = PITCH_RANGE_HERTZ
    for item in filter_streams(items):
        stream = separation.sections[item.section_index].streams[item.index]
        pitch = stream.pitch * np.float32(factor)
        if pitch.min() < min_hertz or pitch.max() > max_hertz:
            raise CochannelError(
                f"Pitch must stay within {min_hertz:.0f} to {max_hertz:.0f} Hz, but "
                f"{item.get_name(separation)} would be {pitch.min():.1f} to {pitch.max():.1f} Hz."
            )
        contour = Contour(stream.start, pitch)
        separation = _replace_or_add_stream(
            separation, item.section_index, item.index, contour, is_preview
        )
    return separation


def _iter_unmatched_contours(section: Section, track: Floats) -> Iterator[Contour]:
    """Yield disjoint parts of the active streams that differ from `track` (frames,) in Hz."""
    is_occupied = np.zeros(section.frame_count, bool)
    for stream in sorted(section.streams, key=lambda stream: -len(stream.pitch)):
        if not stream.is_active:
            continue
        deviation = abs(track[stream.frame_slice] / stream.pitch - 1)
        is_unmatched = deviation > _MAX_MATCHING_PITCH_DEVIATION
        for start, stop in find_true_runs(is_unmatched & ~is_occupied[stream.frame_slice]):
            if stop - start >= MIN_CONTOUR_FRAMES:
                is_occupied[stream.start + start : stream.start + stop] = True
                yield stream.slice_frames(stream.start + start, stream.start + stop)


def analyze_with_pitch_tracks(separation: Separation, tracks: Floats) -> Iterator[Section]:
    """Yield each section, analyzed again with the pitch `tracks` (count, frames) in Hz.

    Two or more tracks replace all estimated contours. One replaces only those that it matches.
    """
    for section in separation.sections:
        section_tracks = slice_with_padding(tracks.T, section.start, section.stop).T
        contours = [contour for track in section_tracks for contour in split_at_gaps(track)]
        if len(tracks) == 1:
            contours += _iter_unmatched_contours(section, section_tracks[0])
        new_section = separate_contours(separation.recording, section, contours)
        yield lock_streams_to_ranges(assign_segment_units(assign_stream_units(new_section)))
