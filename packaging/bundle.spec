# PyInstaller recipe for all three systems. packaging/build.py runs it.
import sys
from pathlib import Path

from PyInstaller.utils.hooks import collect_submodules, copy_metadata

from cochannel_gui import __version__
from cochannel_gui.ui.app import LATE_MODULES

root = Path(SPECPATH).parent
icon = None if sys.platform == "linux" else str(root / "build" / "icon.png")
evaluation_extra = ("praat-parselmouth", "pystoi", "scikit-learn")
analysis = Analysis(
    [str(root / "packaging" / "entry.py")],
    pathex=[str(root)],
    datas=[
        (str(root / "cochannel_gui" / "resources"), "cochannel_gui/resources"),
        # Some libraries read their own version from it, and it holds their licences.
        *copy_metadata("cochannel-gui", recursive=True),
        # `recursive` omits the extras.
        *(entry for name in evaluation_extra for entry in copy_metadata(name, recursive=True)),
    ],
    # These are imported by name or by compiled code, where PyInstaller does not look.
    hiddenimports=[*collect_submodules("av"), *LATE_MODULES, "cochannel_gui.api"],
    hooksconfig={"matplotlib": {"backends": ["SVG"]}},
    excludes=["torch", "tkinter", "pytest", "distributed", "dask"],
)
# The system's sound libraries know where its plugins and servers are; copies of them do not.
system_audio_libraries = ("libasound", "libjack", "libpulse")
analysis.binaries = [entry for entry in analysis.binaries if not entry[0].startswith(system_audio_libraries)]
# Where Python brings its own copy of a system library, its modules may need that newer one.
python_libraries = {path.name: str(path) for path in Path(sys.base_prefix, "lib").glob("*.so*")}
analysis.binaries = [
    (name, python_libraries.get(name, path) if kind == "BINARY" else path, kind)
    for name, path, kind in analysis.binaries
]
code = PYZ(analysis.pure)
programs = [
    EXE(code, analysis.scripts, exclude_binaries=True, name=name, console=console, icon=icon)
    for name, console in (("cochannel-gui", False), ("cochannel", True))
]
collection = COLLECT(*programs, analysis.binaries, analysis.datas, name="cochannel-gui")
if sys.platform == "darwin":
    document_types = [
        {"CFBundleTypeName": "Project", "CFBundleTypeExtensions": ["cochannel"], "CFBundleTypeRole": "Editor"},
        {"CFBundleTypeName": "Audio", "LSItemContentTypes": ["public.audio"], "CFBundleTypeRole": "Viewer", "LSHandlerRank": "Alternate"},
    ]
    BUNDLE(
        collection,
        name="cochannel-gui.app",
        icon=icon,
        version=__version__,
        info_plist={
            "CFBundleExecutable": "cochannel-gui",
            "CFBundleDocumentTypes": document_types,
            "LSBackgroundOnly": False,
            "NSMicrophoneUsageDescription": "To record voices for mixing and separating.",
        },
    )
