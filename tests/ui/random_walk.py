"""A seeded random sequence of inputs to the window. `python -m benchmarks.walk` runs a long one."""

import random

import numpy as np
import soundfile
from PySide6.QtCore import QPoint
from PySide6.QtWidgets import QApplication

from cochannel_gui.pipeline.waveforms import iter_talker_blocks
from cochannel_gui.settings import Stage
from cochannel_gui.ui.dialogs.questions import Button
from cochannel_gui.ui.panels.panel_id import PanelId
from cochannel_gui.ui.panels.result_table import ResultTable
from cochannel_gui.ui.services.tasks import TaskKey
from tests.ui.annotating import submit_tier_dialog
from tests.ui.laboratory.laboratory_driver import LaboratoryDriver
from tests.ui.walk_batch import BatchWalker
from tests.ui.walk_checks import WalkChecker

_KEYS = """
N N ] ] [ X X X K S Del W U C E I M T V 0 1 2 L H Shift+H Space Esc G Shift+G Ctrl+G A B B Shift+A
D Ctrl+Up Ctrl+Down Ctrl+Z Ctrl+Z Ctrl+Shift+Z Up Down Left Right Home End F Ctrl+E Ctrl+A , .
Shift+Right Shift+I F6 R Alt+1 Alt+2 Alt+3 P Shift+C Shift+Up Shift+Down Alt+Up Alt+Down Shift+F
Ctrl+Shift+Up Alt+Shift+Down Ctrl+] Ctrl+[ 3 4 < > F8 F9 Shift+L
5 6 7 8 Ctrl+5 Ctrl+6 Q Alt+6 Alt+8 } J Shift+J O Shift+N Shift+E B
Ctrl+Return Ctrl+B Return Return Esc Shift+B Ctrl+Shift+B Alt+Left Alt+Right Z Shift+Z
F2 PgDown PgDown PgDown PgUp F3
"""
_LABORATORY_KEYS = "1 2 3 4 R Space , . F8 F9 Left Right Tab"
_KEYLESS_ACTIONS = """
preset_default preset_published overlay_previous overlay_seeds
turn_tier_1 turn_tier_2 tier_up tier_down delete_tier delete_label
"""
_SETTING_VALUES = {
    "lam": (0, 0.5, 1),
    "a": (-100, -0.1),
    "b": (0, 30),
    "seed": (0, 9),
    "population": (2, 80),
}
_CHECK_INTERVAL_STEPS = 50
# Within each cycle: an evaluation starts, one of its rows opens, and the project opens again.
_CYCLE_STEPS, _EVALUATION_STEP, _ROW_STEP, _PROJECT_STEP = 1000, 200, 350, 400


def _write_system_outputs(result, directory):
    """Return choices of files: distorted copies of the talkers, and some that must be refused."""
    sample_rate = result.recording.sample_rate
    talkers = np.hstack(list(iter_talker_blocks(result, Stage.REFINED)))
    swap_start = talkers.shape[1] * 2 // 3
    talkers[:, swap_start:] = talkers[::-1, swap_start:]
    samples_by_name = {
        "first.wav": -0.5 * talkers[0, :-3],
        "second.flac": 0.3 * talkers[1],
        "both.wav": talkers[::-1].T,
        "reversed.wav": talkers[0, ::-1],
        "short.wav": talkers[0, :swap_start],
    }
    for name, samples in samples_by_name.items():
        soundfile.write(directory / name, samples, sample_rate)
    first, second, both, reversed_path, short = (directory / name for name in samples_by_name)
    return [[first, second], [second, first], [both], [first, reversed_path], [first, short]]


