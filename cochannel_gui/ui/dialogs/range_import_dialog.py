"""Asks which imported tier or speaker is which talker."""

from collections.abc import Sequence

from PySide6.QtWidgets import QCheckBox, QComboBox, QWidget

from cochannel_gui.io.labels.speaker_ranges import TierChoice
from cochannel_gui.ui.dialogs.form_dialog import FormDialog
from cochannel_gui.ui.dialogs.form_fields import ChoiceBox
from cochannel_gui.ui.widgets.controls import set_accessible_text

_DESCRIPTION = (
    "Choose each talker's tier or speaker. Where only one of the two speaks, the time goes to that "
    "talker. Where both do, it is still separated."
)
_NON_SPEECH_TEXT = "Mark the time where nobody speaks as not speech"
_MAX_NAME_LENGTH = 40


class RangeImportDialog(FormDialog):
    """`tier_boxes` has a box for each talker."""

    def __init__(
        self,
        parent: QWidget,
        talker_names: Sequence[str],
        tier_names: Sequence[str],
        choice: TierChoice,
    ) -> None:
        super().__init__(parent, "Import who speaks when", _DESCRIPTION, "Assign")
        titles: dict[int | None, str] = {**dict(enumerate(tier_names)), None: "(none)"}
        self.tier_boxes = [
            ChoiceBox(name, "The tier or speaker that is this talker", titles, tier_index)
            for name, tier_index in zip(talker_names, choice, strict=True)
        ]
        self.non_speech_box = set_accessible_text(
            QCheckBox(_NON_SPEECH_TEXT),
            _NON_SPEECH_TEXT,
            "Silences both talkers in the time that no tier or speaker of the file covers",
        )
        for name, box in zip(talker_names, self.tier_boxes, strict=True):
            # A long name must not widen the dialog.
            box.setSizeAdjustPolicy(
                QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon
            )
            box.currentIndexChanged.connect(self._validate_choice)
            self.add_row(name[:_MAX_NAME_LENGTH], box)
        self.add_row("", self.non_speech_box)
        self.finish_layout()

    @property
    def choice(self) -> TierChoice:
        """The chosen tiers."""
        return [box.value for box in self.tier_boxes]

    def _validate_choice(self) -> None:
        is_valid = len(set(self.choice)) == 2
        self.set_validation_error("" if is_valid else "Choose a different tier for each talker.")
