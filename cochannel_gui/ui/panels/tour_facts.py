"""The numbers in the tour's text, which are measured on the displayed result."""

from dataclasses import dataclass
from functools import cache, cached_property

import jinja2
import numpy as np

from cochannel_gui.auditory.filterbank import CENTER_FREQUENCIES, FRAME_RATE
from cochannel_gui.core.external_separation import ExternalSeparation
from cochannel_gui.core.section import Section
from cochannel_gui.core.separation import Grouping, Separation
from cochannel_gui.edits.item_statistics import compute_item_evidence, compute_segment_shares
from cochannel_gui.edits.items import Item
from cochannel_gui.evaluation.ground_truth import GroundTruth
from cochannel_gui.evaluation.metrics import score_products
from cochannel_gui.grouping.objective import ObjectiveTerms
from cochannel_gui.pipeline.masks import compute_segment_unit_talkers
from cochannel_gui.pipeline.sequential_grouping import build_search_problem
from cochannel_gui.settings import Stage
from cochannel_gui.ui.panels.item_explanation import format_energy
from cochannel_gui.unvoiced.assignment import UNASSIGNED
from cochannel_gui.utils.arrays import Floats


def compute_unvoiced_gain(ground_truth: GroundTruth, separation: Separation, index: int) -> float:
    """Return what the unvoiced segments add to the mean SNR of section `index`, in dB."""
    voiced_snr, unvoiced_snr = (
        score_products([ground_truth.compute_products(separation, index, stage)], stage)[0].mean()
        for stage in (Stage.VOICED, Stage.UNVOICED)
    )
    return float(unvoiced_snr - voiced_snr)


@dataclass(frozen=True)
class TourFacts:
    """What a template in tour.toml reads as `f`. The section must have an active stream."""

    separation: Separation
    section_index: int
    item: Item | None  # the selected one
    cursor_frame: int
    channel_index: int | None
    unvoiced_gain: float | None  # dB; None until it is computed, and without clean sources

    @property
    def section(self) -> Section:
        """The section that all numbers describe."""
        return self.separation.sections[self.section_index]

    @property
    def grouping(self) -> Grouping:
        """The section's grouping."""
        return self.separation.groupings[self.section_index]

    @property
    def scope(self) -> str:
        """The word for what the numbers describe."""
        return "section" if len(self.separation.sections) > 1 else "recording"

    @property
    def duration_seconds(self) -> float:
        """The section's length."""
        return self.section.frame_count / FRAME_RATE

    @property
    def channel_hertz(self) -> float | None:
        """The center frequency of the highlighted channel."""
        return None if self.channel_index is None else CENTER_FREQUENCIES[self.channel_index]

    @property
    def cursor_pitches(self) -> list[float]:
        """The pitch in Hz of each stream at the cursor, highest first."""
        frame = self.cursor_frame - self.section.start
        streams = (s for s in self.section.streams if s.is_active and s.start <= frame < s.stop)
        return sorted((float(s.pitch[frame - s.start]) for s in streams), reverse=True)

    @property
    def stream_count(self) -> int:
        """The number of active streams."""
        return int(self.section.is_active.sum())

    @property
    def stream_frame_count(self) -> int:
        """The total length of the active streams in frames."""
        return int(self.section.stream_lengths @ self.section.is_active)

    @property
    def stream_energy_fraction(self) -> float:
        """The fraction of the section's energy that lies in active streams."""
        section = self.section
        return float(section.stream_energy @ section.is_active / section.energy.sum())

    @cached_property
    def terms(self) -> ObjectiveTerms:
        """O, m, P and J of the grouping."""
        problem = build_search_problem(self.separation, self.section_index)
        assert problem
        return problem.objective.compute_terms(self.grouping.talker_indices)

    @property
    def fitness_drop_count(self) -> int:
        """The number of generations so far whose best J is below that of the one before."""
        return int((np.diff(self.grouping.best_fitness) < -1e-9).sum())

    @property
    def diversity(self) -> float | None:
        """The diversity of the displayed generation, if the search recorded it."""
        generations = self.grouping.generations[: len(self.grouping.best_fitness)]
        return generations[-1].diversity if generations else None

    @property
    def segment_count(self) -> int:
        """The number of unvoiced segments that have units."""
        return int(np.count_nonzero(self.section.segment_energy))

    @property
    def segment_evidence(self) -> Floats | None:
        """Ea and Eb (2,) of the selected item, if it is a segment."""
        item = self.item
        return compute_item_evidence(self.separation, item) if item and item.is_segment else None

    @property
    def segment_share(self) -> float:
        """The fraction of the selected segment's energy that goes to its talker, or to nobody."""
        assert self.item
        shares = compute_segment_shares(self.separation, self.item)
        return float(shares[self.item.get_talker(self.separation)])

    @property
    def unassigned_fraction(self) -> float:
        """The fraction of the segments' energy that goes to neither talker, if there are any."""
        section = self.section
        unit_talkers = compute_segment_unit_talkers(self.separation, self.section_index)
        is_unassigned = (section.segment_units > 0) & (unit_talkers == UNASSIGNED)
        return float(section.energy[is_unassigned].sum() / section.segment_energy.sum())


def _format_number(value: float | None, specification: str) -> str:
    return "…" if value is None else format(value, specification).replace("-", "−")


def _format_count(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


@cache
def _compile_template(source: str) -> jinja2.Template:
    environment = jinja2.Environment(autoescape=True, undefined=jinja2.StrictUndefined)
    environment.filters |= {"number": _format_number, "of": _format_count, "energy": format_energy}
    return environment.from_string(source)


def format_facts(template: str, facts: TourFacts) -> str:
    """Return the HTML of the Jinja `template`, or else the reason why it has no numbers."""
    if not facts.separation.is_complete:
        return "The numbers appear once the analysis is complete."
    if isinstance(facts.separation, ExternalSeparation):
        return "Result A is another system's. Press B for this one's numbers."
    if not facts.section.is_active.any():
        return f"This {facts.scope} has no voiced speech, so there is nothing to measure."
    return " ".join(_compile_template(template).render(f=facts).split())
