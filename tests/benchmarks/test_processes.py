import os

import pytest

from benchmarks.processes import measure_python
from cochannel_gui.errors import CochannelError

pytestmark = pytest.mark.skipif(os.name != "posix", reason="requires the resource module")


def test_peak_memory_excludes_the_calling_process():
    allocation = b"x" * (200 * 2**20)
    usage = measure_python("-c", "data = b'x' * (50 * 2**20); print('λ')")
    assert 50 < usage.peak_megabytes < len(allocation) / 2**20
    assert usage.output == "λ\n"


def test_failure_reports_the_standard_error():
    with pytest.raises(CochannelError, match="the cause"):
        measure_python("-c", "raise SystemExit('the cause')")
