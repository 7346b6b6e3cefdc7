"""`roadsim improve`: what would help?"""

from __future__ import annotations

from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from roadsim.base.errors import INTERRUPTED
from roadsim.base.files import write_bytes
from roadsim.cli import world_flags as flags
from roadsim.cli.console import print_json, say, warn
from roadsim.cli.options import ForceFlag, JsonFlag, MapArgument, Processes, require_free
from roadsim.cli.progress import status_line
from roadsim.experiments.experiment import USUAL_SECONDS, Experiment
from roadsim.experiments.improvement.improvement import BUDGETS_S, USUAL_BUDGET_S, Improvement
from roadsim.experiments.improvement.scope import Scope
from roadsim.games.setup import number
from roadsim.mapfile.bundled import find_map
from roadsim.mapfile.edit.resaving import resaved
from roadsim.mapfile.reader import load_city, map_bytes

if TYPE_CHECKING:
    from roadsim.experiments.improvement.search import Search


def improve(
    map_name: MapArgument,
    output: Annotated[
        Path, typer.Option("-o", "--output", metavar="BETTER", help="The map to write.")
    ],
    street: Annotated[
        str | None, typer.Option(metavar="NAME", help="Change only the junctions of this street.")
    ] = None,
    retime: Annotated[
        bool, typer.Option("--retime", help="Change only the greens and offsets of lights.")
    ] = False,
    budget: Annotated[
        float, typer.Option(metavar="S", help="The longest that the search may take.")
    ] = USUAL_BUDGET_S,
    seed: Annotated[int, typer.Option(metavar="K", help="Another gives another search.")] = 1,
    seconds: Annotated[
        float, typer.Option(metavar="S", help="For how long trips and walks fall due in each run.")
    ] = USUAL_SECONDS,
    trips: flags.Trips = None,
    walks: flags.Walks = None,
    demand: flags.Demand = 100,
    processes: Processes = None,
    force: ForceFlag = False,
    json: JsonFlag = False,
) -> None:
    """Search for signs, lights, turn lanes and bans that save time. Ctrl-C keeps the best so far.

    Examples:
      roadsim improve wrenmouth -o better.map
      roadsim improve wrenmouth --street "Regent Avenue" --retime -o retimed.map
    """
    city, content = load_city(map_name), map_bytes(find_map(map_name))
    plan = Experiment(city, city, 2, seed, seconds, trips, walks, demand)
    number("--budget", budget, *BUDGETS_S)
    require_free(output, force)
    result, was_interrupted = _search(plan, Scope.of(plan, street, retime), budget, processes)
    write_bytes(output, resaved(content, result.city.text))
    if was_interrupted:
        warn("Stopped by Ctrl-C.")
    elif not result.rounds:
        warn(f"This map needs more than {budget:g} s here. Raise --budget, or lower --seconds.")
    if json:
        print_json(_figures(result, output))
    else:
        say(f"{result}\n\nWrote {output}{'' if result.suggestions else ', with no change'}.")
    if was_interrupted:
        raise typer.Exit(INTERRUPTED)


def _search(
    plan: Experiment, scope: Scope, budget_s: float, processes: int | None
) -> tuple[Improvement, bool]:
    with status_line() as show:
        from roadsim.experiments.improvement.search import Search
        from roadsim.experiments.running import sharing

        def tell(search: Search) -> None:
            show(f"{search.spent_s / budget_s:.0%}, {len(search.kept)} kept. {search.doing}")

        search = Search(plan, budget_s, tell, scope)
        try:
            with sharing(plan, processes) as share:
                return search.run(share), False
        except KeyboardInterrupt:
            return search.result, True


def _figures(result: Improvement, output: Path) -> dict[str, object]:
    keys = "headline", "changes", "bottlenecks", "ideas_tried", "rounds", "is_exhausted"
    return {
        "map": str(output),
        **{key: getattr(result, key) for key in keys},
        "suggestions": list(map(asdict, result.suggestions)),
        "comparison": result.comparison and asdict(result.comparison),
    }
