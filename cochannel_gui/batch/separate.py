"""Separates audio files into DIR/NAME/, and lists the results in DIR/results.csv."""

import csv
import io
import json
from collections.abc import Generator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from cochannel_gui import __version__
from cochannel_gui.batch.exports import ExportOptions, ExportRecords, ResultExports
from cochannel_gui.batch.output_names import Destination, choose_destinations
from cochannel_gui.batch.runner import Row, WorkerOptions, compute_cache_key, run_jobs
from cochannel_gui.core.annotations import Tier
from cochannel_gui.core.separation import Separation
from cochannel_gui.errors import CochannelError, NoteCallback, escape_undecodable
from cochannel_gui.io.audio.reader import TrackChoice, read_recording
from cochannel_gui.io.audio.search import search_audio
from cochannel_gui.io.audio.writer import AudioOptions, SampleFormat, describe_gain, write_talkers
from cochannel_gui.io.csv_table import escape_cell, format_csv
from cochannel_gui.io.file_identity import compute_file_hash
from cochannel_gui.io.output_directory import (
    RESULT_FILE_NAME,
    TABLE_NAME,
    TALKER_FILE_NAMES,
    OutputDirectory,
    read_saved_result,
)
from cochannel_gui.io.stream_table import list_streams
from cochannel_gui.pipeline.analysis import get_required_analysis_level
from cochannel_gui.pipeline.run import separate_recording
from cochannel_gui.settings import Settings, Stage

_RESULT_COLUMNS = ("seconds", "talkers_found", "streams", "fitness", "notes", "error")


def find_inputs(paths: Sequence[Path], notify: NoteCallback) -> list[Path]:
    """Return the files in `paths` and the audio under its directories, absolute and deduplicated.

    `notify` receives a note on each kind of skipped file.
    """
    input_paths: dict[Path, None] = {}
    for path in paths:
        file_paths = [path]
        if path.is_dir():
            search_result = search_audio(path)
            for note in search_result.list_notes():
                notify(note)
            if not (file_paths := search_result.files):
                raise CochannelError(f"{path} must contain audio files, found none.")
        input_paths |= dict.fromkeys(p.parent.resolve() / p.name for p in file_paths)
    return list(input_paths)


def _list_notes(separation: Separation, gain: float) -> list[str]:
    """Return the recording's notes, and those on a talker count other than 2 and on `gain`."""
    if separation.talker_count < 2:
        talker_note = f"{separation.talker_count_message}."
    else:
        talker_note = separation.third_talker_note
    return [
        note for note in (*separation.recording.notes, talker_note, describe_gain(gain)) if note
    ]


def _is_audio_current(result: dict[str, Any], sample_format: SampleFormat, directory: Path) -> bool:
    """Return whether the WAV files of `result` have `sample_format`, and are unmodified."""
    wav_paths = [directory / file_name for file_name in TALKER_FILE_NAMES]
    return (
        result.get("sample_format", SampleFormat.FLOAT32) == sample_format
        and all(path.is_file() for path in wav_paths)
        and result.get("outputs") == list(map(compute_file_hash, wav_paths))
    )


