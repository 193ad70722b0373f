"""The start page's grid of examples, each with a picture of its streams."""

from pathlib import Path
from typing import override

from PySide6.QtCore import QSize, Qt, QTimer
from PySide6.QtGui import QPainter, QPaintEvent, QPixmap, QResizeEvent
from PySide6.QtWidgets import QGridLayout, QWidget

from cochannel_gui.io.examples import Example, list_examples
from cochannel_gui.ui.widgets.action_registry import ActionRegistry
from cochannel_gui.ui.widgets.card_button import CardButton
from cochannel_gui.ui.widgets.layouts import create_column
from cochannel_gui.ui.widgets.text_labels import create_heading, create_hint

_PICTURE_SIZE = QSize(600, 240)
_MIN_CARD_WIDTH_IN_LINE_HEIGHTS = 12
_CARD_SPACING = 10


class Picture(QWidget):
    """Scales an image to its width. The file is read after the first paint."""

    def __init__(self, path: Path) -> None:
        super().__init__()
        self._path = path
        self.pixmap: QPixmap | None = None

    def _load_pixmap(self) -> None:
        if self.pixmap is None:
            self.pixmap = QPixmap(self._path)
            self.update()

    @override
    def hasHeightForWidth(self) -> bool:
        return True

    @override
    def heightForWidth(self, width: int) -> int:
        return width * _PICTURE_SIZE.height() // _PICTURE_SIZE.width()

    @override
    def paintEvent(self, event: QPaintEvent) -> None:
        if self.pixmap is None:
            QTimer.singleShot(0, self, self._load_pixmap)
            return
        # Unlike the painter's bilinear scaling, this averages pixels, and so keeps thin lines.
        size = self.size() * self.devicePixelRatio()
        pixmap = self.pixmap.scaled(size, mode=Qt.TransformationMode.SmoothTransformation)
        with QPainter(self) as painter:
            painter.drawPixmap(self.rect(), pixmap)


def _create_card(example: Example, actions: ActionRegistry) -> CardButton:
    title_label = create_heading(example.title, "medium")
    title_label.setWordWrap(True)
    layout = create_column(
        Picture(example.picture_path), title_label, create_hint(example.description), None, margin=8
    )
    card = CardButton(example.title, layout, actions[f"example_{example.name}"].trigger)
    card.setAccessibleDescription(example.description)
    return card


class ExampleGrid(QWidget):
    """Has as many columns of `cards` as fit its width."""

    def __init__(self, actions: ActionRegistry) -> None:
        super().__init__()
        self.cards = [_create_card(example, actions) for example in list_examples()]
        self._grid = QGridLayout(self)
        self._grid.setContentsMargins(0, 0, 0, 0)
        self._grid.setSpacing(_CARD_SPACING)
        self._column_count = 0
        self._arrange_cards(len(self.cards))

    def _arrange_cards(self, column_count: int) -> None:
        if column_count == self._column_count:
            return
        self._column_count = column_count
        for index, card in enumerate(self.cards):
            self._grid.removeWidget(card)
            self._grid.addWidget(card, *divmod(index, column_count))
            self._grid.setColumnStretch(index, int(index < column_count))

    @override
    def resizeEvent(self, event: QResizeEvent) -> None:
        min_card_width = _MIN_CARD_WIDTH_IN_LINE_HEIGHTS * self.fontMetrics().height()
        column_count = (self.width() + _CARD_SPACING) // (min_card_width + _CARD_SPACING)
        row_count = -(-len(self.cards) // max(column_count, 1))
        self._arrange_cards(-(-len(self.cards) // row_count))  # rows of nearly equal length
        remainder = (self.width() + _CARD_SPACING) % self._column_count
        self._grid.setContentsMargins(0, 0, remainder, 0)  # equal widths keep the titles aligned
