"""A strip that shows the whole recording, and scrolls the timeline."""

from typing import override

import numpy as np
from PySide6.QtCore import QEvent, QPointF, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPaintEvent, QPen, QPixmap, QWheelEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from cochannel_gui.edits.corrections import list_ranges
from cochannel_gui.palette import ERROR_COLOR, TALKER_COLORS, UNGROUPED_COLOR
from cochannel_gui.tandem.lock_state import LockState
from cochannel_gui.ui.context import AppContext
from cochannel_gui.ui.timeline.geometry import TimelineGeometry
from cochannel_gui.ui.timeline.layers import LAYER_SPECS
from cochannel_gui.ui.timeline.mouse_handler import count_wheel_steps
from cochannel_gui.ui.timeline.overlay_painter import draw_time_markers
from cochannel_gui.ui.timeline.painter import draw_pixels, with_alpha
from cochannel_gui.ui.timeline.pixmap import INVALIDATING_EVENTS, prepare_pixmap
from cochannel_gui.ui.timeline.range_painter import create_hatch_brush, fill_rects, list_range_rects
from cochannel_gui.ui.timeline.widget import Timeline
from cochannel_gui.ui.widgets.controls import set_accessible_text
from cochannel_gui.utils.arrays import Floats

_MIN_RELATIVE_UNCERTAINTY = 0.25  # of a marked stream, relative to the most doubtful one
_MAX_MARK_COUNT = 30
_MIN_VIEWPORT_PIXELS = 5
_TOOLTIP = (
    "The whole recording: who speaks when, and ▼ at doubtful streams. Click or drag to scroll"
)


def compute_voiced_fractions(rows: np.ndarray, edge_times: Floats) -> Floats:
    """Return the fraction of each interval of `edge_times` that the streams in `rows` cover."""
    covered_seconds = np.zeros(len(edge_times))
    for field, sign in (("start", 1), ("end", -1)):
        times = np.sort(rows[field])
        counts = np.searchsorted(times, edge_times)
        covered_seconds += sign * (counts * edge_times - np.append(0, times.cumsum())[counts])
    return np.asarray((np.diff(covered_seconds) / np.diff(edge_times)).clip(0, 1))


def find_doubtful_times(rows: np.ndarray) -> Floats:
    """Return the middle, in seconds, of the most doubtful streams in `rows`."""
    uncertainties = rows["uncertainty"]
    indices = np.argsort(-uncertainties)[:_MAX_MARK_COUNT]
    is_doubtful = uncertainties[indices] > _MIN_RELATIVE_UNCERTAINTY * uncertainties.max(initial=0)
    return np.asarray((rows["start"] + rows["end"])[indices[is_doubtful]] / 2)


