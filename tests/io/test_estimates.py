import pytest

from cochannel_gui.errors import CochannelError
from cochannel_gui.io.datasets import read_dataset
from cochannel_gui.io.estimates import check_system_names, find_systems
from tests.batch.helpers import run_cli, write_silence


def create_dataset(directory, *relative_paths):
    """Each mixture has another duration, and so another hash."""
    for number, relative_path in enumerate(relative_paths, 2):
        for part in ("mix", "s1", "s2"):
            write_silence(directory / part / relative_path, number / 10)
    return read_dataset(directory)


def find_estimates(directory, mixtures):
    """Return each mixture's relative paths, or None, and the notes."""
    notes = []
    (system,) = find_systems([("x", directory)], mixtures, notes.append)
    pairs = (system.estimate_paths.get(mixture.path) for mixture in mixtures)
    return [pair and [p.relative_to(directory).as_posix() for p in pair] for pair in pairs], notes


@pytest.mark.parametrize(
    "names",
    [
        ["a.1{}/talker1.wav", "a.1{}/talker2.flac"],
        ["s1/a.1{}.WAV", "s2/a.1{}.mp3"],
        ["a.1{}/s1.wav", "a.1{}/s2.wav"],
    ],
)
def test_find_systems_accepts_each_layout(tmp_path, names):
    mixtures = create_dataset(tmp_path / "set", "a.1{}.flac")
    for name in names:
        write_silence(tmp_path / "x" / name)
    assert find_estimates(tmp_path / "x", mixtures) == ([names], [])


def test_find_systems_identifies_renamed_results_of_separate(tmp_path):
    other_input = write_silence(tmp_path / "b.wav", 0.9)
    mixtures = create_dataset(tmp_path / "set", "b.wav", "one/a.wav", "two/a.wav")
    for path in (other_input, tmp_path / "set"):
        assert run_cli("separate", path, "--out", tmp_path / "x", "--jobs", 1) == 0
    pairs, notes = find_estimates(tmp_path / "x", mixtures)
    expected = [f"{name}/talker1.wav" for name in ("b-mix", "a-one", "a-two")]
    assert ([pair[0] for pair in pairs], notes) == (expected, [])


def test_find_systems_never_shares_outputs_between_mixtures_of_one_name(tmp_path):
    mixtures = create_dataset(tmp_path / "set", "one/a.wav", "two/a.wav")
    for name in ("s1/one/a.wav", "s2/one/a.wav", "s1/a.wav", "s2/a.wav"):
        write_silence(tmp_path / "x" / name)
    assert find_estimates(tmp_path / "x", mixtures)[0] == [["s1/one/a.wav", "s2/one/a.wav"], None]


def test_find_systems_reports_missing_and_unreadable_outputs(tmp_path):
    mixtures = create_dataset(tmp_path / "set", "a.wav", "b.wav", "c.wav")
    for name in ("s1/a.wav", "s2/a.wav", "s1/b.wav", "s1/c.wav"):
        write_silence(tmp_path / "x" / name)
    (tmp_path / "x" / "s2" / "c.wav").write_text("invalid")
    pairs, notes = find_estimates(tmp_path / "x", mixtures)
    assert pairs[1:] == [None, None]
    assert "c.wav: it is not audio" in notes[0]
    assert notes[1].endswith("for 1 of 3 mixtures: b.")
    assert notes[2] == "x is compared on 1 of 3 mixtures."
    with pytest.raises(CochannelError, match=r"c\.wav: it is not audio"):
        find_estimates(tmp_path / "x", mixtures[1:])
    with pytest.raises(CochannelError, match=r"holds no outputs.*b/talker1\.wav"):
        find_estimates(tmp_path / "x", mixtures[1:2])
    with pytest.raises(CochannelError, match="is not a directory"):
        find_estimates(tmp_path / "missing", mixtures)


@pytest.mark.parametrize(
    ("names", "message"),
    [
        (["a", "b", "a"], "must differ"),
        (["Net", "net"], "“Net” and “net”"),
        (["this RUN"], "reserved"),
        ([""], "1 to 40"),
        (["a\nb"], "printable"),
    ],
)
def test_check_system_names_rejects_invalid_names(names, message):
    with pytest.raises(CochannelError, match=message):
        check_system_names(names)
