"""Another system's two outputs, in a form that every view of a separation can show."""

from dataclasses import dataclass
from functools import cached_property
from typing import override

import numpy as np

from cochannel_gui.core.separation import Separation
from cochannel_gui.tandem.slots import dequantize_mask
from cochannel_gui.utils.arrays import Floats, freeze_arrays


@dataclass(frozen=True, eq=False, kw_only=True)
class ExternalSeparation(Separation):
    """The slots are the outputs, and each stream belongs to the output that holds most of it.

    Its audio and masks are the same at every stage. It has no objective, search or segments.
    """

    system_name: str
    waveforms: Floats  # float32 (2, samples), at the recording's rate and length

    def __post_init__(self) -> None:
        super().__post_init__()
        freeze_arrays(self.waveforms)

    @property
    @override
    def pending_section_indices(self) -> list[int]:
        return []

    @property
    @override
    def is_single_talker(self) -> bool:
        return False

    @cached_property
    @override
    def talker_count(self) -> int:
        return 2

    @property
    @override
    def talker_count_message(self) -> str:
        return f"Outputs of {self.system_name}"

    @property
    @override
    def third_talker_note(self) -> str:
        return ""

    def get_section_waveforms(self, index: int) -> Floats:
        """Return both outputs, float32 (2, samples) at 16 kHz, in section `index`."""
        section = self.sections[index]
        waveforms = section.slots.get_waveforms(0, section.frame_count)
        return waveforms * np.float32(self.recording.level)

    def get_section_masks(self, index: int) -> Floats:
        """Return float32 (2, frames, channels): each output's fraction of each unit's energy."""
        soft_mask = dequantize_mask(self.sections[index].slots.mask)
        return np.stack([soft_mask, 1 - soft_mask])
