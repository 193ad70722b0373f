"""How each layer colors the units of the cochleagram."""

from collections.abc import Callable
from enum import Enum, auto
from typing import NamedTuple

import numpy as np

from cochannel_gui.core.external_separation import ExternalSeparation
from cochannel_gui.core.separation import Separation
from cochannel_gui.core.unit_maps import map_values_to_units
from cochannel_gui.evaluation.ground_truth import GroundTruth
from cochannel_gui.palette import (
    BOTH_MASKS_COLOR,
    ERROR_COLOR,
    MASK_ERROR_COLOR,
    NEUTRAL_COLOR,
    TALKER_COLORS,
    TALKER_SHADES,
    UNGROUPED_COLOR,
    UNGROUPED_SHADES,
    UNVOICED_COLORS,
)
from cochannel_gui.pipeline.masks import (
    compute_section_complements,
    compute_section_masks,
    compute_segment_unit_talkers,
)
from cochannel_gui.settings import Stage
from cochannel_gui.tandem.lock_state import LockState
from cochannel_gui.ui.models.document import Document
from cochannel_gui.ui.models.exercise_answers import ExerciseAnswers
from cochannel_gui.ui.models.score_model import ScoreModel
from cochannel_gui.ui.models.view_state import Layer, ViewState
from cochannel_gui.ui.timeline.color_table import encode_image
from cochannel_gui.ui.timeline.stream_shades import SHADE_COUNT, get_stream_shades
from cochannel_gui.unvoiced.assignment import UNASSIGNED
from cochannel_gui.unvoiced.segments import SCALES, find_edges, smooth_levels
from cochannel_gui.utils.arrays import Ints

MISTAKE_MARK = "✗"
# The shades of the first talker, of the second and of neither, and then their unvoiced segments.
_ITEM_COLORS = (
    *TALKER_SHADES[0],
    *TALKER_SHADES[1],
    *UNGROUPED_SHADES,
    *UNVOICED_COLORS,
    UNGROUPED_COLOR,
)
_FIRST_SEGMENT_COLOR_INDEX = 3 * SHADE_COUNT + 1
# The talker that each color index stands for.
_COLOR_TALKERS = np.array(
    [UNASSIGNED, *np.repeat([0, 1, UNASSIGNED], SHADE_COUNT), 0, 1, UNASSIGNED]
)
_FIRST_PAINT_REGION = np.int16(2**15 - 2)  # above every stream's number


class RenderOptions(NamedTuple):
    """All that a section's image depends on, besides the section and its grouping."""

    layer: Layer
    stage: Stage
    shows_segments: bool
    edge_scale_index: int
    local_criterion: int  # dB
    ground_truth: GroundTruth | None
    is_swapped: bool  # whether talker 1 is the second source
    exercise_answers: ExerciseAnswers | None
    compared_result: Separation | None = None  # only for a layer that needs it


class SwatchStyle(Enum):
    """How a legend entry shows its colors."""

    FILLED = auto()
    OUTLINED = auto()
    BRACKET = auto()
    HATCHED = auto()
    CROSSHATCHED = auto()


class LegendEntry(NamedTuple):
    """Swatches and their meaning. In `text`, {0} and {1} are the talkers' names."""

    colors: tuple[str, ...]
    text: str
    style: SwatchStyle = SwatchStyle.FILLED
    is_shown: Callable[[RenderOptions], bool] = lambda _: True


class LayerSpec(NamedTuple):
    """One layer. Color index 0 is gray, and n is `colors[n - 1]`."""

    title: str
    color_units: Callable[[Separation, int, RenderOptions], Ints]  # (frames, channels)
    colors: tuple[str, ...]
    legend: tuple[LegendEntry, ...]
    segment_legend: tuple[LegendEntry, ...] = ()  # added while the segments show
    is_outlined: bool = False  # whether each stream and visible segment has an outline
    shows_grouping: bool = True  # whether the pitch lane and the overview may reveal it
    shows_paint: bool = False  # whether painted units have an outline
    needs_ground_truth: bool = False
    needs_reference: bool = False  # whether it compares results A and B
    is_emphasized: bool = False  # whether colors and outlines show even in quiet units
    is_numbered: bool = False  # whether each stream has a label


