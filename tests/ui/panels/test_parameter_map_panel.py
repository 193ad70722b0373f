import threading
from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtTest import QTest

from cochannel_gui.evaluation.ground_truth import GroundTruth
from cochannel_gui.ui.models import parameter_map
from cochannel_gui.ui.models.parameter_map import B_VALUES, LAMBDA_VALUES
from cochannel_gui.ui.panels.panel_id import PanelId
from cochannel_gui.ui.services.tasks import TaskKey
from tests.ui.driver import LEFT_BUTTON, NO_MODIFIER

pytestmark = pytest.mark.teach
CELL_COUNT = len(LAMBDA_VALUES) * len(B_VALUES)


@pytest.fixture
def searched_settings(monkeypatch):
    """The settings of each search that the map has started."""
    settings, search_section = [], parameter_map.search_section

    def record_search(result, *arguments):
        settings.append(result.settings)
        return search_section(result, *arguments)

    monkeypatch.setattr(parameter_map, "search_section", record_search)
    return settings


def open_map(driver, *, wait=True):
    driver.workspace.show_panel(PanelId.SWEEP)
    if wait:
        driver.wait_until_idle()
    return driver.workspace.sweep_panel.map_panel


def click_cell(driver, cell):
    heat_map = driver.workspace.sweep_panel.map_panel.heat_map
    QTest.mouseClick(heat_map, LEFT_BUTTON, NO_MODIFIER, heat_map.get_cell_center(cell))
    driver.wait_until_idle()


def find_extreme_cells(values):
    return [np.unravel_index(index, values.shape) for index in (values.argmin(), values.argmax())]


def test_clicked_cell_gives_its_score_at_each_stage(penalty_sensitive_window, searched_settings):
    driver, undo_stack = penalty_sensitive_window, penalty_sensitive_window.document.undo_stack
    panel = open_map(driver)
    for stage, measure in (("refined", "SI-SDRi"), ("unvoiced", "SNR")):
        driver.trigger_action(f"stage_{stage}")
        assert measure in panel.title_label.text() and np.ptp(panel.values) > 1
        for cell in find_extreme_cells(panel.values):
            step_count = undo_stack.count()
            click_cell(driver, cell)
            settings, score = driver.result.settings, driver.scores.actual.mean()
            assert (settings.lam, settings.b) == (LAMBDA_VALUES[cell[0]], B_VALUES[cell[1]])
            assert undo_stack.count() == step_count + 1
            assert score == pytest.approx(panel.values[cell])
            assert f"{score:.1f} dB" in panel.readout_label.text()
            assert tuple(np.ravel(panel.heat_map.marker.getData())) == cell
    assert len(searched_settings) == CELL_COUNT  # neither λ, b nor the stage repeats a search


def test_each_distinct_grouping_is_scored_once(penalty_sensitive_window, monkeypatch):
    scored_groupings, compute_products = [], GroundTruth.compute_products

    def record_scoring(self, separation, index, stage):
        scored_groupings.append(separation.groupings[index].talker_indices.tobytes())
        return compute_products(self, separation, index, stage)

    monkeypatch.setattr(GroundTruth, "compute_products", record_scoring)
    talker_indices = open_map(penalty_sensitive_window).model.talker_indices
    assert sorted(scored_groupings) == sorted({t.tobytes() for t in talker_indices.values()})


def test_without_sources_map_counts_changed_streams(penalty_sensitive_window):
    driver, initial_talkers = penalty_sensitive_window, penalty_sensitive_window.talker_indices
    driver.document.set_result(replace(driver.result, sources=None))
    panel = open_map(driver)
    assert "streams that would change talker" in panel.title_label.text()
    changed_count, (_, cell) = panel.values.max(), find_extreme_cells(panel.values)
    click_cell(driver, cell)
    assert np.not_equal(driver.talker_indices, initial_talkers).sum() == changed_count > 0
    assert panel.values[cell] == 0


def test_pointer_reads_and_keyboard_applies_cell(example_window):
    driver = example_window
    driver.show_panel(PanelId.SWEEP)
    panel = driver.workspace.sweep_panel.map_panel
    driver.press_keys("Right Up")
    assert panel.readout_label.text().startswith("λ 0.4, b 50: ")
    assert not driver.document.is_modified and driver.selection.cursor_seconds == 0
    driver.press_keys("Return")
    assert (driver.result.settings.lam, driver.result.settings.b) == (0.4, 50)
    QTest.mouseMove(panel.heat_map, panel.heat_map.get_cell_center((10, 0)))
    assert panel.readout_label.text().startswith(f"λ 1, b 0: {panel.values[10, 0]:.1f} dB")


def test_click_finishes_stopped_search_and_leaves_reference_unchanged(example_window):
    driver, complete_fitness = example_window, example_window.result.best_fitness
    driver.press_keys("Shift+G Ctrl+G")
    open_map(driver)
    click_cell(driver, (LAMBDA_VALUES.index(0.3), B_VALUES.index(20)))
    assert driver.result.best_fitness == complete_fitness
    driver.press_keys("A B")
    result = driver.result
    click_cell(driver, (0, 0))
    assert driver.result is result


def test_map_fills_progressively_restarts_and_pauses(example_window, monkeypatch):
    driver, permits, search_section = (
        example_window,
        threading.Semaphore(3),
        parameter_map.search_section,
    )

    def search_when_permitted(result, index, check_cancelled):
        while not permits.acquire(timeout=0.01):
            check_cancelled()
        return search_section(result, index, check_cancelled)

    def wait_for_cells(count):
        driver.wait_until(lambda: np.isfinite(panel.values).sum() == count)

    monkeypatch.setattr(parameter_map, "search_section", search_when_permitted)
    panel = open_map(driver, wait=False)
    wait_for_cells(3)
    driver.enter_setting("a", -0.5, wait=False)
    wait_for_cells(0)
    driver.workspace.show_panel(PanelId.SEARCH)
    driver.wait_until_thread_exits(TaskKey.MAP)
    permits.release(2)
    open_map(driver, wait=False)
    wait_for_cells(2)
    driver.tasks.cancel(TaskKey.MAP)  # as the status bar's button does
    driver.enter_setting("lam", 0.6)
    wait_for_cells(2)
    driver.workspace.show_panel(PanelId.SEARCH)
    driver.wait_until_thread_exits(TaskKey.MAP)
    permits.release(CELL_COUNT - 2)
    assert np.isfinite(open_map(driver).values).all()
