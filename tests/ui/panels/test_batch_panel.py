from dataclasses import replace
from pathlib import Path

import pytest
import soundfile
from PySide6.QtCore import Qt
from PySide6.QtGui import QDesktopServices
from PySide6.QtTest import QTest

from cochannel_gui.settings import PRESET_SETTINGS, Preset, Settings, Stage
from cochannel_gui.ui.docking.arrangements import LayoutName
from cochannel_gui.ui.services import preferences
from tests.batch.helpers import read_csv, write_silence
from tests.ui.driver import LEFT_BUTTON, NO_MODIFIER
from tests.ui.modal_dialogs import (
    choose_item,
    click_button,
    press_dialog_keys,
    run_batch,
    run_modal_dialog,
)


@pytest.fixture(autouse=True)
def opened_paths(monkeypatch):
    """The paths that were passed to the desktop, which opens none of them."""
    paths = []

    def record_url(url):
        paths.append(Path(url.toLocalFile()))
        return True

    monkeypatch.setattr(QDesktopServices, "openUrl", record_url)
    return paths


def open_row(driver, row_index):
    table = driver.window.batch_panel.table
    point = table.visualRect(table.model().index(row_index, 0)).center()
    for send_click in (QTest.mouseClick, QTest.mouseDClick):
        send_click(table.viewport(), LEFT_BUTTON, NO_MODIFIER, point)
    driver.wait_until_idle()


def read_columns(table):
    """Return the texts of each visible column, its mean first, by its heading."""
    model, columns = table.model(), {}
    for index in range(model.columnCount()):
        heading, mean = model.headerData(index, Qt.Orientation.Horizontal).split("\n")
        if not table.isColumnHidden(index):
            cells = [model.index(row, index).data() for row in range(model.rowCount())]
            columns[heading] = [mean.removeprefix("mean "), *cells]
    return columns


def parse_scores(texts):
    return [float(text.replace("−", "-")) for text in texts]


def evaluate_with_system(driver, dataset_directory, output_directory, example_sources):
    """The system, named "<b>x", leaks a tenth of the other talker."""
    directory = output_directory.parent / "leaky"
    for name in ("easy", "same-sex"):
        (directory / name).mkdir(parents=True)
        first, second = example_sources[name]
        soundfile.write(directory / name / "talker1.wav", 0.9 * second + 0.1 * first, 16000)
        soundfile.write(directory / name / "talker2.wav", 0.9 * first + 0.1 * second, 16000)

    def interact(dialog):
        driver.type_text(dialog.input_field.line_edit, str(dataset_directory))
        driver.type_text(dialog.output_field.line_edit, str(output_directory))
        for _ in range(2):
            driver.dialog_responses.append(directory)
            click_button(dialog.systems_field.add_button)
        assert "“leaky” twice" in dialog.message_label.text()
        assert not dialog.accept_button.isEnabled()
        press_dialog_keys("Tab Tab Tab Space Tab")  # removes the second row
        (row,) = dialog.systems_field.rows
        assert row.name_field.hasFocus()
        driver.type_text(row.name_field, "<b>x")
        click_button(dialog.accept_button)

    run_modal_dialog(driver, "evaluate_set", interact)


def test_comparison_with_system_equals_report(
    empty_window, dataset_directory, tmp_path, example_sources
):
    evaluate_with_system(empty_window, dataset_directory, tmp_path / "out", example_sources)
    panel, rows = empty_window.window.batch_panel, read_csv(tmp_path / "out" / "per_mixture.csv")
    bar, html = panel.comparison_bar, (tmp_path / "out" / "report.html").read_text("utf-8")
    for title, key, own_key in (
        ("SI-SDRi", "si_sdri", "refined_si_sdri"),
        ("SNR", "snr", "refined"),
    ):
        choose_item(bar.measure_box, title)
        columns = read_columns(panel.table)
        assert list(columns) == ["Name", "Pair", "This run", "<b>x", "Difference", "Notes"]
        expected = [float(r[f"<b>x_{key}"]) - float(r[f"{own_key}/ESS/Proposed"]) for r in rows]
        actual = parse_scores(columns["Difference"])
        assert actual == pytest.approx([sum(expected) / 2, *expected], abs=0.006)
        text = bar.difference_label.text()
        assert text.startswith(f"<b>x − this run: {columns['Difference'][0]} dB")
        assert f"({text.split('interval ')[1].removesuffix(', 2 mixtures')}" in html
    choose_item(bar.run_box, "No other run")
    mean, *scores = parse_scores(read_columns(panel.table)["STOI"])
    assert mean == pytest.approx(sum(scores) / 2, abs=0.001) and mean > 0.7
    assert not bar.difference_label.isVisible()


