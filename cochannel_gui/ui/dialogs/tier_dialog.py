"""Asks for a tier's name, kind and talker."""

from dataclasses import replace

from PySide6.QtWidgets import QLineEdit, QWidget

from cochannel_gui.core.annotations import Tier
from cochannel_gui.core.separation import Separation
from cochannel_gui.ui.dialogs.form_dialog import FormDialog
from cochannel_gui.ui.dialogs.form_fields import ChoiceBox
from cochannel_gui.ui.widgets.controls import set_accessible_text

_DESCRIPTION = "A tier is a row of labels. One that is tied to a talker has their colour."
_KIND_TITLES = {False: "Intervals", True: "Points"}


class TierDialog(FormDialog):
    """It starts with `tier`, which may be new. Only an empty tier can change its kind."""

    def __init__(self, parent: QWidget, title: str, tier: Tier, separation: Separation) -> None:
        super().__init__(parent, title, _DESCRIPTION, "OK")
        self._tier = tier
        self._used_names = {other.name for other in separation.tiers} - {tier.name}
        self.name_field = set_accessible_text(QLineEdit(tier.name), "Name", "The tier's name")
        self.kind_box = ChoiceBox("Kind", "What its labels mark", _KIND_TITLES, tier.is_point_tier)
        self.kind_box.setEnabled(not (tier.annotations or tier.boundaries))
        talkers: dict[int | None, str] = {
            None: "Neither",
            **dict(enumerate(separation.talker_names)),
        }
        self.talker_box = ChoiceBox("Talker", "Whom it is tied to", talkers, tier.talker_index)
        for field in (self.name_field, self.kind_box, self.talker_box):
            self.add_row(field.accessibleName(), field)
        self.finish_layout()
        self.name_field.selectAll()
        self.name_field.textChanged.connect(self._validate_name)

    @property
    def tier(self) -> Tier:
        """The tier that the controls describe."""
        return replace(
            self._tier,
            name=self.name_field.text().strip(),
            is_point_tier=self.kind_box.value,
            talker_index=self.talker_box.value,
        )

    def _validate_name(self) -> None:
        if not self.tier.name:
            self.set_validation_error("Type a name.")
        elif self.tier.name in self._used_names:
            self.set_validation_error("Another tier has this name.")
        else:
            self.set_validation_error("")
