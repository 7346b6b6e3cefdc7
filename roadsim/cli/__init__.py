"""The command line. Commands are thin, and import arcade and numba only when they need them."""

from __future__ import annotations


def main() -> None:
    from roadsim.cli.app import run

    run()
