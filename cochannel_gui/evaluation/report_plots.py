"""The report's plots, as inline SVG elements."""

import io
import warnings
from collections.abc import Sequence

import numpy as np
from matplotlib import rc_context
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from cochannel_gui.evaluation.comparison import MEASURES, SNR, ScoreRow, list_score_pairs
from cochannel_gui.evaluation.tables import TableRow
from cochannel_gui.io.estimates import OWN_SYSTEM_NAME
from cochannel_gui.palette import NEUTRAL_COLOR, TALKER_COLORS


def _plot_overall_snr(axes: Axes, table: Sequence[TableRow]) -> None:
    """Plot each method's mean over all sex pairs beside the published mean."""
    rows = [row for row in table if row.measure == "overall"]
    positions = np.arange(len(rows))
    means = [row.cells[-1].value or 0 for row in rows]
    errors = [row.cells[-1].margin_of_error or 0 for row in rows]
    published_means = [row.published_means[-1] for row in rows]
    axes.bar(positions - 0.2, means, 0.4, yerr=errors, color=TALKER_COLORS[1], label="This set")
    axes.bar(positions + 0.2, published_means, 0.4, color=NEUTRAL_COLOR, label="Published")
    axes.set_xticks(positions, [f"{row.method}\n{row.stream_kind}" for row in rows])
    axes.set(title="Overall output SNR", ylabel="dB")
    axes.legend(frameon=False)


def _plot_score_pairs(axes: Axes, rows: Sequence[ScoreRow], x_key: str, y_key: str) -> None:
    """Plot a point for each mixture, and the diagonal of equal scores."""
    for sex_pair, color in zip(("SG", "DG", ""), (*TALKER_COLORS, NEUTRAL_COLOR), strict=True):
        if points := list_score_pairs((r for r in rows if r["pair"] == sex_pair), x_key, y_key):
            x_values, y_values = np.transpose(points)
            axes.scatter(x_values, y_values, 14, color, label=sex_pair or "Sexes unknown")
    # Each point's mirror image gives both axes the same limits, with margins for their whole range.
    for collection in axes.collections:
        axes.update_datalim(np.fliplr(collection.get_offsets()))
    axes.autoscale_view()
    common_limits = axes.get_xlim()
    axes.plot(common_limits, common_limits, color=NEUTRAL_COLOR, lw=0.7)
    axes.set(xlim=common_limits, ylim=common_limits)


def _render_svg(figure: Figure) -> str:
    buffer = io.StringIO()
    warnings.filterwarnings("ignore", "Glyph .* missing from font")  # the browser draws the text
    # A fixed salt makes the element IDs deterministic, so equal evaluations give equal pages.
    with rc_context({"svg.fonttype": "none", "svg.hashsalt": "report"}):
        figure.savefig(
            buffer, format="svg", metadata=dict.fromkeys(("Creator", "Date", "Format", "Type"))
        )
    svg = buffer.getvalue()
    return svg[svg.index("<svg") :]


def render_overview_plots(table: Sequence[TableRow], rows: Sequence[ScoreRow]) -> str:
    """Plot the published methods' means, and our refined stage against the Proposed row."""
    figure = Figure((9.5, 3.4))
    figure.subplots_adjust(0.06, 0.17, 0.99, 0.9, wspace=0.18)
    bar_axes, scatter_axes = figure.subplots(1, 2)
    _plot_overall_snr(bar_axes, table)
    _plot_score_pairs(scatter_axes, rows, "overall/ESS/Proposed", SNR.get_key())
    scatter_axes.set(
        title="Each mixture's SNR", xlabel="Proposed (dB)", ylabel="Refined stage (dB)"
    )
    scatter_axes.legend()
    return _render_svg(figure)


def render_system_plots(rows: Sequence[ScoreRow], system_name: str) -> str:
    """Plot each measure of `system_name` against ours."""
    figure = Figure((9.5, 3.3))
    figure.subplots_adjust(0.07, 0.15, 0.98, 0.86, wspace=0.33)
    for axes, measure in zip(figure.subplots(1, len(MEASURES)), MEASURES, strict=True):
        _plot_score_pairs(axes, rows, measure.get_key(), measure.get_key(system_name))
        axes.set(title=measure.heading, xlabel=OWN_SYSTEM_NAME)
        axes.set_ylabel(system_name, parse_math=False)
    if figure.axes[0].collections:
        figure.axes[0].legend()
    return _render_svg(figure)
