"""The user's text annotations, in named tiers as in Praat."""

import math
from bisect import bisect_left, bisect_right
from collections.abc import Iterable
from dataclasses import dataclass, field
from operator import attrgetter
from typing import NamedTuple

import numpy as np

from cochannel_gui.utils.arrays import Floats, cached_array

DEFAULT_TIER_PREFIX = "labels"


class Annotation(NamedTuple):
    """The user's text for an interval or a point in time. Times are in seconds."""

    start: float
    end: float
    text: str

    @property
    def is_point(self) -> bool:
        """Whether the duration is zero."""
        return self.start == self.end


@dataclass(frozen=True)
class Tier:
    """Sorted, disjoint annotations that are either all points or all intervals."""

    name: str
    annotations: tuple[Annotation, ...] = ()
    is_point_tier: bool = False
    boundaries: tuple[float, ...] = ()  # times that bound only intervals without text
    time_range: tuple[float, float] = field(default=(0.0, 0.0), compare=False)  # as imported
    talker_index: int | None = None  # of the talker that it is tied to

    @property
    def has_default_name(self) -> bool:
        """Whether it is named like a tier of `build_default_tiers`."""
        prefix, _, number = self.name.partition(" ")
        return prefix == DEFAULT_TIER_PREFIX and number.isdigit()

    @cached_array
    def times(self) -> Floats:
        """(annotations, 2): each start and end."""
        starts = [annotation.start for annotation in self.annotations]
        return np.array([starts, [annotation.end for annotation in self.annotations]], float).T

    def find_slice(self, start: float, end: float) -> slice:
        """Return the slice of `annotations` that intersect or touch [`start`, `end`]."""
        return slice(
            bisect_left(self.annotations, start, key=attrgetter("end")),
            bisect_right(self.annotations, end, key=attrgetter("start")),
        )

    def find_boundary_slice(self, start: float, end: float) -> slice:
        """Return the slice of `boundaries` in [`start`, `end`]."""
        return slice(bisect_left(self.boundaries, start), bisect_right(self.boundaries, end))

    def find_annotations(self, start: float, end: float) -> tuple[Annotation, ...]:
        """Return the annotations that intersect or touch [`start`, `end`]."""
        return self.annotations[self.find_slice(start, end)]

    def find_annotation(self, start: float, end: float) -> Annotation | None:
        """Return the annotation with exactly these times, if any."""
        return next((a for a in self.find_annotations(start, start) if a[:2] == (start, end)), None)

    def _list_nearby_edges(self, time: float) -> list[float]:
        """An edge is a start, an end or one of `boundaries`. Include both neighbors of `time`."""
        annotations = self.annotations[_widen_slice(self.find_slice(time, time))]
        boundaries = self.boundaries[_widen_slice(self.find_boundary_slice(time, time))]
        return [*boundaries, *(edge for annotation in annotations for edge in annotation[:2])]

    def find_nearest_edge(self, time: float) -> float | None:
        """Return the start, end or boundary nearest to `time`, or None in an empty tier."""
        return min(self._list_nearby_edges(time), key=lambda edge: abs(edge - time), default=None)

    def find_adjacent_edges(self, time: float) -> tuple[float, float]:
        """Return the nearest edges strictly before and after `time`, or infinities."""
        edges = self._list_nearby_edges(time)
        return (
            max((edge for edge in edges if edge < time), default=-math.inf),
            min((edge for edge in edges if edge > time), default=math.inf),
        )

    def can_insert(self, annotation: Annotation) -> bool:
        """Return whether `annotation` is of this tier's kind and overlaps none in it."""
        index = bisect_left(self.annotations, annotation)
        predecessors = self.annotations[max(index - 1, 0) : index]
        successors = self.annotations[index : index + 1]
        return (
            annotation.is_point == self.is_point_tier
            and all(_is_before(predecessor, annotation) for predecessor in predecessors)
            and all(_is_before(annotation, successor) for successor in successors)
        )


def _widen_slice(indices: slice) -> slice:
    return slice(max(indices.start - 1, 0), indices.stop + 1)


def _is_before(first: Annotation, second: Annotation) -> bool:
    return first.end <= second.start and first.start != second.start


def split_into_rows(annotations: Iterable[Annotation]) -> list[tuple[Annotation, ...]]:
    """Partition `annotations` into sorted, disjoint rows of only points or only intervals."""
    rows: list[list[Annotation]] = []
    for annotation in sorted(annotations):
        for row in rows:
            if row[-1].is_point == annotation.is_point and _is_before(row[-1], annotation):
                row.append(annotation)
                break
        else:
            rows.append([annotation])
    return list(map(tuple, rows))


def build_default_tiers(annotations: Iterable[Annotation]) -> tuple[Tier, ...]:
    """Build tiers named "labels 1", "labels 2" and so on for annotations that have no tier."""
    return tuple(
        Tier(f"{DEFAULT_TIER_PREFIX} {number}", row, row[0].is_point)
        for number, row in enumerate(split_into_rows(annotations), 1)
    )


def list_annotations(tiers: Iterable[Tier]) -> list[Annotation]:
    """Return the annotations of all `tiers`, sorted by time."""
    return sorted(annotation for tier in tiers for annotation in tier.annotations)
