"""Reads tiers from a TextGrid, an ELAN file, RTTM or Audacity's labels."""

from collections.abc import Sequence
from pathlib import Path

from cochannel_gui.core.annotations import Tier, build_default_tiers
from cochannel_gui.core.separation import Separation
from cochannel_gui.errors import CochannelError
from cochannel_gui.io.labels.audacity import parse_audacity_labels
from cochannel_gui.io.labels.rttm import get_recording_tiers, is_rttm, parse_rttm
from cochannel_gui.io.labels.textgrid import parse_textgrid
from cochannel_gui.io.pitch.reaper import check_est_signature
from cochannel_gui.io.praat_text import check_praat_signature, is_praat_text
from cochannel_gui.io.text import read_text_file

_SIGNATURE_CHECKS = (check_praat_signature, check_est_signature)


def parse_tiers(
    text: str, recording_name: str = "", talker_names: Sequence[str] = Separation.talker_names
) -> tuple[Tier, ...]:
    """Recognize the format of `text`, and return at least one tier.

    `recording_name` selects among the recordings that the file refers to. A tier of a speaker or a
    participant in `talker_names` is tied to that talker.
    """
    if is_praat_text(text):
        tiers = parse_textgrid(text)
    elif text.lstrip().startswith("<"):
        # The XML parser's import would delay the first paint.
        from cochannel_gui.io.labels.eaf_reader import parse_eaf

        tiers = parse_eaf(text, recording_name, talker_names)
    elif is_rttm(text):
        tiers_by_file_id = parse_rttm(text, talker_names)
        tiers, *other_recordings = tiers_by_file_id.values()
        if other_recordings:
            tiers = get_recording_tiers(tiers_by_file_id, recording_name)
    else:
        tiers = build_default_tiers(parse_audacity_labels(text))
    if not tiers:
        raise CochannelError("it contains no labels")
    for start, end, _ in (annotation for tier in tiers for annotation in tier.annotations):
        if start > end:
            raise CochannelError(f"a label must not end before it starts, got {start} s to {end} s")
    return tiers


def read_tiers(
    path: Path, recording_name: str = "", talker_names: Sequence[str] = Separation.talker_names
) -> tuple[Tier, ...]:
    """Read a file with `parse_tiers`. A `CochannelError` names the file and the cause."""
    return read_text_file(
        path, lambda text: parse_tiers(text, recording_name, talker_names), _SIGNATURE_CHECKS
    )


def read_tiers_of_recordings(path: Path, recording_names: Sequence[str]) -> list[tuple[Tier, ...]]:
    """Return the tiers of each recording. For several, the file must be RTTM with all their IDs."""
    if len(recording_names) == 1:
        return [read_tiers(path, recording_names[0])]

    def parse_recordings(text: str) -> list[tuple[Tier, ...]]:
        if is_praat_text(text) or not is_rttm(text):
            raise CochannelError(
                f"only RTTM can annotate several recordings, got {len(recording_names)} inputs; "
                "run the command once for each"
            )
        tiers_by_file_id = parse_rttm(text, Separation.talker_names)
        return [get_recording_tiers(tiers_by_file_id, name) for name in recording_names]

    return read_text_file(path, parse_recordings, _SIGNATURE_CHECKS)
