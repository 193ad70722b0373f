"""Draws a scene as a figure for print, with the painters of the window. It suits any thread."""

from pathlib import Path
from typing import NamedTuple

from PySide6.QtCore import QBuffer, QMarginsF, QPointF, QRectF, QSizeF, Qt
from PySide6.QtGui import (
    QColor,
    QFont,
    QFontInfo,
    QFontMetrics,
    QImage,
    QImageWriter,
    QPageSize,
    QPaintDevice,
    QPainter,
    QPdfWriter,
    QPen,
)
from PySide6.QtSvg import QSvgGenerator

from cochannel_gui.io.atomic_write import atomic_write
from cochannel_gui.ui.models.lane_state import Lane
from cochannel_gui.ui.timeline.axis_painter import TICK_LABEL_WIDTH, draw_row_name
from cochannel_gui.ui.timeline.geometry import TimelineGeometry
from cochannel_gui.ui.timeline.layers import LAYER_SPECS
from cochannel_gui.ui.timeline.legend import (
    LEVEL_SCALE_WIDTH,
    draw_legend,
    draw_level_scale,
    measure_legend_height,
)
from cochannel_gui.ui.timeline.painter import TimelinePainter
from cochannel_gui.ui.timeline.scene import Scene
from cochannel_gui.ui.timeline.scene_renderer import SceneRenderer
from cochannel_gui.utils.cancellation import CancelCheck

FORMAT_NAMES = {".png": "PNG", ".svg": "SVG", ".pdf": "PDF"}
_LAYOUT_DPI, _PRINT_DPI = 96, 300  # a figure is laid out in pixels of the first
_MILLIMETERS_PER_INCH = 25.4
_FONT_PIXELS = 11  # about 8 pt
_MARGIN_PIXELS = 6
_MIN_LANES_MILLIMETERS = 80  # of the suggested height, beside the tiers
_AXIS_WIDTH = TICK_LABEL_WIDTH + 1.7  # in line heights, with its title
_MAX_NAMES_FRACTION = 0.2  # of the figure's width


class Figure(NamedTuple):
    """A scene at a size in millimeters."""

    scene: Scene
    width_millimeters: float
    height_millimeters: float

    @property
    def size(self) -> QSizeF:
        """The size in pixels of the layout."""
        size = QSizeF(self.width_millimeters, self.height_millimeters)
        return size * (_LAYOUT_DPI / _MILLIMETERS_PER_INCH)


def _create_font() -> QFont:
    font = QFont(QFontInfo(QFont()).family())  # an SVG's viewer does not know Qt's aliases
    font.setPixelSize(_FONT_PIXELS)
    font.setHintingPreference(QFont.HintingPreference.PreferNoHinting)  # as wide at any scale
    return font


def _get_legend_width(plot_rect: QRectF, line_height: int) -> float:
    """The legend starts at the left margin, and ends before the scale of levels."""
    return plot_rect.right() - _MARGIN_PIXELS - (LEVEL_SCALE_WIDTH + 1) * line_height


def _measure_row_names(figure: Figure, metrics: QFontMetrics) -> float:
    """Return the width of the left margin that the names of the turns' rows and the tiers need."""
    scene = figure.scene
    names = list(scene.separation.talker_names) * (Lane.TURNS in scene.lanes)
    names += [tier.name for tier in scene.tiers] * (Lane.ANNOTATIONS in scene.lanes)
    width = max(map(metrics.horizontalAdvance, names), default=0) + 2 * _MARGIN_PIXELS
    return min(width, _MAX_NAMES_FRACTION * figure.size.width())


def compute_figure_geometry(figure: Figure) -> TimelineGeometry:
    """Lay out the lanes between the legend and the axes' titles."""
    metrics = QFontMetrics(_create_font())
    line_height = metrics.height()
    left_margin = max(_AXIS_WIDTH * line_height, _measure_row_names(figure, metrics))
    rect = QRectF(QPointF(), figure.size).adjusted(
        round(left_margin), 0, -_MARGIN_PIXELS, -2 * line_height - 8
    )
    legend_height = measure_legend_height(
        figure.scene, metrics, _get_legend_width(rect, line_height)
    )
    rect.setTop(legend_height + 2 * _MARGIN_PIXELS)
    return figure.scene.compute_geometry(rect, line_height)


def fit_figure_height(figure: Figure) -> float:
    """Return the height in millimeters, raised if the tiers would take over half of it."""
    rect = compute_figure_geometry(figure).lane_rects.get(Lane.ANNOTATIONS, QRectF())
    tiers_millimeters = rect.height() * _MILLIMETERS_PER_INCH / _LAYOUT_DPI
    if tiers_millimeters <= figure.height_millimeters / 2:
        return figure.height_millimeters
    return max(figure.height_millimeters, tiers_millimeters + _MIN_LANES_MILLIMETERS)


def _draw_lane_titles(canvas: TimelinePainter, scene: Scene, lane: Lane) -> None:
    """A caption covers data, so it is omitted where the axis's title identifies the lane."""
    painter, rect = canvas.painter, canvas.geometry.lane_rects[lane]
    title = "Pitch (Hz)" if lane == Lane.PITCH else "Frequency (Hz)"
    if painter.fontMetrics().horizontalAdvance(title) > rect.height():
        title = "Hz"
    is_identified = lane in (Lane.COCHLEAGRAM, Lane.PITCH) and title != "Hz"
    if not is_identified and lane not in (Lane.TURNS, Lane.ANNOTATIONS):  # whose rows have names
        canvas.draw_caption(lane, scene.get_lane_name(lane), Qt.AlignmentFlag.AlignLeft)
    if lane not in scene.axes:
        return
    painter.save()
    painter.translate(
        rect.left() - _AXIS_WIDTH * canvas.line_height + _MARGIN_PIXELS / 2, rect.bottom()
    )
    painter.rotate(-90)
    text_rect = QRectF(0, 0, rect.height(), canvas.line_height)
    painter.drawText(text_rect, Qt.AlignmentFlag.AlignCenter, title)
    painter.restore()


