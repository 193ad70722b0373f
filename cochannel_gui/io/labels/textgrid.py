"""Reads and writes Praat TextGrids."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from cochannel_gui.core.annotations import Annotation, Tier
from cochannel_gui.core.separation import Separation
from cochannel_gui.core.turns import Turns
from cochannel_gui.io.labels.exported_tiers import build_turn_tiers, build_voiced_tiers
from cochannel_gui.io.labels.tier_contents import fill_tier, list_endpoints, list_times
from cochannel_gui.io.praat_text import PraatReader, list_header_lines, quote_string
from cochannel_gui.pipeline.turns import find_turns


def _read_annotation(reader: PraatReader, is_point: bool) -> Annotation:
    start = reader.read_number()
    end = start if is_point else reader.read_number()
    return Annotation(start, end, reader.read_string())


def _read_tier(reader: PraatReader) -> list[Tier]:
    is_point_tier = reader.read_string() != "IntervalTier"
    name = reader.read_string()
    time_range = (reader.read_number(), reader.read_number())
    entries = [_read_annotation(reader, is_point_tier) for _ in reader.read_range()]
    annotations = [entry for entry in entries if entry.text or is_point_tier]
    boundaries = set(list_endpoints(entries)) - {*time_range, *list_endpoints(annotations)}
    tier = Tier(name, (), is_point_tier, tuple(sorted(boundaries)), time_range)
    return fill_tier(tier, annotations)


def parse_textgrid(text: str) -> tuple[Tier, ...]:
    """Parse a TextGrid in Praat's text or short text format."""
    reader = PraatReader(text, "TextGrid")
    return tuple(tier for _ in reader.read_range() for tier in _read_tier(reader))


def _iter_intervals(tier: Tier, start: float, end: float) -> Iterator[Annotation]:
    """Yield the annotations and empty intervals between them, since Praat allows no gaps."""
    annotations_by_start = {annotation.start: annotation for annotation in tier.annotations}
    previous_end = start
    for time, next_time in pairwise(sorted({start, end, *list_times(tier)})):
        if time >= previous_end:
            interval = annotations_by_start.get(time, Annotation(time, next_time, ""))
            previous_end = interval.end
            yield interval


def _format_tier(tier: Tier, start: float, end: float) -> Iterator[str]:
    yield f'class = "{"TextTier" if tier.is_point_tier else "IntervalTier"}"'
    yield from (f"name = {quote_string(tier.name)}", f"xmin = {start}", f"xmax = {end}")
    if tier.is_point_tier:
        yield f"points: size = {len(tier.annotations)}"
        for number, point in enumerate(tier.annotations, 1):
            yield f"points [{number}]:"
            yield f"    number = {point.start}"
            yield f"    mark = {quote_string(point.text)}"
        return
    intervals = list(_iter_intervals(tier, start, end))
    yield f"intervals: size = {len(intervals)}"
    for number, interval in enumerate(intervals, 1):
        yield f"intervals [{number}]:"
        yield f"    xmin = {interval.start}"
        yield f"    xmax = {interval.end}"
        yield f"    text = {quote_string(interval.text)}"


def format_textgrid(tiers: Sequence[Tier], duration_seconds: float) -> str:
    """Return a TextGrid from 0 to `duration_seconds`, extended to include every tier."""
    times = [0, duration_seconds]
    times += (time for tier in tiers for time in (*tier.time_range, *list_times(tier)))
    start, end = min(times), max(times)
    lines = list_header_lines("TextGrid", start, end)
    lines += ["tiers? <exists>", f"size = {len(tiers)}", "item []:"]
    for number, tier in enumerate(tiers, 1):
        lines.append(f"    item [{number}]:")
        lines += (" " * 8 + line for line in _format_tier(tier, start, end))
    return "\n".join(lines) + "\n"


def format_separation_textgrid(separation: Separation, turns: Turns | None = None) -> str:
    """Return a TextGrid of each talker's voiced intervals, the user's tiers, turns and overlaps.

    `turns` are found unless they are given.
    """
    tiers = [*build_voiced_tiers(separation, separation.tiers), *separation.tiers]
    tiers += build_turn_tiers(separation, turns or find_turns(separation), tiers)
    return format_textgrid(tiers, separation.recording.duration_seconds)
