import numpy as np
import pytest
import shiboken6
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QToolButton

from cochannel_gui.auditory.filterbank import find_nearest_channels
from cochannel_gui.ui.panels.welcome_page import WelcomePage
from cochannel_gui.ui.services.tasks import TaskKey
from tests.stimuli.measurements import ASSERTION_BY_NAME, measure_band_decibels
from tests.ui.driver import LEFT_BUTTON, NO_MODIFIER
from tests.ui.laboratory.laboratory_driver import LOOP_LENGTH, LaboratoryDriver

pytestmark = pytest.mark.teach


@pytest.fixture
def laboratory(empty_window):
    empty_window.audio_backend.speed_factor = 40
    return LaboratoryDriver(empty_window)


@pytest.mark.parametrize(
    ("name", "keys", "expected_values", "expected_texts"),
    [
        ("streaming", "1 Home Right Tab End", (0.5, 16), ("0.5 semitones", "16 beats per second")),
        ("mistuning", "2 End Left Tab Right", (7.75, 4), ("7.75%", "4 × 200 Hz")),
        ("asynchrony", "3 Right Right Right Tab Home", (30, 1), ("30 ms", "1 × 200 Hz")),
        ("double_vowels", "4 End Tab Left", (6, 550), ("6.00 semitones", "550 ms")),
        ("continuity", "5 End Tab Right", (18, 225), ("+18 dB", "225 ms")),
        ("continuity", "5 Right Left Tab Home", (-np.inf, 50), ("silent gaps", "50 ms")),
    ],
)
def test_keys_set_stimulus_that_device_receives(
    laboratory, name, keys, expected_values, expected_texts
):
    laboratory.press_keys(f"Space {keys}")
    labels = laboratory.window.page.value_labels.values()
    assert [label.text() for label in labels] == [f"<b>{text}</b>" for text in expected_texts]
    ASSERTION_BY_NAME[name](laboratory.capture_loop(), *expected_values)


@pytest.mark.parametrize("name", ASSERTION_BY_NAME)
def test_mouse_changes_sound_and_picture_with_each_slider(laboratory, name):
    window, action = laboratory.window, laboratory.context.actions[name]
    buttons = window.findChildren(QToolButton)
    QTest.mouseClick(next(b for b in buttons if b.defaultAction() is action), LEFT_BUTTON)
    laboratory.wait_until_idle()
    assert window.page.isVisible() and not laboratory.context.player.is_playing
    for parameter in laboratory.model.demonstration.parameters:
        old_image = window.timeline.renderer.image_cache.layer_image.copy()
        laboratory.drag_slider(parameter.keyword, 0.85)
        value = laboratory.model.values[parameter.keyword]
        assert parameter.values.index(value) == pytest.approx(0.85 * len(parameter.values), abs=2)
        assert not np.array_equal(window.timeline.renderer.image_cache.layer_image, old_image)
        ASSERTION_BY_NAME[name](laboratory.capture_loop(), **laboratory.model.values)


