"""`roadsim compare`: did a change to a map help?"""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Annotated, Final

import typer

from roadsim.base.errors import RoadsimError
from roadsim.base.text import quoted
from roadsim.cli import world_flags as flags
from roadsim.cli.console import print_json, say, warn
from roadsim.cli.options import JsonFlag, Processes
from roadsim.cli.progress import progress_bar
from roadsim.experiments.comparison import Comparison, StreetVolume
from roadsim.experiments.experiment import USUAL_SECONDS, USUAL_SEEDS, Box, Experiment, require_page
from roadsim.mapfile.reader import load_city

LISTED: Final = 4  # streets with more cars, and as many with fewer


def compare(
    before: Annotated[
        str,
        typer.Argument(metavar="BEFORE", help="The map as it was, whose trips and walks both get."),
    ],
    after: Annotated[str, typer.Argument(metavar="AFTER", help="The map with your change.")],
    seeds: Annotated[
        int, typer.Option(metavar="N", help="More seeds narrow the interval.")
    ] = USUAL_SEEDS,
    seed: Annotated[int, typer.Option(metavar="K", help="The first seed.")] = 1,
    seconds: Annotated[
        float, typer.Option(metavar="S", help="For how long trips and walks fall due.")
    ] = USUAL_SECONDS,
    trips: flags.Trips = None,
    walks: flags.Walks = None,
    demand: flags.Demand = 100,
    area: Annotated[
        str | None,
        typer.Option(metavar="X,Y,X,Y", help="Judge only those who pass this box of tiles."),
    ] = None,
    processes: Processes = None,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", metavar="FILE", help="Write an HTML report.")
    ] = None,
    json: JsonFlag = False,
) -> None:
    """Run the same trips and walks on two maps, and say who gains and where the cars go.

    Example: roadsim compare bypass-before bypass-after -o report.html
    """
    if output:
        require_page(output)
    box = None if area is None else _parse_box(area)
    experiment = Experiment(
        load_city(before), load_city(after), seeds, seed, seconds, trips, walks, demand, box
    )
    for caveat in experiment.caveats:
        warn(caveat)
    with progress_bar("runs", 1) as show_progress:
        from roadsim.experiments.judging.breakdown import volume_changes
        from roadsim.experiments.running import run_experiment

        findings = run_experiment(experiment, processes, show_progress)
    if json:
        print_json(asdict(findings.comparison))
    else:
        result = findings.comparison
        streets = [_street_table(volume_changes(findings))] if result.has_traffic else []
        say("\n\n".join([str(result), *_tables(result), *streets]))
    if output:
        from roadsim.experiments.report.page import write_report

        write_report(output, findings)
        if not json:
            say(f"\nWrote {output}")


def _parse_box(text: str) -> Box:
    if not (found := re.fullmatch(",".join([r"\s*(\d{1,9})\s*"] * 4), text)):
        raise RoadsimError(
            f"--area takes two opposite corners as X,Y,X,Y, such as 4,9,12,15, not {quoted(text)}."
        )
    return int(found[1]), int(found[2]), int(found[3]), int(found[4])


def _tables(result: Comparison) -> Iterator[str]:
    for travelers, change in result.changes.items():
        title = f"{change.journeys:,} {travelers.journey}s, {result.seeds} seeds"
        failures = f"\n  {travelers.failures}" * change.has_failures
        yield _table(title, result.details(travelers)) + failures


def _street_table(changes: list[StreetVolume]) -> str:
    if not changes:
        return "  No street has clearly more or fewer cars."
    more = [street for street in changes if street.change_per_hour > 0][:LISTED]
    fewer = [street for street in changes if street.change_per_hour < 0][:LISTED]
    table = _table("Cars an hour", [(street.label, *street.figures) for street in more + fewer])
    rest = len(changes) - len(more + fewer)
    return table + f"\n  And {rest:,} more, in the report (-o) and in --json." * (rest > 0)


def _table(title: str, rows: Sequence[tuple[str, ...]]) -> str:
    rows = [(title, "Before", "After", "Change (95%)"), *rows]
    width = max(26, *(len(row[0]) for row in rows))
    return "\n".join(
        "  {:<{}}{:>9}{:>9}{:>18}".format(row[0], width, *row[1:]).rstrip() for row in rows
    )
