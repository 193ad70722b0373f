"""Renders an evaluation as one self-contained HTML page."""

from collections.abc import Sequence
from itertools import combinations
from typing import NamedTuple

import jinja2
import numpy as np

from cochannel_gui import __version__
from cochannel_gui.evaluation.comparison import (
    MEASURES,
    SNR,
    Measure,
    PairedDifference,
    ScoreRow,
    compute_mean,
    compute_paired_difference,
    format_score,
)
from cochannel_gui.evaluation.experiment import UNVOICED_OVERLAP_KEY, build_proposed_settings
from cochannel_gui.evaluation.report_plots import render_overview_plots, render_system_plots
from cochannel_gui.evaluation.tables import MEASURE_TITLES, SEX_PAIRS, TableRow, filter_by_sex_pair
from cochannel_gui.io.estimates import OWN_SYSTEM_NAME, System
from cochannel_gui.resources import RESOURCE_DIRECTORY
from cochannel_gui.settings import SETTINGS, Preset, Settings

_MAX_WORST_MIXTURE_COUNT = 10


class _SystemComparison(NamedTuple):
    name: str
    reference_name: str
    differences: list[list[PairedDifference]]  # by MEASURES, then by SEX_PAIRS
    plots_svg: str  # empty unless the reference is our run


def _compare_systems(rows: Sequence[ScoreRow], name: str, reference_name: str) -> _SystemComparison:
    def compute_differences(measure: Measure) -> list[PairedDifference]:
        keys = measure.get_key(name), measure.get_key(reference_name)
        return [
            compute_paired_difference(filter_by_sex_pair(rows, sex_pair), *keys, measure)
            for sex_pair in SEX_PAIRS
        ]

    plots_svg = render_system_plots(rows, name) if reference_name == OWN_SYSTEM_NAME else ""
    return _SystemComparison(
        name, reference_name, list(map(compute_differences, MEASURES)), plots_svg
    )


def render_report(
    dataset_name: str,
    table: Sequence[TableRow],
    rows: Sequence[ScoreRow],
    settings: Settings,
    baseline_note: str,
    systems: Sequence[System] = (),
) -> str:
    """Return the HTML for `table` and the per-mixture `rows`, of which at least one has scores."""
    scored_rows = [row for row in rows if "error" not in row]
    sorted_rows = sorted(scored_rows, key=lambda row: row[SNR.get_key()])
    names = [OWN_SYSTEM_NAME, *(system.name for system in systems)]
    system_means = {
        name: [
            compute_mean([row[key] for row in rows if key in row])
            for key in (measure.get_key(name) for measure in MEASURES)
        ]
        for name in names
    }
    comparisons = [
        _compare_systems(rows, name, reference) for reference, name in combinations(names, 2)
    ]
    proposed_settings = build_proposed_settings(settings)
    template = jinja2.Template(
        (RESOURCE_DIRECTORY / "report.html").read_text("utf-8"), autoescape=True
    )
    return str(
        template.render(
            dataset_name=dataset_name,
            version=__version__,
            settings_table=SETTINGS.values(),
            refined_settings=settings,
            proposed_settings=proposed_settings,
            is_published=proposed_settings["ESS"].preset == Preset.PUBLISHED,
            mixture_count=len(scored_rows),
            measure_titles=MEASURE_TITLES,
            sex_pairs=SEX_PAIRS,
            table=table,
            plots_svg=render_overview_plots(table, scored_rows),
            format_score=format_score,
            measures=MEASURES,
            directories={system.name: system.directory for system in systems},
            system_means=system_means,
            comparisons=comparisons,
            baseline_note=baseline_note,
            unvoiced_overlap_fraction=np.mean([row[UNVOICED_OVERLAP_KEY] for row in scored_rows]),
            worst_rows=sorted_rows[:_MAX_WORST_MIXTURE_COUNT],
            noted_rows=[row for row in rows if "notes" in row],
            failed_rows=[row for row in rows if "error" in row],
        )
    )
