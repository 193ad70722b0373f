"""The contents of exported mask files, read back with NumPy and SciPy."""

import numpy as np
import pytest
from scipy.io import loadmat

from cochannel_gui.io.mask_arrays import export_masks
from cochannel_gui.settings import Stage


@pytest.mark.parametrize("stage", Stage)
def test_mat_and_npz_files_hold_the_same_arrays_and_the_stage_name(separation, tmp_path, stage):
    export_masks(separation, stage, tmp_path / "masks.mat")
    export_masks(separation, stage, tmp_path / "masks.npz")

    mat_arrays = loadmat(tmp_path / "masks.mat", squeeze_me=True)
    with np.load(tmp_path / "masks.npz") as npz_arrays:
        assert mat_arrays["stage"] == npz_arrays["stage"].item() == stage.value
        for name in ("talker1", "talker2", "frequencies", "times"):
            np.testing.assert_array_equal(mat_arrays[name], npz_arrays[name])
