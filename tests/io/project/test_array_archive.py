import io
import tracemalloc
import zipfile

import numpy as np
import pytest

from cochannel_gui import CochannelError
from cochannel_gui.io.project.reader import load_project
from tests.io.project.helpers import VERSION_1_PATH


@pytest.mark.parametrize("member", ["audio.npy", "sections/0/levels.npy", "project.json"])
@pytest.mark.parametrize("padding_mb", [0, 40])
def test_load_project_rejects_oversized_member_before_allocation(tmp_path, member, padding_mb):
    header = io.BytesIO()
    header_fields = {"descr": "<f4", "fortran_order": False, "shape": (10**9,)}
    np.lib.format.write_array_header_1_0(header, header_fields)
    with (
        zipfile.ZipFile(VERSION_1_PATH) as source_archive,
        zipfile.ZipFile(tmp_path / "a", "w", zipfile.ZIP_DEFLATED) as target_archive,
    ):
        for name in source_archive.namelist():
            oversized = header.getvalue() + bytes(padding_mb * 10**6)
            target_archive.writestr(
                name, oversized if name == member else source_archive.read(name)
            )
    del oversized
    tracemalloc.start()
    try:
        with pytest.raises(CochannelError, match="declares 40 MB" if padding_mb else "damaged"):
            load_project(tmp_path / "a")
        assert tracemalloc.get_traced_memory()[1] < 10**7
    finally:
        tracemalloc.stop()