class Overview(QWidget):
    """A band for each talker, marks at doubtful streams, and a frame around the visible time."""

    def __init__(self, context: AppContext, timeline: Timeline) -> None:
        super().__init__()
        self._context, self._timeline = context, timeline
        self._pixmaps: dict[bool, QPixmap] = {}  # by whether they show the grouping
        self._drag_offset_seconds = 0.0  # from the start of the visible time to the pointer
        set_accessible_text(self, "Overview", _TOOLTIP)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        context.table_model.rows_replaced.connect(self._invalidate_pixmaps)
        for signal in (context.view.changed, timeline.view_changed, timeline.markers_changed):
            signal.connect(self.update)

    @property
    def overview_geometry(self) -> TimelineGeometry:
        """The mapping between pixels and the whole recording, aligned with the lanes."""
        rect = self._timeline.plot_rect
        rect.setTop(3)
        rect.setBottom(self.height() - 1)
        duration = self._context.document.result.recording.duration_seconds
        return TimelineGeometry(0, duration, rect, lane_rects={}, axes={}, clamps_pitch=False)

    @override
    def sizeHint(self) -> QSize:
        return QSize(200, round(1.8 * self.fontMetrics().height()))

    def _invalidate_pixmaps(self) -> None:
        self._pixmaps.clear()
        self.update()

    @override
    def event(self, event: QEvent) -> bool:
        if event.type() in INVALIDATING_EVENTS:
            self._pixmaps.clear()
        return super().event(event)

    def _draw_band(self, painter: QPainter, band: QRectF, rows: np.ndarray, color: str) -> None:
        duration = self._context.document.result.recording.duration_seconds
        edge_times = np.linspace(0, duration, round(band.width() * self.devicePixelRatioF()) + 1)
        opacity = compute_voiced_fractions(rows, edge_times)[:, None]
        base, full = (
            np.array(QColor(c).getRgb())[:3] for c in (self.palette().base().color(), color)
        )
        pixels = 0xFF000000 + (base + (full - base) * opacity).astype(int) @ [0x10000, 0x100, 1]
        draw_pixels(painter, band, pixels.astype(np.uint32)[None])

    def _render_pixmap(self, geometry: TimelineGeometry, shows_grouping: bool) -> QPixmap:
        rows, rect = self._context.table_model.rows, geometry.plot_rect
        rows = rows[~rows["is_segment"] & (rows["lock_state"] != LockState.DISCARDED)]
        pixmap, row_height = prepare_pixmap(self, QPixmap()), rect.height() // 3
        with QPainter(pixmap) as painter:
            painter.fillRect(rect, self.palette().base())
            band = QRectF(rect.left(), rect.top() + row_height, rect.width(), row_height - 1)
            if not shows_grouping:
                self._draw_band(painter, band, rows, UNGROUPED_COLOR)
                return pixmap
            ranges = list_ranges(self._context.document.displayed_result)
            for talker, color in enumerate(TALKER_COLORS):
                talker_band = band.translated(0, talker * row_height)
                self._draw_band(painter, talker_band, rows[rows["talker"] == talker], color)
                given_rects = list_range_rects(geometry, talker_band, ranges, LockState(talker))
                fill_rects(painter, given_rects, QColor(color))
            struck_rects = list_range_rects(geometry, rect, ranges, LockState.DISCARDED)
            fill_rects(painter, struck_rects, create_hatch_brush(self.palette().text().color()))
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(QColor(ERROR_COLOR))
            radius, top = 0.6 * row_height, rect.top() + 1
            for x in geometry.seconds_to_x(find_doubtful_times(rows)).tolist():
                tip = QPointF(x, band.top() + 1)
                painter.drawPolygon([QPointF(x - radius, top), QPointF(x + radius, top), tip])
        return pixmap

    @override
    def paintEvent(self, event: QPaintEvent) -> None:
        geometry, timeline, palette = self.overview_geometry, self._timeline, self.palette()
        shows_grouping = LAYER_SPECS[self._context.view.layer].shows_grouping
        if shows_grouping not in self._pixmaps:
            self._pixmaps[shows_grouping] = self._render_pixmap(geometry, shows_grouping)
        rect, viewport = geometry.plot_rect, QRectF(geometry.plot_rect)
        viewport.setLeft(geometry.seconds_to_x(timeline.start_seconds))
        viewport.setRight(geometry.seconds_to_x(timeline.end_seconds))
        growth = max(_MIN_VIEWPORT_PIXELS - viewport.width(), 0) / 2
        with QPainter(self) as painter:
            painter.drawPixmap(0, 0, self._pixmaps[shows_grouping])
            for left, right in ((rect.left(), viewport.left()), (viewport.right(), rect.right())):
                outside = QRectF(left, rect.top(), right - left, rect.height())
                painter.fillRect(outside, with_alpha(palette.window().color(), 90))
            painter.setPen(QPen(palette.placeholderText().color()))
            painter.drawRect(viewport.adjusted(-growth, 0, growth - 1, -1))
            draw_time_markers(painter, geometry, self._context, palette.text().color())

    @override
    def mousePressEvent(self, event: QMouseEvent) -> None:
        timeline, seconds = (
            self._timeline,
            self.overview_geometry.x_to_seconds(event.position().x()),
        )
        is_inside = timeline.start_seconds <= seconds <= timeline.end_seconds
        self._drag_offset_seconds = (
            seconds - timeline.start_seconds if is_inside else timeline.duration_seconds / 2
        )
        self.mouseMoveEvent(event)

    @override
    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        start = (
            self.overview_geometry.x_to_seconds(event.position().x()) - self._drag_offset_seconds
        )
        self._timeline.show_range(start, start + self._timeline.duration_seconds)

    @override
    def wheelEvent(self, event: QWheelEvent) -> None:
        self._timeline.pan_view(-0.5 * count_wheel_steps(event))
