"""Writes the files of --export into DIR/NAME/, and tracks them in result.json."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from cochannel_gui.batch.runner import compute_cache_key
from cochannel_gui.core.annotations import Tier
from cochannel_gui.core.separation import Separation
from cochannel_gui.errors import CochannelError
from cochannel_gui.io.export_formats import EXPORT_FORMATS, ExportFormat, ExportSource
from cochannel_gui.io.export_kind import ExportKind
from cochannel_gui.io.file_identity import compute_file_hash, is_same_file
from cochannel_gui.io.labels.imported_tiers import remove_derived_tiers
from cochannel_gui.io.labels.reader import read_tiers_of_recordings
from cochannel_gui.io.output_directory import TALKER_FILE_NAMES, OutputDirectory
from cochannel_gui.io.project.reader import PROJECT_SUFFIX
from cochannel_gui.pipeline.analysis import AnalysisLevel
from cochannel_gui.pipeline.turns import find_turns
from cochannel_gui.settings import DEFAULT_SHORTEST_PAUSE_SECONDS, Stage

type ExportRecords = dict[str, dict[str, Any]]  # "exports" in result.json, by file name


@dataclass(frozen=True)
class ExportOptions:
    """What a batch writes besides the talkers' audio."""

    kinds: frozenset[ExportKind] = frozenset()
    annotation_path: Path | None = None
    shortest_pause_seconds: float = DEFAULT_SHORTEST_PAUSE_SECONDS

    @property
    def formats(self) -> list[ExportFormat]:
        """The formats that `kinds` selects."""
        return [entry for entry in EXPORT_FORMATS if entry.kind in self.kinds]

    @property
    def analysis_level(self) -> AnalysisLevel:
        """The lowest level that suffices for all `formats`."""
        return max((entry.analysis_level for entry in self.formats), default=AnalysisLevel.SLOTS)

    def read_annotations(self, input_paths: Sequence[Path]) -> list[tuple[Tier, ...]]:
        """Return the user's tiers for each input."""
        if not self.annotation_path:
            return [()] * len(input_paths)
        if not any(entry.has_user_tiers for entry in self.formats):
            kinds = ", ".join(entry.kind for entry in EXPORT_FORMATS if entry.has_user_tiers)
            raise CochannelError(f"--annotations requires --export with one of {kinds}.")
        return read_tiers_of_recordings(self.annotation_path, [path.name for path in input_paths])


@dataclass(frozen=True)
class ResultExports:
    """The exports of one recording, in the subdirectory `name` of `output_directory`."""

    output_directory: OutputDirectory
    name: str
    options: ExportOptions
    tiers: tuple[Tier, ...]

    def _get_path(self, file_name: str) -> Path:
        return self.output_directory.path / self.name / file_name

    def _list_file_names(self, formats: Sequence[ExportFormat]) -> list[str]:
        return [name for entry in formats for name in entry.get_batch_writers(self.name)]

    def _build_record(self, file_name: str) -> dict[str, Any]:
        path = self._get_path(file_name)
        return {
            "checksum": compute_file_hash(path) if path.is_file() else None,
            "shortest_pause": self.options.shortest_pause_seconds,
            "annotations": compute_cache_key(repr(self.tiers)) if self.tiers else None,
        }

    def are_current(self, records: ExportRecords) -> bool:
        """Return whether each requested file is unmodified, and has the present options."""
        file_names = self._list_file_names(self.options.formats)
        return all(records.get(name) == self._build_record(name) for name in file_names)

    def check_replaceable(self, input_path: Path) -> None:
        """Raise `CochannelError` if a file to write is an input, or the user modified it.

        Overwriting allows the latter, except for a project.
        """
        file_names = self._list_file_names(self.options.formats)
        for path in map(self._get_path, [*TALKER_FILE_NAMES, *file_names]):
            if is_same_file(path, input_path) or is_same_file(path, self.options.annotation_path):
                raise CochannelError(
                    f"{path} is both an input and an output. Choose another output directory."
                )
            if path.suffix == PROJECT_SUFFIX and self.output_directory.is_user_file(path):
                raise CochannelError(
                    f"{path} is a project that you saved, which is never replaced. "
                    "Move it, or choose another output directory."
                )
        self.output_directory.check_replaceable(*(f"{self.name}/{name}" for name in file_names))

    def write_files(self, separation: Separation, stage: Stage) -> ExportRecords:
        """Write the requested files, and return their records."""
        separation = replace(separation, shortest_pause_seconds=self.options.shortest_pause_seconds)
        if self.tiers:
            tiers = remove_derived_tiers(self.tiers, separation, find_turns(separation))
            separation = replace(separation, tiers=tuple(tiers))
        source = ExportSource(separation, stage, list(map(self._get_path, TALKER_FILE_NAMES)))
        records = {}
        for entry in self.options.formats:
            for file_name, write in entry.get_batch_writers(self.name).items():
                with self.output_directory.write_atomically(f"{self.name}/{file_name}") as path:
                    write(source, path)
                records[file_name] = self._build_record(file_name)
        return records

    def remove_stale_files(self, records: ExportRecords) -> str:
        """Delete the files in `records` that are not requested, and return a note on them.

        Those that the user modified, and the annotation file, are kept.
        """
        other_formats = [entry for entry in EXPORT_FORMATS if entry.kind not in self.options.kinds]
        names_by_outcome: dict[str, list[str]] = {}
        for name in self._list_file_names(other_formats):
            if name in records and (path := self._get_path(name)).is_file():
                is_input = is_same_file(path, self.options.annotation_path)
                if not (is_kept := is_input or self.output_directory.is_user_file(path)):
                    path.unlink()
                names_by_outcome.setdefault("Kept" if is_kept else "Deleted", []).append(name)
        return " ".join(
            f"{outcome} {', '.join(names)}, which described the previous result."
            for outcome, names in names_by_outcome.items()
        )
