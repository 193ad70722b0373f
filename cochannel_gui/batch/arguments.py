"""The arguments of each command. Like `cli`, this module must not load NumPy."""

from argparse import ArgumentParser, ArgumentTypeError, BooleanOptionalAction
from collections.abc import Callable
from pathlib import Path

from cochannel_gui.io.export_kind import ExportKind
from cochannel_gui.io.home_directory import expand_home_directory
from cochannel_gui.settings import (
    DEFAULT_SHORTEST_PAUSE_SECONDS,
    MAX_ROUNDS,
    PRESET_SETTINGS,
    SETTINGS,
    SHORTEST_PAUSE,
    BooleanSetting,
    ChoiceSetting,
    NumberSetting,
    Preset,
    Stage,
)

type _NumberParser = Callable[[str], float]


def _parse_decimal(text: str) -> float:
    """Accept a decimal point or a decimal comma."""
    try:
        return float(text.replace(",", "."))
    except ValueError:
        raise ArgumentTypeError(f"must be a number, got {text!r}") from None


def _with_range(parse: _NumberParser, minimum: float, maximum: float) -> _NumberParser:
    """Return an argparse `type` that rejects results of `parse` outside the closed range."""

    def parse_in_range(text: str) -> float:
        if not minimum <= (value := parse(text)) <= maximum:
            raise ArgumentTypeError(f"must be from {minimum} to {maximum}, got {text}")
        return value

    parse_in_range.__name__ = parse.__name__  # argparse names it when `parse` raises ValueError
    return parse_in_range


def _parse_track(text: str) -> int | str:
    if text != "all" and not (text.isdecimal() and int(text) > 0):
        raise ArgumentTypeError(f"must be an integer from 1, or all, got {text!r}")
    return text if text == "all" else int(text)


def _parse_export_kinds(text: str) -> list[ExportKind]:
    names = text.lower().replace(",", " ").split()
    if not names or not all(name in ExportKind for name in names):
        raise ArgumentTypeError(f"must be one or more of {','.join(ExportKind)}, got {text!r}")
    return list(map(ExportKind, names))


def _parse_named_directory(text: str) -> tuple[str, Path]:
    name, _, directory = text.partition("=")
    if not (name.strip() and directory):
        raise ArgumentTypeError(f"must be NAME=DIR, such as baseline=outputs, got {text!r}")
    return name.strip(), expand_home_directory(directory)  # not all shells expand ~ after =


def _add_setting_options(parser: ArgumentParser) -> None:
    """Add `--preset`, and an option for each setting that is None unless it is given."""
    group = parser.add_argument_group("grouping")
    group.add_argument(
        "--preset",
        choices=list(map(str, Preset)),
        default=Preset.DEFAULT,
        help="published is Hu & Wang's method and parameters; other options override a preset",
    )
    for keyword, setting in SETTINGS.items():
        action = BooleanOptionalAction if isinstance(setting, BooleanSetting) else "store"
        argument = group.add_argument(f"--{setting.option}", dest=keyword, action=action)
        help_text = setting.description[0].lower() + setting.description[1:]
        if isinstance(setting, ChoiceSetting):
            argument.choices = list(map(str, setting.choices))
        elif isinstance(setting, NumberSetting):
            argument.type = _parse_decimal if setting.decimal_count else int
            argument.metavar = setting.option[0].upper()
            help_text += f"; {setting.minimum:.10g} to {setting.maximum:.10g}"
        values = (f"{name}: {PRESET_SETTINGS[name].format_value(setting)}" for name in Preset)
        argument.help = f"{help_text} ({', '.join(values)})"


# fmt: off
def add_output_options(parser: ArgumentParser) -> None:
    """Add the options that every command has."""
    parser.add_argument("--out", dest="output_directory", type=Path, required=True, metavar="DIR",
                        help="where to write")
    parser.add_argument("--overwrite", action="store_true",
                        help="replace earlier results, and files that you made or changed")


