from dataclasses import dataclass

import numpy as np
import pytest

from cochannel_gui.utils.arrays import cached_array, freeze_arrays


@dataclass(frozen=True)
class IntegerRange:
    length: int

    @cached_array
    def values(self):
        """The integers below `length`."""
        return np.arange(self.length)


def test_freeze_arrays_makes_each_array_read_only_and_skips_none():
    first, second = np.zeros(3), np.ones((2, 2))
    freeze_arrays(first, None, second)
    for array in (first, second, second[0]):
        with pytest.raises(ValueError, match="read-only"):
            array[0] = 2


def test_freeze_arrays_accepts_read_only_view():
    array = np.broadcast_to(0.0, (2, 2))
    freeze_arrays(array)
    assert not array.flags.writeable


def test_cached_array_computes_once_per_instance():
    first, second = IntegerRange(2), IntegerRange(3)
    first_values = first.values
    assert first_values.tolist() == [0, 1]
    assert second.values.tolist() == [0, 1, 2]
    assert first.values is first_values


def test_cached_array_returns_read_only_array():
    with pytest.raises(ValueError, match="read-only"):
        IntegerRange(2).values[0] = 1


def test_cached_array_preserves_docstring():
    assert IntegerRange.values.__doc__ == "The integers below `length`."
