"""Draws a result with Matplotlib, without pyplot or Qt."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import to_rgba_array
from matplotlib.figure import Figure
from matplotlib.ticker import NullLocator

from cochannel_gui.api.frame_arrays import build_cochleagram, build_masks, build_pitch_tracks
from cochannel_gui.api.state import ResultState
from cochannel_gui.auditory.filterbank import CHANNEL_COUNT, FRAME_RATE, hertz_to_channel
from cochannel_gui.core.separation import Separation
from cochannel_gui.core.turns import Turns
from cochannel_gui.errors import CochannelError, escape_undecodable
from cochannel_gui.palette import BACKGROUND_COLORS, NEUTRAL_COLOR, TALKER_COLORS, UNGROUPED_COLOR
from cochannel_gui.settings import Stage
from cochannel_gui.utils.arrays import slice_with_padding

_MAX_COCHLEAGRAM_SECONDS = 120
_MAX_POINT_COUNT = 3000  # along the time axis
_DYNAMIC_RANGE_DECIBELS = 50
_FREQUENCY_TICKS_HERTZ = (100, 250, 500, 1000, 2000, 4000, 8000)


def _draw_cochleagram(
    axes: Axes, separation: Separation, stage: Stage, start: int, stop: int, step: int
) -> None:
    """A unit's hue is that of its talkers, or of no talker, and its opacity is its level."""
    decibels = 10 * np.log10(build_cochleagram(separation, start, stop).energy[:, ::step])
    # The floor keeps a silent range blank.
    peak = max(float(np.percentile(decibels, 99.9)), 0)
    opacity = (1 + (decibels - peak) / _DYNAMIC_RANGE_DECIBELS).clip(0, 1)
    masks = build_masks(separation, stage, start, stop)[:, :, ::step]
    weights = np.stack([*masks, 1 - masks.sum(axis=0)], axis=-1) * opacity[..., None]
    colors = to_rgba_array([*TALKER_COLORS, UNGROUPED_COLOR, BACKGROUND_COLORS[0]])[:, :3]
    pixels = weights @ (colors[:3] - colors[3]).astype(np.float32) + colors[3].astype(np.float32)
    axes.imshow(
        (255 * pixels.clip(0, 1)).round().astype(np.uint8),
        aspect="auto",
        origin="lower",
        extent=((start - 0.5) / FRAME_RATE, (stop - 0.5) / FRAME_RATE, -0.5, CHANNEL_COUNT - 0.5),
    )
    ticks = hertz_to_channel(np.array(_FREQUENCY_TICKS_HERTZ))
    axes.set_yticks(ticks, list(map(str, _FREQUENCY_TICKS_HERTZ)))
    axes.set_ylabel("Frequency (Hz)")


def _draw_level(axes: Axes, separation: Separation, start: int, stop: int, step: int) -> None:
    """Draw the maximum level of each `step` frames, relative to the recording's level."""
    recording = separation.recording
    offsets = np.arange(0, stop - start, step)
    power = np.maximum.reduceat(slice_with_padding(recording.hop_power, start, stop), offsets)
    floor = -_DYNAMIC_RANGE_DECIBELS
    decibels = 10 * np.log10(np.maximum(power / recording.level**2, 10 ** (floor / 10)))
    axes.fill_between((start + offsets) / FRAME_RATE, floor, decibels, color=NEUTRAL_COLOR, lw=0)
    axes.set_ylim(bottom=floor)
    axes.set_ylabel("Level (dB)")


def _draw_pitch(axes: Axes, separation: Separation, start: int, stop: int, step: int) -> None:
    times = np.arange(start, stop, step) / FRAME_RATE
    tracks = build_pitch_tracks(separation, start, stop)[:, ::step]
    for track, color in zip(tracks, TALKER_COLORS, strict=True):
        axes.plot(times, np.where(track > 0, track, np.nan), ".", color=color, markersize=2.5)
    axes.set_ylabel("Pitch (Hz)")
    if not tracks.any():
        axes.yaxis.set_major_locator(NullLocator())


def _draw_turns(axes: Axes, turns: Turns, names: tuple[str, str], start: int, stop: int) -> None:
    for row, (times, color) in enumerate(zip(turns.talker_times, TALKER_COLORS, strict=True)):
        is_visible = (times[:, 0] < stop / FRAME_RATE) & (times[:, 1] > start / FRAME_RATE)
        bars = [(first, last - first) for first, last in times[is_visible].tolist()]
        axes.broken_barh(bars, (row - 0.4, 0.8), color=color, linewidth=0)
    axes.set_yticks([0, 1], list(map(escape_undecodable, names)), parse_math=False)
    axes.set_ylim(1.6, -0.6)
    axes.set_xlabel("Time (s)")


def plot_result(
    state: ResultState, stage: Stage, start: int, stop: int, figure: Figure | None
) -> Figure:
    """Draw the frames [`start`, `stop`) into `figure`, by default a new one, and return it."""
    if figure is None:
        figure = Figure((10, 6), layout="constrained")
    elif not isinstance(figure, Figure):
        raise CochannelError(f"figure must be None or a Matplotlib Figure, got {figure!r:.60}")
    separation, step = state.separation, -(-(stop - start) // _MAX_POINT_COUNT)
    top_axes, pitch_axes, turn_axes = figure.subplots(3, sharex=True, height_ratios=(6, 3, 1))
    if stop - start <= _MAX_COCHLEAGRAM_SECONDS * FRAME_RATE + 1:
        _draw_cochleagram(top_axes, separation, stage, start, stop, step)
        detail = f"{stage} stage"
    else:
        _draw_level(top_axes, separation, start, stop, step)
        detail = f"plot up to {_MAX_COCHLEAGRAM_SECONDS} s to see the cochleagram"
    name = escape_undecodable(separation.recording.name)
    top_axes.set_title(f"{name}: {detail}", loc="left", parse_math=False)
    _draw_pitch(pitch_axes, separation, start, stop, step)
    _draw_turns(turn_axes, state.find_turns(), separation.talker_names, start, stop)
    turn_axes.set_xlim((start - 0.5) / FRAME_RATE, (stop - 0.5) / FRAME_RATE)
    return figure
