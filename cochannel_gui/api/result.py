"""The result of a separation, with access to every stage."""

import os
from collections.abc import Callable, Iterable
from dataclasses import InitVar, dataclass, field
from typing import TYPE_CHECKING, Any, NamedTuple, cast

import numpy as np
from numpy.typing import ArrayLike

from cochannel_gui.api.arguments import (
    parse_features,
    parse_frame_range,
    parse_grouping,
    parse_path,
    reject_unknown_keywords,
)
from cochannel_gui.api.frame_arrays import (
    Cochleagram,
    build_cochleagram,
    build_masks,
    build_pitch_tracks,
)
from cochannel_gui.api.items import SegmentView, StreamView, list_segment_views, list_stream_views
from cochannel_gui.api.state import ResultState, render_full_length
from cochannel_gui.auditory.filterbank import FRAME_RATE
from cochannel_gui.core.annotations import Annotation
from cochannel_gui.errors import CochannelError
from cochannel_gui.grouping.objective import ObjectiveTerms
from cochannel_gui.io.project.reader import PROJECT_SUFFIX
from cochannel_gui.io.project.writer import save_project
from cochannel_gui.io.stream_table import list_streams
from cochannel_gui.pipeline.custom_features import build_custom_features
from cochannel_gui.settings import (
    PRESET_SETTINGS,
    PRESET_STAGES,
    SETTINGS,
    SHORTEST_PAUSE,
    Preset,
    Stage,
    parse_choice,
    parse_number,
)
from cochannel_gui.utils.arrays import Floats

if TYPE_CHECKING:
    from matplotlib.figure import Figure


class Turn(NamedTuple):
    """One talker's speech between two of their pauses."""

    start: float  # seconds
    end: float
    talker: int  # 1 or 2


