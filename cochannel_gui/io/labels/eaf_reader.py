"""Reads ELAN's annotation format, EAF.

pympi's parser is not used: it takes only a path, discards the cause of an error, and rejects valid
files, such as those without a schema location.
"""

from collections.abc import Sequence
from graphlib import CycleError, TopologicalSorter
from pathlib import PureWindowsPath
from urllib.parse import unquote
from xml.etree.ElementTree import Element, ParseError, fromstring

import numpy as np

from cochannel_gui.core.annotations import Annotation, Tier
from cochannel_gui.errors import CochannelError
from cochannel_gui.io.labels.eaf_writer import POINT_MILLISECONDS, POINT_TYPE
from cochannel_gui.io.labels.tier_contents import fill_tier, find_talker_index, to_milliseconds
from cochannel_gui.io.text import parse_number

type SlotTimes = dict[str, float]  # milliseconds by time slot ID
type Spans = dict[str, tuple[float, float]]  # start and end in milliseconds by annotation ID


def _parse_document(text: str) -> Element:
    if "<!ENTITY" in text:  # nested entities can expand to any size
        raise CochannelError("it declares XML entities, which an ELAN file does not have")
    try:
        root = fromstring(text.lstrip())
    except ParseError as error:
        raise CochannelError(f"it is not well-formed XML ({error})") from None
    if root.tag != "ANNOTATION_DOCUMENT":
        raise CochannelError(f"expected ELAN's ANNOTATION_DOCUMENT, got XML of <{root.tag:.40}>")
    for header in root.iterfind("HEADER"):
        if (units := header.get("TIME_UNITS", "milliseconds")) != "milliseconds":
            raise CochannelError(f"TIME_UNITS must be milliseconds, got “{units:.40}”")
    return root


def _get_attribute(element: Element, name: str) -> str:
    if (value := element.get(name)) is None:
        raise CochannelError(f"an element <{element.tag}> has no {name}")
    return value


def _get_id(annotation: Element) -> str:
    return _get_attribute(annotation, "ANNOTATION_ID")


def _get_target[Value](annotation: Element, name: str, targets: dict[str, Value]) -> Value:
    """Return the entry of `targets` that the attribute `name` refers to."""
    if (key := _get_attribute(annotation, name)) not in targets:
        raise CochannelError(
            f"{name} of annotation {_get_id(annotation):.40} is “{key:.40}”, which has no time"
        )
    return targets[key]


def _sort_parents_first(tiers: Sequence[Element]) -> list[Element]:
    indices = {tier.get("TIER_ID", ""): index for index, tier in enumerate(tiers)}
    parents = {
        index: [indices[parent]] if (parent := tier.get("PARENT_REF")) in indices else []
        for index, tier in enumerate(tiers)
    }
    try:
        return [tiers[index] for index in TopologicalSorter(parents).static_order()]
    except CycleError:
        raise CochannelError("the PARENT_REF attributes of its tiers form a cycle") from None


def _align_subdivisions(tier: Element, times: SlotTimes) -> None:
    """Add to `times` the unaligned slots that subdivide a known time, at equal distances."""
    next_slots = {
        _get_attribute(annotation, "TIME_SLOT_REF1"): _get_attribute(annotation, "TIME_SLOT_REF2")
        for annotation in tier.iter("ALIGNABLE_ANNOTATION")
    }
    for first_slot in [slot for slot in next_slots if slot in times]:
        chain = [first_slot, next_slots.pop(first_slot)]
        while chain[-1] not in times and chain[-1] in next_slots:
            chain.append(next_slots.pop(chain[-1]))
        if len(chain) > 2 and chain[-1] in times:
            values = np.linspace(times[first_slot], times[chain[-1]], len(chain))
            times.update(zip(chain, values.tolist(), strict=True))