def _get_stream_color_indices(separation: Separation, index: int, options: RenderOptions) -> Ints:
    """Return each stream's index into _ITEM_COLORS, counted from 1, or 0 if it is discarded."""
    section, answers = separation.sections[index], options.exercise_answers
    talker_indices: Ints = np.full(len(section.streams), UNASSIGNED)
    shows_grouping = LAYER_SPECS[options.layer].shows_grouping
    if options.layer == Layer.ANSWERS:
        if answers is None or answers.section_index != index:
            return np.zeros(len(section.streams), int)
        talker_indices = np.array(answers.talker_indices, int)
    elif shows_grouping:
        talker_indices = separation.groupings[index].talker_indices
    color_indices = (
        talker_indices % 3 * SHADE_COUNT + get_stream_shades(section, shows_grouping) + 1
    )
    return np.asarray(color_indices * section.is_active)


def list_stream_colors(separation: Separation, index: int, options: RenderOptions) -> list[str]:
    """Return the color of each stream's pitch contour."""
    if options.layer == Layer.ENERGY:
        return [NEUTRAL_COLOR] * len(separation.sections[index].streams)
    colors = (NEUTRAL_COLOR, *_ITEM_COLORS)
    return [colors[i] for i in _get_stream_color_indices(separation, index, options)]


def _color_streams(separation: Separation, index: int, options: RenderOptions) -> Ints:
    color_indices = _get_stream_color_indices(separation, index, options)
    return map_values_to_units(separation.sections[index].stream_units, color_indices, 0)


def _color_ungrouped(separation: Separation, index: int, options: RenderOptions) -> Ints:
    colors = _color_streams(separation, index, options)
    if not options.shows_segments:
        return colors
    return np.where(separation.sections[index].segment_units > 0, len(_ITEM_COLORS) + 1, colors)


def _find_dominant_talkers(separation: Separation, index: int, stage: Stage) -> Ints:
    """Return (frames, channels): the talker with the greater mask, or UNASSIGNED if equal."""
    first, second = compute_section_masks(separation, index, stage)
    return np.where(first == second, UNASSIGNED, second > first)


def _find_external_talkers(separation: Separation, index: int) -> Ints | None:
    """Return the talker of each unit in another system's outputs, or None for this system's."""
    if isinstance(separation, ExternalSeparation):
        return _find_dominant_talkers(separation, index, Stage.REFINED)
    return None


def _color_by_talker(separation: Separation, index: int, options: RenderOptions) -> Ints:
    section = separation.sections[index]
    colors = _color_streams(separation, index, options)
    if options.shows_segments:
        unit_talkers = compute_segment_unit_talkers(separation, index)
        segment_colors = unit_talkers % 3 + _FIRST_SEGMENT_COLOR_INDEX
        colors = np.where(section.segment_units > 0, segment_colors, colors)
    states = _find_external_talkers(separation, index)
    if states is None and (states := section.compute_unit_states()) is None:
        return colors
    keeps_color = (states == LockState.UNLOCKED) | (states == _COLOR_TALKERS.take(colors))
    state_colors = (states * SHADE_COUNT + 1) * (states != LockState.DISCARDED)
    return np.where(keeps_color, colors, state_colors)


def _color_gray(separation: Separation, index: int, options: RenderOptions) -> Ints:
    return np.zeros(separation.sections[index].levels.shape, np.uint8)


def _color_ideal_mask(separation: Separation, index: int, options: RenderOptions) -> Ints:
    assert options.ground_truth
    first, second = options.ground_truth.compute_talker_masks(
        separation.sections[index], options.local_criterion, options.is_swapped
    ).view(np.uint8)
    return np.asarray(first + 2 * second + 4 * ((first | second) ^ 1))


def _color_errors(separation: Separation, index: int, options: RenderOptions) -> Ints:
    assert options.ground_truth
    section, talker_indices = separation.sections[index], separation.groupings[index].talker_indices
    unit_talkers = _find_external_talkers(separation, index)
    classes = options.ground_truth.classify_errors(
        section, talker_indices, options.is_swapped, unit_talkers
    )
    return classes + 1


