"""Renders the manual's images and the example cards' pictures: python docs/render_images.py"""

import os
import sys
import tempfile
from pathlib import Path

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
sys.path.insert(0, str(Path(__file__).resolve().parent.parent))

from cochannel_gui.utils.thread_limits import limit_library_threads

limit_library_threads()  # as in the app, since the number of threads changes the last digits of J

import numpy as np
import pytest
from PIL import Image, ImageColor, ImageQt
from PySide6.QtWidgets import QApplication

from cochannel_gui.core.unit_maps import map_values_to_units
from cochannel_gui.io.examples import list_examples
from cochannel_gui.palette import NEUTRAL_COLOR
from cochannel_gui.ui.timeline.color_table import FULL_LEVEL
from cochannel_gui.ui.timeline.layers import list_stream_colors
from tests.ui.driver import Driver

IMAGE_DIRECTORY = Path(__file__).parent / "images"
CARD_SIZE = 600, 240
FRAME_MILLISECONDS, LAST_FRAME_MILLISECONDS = 650, 2200


def render_card(driver, example):
    """Save the streams' colors with their levels as opacity, which suits both themes."""
    driver.trigger_action(f"example_{example.name}")
    (section,) = driver.result.sections
    colors = [NEUTRAL_COLOR, *list_stream_colors(driver.result, 0, driver.timeline.render_options)]
    indices = map_values_to_units(section.stream_units, np.arange(1, len(colors)), 0)
    opacity = np.interp(section.levels, (FULL_LEVEL - 100, FULL_LEVEL - 10), (0, 255))
    pixels = np.dstack([np.array(list(map(ImageColor.getrgb, colors)))[indices], opacity])
    image = Image.fromarray(pixels.astype(np.uint8).transpose(1, 0, 2)[::-1])
    image.resize(CARD_SIZE, Image.Resampling.BILINEAR).quantize().save(example.picture_path)


def grab_window(driver):
    """Return the window's picture once it is idle."""
    driver.wait_until_idle()
    return ImageQt.fromqpixmap(driver.window.grab()).convert("RGB")


def render_search_animation(driver):
    """Save one frame for each generation of the search."""
    replay, frames = driver.context.search_replay, []
    for number in range(1, len(replay.generations) + 1):
        replay.seek_generation(number)
        frames.append(grab_window(driver))
    # All frames are quantized as one image, so that they share a palette and do not flicker.
    sheet = Image.fromarray(np.vstack(frames)).quantize(method=Image.Quantize.MAXCOVERAGE, kmeans=1)
    width, height = frames[0].size
    first, *others = (
        sheet.crop((0, top, width, top + height)) for top in range(0, sheet.height, height)
    )
    durations = [FRAME_MILLISECONDS] * len(others) + [LAST_FRAME_MILLISECONDS]
    first.save(IMAGE_DIRECTORY / "search.gif", append_images=others, duration=durations, loop=0)


def render_images(driver):
    """Drive the window through each state that is shown."""
    for example in list_examples():
        render_card(driver, example)
    driver.window.resize(1440, 860)
    driver.trigger_action("example_same-sex")
    driver.click_item(driver.find_loud_stream(2))
    grab_window(driver).save(IMAGE_DIRECTORY / "window.png", optimize=True)
    driver.window.resize(1280, 760)
    driver.press_keys("Esc Home Alt+3")
    render_search_animation(driver)
    driver.press_keys("Ctrl+D F2")
    driver.workspace.tour_panel.show_step(9)
    grab_window(driver).save(IMAGE_DIRECTORY / "tour.png", optimize=True)


if __name__ == "__main__":
    application = QApplication([])
    with tempfile.TemporaryDirectory() as directory, pytest.MonkeyPatch.context() as monkeypatch:
        window_driver = Driver(Path(directory), monkeypatch)
        render_images(window_driver)
        window_driver.close_window()
