import numpy as np
import pytest

pytestmark = pytest.mark.inspect


def test_rows_mark_streams_that_differ_from_reference(penalty_sensitive_window):
    driver = penalty_sensitive_window
    initial_talkers, initial_settings = driver.talker_indices, driver.result.settings
    driver.press_keys("A")
    for keyword, value in (("lam", 1), ("a", -0.001), ("b", 0)):
        driver.enter_setting(keyword, value)
    rows = driver.context.table_model.rows
    changed_indices = np.flatnonzero(np.not_equal(driver.talker_indices, initial_talkers)).tolist()
    assert sorted(rows["index"][rows["is_changed"]]) == changed_indices != []
    for keyword in ("lam", "a", "b"):
        driver.enter_setting(keyword, getattr(initial_settings, keyword))
    assert driver.talker_indices == initial_talkers
