"""Ideal masks, streams and groupings, computed from the clean sources of a mixture."""

from dataclasses import replace
from functools import cached_property

import numpy as np

from cochannel_gui.auditory.cochleagram import compute_cochleagram
from cochannel_gui.auditory.filterbank import HOP_LENGTH
from cochannel_gui.auditory.resynthesis import resynthesize
from cochannel_gui.core.external_separation import ExternalSeparation
from cochannel_gui.core.recording import Recording
from cochannel_gui.core.section import Section
from cochannel_gui.core.separation import Grouping, Separation
from cochannel_gui.core.unit_maps import map_values_to_units
from cochannel_gui.errors import CochannelError
from cochannel_gui.evaluation.local_criterion import (
    apply_local_criterion,
    count_codes,
    encode_energy_ratios,
)
from cochannel_gui.evaluation.metrics import Products, score_products
from cochannel_gui.pipeline.analysis import assign_segment_units, plan_sections
from cochannel_gui.pipeline.front_end import build_streams, estimate_slots
from cochannel_gui.pipeline.masks import compute_section_masks, compute_voiced_unit_talkers
from cochannel_gui.pipeline.waveforms import render_section_talkers
from cochannel_gui.settings import Stage
from cochannel_gui.tandem.contours import split_at_gaps
from cochannel_gui.tandem.lock_state import LockState
from cochannel_gui.tandem.slots import build_slots
from cochannel_gui.unvoiced.assignment import UNASSIGNED
from cochannel_gui.utils.arrays import Bools, Floats, Ints, slice_with_padding, sum_by_id
from cochannel_gui.utils.cancellation import CancelCheck

# The classes of `GroundTruth.classify_errors`.
CORRECT = 0
WRONG_GROUP = 1
WRONG_MASK = 2
_PITCH_CONTEXT_FRAMES = 100  # that Praat receives on each side of a range


