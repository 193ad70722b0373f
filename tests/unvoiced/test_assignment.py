import numpy as np

from cochannel_gui.unvoiced.assignment import (
    UNASSIGNED,
    assign_segments,
    compute_complementary_masks,
)


def test_assign_segments_selects_talker_a_where_only_b_is_voiced():
    is_voiced = np.array([[1, 0, 1, 0], [0, 1, 1, 0]], bool)
    masks = compute_complementary_masks(np.zeros((2, 4, 1), bool), is_voiced)
    energies = masks[:, :, 0].astype(float)  # each segment is one unit with an energy of 1
    assert assign_segments(energies).tolist() == [1, 0, UNASSIGNED, UNASSIGNED]
