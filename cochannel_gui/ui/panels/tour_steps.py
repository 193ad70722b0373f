"""The steps of the guided tour, read from resources/tour.toml."""

from enum import StrEnum

import msgspec

from cochannel_gui.io.examples import Example, get_example
from cochannel_gui.resources import RESOURCE_DIRECTORY
from cochannel_gui.settings import PRESET_SETTINGS, Preset, Settings, SettingValue, Stage
from cochannel_gui.ui.models.view_state import Layer
from cochannel_gui.ui.panels.panel_id import PanelId


class TourAudio(StrEnum):
    """What a step can offer to play."""

    MIXTURE = "mixture"
    TALKER_1 = "talker1"
    TALKER_2 = "talker2"
    CHANNEL = "channel"
    SELECTION = "selection"
    IDEAL_MASK_1 = "ideal1"
    IDEAL_MASK_2 = "ideal2"


class TourItem(StrEnum):
    """What a step can select in the current section."""

    STREAM = "stream"  # the loudest
    ASSIGNED_FRICATIVE = "assigned-fricative"
    UNASSIGNED_FRICATIVE = "unassigned-fricative"


class TourPlot(StrEnum):
    """The plot that a step needs, where the Ear panel has room for only one."""

    FILTER = "filter"
    CORRELOGRAM = "correlogram"
    CEPSTRUM = "cepstrum"


class TourStep(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """One step: its HTML text, and the example, the settings and the view that it sets."""

    title: str
    text: str
    facts_template: str = msgspec.field(name="facts")
    example_name: str = msgspec.field(name="example")
    preset: Preset
    suggestion: str = msgspec.field(name="try")
    layer: Layer
    stage: Stage
    audio: list[TourAudio] = msgspec.field(name="hear")
    panels: tuple[PanelId, ...] = ()
    plot: TourPlot | None = None
    seed: int = 0
    # For each button's title, the settings that differ from the step's, by keyword.
    variants: dict[str, dict[str, SettingValue]] = msgspec.field(default_factory=dict)
    item: TourItem | None = msgspec.field(name="select", default=None)
    hides_grouping: bool = msgspec.field(name="ungrouped", default=False)
    shows_segments: bool = msgspec.field(name="unvoiced", default=False)
    shows_talker_lanes: bool = msgspec.field(name="talker_lanes", default=False)

    @property
    def example(self) -> Example:
        """The example that the step is written for."""
        return get_example(self.example_name)

    @property
    def settings(self) -> Settings:
        """The preset's settings, with the step's seed."""
        return PRESET_SETTINGS[self.preset].with_values({"seed": self.seed})

    @property
    def settings_by_title(self) -> dict[str, Settings]:
        """The step's own settings and then each variant's, or nothing without variants."""
        if not self.variants:
            return {}
        variants = {self.preset.capitalize(): {}, **self.variants}
        return {title: self.settings.with_values(values) for title, values in variants.items()}


def read_tour_steps() -> list[TourStep]:
    """Return the steps in order."""
    data = (RESOURCE_DIRECTORY / "tour.toml").read_bytes()
    return msgspec.toml.decode(data, type=dict[str, list[TourStep]])["step"]
