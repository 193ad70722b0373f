"""Draws the lanes' images and waveforms."""

import math

import numpy as np
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QFontMetrics, QImage, QPainter, QPolygonF
from shiboken6 import VoidPtr

from cochannel_gui.auditory.filterbank import (
    FRAME_RATE,
    HOP_LENGTH,
    SAMPLE_RATE,
    find_nearest_channels,
)
from cochannel_gui.ui.models.lane_state import Lane
from cochannel_gui.ui.timeline.color_table import (
    FILL_BITS,
    LEFT_EDGE_BIT,
    LEVEL_COUNT,
    LOWER_EDGE_BIT,
    ColorScheme,
)
from cochannel_gui.ui.timeline.geometry import TimelineGeometry
from cochannel_gui.ui.timeline.waveform_cache import Waveform
from cochannel_gui.ui.widgets.formatting import format_single_line
from cochannel_gui.utils.arrays import Bools, Floats, Ints

ALIGN_LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
_MIN_OUTLINED_FRAME_PIXELS = 0.9  # at a lower zoom, outlines would cover the streams


def build_polyline(points: Floats) -> QPolygonF:
    """Return the polyline through `points` (n, 2) of x and y, where n is at least 1."""
    data, polyline = np.asarray(points, float).tobytes(), QPolygonF()
    polyline.resize(len(points))
    # Creating a QPointF for each point takes longer than drawing it.
    pointer = VoidPtr(polyline.data(), len(data), True)  # type: ignore[call-arg, arg-type]
    memoryview(pointer)[:] = data  # type: ignore[arg-type]
    return polyline


def with_alpha(color: QColor | str, alpha: int) -> QColor:
    """Return `color` with an opacity of `alpha`, from 0 to 255."""
    result = QColor(color)
    result.setAlpha(alpha)
    return result


def elide_line(metrics: QFontMetrics, text: str, width: float) -> str:
    """Return `text` as one line of at most `width` pixels."""
    line = format_single_line(text[: max(int(width), 1)])  # shaping all of a long text is slow
    return metrics.elidedText(line, Qt.TextElideMode.ElideRight, int(width))


def draw_pixels(painter: QPainter, target: QRectF, pixels: Ints) -> None:
    """Stretch `pixels`, uint32 (rows from the top, columns) of 0xAARRGGBB, over `target`."""
    pixels = np.ascontiguousarray(pixels)
    image = QImage(pixels.data, pixels.shape[1], len(pixels), QImage.Format.Format_RGB32)
    painter.drawImage(target, image)


def _draw_indexed(
    painter: QPainter, target: QRectF, indices: Ints | Bools, colors: list[int]
) -> None:
    """Like `draw_pixels`, for C-contiguous `indices` of one byte each into `colors`."""
    height, width = indices.shape
    image = QImage(indices.data, width, height, width, QImage.Format.Format_Indexed8)
    image.setColorTable(colors)
    image.convertTo(QImage.Format.Format_RGB32)  # much faster than drawing it indexed
    painter.drawImage(target, image)


def _find_run_starts(values: Ints, width: int) -> Bools:
    """Return true for the first `width` elements of each run of equal values but the first run."""
    return np.concatenate([np.zeros(width, bool), values[width:] != values[:-width]])[: len(values)]


