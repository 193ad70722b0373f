"""Two users with one interface: one has only a mouse, and the other only a keyboard.

Neither calls `setFocus` or triggers an action. Only the system's file dialogs are scripted.
"""

from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QMenu, QStyle, QStyleOptionSlider, QToolButton

from tests.ui.driver import LEFT_BUTTON, NO_MODIFIER
from tests.ui.modal_dialogs import choose_item, click_button, interact_with_dialog
from tests.ui.timeline.helpers import drag_on_widget

MAX_KEY_PRESS_COUNT = 100


def _list_menu_path(action):
    """Return the actions that lead from the menu bar to `action`, which is last."""
    menu = next(owner for owner in action.associatedObjects() if isinstance(owner, QMenu))
    path = [menu.menuAction(), action]
    while isinstance(menu := menu.parent(), QMenu):
        path.insert(0, menu.menuAction())
    return path


class _User:
    def __init__(self, driver):
        self.driver = driver

    def run_action(self, name, *dialog_responses, wait=True):
        action = self.driver.context.actions[name]
        assert action.isEnabled(), f"action {name} is disabled"
        self.driver.dialog_responses += dialog_responses
        self.driver.window.activateWindow()  # as a window manager does after a dialog
        self.driver.wait_until(self.driver.window.isActiveWindow)
        self._invoke_action(action)
        if wait:
            self.driver.wait_until_idle()

    def run_dialog(self, action_name, interact):
        interact_with_dialog(self.driver, lambda: self.run_action(action_name), interact)


class MouseUser(_User):
    def _invoke_action(self, action):
        buttons = [owner for owner in action.associatedObjects() if isinstance(owner, QToolButton)]
        if button := next((b for b in buttons if not b.visibleRegion().isEmpty()), None):
            QTest.mouseClick(button, LEFT_BUTTON)
            return
        menu = self.driver.window.menuBar()
        for entry in _list_menu_path(action):
            self.driver.wait_until(menu.isVisible)
            QTest.mouseClick(menu, LEFT_BUTTON, NO_MODIFIER, menu.actionGeometry(entry).center())
            menu = entry.menu()

    def press_button(self, button):
        assert not button.visibleRegion().isEmpty()
        click_button(button)

    def enter_directory(self, field, path):
        self.driver.dialog_responses.append(path)
        self.press_button(field.browse_button)

    def choose_item(self, box, text):
        choose_item(box, text)
        self.driver.wait_until_idle()

    def move_slider_to_end(self, slider):
        option = QStyleOptionSlider()
        slider.initStyleOption(option)
        handle = slider.style().subControlRect(
            QStyle.ComplexControl.CC_Slider, option, QStyle.SubControl.SC_SliderHandle, slider
        )
        drag_on_widget(slider, handle.center(), QPoint(slider.width(), handle.center().y()))
        self.driver.wait_until_idle()

    def select_item(self, item):
        self.driver.click_item(item)

    def select_time(self, start_seconds, end_seconds):
        self.driver.select_time(start_seconds, end_seconds)


class KeyboardUser(_User):
    def _press_key(self, key):
        widget = (
            QApplication.activePopupWidget() or QApplication.focusWidget() or self.driver.window
        )
        QTest.keySequence(widget, QKeySequence(key))

    def _press_until(self, key, condition):
        for _ in range(MAX_KEY_PRESS_COUNT):
            if condition():
                return
            self._press_key(key)
        raise AssertionError(f"{MAX_KEY_PRESS_COUNT} presses of {key} did not reach the target")

    def _invoke_action(self, action):
        if action.shortcuts():
            self._press_key(action.shortcut())
            return
        menu_action, *entries = _list_menu_path(action)
        self._press_key(QKeySequence.mnemonic(menu_action.text()))
        for entry in entries:
            menu = menu_action.menu()
            self.driver.wait_until(menu.isVisible)
            self._press_until("Down", lambda: menu.activeAction() is entry)  # noqa: B023
            self._press_key("Return")
            menu_action = entry

    def _focus_widget(self, widget):
        window = widget.window()
        window.activateWindow()
        self.driver.wait_until(window.isActiveWindow)
        if self.driver.timeline.hasFocus():
            self._press_key("F6")  # on the timeline, Tab plays
        for _ in range(MAX_KEY_PRESS_COUNT):
            if widget.hasFocus():
                return
            self._press_key("F6" if self.driver.timeline.hasFocus() else "Tab")
        raise AssertionError(f"Tab does not reach {widget.accessibleName()}")

    def press_button(self, button):
        self._focus_widget(button)
        self._press_key("Space")

    def enter_directory(self, field, path):
        self._focus_widget(field.line_edit)
        self._press_key("Ctrl+A")
        QTest.keyClicks(QApplication.focusWidget(), str(path))

    def choose_item(self, box, text):
        self._focus_widget(box)
        self._press_until("Down", lambda: box.currentText().startswith(text))
        self.driver.wait_until_idle()

    def move_slider_to_end(self, slider):
        self._focus_widget(slider)
        self._press_key("End")
        self.driver.wait_until_idle()

    def select_item(self, item):
        self._press_until("]", lambda: self.driver.selection.items == (item,))
        self.driver.wait_until_idle()

    def select_time(self, start_seconds, end_seconds):
        self.run_action("type_time")
        for seconds, key in ((start_seconds, Qt.Key.Key_Tab), (end_seconds, Qt.Key.Key_Return)):
            QTest.keyClicks(QApplication.focusWidget(), str(seconds))
            QTest.keyClick(QApplication.focusWidget(), key)
        self.driver.wait_until_idle()
