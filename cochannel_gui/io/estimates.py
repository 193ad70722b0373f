"""Finds and reads another system's two outputs for each mixture of a dataset."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from functools import cache
from itertools import product
from pathlib import Path, PurePath
from typing import NamedTuple

from cochannel_gui.auditory.filterbank import SAMPLE_RATE
from cochannel_gui.core.recording import Recording
from cochannel_gui.errors import CochannelError, NoteCallback
from cochannel_gui.io.audio.reader import read_recording
from cochannel_gui.io.audio.search import AUDIO_SUFFIXES
from cochannel_gui.io.datasets import Mixture
from cochannel_gui.io.file_identity import compute_file_hash
from cochannel_gui.io.output_directory import RESULT_FILE_NAME, read_saved_result

OWN_SYSTEM_NAME = "This run"  # in tables and plots, beside the other systems
MAX_NAME_LENGTH = 40
_MAX_LISTED_MIXTURES = 3
_LENGTH_TOLERANCE_SECONDS = 0.25  # more than a lossy codec's padding
# The path of output `number` under a system's directory, without its suffix.
_LAYOUTS = ("{name}/talker{number}", "s{number}/{name}", "S{number}/{name}", "{name}/s{number}")


class System(NamedTuple):
    """Another system, or an earlier run."""

    name: str
    directory: Path
    estimate_paths: dict[Path, tuple[Path, ...]]  # two files by `Mixture.path`, where it has both


def check_system_names(names: Iterable[str]) -> None:
    """Raise `CochannelError` unless each of `names` is valid, and unique in any letter case."""
    used_names: dict[str, str] = {}
    for name in names:
        if not (name.isprintable() and 0 < len(name) <= MAX_NAME_LENGTH):
            raise CochannelError(
                f"A system's name must have 1 to {MAX_NAME_LENGTH} printable characters, "
                f"got {name!r}."
            )
        if (key := name.casefold()) == OWN_SYSTEM_NAME.casefold():
            raise CochannelError(f"The system name “{name}” is reserved. Choose another.")
        if key in used_names:
            other_name = used_names[key]
            detail = f" and “{name}”, which differ only in letter case" * (name != other_name)
            raise CochannelError(
                f"System names must differ, got “{other_name}”{detail or ' twice'}."
            )
        used_names[key] = name


def _list_audio_by_stem(directory: Path) -> dict[str, Path]:
    """Of files with one stem, the first in the order of AUDIO_SUFFIXES is returned."""
    with suppress(OSError):
        paths = [path for path in directory.iterdir() if path.suffix.lower() in AUDIO_SUFFIXES]
        paths.sort(key=lambda path: AUDIO_SUFFIXES.index(path.suffix.lower()), reverse=True)
        return {path.stem: path for path in paths}
    return {}


def _index_saved_results(directory: Path) -> dict[str, list[str]]:
    """Return the names of the results of `cochannel separate`, by the hash of their input."""
    names_by_hash: dict[str, list[str]] = {}
    for name in sorted(path.parent.name for path in directory.glob(f"*/{RESULT_FILE_NAME}")):
        if isinstance(input_hash := read_saved_result(directory / name).get("input_digest"), str):
            names_by_hash.setdefault(input_hash, []).append(name)
    return names_by_hash


def _list_candidate_names(mixtures: Sequence[Mixture], directory: Path) -> list[list[str]]:
    """Return the names that each mixture's outputs may have under `directory`, best first.

    `cochannel separate` extends a name that is in use, so its results are identified by the hash
    of their input. A name that several mixtures share identifies none of them.
    """
    names_by_hash = _index_saved_results(directory)
    relative_names = [str(m.relative_path.with_name(m.name)) for m in mixtures]
    stem_counts, relative_name_counts = Counter(m.name for m in mixtures), Counter(relative_names)
    candidates = []
    for mixture, relative_name in zip(mixtures, relative_names, strict=True):
        names: list[str] = []
        if names_by_hash:
            with suppress(OSError):  # the job reports the error when it reads the mixture
                names += names_by_hash.get(compute_file_hash(mixture.path), [])
        names.sort(key=mixture.name.__ne__)
        names += [relative_name] * (relative_name_counts[relative_name] == 1)
        names += [mixture.name] * (stem_counts[mixture.name] == 1)
        candidates.append(names)
    return candidates


def _find_estimate_pair(
    directory: Path, names: Sequence[str], list_audio: Callable[[Path], dict[str, Path]]
) -> tuple[Path, ...]:
    for name, layout in product(names, _LAYOUTS):
        stems = [PurePath(layout.format(name=name, number=number)) for number in (1, 2)]
        paths = [list_audio(directory / stem.parent).get(stem.name) for stem in stems]
        if all(paths):
            return tuple(filter(None, paths))
    return ()


def _check_decodable(paths: Sequence[Path]) -> None:
    """Decode only the start of each file, unless that fails and the cause must be named."""
    from cochannel_gui.io.audio.decoder import has_decodable_audio  # FFmpeg is slow to load

    for path in paths:
        if not (path.is_file() and has_decodable_audio(path)):
            read_recording(path)


def _format_missing_outputs(mixtures: Sequence[Mixture], mixture_count: int) -> str:
    names = ", ".join(mixture.name for mixture in mixtures[:_MAX_LISTED_MIXTURES])
    return (
        f"lacks one or both outputs for {len(mixtures)} of {mixture_count} mixtures: "
        f"{names}{', …' * (len(mixtures) > _MAX_LISTED_MIXTURES)}"
    )


def _find_system(
    name: str, directory: Path, mixtures: Sequence[Mixture], notify: NoteCallback
) -> System:
    if not directory.is_dir():
        raise CochannelError(f"{name}: {directory} is not a directory.")
    list_audio = cache(_list_audio_by_stem)
    estimate_paths: dict[Path, tuple[Path, ...]] = {}
    missing_mixtures, errors = [], []
    for mixture, names in zip(mixtures, _list_candidate_names(mixtures, directory), strict=True):
        if not (paths := _find_estimate_pair(directory, names, list_audio)):
            missing_mixtures.append(mixture)
            continue
        try:
            _check_decodable(paths)
            estimate_paths[mixture.path] = paths
        except CochannelError as error:
            errors.append(f"{name}: {error}")
    if not estimate_paths:
        stem = mixtures[0].name
        raise CochannelError(
            errors[0]
            if errors
            else f"{name}: {directory} holds no outputs for this set. Expected audio files such "
            f"as {stem}/talker1.wav and {stem}/talker2.wav, which `cochannel separate` writes, "
            f"or s1/{stem}.wav and s2/{stem}.wav."
        )
    if missing_mixtures:
        errors.append(
            f"{name}: {directory} {_format_missing_outputs(missing_mixtures, len(mixtures))}."
        )
    for message in errors:
        notify(message)
    if errors:
        notify(f"{name} is compared on {len(estimate_paths)} of {len(mixtures)} mixtures.")
    return System(name, directory, estimate_paths)


def find_systems(
    named_directories: Sequence[tuple[str, Path]], mixtures: Sequence[Mixture], notify: NoteCallback
) -> list[System]:
    """Find the outputs for `mixtures` in each directory, before any of them is analyzed.

    `notify` receives the missing and the unreadable outputs. A system without any usable output
    raises `CochannelError`.
    """
    check_system_names(name for name, _ in named_directories)
    return [
        _find_system(name, directory.resolve(), mixtures, notify)
        for name, directory in named_directories
    ]


def check_estimate_duration(estimate: Recording, mixture: Recording) -> None:
    """Raise `CochannelError` unless `estimate` has about the duration of `mixture`."""
    if abs(estimate.duration_seconds - mixture.duration_seconds) > _LENGTH_TOLERANCE_SECONDS:
        raise CochannelError(
            f"{estimate.name} must be as long as {mixture.name}, {mixture.duration_seconds:.2f} s, "
            f"got {estimate.duration_seconds:.2f} s."
        )


def read_estimate(path: Path, mixture: Recording) -> Recording:
    """Read one output, which must have about the duration of `mixture`."""
    estimate = read_recording(path)
    check_estimate_duration(estimate, mixture)
    return estimate


def list_estimate_notes(estimates: Sequence[Recording], mixture: Recording) -> list[str]:
    """Return the notes on reading `estimates`, and on a bandwidth below that of `mixture`."""
    notes = [note for estimate in estimates for note in estimate.notes]
    sample_rate = min(estimate.sample_rate for estimate in estimates)
    if sample_rate < min(mixture.sample_rate, SAMPLE_RATE):
        notes.append(
            f"The sample rate is {sample_rate} Hz, so all sound above {sample_rate // 2} Hz "
            "counts as error."
        )
    return notes