def test_slider_cross_fades_playback_without_restart_or_click(laboratory):
    laboratory.press_keys("2 Space")
    old_loop, blocks = laboratory.capture_loop(), laboratory.audio_backend.output_blocks
    for _ in range(5):
        laboratory.press_keys("Home")
        laboratory.press_keys("End")
    new_loop = laboratory.capture_loop()
    assert laboratory.audio_backend.output_blocks is blocks  # a new stream has a new list
    output = laboratory.audio_backend.output_samples
    loops = output[: len(output) // LOOP_LENGTH * LOOP_LENGTH].reshape(-1, LOOP_LENGTH)
    assert abs(new_loop - old_loop).max() > 0.03
    assert (loops > np.minimum(old_loop, new_loop) - 1e-5).all()
    assert (loops < np.maximum(old_loop, new_loop) + 1e-5).all()
    assert measure_band_decibels(output[:-1].astype(float), 4000, 8000) < -105


def test_playback_from_quietest_setting_does_not_amplify_loudest(laboratory):
    laboratory.press_keys("5 Space End")
    assert np.allclose(laboratory.capture_loop(), laboratory.model.stimulus.samples, atol=1e-5)


def test_slider_stays_silent_after_user_stops_and_reset_restores_defaults(laboratory):
    laboratory.press_keys("Right")
    assert laboratory.context.player.is_playing
    laboratory.press_keys("Space Right 2 Right 1")
    assert not laboratory.context.player.is_playing
    assert laboratory.model.values["gap_semitones"] == 3
    laboratory.press_keys("R")
    assert laboratory.window.page.value_labels["gap_semitones"].text() == "<b>2.0 semitones</b>"
    laboratory.press_keys("Space")
    ASSERTION_BY_NAME["streaming"](laboratory.capture_loop(), 2, 10)


def test_ear_panel_shows_period_of_vowel_at_cursor(laboratory):
    def get_peak_lag():
        lags, summary = laboratory.plot.summary_curve.getData()
        return lags[40:200][summary[40:200].argmax()]

    laboratory.press_keys("4 End")
    marked_lags = [lines.getData()[0][0] for lines in laboratory.plot.period_lines]
    assert marked_lags == pytest.approx([10, 10 / 2**0.5])
    timeline, channel = laboratory.window.timeline, int(find_nearest_channels(650))
    geometry = timeline.timeline_geometry
    point = timeline.rect().center()
    point.setX(round(geometry.seconds_to_x(0.5)))
    point.setY(round(geometry.channel_to_y(channel)))
    QTest.mouseClick(timeline, LEFT_BUTTON, NO_MODIFIER, point)
    laboratory.wait_until_idle()
    assert laboratory.context.view.channel_index == channel
    assert get_peak_lag() == pytest.approx(10, abs=0.07)
    laboratory.press_keys(". " * 20)
    assert get_peak_lag() == pytest.approx(10 / 2**0.5, abs=0.07)


def test_selected_time_loops_until_another_demonstration_is_chosen(laboratory):
    laboratory.press_keys("4")
    laboratory.context.selection.select_time(2, 3)
    laboratory.press_keys("Space")
    expected = laboratory.model.stimulus.samples[32000:48000]
    assert np.allclose(laboratory.capture_loop(16000), expected, atol=1e-5)
    blocks = laboratory.audio_backend.output_blocks
    laboratory.press_keys("1")
    laboratory.main.wait_until(lambda: laboratory.audio_backend.output_blocks is not blocks)
    ASSERTION_BY_NAME["streaming"](laboratory.capture_loop(), 2, 10)


def test_welcome_page_opens_laboratory_and_no_document(empty_window):
    empty_window.click_widget(empty_window.window.findChild(WelcomePage).buttons["laboratory"])
    assert empty_window.window.laboratory.isVisible()
    assert not empty_window.document.is_open


def test_laboratory_leaves_document_and_layout_unchanged(example_window):
    main = example_window
    main.click_item(main.find_loud_stream())
    main.press_keys("X")

    def get_state():
        return (
            main.result,
            main.document.undo_stack.index(),
            main.selection.items,
            main.selection.cursor_seconds,
            main.view.layer,
            main.view.is_looping,
            main.workspace.saveState(),
            main.context.lanes.save_state(),
        )

    state, laboratory = get_state(), LaboratoryDriver(main)
    laboratory.press_keys("2 End 5 End . X Ctrl+Z Esc")
    assert not laboratory.window.isVisible()
    assert get_state() == state
    assert main.document.is_modified and not main.questions
    assert LaboratoryDriver(main).model.values["noise_decibels"] == 18


def test_only_one_window_plays_and_only_volume_is_shared(example_window):
    main = example_window
    main.press_keys("L F8 < Space")
    laboratory = LaboratoryDriver(main)
    laboratory.press_keys("F8")
    assert main.context.playback_settings.volume_percent == 80
    blocks = main.audio_backend.output_blocks
    laboratory.press_keys("Space")
    assert not main.context.player.is_playing
    main.wait_until(lambda: main.audio_backend.output_blocks is not blocks)
    expected = 0.8**2 * laboratory.model.stimulus.samples
    assert np.allclose(laboratory.capture_loop(), expected, atol=1e-5)
    main.press_keys("Space")
    assert main.context.player.is_playing and not laboratory.context.player.is_playing


@pytest.mark.parametrize("closes_main_window", [False, True])
def test_closing_either_window_ends_playback(laboratory, closes_main_window):
    laboratory.press_keys("Space")
    laboratory.main.wait_until(laboratory.count_output_samples)
    (laboratory.main.window if closes_main_window else laboratory.window).close()
    assert not laboratory.window.isVisible()
    assert not laboratory.context.player.is_playing
    laboratory.main.wait_until_thread_exits(TaskKey.PLAY)


def test_returning_to_main_window_ends_playback(laboratory):
    laboratory.press_keys("Space")
    assert laboratory.context.player.is_playing
    laboratory.main.window.activateWindow()
    laboratory.main.wait_until(laboratory.main.window.isActiveWindow)
    assert laboratory.window.isVisible() and not laboratory.context.player.is_playing


def test_laboratory_and_its_plots_are_deleted_with_main_window(empty_window):
    """A worker's garbage collection would destroy them, which can deadlock with the GUI thread."""
    window = LaboratoryDriver(empty_window).window
    panel = window.auditory_panel
    widgets = window, panel.filter_plot, panel.correlogram_plot, panel.gfcc_plot
    empty_window.close_window()
    remaining_widgets = list(filter(shiboken6.isValid, widgets))
    empty_window.open_window()
    assert not remaining_widgets


def test_device_error_is_shown_until_playback_starts_again(laboratory):
    banner = laboratory.window.notice_banner
    laboratory.audio_backend.is_disconnected = True
    laboratory.press_keys("Space")
    laboratory.main.wait_until(banner.isVisible)
    assert "stopped working" in banner.label.text()
    laboratory.audio_backend.is_disconnected = False
    laboratory.press_keys("Space")
    assert not banner.isVisible()


def test_theme_and_large_font_apply_to_both_windows_and_fit_small_screen(laboratory):
    window = laboratory.window
    line_height = window.page.text_label.fontMetrics().height()
    laboratory.press_keys("Ctrl+D F11")
    assert laboratory.main.view.is_dark and laboratory.main.view.is_presenting
    assert window.page.text_label.fontMetrics().height() > 1.2 * line_height
    corner = window.timeline.plot_rect.topLeft().toPoint()
    assert window.timeline.grab().toImage().pixelColor(corner).lightness() < 60
    window.resize(960, 510)
    for key in "12345":
        laboratory.press_keys(key)
        assert window.size().toTuple() == (960, 510)
        assert window.page.minimumSizeHint().width() <= window.page.width()
    assert QApplication.activeWindow() is window