def _draw_titles(canvas: TimelinePainter, scene: Scene) -> None:
    painter, plot_rect, line_height = canvas.painter, canvas.geometry.plot_rect, canvas.line_height
    for lane, rect in canvas.geometry.lane_rects.items():
        _draw_lane_titles(canvas, scene, lane)
        painter.setPen(QPen(canvas.foreground, 0.5))
        painter.drawRect(rect)
    for index, rect in canvas.geometry.tier_rects.items():
        draw_row_name(canvas, scene.tiers[index].name, rect)
    title_rect = QRectF(
        plot_rect.left(), plot_rect.bottom() + line_height + 4, plot_rect.width(), line_height
    )
    painter.drawText(title_rect, Qt.AlignmentFlag.AlignCenter, "Time (s)")
    origin = QPointF(_MARGIN_PIXELS, _MARGIN_PIXELS)
    draw_legend(painter, scene, origin, _get_legend_width(plot_rect, line_height))
    width = LEVEL_SCALE_WIDTH * line_height
    scale_rect = QRectF(plot_rect.right() - width, _MARGIN_PIXELS, width, line_height)
    draw_level_scale(painter, scale_rect, scene.scheme, scene.dynamic_range)


def _draw_figure(
    device: QPaintDevice, figure: Figure, renderer: SceneRenderer, scale: float, pixel_ratio: float
) -> None:
    """Each pixel of the layout covers `scale` units of `device`, and `pixel_ratio` of an image."""
    scene = figure.scene
    with QPainter(device) as painter:
        painter.scale(scale, scale)
        painter.setFont(_create_font())
        painter.setRenderHint(QPainter.RenderHint.LosslessImageRendering)  # a PDF would use JPEG
        painter.fillRect(
            QRectF(QPointF(), figure.size + QSizeF(1, 1)), QColor(scene.scheme.background)
        )
        canvas = TimelinePainter(
            painter, compute_figure_geometry(figure), scene.scheme, pixel_ratio
        )
        renderer.draw_lanes(canvas, scene)
        _draw_titles(canvas, scene)


def render_figure_image(figure: Figure, renderer: SceneRenderer, scale: float) -> QImage:
    """Return the figure with `scale` pixels for each of its layout. `renderer` must be current."""
    image = QImage((figure.size * scale).toSize(), QImage.Format.Format_RGB32)
    _draw_figure(image, figure, renderer, scale, scale)
    return image


def _encode_figure(figure: Figure, renderer: SceneRenderer, suffix: str) -> bytes:
    buffer, print_scale = QBuffer(), _PRINT_DPI / _LAYOUT_DPI
    buffer.open(QBuffer.OpenModeFlag.WriteOnly)
    if suffix == ".png":
        image = render_figure_image(figure, renderer, print_scale)
        image.setDotsPerMeterX(round(1000 * _PRINT_DPI / _MILLIMETERS_PER_INCH))
        image.setDotsPerMeterY(image.dotsPerMeterX())
        QImageWriter(buffer, b"png").write(image)
    elif suffix == ".svg":
        generator = QSvgGenerator(QSvgGenerator.SvgVersion.Svg11)  # SVG Tiny has no clipping
        generator.setOutputDevice(buffer)
        generator.setResolution(_LAYOUT_DPI)
        generator.setSize(figure.size.toSize())
        generator.setViewBox(QRectF(QPointF(), figure.size))
        generator.setTitle(LAYER_SPECS[figure.scene.options.layer].title)
        generator.setDescription("Drawn by cochannel-gui")
        _draw_figure(generator, figure, renderer, 1, print_scale)
    else:
        writer, size = (
            QPdfWriter(buffer),
            QSizeF(figure.width_millimeters, figure.height_millimeters),
        )
        policy = QPageSize.SizeMatchPolicy.ExactMatch
        writer.setPageSize(QPageSize(size, QPageSize.Unit.Millimeter, "", policy))
        writer.setPageMargins(QMarginsF())
        _draw_figure(writer, figure, renderer, writer.resolution() / _LAYOUT_DPI, print_scale)
    return bytes(buffer.data().data())


def _list_user_texts(scene: Scene) -> list[str]:
    texts = list(scene.separation.talker_names)
    for tier in scene.tiers if Lane.ANNOTATIONS in scene.lanes else ():
        labels = tier.find_annotations(scene.start_seconds, scene.end_seconds)
        texts += [tier.name, *(label.text for label in labels)]
    return texts


def write_figure(figure: Figure, path: Path, check_cancelled: CancelCheck) -> str:
    """Write `figure` as PNG, SVG or PDF, by the suffix of `path`.

    Returns a note if no font has a character of the talkers' names or the tiers, or else "".
    """
    separation, suffix = figure.scene.separation, path.suffix.lower()
    renderer = SceneRenderer(separation.recording.frame_count)
    renderer.update_caches(figure.scene, check_cancelled)
    with atomic_write(path) as temporary_path:
        temporary_path.write_bytes(_encode_figure(figure, renderer, suffix))
    metrics, characters = QFontMetrics(_create_font()), set("".join(_list_user_texts(figure.scene)))
    missing = [c for c in sorted(characters) if c.isprintable() and not metrics.inFontUcs4(ord(c))]
    if missing and suffix != ".svg":  # the viewer chooses an SVG's fonts
        return (
            f"No installed font has “{''.join(missing)}”, so {path.name} shows placeholders there."
        )
    return ""
