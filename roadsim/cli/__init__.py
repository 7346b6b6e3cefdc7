"""The command line. Commands are thin, and import arcade and numba only when they need them."""

from __future__ import annotations

import sys

from roadsim.base.errors import INTERRUPTED


def main() -> None:
    try:
        from roadsim.cli.app import run
    except KeyboardInterrupt:
        sys.exit(INTERRUPTED)
    run()
