"""How the slow commands show their progress."""

from __future__ import annotations

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from roadsim.sim.clock import STEP_S


@contextmanager
def progress_bar(unit: str = "s", each: float = STEP_S) -> Iterator[Callable[[int, int], None]]:
    """Yields a function of the work done and wanted, in pieces of `each`. Only for a terminal."""
    if not (sys.stderr and sys.stderr.isatty()):
        yield lambda done, wanted: None
        return
    from rich.console import Console
    from rich.progress import Progress

    with Progress(console=Console(stderr=True), transient=True, refresh_per_second=5) as bar:
        task = bar.add_task("Starting (the first time, this compiles for a minute)", total=None)

        def show(done: int, wanted: int) -> None:
            if wanted:
                words = f"{done * each:,.0f} of {wanted * each:,.0f} {unit}"
                bar.update(task, description=words, completed=done, total=wanted)

        yield show


@contextmanager
def status_line() -> Iterator[Callable[[str], None]]:
    """Yields a function of what is being done. Only for a terminal."""
    if not (sys.stderr and sys.stderr.isatty()):
        yield lambda doing: None
        return
    from rich.console import Console
    from rich.progress import Progress, SpinnerColumn, TimeElapsedColumn

    columns = SpinnerColumn("line"), TimeElapsedColumn(), "{task.description}"
    with Progress(*columns, console=Console(stderr=True), transient=True) as line:
        task = line.add_task("Starting", total=None)
        yield lambda doing: line.update(task, description=doing)
