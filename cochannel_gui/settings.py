"""The grouping's settings, and the table that describes them to all three interfaces."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from enum import StrEnum
from functools import cached_property
from numbers import Integral, Real
from typing import Any

from cochannel_gui.errors import CochannelError

MAX_ROUNDS = 10  # of pitch re-estimation
MAX_STALL_GENERATIONS = 6  # without a higher fitness, after which a search stops early
DEFAULT_SHORTEST_PAUSE_SECONDS = 1.5
type SettingValue = str | bool | int | float


class Stage(StrEnum):
    """How far the separation goes: two binary masks as published, or the separator's output."""

    VOICED = "voiced"
    UNVOICED = "unvoiced"
    REFINED = "refined"


class FeatureKind(StrEnum):
    """The features that the objective compares streams by."""

    LEARNED = "learned"
    GFCC = "gfcc"


class TalkerMode(StrEnum):
    """Whether the number of talkers is detected or given."""

    AUTO = "auto"
    TWO = "two"
    ONE = "one"


class UnvoicedRule(StrEnum):
    """Which frames of an unvoiced segment are assigned."""

    EXTENDED = "extended"  # also those in which neither talker has a pitch
    PUBLISHED = "published"  # only those in which exactly one talker has a pitch


class Preset(StrEnum):
    """A named value for every setting and for the stage."""

    DEFAULT = "default"
    PUBLISHED = "published"


def parse_choice[Choice: StrEnum](name: str, value: object, choices: type[Choice]) -> Choice:
    """Return the member of `choices` equal to `value`, or raise an error about `name`."""
    if not isinstance(value, str) or value not in choices:
        raise CochannelError(f"{name} must be one of {', '.join(choices)}, got {value!r:.60}")
    return choices(value)


def parse_number[Number: (int, float)](
    name: str, value: Any, minimum: Number, maximum: Number
) -> Number:
    """Return `value` as the type of `minimum`, or raise an error about `name`."""
    is_integer = isinstance(minimum, int)
    is_number = isinstance(value, Integral if is_integer else Real) and not isinstance(value, bool)
    if not is_number or not minimum <= value <= maximum:
        kind = "an integer" if is_integer else "a number"
        raise CochannelError(
            f"{name} must be {kind} from {minimum} to {maximum}, got {value!r:.60}"
        )
    return type(minimum)(value)


@dataclass(frozen=True)
class ChoiceSetting:
    """A setting whose values are the members of an enum."""

    keyword: str  # in Python, and the field of `Settings`
    option: str  # on the command line, and the key in result.json
    label: str  # in the window
    description: str
    choices: type[StrEnum]
    choice_labels: tuple[str, ...]

    def parse_value(self, value: object) -> StrEnum:
        """Validate `value`, and convert it to this setting's type."""
        return parse_choice(self.option, value, self.choices)


@dataclass(frozen=True)
class NumberSetting:
    """A setting with a range. It is an integer if `decimal_count` is 0."""

    keyword: str
    option: str
    label: str
    description: str
    minimum: float
    maximum: float
    decimal_count: int
    step: float  # of the window's arrows

    def parse_value(self, value: object) -> float:
        """Validate `value`, and convert it to this setting's type."""
        return parse_number(self.option, value, self.minimum, self.maximum)


@dataclass(frozen=True)
class BooleanSetting:
    """A setting that is on or off."""

    keyword: str
    option: str
    label: str
    description: str

    def parse_value(self, value: object) -> bool:
        """Validate `value`, and convert it to this setting's type."""
        if getattr(value, "ndim", 0) or value not in (True, False):
            raise CochannelError(f"{self.keyword} must be True or False, got {value!r:.60}")
        return bool(value)


type Setting = ChoiceSetting | NumberSetting | BooleanSetting

