import numpy as np
import pytest

from cochannel_gui.edits.item_statistics import find_same_talker_overlaps
from cochannel_gui.ui.panels.panel_id import PanelId

pytestmark = pytest.mark.teach


def test_lambda_one_disables_penalty_and_lowers_score(penalty_sensitive_window):
    driver = penalty_sensitive_window
    driver.show_panel(PanelId.OBJECTIVE)
    initial_score = driver.scores.actual.mean()
    initial_overlap_count = find_same_talker_overlaps(driver.result, 0).sum()
    driver.enter_setting("lam", 1)
    text = driver.workspace.objective_panel.formulas_label.text()
    overlap_count = find_same_talker_overlaps(driver.result, 0).sum()
    assert "(1 − λ)·c·P = <b>0.000</b>" in text
    assert f"m = <b>{overlap_count}</b>" in text
    assert overlap_count > initial_overlap_count + 20
    assert driver.scores.actual.mean() < initial_score - 3
    assert driver.context.table_model.rows["overlap_frame_count"].sum() == 2 * overlap_count


def test_penalty_curve_midpoint_equals_b(example_window):
    example_window.show_panel(PanelId.OBJECTIVE)
    example_window.enter_setting("b", 45)
    frame_counts, penalties = example_window.workspace.objective_panel.penalty_curve.getData()
    assert np.interp(0.5, penalties, frame_counts) == pytest.approx(45, abs=0.5)
