"""The benchmarks. Run one from the repository root, as `python -m benchmarks.NAME`.

Importing this package limits the numerical libraries to one thread, and draws Qt off screen.
"""

import os

from cochannel_gui.utils.thread_limits import limit_library_threads

limit_library_threads()
os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
