"""The table of export formats, which the window and the command line share."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from pathlib import Path

from cochannel_gui.core.separation import Separation
from cochannel_gui.core.turns import Turns
from cochannel_gui.io.export_kind import ExportKind
from cochannel_gui.io.labels.audacity import format_audacity_labels
from cochannel_gui.io.labels.eaf_writer import format_eaf
from cochannel_gui.io.labels.rttm import format_rttm
from cochannel_gui.io.labels.textgrid import format_separation_textgrid
from cochannel_gui.io.mask_arrays import export_masks
from cochannel_gui.io.pitch.writer import format_pitch_table, format_pitch_tier
from cochannel_gui.io.project.writer import save_project
from cochannel_gui.io.stream_table import format_stream_table
from cochannel_gui.io.text import write_text
from cochannel_gui.pipeline.analysis import AnalysisLevel
from cochannel_gui.pipeline.turns import find_turns
from cochannel_gui.settings import Stage
from cochannel_gui.utils.cancellation import CancelCheck, never_cancel


@dataclass(frozen=True)
class ExportSource:
    """What the writers read."""

    separation: Separation
    stage: Stage
    media_paths: Sequence[Path] = ()  # the talkers' WAV files, in the directory of the export
    check_cancelled: CancelCheck = never_cancel

    @cached_property
    def turns(self) -> Turns:
        """The turns of `separation`, found once for all formats."""
        return find_turns(self.separation, check_cancelled=self.check_cancelled)


type Writer = Callable[[ExportSource, Path], None]  # writes one file atomically


@dataclass(frozen=True)
class ExportFormat:
    """A type of file."""

    name: str  # of its action in the window, after "export_"
    kind: ExportKind
    title: str
    file_name: str  # in a batch: {name} is that of the directory, and {number} the talker's
    writers: tuple[Writer, ...]  # one, or one for each talker
    file_types: dict[str, str] | None = None  # names by suffix, if the window offers a choice
    analysis_level: AnalysisLevel = AnalysisLevel.SLOTS  # the minimum, besides that of the stage
    has_user_tiers: bool = False
    links_media: bool = False

    def get_file_types(self) -> dict[str, str]:
        """Return the name of each suffix that the writers accept."""
        return self.file_types or {Path(self.file_name).suffix: self.title}

    def get_batch_writers(self, directory_name: str) -> dict[str, Writer]:
        """Return the writers by the names of their files in a batch's subdirectory."""
        return {
            self.file_name.format(name=directory_name, number=number): writer
            for number, writer in enumerate(self.writers, 1)
        }


def _create_talker_writers(format_text: Callable[[Separation, int], str]) -> tuple[Writer, ...]:
    def write_talker(talker_index: int, source: ExportSource, path: Path) -> None:
        write_text(path, format_text(source.separation, talker_index))

    return partial(write_talker, 0), partial(write_talker, 1)


def _write_textgrid(source: ExportSource, path: Path) -> None:
    write_text(path, format_separation_textgrid(source.separation, source.turns))


def _write_eaf(source: ExportSource, path: Path) -> None:
    write_text(path, format_eaf(source.separation, source.turns, source.media_paths))


def _write_labels(source: ExportSource, path: Path) -> None:
    write_text(path, format_audacity_labels(source.separation))


def _write_rttm(source: ExportSource, path: Path) -> None:
    write_text(path, format_rttm(source.separation, source.turns))


def _write_streams(source: ExportSource, path: Path) -> None:
    write_text(path, format_stream_table(source.separation))


def _write_masks(source: ExportSource, path: Path) -> None:
    export_masks(source.separation, source.stage, path, source.check_cancelled)


def _write_project(source: ExportSource, path: Path) -> None:
    save_project(source.separation, path, check_cancelled=source.check_cancelled)


# fmt: off
EXPORT_FORMATS = (
    ExportFormat("textgrid", ExportKind.TEXTGRID, "Praat TextGrid", "{name}.TextGrid",
                 (_write_textgrid,), has_user_tiers=True),
    ExportFormat("eaf", ExportKind.EAF, "ELAN file with audio", "{name}.eaf",
                 (_write_eaf,), has_user_tiers=True, links_media=True),
    ExportFormat("labels", ExportKind.LABELS, "Audacity labels", "labels.txt",
                 (_write_labels,), has_user_tiers=True),
    ExportFormat("rttm", ExportKind.RTTM, "RTTM", "{name}.rttm", (_write_rttm,)),
    ExportFormat("pitch_tier", ExportKind.PITCH, "Pitch as PitchTier", "talker{number}.PitchTier",
                 _create_talker_writers(format_pitch_tier)),
    ExportFormat("pitch_csv", ExportKind.PITCH, "Pitch as CSV", "talker{number}.csv",
                 _create_talker_writers(format_pitch_table)),
    ExportFormat("csv", ExportKind.STREAMS, "Streams as CSV", "streams.csv",
                 (_write_streams,), analysis_level=AnalysisLevel.ENERGY),
    ExportFormat("masks", ExportKind.MASKS, "Masks", "masks.npz",
                 (_write_masks,), file_types={".npz": "NumPy", ".mat": "MATLAB"}),
    ExportFormat("project", ExportKind.PROJECT, "Project", "{name}.cochannel",
                 (_write_project,), analysis_level=AnalysisLevel.SEGMENTS, has_user_tiers=True),
)
# fmt: on
