"""Moves through the guided tour, and reads its panel."""

import re

import numpy as np
from PySide6.QtGui import QTextDocumentFragment

from cochannel_gui.ui.panels.panel_id import PanelId
from tests.ui.modal_dialogs import choose_item

NUMBER_PATTERN = r"[−-]?\d+(?:,\d{3})*(?:\.\d+)?"


def go_to_step(driver, title):
    """Start the tour if necessary, and choose the step with `title` from its list."""
    if not driver.document.is_open or driver.workspace.lesson != PanelId.TOUR:
        driver.press_keys("F2")
    panel = driver.workspace.tour_panel
    number = [step.title for step in panel.steps].index(title) + 1
    choose_item(panel.step_box, f"{number}. ")
    driver.wait_until_idle()
    assert panel.step.title == title


def apply_variant(driver, title):
    button = driver.workspace.tour_panel.variant_buttons.buttons[title]
    driver.click_widget(button)
    assert button.isChecked()


def capture_button(driver, audio):
    """Click the step's button for `audio`, and return the samples that it plays."""
    driver.audio_backend.output_blocks, driver.audio_backend.speed_factor = [], 100
    driver.click_widget(driver.workspace.tour_panel.play_buttons[audio])
    driver.wait_until_playback_ends()
    return driver.audio_backend.output_samples


def read_text(label):
    return QTextDocumentFragment.fromHtml(label.text()).toPlainText()


def read_facts(driver):
    return read_text(driver.workspace.tour_panel.facts_label)


def parse_number(text):
    return float(text.replace("−", "-").replace(",", ""))


def read_numbers(text):
    """Return the numbers in `text`, except those that are part of a name such as S12."""
    return list(map(parse_number, re.findall(rf"(?<![\w.]){NUMBER_PATTERN}", text)))


def read_overlap(driver):
    """Return m, as the Objective panel shows it."""
    text = read_text(driver.workspace.objective_panel.formulas_label)
    return int(re.search(r"m = (\d+)", text)[1])


def find_true_talkers(driver):
    model = driver.context.score_model
    return model.ground_truth.find_stream_talkers(driver.result.sections[0], model.is_swapped)


def find_wrong_streams(driver):
    """Return the indices of the streams that are not with their true talker."""
    return np.flatnonzero(find_true_talkers(driver) != driver.talker_indices).tolist()


def list_talker_pitches(driver):
    """Return the mean pitches of each true talker's streams, the higher voice first."""
    pitches = np.array([stream.pitch.mean() for stream in driver.result.sections[0].streams])
    groups = (pitches[find_true_talkers(driver) == talker] for talker in (0, 1))
    return sorted(groups, key=np.median, reverse=True)
