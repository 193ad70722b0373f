"""The random walk's inputs to the Batch tab."""

import soundfile
from PySide6.QtCore import QPoint
from PySide6.QtTest import QTest

from cochannel_gui.evaluation.mixtures import scale_to_snr
from cochannel_gui.io.audio.reader import read_recording
from cochannel_gui.io.examples import list_examples
from cochannel_gui.ui.panels.panel_id import PanelId
from tests.ui.driver import LEFT_BUTTON, NO_MODIFIER
from tests.ui.modal_dialogs import choose_item, click_button, interact_with_dialog

_MIXTURE_COUNT = 2


def _write_dataset(dataset_directory, system_directory):
    """Write a set of examples, and a system's outputs that each leak a tenth of the other."""
    for example in list_examples()[:_MIXTURE_COUNT]:
        first, second = scale_to_snr(
            *(read_recording(path).analysis_samples for path in example.source_paths), 0
        )
        for directory, samples in {
            dataset_directory / "mix": first + second,
            dataset_directory / "s1": first,
            dataset_directory / "s2": second,
            system_directory / "s1": second + 0.1 * first,
            system_directory / "s2": first + 0.1 * second,
        }.items():
            directory.mkdir(parents=True, exist_ok=True)
            soundfile.write(directory / f"{example.name}.wav", samples, 16000, "FLOAT")


class BatchWalker:
    """Evaluates a small set beside another system, and uses the controls of the results."""

    def __init__(self, driver, rng, directory):
        self._driver, self._rng = driver, rng
        self._dataset_directory, self._system_directory = directory / "set", directory / "leaky"
        self._output_directory = directory / "evaluation"
        _write_dataset(self._dataset_directory, self._system_directory)

    def start_evaluation(self):
        """It goes on during the next steps. The dialog still has any earlier system."""
        driver = self._driver

        def interact(dialog):
            driver.type_text(dialog.input_field.line_edit, str(self._dataset_directory))
            driver.type_text(dialog.output_field.line_edit, str(self._output_directory))
            for row in list(dialog.systems_field.rows):
                click_button(row.remove_button)
            driver.dialog_responses.append(self._system_directory)
            click_button(dialog.systems_field.add_button)
            click_button(dialog.accept_button)

        interact_with_dialog(driver, driver.context.actions["evaluate_set"].trigger, interact)

    def _show_panel(self):
        self._driver.workspace.show_panel(PanelId.BATCH)
        panel = self._driver.window.batch_panel
        self._driver.wait_until(panel.isVisible)
        return panel

    def send_comparison_input(self):
        """Sort by a column, choose a run or a measure, or load an earlier table."""
        panel, rng = self._show_panel(), self._rng
        bar, header = panel.comparison_bar, panel.table.horizontalHeader()
        control = rng.choice([header, bar.run_box, bar.measure_box, bar.browse_button])
        fraction = rng.random()
        if not (control.isVisible() and control.isEnabled()):
            return
        if control is header:
            point = QPoint(int(fraction * header.width()), header.height() // 2)
            QTest.mouseClick(header.viewport(), LEFT_BUTTON, NO_MODIFIER, point)
        elif control is bar.browse_button:
            self._driver.dialog_responses.append(self._output_directory / "per_mixture.csv")
            click_button(control)
        else:
            choose_item(control, control.itemText(int(fraction * control.count())))

    def open_row(self):
        """Open a mixture, and assert that the system's outputs become result A."""
        driver, name = self._driver, self._system_directory.name
        driver.wait_until_idle()
        panel = self._show_panel()
        choose_item(panel.comparison_bar.run_box, name)
        panel.table.selectRow(self._rng.randrange(_MIXTURE_COUNT))
        panel.table.setFocus()
        driver.press_keys("Return")
        assert driver.document.reference_result.system_name == name
        assert panel.isVisible()
