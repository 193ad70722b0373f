"""Evaluates a dataset, and writes tables.csv, per_mixture.csv and report.html."""

import json
from collections.abc import Callable, Generator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cache, partial
from importlib.util import find_spec
from itertools import count
from pathlib import Path

from cochannel_gui.batch.runner import Row, WorkerOptions, compute_cache_key, run_jobs
from cochannel_gui.errors import CochannelError, NoteCallback, format_error
from cochannel_gui.evaluation.baseline import Baseline, train_baseline
from cochannel_gui.evaluation.comparison import MEASURES, SNR
from cochannel_gui.evaluation.experiment import score_mixture
from cochannel_gui.evaluation.ground_truth import GroundTruth
from cochannel_gui.evaluation.score_csv import format_means_csv, format_per_mixture_csv
from cochannel_gui.evaluation.tables import TableRow, summarize_scores
from cochannel_gui.evaluation.waveform_scores import score_estimate_files
from cochannel_gui.io.audio.reader import read_recording
from cochannel_gui.io.datasets import Mixture, find_audio_files, read_sources
from cochannel_gui.io.estimates import System
from cochannel_gui.io.file_identity import compute_file_hash
from cochannel_gui.io.output_directory import OutputDirectory
from cochannel_gui.io.text import encode_text, write_text
from cochannel_gui.settings import Settings

NO_BASELINE_NOTE = (
    "The BM rows are left out: its speaker models need both --enrol and --background."
)
_OUTPUT_FILE_NAMES = ("tables.csv", "per_mixture.csv", "report.html")
_CACHE_DIRECTORY_NAME = ".scores"
_SCORES_VERSION = 2  # part of each cache key; raise it when a measure is added or changed

type EstimatePaths = Mapping[str, Sequence[Path]]  # two files by the name of their system


@dataclass(frozen=True)
class EvaluateJob:
    """A picklable job that scores one mixture, and caches the scores in `output_directory`."""

    output_directory: OutputDirectory
    settings: Settings
    baseline: Baseline | None = None
    baseline_cache_key: str = ""  # identifies the files that `baseline` was trained on

    def __call__(self, task: tuple[Mixture, EstimatePaths]) -> Row:
        """Return the scores of a mixture by their keys, its `input_digest`, and any `notes`.

        Our scores and each system's are cached apart, so a change to one repeats no other.
        """
        mixture, estimate_paths = task
        file_hashes = [compute_file_hash(path) for path in (mixture.path, *mixture.source_paths)]

        @cache
        def get_ground_truth() -> GroundTruth:
            recording = read_recording(mixture.path)
            return GroundTruth(recording, read_sources(mixture.source_paths, recording))

        def score_own_run() -> Row:
            ground_truth = get_ground_truth()
            scores = score_mixture(ground_truth, self.settings, self.baseline, mixture.talker_ids)
            return scores | {"notes": ground_truth.recording.notes}

        def score_system(paths: Sequence[Path]) -> Row:
            scores, notes = score_estimate_files(get_ground_truth(), paths)
            return {measure.name: score for measure, score in scores.items()} | {"notes": notes}

        own_key_parts = mixture.talker_ids, self.settings.to_keywords(), self.baseline_cache_key
        row = self._get_cached_row(score_own_run, file_hashes, *own_key_parts)
        notes = list(row.pop("notes"))
        for name, paths in estimate_paths.items():
            try:
                estimate_hashes = list(map(compute_file_hash, paths))
                scores = self._get_cached_row(
                    partial(score_system, paths), file_hashes, estimate_hashes
                )
            except (CochannelError, OSError) as error:  # the other scores remain valid
                scores = {"notes": [format_error(error)]}
            row |= {m.get_key(name): scores[m.name] for m in MEASURES if m.name in scores}
            notes += (f"{name}: {note}" for note in scores["notes"])
        if notes:
            row["notes"] = " ".join(notes)
        return row | {"input_digest": file_hashes[0]}

    def _get_cached_row(self, compute_row: Callable[[], Row], *key_parts: object) -> Row:
        cache_key = compute_cache_key(_SCORES_VERSION, *key_parts)
        cache_path = self.output_directory.path / _CACHE_DIRECTORY_NAME / f"{cache_key}.json"
        with suppress(OSError, ValueError):
            return dict(json.loads(cache_path.read_bytes()))
        row = compute_row()
        cache_path.parent.mkdir(parents=True, exist_ok=True)
        write_text(cache_path, json.dumps(row))
        return row


