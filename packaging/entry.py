"""Starts the bundle's window or its command line, by the name of the program."""

import multiprocessing
import sys
from pathlib import Path

from cochannel_gui import cli
from cochannel_gui.ui import app as launcher

if __name__ == "__main__":
    multiprocessing.freeze_support()
    if Path(sys.executable).stem == "cochannel":
        sys.exit(cli.main())
    launcher.main()
