import numpy as np
import pytest
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtTest import QTest

from cochannel_gui.auditory.correlogram import (
    compute_correlogram,
    compute_cross_channel_correlation,
    compute_summary_correlogram,
)
from cochannel_gui.ui.panels.panel_id import PanelId


def open_panel(driver, layout):
    driver.window.resize(1366, 700)
    driver.trigger_action(f"layout_{layout}")
    driver.show_panel(PanelId.AUDITORY)
    return driver.workspace.auditory_panel


def list_visible_plots(panel):
    return [plot for plot in panel.plot_buttons if plot.isVisible()]


@pytest.mark.parametrize("layout", ["listen", "inspect", "teach"])
def test_marginal_plots_follow_cursor_and_share_axes_of_correlogram(example_window, layout):
    panel = open_panel(example_window, layout)
    example_window.click_timeline(example_window.get_time_point(1.2))
    plot, frame = panel.correlogram_plot, example_window.selection.cursor_frame
    correlogram = compute_correlogram(example_window.result.recording.analysis_samples, frame)
    assert np.allclose(plot.summary_curve.getData()[1], compute_summary_correlogram(correlogram))
    correlation = compute_cross_channel_correlation(correlogram)
    is_on_axis = correlation > 0.7
    assert is_on_axis.sum() > 100
    assert np.allclose(plot.correlation_curve.getData()[0][is_on_axis], correlation[is_on_axis])
    image_box = plot.plot_item.getViewBox()
    for point in (QPointF(1, 1), QPointF(14, 120)):
        pixel = image_box.mapViewToScene(point)
        assert plot.summary_box.mapViewToScene(point).x() == pytest.approx(pixel.x(), abs=1)
        assert plot.correlation_box.mapViewToScene(point).y() == pytest.approx(pixel.y(), abs=1)
    assert image_box.width() > 150 and image_box.height() > 55
    assert panel.parentWidget().rect().contains(panel.geometry())


def test_small_panel_shows_chosen_plot_and_large_one_shows_all(example_window):
    panel = open_panel(example_window, "inspect")
    assert list_visible_plots(panel) == [panel.correlogram_plot]
    for plot, button in panel.plot_buttons.items():
        QTest.mouseClick(button, Qt.MouseButton.LeftButton, pos=QPoint(8, button.height() // 2))
        assert list_visible_plots(panel) == [plot]
    example_window.trigger_action("layer_plain")
    example_window.click_timeline(example_window.get_item_point(example_window.find_loud_stream()))
    assert list_visible_plots(panel) == [panel.filter_plot]
    open_panel(example_window, "listen")
    assert len(list_visible_plots(panel)) == 3
    assert not any(button.isVisible() for button in panel.plot_buttons.values())