class _Walker:
    """Each `_send_*` method is one step."""

    def __init__(self, driver, seed, directory):
        self._driver, self._rng = driver, random.Random(seed)
        self.checker = WalkChecker(driver)
        self.batch = BatchWalker(driver, self._rng, directory)
        self._output_choices = _write_system_outputs(driver.result, directory)
        self._weights_by_step = {
            self._send_key: 71,
            self._send_drag: 16,
            self._send_keyless_action: 2,
            self._send_setting: 3,
            self._send_panel_choice: 2.5,
            self._send_system_outputs: 2,
            self._send_tier_dialog: 0.5,
            self._send_laboratory_input: 1,
            self.batch.send_comparison_input: 2,
        }

    def send_random_input(self):
        steps = self._weights_by_step
        self._rng.choices(list(steps), list(steps.values()))[0]()
        QApplication.processEvents()
        self.checker.assert_no_unexpected_error()

    def _send_key(self):
        driver, key = self._driver, self._rng.choice(_KEYS.split())
        # There it would open another document, which only `run_random_walk` may do.
        if key.endswith("Return") and isinstance(driver.window.focusWidget(), ResultTable):
            driver.timeline.setFocus()
        driver.press_keys(key, wait=False)
        if popup := QApplication.activePopupWidget():  # a combo box's list blocks every shortcut
            popup.close()

    def _send_drag(self):
        size, rng = self._driver.timeline.size(), self._rng
        start = QPoint(rng.randrange(size.width()), rng.randrange(size.height()))
        self._driver.drag_mouse(start, start + QPoint(rng.choice([0, 0, -40, 90]), 0), wait=False)

    def _send_keyless_action(self):
        self._driver.context.actions[self._rng.choice(_KEYLESS_ACTIONS.split())].trigger()

    def _send_setting(self):
        keyword = self._rng.choice(list(_SETTING_VALUES))
        self._driver.enter_setting(keyword, self._rng.choice(_SETTING_VALUES[keyword]))

    def _send_panel_choice(self):
        self._driver.workspace.show_panel(self._rng.choice(list(PanelId)))

    def _send_system_outputs(self):
        """Half of the loads end during later steps, and then decline to replace a kept result."""
        driver = self._driver
        driver.dialog_responses.append(self._rng.choice(self._output_choices))
        driver.context.actions["import_outputs"].trigger()
        if self._rng.random() < 0.5:
            driver.dialog_responses.append(Button.Yes)
            driver.wait_until(lambda: not driver.tasks.is_running(TaskKey.IMPORT_OUTPUTS))
        driver.dialog_responses.clear()

    def _send_tier_dialog(self):
        driver, action_name = self._driver, self._rng.choice(["new_tier", "edit_tier"])
        tier_name = f"tier {self._rng.random()}"
        driver.wait_until_idle()
        if driver.context.actions[action_name].isEnabled():
            submit_tier_dialog(driver, action_name, tier_name)

    def _send_laboratory_input(self):
        """The laboratory stays open in half of the cases, and may go on playing."""
        laboratory, rng = LaboratoryDriver(self._driver), self._rng
        self.checker.watch_notices(laboratory.context.notices)
        laboratory.press_keys(" ".join(rng.choices(_LABORATORY_KEYS.split(), k=4)))
        laboratory.drag_slider(rng.choice(list(laboratory.window.page.sliders)), rng.random())
        if rng.random() < 0.5:
            laboratory.press_keys("Esc")
        self._driver.window.activateWindow()
        self._driver.wait_until(self._driver.window.isActiveWindow)


def run_random_walk(driver, step_count, seed, directory):
    """Send `step_count` inputs, then assert that undoing them all restores the initial result.

    That is also asserted before another document opens. The walk writes its files in `directory`.
    """
    # The tour would replace an example that is not saved.
    driver.trigger_action("save", project_path := directory / "walk.cochannel")
    walker, initial_result = _Walker(driver, seed, directory), driver.result
    for step in range(1, step_count + 1):
        walker.send_random_input()
        if step % _CHECK_INTERVAL_STEPS == 0:
            walker.checker.assert_caches_consistent()
        if (cycle_step := step % _CYCLE_STEPS) == _EVALUATION_STEP:
            walker.batch.start_evaluation()
        elif cycle_step in (_ROW_STEP, _PROJECT_STEP):
            walker.checker.assert_undo_restores(initial_result)
            if cycle_step == _ROW_STEP:
                walker.batch.open_row()
            else:
                driver.open_file(project_path)
            initial_result = driver.result
    walker.checker.assert_undo_restores(initial_result)
