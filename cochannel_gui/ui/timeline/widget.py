"""The timeline widget: its visible time, and what it repaints when."""

import time
from typing import override

from PySide6.QtCore import QEvent, QRectF, Qt, QTimer, Signal
from PySide6.QtGui import QPainter, QPaintEvent, QPixmap
from PySide6.QtWidgets import QWidget

from cochannel_gui.ui.context import AppContext
from cochannel_gui.ui.models.lane_state import ALL_TALKER_LANES, Lane
from cochannel_gui.ui.models.tier_state import TierState
from cochannel_gui.ui.services.tasks import pause_workers
from cochannel_gui.ui.timeline.annotation_lane import draw_selected_label
from cochannel_gui.ui.timeline.axis_painter import TICK_LABEL_WIDTH
from cochannel_gui.ui.timeline.color_table import ColorScheme
from cochannel_gui.ui.timeline.display_state import DisplayState
from cochannel_gui.ui.timeline.geometry import TimelineGeometry
from cochannel_gui.ui.timeline.layers import RenderOptions, build_render_options
from cochannel_gui.ui.timeline.overlay_painter import draw_lane_markers, draw_time_markers
from cochannel_gui.ui.timeline.painter import TimelinePainter
from cochannel_gui.ui.timeline.pixmap import INVALIDATING_EVENTS, prepare_pixmap
from cochannel_gui.ui.timeline.scene import Scene
from cochannel_gui.ui.timeline.scene_renderer import SceneRenderer
from cochannel_gui.ui.timeline.waveform_loader import WaveformLoader

_RENDER_BUDGET_SECONDS = 0.003  # in one frame of the display
_MIN_VIEW_SECONDS = 0.1
_INITIAL_VIEW_SECONDS = 20
_PLAYHEAD_INTERVAL_MILLISECONDS = 25


