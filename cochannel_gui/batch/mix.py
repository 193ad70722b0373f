"""Creates datasets of mixtures with their sources."""

import io
from collections.abc import Iterator
from itertools import chain, count
from pathlib import Path
from typing import NamedTuple

import numpy as np
import soundfile

from cochannel_gui.auditory.filterbank import SAMPLE_RATE
from cochannel_gui.errors import CochannelError, NoteCallback, escape_undecodable
from cochannel_gui.evaluation.mixtures import scale_to_snr
from cochannel_gui.io.audio.reader import read_recording
from cochannel_gui.io.csv_table import escape_cell, format_csv, read_records
from cochannel_gui.io.datasets import find_talker_files
from cochannel_gui.io.output_directory import OutputDirectory
from cochannel_gui.utils.arrays import Floats

_METADATA_FILE_NAME = "mixtures.csv"
_METADATA_COLUMNS = ("name", "sex1", "sex2", "talker1", "talker2", "snr")


class GeneratedMixture(NamedTuple):
    """A mixture that is ready to be written to a dataset."""

    metadata: dict[str, str]  # its row of mixtures.csv
    sources: tuple[Floats, Floats]  # at 16 kHz; the mixture is their sum


def _read_samples(path: Path, notify: NoteCallback) -> Floats:
    recording = read_recording(path)
    for note in recording.notes:
        notify(note)
    return recording.analysis_samples


def mix_files(
    first_path: Path,
    second_path: Path,
    snr_db: float,
    dataset_directory: Path,
    notify: NoteCallback,
) -> Iterator[GeneratedMixture]:
    """Yield one mixture of two files, with a name that is unused in `dataset_directory`."""
    sources = scale_to_snr(
        _read_samples(first_path, notify), _read_samples(second_path, notify), snr_db
    )
    stem = escape_undecodable(f"{first_path.stem}_{second_path.stem}")
    candidates = chain([stem], (f"{stem}-{number}" for number in count(2)))
    name = next(c for c in candidates if not (dataset_directory / "mix" / f"{c}.flac").exists())
    yield GeneratedMixture({"name": name, "snr": f"{snr_db:g}"}, sources)


def _sample_excerpt(
    paths: list[Path], duration_seconds: float, rng: np.random.Generator, notify: NoteCallback
) -> Floats:
    """Return a random excerpt of up to `duration_seconds`, concatenating files as required."""
    sample_count = round(duration_seconds * SAMPLE_RATE)
    samples: Floats = np.zeros(0, np.float32)
    for index in rng.permutation(len(paths)):
        samples = np.concatenate([samples, _read_samples(paths[index], notify)])
        if len(samples) >= sample_count:
            break
    start = rng.integers(max(len(samples) - sample_count, 0) + 1)
    return samples[start : start + sample_count]


def _read_sexes(speech_directory: Path) -> dict[str, str]:
    """Return the sexes by talker ID, from a talkers.csv in or else beside `speech_directory`."""
    for directory in (speech_directory, speech_directory.absolute().parent):
        if (path := directory / "talkers.csv").exists():
            return {row["talker"]: row.get("sex", "") for row in read_records(path, "talker")}
    return {}


def _sample_talker_pair(
    sexes: dict[str, str], is_same_sex: bool, rng: np.random.Generator
) -> tuple[str, str]:
    """Return two different keys of `sexes`, which satisfy `is_same_sex` if possible."""
    first_id = str(rng.choice(list(sexes)))
    remaining_ids = [talker_id for talker_id in sexes if talker_id != first_id]
    matching_ids = [i for i in remaining_ids if (sexes[i] == sexes[first_id]) == is_same_sex]
    return first_id, str(rng.choice(matching_ids or remaining_ids))


