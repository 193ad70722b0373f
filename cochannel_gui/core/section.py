"""A few seconds of a recording, analyzed independently of the rest."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from hashlib import blake2b
from types import MappingProxyType

import numpy as np

from cochannel_gui.auditory.cochleagram import ENERGY_BY_LEVEL
from cochannel_gui.auditory.filterbank import CHANNEL_COUNT
from cochannel_gui.auditory.gfcc import DCT_MATRIX, compute_loudness
from cochannel_gui.grouping.adaptation import assign_folds, build_pooling_matrix, compute_shifts
from cochannel_gui.grouping.objective import find_overlapping_pairs
from cochannel_gui.grouping.talkers import TalkerClusters
from cochannel_gui.settings import FeatureKind
from cochannel_gui.tandem.embeddings import EMBEDDING_SIZE
from cochannel_gui.tandem.lock_state import LockState
from cochannel_gui.tandem.slots import CEPSTRUM_SIZE, Slots, create_silent_slots
from cochannel_gui.tandem.streams import Stream, build_pitch_tracks
from cochannel_gui.unvoiced.assignment import UNASSIGNED
from cochannel_gui.utils.arrays import Bools, Floats, Ints, cached_array, freeze_arrays, sum_by_id

_LOUDNESS_BY_LEVEL = compute_loudness(ENERGY_BY_LEVEL).astype(float)
_MIN_FULL_WEIGHT_POWER = 0.1  # of a slot's frame, relative to the square of the recording's level


@dataclass(frozen=True, eq=False)
class Section:
    """The analysis of a range of frames, with the user's edits to it.

    `start` and `stop` are frames of the recording. All other frames are relative to `start`.
    """

    start: int
    levels: Ints  # uint8 (frames, channels): the quantized cochleagram
    slots: Slots
    streams: tuple[Stream, ...]  # in order of onset
    stream_units: Ints  # int16 (frames, channels): each unit's stream index plus 1, or 0
    segment_units: Ints  # likewise for unvoiced segments
    # The talker index of each segment that the user locked, by segment index.
    segment_overrides: Mapping[int, int] = field(default_factory=dict)
    is_swapped: bool = False  # whether the user swapped its talkers
    # int8 (frames,): the `LockState` that the user gave each frame, where DISCARDED is not speech.
    range_states: Ints | None = None
    # int8 (frames, channels): the talker that the user painted on each unit, or UNASSIGNED.
    painted_talkers: Ints | None = None
    is_placeholder: bool = False  # whether it only fills frames that are not analyzed yet

    def __post_init__(self) -> None:
        overrides = MappingProxyType(dict(self.segment_overrides))
        object.__setattr__(self, "segment_overrides", overrides)
        for name in ("range_states", "painted_talkers"):  # both are None if they hold no edit
            if (values := getattr(self, name)) is not None and values.max() == UNASSIGNED:
                object.__setattr__(self, name, None)
        freeze_arrays(self.levels, self.stream_units, self.segment_units)
        freeze_arrays(self.range_states, self.painted_talkers)

    @property
    def frame_count(self) -> int:
        """The length in frames."""
        return len(self.levels)

    @property
    def stop(self) -> int:
        """The first frame of the recording after this section."""
        return self.start + self.frame_count

    @property
    def frame_slice(self) -> slice:
        """This section's frames within the recording."""
        return slice(self.start, self.stop)

    @property
    def energy(self) -> Floats:
        """float32 (frames, channels): the cochleagram, decoded from `levels` on each access."""
        return ENERGY_BY_LEVEL.take(self.levels)

    @cached_array
    def lock_states(self) -> Ints:
        """int8 (streams,): each stream's `LockState`."""
        return np.array([stream.lock_state for stream in self.streams], np.int8)

    @property
    def is_active(self) -> Bools:
        """(streams,): true for each stream that is not discarded."""
        return np.asarray(self.lock_states != LockState.DISCARDED)

    @property
    def is_unlocked(self) -> Bools:
        """(streams,): true for each stream that is neither locked nor discarded."""
        return np.asarray(self.lock_states == LockState.UNLOCKED)

    @property
    def is_locked(self) -> Bools:
        """(streams,): true for each stream that is locked to a talker."""
        return self.is_active & ~self.is_unlocked

    @cached_array
    def stream_starts(self) -> Ints:
        """(streams,): each stream's first frame."""
        return np.array([stream.start for stream in self.streams], int)

    @cached_array
    def stream_lengths(self) -> Ints:
        """(streams,): each stream's frame count."""
        return np.array([len(stream.pitch) for stream in self.streams], int)

    @cached_array
    def overlaps(self) -> Ints:
        """(3, pairs): the indices of two overlapping streams, and their overlap in frames."""
        return find_overlapping_pairs(self.stream_starts, self.stream_lengths)

    @cached_array
    def embedding_weights(self) -> Floats:
        """(streams,): each stream's frame count, with low-power frames weighted below 1."""
        if not self.slots.power.any():  # the separator has not run yet
            return self.stream_lengths.astype(float)
        weights = np.minimum(self.slots.power / _MIN_FULL_WEIGHT_POWER, 1) ** 0.5
        return np.array([weights[stream.slot, stream.frame_slice].sum() for stream in self.streams])

    @cached_array
    def mean_embeddings(self) -> Floats:
        """float32 (streams, EMBEDDING_SIZE): each stream's embedding, averaged over frames."""
        means = [stream.embeddings.mean(axis=0, dtype=np.float32) for stream in self.streams]
        return np.array(means, np.float32).reshape(-1, EMBEDDING_SIZE)

    def _compute_gfcc_rows(self) -> Floats:
        """Return (frames of all streams, coefficients): the streams' GFCC, end to end."""
        indices = np.repeat(np.arange(len(self.streams), dtype=np.int16), self.stream_lengths)
        frames = np.arange(len(indices)) + (self.stream_starts - self._first_rows)[indices]
        is_member = self.stream_units[frames] == indices[:, None] + 1
        return np.asarray((_LOUDNESS_BY_LEVEL.take(self.levels[frames]) * is_member) @ DCT_MATRIX)

    @property
    def _first_rows(self) -> Ints:
        """(streams,): the index of each stream's first row in `_compute_gfcc_rows`."""
        return self.stream_lengths.cumsum() - self.stream_lengths

    @cached_property
    def _gfcc_statistics(self) -> tuple[Floats, Floats]:
        rows = self._compute_gfcc_rows()
        active_rows = rows[self.is_active.repeat(self.stream_lengths)]
        means = np.add.reduceat(rows, self._first_rows) / self.stream_lengths[:, None]
        second_moment = active_rows.T @ active_rows
        freeze_arrays(means, second_moment)
        return means, second_moment

    @cached_array
    def mean_gfcc(self) -> Floats:
        """(streams, coefficients): each stream's GFCC, averaged over frames."""
        return self._gfcc_statistics[0]

    @cached_array
    def gfcc_second_moment(self) -> Floats:
        """(coefficients, coefficients): the sum of the outer products of active streams' frames."""
        return self._gfcc_statistics[1]

    @cached_array
    def mean_cepstra(self) -> Floats:
        """(streams, CEPSTRUM_SIZE): the mean cepstrum of each stream's slot."""
        cepstra = [self.slots.compute_mean_cepstrum(s.slot, s.start, s.stop) for s in self.streams]
        return np.array(cepstra, float).reshape(-1, CEPSTRUM_SIZE)

    @cached_array
    def stream_folds(self) -> Ints:
        """(streams,): the index of the discriminant that applies to each stream."""
        starts = self.start + self.stream_starts
        return assign_folds(starts, starts + self.stream_lengths)

    @cached_array
    def _pooling_matrix(self) -> Floats:
        stops = self.stream_starts + self.stream_lengths
        return build_pooling_matrix(
            self.stream_starts, stops, self.embedding_weights * self.is_active
        )

    def compute_adapted_means(self, clusters: TalkerClusters) -> Floats:
        """Return `mean_embeddings`, each moved toward the talker whose spectrum it has."""
        if clusters.discriminants is None:
            return self.mean_embeddings
        shifts = compute_shifts(
            clusters.discriminants, self.mean_cepstra, self.stream_folds, self._pooling_matrix
        )
        return np.asarray(self.mean_embeddings + shifts[:, None] * clusters.axis)

    @cached_array
    def stream_energy(self) -> Floats:
        """(streams,): the total energy of each stream's units."""
        return sum_by_id(self.stream_units, self.energy, len(self.streams))

    @cached_property
    def segment_count(self) -> int:
        """The number of segment indices. After an edit, some segments may have no units."""
        return int(self.segment_units.max())

    @cached_array
    def segment_energy(self) -> Floats:
        """(segments,): the total energy of each segment's units."""
        return sum_by_id(self.segment_units, self.energy, self.segment_count)

    @cached_array
    def segment_ranges(self) -> Ints:
        """(2, segments): each segment's start and stop frame, both 0 if it has no units."""
        frames, channels = np.nonzero(self.segment_units)
        segment_indices = self.segment_units[frames, channels] - 1
        starts = np.full(self.segment_count, self.frame_count)
        stops = np.zeros(self.segment_count, int)
        np.minimum.at(starts, segment_indices, frames)
        np.maximum.at(stops, segment_indices, frames + 1)
        return np.stack([np.minimum(starts, stops), stops])

    @property
    def has_ranges_or_paint(self) -> bool:
        """Whether `compute_unit_states` returns an array."""
        return self.range_states is not None or self.painted_talkers is not None

    def copy_range_states(self) -> Ints:
        """Return a writable copy of `range_states`, all UNLOCKED if that is None."""
        if self.range_states is None:
            return np.full(self.frame_count, LockState.UNLOCKED, np.int8)
        return self.range_states.copy()

    def copy_painted_talkers(self) -> Ints:
        """Return a writable copy of `painted_talkers`, all UNASSIGNED if that is None."""
        if self.painted_talkers is None:
            return np.full(self.levels.shape, UNASSIGNED, np.int8)
        return self.painted_talkers.copy()

    @cached_array
    def is_speech(self) -> Bools:
        """(frames,): false where the user marked the time as not speech."""
        return np.asarray(self.copy_range_states() != LockState.DISCARDED)

    @cached_property
    def overridden_talkers(self) -> frozenset[int]:
        """The talkers that have a locked segment, a range or a painted unit."""
        arrays = [a for a in (self.range_states, self.painted_talkers) if a is not None]
        talkers = (talker for talker in (0, 1) if any(talker in array for array in arrays))
        return frozenset([*talkers, *self.segment_overrides.values()])

    def compute_unit_states(self) -> Ints | None:
        """Return the `LockState` (frames, channels) from paint and ranges, or None without any."""
        if self.range_states is None:
            return self.painted_talkers
        painted = self.copy_painted_talkers()
        return np.where(painted == UNASSIGNED, self.range_states[:, None], painted)

    def compute_features(self, kind: FeatureKind) -> list[Floats]:
        """Return the features (frames, dimensions) of each stream."""
        if kind == FeatureKind.LEARNED:
            return [stream.embeddings for stream in self.streams]
        return np.split(self._compute_gfcc_rows(), self._first_rows)[1:]

    def build_pitch_tracks(self, talker_indices: Ints) -> Floats:
        """Return each talker's pitch (2, frames) in Hz, or 0 where the talker is unvoiced."""
        return build_pitch_tracks(self.streams, talker_indices, self.frame_count)

    def compute_grouping_key(self, talker_indices: Ints) -> str:
        """Return a hash of `talker_indices` and the user's edits, invariant to a talker swap."""
        overrides = sorted(
            (index, talker ^ self.is_swapped) for index, talker in self.segment_overrides.items()
        )
        unswapped_talkers = talker_indices ^ self.is_swapped
        parts = [unswapped_talkers, self.is_unlocked, self.is_active, np.ravel(overrides)]
        return blake2b(np.concatenate(parts).astype("<i4"), digest_size=16).hexdigest()

    def has_grouped_slots(self, talker_indices: Ints) -> bool:
        """Return whether the slots are this grouping's final outputs, as in a migrated project."""
        key = self.slots.grouping_key
        return bool(key) and key == self.compute_grouping_key(talker_indices)

    def without_locks(self) -> Section:
        """Return a copy without locks, ranges and paint. Discarded streams stay so."""
        streams = tuple(
            replace(stream, lock_state=LockState.UNLOCKED)
            if stream.lock_state.is_locked
            else stream
            for stream in self.streams
        )
        return replace(
            self, streams=streams, segment_overrides={}, range_states=None, painted_talkers=None
        )

    def with_split_streams(self, stream_indices: Iterable[int], frame: int) -> Section:
        """Return a copy in which those of the given streams that contain `frame` are split."""
        streams = list(self.streams)
        units = self.stream_units.copy()
        later_units = units[frame:]
        for index in stream_indices:
            stream = streams[index]
            if stream.start < frame < stream.stop:
                streams[index], second_part = stream.split_at(frame)
                streams.append(second_part)
                later_units[later_units == index + 1] = len(streams)
        return self.with_streams(streams, units)

    def with_streams(self, streams: Sequence[Stream], units: Ints | None = None) -> Section:
        """Return a copy with `streams` sorted by onset, and their `units` renumbered to match.

        Segments lose the units that the streams occupy. By default the streams have no units.
        """
        order = sorted(range(len(streams)), key=lambda index: streams[index].start)
        if units is None:
            units = np.broadcast_to(np.int16(0), self.levels.shape)
        else:
            units = np.concatenate([[0], np.argsort(order) + 1]).astype(np.int16)[units]
        segment_units = self.segment_units
        if self.segment_count:
            segment_units = segment_units * (units == 0)
        return replace(
            self,
            streams=tuple(streams[index] for index in order),
            stream_units=units,
            segment_units=segment_units,
            segment_overrides={
                index: talker
                for index, talker in self.segment_overrides.items()
                if index < segment_units.max()
            },
        )


def create_blank_section(start: int, levels: Ints) -> Section:
    """Create a section with the cochleagram `levels`, silent slots, and no streams or segments."""
    zero_units = np.broadcast_to(np.int16(0), levels.shape)
    return Section(start, levels, create_silent_slots(len(levels)), (), zero_units, zero_units)


def create_placeholder_section(start: int, stop: int) -> Section:
    """Create a section for unanalyzed frames. They are not speech, so both talkers are silent."""
    section = create_blank_section(
        start, np.broadcast_to(np.uint8(0), (stop - start, CHANNEL_COUNT))
    )
    range_states = np.broadcast_to(np.int8(LockState.DISCARDED), stop - start)
    return replace(section, range_states=range_states, is_placeholder=True)
