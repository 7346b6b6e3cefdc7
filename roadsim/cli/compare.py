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
from roadsim.experiments.comparison import FAILURES, Comparison
from roadsim.experiments.experiment import USUAL_SECONDS, USUAL_SEEDS, Experiment, require_page
from roadsim.mapfile.reader import load_city


def compare(
    before: Annotated[
        str, typer.Argument(metavar="BEFORE", help="The map as it was. Its trips are used on both.")
    ],
    after: Annotated[str, typer.Argument(metavar="AFTER", help="The map with your change.")],
    seeds: Annotated[
        int, typer.Option(metavar="N", help="More seeds narrow the interval.")
    ] = USUAL_SEEDS,
    seed: Annotated[int, typer.Option(metavar="K", help="The first seed.")] = 1,
    seconds: Annotated[
        float, typer.Option(metavar="S", help="For how long trips fall due.")
    ] = USUAL_SECONDS,
    trips: flags.Trips = None,
    demand: Annotated[
        int, typer.Option(metavar="PERCENT", help="More or fewer of all the map's trips.")
    ] = 100,
    processes: Annotated[
        int | None, typer.Option(metavar="N", min=1, help="The default is one for each core.")
    ] = None,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", metavar="FILE", help="Write an HTML report.")
    ] = None,
    json: JsonFlag = False,
) -> None:
    """Drive the same trips on two maps, and say whether the second is faster.

    Example: roadsim compare bypass-before bypass-after -o report.html
    """
    if output:
        require_page(output)
    experiment = Experiment(
        load_city(before), load_city(after), seeds, seed, seconds, trips, demand
    )
    for caveat in experiment.caveats:
        warn(caveat)
    with progress_bar("runs", 1) as show_progress:
        from roadsim.experiments.running import run_experiment

        findings = run_experiment(experiment, processes, show_progress)
    if json:
        print_json(asdict(findings.comparison))
    else:
        say(f"{findings.comparison}\n\n{_table(findings.comparison, seeds)}")
    if output:
        from roadsim.experiments.report import write_report

        write_report(output, findings)
        if not json:
            say(f"\nWrote {output}")


def _table(result: Comparison, seeds: int) -> str:
    before, after = result.before_outcomes, result.after_outcomes
    rows = [(f"{result.trips:,} trips, {seeds} seeds", "Before", "After")]
    for outcome in before:
        label = outcome.replace("_", " ").capitalize()
        rows.append((label, f"{before[outcome]:,}", f"{after[outcome]:,}"))
    waits = f"{result.before_wait_s:,.1f} s", f"{result.after_wait_s:,.1f} s"
    lines = [
        "  {:<26}{:>10}{:>10}".format(*row) for row in [*rows, ("Mean wait to set off", *waits)]
    ]
    if min(before["arrived"], after["arrived"]) < result.trips:
        lines.append(f"  {FAILURES}")
    return "\n".join(lines)