@dataclass(frozen=True, eq=False)
class Result:
    """The output of `separate`, `load_project` or `regroup`.

    The methods compute what they need on first use, without a network, and return copies. Their
    `start` and `end` select a time range in seconds, by default the whole recording.

    Attributes:
        talkers: float32 (2, samples), at the input's rate and level. No method reads it.
        rate: The sample rate in Hz.
        talker_count: 0, 1 or 2.
        streams: For each, `start` and `end` in seconds, `talker` 1 or 2, and mean `pitch` in Hz.
        best_fitness: The best J of each generation, averaged over sections.
        settings: The value of `stage`, `rounds` and each grouping keyword, as built-in types.
        notes: Messages about the input, such as that it holds a third voice.
    """

    # `repr` omits the long fields: it would render `talkers`, and list thousands of streams.
    talkers: Floats = field(repr=False)
    rate: int
    talker_count: int
    streams: list[dict[str, Any]] = field(repr=False)
    best_fitness: list[float] = field(repr=False)
    settings: dict[str, Any]
    notes: tuple[str, ...] = ()
    # `dataclasses.replace` passes on an InitVar that has a default, and `asdict` omits it.
    _state: InitVar[ResultState | None] = None

    def __post_init__(self, state: ResultState | None) -> None:
        vars(self)["_state"] = state
        if self.talkers is None:  # `__getattr__` renders it on first use
            del vars(self)["talkers"]

    if not TYPE_CHECKING:  # a type checker would otherwise accept any attribute

        def __getattr__(self, name: str) -> Any:
            if name != "talkers":
                raise AttributeError(f"'Result' object has no attribute {name!r}")
            state = self._get_state()
            return vars(self).setdefault(name, render_full_length(state.separation, state.stage))

    def _get_state(self) -> ResultState:
        if state := vars(self).get("_state"):
            return cast(ResultState, state)
        raise CochannelError(
            "This Result was constructed from its fields and has no analysis; "
            "expected one from separate, load_project or regroup"
        )

    def _parse_frame_range(self, start: float, end: float | None) -> tuple[int, int]:
        return parse_frame_range(self._get_state().separation.recording, start, end)

    def _parse_stage(self, stage: str | None) -> Stage:
        return self._get_state().stage if stage is None else parse_choice("stage", stage, Stage)

    def _list_views[View: (StreamView, SegmentView)](
        self, list_views: Callable[[ResultState, int], list[View]], start: float, end: float | None
    ) -> list[View]:
        state = self._get_state()
        start_frame, stop_frame = self._parse_frame_range(start, end)
        return [
            view
            for index in state.separation.get_section_indices(start_frame, stop_frame)
            for view in list_views(state, index)
            if view.frames.start < stop_frame and start_frame < view.frames.stop
        ]

    @property
    def talker_names(self) -> tuple[str, str]:
        """The names that the window shows."""
        return self._get_state().separation.talker_names

    @property
    def tiers(self) -> list[tuple[str, list[Annotation]]]:
        """The name of each of a project's tiers, and its labels: `start`, `end` and `text`."""
        return [(tier.name, list(tier.annotations)) for tier in self._get_state().separation.tiers]

    @property
    def section_times(self) -> Floats:
        """(sections, 2): the start and end in seconds of each section, which has its own J."""
        separation = self._get_state().separation
        frames = np.array([(section.start, section.stop) for section in separation.sections])
        return np.asarray(np.minimum(frames / FRAME_RATE, separation.recording.duration_seconds))

    def get_cochleagram(self, start: float = 0, end: float | None = None) -> Cochleagram:
        """Return the mixture's `energy` (channels, frames), `times` and `frequencies`."""
        return build_cochleagram(self._get_state().separation, *self._parse_frame_range(start, end))

    def get_masks(
        self, stage: str | None = None, start: float = 0, end: float | None = None
    ) -> Floats:
        """Return float32 (2, channels, frames), on the axes of the cochleagram.

        They are binary at the `stage` "voiced" or "unvoiced", and soft at "refined". The default
        is this result's stage.
        """
        separation, stage = self._get_state().separation, self._parse_stage(stage)
        return build_masks(separation, stage, *self._parse_frame_range(start, end))

    def get_pitch_tracks(self, start: float = 0, end: float | None = None) -> Floats:
        """Return each talker's pitch (2, frames) in Hz, or 0 where the talker is unvoiced."""
        separation = self._get_state().separation
        return build_pitch_tracks(separation, *self._parse_frame_range(start, end))

    def get_streams(self, start: float = 0, end: float | None = None) -> list[StreamView]:
        """Return the entries of `streams` that intersect the range, with contours and units."""
        return self._list_views(list_stream_views, start, end)

    def get_segments(self, start: float = 0, end: float | None = None) -> list[SegmentView]:
        """Return the unvoiced segments that intersect the range, with Ea and Eb."""
        return self._list_views(list_segment_views, start, end)

    def get_turns(self, shortest_pause: float | None = None) -> list[Turn]:
        """Return both talkers' turns in order of time.

        `shortest_pause` is the shortest silence that ends a turn, from 0 to 10 seconds. The default
        is 1.5, or the project's value.
        """
        if shortest_pause is not None:
            limits = SHORTEST_PAUSE.minimum, SHORTEST_PAUSE.maximum
            shortest_pause = parse_number("shortest_pause", shortest_pause, *limits)
        turns = self._get_state().find_turns(shortest_pause)
        return [Turn(start, end, talker_index + 1) for start, end, talker_index in turns.sequence]

    def compute_objective_terms(self, grouping: ArrayLike | None = None) -> ObjectiveTerms:
        """Return `separability` O, `overlap_frame_count` m, `penalty` P and `fitness` J.

        Each is (..., sections), and NaN for a section without streams. `grouping` (..., streams)
        holds the talker, 1 or 2, of each entry of `streams`. The default is this result's.
        """
        state = self._get_state()
        talker_indices = state.active_talker_indices
        if grouping is not None:
            talker_indices = parse_grouping(grouping, len(talker_indices))
        return state.compute_objective_terms(talker_indices)

    def compute_fitness(self, grouping: ArrayLike | None = None) -> float | Floats:
        """Return J of `grouping`, averaged over the sections that have streams, or else NaN.

        `grouping` is as in `compute_objective_terms`. Several give an array (...).
        """
        section_fitness = np.ma.masked_invalid(self.compute_objective_terms(grouping).fitness)
        fitness = np.ma.filled(section_fitness.mean(axis=-1), np.nan)
        return fitness if fitness.ndim else float(fitness)

    def regroup(
        self,
        *,
        features: str | Iterable[ArrayLike] | None = None,
        shrinkage: float | None = None,
        preset: str | None = None,
        stage: str | None = None,
        **settings: Any,
    ) -> Result:
        """Return a new result from the same analysis. Whatever is not given stays as it is.

        Args:
            features: "learned", "gfcc", or custom features: for each entry of `streams`, an array
                (frames, dimensions) or one vector (dimensions,).
            shrinkage: For custom features, from 0, which whitens them as published, to 1, the
                default, which compares them by Euclidean distance.
            preset: As in `separate`. It replaces `stage` and every setting that is not given.
            stage: As in `separate`.
            **settings: The keywords of `separate` from `talkers` on, such as `lam`.

        Raises:
            CochannelError: If an argument is invalid or unknown.
        """
        reject_unknown_keywords(settings, ["preset", "stage", "shrinkage", *SETTINGS])
        state = self._get_state()
        defaults, custom_features = state.searched_separation.settings, state.custom_features
        if preset is not None:
            preset = parse_choice("preset", preset, Preset)
            defaults, custom_features = PRESET_SETTINGS[preset], None
            stage = PRESET_STAGES[preset] if stage is None else stage
        stage = self._parse_stage(stage)
        if isinstance(features, str):
            settings["features"], features, custom_features = features, None, None
        new_settings = defaults.with_values(settings)
        if features is not None:
            shrinkage = parse_number("shrinkage", 1 if shrinkage is None else shrinkage, 0.0, 1.0)
            arrays = parse_features(features, state.active_stream_lengths.tolist())
            custom_features = build_custom_features(state.searched_separation, arrays, shrinkage)
        elif shrinkage is not None:
            raise CochannelError(
                f"shrinkage must be None unless features are arrays, got {shrinkage!r:.60}"
            )
        return build_result(state.regroup(new_settings, stage, custom_features))

    def plot(
        self,
        start: float = 0,
        end: float | None = None,
        *,
        stage: str | None = None,
        figure: Figure | None = None,
    ) -> Figure:
        """Draw the cochleagram in the talkers' colors at `stage`, their pitch and their turns.

        A range of over two minutes shows the mixture's level instead of the cochleagram. The
        default `figure` is a new one that pyplot does not manage, so no display is needed.
        """
        from cochannel_gui.api.plot import plot_result

        frame_range = self._parse_frame_range(start, end)
        return plot_result(self._get_state(), self._parse_stage(stage), *frame_range, figure)

    def save_project(self, path: str | os.PathLike[str], *, overwrite: bool = False) -> None:
        """Write a project that the window and `load_project` open. `path` ends in .cochannel.

        Raises:
            CochannelError: If `path` cannot be written, or exists and `overwrite` is false.
        """
        path = parse_path("path", path)
        if path.suffix.lower() != PROJECT_SUFFIX:
            raise CochannelError(f"path must end in {PROJECT_SUFFIX}, got {str(path)!r}")
        if not isinstance(overwrite, bool | np.bool_):
            raise CochannelError(f"overwrite must be True or False, got {overwrite!r:.60}")
        if not overwrite and path.exists():
            raise CochannelError(f"path {str(path)!r} exists; pass overwrite=True to replace it")
        save_project(self._get_state().separation, path)


def build_result(state: ResultState, talkers: Floats | None = None) -> Result:
    """Build the result of `state`. Without `talkers`, they are rendered on first use."""
    separation = state.separation
    return Result(
        talkers=cast(Floats, talkers),
        rate=separation.recording.sample_rate,
        talker_count=separation.talker_count,
        streams=list_streams(separation),
        best_fitness=separation.best_fitness,
        settings=state.to_keywords(),
        notes=(*separation.recording.notes, *filter(None, [separation.third_talker_note])),
        _state=state,
    )
