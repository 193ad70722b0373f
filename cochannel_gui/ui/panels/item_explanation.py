"""Explains in HTML why a stream or a segment went to its talker."""

from html import escape
from typing import NamedTuple

from cochannel_gui.auditory.filterbank import FRAME_RATE
from cochannel_gui.core.external_separation import ExternalSeparation
from cochannel_gui.core.separation import Separation
from cochannel_gui.edits.corrections import list_ranges
from cochannel_gui.edits.item_statistics import compute_item_evidence, compute_segment_shares
from cochannel_gui.edits.items import Item
from cochannel_gui.grouping.objective import Objective, ObjectiveTerms, list_single_flips
from cochannel_gui.pipeline.sequential_grouping import build_search_problem
from cochannel_gui.settings import UnvoicedRule
from cochannel_gui.tandem.lock_state import LockState
from cochannel_gui.ui.widgets.formatting import format_time

_LOCK_STATE_SUFFIXES = {LockState.UNLOCKED: "", LockState.DISCARDED: ", discarded"}
# On the axis of the Voices panel, where the talkers' means are at -1 and 1.
_MIN_DISTINCT_POSITION = 0.25


class _Overlap(NamedTuple):
    frame_count: int
    stream_name: str
    talker: int

    def format_duration(self) -> str:
        """Return the duration with its unit."""
        return f"{1000 * self.frame_count / FRAME_RATE:.0f}&nbsp;ms"


def _format_name_and_time(separation: Separation, item: Item) -> str:
    start, end = (format_time(frame / FRAME_RATE, 2) for frame in item.get_frame_range(separation))
    return f"<b>{item.get_name(separation)}</b>, {start}–{end} s"


def describe_ungrouped_item(separation: Separation, item: Item) -> list[str]:
    """Return lines of HTML on what is known of `item` before sequential grouping."""
    section = separation.sections[item.section_index]
    lines = [_format_name_and_time(separation, item)]
    if not item.is_segment:
        pitch = section.streams[item.index].pitch
        lines.append(f"Its pitch lies between {pitch.min():.0f} and {pitch.max():.0f} Hz.")
    return [*lines, f"It holds {item.find_units(section).sum():,} units, and has no talker yet."]


def format_heading(separation: Separation, item: Item) -> str:
    """Return the name, the time, the talker and the lock state of `item`."""
    talker = escape((*separation.talker_names, "nobody")[item.get_talker(separation)])
    suffix = _LOCK_STATE_SUFFIXES.get(item.get_lock_state(separation), ", locked")
    return f"{_format_name_and_time(separation, item)}: <b>{talker}</b>{suffix}"


def describe_corrections(separation: Separation, item: Item) -> list[str]:
    """Return lines of HTML on the range that holds the middle of `item`, and on its paint."""
    section, lines = separation.sections[item.section_index], []
    names = list(map(escape, separation.talker_names))
    middle = sum(item.get_frame_range(separation)) // 2
    for start, stop, state in list_ranges(separation):
        if start <= middle < stop:
            time = "–".join(format_time(frame / FRAME_RATE, 2) for frame in (start, stop))
            if state.is_locked:
                lines.append(f"Locked because you gave {time} s to {names[state]}.")
            else:
                lines.append(f"Silent because you marked {time} s as not speech.")
    if section.painted_talkers is not None:
        units = item.find_units(section)
        energy, paint = section.energy[units], section.painted_talkers[units]
        for talker, name in enumerate(names):
            if painted_energy := energy[paint == talker].sum():
                fraction = painted_energy / energy.sum()
                share = f"{fraction:.0%}" if fraction >= 0.01 else "under 1%"
                lines.append(f"You painted {share} of its energy for {name}.")
    return lines


def format_energy(energy: float) -> str:
    """Return `energy` with at least three significant digits."""
    return f"{energy:,.0f}" if energy >= 100 else f"{energy:.3g}"


def _describe_published_rule(separation: Separation, item: Item) -> list[str]:
    """Return a line if the published rule divides the segment `item`."""
    if separation.settings.unvoiced_rule != UnvoicedRule.PUBLISHED:
        return []
    fractions = compute_segment_shares(separation, item)
    names = (*map(escape, separation.talker_names), "nobody")
    shares = [f"{f:.0%} to {name}" for f, name in zip(fractions, names, strict=True) if f >= 0.005]
    line = f"Of its energy, the published rule gives {', '.join(shares)}."
    return [line] if max(fractions[:2]) < 0.995 else []


def describe_segment(separation: Separation, item: Item) -> list[str]:
    """Return lines of HTML: a sentence, and then Ea and Eb."""
    first_name, second_name = map(escape, separation.talker_names)
    energy_a, energy_b = compute_item_evidence(separation, item)
    if energy_a + energy_b == 0:
        section = separation.sections[item.section_index]
        start, stop = (frame - section.start for frame in item.get_frame_range(separation))
        tracks = section.build_pitch_tracks(separation.groupings[item.section_index].talker_indices)
        is_voiced = tracks[:, start:stop].any()
        cause = "both talkers are voiced" if is_voiced else "an unvoiced–unvoiced stretch"
        reason = f"<b>Ambiguous</b>: {cause}, so neither mask lies under it."
    elif energy_b > energy_a:
        reason = (
            f"{second_name} is voiced there, so this sound points to {first_name} (Eb &gt; Ea)."
        )
    else:
        reason = f"{first_name} is voiced there, so this sound points to {second_name} (Ea ≥ Eb)."
    energies = f"Ea = {format_energy(energy_a)}, Eb = {format_energy(energy_b)}"
    rule_lines = _describe_published_rule(separation, item)
    return [reason, energies, *rule_lines, "<b>M</b> shows Ca and Cb under it."]


