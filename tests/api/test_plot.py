import io
from dataclasses import replace

import numpy as np
import pytest
from matplotlib.colors import to_hex
from matplotlib.figure import Figure

from cochannel_gui import load_project
from cochannel_gui.api import lazy_section, plot
from cochannel_gui.io.project.writer import save_project
from cochannel_gui.palette import TALKER_COLORS


def test_plot_shows_the_masks_pitch_and_turns_of_the_range(conversation_result):
    figure = Figure()
    assert conversation_result.plot(1, 6, stage="voiced", figure=figure) is figure
    top_axes, pitch_axes, turn_axes = figure.axes
    pixels = np.asarray(top_axes.images[0].get_array(), int)
    is_loud = conversation_result.get_cochleagram(1, 6).energy > 10
    first, second = (conversation_result.get_masks("voiced", 1, 6) > 0) & is_loud
    warmth = pixels[..., 0] - pixels[..., 2]
    assert warmth[first].min() > 0 > warmth[second].max()
    tracks = np.nan_to_num([line.get_ydata() for line in pitch_axes.lines])
    assert np.array_equal(tracks, conversation_result.get_pitch_tracks(1, 6))
    colors = [to_hex(bars.get_facecolor()[0]).upper() for bars in turn_axes.collections]
    assert tuple(colors) == TALKER_COLORS
    assert turn_axes.get_xlim() == pytest.approx((1, 6), abs=0.01)


def test_plot_of_a_long_range_has_bounded_size(conversation_result, monkeypatch):
    monkeypatch.setattr(plot, "_MAX_COCHLEAGRAM_SECONDS", 5)
    monkeypatch.setattr(plot, "_MAX_POINT_COUNT", 100)
    monkeypatch.setattr(lazy_section.LazySection, "__getattr__", None)
    top_axes, pitch_axes, _ = conversation_result.plot().axes
    assert (len(top_axes.images), top_axes.get_ylabel()) == (0, "Level (dB)")
    assert 90 < len(pitch_axes.lines[0].get_xdata()) <= 100


def test_plot_draws_names_as_plain_text(separation, tmp_path):
    recording = replace(separation.recording, name="$\\unknown$\udce9.wav")
    named = replace(separation, recording=recording, talker_names=("$\\unknown$", "_Bo"))
    save_project(named, tmp_path / "work.cochannel")
    figure = load_project(tmp_path / "work.cochannel").plot()
    figure.savefig(io.BytesIO())
    assert (
        tuple(label.get_text() for label in figure.axes[2].get_yticklabels()) == named.talker_names
    )
