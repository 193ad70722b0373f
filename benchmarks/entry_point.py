"""The argument parser and the error handling that the benchmarks share."""

import sys
from argparse import ArgumentParser, ArgumentTypeError, RawDescriptionHelpFormatter
from collections.abc import Callable
from importlib.util import find_spec

from cochannel_gui.errors import CochannelError, format_error


def create_parser(description: str | None) -> ArgumentParser:
    """Return a parser whose help preserves the line breaks of `description`."""
    return ArgumentParser(description=description, formatter_class=RawDescriptionHelpFormatter)


def build_integer_parser(minimum: int, maximum: int) -> Callable[[str], int]:
    """Return an argparse `type` for the integers in the closed range."""

    def parse_integer(text: str) -> int:
        if not (text.isdecimal() and minimum <= int(text) <= maximum):
            raise ArgumentTypeError(f"must be an integer from {minimum} to {maximum}, got {text!r}")
        return int(text)

    return parse_integer


def require_modules(*names: str) -> None:
    """Raise `CochannelError` unless these modules of the `test` extra are installed."""
    if missing_names := [name for name in names if not find_spec(name)]:
        raise CochannelError(
            f"This benchmark requires {', '.join(missing_names)}. Run: pip install -e '.[test]'"
        )


def run_main(main: Callable[[], None]) -> None:
    """Call `main`, and exit with a message instead of a traceback if its input is invalid."""
    # Results appear as they are measured, and in the same encoding, also in a redirected file.
    sys.stdout.reconfigure(encoding="utf-8", line_buffering=True)
    try:
        main()
    except (CochannelError, OSError) as error:
        sys.exit(format_error(error))
    except KeyboardInterrupt:
        sys.exit("Interrupted.")