class GroundTruth:
    """A mixture with its two clean sources at 16 kHz.

    Where a method takes `is_swapped`, true means that talker index 0 is the second source.
    """

    def __init__(self, recording: Recording, sources: tuple[Floats, Floats]) -> None:
        self.recording = recording
        self.sources = sources
        self._ratio_cache: dict[tuple[int, int], Ints] = {}
        self._pitch_cache: dict[tuple[int, int], Floats] = {}

    def get_ideal_mask(self, section: Section) -> Bools:
        """Return the ideal binary mask (frames, channels) of the first source, at LC = 0."""
        return self._get_ratio_codes(section.start, section.stop) > 0

    def compute_talker_masks(
        self, section: Section, local_criterion: int, is_swapped: bool
    ) -> Bools:
        """Return each talker's ideal mask (2, frames, channels) for `local_criterion` in dB."""
        codes = self._get_ratio_codes(section.start, section.stop)
        return apply_local_criterion(codes, local_criterion)[:: -1 if is_swapped else 1]

    def compute_ratio_histogram(self, check_cancelled: CancelCheck) -> Ints:
        """Return the histogram of the whole recording, for `compute_kept_fractions`."""
        histograms = []
        for start, stop in plan_sections(self.recording):
            check_cancelled()
            histograms.append(count_codes(self._get_ratio_codes(start, stop)))
        return np.asarray(np.sum(histograms, axis=0))

    def _get_ratio_codes(self, start: int, stop: int) -> Ints:
        if (start, stop) not in self._ratio_cache:
            energies = (compute_cochleagram(source, start, stop) for source in self.sources)
            self._ratio_cache[start, stop] = encode_energy_ratios(*energies)
        return self._ratio_cache[start, stop]

    def apply_mask(self, mask: Floats | Bools) -> Floats:
        """Resynthesize the whole mixture (..., samples) through `mask` (..., frames, channels)."""
        mixture = self.recording.analysis_samples
        return resynthesize(mixture, np.asarray(mask))[..., : len(mixture)]

    @cached_property
    def references(self) -> Floats:
        """The mixture through each source's ideal binary mask: (2, samples)."""
        masks = [self._get_ratio_codes(*frames) > 0 for frames in plan_sections(self.recording)]
        first_reference = self.apply_mask(np.concatenate(masks))
        return np.stack([first_reference, self.recording.analysis_samples - first_reference])

    def get_pitch_tracks(self, start: int, stop: int) -> Floats:
        """Return each source's pitch (2, stop - start) from Praat, in Hz or 0 if unvoiced."""
        try:
            from cochannel_gui.evaluation.praat_pitch import compute_praat_pitch
        except ImportError:
            raise CochannelError(
                "Ideal streams require Parselmouth. Install the `evaluation` extra."
            ) from None
        if (start, stop) not in self._pitch_cache:
            context_start = max(start - _PITCH_CONTEXT_FRAMES, 0)
            context_stop = stop + _PITCH_CONTEXT_FRAMES
            sample_slice = slice(context_start * HOP_LENGTH, context_stop * HOP_LENGTH)
            tracks = np.stack([compute_praat_pitch(s[sample_slice]) for s in self.sources])
            self._pitch_cache[start, stop] = tracks[:, start - context_start : stop - context_start]
        return self._pitch_cache[start, stop]

    @cached_property
    def pitch(self) -> Floats:
        """Each source's pitch (2, frames) over the whole recording, in Hz or 0 if unvoiced."""
        frame_ranges = plan_sections(self.recording)
        return np.hstack([self.get_pitch_tracks(start, stop) for start, stop in frame_ranges])

    def compute_products(self, separation: Separation, index: int, stage: Stage) -> Products:
        """Return the inner products of section `index` at `stage`.

        They add up over sections, so scoring never holds a full-length output in memory.
        """
        section, mixture = separation.sections[index], self.recording.analysis_samples
        start_sample, stop_sample = section.start * HOP_LENGTH, section.stop * HOP_LENGTH
        if stage == Stage.REFINED:
            references = [slice_with_padding(s, start_sample, stop_sample) for s in self.sources]
            waveforms = [*references, *render_section_talkers(separation, stage, index)]
        elif isinstance(separation, ExternalSeparation):
            ideal_mask = self.get_ideal_mask(section)
            masked = resynthesize(mixture, np.array([ideal_mask, ~ideal_mask]), section.start)
            waveforms = [*masked, *separation.get_section_waveforms(index)[:, : masked.shape[1]]]
        else:
            ideal_mask = self.get_ideal_mask(section)
            estimated_masks = compute_section_masks(separation, index, stage)
            masks = np.concatenate([[ideal_mask, ~ideal_mask], estimated_masks])
            waveforms = list(resynthesize(mixture, masks, section.start))
        excerpt = slice_with_padding(mixture, start_sample, start_sample + len(waveforms[0]))
        signals = np.array([*waveforms, excerpt], float)
        return signals @ signals.T

    def compute_scores(self, separation: Separation, stage: Stage) -> tuple[Floats, bool]:
        """Return the result of `score_products` for all sections of `separation`."""
        indices = range(len(separation.sections))
        return score_products([self.compute_products(separation, i, stage) for i in indices], stage)

    def _find_item_talkers(
        self, section: Section, unit_map: Ints, item_count: int, is_swapped: bool = False
    ) -> Ints:
        signs = np.where(self.get_ideal_mask(section) ^ is_swapped, 1, -1)
        return np.asarray(sum_by_id(unit_map, signs * section.energy, item_count) < 0, np.int8)

    def find_stream_talkers(self, section: Section, is_swapped: bool = False) -> Ints:
        """Return the talker whose ideal mask covers most of each stream's energy: int8."""
        return self._find_item_talkers(
            section, section.stream_units, len(section.streams), is_swapped
        )

    def _assign_ideal_segments(self, section: Section) -> Section:
        talkers = self._find_item_talkers(section, section.segment_units, section.segment_count)
        return replace(section, segment_overrides=dict(enumerate(talkers.tolist())))

    def apply_ideal_grouping(
        self, separation: Separation, *, includes_segments: bool = False
    ) -> Separation:
        """Return `separation` with each stream, and optionally segment, at its true talker."""
        sections = separation.sections
        if includes_segments:
            sections = tuple(map(self._assign_ideal_segments, sections))
        groupings = tuple(
            Grouping(self.find_stream_talkers(section), skips_confidence_weighting=True)
            for section in sections
        )
        return replace(separation, sections=sections, groupings=groupings)

    def classify_errors(
        self,
        section: Section,
        talker_indices: Ints,
        is_swapped: bool,
        unit_talkers: Ints | None = None,
    ) -> Ints:
        """Return the class (frames, channels) of each unit, given each stream's talker index.

        A unit that is assigned to the wrong talker is WRONG_GROUP if its whole stream is or a range
        assigned it, and otherwise WRONG_MASK. The other units of streams, talkers' ranges and paint
        are CORRECT, and the rest UNASSIGNED. `unit_talkers` (frames, channels) replaces the
        assignment that the streams give.
        """
        actual_talkers = unit_talkers
        if actual_talkers is None:
            actual_talkers = compute_voiced_unit_talkers(section, talker_indices)
        ideal_talkers = ~self.get_ideal_mask(section) ^ is_swapped
        is_wrong_stream = talker_indices != self.find_stream_talkers(section, is_swapped)
        is_wrong_group = map_values_to_units(section.stream_units, is_wrong_stream, 0)
        if (states := section.compute_unit_states()) is not None:
            is_unedited = states == LockState.UNLOCKED
            actual_talkers = np.where(is_unedited, actual_talkers, states)
            actual_talkers[states == LockState.DISCARDED] = UNASSIGNED
            is_unpainted = section.copy_painted_talkers() == UNASSIGNED
            is_wrong_group = np.where(is_unedited, is_wrong_group, is_unpainted)
        error_classes = np.where(is_wrong_group, WRONG_GROUP, WRONG_MASK)
        classes = np.where(actual_talkers == ideal_talkers, CORRECT, error_classes)
        return np.where(actual_talkers == UNASSIGNED, UNASSIGNED, classes)

    def build_ideal_section(
        self, section: Section, onset_offset_segments: Ints | None = None
    ) -> Section:
        """Return `section` with ideal streams: each source's contours, under its ideal mask.

        `onset_offset_segments` are computed unless they are given.
        """
        pitch_tracks = self.get_pitch_tracks(section.start, section.stop)
        first_contours, second_contours = map(split_at_gaps, pitch_tracks)
        streams = build_streams(self.recording, section, first_contours + second_contours)
        streams = [replace(s, slot=int(i >= len(first_contours))) for i, s in enumerate(streams)]
        waveforms = estimate_slots(self.recording, section, streams).waveforms
        ideal_mask = self.get_ideal_mask(section)
        stream_units = np.zeros(ideal_mask.shape, np.int16)
        for number, stream in enumerate(streams, 1):
            source_mask = ideal_mask[stream.frame_slice] ^ bool(stream.slot)
            stream_units[stream.frame_slice][source_mask] = number
        section = replace(section.without_locks(), slots=build_slots(waveforms))
        return assign_segment_units(
            section.with_streams(streams, stream_units), onset_offset_segments
        )


def compute_ideal_products(
    ground_truth: GroundTruth, separation: Separation, index: int, stage: Stage
) -> Products:
    """Return the inner products of section `index` with ideal grouping and without locks."""
    section = separation.sections[index].without_locks()
    single_section_separation = Separation(
        separation.recording,
        separation.settings,
        (section,),
        (Grouping(ground_truth.find_stream_talkers(section), skips_confidence_weighting=True),),
        separation.talker_clusters,
    )
    return ground_truth.compute_products(single_section_separation, 0, stage)
