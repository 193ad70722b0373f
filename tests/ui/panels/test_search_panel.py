import re
from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtTest import QTest

from cochannel_gui.settings import MAX_STALL_GENERATIONS
from cochannel_gui.ui.models import search_comparison
from cochannel_gui.ui.panels.panel_id import PanelId
from cochannel_gui.ui.services.tasks import TaskKey
from tests.ui.driver import LEFT_BUTTON
from tests.ui.menu_buttons import choose_from_menu_button
from tests.ui.setting_sliders import move_handle, press_handle


@pytest.mark.teach
def test_replay_pauses_steps_and_stops(example_window):
    driver, replay = example_window, example_window.context.search_replay
    panel, final_talkers = driver.workspace.search_panel, driver.talker_indices
    _run_button, step_button, stop_button = panel.buttons
    panel.rate_slider.setValue(1)
    driver.press_keys("G G", wait=False)
    driver.wait_until_idle()
    paused_number = replay.generation_number
    for number in range(paused_number + 1, paused_number + 4):
        driver.click_widget(step_button)
        assert panel.status_label.text().startswith(f"Generation {number}:")
        assert driver.talker_indices == replay.generations[number - 1].best_talker_indices.tolist()
    driver.click_widget(stop_button)
    assert len(driver.result.best_fitness) == paused_number + 3
    panel.rate_slider.setValue(30)
    driver.press_keys("G")
    assert driver.talker_indices == final_talkers


def test_flat_fitness_curve_has_short_tick_labels(example_window):
    panel = example_window.workspace.search_panel
    for curve in (panel.best_curve, panel.mean_curve, panel.optimum_curve, panel.latest_point):
        curve.setData([1, 2], [1.02143697279961, 1.021436972799612])
    panel.plot.grab()
    axis = panel.plot.plot_item.getAxis("left")
    spacing, values = axis.tickValues(*axis.range, 200)[0]
    assert 0 < max(map(len, axis.tickStrings(values, 1, spacing))) <= 6


def read_note(driver):
    """Return the plot's note, which is in the tooltip if its label elides it."""
    plot = driver.workspace.search_panel.plot
    return plot.canvas.toolTip() if "…" in plot.note_label.text() else plot.note_label.text()


def read_overlay(driver):
    """Return the best J in each generation of each overlaid search."""
    values = driver.workspace.search_panel.overlay_curves.getData()[1]
    curves = np.split(values, np.flatnonzero(np.isnan(values)) + 1)[:-1]
    return [tuple(curve[:-1]) for curve in curves]


def change_settings(driver, **values):
    driver.document.set_settings("Test", replace(driver.result.settings, **values))
    driver.wait_until_idle()


def choose_overlay(driver, name):
    choose_from_menu_button(driver, driver.workspace.search_panel.overlay_button, f"overlay_{name}")


def test_note_says_why_search_ended(example_window):
    driver = example_window
    assert read_note(driver) == f"Ended: no gain for {MAX_STALL_GENERATIONS} generations"
    driver.press_keys("Shift+G")
    assert read_note(driver) == ""
    driver.press_keys("Ctrl+G")
    assert read_note(driver).startswith("Stopped by you")
    change_settings(driver, early_stop=False)
    assert read_note(driver) == "Ended: generation limit"
    driver.press_keys("Ctrl+A K")
    assert read_note(driver) == "Ended: every stream is locked"


def test_plain_search_without_operators_loses_its_diversity(example_window):
    driver, replay = example_window, example_window.context.search_replay
    change_settings(
        driver, local_search=False, early_stop=False, population=4, crossover=0, mutation=0
    )
    gap = replay.optimum - driver.result.best_fitness[-1]
    assert read_note(driver).endswith(f"no diversity; {gap:.3f} below the optimum")


