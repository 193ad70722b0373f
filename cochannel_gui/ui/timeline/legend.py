"""Draws the layer's legend and the scale of levels, for the window and for figures."""

from collections.abc import Sequence

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QColor, QFontMetrics, QPainter

from cochannel_gui.core.external_separation import ExternalSeparation
from cochannel_gui.edits.corrections import has_paint, has_talker_ranges
from cochannel_gui.palette import ERROR_COLOR, NEUTRAL_COLOR, TALKER_COLORS
from cochannel_gui.ui.models.lane_state import Lane
from cochannel_gui.ui.models.view_state import Layer
from cochannel_gui.ui.timeline.color_table import (
    FULL_LEVEL,
    LEVELS_PER_DECIBEL,
    ColorScheme,
    build_color_table,
)
from cochannel_gui.ui.timeline.layers import LAYER_SPECS, MISTAKE_MARK, LegendEntry, SwatchStyle
from cochannel_gui.ui.timeline.painter import ALIGN_LEFT, draw_pixels, elide_line
from cochannel_gui.ui.timeline.range_painter import (
    create_crosshatch_brush,
    create_hatch_brush,
    fill_rects,
)
from cochannel_gui.ui.timeline.scene import Scene

LEVEL_SCALE_WIDTH = 8.0  # in line heights, like the next three
_SWATCH_SIZE = 0.7
_ENTRY_GAP = 0.9
_MAX_NAME_WIDTH = 8


def format_local_criterion(decibels: int) -> str:
    """Return "−6 dB", "0 dB" or "+6 dB"."""
    return f"{decibels:+} dB".replace("-", "−") if decibels else "0 dB"


def elide_talker_names(scene: Scene, metrics: QFontMetrics) -> list[str]:
    """Return the talkers' names, each short enough for a row above the lanes."""
    width = _MAX_NAME_WIDTH * metrics.height()
    return [elide_line(metrics, name, width) for name in scene.separation.talker_names]


def _list_system_entries(scene: Scene, metrics: QFontMetrics) -> list[LegendEntry]:
    """Return an entry without swatches that names another system, if the scene shows one."""
    other_result = scene.options.compared_result
    for result, template in ((scene.separation, "Outputs of {}:"), (other_result, "Against {}:")):
        if isinstance(result, ExternalSeparation):
            name = elide_line(metrics, result.system_name, _MAX_NAME_WIDTH * metrics.height())
            return [LegendEntry((), template.format(name))]
    return []


def list_legend_entries(scene: Scene, metrics: QFontMetrics) -> list[LegendEntry]:
    """Return the entries of the scene's layer, with the names and the local criterion filled in."""
    spec, names = LAYER_SPECS[scene.options.layer], elide_talker_names(scene, metrics)
    is_external = isinstance(scene.separation, ExternalSeparation)
    entries = spec.legend + spec.segment_legend * (scene.options.shows_segments and not is_external)
    if spec.shows_grouping and Lane.PITCH in scene.lanes and ERROR_COLOR not in spec.colors:
        entries += (LegendEntry((ERROR_COLOR,), "two pitches at once"),)
    if spec.shows_grouping and has_talker_ranges(scene.separation):
        entries += (LegendEntry(TALKER_COLORS, "given time", SwatchStyle.BRACKET),)
    if spec.shows_grouping and scene.separation.has_non_speech:
        entries += (LegendEntry((NEUTRAL_COLOR,), "not speech", SwatchStyle.HATCHED),)
    if scene.options.layer == Layer.TALKERS and has_paint(scene.separation):
        entries += (LegendEntry(TALKER_COLORS, "painted", SwatchStyle.OUTLINED),)
    if (answers := scene.options.exercise_answers) and answers.mistake_indices:
        text = "wrong" if answers.is_reference_ideal else "differs from the search"
        entries += (
            LegendEntry((ERROR_COLOR,), f"{MISTAKE_MARK} {text}", SwatchStyle.CROSSHATCHED),
        )
    local_criterion = format_local_criterion(scene.options.local_criterion)
    return _list_system_entries(scene, metrics) + [
        entry._replace(text=entry.text.format(*names, local_criterion=local_criterion))
        for entry in entries
        if entry.is_shown(scene.options)
    ]


