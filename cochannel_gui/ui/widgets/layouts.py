"""Builds box layouts from lists of widgets."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QBoxLayout, QFrame, QLayout, QScrollArea, QSizePolicy, QWidget

# A widget or a layout, optionally paired with its stretch factor, or None for a spacer.
type LayoutItem = QWidget | QLayout | tuple[QWidget | QLayout, int] | None


def _create_box(
    direction: QBoxLayout.Direction, items: tuple[LayoutItem, ...], margin: int
) -> QBoxLayout:
    box = QBoxLayout(direction)
    box.setContentsMargins(margin, margin, margin, margin)
    box.setSpacing(5)
    for item in items:
        child, stretch = item if isinstance(item, tuple) else (item, 0)
        if child is None:
            box.addStretch(1)
        elif isinstance(child, QLayout):
            box.addLayout(child, stretch)
        else:
            box.addWidget(child, stretch)
    return box


def create_row(*items: LayoutItem, margin: int = 0) -> QBoxLayout:
    """Lay out `items` from left to right, with `margin` pixels around them."""
    return _create_box(QBoxLayout.Direction.LeftToRight, items, margin)


def create_column(*items: LayoutItem, margin: int = 0) -> QBoxLayout:
    """Lay out `items` from top to bottom, with `margin` pixels around them."""
    return _create_box(QBoxLayout.Direction.TopToBottom, items, margin)


def wrap_layout(layout: QLayout) -> QWidget:
    """Return a widget that holds only `layout`."""
    widget = QWidget()
    widget.setLayout(layout)
    return widget


def allow_clipping[Widget: QWidget](widget: Widget) -> Widget:
    """Let `widget` be narrower than its contents, and return it."""
    widget.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
    return widget


def create_scroll_area() -> QScrollArea:
    """Return an empty, frameless scroll area that resizes its widget."""
    area = QScrollArea(widgetResizable=True)
    area.setFrameShape(QFrame.Shape.NoFrame)
    area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    return area


def wrap_in_scroll_area(widget: QWidget) -> QScrollArea:
    """Return a frameless scroll area that holds `widget`."""
    area = create_scroll_area()
    area.setMinimumHeight(2 * area.fontMetrics().height())
    area.setWidget(widget)
    return area


def scroll_to_widget(widget: QWidget) -> None:
    """Scroll the nearest scroll area around `widget`, if any, until `widget` is visible."""
    ancestor = widget.parentWidget()
    while ancestor and not isinstance(ancestor, QScrollArea):
        ancestor = ancestor.parentWidget()
    if isinstance(ancestor, QScrollArea):
        ancestor.ensureWidgetVisible(widget, 0, 0)
