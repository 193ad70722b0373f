"""The active tier, the selected label, and the tiers as they look during an unfinished edit."""

from PySide6.QtCore import QObject, Signal

from cochannel_gui.core.annotations import Annotation, Tier
from cochannel_gui.ui.models.document import Document
from cochannel_gui.ui.models.selection import Selection


class TierState(QObject):
    """A label stays selected until the cursor moves, a stream is selected or the label changes."""

    rows_changed = Signal()  # the preview or the scroll position
    selection_changed = Signal()  # the active tier or the selected label

    def __init__(self, document: Document, selection: Selection) -> None:
        super().__init__(document)
        self._document, self._selection = document, selection
        self._preview: tuple[Tier, ...] | None = None
        self.active_index = 0
        self.first_visible_index = 0
        self.label: Annotation | None = None  # in the active tier
        document.opened.connect(self._reset)
        document.changed.connect(self._validate_selection)
        selection.cursor_moved.connect(self._deselect_label)
        selection.items_changed.connect(self._deselect_label)

    @property
    def tiers(self) -> tuple[Tier, ...]:
        """The preview, or else the document's tiers."""
        return self._preview or (self._document.result.tiers if self._document.is_open else ())

    @property
    def active_tier(self) -> Tier | None:
        """The tier that commands act on, or None if there are no tiers."""
        return self.tiers[self.active_index] if self.active_index < len(self.tiers) else None

    def _reset(self) -> None:
        self._preview, self.active_index, self.first_visible_index, self.label = None, 0, 0, None

    def _deselect_label(self) -> None:
        if self.label:
            self.label = None
            self.selection_changed.emit()

    def _validate_selection(self) -> None:
        if self.active_index and not self.active_tier:
            self.activate_tier(len(self.tiers) - 1)
        tier, label = self.active_tier, self.label
        self.label = tier.find_annotation(label.start, label.end) if tier and label else None
        if self.label != label:
            self.selection_changed.emit()

    def set_preview(self, tiers: tuple[Tier, ...] | None) -> None:
        """Show `tiers` instead of the document's, or with None the document's again."""
        self._preview = tiers
        self._validate_selection()
        self.rows_changed.emit()

    def scroll_to(self, first_index: int) -> None:
        """Show the tiers from `first_index` on."""
        if first_index != self.first_visible_index:
            self.first_visible_index = first_index
            self.rows_changed.emit()

    def activate_tier(self, index: int) -> None:
        """Make the tier nearest to `index` active. The selected time stays."""
        self.active_index, self.label = max(min(index, len(self.tiers) - 1), 0), None
        self.selection_changed.emit()

    def select_label(self, tier_index: int, label: Annotation) -> None:
        """Select `label` and its time. Streams are deselected, so that Del has one meaning."""
        if (tier_index, label) == (self.active_index, self.label):
            return
        if self._selection.items:
            self._selection.select_items([])
        self._selection.select_time(label.start, label.end)
        self.active_index, self.label = tier_index, label
        self.selection_changed.emit()