def test_comparison_with_earlier_evaluation_pairs_mixtures_by_content(
    empty_window, dataset_directory, tmp_path
):
    driver, table_path = empty_window, tmp_path / "first" / "per_mixture.csv"
    run_batch(driver, "evaluate_set", dataset_directory, table_path.parent)
    panel, bar = driver.window.batch_panel, driver.window.batch_panel.comparison_bar
    for directory in map(dataset_directory.joinpath, ("mix", "s1", "s2")):
        (directory / "same-sex.flac").replace(directory / "easy.flac")
    run_batch(driver, "evaluate_set", dataset_directory, tmp_path / "second")
    choose_item(bar.run_box, "Run 1 (first)")
    assert parse_scores(read_columns(panel.table)["Difference"]) == [0, 0]
    table_path.write_text(table_path.read_text().replace(",", ";").replace(".", ","))
    driver.dialog_responses.append(table_path)
    driver.click_widget(bar.browse_button)
    assert bar.run_box.currentText() == "first"
    assert parse_scores(read_columns(panel.table)["Difference"]) == [0, 0]
    driver.dialog_responses.append(table_path.with_name("tables.csv"))
    driver.click_widget(bar.browse_button)
    assert "must be a per_mixture.csv" in driver.notice_text


@pytest.mark.parametrize("layout_name", list(LayoutName))
def test_opening_row_keeps_tab_scroll_position_sort_and_selection(
    empty_window, tmp_path, layout_name
):
    driver = empty_window
    preferences.set_layout_name(layout_name)
    for number in range(60):
        write_silence(tmp_path / "in" / f"{number:02}.wav", 0.1 + number / 1000)
    run_batch(driver, "separate_folder", tmp_path / "in", tmp_path / "out")
    table = driver.window.batch_panel.table
    table.sortByColumn(1, Qt.SortOrder.DescendingOrder)
    table.verticalScrollBar().setValue(20)
    for row_index in (40, 39):  # the page becomes a dock at the first
        scroll_position = table.verticalScrollBar().value()
        open_row(driver, row_index)
        assert driver.result.recording.name == f"{59 - row_index}.wav"
        (index,) = table.selectionModel().selectedRows()
        assert (index.row(), index.data()) == (row_index, str(59 - row_index))
        assert table.viewport().visibleRegion().contains(table.visualRect(index).center())
    assert table.verticalScrollBar().value() == scroll_position
    assert read_columns(table)["Duration (s)"][0] == "0.13"
    table.sortByColumn(0, Qt.SortOrder.AscendingOrder)
    assert [index.data() for index in table.selectionModel().selectedRows()] == ["20"]


@pytest.mark.inspect
def test_batch_results_sort_and_open_on_double_click(empty_window, dataset_directory, tmp_path):
    driver = empty_window
    run_batch(driver, "evaluate_set", dataset_directory, tmp_path / "out")
    panel = driver.window.batch_panel
    table, model = panel.table, panel.table.model()
    table.sortByColumn(2, Qt.SortOrder.AscendingOrder)
    lowest_name, lowest_score = model.index(0, 0).data(), float(model.index(0, 2).data())
    assert lowest_score < float(model.index(1, 2).data())
    open_row(driver, 0)
    assert driver.result.recording.name == f"{lowest_name}.flac"
    assert driver.workspace.inspector_panel.isVisible()
    assert driver.scores.actual.mean() == pytest.approx(lowest_score, abs=0.02)
    run_batch(driver, "separate_folder", dataset_directory, tmp_path / "out")
    assert "2 done, 0 failed" in panel.status_label.text()
    assert table.isVisible() and driver.timeline.isVisible()


def test_second_evaluation_archives_first_report(
    example_window, dataset_directory, tmp_path, opened_paths
):
    (dataset_directory / "mix" / "easy.flac").unlink()
    run_batch(example_window, "evaluate_set", dataset_directory, tmp_path / "out")
    report = (tmp_path / "out" / "report.html").read_bytes()
    example_window.enter_setting("seed", 1)
    run_batch(example_window, "evaluate_set", dataset_directory, tmp_path / "out")
    assert (tmp_path / "out" / "earlier-1" / "report.html").read_bytes() == report
    assert "earlier-1" in example_window.notice_text
    example_window.click_widget(example_window.window.batch_panel.report_button)
    assert opened_paths == [tmp_path / "out" / "report.html"]


