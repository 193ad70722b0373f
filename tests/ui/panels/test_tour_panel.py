import re

import numpy as np
import pytest
import soundfile
from PySide6.QtCore import QPoint, QRect, Qt
from PySide6.QtTest import QTest

from cochannel_gui.auditory.filterbank import CENTER_FREQUENCIES
from cochannel_gui.edits.items import Item
from cochannel_gui.evaluation.metrics import compute_si_sdr
from cochannel_gui.palette import TALKER_COLORS
from cochannel_gui.pipeline import analysis
from cochannel_gui.pipeline.masks import compute_section_masks
from cochannel_gui.settings import Preset, Settings, Stage
from cochannel_gui.ui.dialogs.keys_dialog import list_bindings
from cochannel_gui.ui.models.lane_state import TALKER_LANES
from cochannel_gui.ui.panels.panel_id import PanelId
from cochannel_gui.ui.panels.tour_steps import TourAudio
from cochannel_gui.ui.timeline.layers import LAYER_SPECS
from tests.separation_helpers import get_stream
from tests.ui.touring import (
    apply_variant,
    capture_button,
    go_to_step,
    read_facts,
    read_numbers,
    read_text,
)

pytestmark = pytest.mark.teach


def grab_beside_tour(driver):
    workspace = driver.workspace
    rect = QRect(0, 0, workspace.timeline_area.width(), workspace.height())
    return workspace.grab(rect).toImage()


@pytest.mark.parametrize("opens_file", [False, True])
def test_each_step_has_distinct_image_audio_and_suggestion(empty_window, mixture_path, opens_file):
    driver = empty_window
    if opens_file:
        driver.open_file(mixture_path)
    driver.press_keys("F2")
    panel, images = driver.workspace.tour_panel, []
    driver.audio_backend.speed_factor = 100
    for step in panel.steps:
        assert step.suggestion in panel.text_label.text()
        assert driver.result.settings == step.settings
        assert driver.document.example == (None if opens_file else step.example)
        assert panel.example_button.isVisible() == opens_file
        assert read_facts(driver) and "…" not in read_facts(driver)
        if opens_file:
            assert panel.score_label.text() == "No score without the clean sources"
        else:
            assert f"<b>{driver.scores.actual.mean():.1f} dB" in panel.score_label.text()
        images.append(grab_beside_tour(driver))
        # The two steps on the search differ only in their text and their buttons.
        assert images.count(images[-1]) == 1 or step.title == "Stalling and wandering"
        for audio in step.audio:
            assert abs(capture_button(driver, audio)).max() > 1e-3
        driver.click_widget(panel.next_button if step != panel.steps[-1] else panel.exit_button)
    assert (panel.isVisible(), driver.notice_text, driver.questions) == (False, "", [])
    assert driver.result.settings == Settings()
    assert not driver.document.is_modified and not driver.document.undo_stack.canUndo()


def test_clicked_channel_is_plotted_and_played(example_window):
    driver = example_window
    go_to_step(driver, "The cochleagram")
    driver.click_timeline(QPoint(300, round(driver.timeline.timeline_geometry.channel_to_y(60))))
    title = driver.workspace.auditory_panel.filter_plot.caption_label.text()
    assert f"Channel 61, at {CENTER_FREQUENCIES[60]:.0f} Hz" in title
    driver.click_widget(driver.workspace.tour_panel.play_buttons[TourAudio.CHANNEL])
    driver.wait_until_playback_ends()
    samples = driver.audio_backend.output_samples
    peak_hertz = abs(np.fft.rfft(samples)).argmax() * 16000 / len(samples)
    assert peak_hertz == pytest.approx(CENTER_FREQUENCIES[60], rel=0.1)


def test_correlogram_marks_pitch_period_at_cursor(example_window):
    go_to_step(example_window, "Periodicity and pitch")
    stream = get_stream(example_window.result, example_window.selection.items[0])
    period_milliseconds = 1000 / stream.pitch[example_window.selection.cursor_frame - stream.start]
    lines = example_window.workspace.auditory_panel.correlogram_plot.period_lines[0]
    assert abs(lines.getData()[0] - period_milliseconds).min() < 1e-3
    assert f"a period of {period_milliseconds:.1f} ms" in read_facts(example_window)


def test_each_scale_draws_different_edges(example_window):
    go_to_step(example_window, "Onsets and offsets")
    images = [example_window.grab_timeline()]
    example_window.workspace.tour_panel.scale_box.setFocus()
    for _ in range(3):
        example_window.press_keys("Down")
        images.append(example_window.grab_timeline())
        assert images[-1] != images[-2]


def test_generation_slider_displays_and_plays_earlier_generation(example_window):
    driver, replay = example_window, example_window.context.search_replay
    go_to_step(driver, "The genetic search")
    final_samples, panel = driver.capture_playback("1"), driver.workspace.population_panel
    panel.generation_slider.setFocus()
    QTest.keyClick(panel.generation_slider, Qt.Key.Key_Home)
    driver.wait_until_idle()
    plotted_population = panel.population_plot.image_item.image.T > 0
    assert np.array_equal(plotted_population, replay.generations[0].population)
    assert compute_si_sdr(final_samples, driver.capture_playback("1")) < 20
    plotted_optimum = driver.workspace.search_panel.optimum_curve.getData()[1][0]
    assert plotted_optimum == replay.optimum >= replay.generations[-1].fitness[0] - 1e-9