def _list_overlaps(separation: Separation, item: Item, objective: Objective) -> list[_Overlap]:
    """The longest comes first."""
    overlaps = []
    for first, second, frame_count in objective.overlaps.T.tolist():
        if item.index in (first, second):
            other = Item(item.section_index, first + second - item.index)
            name, talker = other.get_name(separation), other.get_talker(separation)
            overlaps.append(_Overlap(frame_count, name, talker))
    return sorted(overlaps, reverse=True)


def _format_overlap(separation: Separation, overlaps: list[_Overlap], talker: int) -> str:
    """Describe the longest overlap with a stream of `talker`, or else the longest of all."""
    if not overlaps:
        return "overlaps no other stream"
    overlap = next((overlap for overlap in overlaps if overlap.talker == talker), overlaps[0])
    name = escape(separation.talker_names[overlap.talker])
    return f"overlaps {name}'s {overlap.stream_name} for {overlap.format_duration()}"


def _explain_stream(
    separation: Separation,
    item: Item,
    objective: Objective,
    change: ObjectiveTerms,
    overlaps: list[_Overlap],
) -> str:
    """`change` is the effect of a move. The stream sounds like the talker that maximizes O."""
    talker = item.get_talker(separation)
    name = escape(separation.talker_names[talker])
    talker_indices = separation.groupings[item.section_index].talker_indices
    similar_talker = 1 - talker if change.separability > 0 else talker
    position = objective.project_streams(talker_indices)[0, item.index]
    is_distinct = position * (2 * similar_talker - 1) > _MIN_DISTINCT_POSITION
    similar_name = escape(separation.talker_names[similar_talker])
    voice = f"Sounds {'like' if is_distinct else 'slightly more like'} {similar_name}"
    overlap = _format_overlap(separation, overlaps, similar_talker)
    if similar_talker == talker:
        is_conflict = any(entry.talker == talker for entry in overlaps)
        return f"{voice}, {'but' if is_conflict else 'and'} {overlap}."
    if item.get_lock_state(separation).is_locked:
        return f"{voice}, but is locked to {name}."
    if change.fitness > 0:
        return f"{voice}, but is with {name}, although moving it would raise J."
    if change.penalty > 0:
        return f"{voice}, but went to {name} because it {overlap}."
    return f"{voice}, but went to {name} because λ = 0 ignores the voices."


def describe_external_stream(separation: ExternalSeparation, item: Item) -> list[str]:
    """Return a line of HTML on how another system divides the energy of the stream `item`."""
    section = separation.sections[item.section_index]
    if not (total_energy := section.stream_energy[item.index]):
        return ["It holds no units."]
    units, masks = item.find_units(section), separation.get_section_masks(item.section_index)
    fractions = masks[:, units] @ section.energy[units] / total_energy
    shares = (f"{f:.0%} to {n}" for f, n in zip(fractions, separation.talker_names, strict=True))
    return [escape(f"Of its energy, {separation.system_name} gives {' and '.join(shares)}.")]


def describe_stream(separation: Separation, item: Item) -> list[str]:
    """Return lines of HTML: a sentence, the effect of a move on O, P and J, and the overlaps."""
    problem = build_search_problem(separation, item.section_index)
    if problem is None or item.get_lock_state(separation) == LockState.DISCARDED:
        return ["Takes no part in the grouping until it is restored."]
    objective = problem.objective
    talker_indices = separation.groupings[item.section_index].talker_indices
    current = objective.compute_terms(talker_indices)
    moved = objective.compute_terms(list_single_flips(talker_indices)[item.index])
    change = ObjectiveTerms(*(after - before for after, before in zip(moved, current, strict=True)))
    differences = {"O": change.separability, "P": change.penalty, "J": change.fitness}
    changes = (f"{symbol}&nbsp;{difference:+z.3f}" for symbol, difference in differences.items())
    overlaps = _list_overlaps(separation, item, objective)
    if separation.is_single_talker or not current.separability:  # O is 0 if either group is empty
        sentence = "Was not compared by voice, since there is only one talker."
    else:
        sentence = _explain_stream(separation, item, objective, change, overlaps)
    lines = [sentence, f"If moved: {', '.join(changes)}"]
    if len(overlaps) > 1:
        entries = (
            f"{overlap.stream_name} ({overlap.format_duration()}"
            f"{', <b>same talker</b>' * (overlap.talker == item.get_talker(separation))})"
            for overlap in overlaps
        )
        lines.append(f"Overlaps {', '.join(entries)}")
    return lines
