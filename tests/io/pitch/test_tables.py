import numpy as np
import pytest

from cochannel_gui import CochannelError
from cochannel_gui.io.pitch.reader import read_pitch_tracks

TIMES = np.arange(10, 16) / 100
PITCH = np.array([120, 121, 122, 123, 124, 125])
IS_VOICED = np.array([True, True, True, True, False, False])
CONFIDENCE = np.where(IS_VOICED, 0.9, 0.02)
LOW_PROBABILITY = np.where(IS_VOICED, 0.2, 0.01)


def format_table(header, *columns, separator=","):
    rows = (separator.join(map(str, row)) for row in zip(*columns, strict=True))
    return "\n".join([header, *rows]).lstrip("\n")


def fill_unvoiced(value):
    return np.where(IS_VOICED, PITCH, value)


TABLES = {
    "crepe": format_table("time,frequency,confidence", TIMES, PITCH, CONFIDENCE),
    "crepe without a header": format_table("", TIMES, PITCH, CONFIDENCE),
    "confidence in per cent": format_table(
        "time,f0,pitch_confidence", TIMES, PITCH, 100 * CONFIDENCE
    ),
    "torchcrepe": format_table("time,pitch,periodicity", TIMES, PITCH, CONFIDENCE),
    "pyin flag": format_table(
        "time,f0,voiced_flag,voiced_prob", TIMES, PITCH, IS_VOICED, LOW_PROBABILITY
    ),
    "pyin nan": format_table("time,f0,voiced_prob", TIMES, fill_unvoiced(np.nan), LOW_PROBABILITY),
    "pyin without a header": format_table(
        "", TIMES, fill_unvoiced(np.nan), 1.0 * IS_VOICED, LOW_PROBABILITY
    ),
    "pyin plugin": format_table("", ['"a.wav"', *[""] * 5], TIMES, fill_unvoiced(-PITCH)),
    "reaper": format_table(
        "EST_File Track\nDataType ascii\nNumFrames 6\nEST_Header_End",
        TIMES,
        1 * IS_VOICED,
        fill_unvoiced(-1),
        separator=" ",
    ),
    "formants": format_table("time,F1_Hz,f0,F2_Hz", TIMES, 4 * PITCH, fill_unvoiced(0), 9 * PITCH),
    "units row": format_table("time,freq,F1\nms,Hz,Hz", 1000 * TIMES, fill_unvoiced(0), 4 * PITCH),
    "intensity": format_table("time,Ana,intensity_dB", TIMES, fill_unvoiced(0), PITCH / 2),
}


@pytest.fixture
def read_pitch_text(tmp_path):
    def read_from_text(text, notes=None):
        (tmp_path / "a.txt").write_text(text)
        return read_pitch_tracks([tmp_path / "a.txt"], 100, ([] if notes is None else notes).append)

    return read_from_text


def assert_single_expected_track(tracks):
    assert tracks.shape == (1, 100)
    np.testing.assert_allclose(tracks[0], np.pad(PITCH[:4], (10, 86)), atol=1e-3)


@pytest.mark.parametrize("name", TABLES)
def test_read_pitch_tracks_reads_voiced_frames_of_tracker_tables(read_pitch_text, name):
    assert_single_expected_track(read_pitch_text(TABLES[name]))


@pytest.mark.parametrize(
    "header", ["time,confidence,frequency", "Made today\ntime (s) conf f0 (Hz)"]
)
@pytest.mark.parametrize("delimiter", [" ", ",", "\t"])
def test_read_pitch_tracks_reads_savetxt_header(tmp_path, header, delimiter):
    columns = np.column_stack([TIMES, CONFIDENCE, PITCH])
    np.savetxt(tmp_path / "a.txt", columns, header=header, delimiter=delimiter)
    assert_single_expected_track(read_pitch_tracks([tmp_path / "a.txt"], 100))


def test_read_pitch_tracks_reads_transposed_table(tmp_path):
    np.savetxt(tmp_path / "a.txt", (TIMES, fill_unvoiced(np.nan)))
    assert_single_expected_track(read_pitch_tracks([tmp_path / "a.txt"], 100))


@pytest.mark.parametrize(
    "text",
    [
        "time,f0\n0.10,100.5\n0.11,110\n0.12,0\n",
        "0.10,100.5\n0.11,110\n0.12,\n",
        "sep=;\nTime (s);Pitch (Hz)\n0,10;100,5\n0,11;110\n0,12;NaN\n;\n",
        "Time_s   F0_Hz\n0.10   100.5\n0.11   110\n0.12   --undefined--\n",
        '"confidence","frequency","time_ms"\n"0.9","100.5","100"\n"0.9","110","110"\n',
        "My tracker, version 2\n\ntime\tf0\n0.11\t110\n0.10\t100.5\n",
        ",time,f0\n0,0.10,100.5\n1,0.11,110\n",
    ],
)
def test_read_pitch_tracks_accepts_common_table_dialects(tmp_path, text):
    (tmp_path / "a.csv").write_text(text)
    assert read_pitch_tracks([tmp_path / "a.csv"], 20)[0, 9:13].tolist() == [0, 100.5, 110, 0]


def test_read_pitch_tracks_skips_outliers_with_note(read_pitch_text):
    notes = []
    text = format_table("", TIMES, [*PITCH[:4], 0, 32.7])
    assert_single_expected_track(read_pitch_text(text, notes))
    assert notes == ["a.txt: skipped 1 point outside 40 to 800 Hz."]


def test_read_pitch_tracks_assigns_frame_to_each_point_between_frames(read_pitch_text):
    text = format_table("", TIMES + 0.005, fill_unvoiced(0))
    assert np.count_nonzero(read_pitch_text(text)) == 4


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("120\n121\n", "one column"),
        ("time,F1_Hz\n0.1,500\n", "no pitch"),
        ("time,f0,confidence\n0.1,100,0.1\n", "confidence of 0.5"),
        ("EST_File Track\nDataType binary\nEST_Header_End\n\0\0", "REAPER with -a"),
    ],
)
def test_read_pitch_tracks_error_names_cause_for_unusable_table(read_pitch_text, text, cause):
    with pytest.raises(CochannelError, match=cause):
        read_pitch_text(text)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("time,f0\n0.1,high\n", "“high”"),
        ("time,f0\n0.1,100\n#DIV/0!,100\n", "DIV"),
        ("time,f0\n#REF!,100\n0.1,100\n", "REF"),
        ("time,f0\n0.1,5\n", "pitch must be from 40 to 800 Hz, got 5"),
        ("time,f0\n", "no pitch"),
        ("100,200\n110,200", "seconds"),
        ("time,f0,pitch 2,f0 3\n0.1,100,200,300", "more than two"),
    ],
)
def test_read_pitch_tracks_error_names_cause_for_invalid_values(tmp_path, text, cause):
    (tmp_path / "a.csv").write_text(text)
    with pytest.raises(CochannelError, match=cause):
        read_pitch_tracks([tmp_path / "a.csv"], 20)
