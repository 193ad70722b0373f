"""Helpers for the tests of the pipeline, the edits and the Python interface."""

import numpy as np

from cochannel_gui.auditory.filterbank import HOP_LENGTH
from cochannel_gui.edits.items import Item
from cochannel_gui.pipeline.waveforms import render_talkers
from cochannel_gui.settings import Stage


def render_all_samples(separation, stage=Stage.REFINED):
    return render_talkers(separation, stage, 0, len(separation.recording.samples))


def compute_energies(waveforms):
    return np.square(waveforms, dtype=float).sum(axis=-1)


def find_loudest_stream(separation):
    return Item(0, int(separation.sections[0].stream_energy.argmax()))


def find_loudest_segment(separation):
    return Item(0, int(separation.sections[0].segment_energy.argmax()), is_segment=True)


def get_stream(separation, item):
    return separation.sections[item.section_index].streams[item.index]


def get_sample_slice(separation, item):
    """Return the 16 kHz samples from the center of the item's first frame to that of its last."""
    start, stop = item.get_frame_range(separation)
    return slice(start * HOP_LENGTH, (stop - 1) * HOP_LENGTH)
