"""Creates, changes, reorders and deletes tiers."""

from dataclasses import replace

from PySide6.QtWidgets import QWidget

from cochannel_gui.core.annotations import Annotation, Tier
from cochannel_gui.edits.annotation_edits import find_tier_index, find_unused_name, replace_tier
from cochannel_gui.edits.transcript import create_talker_tier
from cochannel_gui.ui.context import AppContext
from cochannel_gui.ui.dialogs.tier_dialog import TierDialog
from cochannel_gui.ui.models.lane_state import Lane
from cochannel_gui.ui.models.tier_state import TierState


class TierController:
    """Each command is one undo step."""

    def __init__(self, context: AppContext, window: QWidget, state: TierState) -> None:
        self._context, self._window, self._state = context, window, state
        self._document = context.document

    def _store_tier(self, text: str, tier: Tier, new_tier: Tier) -> None:
        tiers = replace_tier(self._document.result.tiers, tier, new_tier)
        if tiers != self._document.result.tiers:
            self._document.set_tiers(text, tiers)
            self._context.lanes.show_lanes([Lane.ANNOTATIONS], True)
            self._state.activate_tier(find_tier_index(tiers, new_tier))

    def _run_dialog(self, title: str, tier: Tier) -> None:
        dialog = TierDialog(self._window, title, tier, self._document.result)
        if dialog.exec():
            self._store_tier(title, tier, dialog.tier)
        dialog.deleteLater()

    def create_tier(self) -> None:
        """Ask for the name, kind and talker of a new tier."""
        self._run_dialog("New tier", Tier(find_unused_name(self._state.tiers, "words")))

    def create_turn_tier(self, talker_index: int) -> None:
        """Add a tier with a label without text for each of the talker's turns."""
        times = self._context.turn_model.get_current_turns().talker_times[talker_index]
        labels = tuple(Annotation(start, end, "") for start, end in times.tolist())
        tier = create_talker_tier(self._document.result, talker_index)
        self._store_tier("New tier from turns", tier, replace(tier, annotations=labels))

    def has_stored_tier(self) -> bool:
        """Whether the active tier is in the document, and not only previewed for a new label."""
        return self._state.active_index < len(self._document.result.tiers)

    def edit_tier(self) -> None:
        """Ask for the active tier's new name and talker."""
        if tier := self._state.active_tier:
            self._run_dialog("Change the tier", tier)

    def can_move_tier(self, direction: int) -> bool:
        """Whether a tier lies above (`direction` -1) or below (1) the active one."""
        index = self._state.active_index + direction
        return self.has_stored_tier() and 0 <= index < len(self._document.result.tiers)

    def move_tier(self, direction: int) -> None:
        """Exchange the active tier with the one above (`direction` -1) or below (1)."""
        tiers, index = list(self._state.tiers), self._state.active_index
        tiers.insert(index + direction, tiers.pop(index))
        self._document.set_tiers("Move a tier", tuple(tiers))
        self._state.activate_tier(index + direction)

    def delete_tier(self) -> None:
        """Delete the active tier with its labels."""
        if tier := self._state.active_tier:
            self._document.set_tiers("Delete a tier", replace_tier(self._state.tiers, tier))

    def activate_adjacent_tier(self, direction: int) -> None:
        """Make the tier above (`direction` -1) or below (1) active."""
        self._state.activate_tier(self._state.active_index + direction)
