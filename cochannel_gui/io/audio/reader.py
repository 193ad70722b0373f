"""Reads any audio file that FFmpeg can decode into a mono recording on the file's own timeline."""

from dataclasses import replace
from pathlib import Path
from typing import Literal

from cochannel_gui.core.recording import Recording
from cochannel_gui.errors import CochannelError, escape_undecodable
from cochannel_gui.utils.cancellation import CancelCheck, never_cancel

TrackChoice = int | Literal["all"] | None  # counted from 1, or None for the file's default


def _add_recordings(first: Recording, second: Recording) -> Recording:
    """Return the sum, at the higher sample rate and the greater length."""
    sample_rate = max(first.sample_rate, second.sample_rate)
    waveforms = [recording.resample_to(sample_rate) for recording in (first, second)]
    shorter, longer = sorted(waveforms, key=len)
    if not longer.flags.writeable:  # a recording owns it; a resampled array is already a copy
        longer = longer.copy()
    longer[: len(shorter)] += shorter
    notes = tuple(dict.fromkeys(first.notes + second.notes))
    channel_count = max(first.channel_count, second.channel_count)
    return replace(
        first, samples=longer, sample_rate=sample_rate, channel_count=channel_count, notes=notes
    )


def _read_tracks(
    path: Path, channel: int | None, track: TrackChoice, check_cancelled: CancelCheck
) -> Recording:
    from cochannel_gui.io.audio.track_reader import read_track

    if path.exists() and not path.is_file():
        raise CochannelError("it is a directory" if path.is_dir() else "it is not a regular file")
    if not path.stat().st_size:
        raise CochannelError("the file is empty")
    first_track = 1 if track == "all" else track
    recording, track_number = read_track(path, channel, first_track, check_cancelled)
    track_count = len(recording.track_names)
    if track_count < 2:
        return recording
    if track == "all":
        for track_number in range(2, track_count + 1):
            addend, _ = read_track(path, channel, track_number, check_cancelled)
            recording = _add_recordings(recording, addend)
        return replace(recording, mixdown=f"The sum of {track_count} tracks")
    notes = recording.notes
    if track is None:
        notes += (
            f"{recording.name} has {track_count} audio tracks: {', '.join(recording.track_names)}. "
            f"Using track {track_number}. To choose one or mix them, "
            "pass --track N or --track all, or choose File > Use one track.",
        )
    mixdown = ", ".join(filter(None, [f"Track {track_number} of {track_count}", recording.mixdown]))
    return replace(recording, mixdown=mixdown, notes=notes)


def read_recording(
    path: Path,
    channel: int | None = None,
    check_cancelled: CancelCheck = never_cancel,
    track: TrackChoice = None,
) -> Recording:
    """Read an audio file as mono. A `CochannelError` names the file and the cause.

    `channel` and `track` count from 1; by default, the channels of the default track are mixed.
    `check_cancelled` is called for each block, and raises to cancel.
    """
    # FFmpeg is slow to load, and the window imports this module before its first paint.
    from av import FFmpegError
    from soundfile import LibsndfileError

    try:
        return _read_tracks(path, channel, track, check_cancelled)
    except CochannelError as error:
        cause = str(error)
    except FFmpegError, LibsndfileError:
        cause = "it is not audio in a known format, or is damaged"
    except OSError as error:
        cause = str(error.strerror).lower()
    raise CochannelError(escape_undecodable(f"Cannot read {path}: {cause}."))
