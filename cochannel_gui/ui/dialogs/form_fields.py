"""Fields for the forms of dialogs: a choice among values, and a directory."""

from collections.abc import Mapping
from pathlib import Path

from PySide6.QtWidgets import QComboBox, QLineEdit, QWidget

from cochannel_gui.errors import CochannelError
from cochannel_gui.io.home_directory import expand_home_directory
from cochannel_gui.settings import Stage
from cochannel_gui.ui.dialogs.file_dialogs import choose_directory
from cochannel_gui.ui.widgets.controls import create_button, set_accessible_text
from cochannel_gui.ui.widgets.layouts import create_row

_STAGE_DESCRIPTIONS = {
    Stage.VOICED: "Voiced: binary masks of the pitched speech only",
    Stage.UNVOICED: "With unvoiced: binary masks, as published",
    Stage.REFINED: "Refined: the best sound",
}


class ChoiceBox[Value](QComboBox):
    """A combo box of Python values, which Qt's item data would convert to its own types."""

    def __init__(self, name: str, tooltip: str, titles: Mapping[Value, str], value: Value) -> None:
        super().__init__()
        self._values = list(titles)
        self.addItems(list(titles.values()))
        self.set_value(value)
        set_accessible_text(self, name, tooltip)

    @property
    def value(self) -> Value:
        """The chosen value."""
        return self._values[self.currentIndex()]

    def set_value(self, value: Value) -> None:
        """Choose `value`, which must be a key of `titles`."""
        self.setCurrentIndex(self._values.index(value))


def create_stage_box(stage: Stage) -> ChoiceBox[Stage]:
    """Create a choice of the stages, which starts at `stage`."""
    return ChoiceBox("Stage", "How far the separation goes", _STAGE_DESCRIPTIONS, stage)


class DirectoryField(QWidget):
    """A path that is typed into `line_edit`, or chosen with `browse_button`."""

    def __init__(self, name: str, path: Path | None = None) -> None:
        super().__init__()
        self._name = name.lower()
        self.line_edit = set_accessible_text(QLineEdit(str(path or "")), name, "Type a path")
        self.browse_button = create_button("Browse…", f"Choose the {self._name}", self._browse)
        self.setLayout(create_row((self.line_edit, 1), self.browse_button))
        self.setFocusProxy(self.line_edit)

    def _browse(self) -> None:
        if path := choose_directory(self, f"Choose the {self._name}"):
            self.line_edit.setText(str(path))

    def parse_path(self, *, must_exist: bool = False) -> Path:
        """Return the absolute path. Raise `CochannelError` if it cannot be a directory."""
        if not (text := self.line_edit.text()).strip():
            raise CochannelError(f"Choose the {self._name}.")
        path = expand_home_directory(text).absolute()
        if any(part.exists() and not part.is_dir() for part in (path, *path.parents)):
            raise CochannelError(f"The path of the {self._name} names a file.")
        if must_exist and not path.exists():
            raise CochannelError(f"The {self._name} does not exist.")
        return path
