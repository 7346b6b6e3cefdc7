"""The command line. Commands are thin, and import arcade and numba only when they need them."""

from __future__ import annotations

import atexit
import gc
import sys

from roadsim.base.errors import INTERRUPTED


def main() -> None:
    atexit.register(gc.freeze)  # or Python ends by collecting numba's objects, for 0.3 s
    try:
        from roadsim.cli.app import run
    except KeyboardInterrupt:
        sys.exit(INTERRUPTED)
    run()
