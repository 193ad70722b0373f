"""The searchable list of keys and mouse gestures."""

from typing import NamedTuple, override

from PySide6.QtCore import QSize, QSortFilterProxyModel, Qt
from PySide6.QtGui import QAction, QKeySequence, QStandardItem, QStandardItemModel
from PySide6.QtWidgets import (
    QDialog,
    QLineEdit,
    QMenu,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QTreeView,
    QWidget,
)

from cochannel_gui.ui.dialogs.form_dialog import DIALOG_MARGIN
from cochannel_gui.ui.models.item_table_model import ModelIndex
from cochannel_gui.ui.widgets.action_registry import ActionRegistry
from cochannel_gui.ui.widgets.controls import create_button, set_accessible_text
from cochannel_gui.ui.widgets.layouts import create_column, create_row
from cochannel_gui.ui.widgets.text_labels import create_hint

_MOUSE_ROWS = (
    ("Click", "Place the cursor and select a stream"),
    ("Ctrl+click", "Add a stream to the selection"),
    ("Double-click", "Hear a stream alone"),
    ("Right click", "Place the cursor, select a stream and list its edits"),
    ("Drag, Shift+click", "Select time"),
    ("Drag with the brush on", "Paint; Shift+drag then selects time"),
    ("Click a turn or a label", "Select its time"),
    ("Double-click a turn or a label", "Transcribe or edit it"),
    ("Drag a label's boundary", "Move it; Ctrl+drag parts it from its neighbour"),
    ("Wheel, Ctrl+wheel", "Scroll, zoom at the pointer"),
    ("Drag a lane's lower edge", "Resize the lane"),
    ("Ctrl+wheel on a frequency or pitch axis", "Zoom that axis"),
    ("Drag or wheel on that axis", "Scroll it"),
    ("Double-click that axis", "Fit it"),
    ("Click or drag in the overview", "Go to that time"),
)
_FOOTER_TEXT = "Single keys do not act while you type in a field."


class Binding(NamedTuple):
    """One row of the list of keys."""

    inputs: str
    description: str
    group: str  # "Mouse", or the title of a menu in the menu bar


def _strip_mnemonic(text: str) -> str:
    return "&".join(part.replace("&", "") for part in text.split("&&"))


def _list_menu_titles(action: QAction) -> list[str]:
    """Return the titles of the menus that lead to `action`, outermost first."""
    menu = next(owner for owner in action.associatedObjects() if isinstance(owner, QMenu))
    titles = [menu.title()]
    while isinstance(parent := menu.parent(), QMenu):
        menu = parent
        titles.insert(0, menu.title())
    return list(map(_strip_mnemonic, titles))


def list_bindings(
    actions: ActionRegistry,
    key_format: QKeySequence.SequenceFormat = QKeySequence.SequenceFormat.NativeText,
) -> list[Binding]:
    """Return the mouse's bindings, then one for each action that has a key."""
    bindings = [Binding(*row, "Mouse") for row in _MOUSE_ROWS]
    for action in (actions[name] for name in actions):
        if keys := [key.toString(key_format) for key in action.shortcuts()]:
            group, *submenu_titles = _list_menu_titles(action)
            needs_focus = action.shortcutContext() == Qt.ShortcutContext.WidgetShortcut
            description = ": ".join([*submenu_titles, _strip_mnemonic(action.text()).rstrip("…")])
            description += " (on the plot)" * needs_focus
            bindings.append(Binding(" or ".join(keys), description, group))
    return bindings


class _PaddedRowDelegate(QStyledItemDelegate):
    """Pads every row, and draws a group's row as a heading."""

    @override
    def initStyleOption(self, option: QStyleOptionViewItem, index: ModelIndex) -> None:
        super().initStyleOption(option, index)
        if not index.parent().isValid():
            option.font.setBold(True)
            option.backgroundBrush = option.palette.window()

    @override
    def sizeHint(self, option: QStyleOptionViewItem, index: ModelIndex) -> QSize:
        return super().sizeHint(option, index) + QSize(0, 8)


class KeysDialog(QDialog):
    """Shows the bindings whose description, inputs or group contain the search text."""

    def __init__(self, parent: QWidget, actions: ActionRegistry) -> None:
        super().__init__(parent)
        self.setWindowTitle("Keys and mouse")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.search_field = set_accessible_text(
            QLineEdit(placeholderText="Search for a command or a key", clearButtonEnabled=True),
            "Search",
        )
        self._filter_model = QSortFilterProxyModel(self)
        self._filter_model.setFilterKeyColumn(-1)
        self._filter_model.setFilterCaseSensitivity(Qt.CaseSensitivity.CaseInsensitive)
        self._filter_model.setRecursiveFilteringEnabled(True)
        self._filter_model.setAutoAcceptChildRows(True)
        self._filter_model.setSourceModel(self._build_model(list_bindings(actions)))
        self.tree = self._create_tree()
        self.footer_label = create_hint()
        self.close_button = create_button("Close", "Close this list", self.reject)
        footer = create_row((self.footer_label, 1), self.close_button)
        layout = create_column(self.search_field, self.tree, footer, margin=DIALOG_MARGIN)
        layout.setSpacing(10)
        self.setLayout(layout)
        self.search_field.textChanged.connect(self._filter_rows)
        self._filter_rows("")
        self._fit_to_rows()

    def _build_model(self, bindings: list[Binding]) -> QStandardItemModel:
        model = QStandardItemModel(0, 2, self)
        group_items = {binding.group: QStandardItem(binding.group) for binding in bindings}
        for inputs, description, group in bindings:
            group_items[group].appendRow([QStandardItem(description), QStandardItem(inputs)])
        for item in group_items.values():
            model.appendRow(item)
        return model

    def _create_tree(self) -> QTreeView:
        tree = QTreeView(headerHidden=True, rootIsDecorated=False, itemsExpandable=False)
        tree.setAccessibleName("Keys and mouse gestures")
        tree.setEditTriggers(QTreeView.EditTrigger.NoEditTriggers)
        tree.setIndentation(0)
        tree.setItemDelegate(_PaddedRowDelegate(tree))
        tree.setAllColumnsShowFocus(True)
        tree.setModel(self._filter_model)
        return tree

    def _fit_to_rows(self) -> None:
        """The columns keep these widths during a search."""
        line_height = self.fontMetrics().height()
        widths = [self.tree.sizeHintForColumn(column) + 2 * line_height for column in (0, 1)]
        self.tree.setColumnWidth(0, widths[0])
        size = QSize(sum(widths) + 2 * DIALOG_MARGIN, 44 * line_height)
        self.resize(size.boundedTo(self.screen().availableSize() * 0.9))

    def _filter_rows(self, text: str) -> None:
        self._filter_model.setFilterFixedString(text.strip())
        self.tree.expandAll()
        has_rows = self._filter_model.rowCount() > 0
        self.footer_label.setText(_FOOTER_TEXT if has_rows else "No command or key matches.")


def show_keys(parent: QWidget, actions: ActionRegistry) -> None:
    """Open the list beside the window, in place of any that is open."""
    for dialog in parent.findChildren(KeysDialog):
        dialog.close()
    KeysDialog(parent, actions).show()