class Timeline(QWidget):
    """Caches the lanes in a pixmap, and draws the cursor, selected time and playhead over it."""

    view_changed = Signal()  # the visible time
    markers_changed = Signal()  # the cursor, the selected time or the playhead
    scene_changed = Signal()  # anything else that is drawn, or the size

    def __init__(self, context: AppContext) -> None:
        super().__init__()
        self._context, self._document = context, context.document
        self._selection = context.selection
        self._view = context.view
        self._score_model, self._player = context.score_model, context.player
        self.start_seconds, self.end_seconds = 0.0, 1.0
        self.stroke: dict[int, float] = {}  # the pitch being drawn, in Hz by frame
        self.display = DisplayState(context.document, context.edit_preview)
        self.tier_state = TierState(context.document, context.selection)
        self.renderer = SceneRenderer(0)
        self._waveform_loader = WaveformLoader(context.tasks, self)
        self._waveform_loader.loaded.connect(self._invalidate_pixmap)
        self._is_following = False  # false while the user has scrolled away from the playhead
        self._lanes_pixmap = QPixmap()  # reused, since fresh memory causes page faults
        self.is_outdated = True  # whether the next paint renders the lanes again
        self._grouped_sections: object = None  # as of the latest change of the document
        self._scoring_key: object = None  # as of the latest change of the scores
        self._playhead_timer = QTimer(self, interval=_PLAYHEAD_INTERVAL_MILLISECONDS)
        self._playhead_timer.timeout.connect(self._follow_playhead)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setMouseTracking(True)
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.setMinimumSize(320, 220)
        self.setAccessibleName("Timeline: waveform, cochleagram, pitch and talkers")
        context.document.opened.connect(self._on_document_opened)
        context.document.changed.connect(self._on_document_changed)
        context.score_model.changed.connect(self._on_scores_changed)
        for signal in (
            context.edit_preview.changed,
            context.selection.items_changed,
            context.view.changed,
            context.lanes.changed,
            context.turn_model.changed,
            self.display.changed,
            self.tier_state.rows_changed,
        ):
            signal.connect(self._on_scene_changed)
        self.markers_changed.connect(self.update)
        self.tier_state.selection_changed.connect(self.update)
        context.selection.cursor_moved.connect(self.markers_changed)
        context.player.playing_changed.connect(self._on_playing_changed)

    @property
    def duration_seconds(self) -> float:
        """The length of the visible time."""
        return self.end_seconds - self.start_seconds

    @property
    def visible_lanes(self) -> frozenset[Lane]:
        """The chosen lanes, without the talkers' if those are switched off or hold answers."""
        lanes = self._context.lanes.visible_lanes
        if self._view.is_drawing_pitch:
            lanes |= {Lane.PITCH}
        if self._view.shows_talker_lanes and self._view.exercise_answers is None:
            return lanes
        return lanes.difference(ALL_TALKER_LANES)

    @property
    def scene(self) -> Scene:
        """A snapshot of what is shown."""
        edit_preview = self._context.edit_preview
        return Scene(
            separation=edit_preview.drawn_result,
            compared_result=self._document.compared_result,
            selected_items=edit_preview.find_drawn_items(self._selection.items),
            turns=self._context.turn_model.turns,
            tiers=self.tier_state.tiers,
            options=self.render_options,
            start_seconds=self.start_seconds,
            end_seconds=self.end_seconds,
            lanes=self.visible_lanes,
            lane_weights=self._context.lanes.weights,
            axes=self.display.get_axes(),
            is_pitch_fitted=self.display.is_pitch_fitted,
            frequency_view=self.display.frequency_view,
            dynamic_range=self.display.dynamic_range,
            scheme=ColorScheme.DARK if self._view.is_dark else ColorScheme.LIGHT,
        )

    @property
    def plot_rect(self) -> QRectF:
        """The rectangle around all lanes, without the axes."""
        line_height = self.fontMetrics().height()
        left_margin = round(TICK_LABEL_WIDTH * line_height)
        return QRectF(self.rect()).adjusted(left_margin, 0, -6, -line_height - 5)

    @property
    def timeline_geometry(self) -> TimelineGeometry:
        """The mapping between pixels and the data, for the current size and view."""
        line_height, first_index = self.fontMetrics().height(), self.tier_state.first_visible_index
        return self.scene.compute_geometry(self.plot_rect, line_height, first_index)

    @property
    def render_options(self) -> RenderOptions:
        """The view's options. A layer that lacks its ground truth gives way to the talkers."""
        return build_render_options(self._view, self._document, self._score_model)

    def _on_document_opened(self) -> None:
        self.renderer = SceneRenderer(self._document.result.recording.frame_count)
        self.show_range(0, _INITIAL_VIEW_SECONDS)

    def _on_document_changed(self) -> None:
        """New settings show nothing until they are searched, and a paint would delay that."""
        result, old_sections = self._document.displayed_result, self._grouped_sections
        self._grouped_sections = result.sections, result.groupings
        if not self._document.is_awaiting_grouping or self._grouped_sections != old_sections:
            self._invalidate_pixmap()
        self.scene_changed.emit()

    def _on_scores_changed(self) -> None:
        """The lanes show the ground truth in the scores' talker order, but no score."""
        key = self._score_model.ground_truth, self._score_model.is_swapped
        if key != self._scoring_key:
            self._scoring_key = key
            self._on_scene_changed()

    def show_range(self, start_seconds: float, end_seconds: float) -> None:
        """Show this time, shifted or shortened to fit in the recording."""
        total_seconds = self._document.result.recording.duration_seconds
        # Qt rejects NumPy's scalars, and the results of comparing them.
        duration = float(min(max(end_seconds - start_seconds, _MIN_VIEW_SECONDS), total_seconds))
        self.start_seconds = float(min(max(start_seconds, 0), total_seconds - duration))
        self.end_seconds = self.start_seconds + duration
        self._is_following = self._contains_time(self._player.position_seconds)
        self._invalidate_pixmap()
        self.view_changed.emit()

    def zoom_view(self, factor: float, center_seconds: float | None = None) -> None:
        """Multiply the visible duration by `factor`, by default around the cursor if visible."""
        start, end, center = self.start_seconds, self.end_seconds, center_seconds
        if center is None:
            cursor = self._selection.cursor_seconds
            center = cursor if start < cursor < end else (start + end) / 2
        factor = max(factor, _MIN_VIEW_SECONDS / self.duration_seconds)
        self.show_range(center - (center - start) * factor, center + (end - center) * factor)

    def pan_view(self, fraction: float) -> None:
        """Scroll to the right by `fraction` of the visible duration."""
        shift = fraction * self.duration_seconds
        self.show_range(self.start_seconds + shift, self.end_seconds + shift)

    def reveal_range(self, start_seconds: float, end_seconds: float) -> None:
        """Center this time, unless all of it is already visible."""
        if start_seconds < self.start_seconds or end_seconds > self.end_seconds:
            center, half_duration = (start_seconds + end_seconds) / 2, self.duration_seconds / 2
            self.show_range(center - half_duration, center + half_duration)

    def _on_playing_changed(self) -> None:
        if self._player.is_playing:
            self._is_following = True
            self._playhead_timer.start()
        else:
            self._playhead_timer.stop()
        self.markers_changed.emit()

    def _follow_playhead(self) -> None:
        """Turn the page as the playhead leaves it, unless the user has scrolled elsewhere."""
        position = self._player.position_seconds
        if self._contains_time(position):
            self._is_following = True
        elif self._is_following and self._view.follows_playhead:
            self.show_range(position, position + self.duration_seconds)
        self.markers_changed.emit()

    def _contains_time(self, seconds: float) -> bool:
        return self.start_seconds <= seconds <= self.end_seconds

    def _invalidate_pixmap(self) -> None:
        self.is_outdated = True
        self.update()

    def _on_scene_changed(self) -> None:
        self._invalidate_pixmap()
        self.scene_changed.emit()

    @override
    def event(self, event: QEvent) -> bool:
        if event.type() in INVALIDATING_EVENTS:
            self._on_scene_changed()
        return super().event(event)

    def _render_lanes(self, scene: Scene, geometry: TimelineGeometry) -> None:
        deadline = time.perf_counter() + _RENDER_BUDGET_SECONDS
        is_complete = True
        for count, _ in enumerate(self.renderer.image_cache.iter_updates(scene)):
            if count > 1 and time.perf_counter() > deadline:
                is_complete = False
                QTimer.singleShot(0, self, self._invalidate_pixmap)
                break
        self._waveform_loader.request_scene(scene, self.renderer.waveform_cache)
        opaque_rects = [r for lane, r in geometry.lane_rects.items() if lane != Lane.ANNOTATIONS]
        self._lanes_pixmap = prepare_pixmap(self, self._lanes_pixmap, opaque_rects)
        with QPainter(self._lanes_pixmap) as painter:
            painter.setFont(self.font())
            canvas = TimelinePainter(painter, geometry, scene.scheme, self.devicePixelRatioF())
            self.renderer.draw_lanes(canvas, scene)
        self.is_outdated = not is_complete

    @override
    def paintEvent(self, event: QPaintEvent) -> None:
        if not self._document.is_open:
            return
        geometry, color = self.timeline_geometry, self.palette().text().color()
        if self.is_outdated:
            with pause_workers():
                self._render_lanes(self.scene, geometry)
        with QPainter(self) as painter:
            painter.drawPixmap(0, 0, self._lanes_pixmap)
            draw_selected_label(painter, geometry, self.tier_state, color)
            draw_time_markers(painter, geometry, self._context, color)
            draw_lane_markers(painter, geometry, self._context, color, self.stroke)
