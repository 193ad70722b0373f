"""Which lanes the timeline shows, and how tall. Each window layout stores its own."""

from collections.abc import Collection, Mapping
from contextlib import suppress
from enum import StrEnum

import msgspec
from PySide6.QtCore import QObject, Signal


class Lane(StrEnum):
    """The horizontal bands of the timeline, from the top. The preferences store the values."""

    WAVEFORM = "waveform"
    COCHLEAGRAM = "cochleagram"
    PITCH = "pitch"
    TALKER_1_WAVEFORM = "talker1_waveform"
    TALKER_1 = "talker1"
    TALKER_2_WAVEFORM = "talker2_waveform"
    TALKER_2 = "talker2"
    TURNS = "turns"
    ANNOTATIONS = "annotations"


TALKER_LANES = (Lane.TALKER_1, Lane.TALKER_2)  # the cochleagram through each talker's mask
TALKER_WAVEFORM_LANES = (Lane.TALKER_1_WAVEFORM, Lane.TALKER_2_WAVEFORM)
ALL_TALKER_LANES = (*TALKER_LANES, *TALKER_WAVEFORM_LANES)
# Relative heights. The annotations have a fixed height for each tier instead.
DEFAULT_WEIGHTS = {
    Lane.WAVEFORM: 1.0,
    Lane.COCHLEAGRAM: 4.6,
    Lane.PITCH: 2.3,
    **dict.fromkeys(TALKER_WAVEFORM_LANES, 1.0),
    **dict.fromkeys(TALKER_LANES, 1.7),
    Lane.TURNS: 0.7,
}
_MIN_WEIGHT, _MAX_WEIGHT = 0.1, 40.0


class _StoredLanes(msgspec.Struct):
    visible: frozenset[Lane]
    weights: dict[Lane, float]
    known: frozenset[Lane] = frozenset(Lane) - {Lane.TURNS}  # the lanes that existed when stored


class LaneState(QObject):
    """Read the attributes directly, and change them through the methods, which emit `changed`."""

    changed = Signal()

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.visible_lanes = frozenset(Lane).difference(TALKER_LANES)
        self.weights = dict(DEFAULT_WEIGHTS)

    def show_lanes(self, lanes: Collection[Lane], is_shown: bool) -> None:
        """Show or hide `lanes`."""
        visible = self.visible_lanes
        self.visible_lanes = visible.union(lanes) if is_shown else visible.difference(lanes)
        self.changed.emit()

    def set_weights(self, weights: Mapping[Lane, float]) -> None:
        """Set the relative heights of some lanes."""
        self.weights = self.weights | {
            lane: max(_MIN_WEIGHT, min(weight, _MAX_WEIGHT))
            for lane, weight in weights.items()
            if lane in DEFAULT_WEIGHTS
        }
        self.changed.emit()

    def reset_lanes(self, visible_lanes: Collection[Lane]) -> None:
        """Show only `visible_lanes`, at their default heights."""
        self.visible_lanes = frozenset(visible_lanes)
        self.set_weights(DEFAULT_WEIGHTS)

    def save_state(self) -> bytes:
        """Return the visible lanes and the weights, for `restore_state`."""
        return msgspec.json.encode(_StoredLanes(self.visible_lanes, self.weights, frozenset(Lane)))

    def restore_state(self, state: bytes) -> None:
        """Apply the result of `save_state`. Like Qt's methods, it ignores an invalid `state`.

        A lane that is newer than `state` keeps its current visibility.
        """
        with suppress(msgspec.DecodeError):
            stored = msgspec.json.decode(state, type=_StoredLanes)
            self.visible_lanes = stored.visible | (self.visible_lanes - stored.known)
            self.set_weights(stored.weights)