def _add_batch_options(parser: ArgumentParser) -> None:
    parser.add_argument("--jobs", dest="job_count", type=_with_range(int, 1, 4096), default=-1,
                        metavar="N", help="default: all cores")
    parser.add_argument("--scheduler", dest="scheduler_address", metavar="ADDRESS",
                        help="run on this Dask cluster")
    _add_setting_options(parser)


def _add_export_options(parser: ArgumentParser) -> None:
    group = parser.add_argument_group("exports")
    group.add_argument("--export", dest="export_kinds", type=_parse_export_kinds, action="extend",
                       default=[], metavar="LIST", help=f"also write any of {','.join(ExportKind)}")
    group.add_argument("--annotations", dest="annotation_path", type=Path, metavar="FILE",
                       help="add the tiers of a TextGrid, ELAN, RTTM or label file to the exports")
    group.add_argument("--sample-format", choices=("float", "pcm16"), default="float",
                       help="of the WAV files (default: float)")
    parse_pause = _with_range(_parse_decimal, SHORTEST_PAUSE.minimum, SHORTEST_PAUSE.maximum)
    group.add_argument("--shortest-pause", dest="shortest_pause_seconds", type=parse_pause,
                       default=DEFAULT_SHORTEST_PAUSE_SECONDS, metavar="SECONDS",
                       help="the shortest silence that ends a turn (default: %(default)s)")


def add_separate_options(parser: ArgumentParser) -> None:
    """Add the arguments of `cochannel separate`."""
    parser.add_argument("input_paths", type=Path, nargs="+", metavar="INPUT",
                        help="a file or a folder")
    parser.add_argument("--stage", choices=list(map(str, Stage)),
                        help="default: refined, published: unvoiced")
    parser.add_argument("--channel", type=_with_range(int, 1, 999), metavar="N",
                        help="use only this channel")
    parser.add_argument("--track", type=_parse_track, metavar="N",
                        help="use this audio track, or all to mix them "
                             "(default: the file's default track)")
    parser.add_argument("--rounds", dest="round_count", type=_with_range(int, 0, MAX_ROUNDS),
                        default=0, metavar="N",
                        help="times to look for more pitch under the masks (default: 0)")
    _add_export_options(parser)
    _add_batch_options(parser)


def add_mix_options(parser: ArgumentParser) -> None:
    """Add the arguments of `cochannel mix`."""
    parser.add_argument("input_paths", type=Path, nargs="+", metavar="INPUT",
                        help="two files or one folder")
    parser.add_argument("--snr", dest="snr_db", type=_parse_decimal, default=0, metavar="DB",
                        help="first over second (default: 0)")
    parser.add_argument("--count", dest="mixture_count", type=_with_range(int, 1, 10**6),
                        default=100, metavar="COUNT", help="mixtures (default: 100)")
    parser.add_argument("--seconds", type=_with_range(_parse_decimal, 0.1, 3600), default=3,
                        help="length (default: 3)")
    parser.add_argument("--seed", type=_with_range(int, 0, 2**31), default=0, help="default: 0")


def add_evaluate_options(parser: ArgumentParser) -> None:
    """Add the arguments of `cochannel evaluate`."""
    parser.add_argument("dataset_directory", type=Path, metavar="SET",
                        help="a folder with mix/, s1/ and s2/")
    parser.add_argument("--estimates", dest="named_directories", type=_parse_named_directory,
                        action="append", default=[], metavar="NAME=DIR",
                        help="also score the outputs of another system or an earlier run: "
                             "DIR/MIXTURE/talker1.wav and talker2.wav, or DIR/s1/ and s2/; "
                             "repeat it for more systems")
    parser.add_argument("--enrol", dest="enrollment_directory", type=Path, metavar="DIR",
                        help="a folder for each talker, for BM")
    parser.add_argument("--background", dest="background_directory", type=Path, metavar="DIR",
                        help="other talkers, for BM")
    _add_batch_options(parser)
# fmt: on
