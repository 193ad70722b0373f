"""Draws the streams' pitch contours, and marks the selected items and the exercise's mistakes."""

from collections import defaultdict
from collections.abc import Iterator

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPainterPath, QPen

from cochannel_gui.core.section import Section
from cochannel_gui.edits.item_statistics import find_changed_streams, find_same_talker_overlaps
from cochannel_gui.edits.items import Item
from cochannel_gui.palette import ERROR_COLOR
from cochannel_gui.tandem.lock_state import LockState
from cochannel_gui.ui.models.lane_state import Lane
from cochannel_gui.ui.timeline.layers import LAYER_SPECS, list_stream_colors
from cochannel_gui.ui.timeline.painter import TimelinePainter, build_polyline, with_alpha
from cochannel_gui.ui.timeline.range_painter import create_crosshatch_brush, fill_rects
from cochannel_gui.ui.timeline.scene import Scene
from cochannel_gui.ui.timeline.stream_labels import draw_stream_labels
from cochannel_gui.utils.arrays import Floats, find_true_runs

MAX_PITCH_VIEW_SECONDS = 30
_MAX_DETAILED_VIEW_SECONDS = 8
_MAX_OUTLINE_COUNT = 20
_MARK_NAMES = {"■": "■ locked", "◆": "◆ changed"}


