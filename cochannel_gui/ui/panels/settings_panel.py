"""Sliders for λ, a and b, and the presets, above the other settings, which can be collapsed."""

from typing import NamedTuple, override

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QGridLayout, QSizePolicy, QToolButton

from cochannel_gui.settings import SETTINGS, BooleanSetting, Preset, Settings
from cochannel_gui.ui.context import AppContext
from cochannel_gui.ui.panels.setting_controls import SettingControls
from cochannel_gui.ui.widgets.base_panel import Panel
from cochannel_gui.ui.widgets.button_row import ButtonRow
from cochannel_gui.ui.widgets.controls import (
    create_action_button,
    create_caption,
    create_label,
    create_transient_button,
    set_accessible_text,
)
from cochannel_gui.ui.widgets.icons import get_icon
from cochannel_gui.ui.widgets.layouts import (
    allow_clipping,
    create_column,
    create_row,
    scroll_to_widget,
    wrap_layout,
)
from cochannel_gui.ui.widgets.segmented_control import SegmentedControl
from cochannel_gui.ui.widgets.space_key import claim_space_key


class _SliderSpec(NamedTuple):
    meaning: str
    left_text: str
    right_text: str
    values: tuple[float, ...]  # the useful range; the field takes the whole range


_STEEPNESSES = (0.01, 0.02, 0.03, 0.05, 0.07, 0.1, 0.12, 0.15, 0.2, 0.25, 0.3, 0.4, 0.5, 0.7, 1, 2)
_SLIDER_SPECS = {
    "lam": _SliderSpec(
        "What decides the grouping", "overlaps", "voices", tuple(n / 100 for n in range(101))
    ),
    "a": _SliderSpec("How the penalty rises", "gently", "steeply", tuple(-a for a in _STEEPNESSES)),
    "b": _SliderSpec("Overlap tolerated (frames)", "little", "much", tuple(range(101))),
}
_MORE_ROWS = (
    ("population", "generations"),
    ("crossover", "mutation"),
    ("local_search", "early_stop"),
    ("features", "seed"),
    ("unvoiced_rule",),  # beside `reset_button`
)
_COMPARE_ACTIONS = ("set_reference", "show_reference")
_MIN_FIELD_WIDTH = 55


class SettingsPanel(Panel):
    """The number of talkers is set in the Talkers panel."""

    def __init__(self, context: AppContext) -> None:
        super().__init__(context.document.changed)
        self._document = context.document
        self.controls = SettingControls(context, self)
        slider_grid = self._create_slider_grid()
        self.more_button = claim_space_key(QToolButton(autoRaise=True))
        self.more_button.setText("More")
        self.more_button.setCheckable(True)
        set_accessible_text(
            self.more_button, "More settings", "The genetic search, the features and unvoiced sound"
        )
        self.more_button.toggled.connect(self._set_expanded)
        self.reset_button = create_transient_button(
            "Reset all",
            "Restore the default settings, including the seed",
            lambda: self._document.set_settings("Restore the defaults", Settings()),
        )
        self.reset_button.setIcon(get_icon("restore"))
        self.preset_control = SegmentedControl(
            "Preset", [context.actions[f"preset_{preset}"] for preset in Preset]
        )
        compare_buttons = [create_action_button(context.actions[name]) for name in _COMPARE_ACTIONS]
        button_row = create_row(
            self.preset_control, (ButtonRow([self.more_button, *compare_buttons]), 1)
        )
        button_row.setSpacing(1)
        self._more_settings = wrap_layout(self._create_more_grid())
        self.setLayout(create_column(slider_grid, button_row, self._more_settings, None, margin=5))
        self._set_expanded(False)

    def _create_slider_grid(self) -> QGridLayout:
        grid = QGridLayout()
        grid.setHorizontalSpacing(6)
        grid.setVerticalSpacing(1)
        grid.setColumnStretch(1, 1)
        for index, (keyword, spec) in enumerate(_SLIDER_SPECS.items()):
            row, html = 3 * index, f"<b>{SETTINGS[keyword].label}</b>&nbsp; {spec.meaning}"
            label = allow_clipping(create_label(html, is_rich=True, word_wrap=False))
            grid.addWidget(label, row, 0, 1, 3)
            for column, text in ((0, spec.left_text), (2, spec.right_text)):
                grid.addWidget(create_caption(text), row + 1, column)
            grid.addWidget(self.controls.create_slider(keyword, spec.values), row + 1, 1)
            grid.addWidget(self.controls.create_field(keyword), row, 3, 2, 1)
            grid.setRowMinimumHeight(row + 2, 3)
        return grid

    def _create_more_grid(self) -> QGridLayout:
        grid = QGridLayout()
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setSpacing(4)
        for row, keywords in enumerate(_MORE_ROWS):
            for column, keyword in enumerate(keywords):
                field = self.controls.create_field(keyword)
                if isinstance(SETTINGS[keyword], BooleanSetting):  # it includes its label
                    grid.addWidget(field, row, 2 * column, 1, 2)
                    continue
                field.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
                field.setMinimumWidth(_MIN_FIELD_WIDTH)
                label = create_label(SETTINGS[keyword].label, word_wrap=False)
                grid.addWidget(label, row, 2 * column)
                grid.addWidget(field, row, 2 * column + 1)
                grid.setColumnStretch(2 * column + 1, (3, 2)[column])
        grid.addWidget(self.reset_button, len(_MORE_ROWS) - 1, 2, 1, 2)
        return grid

    def _set_expanded(self, is_expanded: bool) -> None:
        self._more_settings.setVisible(is_expanded)
        self.more_button.setIcon(get_icon("chevron-down" if is_expanded else "chevron-right"))
        if is_expanded:  # once the layout has made room for them
            QTimer.singleShot(0, self, lambda: scroll_to_widget(self._more_settings))

    @override
    def refresh(self) -> None:
        is_default = self._document.displayed_result.settings == Settings()
        self.reset_button.setEnabled(not is_default and not self._document.is_showing_reference)
        self.controls.show_settings()
