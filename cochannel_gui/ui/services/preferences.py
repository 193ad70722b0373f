"""Everything that the app stores between runs, apart from autosaves. The keys never change."""

from enum import StrEnum
from pathlib import Path
from typing import NamedTuple, cast

from PySide6.QtCore import QByteArray, QSettings

_MAX_RECENT_FILE_COUNT = 8


class DeviceKind(StrEnum):
    """The direction of a sound device, as sounddevice spells it."""

    OUTPUT = "output"
    INPUT = "input"


class StoredLayout(NamedTuple):
    """The user's changes to one layout. The states are empty if there are none."""

    dock_state: QByteArray  # from `QMainWindow.saveState`
    has_custom_sizes: bool  # whether the user resized or moved a dock
    lane_state: bytes  # from `LaneState.save_state`


def get_recent_files() -> list[Path]:
    """Return the recently opened files, newest first."""
    entries = cast(list[str], QSettings().value("recent", [], list))
    return [Path.from_uri(entry) if entry.startswith("file:") else Path(entry) for entry in entries]


def add_recent_file(path: Path) -> None:
    """Put `path` first in the recent files."""
    paths = dict.fromkeys([path.absolute(), *get_recent_files()])
    # A URI keeps the bytes of a name that is not UTF-8, which a Qt string would lose.
    QSettings().setValue("recent", [path.as_uri() for path in paths][:_MAX_RECENT_FILE_COUNT])


def get_dialog_directory() -> Path:
    """Return the directory in which file dialogs start."""
    return Path(str(QSettings().value("folder", "")))


def set_dialog_directory(directory: Path) -> None:
    """Set the directory in which file dialogs start."""
    QSettings().setValue("folder", str(directory))


def get_device_name(kind: DeviceKind) -> str:
    """Return the chosen sound device, or "" for the system's default."""
    return str(QSettings().value(f"device/{kind}", ""))


def set_device_name(kind: DeviceKind, name: str) -> None:
    """Choose a sound device, or the system's default with ""."""
    QSettings().setValue(f"device/{kind}", name)


def get_dark_theme(default: bool) -> bool:
    """Return whether the user chose the dark theme, or `default` if they chose neither."""
    return bool(QSettings().value("dark", default, bool))


def set_dark_theme(is_dark: bool) -> None:
    """Store the user's choice of theme."""
    QSettings().setValue("dark", is_dark)


def _get_bytes(key: str) -> QByteArray:
    """A missing or invalid entry gives an empty array, which Qt's restore methods ignore."""
    value = QSettings().value(key)
    return value if isinstance(value, QByteArray) else QByteArray()


def get_window_geometry() -> QByteArray:
    """Return what `set_window_geometry` stored."""
    return _get_bytes("layout/window")


def set_window_geometry(geometry: QByteArray) -> None:
    """Store the result of the main window's `saveGeometry`."""
    QSettings().setValue("layout/window", geometry)


def get_layout_name() -> str:
    """Return the name of the layout that the user last chose, or ""."""
    return str(QSettings().value("layout/current", ""))


def set_layout_name(name: str) -> None:
    """Store the user's choice of layout."""
    QSettings().setValue("layout/current", str(name))


def get_stored_layout(name: str) -> StoredLayout:
    """Return what `set_stored_layout` stored for the layout `name`."""
    return StoredLayout(
        _get_bytes(f"layout/{name}/docks"),
        bool(QSettings().value(f"layout/{name}/custom_sizes", False, bool)),
        bytes(_get_bytes(f"layout/{name}/lanes").data()),
    )


def set_stored_layout(name: str, layout: StoredLayout) -> None:
    """Store the docks and the lanes of the layout `name`."""
    settings = QSettings()
    settings.setValue(f"layout/{name}/docks", layout.dock_state)
    settings.setValue(f"layout/{name}/custom_sizes", layout.has_custom_sizes)
    settings.setValue(f"layout/{name}/lanes", QByteArray(layout.lane_state))


def flush_preferences() -> None:
    """Write pending changes to disk."""
    QSettings().sync()
