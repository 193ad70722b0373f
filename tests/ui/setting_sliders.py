"""Drags the sliders of the Settings panel."""

from PySide6.QtCore import QPoint
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QStyle, QStyleOptionSlider

from tests.ui.driver import LEFT_BUTTON, NO_MODIFIER


def press_handle(driver, keyword):
    """Press the handle of a setting's slider, and return the slider."""
    slider, option = driver.workspace.settings_panel.controls.sliders[keyword], QStyleOptionSlider()
    slider.initStyleOption(option)
    handle = slider.style().subControlRect(
        QStyle.ComplexControl.CC_Slider, option, QStyle.SubControl.SC_SliderHandle, slider
    )
    QTest.mousePress(slider, LEFT_BUTTON, NO_MODIFIER, handle.center())
    return slider


def move_handle(driver, slider, fraction):
    QTest.mouseMove(slider, QPoint(round(fraction * slider.width()), slider.height() // 2))
    driver.wait_until_idle()
