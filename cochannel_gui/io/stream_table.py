"""The streams as records, and as a CSV table."""

from typing import Any

from cochannel_gui.auditory.filterbank import FRAME_RATE
from cochannel_gui.core.external_separation import ExternalSeparation
from cochannel_gui.core.separation import Separation
from cochannel_gui.edits.item_statistics import build_stream_rows, row_to_item
from cochannel_gui.io.csv_table import format_csv
from cochannel_gui.tandem.lock_state import LockState

_HEADER = ("stream", "start", "end", "pitch_hz", "energy_db", "talker", "name", "margin", "state")
_STATE_NAMES = {
    LockState.UNLOCKED: "free",
    LockState.FIRST_TALKER: "locked",
    LockState.SECOND_TALKER: "locked",
    LockState.DISCARDED: "discarded",
}


def list_streams(separation: Separation) -> list[dict[str, Any]]:
    """Return the active streams, with times in seconds, talkers from 1 and mean pitch in Hz."""
    return [
        {
            "start": round(float(section.start + stream.start) / FRAME_RATE, 2),
            "end": min(
                (section.start + stream.stop) / FRAME_RATE, separation.recording.duration_seconds
            ),
            "talker": int(talker_index) + 1,
            "pitch": round(float(stream.pitch.mean()), 1),
        }
        for section, grouping in zip(separation.sections, separation.groupings, strict=True)
        for stream, talker_index in zip(section.streams, grouping.talker_indices, strict=True)
        if stream.is_active
    ]


def format_stream_table(separation: Separation) -> str:
    """Return a CSV table with a row for each stream, including discarded ones."""
    has_objective = not isinstance(separation, ExternalSeparation)
    rows = [
        [
            row_to_item(row).get_name(separation),
            *(round(float(row[field]), 3) for field in ("start", "end", "pitch", "energy")),
            int(row["talker"]) + 1,
            separation.talker_names[row["talker"]],
            round(float(row["margin"]), 6) if has_objective else "",
            _STATE_NAMES[LockState(row["lock_state"])],
        ]
        for index in range(len(separation.sections))
        for row in build_stream_rows(separation, index)
    ]
    return format_csv(_HEADER, rows)