def test_mouse_alone_separates_directory_and_opens_outputs(
    example_window, dataset_directory, opened_paths
):
    driver, input_directory = example_window, dataset_directory / "mix"
    (input_directory / "easy.flac").write_text("invalid")
    driver.press_keys("V")
    driver.enter_setting("seed", 7)

    def interact(dialog):
        assert not dialog.accept_button.isEnabled()
        driver.dialog_responses.append(input_directory)
        click_button(dialog.input_field.browse_button)
        choose_item(dialog.controls["talkers"], "Two")
        click_button(dialog.accept_button)

    run_modal_dialog(driver, "separate_folder", interact)
    panel, output_directory = driver.window.batch_panel, dataset_directory / "mix-separated"
    assert "1 done, 1 failed" in panel.status_label.text()
    driver.click_widget(panel.report_button)
    driver.click_widget(panel.directory_button)
    assert opened_paths == [output_directory / "results.csv", output_directory]
    row = read_csv(opened_paths[0])[1]
    assert (row["stage"], row["seed"], row["talkers"]) == ("refined", "7", "two")
    assert driver.view.stage != "refined" and driver.result.settings.talkers == "auto"
    opened_paths[0].unlink()
    driver.click_widget(panel.report_button)
    assert "results.csv: it no longer exists" in driver.notice_text


def test_keyboard_alone_sets_stage_and_settings(empty_window, mixture_path, tmp_path, opened_paths):
    driver, output_directory = empty_window, tmp_path / "out"

    def interact(dialog):
        assert dialog.input_field.line_edit.hasFocus()
        driver.type_text(dialog.input_field.line_edit, str(tmp_path / "missing"))
        assert "does not exist" in dialog.message_label.text()
        driver.type_text(dialog.input_field.line_edit, str(mixture_path.parent))
        press_dialog_keys("Tab Tab")
        QTest.keyClicks(dialog.focusWidget(), str(output_directory))
        press_dialog_keys("Tab Tab Tab Home Tab Tab Tab 7")
        assert "λ must be from 0 to 1" in dialog.message_label.text()
        assert not dialog.accept_button.isEnabled()
        press_dialog_keys("Return")
        assert dialog.isVisible()
        press_dialog_keys("Ctrl+A 1 Shift+Tab Return")

    run_modal_dialog(driver, "separate_folder", interact)
    driver.window.activateWindow()
    driver.window.batch_panel.setFocus()
    driver.press_keys("Tab Tab Space")
    (row,) = read_csv(opened_paths[0])
    assert (row["stage"], row["lambda"]) == ("voiced", "1.0")


def test_preset_sets_stage_and_fields_which_stay_editable(example_window, tmp_path):
    driver = example_window
    driver.enter_setting("seed", 7)
    driver.trigger_action("preset_published")
    published = ("Published", Stage.UNVOICED, replace(PRESET_SETTINGS[Preset.PUBLISHED], seed=7))

    def read_entries(dialog):
        return dialog.preset_box.currentText().split(":")[0], *dialog.build_request()[2:4]

    def interact(dialog):
        driver.type_text(dialog.input_field.line_edit, str(tmp_path))
        assert read_entries(dialog) == published
        choose_item(dialog.preset_box, "Default")
        assert read_entries(dialog) == ("Default", Stage.REFINED, Settings(seed=7))
        driver.type_text(dialog.controls["b"], "30")
        press_dialog_keys("Tab")
        assert read_entries(dialog) == ("", Stage.REFINED, Settings(seed=7, b=30))
        choose_item(dialog.preset_box, "Published")
        assert read_entries(dialog) == published
        choose_item(dialog.stage_box, "Voiced")
        assert read_entries(dialog) == ("", Stage.VOICED, published[2])
        click_button(dialog.cancel_button)

    run_modal_dialog(driver, "separate_folder", interact)


def test_failed_batch_offers_no_report_and_dialog_keeps_entries(empty_window, tmp_path):
    (tmp_path / "empty").mkdir()
    run_batch(empty_window, "separate_folder", tmp_path / "empty", tmp_path / "out")
    assert "must contain audio files" in empty_window.notice_text
    assert not empty_window.window.batch_panel.report_button.isEnabled()

    def cancel_dialog(dialog):
        assert dialog.build_request()[:2] == (tmp_path / "empty", tmp_path / "out")
        click_button(dialog.cancel_button)

    run_modal_dialog(empty_window, "separate_folder", cancel_dialog)


def test_opening_compared_row_loads_outputs_as_result_a(
    empty_window, dataset_directory, tmp_path, example_sources
):
    driver = empty_window
    evaluate_with_system(driver, dataset_directory, tmp_path / "out", example_sources)
    panel = driver.window.batch_panel
    open_row(driver, 1)
    assert driver.document.displayed_result.system_name == "<b>x"
    expected = parse_scores(read_columns(panel.table)["<b>x"])[2]
    assert driver.scores.actual.mean() == pytest.approx(expected, abs=0.02)
    choose_item(panel.comparison_bar.run_box, "No other run")
    open_row(driver, 0)
    assert driver.result.recording.name == "easy.flac"
    assert driver.document.reference_result is None