def _color_differences(separation: Separation, index: int, options: RenderOptions) -> Ints:
    assert options.compared_result
    talkers = _find_dominant_talkers(separation, index, options.stage)
    other_talkers = _find_dominant_talkers(options.compared_result, index, options.stage)
    colors = np.where(talkers == other_talkers, 1, talkers + 2)
    return np.asarray(colors * (np.minimum(talkers, other_talkers) != UNASSIGNED))


def _color_complements(separation: Separation, index: int, options: RenderOptions) -> Ints:
    section, talker_indices = separation.sections[index], separation.groupings[index].talker_indices
    first, second = compute_section_complements(section, talker_indices)
    return np.asarray(first + 2 * second)


def _color_edges(separation: Separation, index: int, options: RenderOptions) -> Ints:
    levels = smooth_levels(separation.sections[index].levels, SCALES[options.edge_scale_index])
    edges = find_edges(levels)
    return np.asarray((edges.onsets + 2 * edges.offsets) * edges.is_strong)


def _color_unvoiced_pairs(separation: Separation, index: int, options: RenderOptions) -> Ints:
    section = separation.sections[index]
    tracks = section.build_pitch_tracks(separation.groupings[index].talker_indices)
    return np.asarray((section.segment_units > 0) * (2 - (tracks.max(axis=0) > 0)[:, None]))


def _is_unchecked(options: RenderOptions) -> bool:
    return not (options.exercise_answers and options.exercise_answers.is_checked)


def _create_spec(
    title: str,
    color_units: Callable[[Separation, int, RenderOptions], Ints],
    text_by_color: dict[str, str],
) -> LayerSpec:
    """Create the spec of a layer in which each color has its own legend entry."""
    legend = tuple(LegendEntry((color,), text) for color, text in text_by_color.items())
    return LayerSpec(title, color_units, tuple(text_by_color), legend)


LAYER_SPECS = {
    Layer.TALKERS: LayerSpec(
        "Talkers",
        _color_by_talker,
        _ITEM_COLORS,
        (LegendEntry(TALKER_SHADES[0], "{0}"), LegendEntry(TALKER_SHADES[1], "{1}")),
        (
            LegendEntry(UNVOICED_COLORS, "their unvoiced"),
            LegendEntry((UNGROUPED_COLOR,), "ambiguous"),
        ),
        is_outlined=True,
        shows_paint=True,
    ),
    Layer.STREAMS: LayerSpec(
        "Streams",
        _color_ungrouped,
        (*_ITEM_COLORS, NEUTRAL_COLOR),
        (LegendEntry(UNGROUPED_SHADES, "streams, before grouping"),),
        (LegendEntry((NEUTRAL_COLOR,), "unvoiced"),),
        is_outlined=True,
        shows_grouping=False,
        is_emphasized=True,
        is_numbered=True,
    ),
    Layer.ENERGY: LayerSpec(
        "Energy only",
        _color_gray,
        (),
        (LegendEntry((NEUTRAL_COLOR,), "energy of the mixture"),),
        shows_grouping=False,
    ),
    Layer.IDEAL_MASK: LayerSpec(
        "Ideal binary mask",
        _color_ideal_mask,
        (*TALKER_COLORS, BOTH_MASKS_COLOR, NEUTRAL_COLOR),
        (
            LegendEntry(TALKER_COLORS[:1], "{0} is louder"),
            LegendEntry(TALKER_COLORS[1:], "{1} is louder"),
            LegendEntry(
                (BOTH_MASKS_COLOR,),
                "both (LC {local_criterion})",
                is_shown=lambda options: options.local_criterion < 0,
            ),
            LegendEntry(
                (NEUTRAL_COLOR,),
                "neither (LC {local_criterion})",
                is_shown=lambda options: options.local_criterion > 0,
            ),
        ),
        shows_grouping=False,
        needs_ground_truth=True,
    ),
    Layer.ERRORS: _create_spec(
        "Errors",
        _color_errors,
        {NEUTRAL_COLOR: "right", ERROR_COLOR: "wrong talker", MASK_ERROR_COLOR: "wrong mask"},
    )._replace(needs_ground_truth=True, is_outlined=True, shows_paint=True),
    Layer.DIFFERENCES: _create_spec(
        "Differences",
        _color_differences,
        {
            NEUTRAL_COLOR: "same in A and B",
            TALKER_COLORS[0]: "{0} only here",
            TALKER_COLORS[1]: "{1} only here",
        },
    )._replace(needs_reference=True, is_outlined=True),
    Layer.COMPLEMENTS: _create_spec(
        "Complementary masks",
        _color_complements,
        # Each mask has the color of the talker to whom the sound under it is assigned.
        {TALKER_COLORS[1]: "under Ca: goes to {1}", TALKER_COLORS[0]: "under Cb: goes to {0}"},
    )._replace(is_emphasized=True),
    Layer.EDGES: _create_spec(
        "Onsets and offsets",
        _color_edges,
        {UNGROUPED_SHADES[1]: "onset", UNGROUPED_SHADES[2]: "offset"},
    )._replace(is_emphasized=True),
    Layer.UNVOICED_PAIRS: _create_spec(
        "Unvoiced–unvoiced",
        _color_unvoiced_pairs,
        {UNGROUPED_SHADES[2]: "segment beside a pitch", ERROR_COLOR: "segment with no pitch"},
    )._replace(is_emphasized=True),
    Layer.ANSWERS: LayerSpec(
        "Your grouping",
        _color_streams,
        _ITEM_COLORS,
        (
            LegendEntry(TALKER_SHADES[0], "voice 1"),
            LegendEntry(TALKER_SHADES[1], "voice 2"),
            LegendEntry(UNGROUPED_SHADES, "to do", is_shown=_is_unchecked),
        ),
        is_outlined=True,
        shows_grouping=False,
        is_emphasized=True,
        is_numbered=True,
    ),
}


