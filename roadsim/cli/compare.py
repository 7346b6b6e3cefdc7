"""`roadsim compare`: did a change to a map help?"""

from __future__ import annotations

from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from roadsim.cli import world_flags as flags
from roadsim.cli.console import print_json, say, warn
from roadsim.cli.options import JsonFlag
from roadsim.cli.progress import progress_bar
from roadsim.experiments.comparison import Comparison
from roadsim.experiments.experiment import USUAL_SECONDS, USUAL_SEEDS, Experiment, require_page
from roadsim.mapfile.reader import load_city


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
    demand: Annotated[
        int, typer.Option(metavar="PERCENT", help="More or fewer of all the trips and walks.")
    ] = 100,
    processes: Annotated[
        int | None, typer.Option(metavar="N", min=1, help="The default is one for each core.")
    ] = None,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", metavar="FILE", help="Write an HTML report.")
    ] = None,
    json: JsonFlag = False,
) -> None:
    """Run the same trips and walks on two maps, and say for whom the second is faster.

    Example: roadsim compare bypass-before bypass-after -o report.html
    """
    if output:
        require_page(output)
    experiment = Experiment(
        load_city(before), load_city(after), seeds, seed, seconds, trips, walks, demand
    )
    for caveat in experiment.caveats:
        warn(caveat)
    with progress_bar("runs", 1) as show_progress:
        from roadsim.experiments.running import run_experiment

        findings = run_experiment(experiment, processes, show_progress)
    if json:
        print_json(asdict(findings.comparison))
    else:
        say(f"{findings.comparison}\n\n{_tables(findings.comparison, seeds)}")
    if output:
        from roadsim.experiments.report import write_report

        write_report(output, findings)
        if not json:
            say(f"\nWrote {output}")


def _tables(result: Comparison, seeds: int) -> str:
    tables = []
    for travelers, change in result.changes.items():
        rows = [(f"{change.journeys:,} {travelers.journey}s, {seeds} seeds", "Before", "After")]
        lines = ["  {:<26}{:>10}{:>10}".format(*row) for row in rows + result.details(travelers)]
        tables.append("\n".join(lines + [f"  {travelers.failures}"] * change.has_failures))
    return "\n\n".join(tables)
