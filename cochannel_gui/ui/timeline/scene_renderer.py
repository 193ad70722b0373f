"""Draws the lanes of a scene."""

from cochannel_gui.palette import TALKER_COLORS
from cochannel_gui.ui.models.lane_state import TALKER_LANES, TALKER_WAVEFORM_LANES, Lane
from cochannel_gui.ui.timeline.annotation_lane import draw_tiers
from cochannel_gui.ui.timeline.axis_painter import draw_frequency_axis, draw_time_axis
from cochannel_gui.ui.timeline.color_table import LEVEL_COUNT, ColorScheme, build_color_table
from cochannel_gui.ui.timeline.image_cache import ImageCache
from cochannel_gui.ui.timeline.layers import LAYER_SPECS
from cochannel_gui.ui.timeline.painter import TimelinePainter
from cochannel_gui.ui.timeline.range_painter import draw_ranges
from cochannel_gui.ui.timeline.scene import TALKER_BY_LANE, Scene
from cochannel_gui.ui.timeline.spectrogram import compute_spectrogram
from cochannel_gui.ui.timeline.stream_painter import StreamPainter
from cochannel_gui.ui.timeline.turn_lane import draw_turns
from cochannel_gui.ui.timeline.waveform_cache import (
    WaveformCache,
    get_mixture_waveform,
    render_waveforms,
)
from cochannel_gui.utils.arrays import Ints
from cochannel_gui.utils.cancellation import CancelCheck


class SceneRenderer:
    """Holds the caches for scenes of one recording, which has `frame_count` frames."""

    def __init__(self, frame_count: int) -> None:
        self.image_cache = ImageCache(frame_count)
        self.waveform_cache = WaveformCache(frame_count)
        self._spectrogram: tuple[object, Ints] | None = None  # the latest, after its cache key

    def update_caches(self, scene: Scene, check_cancelled: CancelCheck) -> None:
        """Render all that `scene` needs. The window instead updates each cache in steps."""
        for _ in self.image_cache.iter_updates(scene):
            check_cancelled()
        # Storing a section may evict the samples of another, which the next round restores.
        while indices := self.waveform_cache.find_outdated_sections(scene):
            for index in indices:
                check_cancelled()
                self.waveform_cache.store_section(scene, index, render_waveforms(scene, index))

    def draw_lanes(self, canvas: TimelinePainter, scene: Scene) -> None:
        """Draw every lane and axis from the caches as they are."""
        recording, lanes = scene.separation.recording, canvas.geometry.lane_rects
        for lane in lanes:
            if lane == Lane.WAVEFORM:
                waveform = get_mixture_waveform(recording)
                canvas.draw_waveform(lane, waveform, recording.peak, scene.scheme.waveform)
            elif lane == Lane.COCHLEAGRAM:
                self._draw_layer(canvas, scene)
            elif lane in TALKER_WAVEFORM_LANES:
                talker = TALKER_BY_LANE[lane]
                waveform = self.waveform_cache.get_waveform(scene, talker)
                color = scene.scheme.convert_color(TALKER_COLORS[talker])
                canvas.draw_waveform(lane, waveform, recording.peak, color)
            elif lane in TALKER_LANES:
                self._draw_talker_levels(canvas, scene, lane)
            elif lane == Lane.TURNS:
                draw_turns(canvas, scene)
            elif lane == Lane.ANNOTATIONS:
                draw_tiers(canvas, scene.tiers)
            if lane in scene.axes:
                draw_frequency_axis(canvas, lane)
        StreamPainter(canvas, scene).draw_streams()
        if LAYER_SPECS[scene.options.layer].shows_grouping:
            draw_ranges(canvas, scene)
        draw_time_axis(canvas)

    def _draw_layer(self, canvas: TimelinePainter, scene: Scene) -> None:
        spec, spectrogram = LAYER_SPECS[scene.options.layer], None
        table = build_color_table(
            spec.colors, scene.scheme, scene.dynamic_range, spec.is_emphasized
        )
        if window_size := scene.frequency_view.window_size:
            recording, times = scene.separation.recording, canvas.column_times
            key, entry = (recording, window_size, times.tobytes()), self._spectrogram
            if entry is None or entry[0] != key:
                entry = self._spectrogram = key, compute_spectrogram(recording, times, window_size)
            spectrogram = entry[1]
        canvas.draw_image(Lane.COCHLEAGRAM, self.image_cache.layer_image, table, spectrogram)

    def _draw_talker_levels(self, canvas: TimelinePainter, scene: Scene, lane: Lane) -> None:
        talker = TALKER_BY_LANE[lane]
        colors = () if scene.scheme == ColorScheme.GRAYSCALE else (TALKER_COLORS[talker],)
        table = build_color_table(colors, scene.scheme, scene.dynamic_range)
        levels = self.image_cache.talker_levels[talker]
        canvas.draw_image(lane, levels, table[len(colors) * LEVEL_COUNT :])