def create_evaluate_job(
    output_directory: OutputDirectory,
    settings: Settings,
    enrollment_directory: Path | None = None,
    background_directory: Path | None = None,
) -> EvaluateJob:
    """Check the dependencies and outputs, and train the baseline if both its inputs are given."""
    for module_name in ("parselmouth", "pystoi", "sklearn"):
        if not find_spec(module_name):
            raise CochannelError(
                f"Evaluation requires the module {module_name}. Install the `evaluation` extra."
            )
    output_directory.check_replaceable(*_OUTPUT_FILE_NAMES)
    if enrollment_directory is None or background_directory is None:
        return EvaluateJob(output_directory, settings)
    baseline = train_baseline(enrollment_directory, background_directory)
    training_file_hashes = [
        [(path.parent.name, compute_file_hash(path)) for path in find_audio_files(directory)]
        for directory in (enrollment_directory, background_directory)
    ]
    baseline_cache_key = compute_cache_key(training_file_hashes)
    return EvaluateJob(output_directory, settings, baseline, baseline_cache_key)


def _format_outputs(
    dataset_name: str,
    table: Sequence[TableRow],
    rows: Sequence[Row],
    job: EvaluateJob,
    systems: Sequence[System],
) -> dict[str, str]:
    """Return the text of each output by its file name."""
    from cochannel_gui.evaluation.report import render_report  # workers need no matplotlib

    baseline_note = "" if job.baseline else NO_BASELINE_NOTE
    texts = (
        format_means_csv(table),
        format_per_mixture_csv(rows, [system.name for system in systems]),
        render_report(dataset_name, table, rows, job.settings, baseline_note, systems),
    )
    return dict(zip(_OUTPUT_FILE_NAMES, texts, strict=True))


def _archive_earlier_evaluation(directory: Path) -> Path:
    """Move the outputs in `directory` to a new subdirectory, and return that."""
    candidates = (directory / f"earlier-{number}" for number in count(1))
    archive_directory = next(path for path in candidates if not path.exists())
    archive_directory.mkdir()
    for path in (directory / name for name in _OUTPUT_FILE_NAMES):
        if path.exists():
            path.rename(archive_directory / path.name)
    return archive_directory


def _write_outputs(
    output_directory: OutputDirectory, texts: Mapping[str, str], notify: NoteCallback
) -> None:
    """Write `texts` by file name. A different evaluation is archived first, unless overwriting."""
    directory = output_directory.path
    with output_directory.acquire_lock():
        output_directory.check_replaceable(*texts)
        has_different_evaluation = any(
            (directory / name).exists() and (directory / name).read_bytes() != encode_text(text)
            for name, text in texts.items()
        )
        if has_different_evaluation and not output_directory.overwrite:
            notify(f"Moved the earlier evaluation to {_archive_earlier_evaluation(directory)}")
        for name, text in texts.items():
            output_directory.write_text(name, text)


def list_unscored_systems(row: Row, systems: Sequence[System]) -> list[str]:
    """Return the names of those `systems` whose outputs are missing or invalid in `row`."""
    return [system.name for system in systems if SNR.get_key(system.name) not in row]


def evaluate_mixtures(
    mixtures: Sequence[Mixture],
    job: EvaluateJob,
    worker_options: WorkerOptions,
    notify: NoteCallback,
    systems: Sequence[System] = (),
) -> Generator[Row]:
    """Yield a row for each mixture, then write the outputs if any mixture was scored."""
    tasks = [
        (m, {s.name: s.estimate_paths[m.path] for s in systems if m.path in s.estimate_paths})
        for m in mixtures
    ]
    rows = []
    for scores, mixture in zip(run_jobs(job, tasks, worker_options), mixtures, strict=True):
        row = {"name": mixture.name, "input": str(mixture.path), "pair": mixture.sex_pair, **scores}
        rows.append(row)
        yield row
    if table := summarize_scores(rows, [system.name for system in systems]):
        dataset_name = mixtures[0].path.parent.parent.name
        texts = _format_outputs(dataset_name, table, rows, job, systems)
        _write_outputs(job.output_directory, texts, notify)
