"""Input events for tiers, labels and transcription."""

from PySide6.QtCore import QPoint
from PySide6.QtTest import QTest

from cochannel_gui.core.annotations import Annotation, Tier
from tests.ui.modal_dialogs import choose_item, click_button, run_modal_dialog


def build_tier(name, *labels, **fields):
    """Build a tier from (start, end, text) tuples."""
    return Tier(name, tuple(map(Annotation._make, labels)), **fields)


def show_tiers(driver, *tiers):
    """Set the document's tiers, as an import does."""
    driver.document.set_tiers("Import labels", tiers)
    driver.wait_until_idle()


def get_labels(driver):
    """Return the list of (start, end, text) of each tier, by name."""
    return {tier.name: list(tier.annotations) for tier in driver.result.tiers}


def get_editor(driver):
    return driver.window.controllers.annotations.input.editor


def get_tier_point(driver, tier_index, seconds):
    """Return the timeline's pixel at `seconds` in the row of a visible tier."""
    geometry = driver.timeline.timeline_geometry
    y = geometry.tier_rects[tier_index].center().y()
    return QPoint(round(geometry.seconds_to_x(seconds)), round(y))


def type_label(driver, text, keys="Return", *, wait=True):
    """Type the ASCII `text` into the open label editor, then press `keys`."""
    assert driver.window.focusWidget() is get_editor(driver)
    QTest.keyClicks(get_editor(driver), text)
    driver.press_keys(keys, wait=wait)


def transcribe_turns(driver, *texts):
    """Type one of `texts` for each turn from the cursor on, and leave the transcription."""
    driver.press_keys("Ctrl+Return")
    for text in texts:
        type_label(driver, text)
    driver.press_keys("Esc")


def submit_tier_dialog(driver, action_name, name, talker_name=None, kind=None):
    """Fill in the dialog of "new_tier" or "edit_tier". `kind` is "Intervals" or "Points"."""

    def interact(dialog):
        driver.type_text(dialog.name_field, name)
        for box, text in ((dialog.talker_box, talker_name), (dialog.kind_box, kind)):
            if text:
                choose_item(box, text)
        click_button(dialog.accept_button)

    run_modal_dialog(driver, action_name, interact)
