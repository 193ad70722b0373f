"""Multiscale onset/offset segmentation (after Hu & Wang 2007), on the cochleagram in dB."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from cochannel_gui.auditory.filterbank import CHANNEL_COUNT, FRAME_RATE
from cochannel_gui.utils.arrays import Bools, Floats, Ints

SCALES = ((4, 6), (8, 6), (14, 6), (14, 2))  # passband in Hz and σ in channels, coarse to fine
_MIN_CHANNEL_COUNT = 6  # of a matched pair of fronts
_SNAP_TOLERANCE_FRAMES = 2
_MIN_SEGMENT_UNITS = 12
_DYNAMIC_RANGE_LEVELS = 110  # below the maximum level, at which intensity is floored


class Edges(NamedTuple):
    """Onset and offset candidates at one scale. Each field is (frames, channels)."""

    onsets: Bools
    offsets: Bools
    is_strong: Bools  # where the slope is more than one standard deviation from its mean

    def reverse_time(self) -> Edges:
        """Return the edges of the time-reversed input, in which offsets become onsets."""
        return Edges(self.offsets[::-1], self.onsets[::-1], self.is_strong[::-1])


class _Region(NamedTuple):
    """The units between an onset front and an offset front, as parallel arrays."""

    channels: Ints
    starts: Ints  # in frames
    stops: Ints


def smooth_levels(levels: Ints, scale: tuple[int, int]) -> Floats:
    """Return the intensity: `levels` (frames, channels) smoothed at an entry of SCALES."""
    from scipy import ndimage

    passband_hertz, channel_sigma = scale
    # This Gaussian is 6 dB down half-way to the stopband, which starts 10 Hz above the passband.
    frame_sigma = FRAME_RATE * np.sqrt(2 * np.log(2)) / (2 * np.pi * (passband_hertz + 5))
    floored = np.maximum(levels.astype(np.float32), float(levels.max()) - _DYNAMIC_RANGE_LEVELS)
    sigmas = (frame_sigma, channel_sigma)
    return np.asarray(ndimage.gaussian_filter(floored, sigmas, truncate=3, mode="nearest"))


def find_edges(intensity: Floats) -> Edges:
    """Find the peaks and valleys of the time derivative of `intensity` (frames, channels)."""
    slope = np.diff(intensity, axis=0, prepend=intensity[:1])
    previous_slope = np.roll(slope, 1, axis=0)
    next_slope = np.roll(slope, -1, axis=0)
    onsets = (slope > 0) & (slope > previous_slope) & (slope >= next_slope)
    offsets = (slope < 0) & (slope < previous_slope) & (slope <= next_slope)
    return Edges(onsets, offsets, abs(slope - slope.mean()) > slope.std())


def _label_fronts(candidates: Bools) -> Ints:
    """Return each unit's front ID from 1, or 0.

    A front is a chain of candidates that are at most 20 ms apart in adjacent channels.
    """
    from scipy import ndimage

    dilated = candidates.copy()
    dilated[1:] |= candidates[:-1]
    dilated[:-1] |= candidates[1:]
    return np.asarray(ndimage.label(dilated)[0] * candidates)


def _find_next_candidate_frames(candidates: Bools) -> Ints:
    """Return, for each unit, the frame of its channel's next candidate, or the frame count."""
    frames = np.where(candidates, np.arange(len(candidates))[:, None], len(candidates))
    return np.minimum.accumulate(frames[::-1], axis=0)[::-1]


def _match_fronts(edges: Edges) -> Iterator[_Region]:
    """Pair each strong onset front with the offset front that follows it in most channels.

    The channels which that offset front does not cover are matched again.
    """
    from scipy import ndimage

    next_offset_frames = _find_next_candidate_frames(edges.offsets)
    offset_front_ids = np.pad(_label_fronts(edges.offsets), ((0, 1), (0, 0)))
    # (fronts, channels): the frame of each offset front. ID 0 is the end of the input.
    offset_front_frames = np.zeros((offset_front_ids.max() + 1, CHANNEL_COUNT), int)
    frames, channels = np.nonzero(offset_front_ids)
    offset_front_frames[offset_front_ids[frames, channels], channels] = frames
    offset_front_frames[0] = len(next_offset_frames)
    onset_front_ids = _label_fronts(edges.onsets & edges.is_strong)
    for starts, channels in ndimage.value_indices(onset_front_ids, ignore_value=0).values():
        while len(channels) >= _MIN_CHANNEL_COUNT:
            next_front_ids = offset_front_ids[next_offset_frames[starts, channels], channels]
            stops = offset_front_frames[np.bincount(next_front_ids).argmax(), channels]
            is_matched = stops > starts
            if is_matched.sum() >= _MIN_CHANNEL_COUNT:
                yield _Region(channels[is_matched], starts[is_matched], stops[is_matched])
            starts, channels = starts[~is_matched], channels[~is_matched]


