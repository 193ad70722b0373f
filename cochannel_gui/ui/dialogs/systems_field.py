"""A list of other systems for an evaluation, each with a name and a directory of outputs."""

from itertools import pairwise
from pathlib import Path

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QLineEdit, QWidget

from cochannel_gui.errors import escape_undecodable
from cochannel_gui.io.estimates import MAX_NAME_LENGTH, check_system_names
from cochannel_gui.ui.dialogs.file_dialogs import choose_directory
from cochannel_gui.ui.dialogs.form_fields import DirectoryField
from cochannel_gui.ui.widgets.controls import create_button, set_accessible_text
from cochannel_gui.ui.widgets.layouts import create_column, create_row
from cochannel_gui.ui.widgets.text_labels import create_hint


class _SystemRow(QWidget):
    remove_requested = Signal()

    def __init__(self, directory: Path) -> None:
        super().__init__()
        self.name_field = QLineEdit(escape_undecodable(directory.name), maxLength=MAX_NAME_LENGTH)
        set_accessible_text(self.name_field, "System's name", "Its name in tables and the report")
        self.directory_field = DirectoryField("System's folder", directory)
        self.remove_button = create_button(
            "Remove", "Leave out this system", self.remove_requested.emit
        )
        self.setLayout(
            create_row((self.name_field, 1), (self.directory_field, 3), self.remove_button)
        )
        field = self.directory_field
        self.controls = self.name_field, field.line_edit, field.browse_button, self.remove_button
        for button in (field.browse_button, self.remove_button):
            button.setAutoDefault(True)  # as for the dialog's other buttons


class SystemsField(QWidget):
    """`add_button` asks for a directory, and appends it to `rows`."""

    changed = Signal()
    row_count_changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.rows: list[_SystemRow] = []
        self.add_button = create_button(
            "Add…", "Also score the outputs of another system or an earlier run", self._add_row
        )
        hint = create_hint("A folder with MIXTURE/talker1.wav and talker2.wav, or s1 and s2")
        hint.setWordWrap(False)
        self._column = create_column(create_row(self.add_button, (hint, 1)))
        self.setLayout(self._column)

    def _add_row(self) -> None:
        if not (directory := choose_directory(self, "Choose the folder of a system's outputs")):
            return
        row = _SystemRow(directory)
        self._column.addWidget(row)
        previous_control = self.rows[-1].remove_button if self.rows else self.add_button
        for control, next_control in pairwise((previous_control, *row.controls)):
            self.setTabOrder(control, next_control)
        self.rows.append(row)
        row.remove_requested.connect(lambda: self._remove_row(row))
        for line_edit in (row.name_field, row.directory_field.line_edit):
            line_edit.textChanged.connect(self.changed)
        row.show()
        row.name_field.setFocus()
        row.name_field.selectAll()
        self._emit_row_count_change()

    def _remove_row(self, row: _SystemRow) -> None:
        self.rows.remove(row)
        self.add_button.setFocus()
        row.hide()
        row.deleteLater()
        self._emit_row_count_change()

    def _emit_row_count_change(self) -> None:
        self._column.activate()
        self.changed.emit()
        self.row_count_changed.emit()

    def parse_systems(self) -> tuple[tuple[str, Path], ...]:
        """Return each name and directory. Raise `CochannelError` for the first invalid one."""
        names = [row.name_field.text().strip() for row in self.rows]
        check_system_names(names)
        directories = (row.directory_field.parse_path(must_exist=True) for row in self.rows)
        return tuple(zip(names, directories, strict=True))
