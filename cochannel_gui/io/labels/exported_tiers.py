"""The tiers that an export derives from the separation, and their names beside the user's."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import accumulate, repeat

from cochannel_gui.core.annotations import Annotation, Tier
from cochannel_gui.core.separation import Separation
from cochannel_gui.core.turns import Turns
from cochannel_gui.edits.annotation_edits import find_unused_name, iter_numbered_names
from cochannel_gui.io.labels.speech_intervals import find_speech_intervals
from cochannel_gui.io.labels.tier_contents import has_same_contents
from cochannel_gui.utils.arrays import Floats

VOICED_SUFFIX = " (voiced)"
_OVERLAP_TEXT = "overlap"


def number_duplicate_names(tiers: Sequence[Tier]) -> list[Tier]:
    """Return `tiers` with a number after each name that an earlier tier has."""
    new_tiers = list(tiers)
    for index, tier in enumerate(tiers):
        if any(other.name == tier.name for other in tiers[:index]):
            new_tiers[index] = replace(tier, name=find_unused_name(new_tiers, tier.name))
    return new_tiers


def _iter_voiced_names(name: str) -> Iterator[str]:
    return accumulate(repeat(VOICED_SUFFIX), initial=name)


def _name_uniquely(
    tiers: Iterable[Tier], iter_names: Callable[[str], Iterator[str]], other_tiers: Sequence[Tier]
) -> list[Tier]:
    """Give each of `tiers` the first unused of `iter_names`, since many readers reject duplicates.

    A tier is omitted if one of `other_tiers` has such a name and the same contents.
    """
    named_tiers: list[Tier] = []
    for tier in tiers:
        for name in iter_names(tier.name):
            if all(other.name != name for other in (*other_tiers, *named_tiers)):
                named_tiers.append(replace(tier, name=name))
                break
            if any(other.name == name and has_same_contents(tier, other) for other in other_tiers):
                break
    return named_tiers


def build_voiced_tiers(separation: Separation, other_tiers: Sequence[Tier]) -> list[Tier]:
    """Return a tier of voiced intervals for each talker, to add to `other_tiers`."""
    tiers = (
        Tier(name, tuple(find_speech_intervals(separation, index)))
        for index, name in enumerate(separation.talker_names)
    )
    return _name_uniquely(tiers, _iter_voiced_names, other_tiers)


def _build_tier(name: str, times: Floats, text: str, talker_index: int | None = None) -> Tier:
    annotations = tuple(Annotation(start, end, text) for start, end in times.tolist())
    return Tier(name, annotations, talker_index=talker_index)


def build_turn_tiers(
    separation: Separation, turns: Turns, other_tiers: Sequence[Tier]
) -> list[Tier]:
    """Return a tier of turns for each talker and one of overlaps, to add to `other_tiers`."""
    tiers = [
        _build_tier(f"{name} turns", turns.talker_times[index], name, index)
        for index, name in enumerate(separation.talker_names)
    ]
    tiers.append(_build_tier(_OVERLAP_TEXT, turns.overlap_times, _OVERLAP_TEXT))
    return _name_uniquely(tiers, iter_numbered_names, other_tiers)
