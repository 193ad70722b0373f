"""An immutable description of what the timeline shows. The window and a figure both draw one."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

from PySide6.QtCore import QRectF

from cochannel_gui.auditory.filterbank import FRAME_RATE
from cochannel_gui.core.annotations import Tier
from cochannel_gui.core.separation import Separation
from cochannel_gui.core.turns import Turns
from cochannel_gui.edits.items import Item
from cochannel_gui.palette import TALKER_COLORS
from cochannel_gui.ui.models.lane_state import TALKER_LANES, TALKER_WAVEFORM_LANES, Lane
from cochannel_gui.ui.timeline.axis import Axis
from cochannel_gui.ui.timeline.color_table import ColorScheme
from cochannel_gui.ui.timeline.geometry import (
    TimelineGeometry,
    choose_visible_tiers,
    compute_lane_rects,
    compute_tier_rects,
)
from cochannel_gui.ui.timeline.layers import LAYER_SPECS, RenderOptions
from cochannel_gui.ui.timeline.spectrogram import FrequencyView

TALKER_BY_LANE = {
    lane: talker
    for lanes in (TALKER_LANES, TALKER_WAVEFORM_LANES)
    for talker, lane in enumerate(lanes)
}
_FIXED_LANE_NAMES = {
    Lane.WAVEFORM: "Mixture",
    Lane.PITCH: "Pitch",
    Lane.TURNS: "Turns",
    Lane.ANNOTATIONS: "Labels",
}


def get_lane_color(lane: Lane) -> str | None:
    """Return the color of the lane's talker, if it has one."""
    return TALKER_COLORS[TALKER_BY_LANE[lane]] if lane in TALKER_BY_LANE else None


def get_lane_title(lane: Lane, talker_names: tuple[str, str]) -> str:
    """Return a title that distinguishes `lane` from all others, for menus and tooltips."""
    if lane in TALKER_BY_LANE:
        kind = "cochleagram" if lane in TALKER_LANES else "waveform"
        return f"{talker_names[TALKER_BY_LANE[lane]]}: {kind}"
    return _FIXED_LANE_NAMES.get(lane, "Cochleagram or spectrogram")


@dataclass(frozen=True, kw_only=True)
class Scene:
    """All that a picture of the lanes depends on, besides its size."""

    separation: Separation
    compared_result: Separation | None  # streams whose talker differs in it are marked
    selected_items: tuple[Item, ...]
    turns: Turns
    tiers: tuple[Tier, ...]
    options: RenderOptions
    start_seconds: float
    end_seconds: float
    lanes: frozenset[Lane]  # the visible ones
    lane_weights: Mapping[Lane, float]
    axes: Mapping[Lane, Axis]
    is_pitch_fitted: bool
    frequency_view: FrequencyView
    dynamic_range: int  # dB
    scheme: ColorScheme

    @cached_property
    def section_indices(self) -> range:
        """The sections in the visible time."""
        return self.separation.get_section_indices(
            self.start_seconds * FRAME_RATE, self.end_seconds * FRAME_RATE + 1
        )

    @property
    def shows_turns(self) -> bool:
        """Whether the turns may be shown, since they reveal the grouping."""
        options = self.options
        return LAYER_SPECS[options.layer].shows_grouping and options.exercise_answers is None

    def get_lane_name(self, lane: Lane) -> str:
        """Return the short name that stands beside `lane`."""
        if lane in TALKER_BY_LANE:
            return self.separation.talker_names[TALKER_BY_LANE[lane]]
        return _FIXED_LANE_NAMES.get(lane, self.frequency_view.title)

    def compute_geometry(
        self, plot_rect: QRectF, line_height: int, first_tier_index: int | None = None
    ) -> TimelineGeometry:
        """Lay out the lanes in `plot_rect`. `line_height` is the font's.

        With `first_tier_index` the tiers scroll within a limited height, and otherwise all show.
        """
        weights: dict[Lane, float] = {
            lane: self.lane_weights[lane]
            for lane in Lane
            if lane in self.lanes and lane != Lane.ANNOTATIONS
        }
        indices = range(len(self.tiers) * (Lane.ANNOTATIONS in self.lanes))
        if first_tier_index is not None:
            indices = choose_visible_tiers(plot_rect, line_height, len(indices), first_tier_index)
        lane_rects = compute_lane_rects(plot_rect, weights, line_height, len(indices))
        return TimelineGeometry(
            self.start_seconds,
            self.end_seconds,
            plot_rect,
            lane_rects,
            self.axes,
            self.is_pitch_fitted,
            compute_tier_rects(lane_rects[Lane.ANNOTATIONS], indices) if indices else {},
        )
