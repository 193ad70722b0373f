from matplotlib.figure import Figure

from cochannel_gui.evaluation.report_plots import _plot_score_pairs


def test_scatter_plot_has_equal_axes_and_no_point_at_an_edge():
    rows = [{"pair": "SG", "x": 0.0, "y": 19.9}, {"pair": "DG", "x": 0.1, "y": 20.0}]
    axes = Figure().subplots()
    _plot_score_pairs(axes, rows, "x", "y")
    lower_limit, upper_limit = axes.get_xlim()
    assert axes.get_ylim() == (lower_limit, upper_limit)
    assert lower_limit < -0.5 and upper_limit > 20.5
