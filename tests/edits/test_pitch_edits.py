from functools import partial

import numpy as np
import pytest

from cochannel_gui import CochannelError
from cochannel_gui.auditory.filterbank import HOP_LENGTH
from cochannel_gui.edits.items import Item
from cochannel_gui.edits.pitch_edits import draw_contour, shift_octave
from cochannel_gui.tandem.contours import Contour
from cochannel_gui.utils import inference
from tests.separation_helpers import find_loudest_stream, get_sample_slice


def test_shift_octave_changes_the_slots_only_during_its_stream(separation):
    item = find_loudest_stream(separation)
    sample_slice = get_sample_slice(separation, item)
    old_waveforms = separation.sections[0].slots.waveforms
    new_waveforms = shift_octave(separation, [item], 2).sections[0].slots.waveforms
    changed_indices = np.flatnonzero((old_waveforms != new_waveforms).any(axis=0))
    max_index = sample_slice.stop + 5 * HOP_LENGTH
    assert sample_slice.start <= changed_indices[0] < changed_indices[-1] <= max_index


@pytest.mark.parametrize("factor", [1 / 16, 16])
def test_shift_octave_rejects_pitch_outside_the_range(separation, factor):
    with pytest.raises(CochannelError, match=r"within 40 to 800 Hz, but S1 would be \d"):
        shift_octave(separation, [Item(0, 0)], factor)


def test_preview_has_the_edited_contours_and_runs_no_network(separation, monkeypatch):
    item, stroke = find_loudest_stream(separation), Contour(30, np.full(20, 310.0))
    edits = (
        partial(shift_octave, separation, [item], 2),
        partial(draw_contour, separation, stroke, []),
        partial(draw_contour, separation, stroke, [item]),
    )
    expected_sections = [edit().sections[0] for edit in edits]
    monkeypatch.delattr(inference, "_load_session")
    for edit, expected in zip(edits, expected_sections, strict=True):
        section = edit(is_preview=True).sections[0]
        assert section.slots is separation.sections[0].slots
        for stream, expected_stream in zip(section.streams, expected.streams, strict=True):
            assert (stream.start, stream.slot) == (expected_stream.start, expected_stream.slot)
            assert np.array_equal(stream.pitch, expected_stream.pitch)
