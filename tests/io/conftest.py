from dataclasses import replace

import pytest

from cochannel_gui.core.annotations import Annotation, build_default_tiers
from tests.io.text_helpers import ANNOTATIONS, TALKER_NAMES


@pytest.fixture
def named_separation(separation):
    """`separation` with names that need escaping, and overlapping annotations."""
    return replace(
        separation,
        talker_names=TALKER_NAMES,
        tiers=build_default_tiers([*ANNOTATIONS, Annotation(0.7, 0.9, "inside")]),
    )
