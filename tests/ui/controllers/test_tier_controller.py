from cochannel_gui.core.annotations import Tier
from cochannel_gui.palette import TALKER_COLORS
from cochannel_gui.ui.models.lane_state import Lane
from tests.ui.annotating import get_labels, show_tiers, submit_tier_dialog, type_label
from tests.ui.modal_dialogs import run_modal_dialog
from tests.ui.timeline.helpers import find_color, grab_lane


def test_tier_is_created_filled_renamed_and_tied(example_window):
    driver = example_window
    submit_tier_dialog(driver, "new_tier", "words")
    submit_tier_dialog(driver, "new_tier", "tones", "Talker 2", "Points")
    assert driver.result.tiers == (Tier("words"), Tier("tones", (), True, talker_index=1))
    driver.selection.set_cursor(1)
    driver.press_keys("Ctrl+B")
    type_label(driver, "H*", "Return Home")
    assert find_color(grab_lane(driver, Lane.ANNOTATIONS), TALKER_COLORS[1]).any()
    submit_tier_dialog(driver, "edit_tier", "<b>&ToBI", "Talker 1")
    assert get_labels(driver) == {"words": [], "<b>&ToBI": [(1, 1, "H*")]}
    assert find_color(grab_lane(driver, Lane.ANNOTATIONS), TALKER_COLORS[0]).any()
    assert driver.document.undo_stack.count() == 4


def test_empty_or_used_name_is_refused(example_window):
    show_tiers(example_window, Tier("words"))

    def interact(dialog):
        assert dialog.name_field.text() == "words 2"
        for name, is_valid in ((" ", False), ("words", False), ("phones", True)):
            example_window.type_text(dialog.name_field, name)
            assert dialog.accept_button.isEnabled() == is_valid

    run_modal_dialog(example_window, "new_tier", interact)
    assert example_window.result.tiers == (Tier("words"),)


def test_active_tier_is_moved_and_deleted(example_window):
    driver = example_window
    show_tiers(driver, *map(Tier, "abc"))
    driver.press_keys("Z Z Z Shift+Z")
    for action_name, expected_names in (
        ("tier_up", "bac"),
        ("tier_down", "abc"),
        ("tier_down", "acb"),
        ("delete_tier", "ac"),
        ("delete_tier", "a"),
        ("undo", "ac"),
    ):
        driver.trigger_action(action_name)
        assert "".join(get_labels(driver)) == expected_names


def test_tied_tier_is_renamed_with_its_talker(example_window):
    driver = example_window
    driver.trigger_action("turn_tier_2")
    driver.enter_text(driver.workspace.talkers_panel.name_fields[1], "Ana")
    assert list(get_labels(driver)) == ["Ana text"]
    driver.press_keys("Ctrl+Z")
    assert list(get_labels(driver)) == ["Talker 2 text"]
