"""Pixmaps in which a widget caches its picture."""

from collections.abc import Iterable

from PySide6.QtCore import QEvent, QRectF
from PySide6.QtGui import QPainter, QPixmap, QRegion
from PySide6.QtWidgets import QWidget

# After any of these, a cached pixmap no longer matches its widget.
INVALIDATING_EVENTS = (
    QEvent.Type.Resize,
    QEvent.Type.PaletteChange,
    QEvent.Type.FontChange,
    QEvent.Type.DevicePixelRatioChange,
)


def prepare_pixmap(
    widget: QWidget, pixmap: QPixmap, opaque_rects: Iterable[QRectF] = ()
) -> QPixmap:
    """Return `pixmap`, or a new one if its size differs, filled with the background of `widget`.

    The inside of `opaque_rects` keeps its old pixels, so the caller must paint all of it.
    """
    color, region = widget.palette().window().color(), QRegion(widget.rect().adjusted(0, 0, 1, 1))
    if pixmap.size() != (size := widget.size() * widget.devicePixelRatioF()):
        pixmap = QPixmap(size)
        pixmap.fill(color)  # which also chooses a format without an alpha channel
    pixmap.setDevicePixelRatio(widget.devicePixelRatioF())
    for rect in opaque_rects:
        region -= rect.toRect().adjusted(1, 1, -1, -1)  # an edge may round either way
    with QPainter(pixmap) as painter:
        painter.setClipRegion(region)
        painter.fillRect(region.boundingRect(), color)
    return pixmap
