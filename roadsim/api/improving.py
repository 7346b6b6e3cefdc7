"""`roadsim improve` as a function."""

from __future__ import annotations

import warnings

from roadsim.api.arguments import FilePath, as_city, as_processes
from roadsim.experiments.experiment import USUAL_SECONDS, Experiment
from roadsim.experiments.improvement.improvement import BUDGETS_S, USUAL_BUDGET_S, Improvement
from roadsim.games.setup import number
from roadsim.mapfile.city_map import CityMap


def improve(
    city: CityMap | FilePath,
    *,
    budget_s: float = USUAL_BUDGET_S,
    seed: int = 1,
    seconds: float = USUAL_SECONDS,
    trips: int | None = None,
    walks: int | None = None,
    demand: int = 100,
    processes: int | None = None,
) -> Improvement:
    """Search for signs, lights, turn lanes and bans that save drivers and people time.

    The result's `city` is the map with them. It takes `budget_s` at most, and on Ctrl-C it warns
    and returns what it has confirmed. The rest is as for `compare`.
    """
    city, budget_s = as_city(city), number("budget_s", budget_s, *BUDGETS_S)
    plan = Experiment(city, city, 2, seed, seconds, trips, walks, demand)
    processes = as_processes(processes)

    from roadsim.experiments.improvement.search import Search
    from roadsim.experiments.running import sharing

    search = Search(plan, budget_s)
    try:
        with sharing(plan, processes) as share:
            return search.run(share)
    except KeyboardInterrupt:
        warnings.warn("The search was interrupted.", stacklevel=2)
        return search.result