def test_step_shows_whole_section_after_zoom(example_window):
    driver, timeline = example_window, example_window.timeline
    full_duration = timeline.duration_seconds
    driver.press_keys("Ctrl+1 F2")
    assert timeline.duration_seconds == pytest.approx(full_duration, abs=0.02)


def test_page_keys_step_from_any_focus_and_only_in_tour(example_window):
    driver, actions = example_window, example_window.context.actions
    assert not actions["next_tour_step"].isEnabled()
    go_to_step(driver, "The overlap penalty")
    panel, controls = driver.workspace.tour_panel, driver.workspace.settings_panel.controls
    index = panel.step_index
    for widget in (driver.timeline, panel.step_box, controls.sliders["b"], controls.fields["lam"]):
        widget.setFocus()
        driver.press_keys("PgUp")
        assert panel.step_index == index - 1
        driver.press_keys("PgDown")
        assert (panel.step_index, driver.result.settings) == (index, panel.step.settings)
    go_to_step(driver, panel.steps[-1].title)
    driver.get_setting_control("b").setFocus()
    driver.press_keys("PgDown")
    assert (panel.step, driver.result.settings) == (panel.steps[-1], panel.step.settings)
    driver.click_widget(panel.exit_button)
    driver.press_keys("PgUp")
    assert driver.workspace.lesson is None and panel.step == panel.steps[-1]
    descriptions = {binding.inputs: binding.description for binding in list_bindings(actions)}
    assert "tour" in descriptions["PgUp"] and "tour" in descriptions["PgDown"]


def test_page_keys_step_from_floating_panel(example_window):
    driver = example_window
    driver.press_keys("F2")
    driver.click_widget(driver.workspace.docks[PanelId.TOUR].title_bar.float_button)
    driver.workspace.focus_panel(PanelId.TOUR)
    driver.wait_until(driver.workspace.docks[PanelId.TOUR].isActiveWindow)
    driver.press_keys("PgDown")
    assert driver.workspace.tour_panel.step_index == 1


def list_visible_headings(driver):
    table = driver.workspace.item_table
    return [
        table.model().headerData(index, Qt.Orientation.Horizontal).split()[0]
        for index in range(table.model().columnCount())
        if not table.isColumnHidden(index)
    ]


def test_steps_before_grouping_reveal_no_talker(example_window):
    driver, workspace = example_window, example_window.workspace
    driver.press_keys("F2")
    while (step := workspace.tour_panel.step).title != "Scatter within and between groups":
        assert not LAYER_SPECS[driver.view.layer].shows_grouping
        assert driver.context.lanes.visible_lanes.isdisjoint(TALKER_LANES)
        assert list_visible_headings(driver) == ["Item", "Start", "End", "Pitch", "Energy"]
        if PanelId.INSPECTOR in step.panels:
            text = read_text(workspace.inspector_panel.label)
            assert "no talker yet" in text and "Talker" not in text
        if PanelId.AUDITORY in step.panels:
            panel = workspace.auditory_panel
            curves = (*panel.gfcc_curves, *panel.correlogram_plot.period_lines)
            colors = {curve.opts["pen"].color().name().upper() for curve in curves}
            assert colors.isdisjoint(TALKER_COLORS)
        driver.press_keys("PgDown")
    assert "Talker" in read_text(workspace.inspector_panel.label)
    driver.press_keys("PgUp")
    driver.click_widget(workspace.tour_panel.exit_button)
    assert "Talker" in list_visible_headings(driver)


def test_numbers_follow_result(example_window):
    driver = example_window
    go_to_step(driver, "The overlap penalty")
    numbers = read_numbers(read_facts(driver))
    apply_variant(driver, "λ = 1")
    overlap, _, separability, fitness = read_numbers(read_facts(driver))
    formulas = read_text(driver.workspace.objective_panel.formulas_label)
    assert overlap > numbers[0] and f"m = {overlap:.0f} " in formulas
    assert separability == fitness == pytest.approx(read_numbers(formulas)[-1], abs=0.006)
    driver.press_keys("PgDown PgDown")
    stream_count, grouping_count, *_ = read_numbers(read_facts(driver))
    assert stream_count == len(driver.talker_indices) and grouping_count == 2 ** (stream_count - 1)
    driver.click_item(driver.find_loud_stream())
    driver.trigger_action("discard")
    assert read_numbers(read_facts(driver))[:2] == [stream_count - 1, grouping_count / 2]


def test_talker_name_stays_text(example_window):
    driver, name = example_window, "<i>{{ 1 + 1 }} & co"
    go_to_step(driver, "Complementary masks")
    driver.show_panel(PanelId.TALKERS)
    talker = driver.selection.items[0].get_talker(driver.result)
    driver.enter_text(driver.workspace.talkers_panel.name_fields[talker], name)
    assert f"goes to {name}." in read_facts(driver)


