"""Drives the menus of tool buttons, which run an event loop of their own."""

from PySide6.QtCore import QTimer
from PySide6.QtTest import QTest

from tests.ui.driver import LEFT_BUTTON, NO_MODIFIER


def choose_from_menu_button(driver, button, action_name):
    """Click `button`, and then the registered action `action_name` in its menu."""
    menu, action = button.menu(), driver.context.actions[action_name]
    assert action in menu.actions() and action.isEnabled()

    def click_entry():
        if menu.isVisible():
            timer.stop()
            QTest.mouseClick(menu, LEFT_BUTTON, NO_MODIFIER, menu.actionGeometry(action).center())

    timer = QTimer(interval=0)
    timer.timeout.connect(click_entry)
    timer.start()
    driver.click_widget(button)