def build_render_options(
    view: ViewState, document: Document, score_model: ScoreModel
) -> RenderOptions:
    """A layer that lacks its ground truth or result A is replaced by the talkers' layer."""
    spec, ground_truth = LAYER_SPECS[view.layer], score_model.ground_truth
    has_comparison = spec.needs_reference and document.reference_result is not None
    lacks_ground_truth = spec.needs_ground_truth and ground_truth is None
    lacks_reference = spec.needs_reference and not has_comparison
    return RenderOptions(
        layer=Layer.TALKERS if lacks_ground_truth or lacks_reference else view.layer,
        stage=view.stage,
        shows_segments=view.shows_segments,
        edge_scale_index=view.edge_scale_index,
        local_criterion=view.local_criterion,
        ground_truth=ground_truth,
        is_swapped=score_model.is_swapped and spec.needs_ground_truth,
        exercise_answers=view.exercise_answers,
        compared_result=document.compared_result if has_comparison else None,
    )


def render_layer_image(separation: Separation, index: int, options: RenderOptions) -> Ints:
    """Return the pixels (frames, channels) of section `index` in the chosen layer."""
    section, spec = separation.sections[index], LAYER_SPECS[options.layer]
    answers = options.exercise_answers
    is_outlined = spec.is_outlined and (answers is None or answers.section_index == index)
    regions = section.stream_units if is_outlined else None
    if options.shows_segments and spec.segment_legend:
        regions = section.stream_units - section.segment_units  # they never share a unit
    if spec.shows_paint and regions is not None and (paint := section.painted_talkers) is not None:
        regions = np.where(paint == UNASSIGNED, regions, _FIRST_PAINT_REGION + paint)
    return encode_image(spec.color_units(separation, index, options), section.levels, regions)


def render_talker_levels(separation: Separation, index: int, stage: Stage) -> Ints:
    """Return uint8 (2, frames, channels): the cochleagram's levels through each talker's mask."""
    masks = compute_section_masks(separation, index, stage)
    # In float32, np.log is several times faster than np.log10.
    gains = np.float32(40 / np.log(10)) * np.log(masks + np.float32(1e-5))
    levels = separation.sections[index].levels + gains
    return np.asarray(levels.clip(0, 255), np.uint8)
