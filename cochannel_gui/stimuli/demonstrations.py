"""The laboratory's demonstrations, read from resources/laboratory.toml."""

import math
from collections.abc import Callable, Mapping

import msgspec

from cochannel_gui.resources import RESOURCE_DIRECTORY
from cochannel_gui.stimuli.complex_tones import synthesize_asynchrony, synthesize_mistuning
from cochannel_gui.stimuli.continuity import synthesize_continuity
from cochannel_gui.stimuli.double_vowels import synthesize_double_vowels
from cochannel_gui.stimuli.streaming import synthesize_streaming
from cochannel_gui.stimuli.synthesis import Stimulus

_SYNTHESIZERS: dict[str, Callable[..., Stimulus]] = {
    "streaming": synthesize_streaming,
    "mistuning": synthesize_mistuning,
    "asynchrony": synthesize_asynchrony,
    "double_vowels": synthesize_double_vowels,
    "continuity": synthesize_continuity,
}


class Parameter(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """One keyword argument of a synthesizer, and the values that its slider offers."""

    keyword: str
    title: str
    value_format: str  # for `str.format`, with the unit
    minimum: float
    maximum: float
    step: float
    default: float
    off_text: str = ""  # if given, the first value is -inf, which is shown as this text

    @property
    def values(self) -> tuple[float, ...]:
        """All values, in ascending order."""
        step_count = round((self.maximum - self.minimum) / self.step)
        values = (self.minimum + index * self.step for index in range(step_count + 1))
        return (-math.inf, *values) if self.off_text else tuple(values)

    def format_value(self, value: float) -> str:
        """Return `value` with its unit."""
        if value == -math.inf:
            return self.off_text
        return self.value_format.format(value).replace("-", "−")


class Demonstration(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """A stimulus with its parameters, its HTML texts and the view that shows it best."""

    name: str
    title: str
    text: str
    listening_hint: str = msgspec.field(name="listen")
    viewing_hint: str = msgspec.field(name="look")
    sources: tuple[str, ...]
    parameters: tuple[Parameter, ...] = msgspec.field(name="parameter")
    cursor_seconds: float
    hertz_range: tuple[float, float]  # of the cochleagram
    dynamic_range: int  # dB
    display_gain: int  # dB, which brings the strongest units near the full color

    @property
    def default_values(self) -> dict[str, float]:
        """Each parameter's default, by keyword."""
        return {parameter.keyword: parameter.default for parameter in self.parameters}

    def synthesize_stimulus(self, values: Mapping[str, float]) -> Stimulus:
        """Return the stimulus for `values`, which are keyed by each parameter's keyword."""
        return _SYNTHESIZERS[self.name](**values)


def read_demonstrations() -> list[Demonstration]:
    """Return the demonstrations in order."""
    data = (RESOURCE_DIRECTORY / "laboratory.toml").read_bytes()
    return msgspec.toml.decode(data, type=dict[str, list[Demonstration]])["demonstration"]
