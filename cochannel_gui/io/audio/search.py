"""Finds the recordings under a directory, and reports every path that it skips."""

from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path

from cochannel_gui.io.dataset_layout import list_mixture_names
from cochannel_gui.io.output_directory import (
    MANIFEST_NAME,
    RESULT_FILE_NAME,
    TABLE_NAME,
    TALKER_FILE_NAMES,
    read_saved_result,
)

# A file with any other suffix is included if its content decodes.
_SUFFIXES = """
.wav .flac .mp3 .m4a .mp4 .aac .ogg .oga .opus .webm .mka .mkv .mov .aif .aiff .aifc .au .caf .sph
.nist .amr .3gp .wma .w64 .rf64 .wv .wave .bwf .snd .voc .mp2 .mpga .m4b .m4r .m4v .3g2 .3ga .awb
.weba .spx .ogv .ac3 .eac3 .dts .ape .tta .shn .gsm .dss .avi .wmv .asf .flv .mpg .mpeg .vob .mts
.m2ts .mxf
"""
AUDIO_SUFFIXES = tuple(_SUFFIXES.split())
_MAX_LISTED_NAMES = 6


def _format_names(names: list[str]) -> str:
    remaining_count = len(names) - _MAX_LISTED_NAMES
    listed_names = ", ".join(names[:_MAX_LISTED_NAMES])
    return f"{listed_names} and {remaining_count} more" if remaining_count > 0 else listed_names


@dataclass
class SearchResult:
    """The audio `files` under `root`, and the skipped paths by reason."""

    root: Path
    files: list[Path] = field(default_factory=list)
    mixture_directories: list[Path] = field(default_factory=list)  # one for each dataset
    non_audio_files: list[Path] = field(default_factory=list)
    skipped_dataset_paths: list[Path] = field(default_factory=list)  # sources, noise, other mixes
    output_directories: list[Path] = field(default_factory=list)
    unreadable_directories: list[Path] = field(default_factory=list)

    def _format_paths(self, paths: list[Path]) -> str:
        return _format_names([str(path.relative_to(self.root)) for path in paths])

    def list_notes(self) -> list[str]:
        """Return a sentence for each reason that paths were skipped."""
        non_audio_names = self._format_paths(self.non_audio_files)
        if len(self.non_audio_files) > _MAX_LISTED_NAMES:
            suffix_counts = Counter(path.suffix or path.name for path in self.non_audio_files)
            non_audio_names = _format_names(
                [f"{count} × {suffix}" for suffix, count in suffix_counts.most_common()]
            )
        dataset_paths = self._format_paths(self.skipped_dataset_paths)
        names_by_reason = {
            "files without audio that can be decoded": non_audio_names,
            "all but one directory of mixtures in each set": dataset_paths,
            "the outputs of an earlier run": self._format_paths(self.output_directories),
            "directories that cannot be read": self._format_paths(self.unreadable_directories),
        }
        return [
            f"In {self.root}, skipped {reason}: {names}."
            for reason, names in names_by_reason.items()
            if names
        ]


def _has_outputs(directory: Path, file_names: list[str]) -> bool:
    has_talker_files = any(name in file_names for name in TALKER_FILE_NAMES)
    return has_talker_files and (
        RESULT_FILE_NAME in file_names or (directory.parent / MANIFEST_NAME).exists()
    )


def _has_audio_suffix(name: str) -> bool:
    return Path(name).suffix.lower() in AUDIO_SUFFIXES


def _list_visible_names(names: list[str]) -> list[str]:
    return sorted(name for name in names if not name.startswith("."))


def _classify_file(path: Path, result: SearchResult) -> None:
    from cochannel_gui.io.audio.decoder import has_decodable_audio  # FFmpeg is slow to load

    if _has_audio_suffix(path.name) or (path.is_file() and has_decodable_audio(path)):
        result.files.append(path)
    elif path.name != TABLE_NAME:
        result.non_audio_files.append(path)


def search_audio(root: Path) -> SearchResult:
    """Search `root` recursively. Hidden files, such as those that macOS creates, are ignored."""
    result, visited_directories = SearchResult(root), set()
    for directory, subdirectory_names, file_names in root.walk(
        on_error=lambda error: result.unreadable_directories.append(Path(error.filename)),
        follow_symlinks=True,
    ):
        if directory.resolve() in visited_directories:
            subdirectory_names.clear()
            continue
        visited_directories.add(directory.resolve())
        subdirectory_names[:] = _list_visible_names(subdirectory_names)
        file_names = _list_visible_names(file_names)
        if mixture_names := list_mixture_names(subdirectory_names):
            result.mixture_directories.append(directory / mixture_names[0])
            skipped_names = [name for name in subdirectory_names if name != mixture_names[0]]
            skipped_names += filter(_has_audio_suffix, file_names)
            result.skipped_dataset_paths += (directory / name for name in skipped_names)
            subdirectory_names[:] = mixture_names[:1]
            continue
        if directory != root and _has_outputs(directory, file_names):
            result.output_directories.append(directory)
            export_names = read_saved_result(directory).get("exports", ())
            output_names = (*TALKER_FILE_NAMES, RESULT_FILE_NAME, *export_names)
            file_names = [name for name in file_names if name not in output_names]
        for name in file_names:
            _classify_file(directory / name, result)
    result.files.sort()
    return result