class TimelinePainter:
    """One pass over the lanes with one QPainter. Images have `pixel_ratio` pixels in a unit."""

    def __init__(
        self, painter: QPainter, geometry: TimelineGeometry, scheme: ColorScheme, pixel_ratio: float
    ) -> None:
        self.painter, self.geometry, self.scheme = painter, geometry, scheme
        self.foreground, self.background = QColor(scheme.foreground), QColor(scheme.background)
        self.line_height = painter.fontMetrics().height()
        self._pixel_ratio = pixel_ratio
        column_count = max(round(geometry.plot_rect.width() * pixel_ratio), 2)
        self._edge_times = np.linspace(
            geometry.start_seconds, geometry.end_seconds, column_count + 1
        )
        self.column_times: Floats = (self._edge_times[1:] + self._edge_times[:-1]) / 2

    def _count_rows(self, lane: Lane) -> int:
        return max(round(self.geometry.lane_rects[lane].height() * self._pixel_ratio), 2)

    def draw_image(
        self, lane: Lane, image: Ints, color_table: Ints, spectrogram: Ints | None = None
    ) -> None:
        """Draw the visible part of `image` (frames, channels), which spans the recording.

        `spectrogram` (bins, columns) replaces the levels of `image`, and keeps its colors.
        """
        geometry, frame_count = self.geometry, self.geometry.duration_seconds * FRAME_RATE
        # A fixed stride from frame 0 keeps the image from flickering as it scrolls.
        stride = math.ceil(frame_count / len(self.column_times))
        frames = (self.column_times * FRAME_RATE / stride).round().astype(int) * stride
        cells = np.ascontiguousarray(image.take(frames, axis=0, mode="clip").T)
        row_count = self._count_rows(lane)
        row_fractions = (
            np.arange(row_count, dtype=np.float32) + 0.5
        ) / row_count  # from the bottom
        row_hertz = geometry.axes[lane].fraction_to_hertz(row_fractions)
        rows = row_channels = find_nearest_channels(row_hertz)
        if spectrogram is not None:
            bin_hertz = np.linspace(0, SAMPLE_RATE / 2, len(spectrogram))
            rows, bin_channels = (
                (row_hertz / bin_hertz[1]).round().astype(int),
                find_nearest_channels(bin_hertz),
            )
            cells = (cells & ~np.uint16(LEVEL_COUNT - 1))[bin_channels] | spectrogram
            row_channels = bin_channels[rows]
        if image.dtype == np.uint8:  # a talker's levels, which have neither colors nor outlines
            colors = color_table[:LEVEL_COUNT].tolist()
            _draw_indexed(self.painter, geometry.lane_rects[lane], cells[rows[::-1]], colors)
            return
        is_outlined = geometry.plot_rect.width() >= _MIN_OUTLINED_FRAME_PIXELS * frame_count
        # Each unit spans several pixels, of which only the first show its outline.
        width = max(round(0.6 * self._pixel_ratio), 1)
        is_edge_row = _find_run_starts(row_channels, width) & is_outlined
        is_edge_column = _find_run_starts(frames, width) & is_outlined
        row_keys, rows = np.unique(2 * rows + is_edge_row, return_inverse=True)
        cells = cells[row_keys // 2]
        cells &= FILL_BITS + LOWER_EDGE_BIT + is_edge_column * np.uint16(LEFT_EDGE_BIT)
        cells &= ~(np.uint16(LOWER_EDGE_BIT) * (row_keys[:, None] % 2 == 0))
        # The mode skips the check of each index.
        pixels = color_table.take(cells, mode="clip").take(rows[::-1], axis=0)
        draw_pixels(self.painter, geometry.lane_rects[lane], pixels)

    def draw_waveform(self, lane: Lane, waveform: Waveform, peak: float, color: str) -> None:
        """Draw the minimum and the maximum of each column of pixels. `peak` fills the lane."""
        edges = (self._edge_times * SAMPLE_RATE).astype(int)
        if waveform.samples is None or edges[1] - edges[0] >= HOP_LENGTH:
            (low, high), edges = waveform.hop_extremes, edges // HOP_LENGTH
        else:
            low, high, edges = waveform.samples, waveform.samples, edges - waveform.first_sample
        edges = edges.clip(0, len(low) - 1)
        minima = np.minimum(np.minimum.reduceat(low[: edges[-1] + 1], edges[:-1]), low[edges[1:]])
        maxima = np.maximum(np.maximum.reduceat(high[: edges[-1] + 1], edges[:-1]), high[edges[1:]])
        row_count = self._count_rows(lane)
        rows, scale = np.arange(row_count, dtype=np.int16)[:, None], 0.48 / (peak or 1)
        top_rows, bottom_rows = (
            (0.5 - scale * np.stack([maxima, minima])).clip(0, 1) * row_count
        ).astype(np.int16)
        is_inside = (rows >= top_rows) & (rows <= bottom_rows)
        colors = [self.background.rgb(), QColor(color).rgb()]
        _draw_indexed(self.painter, self.geometry.lane_rects[lane], is_inside, colors)

    def list_bars(self, times: Floats, row_rect: QRectF) -> list[QRectF]:
        """Return the parts of `row_rect` that the sorted, disjoint `times` (n, 2) cover."""
        return [
            QRectF(left, row_rect.top(), max(right - left, 1), row_rect.height())
            for left, right in self.geometry.find_visible_spans(times).tolist()
        ]

    def draw_caption(self, lane: Lane, text: str, alignment: Qt.AlignmentFlag) -> None:
        """Draw `text` at `alignment` within the lane, on a translucent background."""
        rect, metrics = self.geometry.lane_rects[lane], self.painter.fontMetrics()
        text = metrics.elidedText(text, Qt.TextElideMode.ElideRight, int(rect.width() * 0.8))
        text_rect = self.painter.boundingRect(rect.adjusted(4, 0, -4, 0), alignment, text)
        self.painter.fillRect(text_rect.adjusted(-4, 0, 4, 0), with_alpha(self.background, 200))
        self.painter.setPen(self.foreground)
        self.painter.drawText(text_rect, ALIGN_LEFT, text)