def _measure_swatches(entry: LegendEntry, metrics: QFontMetrics) -> float:
    return len(entry.colors) * round(_SWATCH_SIZE * metrics.height()) + 4


def lay_out_legend(
    entries: Sequence[LegendEntry], metrics: QFontMetrics, width: float
) -> list[QPointF]:
    """Return the top left corner of each entry, wrapped into lines of `width` pixels."""
    positions, x, y = [], 0.0, 0.0
    for entry in entries:
        entry_width = _measure_swatches(entry, metrics) + metrics.horizontalAdvance(entry.text)
        if x and x + entry_width > width:
            x, y = 0, y + metrics.height()
        positions.append(QPointF(x, y))
        x += entry_width + _ENTRY_GAP * metrics.height()
    return positions


def measure_legend_height(scene: Scene, metrics: QFontMetrics, width: float) -> int:
    """Return the height in pixels of the legend when it is `width` wide."""
    positions = lay_out_legend(list_legend_entries(scene, metrics), metrics, width)
    return round(positions[-1].y()) + metrics.height()


def _draw_swatch(painter: QPainter, rect: QRectF, color: QColor, style: SwatchStyle) -> None:
    """The painter's pen has the color of the text."""
    if style == SwatchStyle.HATCHED:
        fill_rects(painter, [rect], create_hatch_brush(painter.pen().color()))
    elif style == SwatchStyle.CROSSHATCHED:
        fill_rects(painter, [rect], create_crosshatch_brush(painter.pen().color()))
    elif style == SwatchStyle.BRACKET:
        inset = rect.width() - 1
        for margins in ((0, 0, 0, 3 - rect.height()), (0, 0, -inset, 0), (inset, 0, 0, 0)):
            painter.fillRect(rect.adjusted(*margins), color)
    else:
        painter.fillRect(rect, color)
    if style in (SwatchStyle.OUTLINED, SwatchStyle.HATCHED, SwatchStyle.CROSSHATCHED):
        painter.drawRect(rect.adjusted(0, 0, -1, -1))


def draw_legend(painter: QPainter, scene: Scene, origin: QPointF, width: float) -> None:
    """Draw each entry's swatches and text, from `origin` at the top left."""
    metrics = painter.fontMetrics()
    entries, size = list_legend_entries(scene, metrics), round(_SWATCH_SIZE * metrics.height())
    painter.setPen(QColor(scene.scheme.foreground))
    for entry, offset in zip(entries, lay_out_legend(entries, metrics, width), strict=True):
        x, y = round(origin.x() + offset.x()), round(origin.y() + offset.y())
        for index, color in enumerate(map(scene.scheme.convert_color, entry.colors)):
            swatch = QRectF(x + index * size, y + (metrics.height() - size) // 2, size, size)
            _draw_swatch(painter, swatch, QColor(color), entry.style)
        text_rect = QRectF(x + _measure_swatches(entry, metrics), y, width, metrics.height())
        painter.drawText(text_rect, ALIGN_LEFT, entry.text)


def draw_level_scale(painter: QPainter, rect: QRectF, scheme: ColorScheme, decibels: int) -> None:
    """Draw the shades of a dynamic range of `decibels` in `rect`, between their levels."""
    metrics, texts = painter.fontMetrics(), (f"−{decibels}", "0 dB")
    left_width, right_width = (metrics.horizontalAdvance(text) + 4 for text in texts)
    margin = (rect.height() - _SWATCH_SIZE * metrics.height()) // 2
    bar = rect.adjusted(left_width, margin, -right_width, -margin)
    shades = build_color_table((), scheme, decibels)
    draw_pixels(painter, bar, shades[None, FULL_LEVEL - LEVELS_PER_DECIBEL * decibels : FULL_LEVEL])
    painter.setPen(QColor(scheme.convert_color(NEUTRAL_COLOR)))
    painter.drawRect(bar)
    painter.setPen(QColor(scheme.foreground))
    painter.drawText(rect, ALIGN_LEFT, texts[0])
    painter.drawText(rect.adjusted(rect.width() - right_width + 4, 0, 4, 0), ALIGN_LEFT, texts[1])