def _read_slot_times(root: Element, sorted_tiers: Sequence[Element]) -> SlotTimes:
    """An unaligned slot outside any subdivision is interpolated by its index in TIME_ORDER."""
    slots = {_get_attribute(slot, "TIME_SLOT_ID"): slot for slot in root.iter("TIME_SLOT")}
    times = {
        slot_id: parse_number(value)
        for slot_id, slot in slots.items()
        if (value := slot.get("TIME_VALUE"))
    }
    for tier in sorted_tiers:
        _align_subdivisions(tier, times)
    known_points = [(index, times[key]) for index, key in enumerate(slots) if key in times]
    if not known_points:
        return {}
    values = np.interp(range(len(slots)), *np.transpose(known_points))
    return dict(zip(slots, values.tolist(), strict=True))


def _sort_siblings(siblings: list[Element]) -> list[Element]:
    """Follow PREVIOUS_ANNOTATION, or keep the document's order unless that links all of them."""
    successors = {sibling.get("PREVIOUS_ANNOTATION"): sibling for sibling in siblings}
    chain: list[Element] = []
    while (key := _get_id(chain[-1]) if chain else None) in successors:
        chain.append(successors.pop(key))
    return chain if len(chain) == len(siblings) else siblings


def _add_spans(tier: Element, times: SlotTimes, spans: Spans) -> None:
    """Add those of `tier` to `spans`. References to one annotation divide its span equally."""
    for annotation in tier.iter("ALIGNABLE_ANNOTATION"):
        spans[_get_id(annotation)] = (
            _get_target(annotation, "TIME_SLOT_REF1", times),
            _get_target(annotation, "TIME_SLOT_REF2", times),
        )
    siblings_by_parent: dict[str | None, list[Element]] = {}
    for annotation in tier.iter("REF_ANNOTATION"):
        siblings_by_parent.setdefault(annotation.get("ANNOTATION_REF"), []).append(annotation)
    for siblings in siblings_by_parent.values():
        start, end = _get_target(siblings[0], "ANNOTATION_REF", spans)
        edges = np.linspace(start, end, len(siblings) + 1).tolist()
        for index, sibling in enumerate(_sort_siblings(siblings)):
            spans[_get_id(sibling)] = edges[index], edges[index + 1]


def _read_time_origin(root: Element, recording_name: str) -> float:
    """Return the time in the recording, in milliseconds, from which the annotations count."""
    for media in root.iter("MEDIA_DESCRIPTOR"):
        name = PureWindowsPath(media.get("MEDIA_URL", "")).name  # it accepts both separators
        if recording_name in (name, unquote(name)):
            return parse_number(media.get("TIME_ORIGIN") or "0")
    return 0


def _list_annotations(tier: Element, spans: Spans, origin: float) -> list[Annotation]:
    annotations = []
    for element in (*tier.iter("ALIGNABLE_ANNOTATION"), *tier.iter("REF_ANNOTATION")):
        start, end = ((origin + time) / 1000 for time in spans[_get_id(element)])
        annotations.append(Annotation(start, end, element.findtext("ANNOTATION_VALUE", "")))
    return annotations


def parse_eaf(text: str, recording_name: str, talker_names: Sequence[str]) -> tuple[Tier, ...]:
    """Return every tier with absolute times. One whose participant is a talker is tied to them."""
    root = _parse_document(text)
    elements = root.findall("TIER")
    sorted_elements = _sort_parents_first(elements)
    times = _read_slot_times(root, sorted_elements)
    spans: Spans = {}
    for element in sorted_elements:
        _add_spans(element, times, spans)
    origin = _read_time_origin(root, recording_name)
    tiers = []
    for element in elements:
        annotations = _list_annotations(element, spans, origin)
        is_point_tier = element.get("LINGUISTIC_TYPE_REF") == POINT_TYPE and all(
            to_milliseconds(end - start) <= POINT_MILLISECONDS for start, end, _ in annotations
        )
        if is_point_tier:
            annotations = [entry._replace(end=entry.start) for entry in annotations]
        talker_index = find_talker_index(element.get("PARTICIPANT"), talker_names)
        name = _get_attribute(element, "TIER_ID")
        tiers += fill_tier(Tier(name, (), is_point_tier, talker_index=talker_index), annotations)
    return tuple(tiers)
