import numpy as np
import pytest
from PySide6.QtGui import QImage

from cochannel_gui.ui.models.lane_state import Lane
from tests.ui.modal_dialogs import (
    choose_item,
    click_button,
    export_figure,
    press_dialog_keys,
    run_modal_dialog,
)
from tests.ui.timeline.helpers import image_to_array


def test_preview_and_file_follow_lanes_size_and_grayscale(example_window, tmp_path):
    driver = example_window

    def grab_preview(dialog):
        driver.wait_until_idle()
        return image_to_array(dialog.preview.pixmap().toImage())

    def configure(dialog):
        assert dialog.figure.scene.lanes == driver.timeline.timeline_geometry.lane_rects.keys()
        initial_pixels = grab_preview(dialog)
        assert np.ptp(initial_pixels, axis=-1).max() > 100
        click_button(dialog.lane_boxes[Lane.PITCH])
        assert np.mean(grab_preview(dialog) != initial_pixels) > 0.1
        choose_item(dialog.scheme_box, "Greyscale")
        for field in (dialog.width_field, dialog.height_field):
            driver.enter_text(field, "127", wait=False)
        pixels = grab_preview(dialog)
        assert pixels.shape[0] == pixels.shape[1]

    export_figure(driver, tmp_path / "a.png", configure)
    pixels = image_to_array(QImage(tmp_path / "a.png"))
    assert pixels.shape == (1500, 1500, 3)
    assert not np.ptp(pixels, axis=-1).any()


def test_figure_without_lanes_or_height_is_refused(example_window):
    def interact(dialog):
        example_window.enter_text(dialog.height_field, "30")
        assert "more height" in dialog.message_label.text()
        for box in dialog.lane_boxes.values():
            if box.isChecked():
                box.setFocus()
                press_dialog_keys("Space")
        assert "at least one lane" in dialog.message_label.text()
        assert not dialog.accept_button.isEnabled()

    run_modal_dialog(example_window, "export_figure", interact)


@pytest.mark.parametrize(("suffix", "signature"), [("pdf", b"%PDF"), ("svg", b"<?xml")])
def test_figure_is_exported_as_vectors(example_window, tmp_path, suffix, signature):
    export_figure(example_window, tmp_path / f"a.{suffix}")
    assert (tmp_path / f"a.{suffix}").read_bytes().startswith(signature)
