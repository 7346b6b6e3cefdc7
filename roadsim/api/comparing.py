"""`roadsim compare` as a function."""

from __future__ import annotations

import warnings
from typing import Any

from roadsim.api.arguments import FilePath, as_city, as_path, as_processes
from roadsim.base.errors import RoadsimError
from roadsim.city.grid import MAX_TILES
from roadsim.experiments.comparison import Comparison
from roadsim.experiments.experiment import USUAL_SECONDS, USUAL_SEEDS, Box, Experiment, require_page
from roadsim.games.setup import whole_number
from roadsim.mapfile.city_map import CityMap


def compare(
    before: CityMap | FilePath,
    after: CityMap | FilePath,
    *,
    seeds: int = USUAL_SEEDS,
    seed: int = 1,
    seconds: float = USUAL_SECONDS,
    trips: int | None = None,
    walks: int | None = None,
    demand: int = 100,
    area: Box | None = None,
    report: FilePath | None = None,
    processes: int | None = None,
) -> Comparison:
    """Run the trips and walks that fall due on `before` in `seconds` on both maps, by each seed.

    `trips` and `walks` an hour take the place of the map's own between all its buildings, and
    `demand` is a percentage of all. With an `area`, which is (x, y, x, y) of two opposite corners
    on `after`, only those who pass it on either map are judged. `report` is an HTML file to write.
    The runs are shared among `processes`, by default one for each core, so a script calls this
    under `if __name__ == "__main__":`.
    """
    box = None if area is None else _as_box(area)
    experiment = Experiment(
        as_city(before), as_city(after), seeds, seed, seconds, trips, walks, demand, box
    )
    processes = as_processes(processes)
    if report is not None:
        require_page(as_path(report))
    for caveat in experiment.caveats:
        warnings.warn(caveat, stacklevel=2)

    from roadsim.experiments.running import run_experiment

    findings = run_experiment(experiment, processes)
    if report is not None:
        from roadsim.experiments.report.page import write_report

        write_report(as_path(report), findings)
    return findings.comparison


def _as_box(area: Any) -> Box:
    try:
        x, y, other_x, other_y = (whole_number("area", each, 0, MAX_TILES) for each in area)
    except (TypeError, ValueError, RoadsimError):
        raise RoadsimError(
            f"area is the x and y of two opposite corners, like (4, 9, 12, 15), not {area!r}."
        ) from None
    return x, y, other_x, other_y
