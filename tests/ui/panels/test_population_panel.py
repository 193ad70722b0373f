from cochannel_gui.ui.panels.panel_id import PanelId


def test_diversity_plot_follows_theme_with_unscaled_ticks(example_window):
    example_window.show_panel(PanelId.POPULATION)
    example_window.press_keys("Ctrl+D")
    panel = example_window.workspace.population_panel
    assert panel.diversity_curve.opts["pen"].color() == panel.palette().text().color()
    assert panel.diversity_plot.plot_item.getAxis("left").autoSIPrefixScale == 1
