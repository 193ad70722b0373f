"""Switches between the map of λ and b, and the sweeps of one setting."""

from PySide6.QtWidgets import QWidget

from cochannel_gui.settings import Setting
from cochannel_gui.ui.context import AppContext
from cochannel_gui.ui.dialogs.form_fields import ChoiceBox
from cochannel_gui.ui.panels.parameter_map_panel import ParameterMapPanel
from cochannel_gui.ui.panels.setting_sweep_panel import SWEEP_VALUES, SettingSweepPanel
from cochannel_gui.ui.widgets.layouts import allow_clipping, create_column, create_row

_CONTROLS_WIDTH_CHARACTERS = 13
_VIEW_TITLES: dict[Setting | None, str] = {
    None: "Map of λ and b",
    **{setting: f"Sweep of {setting.label}" for setting in SWEEP_VALUES},
}


class SweepPanel(QWidget):
    """It starts with the map."""

    def __init__(self, context: AppContext) -> None:
        super().__init__()
        self.map_panel, self.setting_panel = ParameterMapPanel(context), SettingSweepPanel(context)
        self.view_box = ChoiceBox("View", "The settings to vary", _VIEW_TITLES, None)
        self.view_box.currentIndexChanged.connect(self._show_view)
        controls = create_column(
            self.view_box, self.map_panel.legend, self.setting_panel.start_button, None
        )
        allow_clipping(self.map_panel.legend)  # or the map would move as the readout changes
        self.view_box.setMinimumContentsLength(_CONTROLS_WIDTH_CHARACTERS)
        self.setLayout(create_row((self.map_panel, 1), (self.setting_panel, 1), controls, margin=5))
        self._show_view()

    def _show_view(self) -> None:
        setting = self.view_box.value
        for widget in (self.map_panel, self.map_panel.legend):
            widget.setVisible(setting is None)
        for widget in (self.setting_panel, self.setting_panel.start_button):
            widget.setVisible(setting is not None)
        if setting:
            self.setting_panel.sweep_setting(setting)
        else:
            self.setting_panel.clear_sweep()
