"""Fills and compares tiers, for the readers and writers of all annotation formats."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from cochannel_gui.core.annotations import Annotation, Tier, split_into_rows


def fill_tier(tier: Tier, annotations: Iterable[Annotation]) -> list[Tier]:
    """Return `tier` with `annotations`, then extra tiers for those that it cannot contain."""
    rows = split_into_rows(annotations)
    main_row = next((row for row in rows if row[0].is_point == tier.is_point_tier), ())
    extra_tiers = (
        Tier(f"{tier.name} {number}", row, row[0].is_point, talker_index=tier.talker_index)
        for number, row in enumerate((row for row in rows if row is not main_row), 2)
    )
    return [replace(tier, annotations=main_row), *extra_tiers]


def find_talker_index(name: str | None, talker_names: Sequence[str]) -> int | None:
    """Return the index of `name`, or None unless exactly one talker has it."""
    return talker_names.index(name) if talker_names.count(name) == 1 else None


def to_milliseconds(seconds: float) -> int:
    """Round to the resolution of ELAN and RTTM files."""
    return round(seconds * 1000)


def _list_labels(tier: Tier) -> list[tuple[int, int, str]]:
    return [
        (to_milliseconds(start), to_milliseconds(end), text)
        for start, end, text in tier.annotations
        if text
    ]


def list_endpoints(annotations: Iterable[Annotation]) -> list[float]:
    """Return the start and the end of each annotation."""
    return [time for start, end, _ in annotations for time in (start, end)]


def list_times(tier: Tier) -> list[float]:
    """Return the boundaries of `tier` and the endpoints of its annotations."""
    return [*tier.boundaries, *list_endpoints(tier.annotations)]


def _collect_times(tier: Tier) -> set[int]:
    return set(map(to_milliseconds, list_times(tier)))


def has_same_contents(tier: Tier, original: Tier) -> bool:
    """Return whether `tier` has the labels of `original`, except for what a file may not store.

    That is fractions of a millisecond, and intervals without text.
    """
    has_same_labels = _list_labels(tier) == _list_labels(original)
    return has_same_labels and _collect_times(tier) <= _collect_times(original)
