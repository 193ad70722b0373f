import numpy as np
import pytest

from cochannel_gui.ui.panels.panel_id import PanelId
from tests.ui.modal_dialogs import choose_item

pytestmark = pytest.mark.inspect


def test_sweep_counts_streams_that_each_value_regroups(penalty_sensitive_window):
    driver = penalty_sensitive_window
    driver.show_panel(PanelId.SWEEP)
    panel = driver.workspace.sweep_panel.setting_panel
    choose_item(driver.workspace.sweep_panel.view_box, "Sweep of λ")
    driver.wait_until_idle()
    values, changed_counts = panel.points.getData()
    initial_talkers = driver.talker_indices
    assert changed_counts[values == driver.result.settings.lam] == 0
    driver.enter_setting("lam", 1)
    assert changed_counts[-1] == np.not_equal(driver.talker_indices, initial_talkers).sum() > 0
    driver.enter_setting("b", 30)
    assert len(panel.points.getData()[0]) == 0
    driver.click_widget(panel.start_button)
    assert np.array_equal(panel.points.getData()[0], values)