def _find_regions(edges: Edges) -> list[_Region]:
    """Match fronts forward in time from strong onsets, then backward from strong offsets."""
    last_frame = len(edges.onsets) - 1
    backward_regions = [
        _Region(channels, np.maximum(last_frame - stops, 0), last_frame - starts)
        for channels, starts, stops in _match_fronts(edges.reverse_time())
    ]
    return [*_match_fronts(edges), *backward_regions]


def _build_snap_tables(candidates_by_scale: list[Bools], frame_count: int) -> list[Ints]:
    """Return a lookup table (frame_count + 1, channels) for each scale, coarse to fine.

    It gives a boundary's frame after snapping to the nearest candidate of each finer scale in turn.
    """
    tolerance = _SNAP_TOLERANCE_FRAMES
    frames = np.arange(frame_count + 1)[:, None]
    tables: list[Ints] = [np.broadcast_to(frames, (frame_count + 1, CHANNEL_COUNT))]
    for finer_candidates in candidates_by_scale[:0:-1]:
        padded = np.pad(finer_candidates, ((tolerance, tolerance + 1), (0, 0)))
        table = tables[-1]
        for shift in sorted(range(-tolerance, tolerance + 1), key=abs, reverse=True):
            has_candidate = padded[tolerance + shift :][: frame_count + 1]
            table = np.where(has_candidate, np.roll(tables[0], -shift, axis=0), table)
        tables.insert(0, table)
    return tables


def _list_units(region: _Region) -> tuple[Ints, Ints]:
    """Return the frame and the channel of each unit in `region`."""
    first_frame = region.starts.min()
    frames = np.arange(first_frame, region.stops.max())[:, None]
    rows, columns = np.nonzero((frames >= region.starts) & (frames < region.stops))
    return rows + first_frame, region.channels[columns]


def find_onset_offset_segments(levels: Ints) -> Ints:
    """Return int32 (frames, channels): each unit's segment ID from 1, or 0.

    A finer scale assigns only the units that the coarser scales left at 0.
    """
    edges_by_scale = [find_edges(smooth_levels(levels, scale)) for scale in SCALES]
    onset_tables = _build_snap_tables([edges.onsets for edges in edges_by_scale], len(levels))
    offset_tables = _build_snap_tables([edges.offsets for edges in edges_by_scale], len(levels))
    segment_ids = np.zeros(levels.shape, np.int32)
    segment_count = 0
    for edges, onset_table, offset_table in zip(
        edges_by_scale, onset_tables, offset_tables, strict=True
    ):
        for channels, starts, stops in _find_regions(edges):
            units = _list_units(
                _Region(channels, onset_table[starts, channels], offset_table[stops, channels])
            )
            existing_ids = segment_ids[units]
            # A region extends the segment with most of its units, unless more are unassigned.
            segment_id = int(np.bincount(existing_ids, minlength=1).argmax())
            if segment_id == 0:
                segment_count += 1
                segment_id = segment_count
            segment_ids[units] = np.where(existing_ids > 0, existing_ids, segment_id)
    return segment_ids


def find_unvoiced_segments(
    segment_ids: Ints, is_excluded: Bools, min_unit_count: int = _MIN_SEGMENT_UNITS
) -> Ints:
    """Remove the excluded units from the segments, and split the rest into connected components.

    Returns int16 IDs from 1 in order of onset, or 0. All three arrays are (frames, channels).
    Components of fewer than `min_unit_count` units are dropped.
    """
    from scipy import ndimage

    segment_ids = segment_ids * ~is_excluded
    component_ids = np.zeros(segment_ids.shape, np.int32)
    component_count = 0
    for segment_id, bounding_box in enumerate(ndimage.find_objects(segment_ids), 1):
        if bounding_box:
            local_ids, local_count = ndimage.label(segment_ids[bounding_box] == segment_id)
            component_ids[bounding_box] += (local_ids + component_count) * (local_ids > 0)
            component_count += local_count
    ids, first_indices, sizes = np.unique(component_ids, return_index=True, return_counts=True)
    is_retained = (sizes >= min_unit_count) & (ids > 0)
    ids_by_onset = ids[is_retained][np.argsort(first_indices[is_retained])]
    new_ids = np.zeros(component_count + 1, np.int16)
    new_ids[ids_by_onset] = np.arange(len(ids_by_onset)) + 1
    return np.asarray(new_ids[component_ids])
