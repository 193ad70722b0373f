from dataclasses import replace
from xml.etree import ElementTree

import numpy as np
import pytest
from PySide6.QtGui import QFontMetrics, QImage

from cochannel_gui.ui.models.lane_state import Lane
from cochannel_gui.ui.timeline.figure import Figure, compute_figure_geometry, write_figure
from cochannel_gui.utils.cancellation import never_cancel
from tests.io.text_helpers import TALKER_NAMES
from tests.ui.timeline.helpers import grab_lane, image_to_array


def create_named_figure(driver, names):
    scene = driver.timeline.scene
    return Figure(
        replace(scene, separation=replace(scene.separation, talker_names=names)), 180, 110
    )


@pytest.mark.parametrize("keys", ["U Up Shift+Up", "E Shift+C Ctrl+] Ctrl+D"])
def test_figure_matches_screen(example_window, tmp_path, keys):
    driver = example_window
    driver.press_keys(keys)
    figure = Figure(driver.timeline.scene, 180, 110)
    write_figure(figure, tmp_path / "a.png", never_cancel)
    image = QImage(tmp_path / "a.png")
    assert image.width() == pytest.approx(180 / 25.4 * 300, abs=1)
    assert image.dotsPerMeterX() == pytest.approx(300 / 0.0254, abs=1)
    expected = grab_lane(driver, Lane.COCHLEAGRAM)
    rect = compute_figure_geometry(figure).lane_rects[Lane.COCHLEAGRAM]
    image = image.copy(*(round(value * 300 / 96) for value in rect.getRect()))
    actual = image_to_array(image.scaled(expected.shape[1], len(expected)))
    assert np.corrcoef(actual.ravel(), expected.ravel())[0, 1] > 0.85


def test_svg_holds_axis_titles_and_literal_names(example_window, tmp_path):
    figure = create_named_figure(example_window, (TALKER_NAMES[0], "_<b>&"))
    write_figure(figure, tmp_path / "a.svg", never_cancel)
    texts = {
        element.text for element in ElementTree.parse(tmp_path / "a.svg").iterfind(".//{*}text")
    }
    assert texts >= {"Time (s)", "Frequency (Hz)", "Pitch (Hz)", "0 dB", TALKER_NAMES[0], "_<b>&"}


@pytest.mark.parametrize("suffix", ["png", "pdf"])
def test_characters_without_font_are_reported(example_window, tmp_path, monkeypatch, suffix):
    path = tmp_path / f"a.{suffix}"
    assert (
        write_figure(create_named_figure(example_window, ("Al", "Zoë")), path, never_cancel) == ""
    )
    monkeypatch.setattr(QFontMetrics, "inFontUcs4", lambda _, code: code != ord("明"))
    note = write_figure(create_named_figure(example_window, ("李明", "Zoë")), path, never_cancel)
    assert "No installed font has “明”" in note