def test_wandering_search_stays_in_view_and_stops_at_displayed_generation(example_window):
    driver, replay = example_window, example_window.context.search_replay
    plot = driver.workspace.search_panel.plot
    change_settings(driver, local_search=False, early_stop=False, population=500, mutation=0.5)
    best_fitness = np.array(driver.result.best_fitness)
    bottom, top = plot.plot_item.viewRange()[1]
    assert bottom < min(driver.result.groupings[0].mean_fitness) < best_fitness.max() < top
    number = int(np.diff(best_fitness).argmin()) + 2
    assert best_fitness[number - 1] < best_fitness[number - 2]
    driver.show_panel(PanelId.POPULATION)
    panel = driver.workspace.population_panel
    panel.generation_slider.setFocus()
    driver.press_keys("Home" + " Right" * (number - 1), wait=False)
    driver.wait_until_idle()
    generations = replay.generations[:number]
    assert np.array_equal(panel.population_plot.image_item.image.T, generations[-1].population)
    assert panel.diversity_curve.getData()[1].tolist() == [g.diversity for g in generations]
    driver.press_keys("Ctrl+G")
    assert driver.talker_indices == generations[-1].best_talker_indices.tolist()
    driver.show_panel(PanelId.SEARCH)
    assert re.fullmatch(
        r"Stopped by you; [\d.]+ below (its own best|the optimum)", read_note(driver)
    )


def test_overlay_of_seeds_equals_searches_with_those_seeds(example_window):
    driver = example_window
    choose_overlay(driver, "seeds")
    curves = read_overlay(driver)
    assert len(curves) == 5 and "5 other seeds" in read_note(driver)
    driver.enter_setting("seed", 2)
    assert driver.result.groupings[0].best_fitness == curves[1]
    assert read_overlay(driver)[:3] == curves[2:]
    choose_overlay(driver, "none")
    assert read_overlay(driver) == [] and "seeds" not in read_note(driver)


def test_note_fits_in_plot_in_presentation_mode(example_window):
    driver, label = example_window, example_window.workspace.search_panel.plot.note_label
    choose_overlay(driver, "previous")
    driver.trigger_action("preset_published")
    note = read_note(driver)
    driver.press_keys("Alt+3 F11")
    assert read_note(driver) == note
    assert label.heightForWidth(label.width()) <= label.height()


def test_outdated_seeds_are_cancelled(example_window, gate_function):
    driver, gate = example_window, gate_function(search_comparison, "search_section")
    driver.context.actions["overlay_seeds"].trigger()
    driver.wait_until(lambda: driver.tasks.is_running(TaskKey.COMPARE_SEARCHES))
    driver.trigger_action("overlay_none")
    gate.set()
    driver.wait_until_thread_exits(TaskKey.COMPARE_SEARCHES)
    driver.wait_until_idle()
    assert read_overlay(driver) == []


def test_previous_run_precedes_whole_drag_and_survives_renaming(example_window):
    driver, initial_curve = example_window, example_window.result.groupings[0].best_fitness
    choose_overlay(driver, "previous")
    assert "No previous run" in read_note(driver)
    slider = press_handle(driver, "lam")
    for fraction in (0.5, 0.7):
        move_handle(driver, slider, fraction)
    QTest.mouseRelease(slider, LEFT_BUTTON)
    driver.enter_text(driver.workspace.talkers_panel.name_fields[0], "Ana")
    assert read_overlay(driver) == [initial_curve]
    assert read_note(driver).endswith("previous: λ 0.3; J not comparable")
    dragged_curve = driver.result.groupings[0].best_fitness
    driver.enter_setting("population", 10)
    assert read_overlay(driver) == [dragged_curve]
    assert read_note(driver).endswith("previous: Population 80")
    driver.trigger_action("example_penalty")
    assert read_overlay(driver) == []


@pytest.mark.parametrize(("key", "suffix"), [("X", ""), ("Del", "; J not comparable")])
def test_previous_run_is_comparable_unless_edit_changed_objective(example_window, key, suffix):
    choose_overlay(example_window, "previous")
    example_window.click_item(example_window.find_loud_stream())
    example_window.press_keys(key)
    assert read_note(example_window).endswith(f"previous: before the edit{suffix}")
