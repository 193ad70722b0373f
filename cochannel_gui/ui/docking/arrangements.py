"""The default arrangement of the panels and the lanes in each layout and lesson."""

from enum import StrEnum
from typing import NamedTuple

from cochannel_gui.ui.models.lane_state import TALKER_LANES, TALKER_WAVEFORM_LANES, Lane
from cochannel_gui.ui.panels.panel_id import PanelId


class LayoutName(StrEnum):
    """The layouts that the user can choose and change. The preferences store the values."""

    LISTEN = "listen"
    INSPECT = "inspect"
    TEACH = "teach"


class Extent(NamedTuple):
    """A width or a height that grows with the font and with the window."""

    line_count: float  # in multiples of the line height
    fraction: float = 0  # of the available length, if that is more
    padding: int = 0  # pixels added to the lines, for frames and margins
    max_fraction: float = 0.4  # of the available length

    def to_pixels(self, line_height: int, available_length: int) -> int:
        """Return the length in pixels, for `line_height` and `available_length` in pixels."""
        length = max(self.line_count * line_height + self.padding, self.fraction * available_length)
        return round(min(length, self.max_fraction * available_length))


class TabGroup(NamedTuple):
    """Panels that share one rectangle. The first open one is in front."""

    open_panels: tuple[PanelId, ...] = ()
    closed_panels: tuple[PanelId, ...] = ()  # these appear here when they are opened
    length: Extent | None = None  # along its row or column; None shares the remainder

    @property
    def panel_ids(self) -> tuple[PanelId, ...]:
        """The open panels, followed by the closed ones."""
        return self.open_panels + self.closed_panels


class Arrangement(NamedTuple):
    """A full-height column on the right, and a row under the timeline."""

    lanes: tuple[Lane, ...]
    column_width: Extent
    column: tuple[TabGroup, ...]
    row_height: Extent
    row: tuple[TabGroup, ...]


_COMMON_LANES = (Lane.WAVEFORM, Lane.COCHLEAGRAM, Lane.ANNOTATIONS)
_EXERCISE_LANES = (*_COMMON_LANES, Lane.PITCH)
_TEACH_LANES = (*_EXERCISE_LANES, *TALKER_LANES)
_TABLE_WIDTH, _TEXT_WIDTH = Extent(35.5, 0.3), Extent(28, 0.26)
_SIDE_PANEL_WIDTH = Extent(29, 0.42, max_fraction=0.47)
_TALKERS_HEIGHT = Extent(3.6, padding=54)
_INSPECTOR_HEIGHT = Extent(6.5, 0.2, padding=49)
_SETTINGS_HEIGHT = Extent(6.6, padding=76)
_PLOT_HEIGHT = Extent(9, 0.3, padding=84)
_SECONDARY_PLOTS = (PanelId.POPULATION, PanelId.OBJECTIVE, PanelId.VOICES, PanelId.SWEEP)

LAYOUT_ARRANGEMENTS = {
    LayoutName.LISTEN: Arrangement(
        lanes=(*_COMMON_LANES, Lane.TURNS, *TALKER_WAVEFORM_LANES, *TALKER_LANES),
        column_width=_TABLE_WIDTH,
        column=(
            TabGroup((), (PanelId.INSPECTOR,), _INSPECTOR_HEIGHT),
            TabGroup((), (PanelId.SETTINGS,), _SETTINGS_HEIGHT),
            TabGroup((), (PanelId.STREAMS, PanelId.BATCH)),
            TabGroup((), (PanelId.SEARCH, *_SECONDARY_PLOTS, PanelId.AUDITORY)),
        ),
        row_height=Extent(2, padding=40),
        row=(TabGroup((PanelId.TALKERS, PanelId.TURNS)),),
    ),
    LayoutName.INSPECT: Arrangement(
        lanes=(*_COMMON_LANES, Lane.TURNS, Lane.PITCH, *TALKER_WAVEFORM_LANES),
        column_width=_TABLE_WIDTH,
        column=(
            TabGroup((PanelId.TALKERS,), (), _TALKERS_HEIGHT),
            TabGroup((PanelId.INSPECTOR,), (), _INSPECTOR_HEIGHT),
            TabGroup((PanelId.STREAMS,), (PanelId.BATCH,)),
        ),
        row_height=_SETTINGS_HEIGHT._replace(fraction=0.27),
        row=(
            TabGroup((PanelId.SEARCH, *_SECONDARY_PLOTS), (PanelId.AUDITORY,)),
            TabGroup((PanelId.SETTINGS, PanelId.TURNS), (), Extent(26.5, 0.33, max_fraction=0.47)),
        ),
    ),
    LayoutName.TEACH: Arrangement(
        lanes=_TEACH_LANES,
        column_width=_TEXT_WIDTH,
        column=(
            TabGroup((PanelId.TALKERS,), (), _TALKERS_HEIGHT),
            TabGroup(
                (PanelId.SETTINGS,), (PanelId.TURNS,), _SETTINGS_HEIGHT._replace(fraction=0.28)
            ),
            TabGroup((PanelId.OBJECTIVE, PanelId.INSPECTOR), (PanelId.STREAMS, PanelId.BATCH)),
        ),
        row_height=_PLOT_HEIGHT,
        row=(
            TabGroup((PanelId.SEARCH,), (), _SIDE_PANEL_WIDTH),
            TabGroup((PanelId.POPULATION, PanelId.VOICES, PanelId.SWEEP, PanelId.AUDITORY)),
        ),
    ),
}
# Each step of the tour opens its own panels.
TOUR_ARRANGEMENT = Arrangement(
    lanes=_TEACH_LANES,
    column_width=_TEXT_WIDTH,
    column=(TabGroup((), (PanelId.TALKERS,), _TALKERS_HEIGHT), TabGroup((PanelId.TOUR,))),
    row_height=_PLOT_HEIGHT,
    row=(
        TabGroup((), (PanelId.STREAMS, PanelId.BATCH)),
        TabGroup((), (*_SECONDARY_PLOTS, PanelId.AUDITORY)),
        TabGroup((), (PanelId.INSPECTOR, PanelId.SEARCH, PanelId.SETTINGS), _SIDE_PANEL_WIDTH),
    ),
)
# The other panels and the talkers' lanes would reveal the answers.
EXERCISE_ARRANGEMENT = Arrangement(
    lanes=_EXERCISE_LANES,
    column_width=Extent(24, 0.22),
    column=(TabGroup((PanelId.EXERCISE,)),),
    row_height=_PLOT_HEIGHT,
    row=(TabGroup((), (PanelId.BATCH,)),),
)