# fmt: off
SETTINGS: dict[str, Setting] = {setting.keyword: setting for setting in (
    ChoiceSetting("features", "features", "Features",
                  "What describes a stream's voice; GFCC are the published features",
                  FeatureKind, ("Learned", "GFCC")),
    ChoiceSetting("talkers", "talkers", "Talkers",
                  "Two and one overrule the test for a single talker",
                  TalkerMode, ("Detect", "Two", "One")),
    NumberSetting("lam", "lambda", "λ",
                  "Weight of separation O against the overlap penalty P", 0.0, 1.0, 2, 0.1),
    NumberSetting("a", "a", "a",
                  "Steepness of the overlap penalty", -100.0, -0.001, 3, 0.05),
    NumberSetting("b", "b", "b",
                  "Overlapping frames at which the penalty is one half", 0.0, 1000.0, 1, 5),
    NumberSetting("population", "population", "Population",
                  "Groupings in each generation", 2, 2000, 0, 20),
    NumberSetting("generations", "generations", "Generations",
                  "The most generations of a search", 1, 1000, 0, 10),
    NumberSetting("crossover", "crossover", "Crossover",
                  "The probability that two parents exchange streams", 0.0, 1.0, 2, 0.1),
    NumberSetting("mutation", "mutation", "Mutation",
                  "The probability that a stream changes group", 0.0, 1.0, 3, 0.01),
    NumberSetting("seed", "seed", "Seed",
                  "The same seed repeats the same search", 0, 2**31 - 1, 0, 1),
    BooleanSetting("local_search", "local-search", "Local search",
                   "A few members of each generation, the fittest included, make their best move"),
    BooleanSetting("early_stop", "early-stop", "Early stop",
                   f"End the search after {MAX_STALL_GENERATIONS} generations without gain"),
    ChoiceSetting("unvoiced_rule", "unvoiced-rule", "Unvoiced rule",
                  "Published leaves sound unassigned where neither talker has a pitch",
                  UnvoicedRule, ("Extended", "Published")),
)}
# It shapes the turns and not the grouping, so it is a field of `Separation`.
SHORTEST_PAUSE = NumberSetting("shortest_pause_seconds", "shortest-pause", "Shortest pause",
                               "The shortest silence that ends a turn, in seconds",
                               0.0, 10.0, 2, 0.1)
# fmt: on


@dataclass(frozen=True, kw_only=True)
class Settings:
    """A value for each entry of SETTINGS. An invalid one raises `CochannelError`."""

    features: FeatureKind = FeatureKind.LEARNED
    talkers: TalkerMode = TalkerMode.AUTO
    lam: float = 0.3
    a: float = -0.15
    b: float = 20.0
    population: int = 80
    generations: int = 50
    crossover: float = 0.8
    mutation: float = 0.02
    seed: int = 0
    local_search: bool = True
    early_stop: bool = True
    unvoiced_rule: UnvoicedRule = UnvoicedRule.EXTENDED

    def __post_init__(self) -> None:
        for keyword, setting in SETTINGS.items():
            object.__setattr__(self, keyword, setting.parse_value(getattr(self, keyword)))

    def get_value(self, setting: Setting) -> SettingValue:
        """Return the value of `setting` as a built-in type."""
        value = getattr(self, setting.keyword)
        return value.value if isinstance(value, StrEnum) else value

    def format_value(self, setting: Setting) -> str:
        """Return the value of `setting` as text for the user."""
        value = self.get_value(setting)
        if isinstance(value, bool):
            return "on" if value else "off"
        return value if isinstance(value, str) else f"{value:.10g}"

    def with_value(self, setting: Setting, value: SettingValue) -> Settings:
        """Return a copy in which `setting` has `value`."""
        return self.with_values({setting.keyword: value})

    def with_values(self, values: Mapping[str, Any]) -> Settings:
        """Return a copy with `values` by keyword. Those that are None are ignored."""
        return replace(self, **{key: value for key, value in values.items() if value is not None})

    @cached_property
    def preset(self) -> Preset | None:
        """The preset that has these settings, whatever the seed, if any."""
        unseeded = replace(self, seed=Settings.seed)
        return next((name for name in Preset if PRESET_SETTINGS[name] == unseeded), None)

    def to_keywords(self) -> dict[str, SettingValue]:
        """Return the values by their keywords in Python."""
        return {keyword: self.get_value(setting) for keyword, setting in SETTINGS.items()}

    def to_options(self) -> dict[str, SettingValue]:
        """Return the values by their names on the command line."""
        return {setting.option: self.get_value(setting) for setting in SETTINGS.values()}


PRESET_SETTINGS = {
    Preset.DEFAULT: Settings(),
    # Hu & Wang (2011). docs/method.md says which values are confirmed.
    Preset.PUBLISHED: Settings(
        features=FeatureKind.GFCC,
        talkers=TalkerMode.TWO,
        lam=0.5,
        a=-0.3,
        b=15.0,
        population=500,
        generations=50,
        crossover=0.8,
        mutation=0.01,
        local_search=False,
        early_stop=False,
        unvoiced_rule=UnvoicedRule.PUBLISHED,
    ),
}
PRESET_STAGES = {Preset.DEFAULT: Stage.REFINED, Preset.PUBLISHED: Stage.UNVOICED}
