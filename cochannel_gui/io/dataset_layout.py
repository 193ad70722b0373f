"""Recognizes the directory layouts of datasets: our own, wsj0-2mix, LibriMix, WHAM! and WHAMR!."""

import re
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

_MIXTURE_NAME_PATTERN = re.compile(r"mix(_clean|_both|_single)?(_anechoic|_reverb)?", re.IGNORECASE)
_SOURCE_NAME_PATTERN = re.compile(r"s[1-9](_anechoic|_reverb)?|noise", re.IGNORECASE)


def _rank_mixture_name(name: str) -> tuple[bool, bool, str]:
    """Two talkers come before one, and clean mixtures before noisy ones."""
    name = name.casefold()
    return "single" in name, "both" in name, name


def list_mixture_names(directory_names: Iterable[str]) -> list[str]:
    """Return the mixture directories among siblings, best first, if they form a dataset."""
    names = list(directory_names)
    if not any(map(_SOURCE_NAME_PATTERN.fullmatch, names)):
        return []
    return sorted(filter(_MIXTURE_NAME_PATTERN.fullmatch, names), key=_rank_mixture_name)


def _list_subdirectory_names(directory: Path) -> list[str]:
    with suppress(OSError):
        return [path.name for path in directory.iterdir() if path.is_dir()]
    return []


def find_source_directories(mixture_directory: Path) -> list[Path]:
    """Return those that exist of the two source directories of `mixture_directory`."""
    match = _MIXTURE_NAME_PATTERN.fullmatch(mixture_directory.name.casefold())
    if not match or match[1] == "_single":
        return []
    parent = mixture_directory.parent
    siblings = {name.casefold(): parent / name for name in _list_subdirectory_names(parent)}
    for suffix in (match[2] or "", "", "_anechoic"):
        source_names = (f"s1{suffix}", f"s2{suffix}")
        if source_directories := [siblings[name] for name in source_names if name in siblings]:
            return source_directories
    return []
