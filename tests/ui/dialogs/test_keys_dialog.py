import re

from PySide6.QtGui import QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from cochannel_gui.ui.dialogs.keys_dialog import KeysDialog, list_bindings
from tests.ui.modal_dialogs import click_button, press_dialog_keys


def parse_binding(inputs, description):
    """Return the alternative inputs, and whether they need the timeline to have the focus."""
    return re.split(r", | or ", inputs), "(on the plot)" in description


def test_keys_page_lists_every_binding_in_order(empty_window, pytestconfig):
    page = (pytestconfig.rootpath / "docs" / "keys.md").read_text(encoding="utf-8")
    rows = re.findall(r"^\| (?!Input \|)(.+?) \| (.+) \|$", page, re.MULTILINE)
    bindings = list_bindings(empty_window.context.actions, QKeySequence.SequenceFormat.PortableText)
    expected = [parse_binding(binding.inputs, binding.description) for binding in bindings]
    assert [parse_binding(*row) for row in rows] == expected


def open_keys_dialog(driver):
    driver.press_keys("F1")
    (dialog,) = (child for child in driver.window.findChildren(KeysDialog) if child.isVisible())
    dialog.activateWindow()
    driver.wait_until(dialog.isActiveWindow)
    return dialog


def read_groups(dialog):
    """Return the visible descriptions by the title of their group."""
    model = dialog.tree.model()
    groups = [model.index(row, 0) for row in range(model.rowCount())]
    assert all(map(dialog.tree.isExpanded, groups))
    return {
        group.data(): [model.index(row, 0, group).data() for row in range(model.rowCount(group))]
        for group in groups
    }


def test_bindings_are_grouped_by_menu(empty_window):
    open_keys_dialog(empty_window)
    dialog = open_keys_dialog(empty_window)  # which replaces the first
    groups = read_groups(dialog)
    assert list(groups)[:3] == ["Mouse", "File", "Edit"]
    assert "Export: Audio" in groups["File"]
    assert sum(map(len, groups.values())) == len(list_bindings(empty_window.context.actions))
    click_button(dialog.close_button)
    assert not dialog.isVisible()


def test_typing_filters_by_description_key_and_group(empty_window):
    dialog = open_keys_dialog(empty_window)
    mouse_rows = read_groups(dialog)["Mouse"]
    QTest.keyClicks(QApplication.focusWidget(), "GUIDED")
    assert read_groups(dialog) == {"Learn": ["Guided tour"]}
    empty_window.type_text(dialog.search_field, "f5")
    assert read_groups(dialog) == {"File": ["Go on analysing"]}
    empty_window.type_text(dialog.search_field, "mouse")
    assert read_groups(dialog)["Mouse"] == mouse_rows
    empty_window.type_text(dialog.search_field, "(.*")
    assert (read_groups(dialog), dialog.footer_label.text()) == ({}, "No command or key matches.")
    press_dialog_keys("Tab")
    assert dialog.tree.hasFocus()
    press_dialog_keys("Esc")
    assert not dialog.isVisible()
