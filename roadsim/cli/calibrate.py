"""`roadsim calibrate`: fit a map's trips to traffic counts."""

from __future__ import annotations

from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from roadsim.base.errors import RoadsimError
from roadsim.base.files import write_bytes
from roadsim.base.text import counted
from roadsim.cli.console import print_json, say, warn
from roadsim.cli.options import ForceFlag, JsonFlag, MapArgument, require_free
from roadsim.cli.progress import progress_bar
from roadsim.experiments.calibration.calibration import GOOD_GEH, Calibration
from roadsim.experiments.calibration.table import read_table
from roadsim.experiments.experiment import require_page
from roadsim.mapfile.bundled import find_map
from roadsim.mapfile.edit.resaving import resaved
from roadsim.mapfile.reader import load_city, map_bytes


def calibrate(
    map_name: MapArgument,
    counts: Annotated[
        Path,
        typer.Argument(
            metavar="COUNTS.csv",
            help="With the columns x, y or lat, lon or place, and heading and per_hour.",
        ),
    ],
    output: Annotated[
        Path, typer.Option("-o", "--output", metavar="FITTED", help="The map to write.")
    ],
    report: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Plot the fit in an HTML page.")
    ] = None,
    force: ForceFlag = False,
    json: JsonFlag = False,
) -> None:
    """Fit a map's trips and gateways to traffic counts, and say how well that went.

    Example: roadsim calibrate town.map counts.csv -o fitted.map --report fit.html
    """
    city, rows = load_city(map_name), read_table(counts)
    content = map_bytes(find_map(map_name))
    if len({path.resolve() for path in (counts, output, report) if path}) < 2 + bool(report):
        raise RoadsimError(
            "the table, the fitted map and the report each need a name of their own."
        )
    require_free(output, force)
    if report:
        require_page(report)
    with progress_bar("simulated minutes", 1) as show_progress:
        from roadsim.experiments.calibration import calibrating

        result = calibrating.calibrate(city, rows, counts, show_progress)
    write_bytes(output, resaved(content, result.city.text))
    if report:
        from roadsim.experiments.calibration.report import write_report

        write_report(report, result)
    for warning in result.warnings:
        warn(warning)
    if json:
        keys = "matched", "withheld_matched", "changed_lines", "added_lines", "warnings"
        figures = {key: getattr(result, key) for key in keys}
        print_json({"map": str(output), "counts": list(map(asdict, result.counts)), **figures})
        return
    say(f"{_table(result)}\n\n{result}")
    changes = f"{counted(result.changed_lines, 'line')} changed and {result.added_lines:,} added"
    plot = f"Wrote {report}." if report else "For a plot, add --report fit.html."
    say(f"Wrote {output}, with {changes}. {plot}")


def _table(result: Calibration) -> str:
    rows = [("Line", "Place", "Count", "Simulated", "GEH ", "Withheld", "GEH ")]
    for count in result.counts:
        row = str(count.line), count.place, f"{count.per_hour:,.0f}"
        simulated = _cells(count.simulated_per_hour, count.geh)
        rows.append((*row, *simulated, *_cells(count.withheld_per_hour, count.withheld_geh)))
    width = max(len(row[1]) for row in rows)
    layout = f"{{:>4}}  {{:<{width}}}{{:>7}}{{:>11}}{{:>7}}{{:>10}}{{:>7}}"
    return "\n".join(layout.format(*row).rstrip() for row in rows)


def _cells(per_hour: float | None, geh: float | None) -> tuple[str, str]:
    """A star marks a miss."""
    if per_hour is None or geh is None:
        return "", ""
    return f"{per_hour:,.0f}", f"{geh:.1f}{'*' if geh >= GOOD_GEH else ' '}"
