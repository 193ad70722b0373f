"""A student's grouping in the exercise, and its mistakes."""

from dataclasses import dataclass
from functools import cached_property

from cochannel_gui.unvoiced.assignment import UNASSIGNED


@dataclass(frozen=True)
class ExerciseAnswers:
    """The talker of each stream of one section: 0, 1 or UNASSIGNED."""

    section_index: int
    talker_indices: tuple[int, ...]
    # What the answers are checked against: empty until then, and UNASSIGNED for a discarded stream.
    reference_talkers: tuple[int, ...] = ()
    is_reference_ideal: bool = False  # false if it is the search's grouping

    @property
    def is_checked(self) -> bool:
        """Whether the student has asked for the comparison with `reference_talkers`."""
        return bool(self.reference_talkers)

    @cached_property
    def mistake_indices(self) -> tuple[int, ...]:
        """The streams that differ from the reference, under the pairing that has fewer of them."""
        indices_by_match: tuple[list[int], list[int]] = [], []
        for index, talker in enumerate(self.reference_talkers):
            if talker != UNASSIGNED:
                indices_by_match[talker == self.talker_indices[index]].append(index)
        different, equal = map(tuple, indices_by_match)
        return different if len(different) <= len(equal) else equal

    def list_expected_streams(self, talker: int) -> list[int]:
        """Return the streams that `talker` has once every mistake is corrected."""
        return [
            index
            for index, reference in enumerate(self.reference_talkers)
            if reference != UNASSIGNED
            and self.talker_indices[index] ^ (index in self.mistake_indices) == talker
        ]
