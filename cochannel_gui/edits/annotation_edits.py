"""Edits to the annotation tiers and their labels. Times are in seconds."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import count

from cochannel_gui.core.annotations import DEFAULT_TIER_PREFIX, Annotation, Tier

_MIN_DURATION_SECONDS = 0.001


def _find_unused_default_name(tiers: Sequence[Tier]) -> str:
    names = (f"{DEFAULT_TIER_PREFIX} {number}" for number in range(1, len(tiers) + 2))
    return next(name for name in names if all(tier.name != name for tier in tiers))


def iter_numbered_names(name: str) -> Iterator[str]:
    """Yield `name`, and then `name` followed by each number from 2."""
    yield name
    yield from (f"{name} {number}" for number in count(2))


def find_unused_name(tiers: Iterable[Tier], name: str) -> str:
    """Return `name`, followed by a number if one of `tiers` has that name."""
    used_names = {tier.name for tier in tiers}
    return next(name for name in iter_numbered_names(name) if name not in used_names)


def is_turn_tier(tier: Tier) -> bool:
    """Return whether each label only names the speaker, as in imported RTTM or exported turns."""
    texts = {label.text for label in tier.annotations}
    return len(texts) == 1 and bool(
        re.fullmatch(rf"{re.escape(*texts)}( turns)?( \d+)?", tier.name)
    )


def find_tier_index(tiers: tuple[Tier, ...], tier: Tier) -> int:
    """Return the index of the object `tier`, or `len(tiers)` if it is a new tier."""
    return next((index for index, other in enumerate(tiers) if other is tier), len(tiers))


def replace_tier(tiers: tuple[Tier, ...], tier: Tier, *new_tiers: Tier) -> tuple[Tier, ...]:
    """Replace the object `tier` by `new_tiers`. They are appended if it is not in `tiers`."""
    index = find_tier_index(tiers, tier)
    return (*tiers[:index], *new_tiers, *tiers[index + 1 :])


def choose_default_tier(tiers: tuple[Tier, ...], annotation: Annotation) -> Tier:
    """Return the first default tier that accepts `annotation`, or else a new, empty one."""
    return next(
        (tier for tier in tiers if tier.has_default_name and tier.can_insert(annotation)),
        Tier(_find_unused_default_name(tiers), (), annotation.is_point),
    )


def _splice[Value](
    values: tuple[Value, ...], indices: slice, *new_values: Value
) -> tuple[Value, ...]:
    return values[: indices.start] + new_values + values[indices.stop :]


def delete_annotation(tier: Tier, annotation: Annotation) -> Tier:
    """Remove the annotation that has the times of `annotation`, if there is one."""
    indices = tier.find_slice(annotation.start, annotation.start)
    others = (other for other in tier.annotations[indices] if other[:2] != annotation[:2])
    return replace(tier, annotations=_splice(tier.annotations, indices, *others))


def set_annotation(tier: Tier, annotation: Annotation) -> Tier:
    """Insert `annotation`, which must overlap no other, or replace the one with its times."""
    tier, (start, end, _) = delete_annotation(tier, annotation), annotation
    indices = tier.find_slice(start, end)
    nearby = sorted([*tier.annotations[indices], annotation])
    return replace(
        tier,
        annotations=_splice(tier.annotations, indices, *nearby),
        boundaries=_splice(tier.boundaries, tier.find_boundary_slice(start, end)),
    )


def remove_annotations(tiers: tuple[Tier, ...], start: float, end: float) -> tuple[Tier, ...]:
    """Remove the annotations that intersect [`start`, `end`].

    A default tier that loses its last annotation is removed too.
    """
    new_tiers = []
    for tier in tiers:
        remaining = _splice(tier.annotations, tier.find_slice(start, end))
        if remaining or not tier.annotations or not tier.has_default_name:
            new_tiers.append(replace(tier, annotations=remaining))
    return tuple(new_tiers)


def move_edge(tier: Tier, time: float, new_time: float, side: int = 0) -> tuple[Tier, float]:
    """Move the edge at `time` towards `new_time`. Return the new tier and the time reached.

    The edge may touch the next label, but passes no other edge. An edge that two labels share
    moves both, unless `side` is -1 for only the earlier label or 1 for only the later one.
    """
    low, high = tier.find_adjacent_edges(time)
    labels = tier.find_annotations(time, time)
    if side and len(labels) == 2:
        labels = (labels[side > 0],)
        low, high = (time, high) if side > 0 else (low, time)
    if not labels or labels[-1].start == time:
        high = max(high - _MIN_DURATION_SECONDS, time)
    if not labels or labels[0].end == time:
        low = min(low + _MIN_DURATION_SECONDS, time)
    new_time = min(max(new_time, low), high)
    if not labels:
        boundaries = _splice(tier.boundaries, tier.find_boundary_slice(time, time), new_time)
        return replace(tier, boundaries=boundaries), new_time
    for label in labels:
        tier = delete_annotation(tier, label)
    for label in labels:
        start, end = (new_time if edge == time else edge for edge in label[:2])
        tier = set_annotation(tier, Annotation(start, end, label.text))
    return tier, new_time


def rename_tied_tiers(
    tiers: tuple[Tier, ...], old_names: Sequence[str], new_names: Sequence[str]
) -> tuple[Tier, ...]:
    """Replace a talker's old name, as a whole word, in the names of the tiers tied to them.

    In a tier of their turns, it is replaced in the labels too.
    """
    new_tiers = list(tiers)
    for index, tier in enumerate(tiers):
        if tier.talker_index is None:
            continue
        old_name, new_name = old_names[tier.talker_index], new_names[tier.talker_index]
        pattern = rf"(?<![^\W_]){re.escape(old_name)}(?![^\W_])"
        if (name := new_name.join(re.split(pattern, tier.name, maxsplit=1))) == tier.name:
            continue
        labels = tier.annotations
        if is_turn_tier(tier) and labels[0].text == old_name:
            labels = tuple(label._replace(text=new_name) for label in labels)
        new_tiers[index] = replace(tier, name=find_unused_name(new_tiers, name), annotations=labels)
    return tuple(new_tiers)


def add_tiers(tiers: tuple[Tier, ...], imported_tiers: Sequence[Tier]) -> tuple[Tier, ...]:
    """Append `imported_tiers`. One with the name of one of `tiers` is renumbered.

    It also takes that tier's talker, unless it has one, since a TextGrid stores none.
    """
    new_tiers = [*tiers, *imported_tiers]
    talker_by_name = {tier.name: tier.talker_index for tier in tiers}
    for index, tier in enumerate(imported_tiers, len(tiers)):
        if tier.name not in talker_by_name:
            continue
        if tier.has_default_name:
            new_tiers[index] = replace(tier, name=_find_unused_default_name(new_tiers))
        else:
            talker = talker_by_name[tier.name] if tier.talker_index is None else tier.talker_index
            name = find_unused_name(new_tiers, tier.name)
            new_tiers[index] = replace(tier, name=name, talker_index=talker)
    return tuple(new_tiers)
