"""`roadsim compare` as a function."""

from __future__ import annotations

import warnings

from roadsim.api.arguments import FilePath, as_city, as_path
from roadsim.experiments.comparison import Comparison
from roadsim.experiments.experiment import USUAL_SECONDS, USUAL_SEEDS, Experiment, require_page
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
    report: FilePath | None = None,
    processes: int | None = None,
) -> Comparison:
    """Run the trips and walks that fall due on `before` in `seconds` on both maps, by each seed.

    `trips` and `walks` an hour take the place of the map's own between all its buildings, and
    `demand` is a percentage of all. `report` is an HTML file to write. The runs are shared among
    `processes`, by default one for each core, so a script calls this under
    `if __name__ == "__main__":`.
    """
    experiment = Experiment(
        as_city(before), as_city(after), seeds, seed, seconds, trips, walks, demand
    )
    if processes is not None:
        processes = whole_number("processes", processes, 1, 1024)
    if report is not None:
        require_page(as_path(report))
    for caveat in experiment.caveats:
        warnings.warn(caveat, stacklevel=2)

    from roadsim.experiments.running import run_experiment

    findings = run_experiment(experiment, processes)
    if report is not None:
        from roadsim.experiments.report import write_report

        write_report(as_path(report), findings)
    return findings.comparison