class StreamPainter:
    """Draws the streams of a scene in its pitch lane and over its cochleagram."""

    def __init__(self, canvas: TimelinePainter, scene: Scene) -> None:
        self._canvas, self._painter, self._geometry = canvas, canvas.painter, canvas.geometry
        self._scene, self._separation = scene, scene.separation
        self._is_detailed = canvas.geometry.duration_seconds < _MAX_DETAILED_VIEW_SECONDS
        self._drawn_marks: set[str] = set()  # keys of _MARK_NAMES

    def draw_streams(self) -> None:
        """Draw into whichever of the two lanes are visible."""
        draw_by_lane = {
            Lane.PITCH: self._draw_pitch_lane,
            Lane.COCHLEAGRAM: self._draw_cochleagram_lane,
        }
        for lane, draw_lane in draw_by_lane.items():
            if rect := self._geometry.lane_rects.get(lane):
                self._painter.save()
                self._painter.setClipRect(rect)
                draw_lane()
                self._painter.restore()

    def _draw_pitch_lane(self) -> None:
        canvas, scene, alignments = self._canvas, self._scene, Qt.AlignmentFlag
        self._painter.fillRect(self._geometry.lane_rects[Lane.PITCH], canvas.background)
        if round(self._geometry.duration_seconds) > MAX_PITCH_VIEW_SECONDS:
            text = f"Zoom in to {MAX_PITCH_VIEW_SECONDS} s or less to see pitch"
            canvas.draw_caption(Lane.PITCH, text, alignments.AlignCenter)
            return
        self._painter.setRenderHint(QPainter.RenderHint.Antialiasing, self._is_detailed)
        for index in scene.section_indices:
            changed_indices: set[int] = set()
            if LAYER_SPECS[scene.options.layer].shows_grouping:
                self._draw_overlaps(index)
                if scene.compared_result:
                    changed = find_changed_streams(self._separation, scene.compared_result, index)
                    changed_indices = set(changed.tolist())
            self._draw_contours(index, changed_indices)
        if names := [name for mark, name in _MARK_NAMES.items() if mark in self._drawn_marks]:
            canvas.draw_caption(Lane.PITCH, "   ".join(names), alignments.AlignRight)

    def _draw_overlaps(self, index: int) -> None:
        rect, section = self._geometry.lane_rects[Lane.PITCH], self._separation.sections[index]
        color = with_alpha(self._scene.scheme.convert_color(ERROR_COLOR), 90)
        for run in find_true_runs(find_same_talker_overlaps(self._separation, index).max(axis=0)):
            left, right = self._geometry.frame_to_x(section.start - 0.5 + np.array(run))
            self._painter.fillRect(QRectF(left, rect.top(), right - left, rect.height()), color)

    def _iter_visible_contours(self, section: Section, lane: Lane) -> Iterator[tuple[int, Floats]]:
        """Yield the index of each stream in the visible time, and its pixels (frames, 2)."""
        if not section.streams:
            return
        geometry, rect = self._geometry, self._geometry.lane_rects[lane]
        lengths = section.stream_lengths
        stops = lengths.cumsum()
        starts = stops - lengths
        frames = np.arange(stops[-1]) + np.repeat(section.stream_starts - starts, lengths)
        x_values = geometry.frame_to_x(section.start + frames)
        pitch, is_pitch = np.concatenate([s.pitch for s in section.streams]), lane == Lane.PITCH
        y_values = geometry.pitch_to_y(pitch) if is_pitch else geometry.hertz_to_y(pitch, lane)
        points = np.column_stack([x_values, y_values])
        is_visible = (x_values[stops - 1] >= rect.left()) & (x_values[starts] <= rect.right())
        for index in np.flatnonzero(is_visible).tolist():
            yield index, points[starts[index] : stops[index]]

    def _draw_contours(self, index: int, changed_indices: set[int]) -> None:
        painter, section = self._painter, self._separation.sections[index]
        foreground, is_detailed, scene = self._canvas.foreground, self._is_detailed, self._scene
        selected = {item.index for item in scene.selected_items if item == Item(index, item.index)}
        colors = list_stream_colors(self._separation, index, scene.options)
        is_in_range = section.copy_range_states() != LockState.UNLOCKED
        # One path for each pen: every stroke releases the GIL, which a busy worker then takes.
        paths: dict[tuple[str, bool], QPainterPath] = defaultdict(QPainterPath)
        for stream_index, points in self._iter_visible_contours(section, Lane.PITCH):
            stream = section.streams[stream_index]
            line = build_polyline(
                points if is_detailed else np.concatenate([points[:-1:4], points[-1:]])
            )
            if stream_index in selected:
                for halo_color, width in ((foreground, 9), (self._canvas.background, 6)):
                    painter.setPen(QPen(halo_color, width, c=Qt.PenCapStyle.RoundCap))
                    painter.drawPolyline(line)
            paths[colors[stream_index], not stream.is_active].addPolygon(line)
            # A range has its own mark, which stands for the locks of all its streams.
            is_marked = stream.lock_state.is_locked and not is_in_range[stream.start]
            marks = "■" * is_marked + "◆" * (stream_index in changed_indices)
            if marks:
                self._draw_marks(marks, *points[len(points) // 2].tolist())
        for (color, is_dotted), path in paths.items():
            style = Qt.PenStyle.DotLine if is_dotted else Qt.PenStyle.SolidLine
            pen_color, width = QColor(scene.scheme.convert_color(color)), 3 if is_detailed else 2
            painter.strokePath(path, QPen(pen_color, width, style, Qt.PenCapStyle.FlatCap))

    def _draw_marks(self, marks: str, x: float, y: float) -> None:
        """Draw `marks` above the contour at this point, or below it near the lane's top."""
        line_height = self._canvas.line_height
        has_room = y - line_height > self._geometry.lane_rects[Lane.PITCH].top()
        self._painter.setPen(self._canvas.foreground)
        self._painter.drawText(
            QPointF(x - 4 * len(marks), y - 6 if has_room else y + line_height), marks
        )
        self._drawn_marks.update(marks)

    def _draw_cochleagram_lane(self) -> None:
        if answers := self._scene.options.exercise_answers:
            for index in answers.mistake_indices:
                self._draw_crosshatch(Item(answers.section_index, index))
        self._draw_outlines()
        self._painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
        draw_stream_labels(self._canvas, self._scene)

    def _draw_crosshatch(self, item: Item) -> None:
        geometry, origin = self._geometry, self._separation.sections[item.section_index].start
        mask = item.get_unit_mask(self._separation).T
        channels, frames = np.nonzero(np.diff(mask, prepend=False, append=False))
        lefts, rights = geometry.frame_to_x(origin - 0.5 + frames).round().reshape(-1, 2).T
        tops, bottoms = (geometry.channel_to_y(channels[::2] + d).round() for d in (0.5, -0.5))
        rows = np.column_stack([lefts, tops, rights - lefts, bottoms - tops]).tolist()
        brush = create_crosshatch_brush(self._canvas.foreground)
        fill_rects(self._painter, [QRectF(*row) for row in rows], brush)

    def _draw_outlines(self) -> None:
        """Draw the contours over the cochleagram, and outline the most recently selected items."""
        painter, indices = self._painter, self._scene.section_indices
        items = [item for item in self._scene.selected_items if item.section_index in indices]
        width = 2 + LAYER_SPECS[self._scene.options.layer].is_numbered  # wider than other outlines
        painter.setPen(QPen(self._canvas.foreground, width if self._is_detailed else 1))
        for item in items[-_MAX_OUTLINE_COUNT:]:
            self._draw_outline(item)
        path = QPainterPath()
        for section in (self._separation.sections[i] for i in indices if self._is_detailed):
            for index, points in self._iter_visible_contours(section, Lane.COCHLEAGRAM):
                if section.streams[index].is_active:
                    path.addPolygon(build_polyline(points))
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.strokePath(path, QPen(self._canvas.foreground))

    def _draw_outline(self, item: Item) -> None:
        geometry, separation = self._geometry, self._separation
        start, stop = item.get_frame_range(separation)
        origin = separation.sections[item.section_index].start
        mask = np.pad(item.get_unit_mask(separation)[start - origin : stop - origin], 1)
        for axis, (width, height) in enumerate(((0, 1), (1, 0))):
            edge_frames, edge_channels = np.nonzero(np.diff(mask, axis=axis))
            frames, channels = edge_frames + start - 0.5 - width, edge_channels - 0.5 - height
            coordinates = (
                geometry.frame_to_x(frames).tolist(),
                geometry.channel_to_y(channels).tolist(),
                geometry.frame_to_x(frames + width).tolist(),
                geometry.channel_to_y(channels + height).tolist(),
            )
            self._painter.drawLines(list(map(QLineF, *coordinates, strict=True)))
