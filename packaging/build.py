"""Builds the desktop bundle for this system into dist/, and tries it on an example."""

import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from PySide6.QtGui import QImageReader

from cochannel_gui.io.examples import list_examples
from cochannel_gui.io.export_kind import ExportKind

PACKAGING_DIRECTORY = Path(__file__).resolve().parent
PROJECT_DIRECTORY = PACKAGING_DIRECTORY.parent


def check_bundle(command: Path) -> None:
    """An evaluation and the exports load nearly every library in the bundle."""
    sources = list_examples()[0].source_paths
    with tempfile.TemporaryDirectory() as directory:
        for arguments in (
            ["mix", *sources, "--out", "set"],
            ["separate", "set", "--out", "separated", "--export", ",".join(ExportKind)],
            ["evaluate", "set", "--out", "evaluation"],
        ):
            subprocess.run([command, *arguments], cwd=directory, check=True)


def main() -> None:
    """Build the bundle, add the license and the desktop files, and run it."""
    icon = PROJECT_DIRECTORY / "cochannel_gui" / "resources" / "icon.svg"
    (PROJECT_DIRECTORY / "build").mkdir(exist_ok=True)
    reader = QImageReader(str(icon))
    reader.setScaledSize(reader.size() * 8)
    reader.read().save(str(PROJECT_DIRECTORY / "build" / "icon.png"))
    subprocess.run(
        [sys.executable, "-m", "PyInstaller", "-y", PACKAGING_DIRECTORY / "bundle.spec"],
        cwd=PROJECT_DIRECTORY,
        check=True,
    )
    extras = [PROJECT_DIRECTORY / "LICENSE", PROJECT_DIRECTORY / "docs" / "credits.md"]
    if sys.platform == "linux":
        extras += [icon, *(PACKAGING_DIRECTORY / "linux").iterdir()]
    for path in extras:
        shutil.copy(path, PROJECT_DIRECTORY / "dist" / "cochannel-gui")
    check_bundle(PROJECT_DIRECTORY / "dist" / "cochannel-gui" / "cochannel")


if __name__ == "__main__":
    main()
