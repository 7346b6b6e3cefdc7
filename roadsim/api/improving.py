"""`roadsim improve` as a function."""

from __future__ import annotations

import warnings

from roadsim.api.arguments import FilePath, as_city, as_processes, as_text
from roadsim.experiments.experiment import USUAL_SECONDS, Experiment
from roadsim.experiments.improvement.improvement import BUDGETS_S, USUAL_BUDGET_S, Improvement
from roadsim.experiments.improvement.scope import Scope
from roadsim.games.setup import number
from roadsim.mapfile.city_map import CityMap


def improve(
    city: CityMap | FilePath,
    *,
    street: str | None = None,
    retime: bool = False,
    budget_s: float = USUAL_BUDGET_S,
    seed: int = 1,
    seconds: float = USUAL_SECONDS,
    trips: int | None = None,
    walks: int | None = None,
    demand: int = 100,
    processes: int | None = None,
) -> Improvement:
    """Search for signs, lights, turn lanes and bans that save drivers and people time.

    `street` keeps it to that street's junctions, and `retime` to the greens and offsets of lights.
    The result's `city` is the map with them. It takes `budget_s` at most, and on Ctrl-C it warns
    and returns what it has confirmed. The rest is as for `compare`.
    """
    city, budget_s = as_city(city), number("budget_s", budget_s, *BUDGETS_S)
    plan = Experiment(city, city, 2, seed, seconds, trips, walks, demand)
    scope = Scope.of(plan, None if street is None else as_text("street", street), retime)
    processes = as_processes(processes)

    from roadsim.experiments.improvement.search import Search
    from roadsim.experiments.running import sharing

    search = Search(plan, budget_s, scope=scope)
    try:
        with sharing(plan, processes) as share:
            return search.run(share)
    except KeyboardInterrupt:
        warnings.warn("The search was interrupted.", stacklevel=2)
        return search.result
