from dataclasses import replace

import numpy as np

from cochannel_gui.edits.grouping_edits import move_items, swap_talkers
from cochannel_gui.edits.items import Item
from cochannel_gui.pipeline.sequential_grouping import search_pending_sections
from cochannel_gui.settings import Settings, Stage
from tests.separation_helpers import render_all_samples


def test_swap_talkers_changes_only_later_frames(conversation):
    swapped = search_pending_sections(swap_talkers(conversation.separation, 150))
    regrouped = search_pending_sections(replace(swapped, settings=Settings(seed=3)))
    original = render_all_samples(conversation.separation, Stage.VOICED)
    for edited in (swapped, regrouped):
        actual = render_all_samples(edited, Stage.VOICED)
        np.testing.assert_allclose(actual[:, :23000], original[:, :23000], atol=1e-5)
        np.testing.assert_allclose(actual[:, 25000:], original[::-1, 25000:], atol=1e-5)


def test_move_items_makes_only_its_section_pending(conversation):
    assert move_items(conversation.separation, [Item(1, 0)]).pending_section_indices == [1]