@pytest.mark.parametrize("kind", ["silence", "one talker", "several sections"])
def test_each_step_has_facts_for_any_recording(empty_window, tmp_path, example_sources, kind):
    driver, (first, second) = empty_window, example_sources["easy"]
    recordings = {
        "silence": 0 * first,
        "one talker": first,
        "several sections": np.tile(first + second, 3),
    }
    soundfile.write(tmp_path / "own.wav", recordings[kind], 16000)
    driver.open_file(tmp_path / "own.wav")
    driver.press_keys("F2")
    scopes = set()
    for _ in driver.workspace.tour_panel.steps:
        text = read_facts(driver)
        assert text and not {"nan", "inf", "None", "…"} & {*text.replace("%", " ").split()}
        assert ("no voiced speech" in text) == (kind == "silence")
        scopes |= {*re.findall(r"[Tt]his (recording|section)\b(?! has no clean)", text)}
        driver.press_keys("PgDown")
    assert scopes == {"section" if kind == "several sections" else "recording"}


def test_step_is_set_up_once_analysis_ends(empty_window, mixture_path, gate_function):
    driver, gate = empty_window, gate_function(analysis, "analyze_section")
    driver.open_file(mixture_path, wait=False)
    driver.wait_until(lambda: driver.document.is_open)
    driver.press_keys("F2" + 6 * " PgDown", wait=False)
    assert "once the analysis is complete" in read_facts(driver)
    gate.set()
    driver.wait_until_idle()
    assert "O = " in read_facts(driver) and driver.selection.items == (driver.find_loud_stream(),)
    assert driver.result.settings == driver.workspace.tour_panel.step.settings
    assert not driver.document.is_modified


def test_inspector_reports_loss_only_under_published_rule(empty_window):
    driver = empty_window
    go_to_step(driver, "The unvoiced–unvoiced limit")
    label = driver.workspace.inspector_panel.label
    assert "published rule gives 100% to nobody" in read_text(label)
    apply_variant(driver, "Extended rule")
    assert "published rule" not in read_text(label)


def test_narrow_ear_panel_shows_plot_of_step(example_window):
    driver, panel = example_window, example_window.workspace.auditory_panel
    driver.press_keys("F11")
    for title, plot in {
        "GFCC": panel.gfcc_plot,
        "Periodicity and pitch": panel.correlogram_plot,
    }.items():
        go_to_step(driver, title)
        assert plot.isVisible() and not panel.filter_plot.isVisible()


def test_ideal_score_follows_unvoiced_rule(empty_window):
    go_to_step(empty_window, "The unvoiced–unvoiced limit")
    published_score = empty_window.scores.ideal.mean()
    apply_variant(empty_window, "Extended rule")
    assert empty_window.scores.ideal.mean() > published_score


def test_stated_share_of_each_segment_equals_its_mask(empty_window):
    driver = empty_window
    go_to_step(driver, "Complementary masks")
    section = driver.result.sections[0]
    energies = section.energy * compute_section_masks(driver.result, 0, Stage.UNVOICED)
    for index in np.argsort(-section.segment_energy)[:12].tolist():
        item = Item(0, index, is_segment=True)
        driver.context.selection.select_items([item])
        driver.wait_until_idle()
        shares = energies[:, item.find_units(section)].sum(axis=1) / section.segment_energy[index]
        expected = (*shares, 1 - shares.sum())[item.get_talker(driver.result)]
        assert f"{expected:.0%} of it goes to" in read_facts(driver)


def test_only_gfcc_need_the_penalty_in_last_step(empty_window):
    go_to_step(empty_window, "What learned features add")
    apply_variant(empty_window, "λ = 1")
    learned_score = empty_window.scores.actual.mean()
    apply_variant(empty_window, "λ = 1 with GFCC")
    assert empty_window.scores.actual.mean() < learned_score - 3


def test_undo_reverts_changed_settings_before_earlier_edit(example_window):
    driver = example_window
    driver.click_item(driver.find_loud_stream())
    driver.press_keys("X")
    go_to_step(driver, "The overlap penalty")
    apply_variant(driver, "λ = 1")
    apply_variant(driver, "b = 60")
    driver.press_keys("Ctrl+Z")
    assert driver.result.settings.preset == Preset.PUBLISHED
    assert driver.result.sections[0].is_locked.any()
    driver.press_keys("Ctrl+Z")
    assert not driver.result.sections[0].is_locked.any()


def test_tour_keeps_example_with_reference_result(example_window):
    example_window.press_keys("A")
    reference_result = example_window.document.reference_result
    go_to_step(example_window, "The overlap penalty")
    assert example_window.document.reference_result is reference_result


def test_penalty_curve_is_unclipped_in_presentation_mode(example_window):
    example_window.window.resize(1366, 730)
    example_window.press_keys("F11")
    go_to_step(example_window, "The overlap penalty")
    scroll_area = example_window.workspace.docks[PanelId.OBJECTIVE].scroll_area
    assert scroll_area.horizontalScrollBar().maximum() == 0
