"""Writes the project file: a ZIP of project.json and NumPy arrays."""

import zipfile
from pathlib import Path

import msgspec
import numpy as np

from cochannel_gui.core.section import Section
from cochannel_gui.core.separation import Separation
from cochannel_gui.io.atomic_write import atomic_write
from cochannel_gui.io.project.array_archive import write_array
from cochannel_gui.io.project.schema import (
    FORMAT_NAME,
    VERSION,
    AnchorsEntry,
    GfccClustersEntry,
    ProjectEntry,
    RecordingEntry,
    SectionEntry,
    SettingsEntry,
    StreamEntry,
    build_tier_entry,
    encode_project,
)
from cochannel_gui.tandem.embeddings import EMBEDDING_SIZE
from cochannel_gui.utils.cancellation import CancelCheck, never_cancel


def _write_section_arrays(archive: zipfile.ZipFile, directory: str, section: Section) -> None:
    write_array(archive, f"{directory}/levels", section.levels)
    write_array(archive, f"{directory}/stream_units", section.stream_units, compress=True)
    write_array(archive, f"{directory}/segment_units", section.segment_units, compress=True)
    pitch = [np.zeros(0), *(stream.pitch for stream in section.streams)]
    write_array(archive, f"{directory}/pitch", np.concatenate(pitch, dtype=np.float32))
    rows = [np.zeros((0, EMBEDDING_SIZE)), *(stream.embeddings for stream in section.streams)]
    write_array(archive, f"{directory}/voice", np.concatenate(rows, dtype="f2"), compress=True)
    for name, values in (("ranges", section.range_states), ("paint", section.painted_talkers)):
        if values is not None:
            write_array(archive, f"{directory}/{name}", values, compress=True)


def _write_section(
    archive: zipfile.ZipFile, separation: Separation, index: int, base: Separation | None
) -> SectionEntry:
    section, grouping = separation.sections[index], separation.groupings[index]
    directory = f"sections/{index}"
    entry = SectionEntry(
        talker_indices=grouping.talker_indices.tolist(),
        best_fitness=grouping.best_fitness,
        mean_fitness=grouping.mean_fitness,
        is_searched=grouping.settings == separation.settings,
    )
    if section.is_placeholder:
        entry.start, entry.unanalyzed_frame_count = section.start, section.frame_count
        return entry
    if base is None or section is not base.sections[index]:
        _write_section_arrays(archive, directory, section)
        entry.start, entry.is_swapped = section.start, section.is_swapped
        entry.has_ranges = section.range_states is not None
        entry.has_paint = section.painted_talkers is not None
        entry.streams = [
            StreamEntry(int(stream.start), len(stream.pitch), int(stream.lock_state), stream.slot)
            for stream in section.streams
        ]
        entry.segment_overrides = [
            (int(segment), int(talker)) for segment, talker in section.segment_overrides.items()
        ]
    if base is None or section.slots is not base.sections[index].slots:
        write_array(archive, f"{directory}/slot_sounds", section.slots.waveforms)
        write_array(archive, f"{directory}/slot_mask", section.slots.mask)
        entry.grouping_key = section.slots.grouping_key
    return entry


def _build_project_entry(separation: Separation, sections: list[SectionEntry]) -> ProjectEntry:
    recording, gfcc = separation.recording, separation.gfcc_clusters
    clusters, anchors = separation.talker_clusters, separation.anchors
    return ProjectEntry(
        format_name=FORMAT_NAME,
        version=VERSION,
        recording=RecordingEntry(
            recording.sample_rate,
            recording.name,
            recording.channel_count,
            recording.mixdown,
            recording.notes,
        ),
        settings=msgspec.convert(separation.settings.to_keywords(), SettingsEntry),
        talker_names=separation.talker_names,
        tiers=list(map(build_tier_entry, separation.tiers)),
        has_sources=separation.sources is not None,
        has_ideal_streams=separation.has_ideal_streams,
        centroids=clusters.centroids.tolist(),
        is_single_talker=clusters.is_single_talker,
        other_talker_frame_count=clusters.other_talker_frame_count,
        are_clusters_outdated=separation.are_clusters_outdated,
        model_version=clusters.model_version,
        anchors=AnchorsEntry(None if anchors is None else anchors.tolist()),
        gfcc_clusters=GfccClustersEntry(gfcc.centroids.tolist(), gfcc.axis.tolist())
        if gfcc
        else None,
        sections=sections,
        discriminants=None if clusters.discriminants is None else clusters.discriminants.tolist(),
        shortest_pause_seconds=separation.shortest_pause_seconds,
    )


def save_project(
    separation: Separation,
    path: Path,
    base: Separation | None = None,
    check_cancelled: CancelCheck = never_cancel,
) -> None:
    """Write `separation` atomically.

    With `base`, write only the differences from it. `load_project` then needs the same `base`.
    """
    with (
        atomic_write(path) as temporary_path,
        zipfile.ZipFile(temporary_path, "w", compresslevel=1) as archive,
    ):
        if base is None:
            write_array(archive, "audio", separation.recording.samples)
        if separation.sources and (base is None or base.sources is not separation.sources):
            for number, source in enumerate(separation.sources, 1):
                write_array(archive, f"source{number}", source)
        sections = []
        for index in range(len(separation.sections)):
            check_cancelled()
            sections.append(_write_section(archive, separation, index, base))
        text = encode_project(_build_project_entry(separation, sections))
        archive.writestr("project.json", text, zipfile.ZIP_DEFLATED)
