import pytest

from cochannel_gui.io.project.reader import load_project
from cochannel_gui.settings import Settings
from cochannel_gui.ui.controllers import project_controller
from cochannel_gui.ui.dialogs.questions import Button
from tests.ui.touring import apply_variant, go_to_step, read_facts

pytestmark = pytest.mark.teach

PENALTY_STEP = "The overlap penalty"


def capture_state(driver):
    view_state = {key: value for key, value in vars(driver.view).items() if key != "changed"}
    return {
        "example": driver.document.example,
        "settings": driver.result.settings,
        "grouping": (driver.talker_indices, driver.result.groupings[0].best_fitness),
        "compared_result": driver.document.compared_result,
        "selection": (driver.selection.items, driver.selection.time_range_or_cursor),
        "view": view_state,
        "lanes": driver.context.lanes.visible_lanes,
        "panels": {key for key, dock in driver.workspace.docks.items() if dock.is_in_front},
        "facts": read_facts(driver),
    }


def test_step_has_same_state_in_any_order(empty_window):
    driver, states = empty_window, []
    driver.press_keys("F2")
    panel = driver.workspace.tour_panel
    for _ in panel.steps:
        states.append(capture_state(driver))
        driver.press_keys("PgDown")
    for step, state in list(zip(panel.steps, states, strict=True))[::-1]:
        assert capture_state(driver) == state, step.title
        for title in step.variants:
            apply_variant(driver, title)
        driver.select_time(0.5, 1)
        driver.press_keys("V PgUp")
    for index in (12, 4, 9):
        go_to_step(driver, panel.steps[index].title)
        assert capture_state(driver) == states[index]
    assert driver.questions == []


def test_stopped_search_is_temporary(empty_window):
    driver = empty_window
    go_to_step(driver, "The genetic search")
    fitness = driver.result.groupings[0].best_fitness
    driver.workspace.population_panel.generation_slider.setFocus()
    driver.press_keys("Home")
    driver.trigger_action("stop_search")
    assert len(driver.result.groupings[0].best_fitness) == 1
    driver.press_keys("PgDown")
    assert driver.result.groupings[0].best_fitness == fitness
    assert not driver.document.is_modified


def test_changed_settings_raise_no_question(empty_window):
    driver = empty_window
    go_to_step(driver, PENALTY_STEP)
    driver.enter_setting("b", 70)
    assert driver.result.settings.b == 70 and not driver.window.isWindowModified()
    go_to_step(driver, "Complementary masks")
    assert driver.document.example.name == "fricatives"
    driver.click_widget(driver.workspace.tour_panel.exit_button)
    assert driver.result.settings == Settings()
    assert driver.window.close() and driver.questions == []


def test_own_recording_stays_and_regains_its_settings(empty_window, mixture_path):
    driver = empty_window
    driver.open_file(mixture_path)
    driver.enter_setting("lam", 0.7)
    result = driver.result
    go_to_step(driver, PENALTY_STEP)
    apply_variant(driver, "b = 60")
    assert driver.result.recording is result.recording
    driver.click_widget(driver.workspace.tour_panel.exit_button)
    assert driver.result is result and driver.document.is_modified
    driver.press_keys("Ctrl+Z")
    assert driver.result.settings == Settings() and driver.questions == []


def test_edited_example_stays_until_user_discards_it(empty_window):
    driver = empty_window
    go_to_step(driver, "Scatter within and between groups")
    panel = driver.workspace.tour_panel
    driver.trigger_action("move")
    driver.press_keys("PgDown")
    assert driver.document.example.name == "easy" and driver.questions == []
    driver.dialog_responses.append(Button.Cancel)
    driver.click_widget(panel.example_button)
    assert driver.result.sections[0].is_locked.any() and len(driver.questions) == 1
    driver.dialog_responses.append(Button.Discard)
    driver.click_widget(panel.example_button)
    assert driver.document.example == panel.step.example and not panel.example_button.isVisible()
    assert driver.result.settings == panel.step.settings


def test_saved_example_stays_and_is_saved_with_its_own_settings(example_window, project_path):
    driver = example_window
    go_to_step(driver, PENALTY_STEP)
    driver.click_item(driver.find_loud_stream())
    driver.trigger_action("lock")
    driver.trigger_action("save")
    driver.press_keys("PgDown")
    assert driver.document.project_path == project_path
    saved_result = load_project(project_path)
    assert saved_result.settings == Settings() and saved_result.sections[0].is_locked.any()


def test_example_that_user_opens_stays_until_next_step(empty_window):
    driver = empty_window
    go_to_step(driver, PENALTY_STEP)
    driver.trigger_action("example_crossing")
    panel = driver.workspace.tour_panel
    assert driver.document.example.name == "crossing" and panel.example_button.isVisible()
    assert driver.result.settings == panel.step.settings
    driver.press_keys("PgUp")
    assert driver.document.example == panel.step.example


def test_step_does_not_cancel_opening_of_own_recording(example_window, mixture_path, gate_function):
    driver = example_window
    go_to_step(driver, "Scatter within and between groups")
    gate = gate_function(project_controller, "_read_request")
    driver.open_file(mixture_path, wait=False)
    driver.press_keys("PgDown", wait=False)
    gate.set()
    driver.wait_until_idle()
    assert driver.document.audio_source.path == mixture_path
    assert driver.result.settings == driver.workspace.tour_panel.step.settings


def test_last_of_rapid_steps_decides_example(example_window, gate_function):
    driver = example_window
    go_to_step(driver, "Scatter within and between groups")
    state, gate = capture_state(driver), gate_function(project_controller, "_read_request")
    driver.press_keys("PgDown PgUp", wait=False)
    gate.set()
    driver.wait_until_idle()
    assert capture_state(driver) == state


def test_cell_of_map_is_temporary(empty_window):
    driver = empty_window
    go_to_step(driver, "A map of λ and b")
    state, score = capture_state(driver), driver.scores.actual.mean()
    heat_map = driver.workspace.sweep_panel.map_panel.heat_map
    heat_map.setFocus()
    driver.press_keys("Right Right Right Right Return")
    assert driver.result.settings.lam > 0.7 and driver.scores.actual.mean() < score - 3
    assert not driver.document.is_modified
    driver.press_keys("PgDown PgUp")
    assert capture_state(driver) == state
