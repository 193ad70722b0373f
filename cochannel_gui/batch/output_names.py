"""Chooses each input's directory, DIR/NAME/, so that no other recording's results are replaced."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from functools import cache, partial
from itertools import count
from pathlib import Path
from typing import Any, NamedTuple

from cochannel_gui.errors import escape_undecodable
from cochannel_gui.io.audio.reader import TrackChoice
from cochannel_gui.io.file_identity import compute_file_hash
from cochannel_gui.io.output_directory import TABLE_NAME, OutputDirectory, read_saved_result

_RESERVED_NAMES = (TABLE_NAME, "..", ".")


class Destination(NamedTuple):
    """An input file, and the name of the subdirectory that receives its results."""

    input_path: Path
    name: str
    note: str = ""  # for the user, if an earlier run's results occupy the preferred name


def _compute_input_hash(path: Path) -> str:
    with suppress(OSError):  # the job reports the error when it reads the file
        return compute_file_hash(path) if path.is_file() else ""
    return ""


def _iter_candidate_names(stem: str, qualifier: str) -> Iterator[str]:
    yield from (stem, f"{stem}-{qualifier}")
    yield from (f"{stem}-{qualifier}-{number}" for number in count(2))


def _choose_destination(
    input_path: Path,
    candidate_names: Iterable[str],
    output_directory: OutputDirectory,
    is_same_audio: Callable[[dict[str, Any]], bool],
) -> Destination:
    """Choose the first name that is unused or whose saved result satisfies `is_same_audio`.

    When overwriting, a name with a result from the same path is preferred to an unused name.
    `candidate_names` must be infinite.
    """
    occupied_names: list[str] = []
    replaceable_names: list[str] = []
    for name in candidate_names:
        saved_result = read_saved_result(output_directory.path / name)
        if "input" not in saved_result:
            name = replaceable_names[0] if replaceable_names else name
            break
        if is_same_audio(saved_result):
            break
        if output_directory.overwrite and saved_result["input"] == str(input_path):
            replaceable_names.append(name)
        else:
            occupied_names.append(name)
    if not occupied_names:
        return Destination(input_path, name)
    note = (
        f"{occupied_names[0]}/ holds the results of another recording, track or channel, "
        f"so these are in {name}/."
    )
    return Destination(input_path, name, escape_undecodable(note))


def choose_destinations(
    input_paths: Sequence[Path],
    output_directory: OutputDirectory,
    channel: int | None,
    track: TrackChoice,
) -> list[Destination]:
    """Name each input by its stem, with a qualifier if another input or earlier run uses that.

    Names are compared case-insensitively, as on some file systems.
    """
    stem_counts = Counter(path.stem.casefold() for path in input_paths)
    sibling_counts = Counter((path.parent, path.stem.casefold()) for path in input_paths)
    get_input_hash = cache(_compute_input_hash)
    selection = {"track": track, "channel": channel}
    selection_text = "-".join(f"{key}{value}" for key, value in selection.items() if value)
    used_names = set(_RESERVED_NAMES)

    def choose_qualifier(path: Path) -> str:
        stem = path.stem.casefold()
        if stem_counts[stem] == 1 and selection_text:
            return selection_text
        return path.suffix[1:] if sibling_counts[path.parent, stem] > 1 else path.parent.name

    def is_name_available(path: Path, name: str) -> bool:
        other_input_count = stem_counts[name.casefold()] - (name == path.stem)
        return other_input_count == 0 and name.casefold() not in used_names

    def is_same_audio(path: Path, saved_result: dict[str, Any]) -> bool:
        settings = saved_result.get("settings")
        return (
            isinstance(settings, dict)
            and all(settings.get(key) == value for key, value in selection.items())
            and saved_result.get("input_digest") == get_input_hash(path)
        )

    destinations = []
    for path in input_paths:
        candidate_names = _iter_candidate_names(path.stem, choose_qualifier(path))
        available_names = filter(partial(is_name_available, path), candidate_names)
        destination = _choose_destination(
            path, available_names, output_directory, partial(is_same_audio, path)
        )
        used_names.add(destination.name.casefold())
        destinations.append(destination)
    return destinations