def mix_talkers(
    speech_directory: Path,
    mixture_count: int,
    duration_seconds: float,
    snr_db: float,
    seed: int,
    notify: NoteCallback,
) -> Iterator[GeneratedMixture]:
    """Yield mixtures of random excerpts. `speech_directory` has a subdirectory for each talker.

    If a talkers.csv in or beside it gives the sexes, the mixtures of even index are same-sex.
    """
    paths_by_talker = find_talker_files(speech_directory)
    if len(paths_by_talker) < 2:
        raise CochannelError(
            f"{speech_directory} must have a subdirectory of audio for each of at least 2 talkers, "
            f"found {len(paths_by_talker)}."
        )
    known_sexes = _read_sexes(speech_directory)
    sexes = {talker_id: known_sexes.get(talker_id, "") for talker_id in paths_by_talker}
    rng = np.random.default_rng(seed)
    for index in range(mixture_count):
        talker_ids = _sample_talker_pair(sexes, index % 2 == 0, rng)
        first_excerpt, second_excerpt = (
            _sample_excerpt(paths_by_talker[i], duration_seconds, rng, notify) for i in talker_ids
        )
        values = (f"m{index:03}", *(sexes[i] for i in talker_ids), *talker_ids, f"{snr_db:g}")
        metadata = dict(zip(_METADATA_COLUMNS, values, strict=True))
        yield GeneratedMixture(metadata, scale_to_snr(first_excerpt, second_excerpt, snr_db))


def _encode_flac(samples: Floats) -> bytes:
    buffer = io.BytesIO()
    soundfile.write(buffer, samples, SAMPLE_RATE, "PCM_24", format="FLAC")
    return buffer.getvalue()


def _write_mixture(
    name: str, sources: tuple[Floats, Floats], output_directory: OutputDirectory
) -> None:
    """Write s1/, s2/ and mix/NAME.flac. All three paths are checked before the first write."""
    signals = {"s1": sources[0], "s2": sources[1], "mix": sources[0] + sources[1]}
    contents = {
        f"{subdirectory}/{name}.flac": _encode_flac(samples)
        for subdirectory, samples in signals.items()
    }
    output_directory.check_replaceable(*contents)
    for relative_path, data in contents.items():
        path = output_directory.path / relative_path
        if path.exists() and not output_directory.overwrite and path.read_bytes() != data:
            raise CochannelError(
                f"{path} exists and belongs to a different mixture. "
                "Choose another directory for --out, or pass --overwrite."
            )
    for relative_path, data in contents.items():
        output_directory.write_bytes(relative_path, data)


def _read_metadata(output_directory: OutputDirectory) -> dict[str, dict[str, str]]:
    """Return the rows of mixtures.csv by name, or none if the file does not exist."""
    path = output_directory.path / _METADATA_FILE_NAME
    return {row["name"]: row for row in read_records(path, "name")} if path.exists() else {}


def _update_metadata(
    output_directory: OutputDirectory, new_rows: dict[str, dict[str, str]]
) -> None:
    with output_directory.acquire_lock():
        rows = list((_read_metadata(output_directory) | new_rows).values())
        header = list(dict.fromkeys([*_METADATA_COLUMNS, *(key for row in rows for key in row)]))
        lines = ([row.get(key, "") for key in header] for row in rows)
        output_directory.write_text(_METADATA_FILE_NAME, format_csv(header, lines))


def write_dataset(
    mixtures: Iterator[GeneratedMixture], output_directory: OutputDirectory
) -> Iterator[str]:
    """Add `mixtures` to a dataset, and yield each name.

    mixtures.csv keeps its other rows and columns, and is updated even if the run is interrupted.
    """
    output_directory.check_replaceable(_METADATA_FILE_NAME)
    _read_metadata(output_directory)  # an unreadable file raises before anything is written
    new_rows = {}
    try:
        for metadata, sources in mixtures:
            _write_mixture(metadata["name"], sources, output_directory)
            new_rows[escape_cell(metadata["name"])] = metadata
            yield metadata["name"]
    finally:
        if new_rows:
            _update_metadata(output_directory, new_rows)
