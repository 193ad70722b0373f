"""Converts between pixels on the timeline and times, channels and pitches."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from PySide6.QtCore import QPointF, QRectF

from cochannel_gui.auditory.filterbank import FRAME_RATE, channel_to_hertz, find_nearest_channels
from cochannel_gui.ui.models.lane_state import TALKER_LANES, Lane
from cochannel_gui.ui.timeline.axis import Axis
from cochannel_gui.utils.arrays import Floats

ITEM_LANES = (Lane.PITCH, Lane.COCHLEAGRAM, *TALKER_LANES)  # in which streams can be clicked
LANE_GAP_PIXELS = 3
_TIER_PADDING_PIXELS = 5
_MAX_TIERS_FRACTION = 0.33  # of the plot's height, in the window


@dataclass(frozen=True)
class TimelineGeometry:
    """The visible time and each visible lane's rectangle. `Any` means a number or an array."""

    start_seconds: float
    end_seconds: float
    plot_rect: QRectF  # around all lanes
    lane_rects: dict[Lane, QRectF]
    axes: Mapping[Lane, Axis]
    clamps_pitch: bool  # whether a pitch beyond the axis is drawn at the lane's edge
    tier_rects: Mapping[int, QRectF] = field(default_factory=dict)  # the visible rows, by index

    @property
    def duration_seconds(self) -> float:
        """The length of the visible time."""
        return self.end_seconds - self.start_seconds

    def seconds_to_x(self, seconds: Any) -> Any:
        """Return the x coordinate of a time."""
        fraction = (seconds - self.start_seconds) / self.duration_seconds
        return self.plot_rect.left() + fraction * self.plot_rect.width()

    def frame_to_x(self, frame: Any) -> Any:
        """Return the x coordinate of a frame's center."""
        return self.seconds_to_x(frame / FRAME_RATE)

    def x_to_seconds(self, x: float) -> float:
        """Return the time at `x`, which may lie outside the recording."""
        fraction = (x - self.plot_rect.left()) / self.plot_rect.width()
        return self.start_seconds + fraction * self.duration_seconds

    def find_visible_spans(self, times: Floats) -> Floats:
        """Return (spans, 2): the left and right x of the visible sorted, disjoint `times` (n, 2).

        Spans that are less than a pixel apart are merged, so their count is bounded by the width.
        """
        times = times[(times[:, 1] >= self.start_seconds) & (times[:, 0] <= self.end_seconds)]
        edges = self.seconds_to_x(times.clip(self.start_seconds, self.end_seconds)).ravel()
        is_kept = np.ones(len(edges), bool)
        is_kept[1:-1] = np.repeat(edges[2::2] - edges[1:-1:2] >= 1, 2)
        return np.asarray(edges[is_kept].reshape(-1, 2))

    def x_to_frame(self, x: float) -> int:
        """Return the frame nearest to `x`, which may lie outside the recording."""
        return round(self.x_to_seconds(x) * FRAME_RATE)

    def hertz_to_y(self, hertz: Any, lane: Lane) -> Any:
        """Return the y coordinate of a frequency, which may lie outside the lane."""
        rect = self.lane_rects[lane]
        return rect.bottom() - self.axes[lane].hertz_to_fraction(hertz) * rect.height()

    def y_to_fraction(self, y: float, lane: Lane) -> float:
        """Return the height of `y` in the lane, from 0 at the bottom to 1 at the top."""
        rect = self.lane_rects[lane]
        return min(max((rect.bottom() - y) / rect.height(), 0), 1)

    def y_to_hertz(self, y: float, lane: Lane) -> float:
        """Return the frequency at `y`, limited to the lane's axis."""
        return float(self.axes[lane].fraction_to_hertz(self.y_to_fraction(y, lane)))

    def channel_to_y(self, channel: Any, lane: Lane = Lane.COCHLEAGRAM) -> Any:
        """Return the y coordinate of a fractional filterbank channel."""
        return self.hertz_to_y(channel_to_hertz(channel), lane)

    def y_to_channel(self, y: float, lane: Lane = Lane.COCHLEAGRAM) -> int:
        """Return the index of the filterbank channel nearest to `y`."""
        return int(find_nearest_channels(self.y_to_hertz(y, lane)))

    def pitch_to_y(self, hertz: Any) -> Any:
        """Return the y coordinate of a pitch in the pitch lane."""
        rect, y = self.lane_rects[Lane.PITCH], self.hertz_to_y(hertz, Lane.PITCH)
        return np.clip(y, rect.top() + 1, rect.bottom() - 1) if self.clamps_pitch else y

    def find_lane(self, point: QPointF) -> Lane | None:
        """Return the lane that contains `point`, if any."""
        return next((lane for lane, rect in self.lane_rects.items() if rect.contains(point)), None)

    def find_tier_index(self, y: float) -> int | None:
        """Return the index of the tier whose row is at `y`, if any."""
        rects = self.tier_rects.items()
        return next((index for index, rect in rects if rect.top() <= y <= rect.bottom()), None)

    def get_label_rect(self, tier_index: int, start: float, end: float) -> QRectF:
        """Return the part of a visible tier's row between two times, limited to the plot."""
        row = self.tier_rects[tier_index]
        left, right = (
            min(max(self.seconds_to_x(time), row.left() - 2), row.right() + 2)
            for time in (start, end)
        )
        return QRectF(left, row.top(), right - left, row.height())


def get_tier_height(line_height: int) -> int:
    """Return the distance in pixels between the tops of adjacent tiers."""
    return line_height + _TIER_PADDING_PIXELS


def choose_visible_tiers(
    plot_rect: QRectF, line_height: int, tier_count: int, first_index: int
) -> range:
    """Return the tiers that fit beside the other lanes, from `first_index` if possible."""
    max_count = max(int(_MAX_TIERS_FRACTION * plot_rect.height() / get_tier_height(line_height)), 2)
    stop = min(first_index + max_count, tier_count)
    return range(max(stop - max_count, 0), stop)


def compute_tier_rects(lane_rect: QRectF, tier_indices: range) -> dict[int, QRectF]:
    """Divide `lane_rect` into a row for each of `tier_indices`, one pixel apart."""
    height = (lane_rect.height() + 1) / len(tier_indices)
    return {
        index: QRectF(
            lane_rect.left(), lane_rect.top() + row * height, lane_rect.width(), height - 1
        )
        for row, index in enumerate(tier_indices)
    }


def compute_lane_rects(
    plot_rect: QRectF, weights: Mapping[Lane, float], line_height: int, tier_count: int
) -> dict[Lane, QRectF]:
    """Stack the lanes of `weights` and then the tiers. `line_height` is the font's.

    Each lane gets one line, and a share of the remaining height by its weight.
    """
    tiers_height = tier_count and tier_count * get_tier_height(line_height) + LANE_GAP_PIXELS - 1
    row_height = line_height + LANE_GAP_PIXELS
    free_height = plot_rect.height() + LANE_GAP_PIXELS - tiers_height - row_height * len(weights)
    heights = {
        lane: row_height + max(free_height, 0) * weight / sum(weights.values())
        for lane, weight in weights.items()
    }
    if tier_count:
        heights[Lane.ANNOTATIONS] = tiers_height
    lane_rects, top = {}, plot_rect.top()
    for lane, height in heights.items():
        rounded_height = round(top + height) - round(top) - LANE_GAP_PIXELS
        lane_rects[lane] = QRectF(plot_rect.left(), round(top), plot_rect.width(), rounded_height)
        top += height
    return lane_rects
