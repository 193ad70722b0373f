import numpy as np
import pytest

from cochannel_gui.edits import grouping_edits, pitch_edits
from cochannel_gui.edits.items import Item
from cochannel_gui.io.project.reader import load_project
from cochannel_gui.pipeline.sequential_grouping import search_pending_sections
from tests.io.project.helpers import (
    VERSION_1_PATH,
    VERSION_2_PATH,
    VERSION_3_PATH,
    remove_models,
    render_stages,
)


@pytest.mark.parametrize("path", [VERSION_1_PATH, VERSION_2_PATH, VERSION_3_PATH])
def test_every_version_renders_the_audio_of_version_1(tmp_path, monkeypatch, path):
    remove_models(monkeypatch, tmp_path)
    energies = np.square(render_stages(load_project(path)), dtype=float).sum(axis=2)
    expected = [[28.9775, 238.124], [29.4413, 238.124], [104.606, 135.813]]
    np.testing.assert_allclose(energies, expected, rtol=2e-5)


def test_migrated_project_renders_swaps_and_edits():
    project = load_project(VERSION_2_PATH)
    original = render_stages(project)[2]
    swapped = render_stages(grouping_edits.swap_talkers(project, 0))[2]
    np.testing.assert_allclose(swapped, original[::-1], atol=1e-6)
    item = Item(0, int(project.sections[0].stream_energy.argmax()))
    talker_index = item.get_talker(project)
    moved = render_stages(search_pending_sections(grouping_edits.move_items(project, [item])))[2]
    assert np.square(moved[talker_index]).sum() < 0.8 * np.square(original[talker_index]).sum()
    shifted = pitch_edits.shift_octave(project, [item], 2)
    assert search_pending_sections(shifted).talker_clusters is project.talker_clusters
    embeddings = shifted.sections[0].mean_embeddings
    assert shifted.talker_clusters.find_nearest_talkers(embeddings)[item.index] == talker_index
