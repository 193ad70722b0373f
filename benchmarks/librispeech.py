"""Lists the talkers of LibriSpeech, in the layout of its archives.

LibriSpeech/SPEAKERS.TXT
LibriSpeech/SUBSET/SPEAKER/CHAPTER/SPEAKER-CHAPTER-UTTERANCE.flac
"""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

import soundfile

from cochannel_gui.auditory.filterbank import SAMPLE_RATE
from cochannel_gui.errors import CochannelError
from cochannel_gui.io.text import read_text_file

# Training used none of its talkers, but those of dev-clean and of parts of test-other and train-*.
TEST_SUBSET = "test-clean"
_SPEAKER_TABLE_NAME = "SPEAKERS.TXT"
_UTTERANCE_PATTERN = "[0-9]*/[0-9]*.flac"  # excludes hidden files, such as macOS's ._NAME.flac


class Talker(NamedTuple):
    """A row of SPEAKERS.TXT with its audio files."""

    talker_id: str
    sex: str  # "F" or "M"
    subset: str
    utterance_paths: list[Path]  # sorted by name


def _parse_speaker_table(text: str) -> dict[str, tuple[str, str]]:
    """Return the sex and subset by talker ID. The last column, NAME, may contain the delimiter."""
    rows = {}
    for line_number, line in enumerate(map(str.strip, text.split("\n")), 1):
        if not line or line.startswith(";"):
            continue
        match [cell.strip() for cell in line.split("|")]:
            case [talker_id, "F" | "M" as sex, subset, *_]:
                rows[talker_id] = sex, subset
            case _:
                raise CochannelError(
                    f"line {line_number} must be “ID | F or M | SUBSET | …”, got “{line[:60]}”"
                )
    return rows


def _find_subset_directory(directory: Path) -> Path:
    if not directory.is_dir():
        raise CochannelError(f"{directory} is not a directory.")
    for candidate in (directory / TEST_SUBSET, directory / "LibriSpeech" / TEST_SUBSET, directory):
        if any(candidate.glob(f"[0-9]*/{_UTTERANCE_PATTERN}")):
            return candidate
    raise CochannelError(
        f"{directory} contains neither {TEST_SUBSET}/SPEAKER/CHAPTER/*.flac nor "
        f"SPEAKER/CHAPTER/*.flac. Extract {TEST_SUBSET}.tar.gz from https://www.openslr.org/12, "
        "or pass the directory of another subset."
    )


def _find_speaker_table(subset_directory: Path) -> Path:
    # The subset may be a symbolic link, with the table beside either the link or its target.
    for directory in (subset_directory, subset_directory.parent, subset_directory.resolve().parent):
        for path in directory.glob(_SPEAKER_TABLE_NAME, case_sensitive=False):
            return path
    raise CochannelError(
        f"{_SPEAKER_TABLE_NAME}, which gives each talker's sex and subset, "
        f"must be in or beside {subset_directory}."
    )


def list_talkers(directory: Path) -> list[Talker]:
    """Return the talkers of a subset, or of test-clean for the corpus root, sorted by ID."""
    subset_directory = _find_subset_directory(directory)
    table_path = _find_speaker_table(subset_directory)
    rows = read_text_file(table_path, _parse_speaker_table)
    talkers = []
    for talker_directory in sorted(subset_directory.glob("[0-9]*/")):
        if paths := sorted(talker_directory.glob(_UTTERANCE_PATTERN), key=lambda path: path.name):
            if (talker_id := talker_directory.name) not in rows:
                raise CochannelError(f"{table_path} has no row for the talker {talker_id}.")
            talkers.append(Talker(talker_id, *rows[talker_id], paths))
    return talkers


@contextmanager
def open_utterance(path: Path) -> Iterator[soundfile.SoundFile]:
    """Open `path` for reading. A decoding error or an unexpected format raises `CochannelError`."""
    try:
        with soundfile.SoundFile(path) as file:
            if (file.samplerate, file.channels) != (SAMPLE_RATE, 1):
                raise CochannelError(
                    f"{path} must have 1 channel at {SAMPLE_RATE} Hz, "
                    f"got {file.channels} at {file.samplerate} Hz."
                )
            yield file
    except soundfile.LibsndfileError as error:
        raise CochannelError(f"Cannot read {path}: {error.error_string}") from None