@dataclass(frozen=True)
class SeparateJob:
    """A picklable job that separates one file into a subdirectory of `output_directory`."""

    output_directory: OutputDirectory
    settings: Settings
    stage: Stage = Stage.REFINED
    channel: int | None = None  # from 1; None mixes them down
    round_count: int = 0  # of pitch re-estimation
    track: TrackChoice = None
    sample_format: SampleFormat = SampleFormat.FLOAT32
    export_options: ExportOptions = field(default_factory=ExportOptions)
    thread_count: int = 1  # -1 uses all cores

    def to_options(self) -> dict[str, Any]:
        """Return the values that determine the result, by their names on the command line."""
        return self.settings.to_options() | {
            "stage": str(self.stage),
            "channel": self.channel,
            "rounds": self.round_count,
            "track": self.track,
        }

    def __call__(self, task: tuple[Destination, tuple[Tier, ...]]) -> Row:
        """Separate one file unless its saved result is current, and return its summary."""
        (input_path, name, destination_note), tiers = task
        directory = self.output_directory.path / name
        exports = ResultExports(self.output_directory, name, self.export_options, tiers)
        input_hash = compute_file_hash(input_path) if input_path.is_file() else ""
        cache_key = compute_cache_key(input_hash, self.to_options())
        result, stale_file_note = read_saved_result(directory), ""
        is_same_separation = result.get("fingerprint") == cache_key
        records = result.get("exports", {})
        if not (
            is_same_separation
            and _is_audio_current(result, self.sample_format, directory)
            and exports.are_current(records)
        ):
            result, new_records = self._separate_file(input_path, exports)
            result |= {"input_digest": input_hash, "fingerprint": cache_key}
            if not is_same_separation:
                stale_file_note, records = exports.remove_stale_files(records), {}
            if records := records | new_records:
                result["exports"] = records
            result_text = json.dumps(result, indent=1)
            self.output_directory.write_text(f"{name}/{RESULT_FILE_NAME}", result_text)
        best_fitness = result["best_fitness"]
        return {
            "seconds": result["seconds"],
            "talkers_found": result["talker_count"],
            "streams": len(result["streams"]),
            "fitness": round(best_fitness[-1], 6) if best_fitness else "",
            "notes": " ".join(filter(None, [*result["notes"], destination_note, stale_file_note])),
        }

    def _separate_file(
        self, input_path: Path, exports: ResultExports
    ) -> tuple[dict[str, Any], ExportRecords]:
        """Write the WAV files and `exports`, and return their entries for result.json."""
        wav_names = [f"{exports.name}/{file_name}" for file_name in TALKER_FILE_NAMES]
        exports.check_replaceable(input_path)
        self.output_directory.check_replaceable(*wav_names, f"{exports.name}/{RESULT_FILE_NAME}")
        recording = read_recording(input_path, self.channel, track=self.track)
        stage_level = get_required_analysis_level(self.stage, self.settings)
        analysis_level = max(stage_level, self.export_options.analysis_level)
        separation = separate_recording(
            recording, self.settings, analysis_level, self.thread_count, self.round_count
        )
        output_hashes, gain = self._write_talkers(separation, wav_names)
        result = {
            "version": __version__,
            "input": str(input_path),
            "seconds": recording.duration_seconds,
            "rate": recording.sample_rate,
            "mixdown": recording.mixdown,
            "settings": self.to_options(),
            "talker_count": separation.talker_count,
            "notes": _list_notes(separation, gain),
            "streams": list_streams(separation),
            "best_fitness": separation.best_fitness,
            "outputs": output_hashes,
        }
        if self.sample_format.is_integer:
            result |= {"sample_format": self.sample_format, "gain": gain}
        return result, exports.write_files(separation, self.stage)

    def _write_talkers(
        self, separation: Separation, wav_names: Sequence[str]
    ) -> tuple[list[str], float]:
        """Write each talker to its entry of `wav_names`, and return the hashes and the gain."""
        with (
            self.output_directory.write_atomically(wav_names[0]) as first_path,
            self.output_directory.write_atomically(wav_names[1]) as second_path,
        ):
            options = AudioOptions(self.stage, self.sample_format)
            gain = write_talkers(separation, options, (first_path, second_path))
            return [compute_file_hash(first_path), compute_file_hash(second_path)], gain


def _format_cell(text: str) -> str:
    """Return `text` as it reads back from results.csv."""
    return str(escape_cell(escape_undecodable(text)))


def _read_retained_rows(directory: Path, new_rows: Sequence[Row]) -> dict[str, Row]:
    """Return the rows of results.csv by name, except deleted results and retried failures."""
    path = directory / TABLE_NAME
    text = path.read_bytes().decode("utf-8-sig", "replace") if path.exists() else ""
    existing_names = {_format_cell(entry.name) for entry in directory.iterdir()}
    new_inputs = {_format_cell(row["input"]) for row in new_rows}
    retained_rows: dict[str, Row] = {}
    for row in csv.DictReader(io.StringIO(text, newline="")):
        is_unresolved_failure = row.get("error") and row.get("input") not in new_inputs
        if (name := row.get("name")) and (name in existing_names or is_unresolved_failure):
            retained_rows[name] = row
    return retained_rows


def _update_table(job: SeparateJob, new_rows: Sequence[Row]) -> None:
    """Merge `new_rows` into results.csv, replacing the rows of the same name."""
    header = ["name", "input", *_RESULT_COLUMNS, *job.to_options()]
    with job.output_directory.acquire_lock():
        rows_by_name = _read_retained_rows(job.output_directory.path, new_rows)
        rows_by_name |= {_format_cell(row["name"]): row for row in new_rows}
        lines = ([row.get(key, "") for key in header] for row in rows_by_name.values())
        job.output_directory.write_text(TABLE_NAME, format_csv(header, lines))


def separate_files(
    input_paths: Sequence[Path], job: SeparateJob, worker_options: WorkerOptions
) -> Generator[Row]:
    """Yield a row for each input. The rows are written to results.csv even after an interrupt."""
    job.output_directory.check_replaceable(TABLE_NAME)
    input_tiers = job.export_options.read_annotations(input_paths)
    destinations = choose_destinations(input_paths, job.output_directory, job.channel, job.track)
    if len(destinations) == 1:  # parallelize within the file instead
        job = replace(job, thread_count=worker_options.job_count)
    rows = []
    try:
        summaries = run_jobs(job, list(zip(destinations, input_tiers, strict=True)), worker_options)
        for summary, (input_path, name, _) in zip(summaries, destinations, strict=True):
            row = {"name": name, "input": str(input_path), **job.to_options(), **summary}
            rows.append(row)
            yield row
    finally:
        if rows and (len(destinations) > 1 or "error" not in rows[0]):
            _update_table(job, rows)
