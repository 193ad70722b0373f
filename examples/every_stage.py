"""Separates two talkers, reads each stage, and regroups the streams with custom features.

    python examples/every_stage.py [AUDIO] [--out DIR]

Without AUDIO, it mixes two synthetic voices that come with the package.
"""

import argparse
from importlib.resources import files
from pathlib import Path

import numpy as np
import soundfile

import cochannel_gui


def separate_bundled_voices() -> cochannel_gui.Result:
    """Mix two bundled voices, and separate the array."""
    directory = files("cochannel_gui.resources") / "examples"
    first, rate = soundfile.read(directory / "same-sex-1.flac")
    second, _ = soundfile.read(directory / "same-sex-2.flac")
    sample_count = min(len(first), len(second))
    return cochannel_gui.separate(first[:sample_count] + second[:sample_count], rate)


def print_stages(result: cochannel_gui.Result) -> None:
    """Print a line on each stage of the first ten seconds."""
    energy, times, frequencies = result.get_cochleagram(end=10)
    print(f"Cochleagram: {len(times)} frames, {frequencies[0]:.0f} to {frequencies[-1]:.0f} Hz")
    for stream in result.get_streams(end=10)[:3]:
        print(
            f"Stream {stream.name}: talker {stream.talker}, {stream.pitch.mean():.0f} Hz, "
            f"{stream.get_units().sum()} units, features {stream.get_features().shape}"
        )
    for segment in sorted(result.get_segments(end=10), key=lambda segment: -segment.energy)[:3]:
        print(
            f"Segment {segment.name}: talker {segment.talker}, "
            f"Ea = {segment.ea:.1f}, Eb = {segment.eb:.1f}"
        )
    for stage in ("voiced", "unvoiced", "refined"):
        first, second = (result.get_masks(stage, end=10) * energy).sum(axis=(1, 2)) / energy.sum()
        print(f"The {stage} masks hold {first:.0%} and {second:.0%} of the energy")
    for turn in result.get_turns()[:3]:
        print(f"Turn of talker {turn.talker}: {turn.start:.2f} to {turn.end:.2f} s")


def compare_groupings(result: cochannel_gui.Result) -> None:
    """Regroup in two ways, and score each grouping by the J of `result`."""
    log_pitch = [np.log2(stream.pitch)[:, None] for stream in result.get_streams()]
    candidates = {
        "Learned features": result,
        "Published method": result.regroup(preset="published"),
        "Pitch alone": result.regroup(features=log_pitch),
    }
    default_grouping = [stream["talker"] for stream in result.streams]
    for name, candidate in candidates.items():
        grouping = [stream["talker"] for stream in candidate.streams]
        moved_count = np.not_equal(grouping, default_grouping).sum()
        print(f"{name}: J = {result.compute_fitness(grouping):.3f}, {moved_count} streams moved")


def main() -> None:
    """Print the stages and the groupings, and write the talkers, a figure and a project."""
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("audio_path", nargs="?", metavar="AUDIO")
    parser.add_argument(
        "--out",
        dest="output_directory",
        type=Path,
        default="example-output",
        metavar="DIR",
        help="a new or empty directory (default: %(default)s)",
    )
    args = parser.parse_args()
    output_directory = args.output_directory
    if output_directory.is_file() or any(output_directory.glob("*")):
        parser.error(f"--out must be a new or empty directory, got {output_directory}")

    path = args.audio_path
    result = cochannel_gui.separate(path) if path else separate_bundled_voices()
    print_stages(result)
    compare_groupings(result)

    output_directory.mkdir(parents=True, exist_ok=True)
    for number, samples in enumerate(result.talkers, 1):
        soundfile.write(output_directory / f"talker{number}.wav", samples, result.rate, "FLOAT")
    result.plot(stage="unvoiced").savefig(output_directory / "stages.png")
    result.save_project(output_directory / "example.cochannel")
    reloaded = cochannel_gui.load_project(output_directory / "example.cochannel")
    print(f"Wrote {output_directory}; its project has {len(reloaded.streams)} streams")


if __name__ == "__main__":
    try:
        main()
    except cochannel_gui.CochannelError as error:
        raise SystemExit(str(error)) from None
