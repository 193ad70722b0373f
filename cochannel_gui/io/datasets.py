"""Reads a dataset: mixtures, their two sources, and optionally mixtures.csv."""

from dataclasses import dataclass
from pathlib import Path

from cochannel_gui.auditory.filterbank import SAMPLE_RATE
from cochannel_gui.core.recording import Recording
from cochannel_gui.errors import CochannelError
from cochannel_gui.io.audio.reader import read_recording
from cochannel_gui.io.audio.search import AUDIO_SUFFIXES, search_audio
from cochannel_gui.io.csv_table import read_records
from cochannel_gui.io.dataset_layout import find_source_directories
from cochannel_gui.utils.arrays import Floats, slice_with_padding

_MAX_LISTED_DATASETS = 10
_UNKNOWN_SEX_INITIALS = ("", "u", "?", "-")
_LENGTH_TOLERANCE_SAMPLES = SAMPLE_RATE // 10


@dataclass(frozen=True)
class Mixture:
    """The files of one mixture in a dataset, and its metadata from mixtures.csv."""

    name: str
    path: Path
    source_paths: tuple[Path, ...]  # those that exist
    sex_pair: str = ""  # "SG" for the same gender, "DG" for different genders, or "" if unknown
    talker_ids: tuple[str, ...] = ()
    relative_path: Path = Path()  # under the directory of mixtures


def find_audio_files(directory: Path) -> list[Path]:
    """Return the sorted audio files under `directory`, as `search_audio` selects them."""
    return search_audio(directory).files


def find_talker_files(directory: Path) -> dict[str, list[Path]]:
    """Return the audio files by talker subdirectory. Datasets under `directory` are excluded."""
    if not directory.is_dir():
        raise CochannelError(f"{directory} is not a directory.")
    search_result = search_audio(directory)
    files_by_talker: dict[str, list[Path]] = {}
    for path in search_result.files:
        talker, *remaining_parts = path.relative_to(directory).parts
        if remaining_parts and not any(map(path.is_relative_to, search_result.mixture_directories)):
            files_by_talker.setdefault(talker, []).append(path)
    return files_by_talker


def _find_sources(relative_path: Path, source_directories: list[Path]) -> tuple[Path, ...]:
    suffixes = (relative_path.suffix, *AUDIO_SUFFIXES, *map(str.upper, AUDIO_SUFFIXES))
    source_paths = []
    for directory in source_directories:
        candidates = (directory / relative_path.with_suffix(suffix) for suffix in suffixes)
        if source_path := next(filter(Path.is_file, candidates), None):
            source_paths.append(source_path)
    return tuple(source_paths)


def find_source_files(mixture_path: Path) -> tuple[Path, ...]:
    """Return the clean sources that exist for a mixture, or () if it is not in a dataset."""
    mixture_path = mixture_path.absolute()
    for directory in mixture_path.parents:
        if source_directories := find_source_directories(directory):
            return _find_sources(mixture_path.relative_to(directory), source_directories)
    return ()


def _get_sex_pair(row: dict[str, str]) -> str:
    sexes = [row.get(column, "")[:1].casefold() for column in ("sex1", "sex2")]
    if any(sex in _UNKNOWN_SEX_INITIALS for sex in sexes):
        return ""
    return "SG" if sexes[0] == sexes[1] else "DG"


def _normalize_name(name: str) -> str:
    """Spreadsheets drop leading zeros, and `escape_cell` may have prefixed an apostrophe."""
    return name.lstrip("'0")


def _read_metadata(path: Path) -> dict[str, dict[str, str]]:
    """Return the rows of mixtures.csv, if it exists, by exact and by normalized name."""
    rows = read_records(path, "name") if path.exists() else []
    return {_normalize_name(row["name"]): row for row in rows} | {row["name"]: row for row in rows}


def _find_mixture_directory(directory: Path) -> Path:
    if find_source_directories(directory):
        return directory
    candidates = search_audio(directory).mixture_directories
    if len(candidates) > 1:
        names = ", ".join(
            str(path.parent.relative_to(directory)) for path in candidates[:_MAX_LISTED_DATASETS]
        )
        raise CochannelError(
            f"{directory} holds {len(candidates)} sets; choose one of them: {names}"
        )
    if not candidates:
        raise CochannelError(f"{directory} is not a set: it needs audio in mix/, s1/ and s2/.")
    return candidates[0]


def read_dataset(directory: Path) -> list[Mixture]:
    """List the mixtures of a dataset.

    `directory` is the dataset, one of its mixture directories, or an ancestor of only one dataset.
    """
    mixture_directory = _find_mixture_directory(directory.absolute())
    if not (paths := find_audio_files(mixture_directory)):
        raise CochannelError(f"{mixture_directory} contains no audio files.")
    source_directories = find_source_directories(mixture_directory)
    rows = _read_metadata(mixture_directory.parent / "mixtures.csv")
    mixtures = []
    for path in paths:
        row = rows.get(path.stem) or rows.get(path.name) or rows.get(_normalize_name(path.stem), {})
        talker_ids = tuple(row[column] for column in ("talker1", "talker2") if row.get(column))
        relative_path = path.relative_to(mixture_directory)
        source_paths = _find_sources(relative_path, source_directories)
        mixtures.append(
            Mixture(path.stem, path, source_paths, _get_sex_pair(row), talker_ids, relative_path)
        )
    return mixtures


def read_sources(paths: tuple[Path, ...], recording: Recording) -> tuple[Floats, Floats]:
    """Read two clean sources at 16 kHz, trimmed or zero-padded to the length of `recording`."""
    if len(paths) != 2:
        raise CochannelError(f"{recording.name} needs two clean sources, got {len(paths)}.")
    expected_length = len(recording.analysis_samples)
    sources = [read_recording(path).analysis_samples for path in paths]
    actual_length = max(map(len, sources))
    if abs(actual_length - expected_length) > _LENGTH_TOLERANCE_SAMPLES:
        raise CochannelError(
            f"The longer of {paths[0]} and {paths[1]} must be as long as {recording.name}, "
            f"{expected_length / SAMPLE_RATE:.2f} s, got {actual_length / SAMPLE_RATE:.2f} s."
        )
    first, second = (slice_with_padding(source, 0, expected_length) for source in sources)
    return first, second
