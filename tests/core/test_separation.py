from dataclasses import fields, is_dataclass, replace
from functools import cached_property

import numpy as np
import pytest

from cochannel_gui.core.mixdown import array_to_recording
from cochannel_gui.core.recording import Recording
from cochannel_gui.core.section import Section
from cochannel_gui.core.separation import Grouping, Separation
from cochannel_gui.edits.grouping_edits import move_items, split_streams, swap_talkers
from cochannel_gui.edits.pitch_edits import shift_octave
from cochannel_gui.grouping.gfcc_clusters import GfccClusters
from cochannel_gui.grouping.search import Generation
from cochannel_gui.grouping.talkers import TalkerClusters
from cochannel_gui.pipeline.linking import add_gfcc_clusters
from cochannel_gui.settings import FeatureKind, Settings
from cochannel_gui.tandem.slots import Slots
from cochannel_gui.tandem.streams import Stream
from tests.separation_helpers import find_loudest_segment, find_loudest_stream

ARRAY_OWNERS = {Separation, Recording, Section, Slots, Stream, Grouping, TalkerClusters}


def iter_arrays(value, path="separation", owner=None):
    """Yield (path, owner class, array) for all arrays in fields and cached properties."""
    if isinstance(value, np.ndarray):
        yield path, owner, value
    elif isinstance(value, tuple | list):
        for index, element in enumerate(value):
            yield from iter_arrays(element, f"{path}[{index}]", owner)
    elif is_dataclass(value):
        owner = type(value)
        names = [field.name for field in fields(value)]
        names += [name for name in dir(owner) if is_cached_property(owner, name)]
        for name in names:
            yield from iter_arrays(getattr(value, name), f"{path}.{name}", owner)


def is_cached_property(owner, name):
    return isinstance(getattr(owner, name, None), cached_property)


def list_writable_arrays(value):
    return [path for path, _, array in iter_arrays(value) if array.flags.writeable]


def test_separation_arrays_are_read_only(conversation):
    sources = tuple(source.copy() for source in conversation.ground_truth.sources)
    settings = Settings(features=FeatureKind.GFCC)
    separation = add_gfcc_clusters(
        replace(conversation.separation, sources=sources, settings=settings)
    )
    paths, owners, _ = zip(*iter_arrays(separation), strict=True)
    assert set(owners) >= {*ARRAY_OWNERS, Generation, GfccClusters}
    assert {"separation.sections[0].mean_gfcc", "separation.sections[0].slots.mask"} <= set(paths)
    assert list_writable_arrays(separation) == []


def test_edited_separation_arrays_are_read_only(separation):
    item = find_loudest_stream(separation)
    middle_frame = sum(item.get_frame_range(separation)) // 2
    for edited in (
        move_items(separation, [item, find_loudest_segment(separation)]),
        split_streams(separation, [item], middle_frame),
        swap_talkers(separation, 0),
        shift_octave(separation, [item], 2),
    ):
        assert list_writable_arrays(edited) == []


def test_resampled_recording_arrays_are_read_only():
    samples = np.ones(8000, np.float32)
    assert list_writable_arrays(array_to_recording(samples, 8000)) == []
    assert samples.flags.writeable


def test_segment_overrides_are_an_immutable_copy(separation):
    overrides = {0: 1}
    section = replace(separation.sections[0], segment_overrides=overrides)
    with pytest.raises(TypeError):
        section.segment_overrides[0] = 0
    with pytest.raises(AttributeError):
        section.segment_overrides = {}
    overrides[0] = 0
    assert section.segment_overrides == {0: 1}
