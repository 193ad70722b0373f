"""The streams and unvoiced segments of a `Result`. Their arrays are copies."""

from dataclasses import InitVar, dataclass, field
from typing import NamedTuple

import numpy as np

from cochannel_gui.api.state import ResultState
from cochannel_gui.auditory.filterbank import FRAME_RATE
from cochannel_gui.edits.item_statistics import build_segment_rows, row_to_item
from cochannel_gui.edits.items import Item
from cochannel_gui.pipeline.masks import compute_segment_evidence
from cochannel_gui.settings import FeatureKind, parse_choice
from cochannel_gui.tandem.lock_state import LockState
from cochannel_gui.unvoiced.assignment import UNASSIGNED
from cochannel_gui.utils.arrays import Bools, Floats


class _Source(NamedTuple):
    state: ResultState
    item: Item


@dataclass(frozen=True, eq=False)
class _ItemView:
    source: InitVar[_Source]  # not a field, so that `asdict` and pandas do not copy the recording
    name: str
    start: float
    end: float
    frames: slice
    is_locked: bool

    def __post_init__(self, source: _Source) -> None:
        self._source: _Source
        object.__setattr__(self, "_source", source)

    def get_units(self) -> Bools:
        """Return bool (channels, frames): its time-frequency units, within `frames`."""
        state, item = self._source
        section = state.separation.sections[item.section_index]
        return item.find_units(section)[item.get_local_frames(section)].T.copy()


@dataclass(frozen=True, eq=False)
class StreamView(_ItemView):
    """A simultaneous stream.

    Attributes:
        name: As in the window, such as "S3".
        start: In seconds.
        end: In seconds.
        frames: Its slice of the recording's frames.
        is_locked: Whether it is locked to its talker.
        talker: 1 or 2.
        times: (frames,) in seconds.
        pitch: float32 (frames,) in Hz.
    """

    talker: int
    times: Floats = field(repr=False)
    pitch: Floats = field(repr=False)

    def get_features(self, kind: str | None = None) -> Floats:
        """Return float64 (frames, dimensions), as J uses them.

        `kind` is "learned" or "gfcc". The default is "gfcc" only if the result is grouped by them.
        """
        state, item = self._source
        kind = state.separation.settings.features if kind is None else kind
        features = state.compute_features(
            item.section_index, parse_choice("kind", kind, FeatureKind)
        )
        return np.array(features[item.index], float)


@dataclass(frozen=True, eq=False)
class SegmentView(_ItemView):
    """An unvoiced segment. `name`, `start`, `end`, `frames` and `is_locked` are as for a stream.

    Attributes:
        talker: 1, 2, or None if it is unassigned.
        energy: Of all its units, on the scale of the cochleagram.
        ea: Its energy inside Ca, in frames where only talker 1 is voiced.
        eb: Its energy inside Cb, in frames where only talker 2 is voiced.
    """

    talker: int | None
    energy: float
    ea: float
    eb: float


def _locate_item(state: ResultState, item: Item) -> tuple[_Source, str, float, float, slice]:
    """Return the values of `_ItemView` up to `frames`."""
    separation = state.separation
    start, stop = map(int, item.get_frame_range(separation))
    duration = separation.recording.duration_seconds
    return (
        _Source(state, item),
        item.get_name(separation),
        start / FRAME_RATE,
        min(stop / FRAME_RATE, duration),
        slice(start, stop),
    )


def list_stream_views(state: ResultState, section_index: int) -> list[StreamView]:
    """Return the active streams of one section."""
    separation = state.separation
    section = separation.sections[section_index]
    talker_indices = separation.groupings[section_index].talker_indices.tolist()
    return [
        StreamView(
            *_locate_item(state, Item(section_index, index)),
            is_locked=stream.lock_state.is_locked,
            talker=talker_indices[index] + 1,
            times=(section.start + np.arange(stream.start, stream.stop)) / FRAME_RATE,
            pitch=stream.pitch.astype(np.float32),
        )
        for index, stream in enumerate(section.streams)
        if stream.is_active
    ]


def list_segment_views(state: ResultState, section_index: int) -> list[SegmentView]:
    """Return the segments of one section that have units."""
    separation = state.separation
    section = separation.sections[section_index]
    talker_indices = separation.groupings[section_index].talker_indices
    energies_a, energies_b = compute_segment_evidence(section, talker_indices).tolist()
    return [
        SegmentView(
            *_locate_item(state, row_to_item(row)),
            is_locked=LockState(row["lock_state"]).is_locked,
            talker=None if row["talker"] == UNASSIGNED else int(row["talker"]) + 1,
            energy=float(section.segment_energy[row["index"]]),
            ea=energies_a[row["index"]],
            eb=energies_b[row["index"]],
        )
        for row in build_segment_rows(separation, section_index)
    ]
