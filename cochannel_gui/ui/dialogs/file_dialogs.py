"""The system's file dialogs. Each starts in the directory that was last used."""

import sys
from collections.abc import Sequence
from itertools import count
from pathlib import Path

from PySide6.QtWidgets import QFileDialog, QWidget

from cochannel_gui.ui.dialogs.questions import confirm_overwrite
from cochannel_gui.ui.services.preferences import get_dialog_directory, set_dialog_directory


def _accept_names(names: Sequence[str]) -> list[Path]:
    """A cancelled dialog returns an empty name."""
    paths = [Path(name) for name in names if name]
    if paths:
        set_dialog_directory(paths[0].parent)
    return paths


def _format_patterns(suffixes: Sequence[str]) -> str:
    """GTK matches patterns case-sensitively; other dialogs ignore case, or do not know brackets."""
    patterns = [f"*{suffix}" for suffix in suffixes]
    if sys.platform not in ("win32", "darwin"):
        patterns += [
            "".join(f"[{c.lower()}{c.upper()}]" if c.isalpha() else c for c in pattern)
            for pattern in patterns
        ]
    return " ".join(patterns)


def choose_files(
    parent: QWidget,
    title: str,
    filter_name: str,
    suffixes: Sequence[str],
    *,
    allows_multiple: bool = False,
) -> list[Path]:
    """Ask for existing files. The list is empty if the user cancels."""
    filters = f"{filter_name} ({_format_patterns(suffixes)});;All files (*)"
    option = QFileDialog.Option.HideNameFilterDetails
    arguments = parent, title, str(get_dialog_directory()), filters, "", option
    if allows_multiple:
        return _accept_names(QFileDialog.getOpenFileNames(*arguments)[0])
    return _accept_names(QFileDialog.getOpenFileName(*arguments)[:1])


def choose_directory(parent: QWidget, title: str) -> Path | None:
    """Ask for an existing directory. Return None if the user cancels."""
    name = QFileDialog.getExistingDirectory(parent, title, str(get_dialog_directory()))
    return next(iter(_accept_names([name])), None)


def _find_unused_stem(directory: Path, stem: str, suffixes: Sequence[str]) -> str:
    """Accepting a suggested name must never replace a file."""
    candidates = (f"{stem}-{number}" if number > 1 else stem for number in count(1))
    return next(
        candidate
        for candidate in candidates
        if not any((directory / (candidate + suffix)).exists() for suffix in suffixes)
    )


def choose_save_path(
    parent: QWidget, title: str, stem: str, format_names: dict[str, str]
) -> Path | None:
    """Ask where to write. `format_names` maps each allowed suffix to its name.

    A file name without such a suffix gets that of the chosen filter.
    """
    directory, suffixes = get_dialog_directory(), list(format_names)
    suffix_by_filter = {f"{name} (*{suffix})": suffix for suffix, name in format_names.items()}
    suggested_name = _find_unused_stem(directory, stem, suffixes) + suffixes[0] * (
        len(suffixes) == 1
    )
    name, chosen_filter = QFileDialog.getSaveFileName(
        parent, title, str(directory / suggested_name), ";;".join(suffix_by_filter)
    )
    if not name:
        return None
    path = _accept_names([name])[0]
    if path.suffix.lower() in map(str.lower, suffixes):
        return path
    path = path.with_name(path.name + suffix_by_filter.get(chosen_filter, suffixes[0]))
    return path if confirm_overwrite(parent, [path]) else None
