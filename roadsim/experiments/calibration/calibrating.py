"""Fits a map to a table of counts, and tests the fit: on a fresh seed, and on withheld streets."""

from __future__ import annotations

import itertools
from collections.abc import Callable
from pathlib import Path
from typing import Final

import numpy as np
from scipy.sparse.csgraph import connected_components

from roadsim.base.errors import RoadsimError
from roadsim.city.easing.alignment import Reals, centers_of
from roadsim.city.grid import COMPASS
from roadsim.city.streets import Indices
from roadsim.experiments.calibration.calibration import GOOD_GEH, Calibration, FittedCount
from roadsim.experiments.calibration.contradictions import Note, believed, contradictions
from roadsim.experiments.calibration.correcting import MOST_ROUNDS, ROUNDS, Corrector
from roadsim.experiments.calibration.fitting import fit, geh
from roadsim.experiments.calibration.lines import first_guess
from roadsim.experiments.calibration.runs import MINUTES, Hour, simulate
from roadsim.experiments.calibration.sites import Count, counts_on
from roadsim.experiments.calibration.table import Row
from roadsim.experiments.watching.directions import Directions
from roadsim.mapfile.city_map import CityMap
from roadsim.network.build import build_network
from roadsim.sim.compiling import fill_cache

FOLDS: Final = 12
SITE_M: Final = 60.0  # within which counts are of one site, as on the halves of an avenue


def calibrate(
    city: CityMap,
    rows: list[Row],
    path: Path,
    show_progress: Callable[[int, int], None] = lambda done, wanted: None,
) -> Calibration:
    """`path` is the table's, for messages. Progress is in simulated minutes."""
    if not city.has_roads:
        raise RoadsimError("this map has no roads. Draw some with - | and +.", city.source)
    fill_cache()
    city = first_guess(city)
    directions = Directions(city, build_network(city))
    counts = counts_on(city, directions, rows, path)
    seeds, minutes = itertools.count(1), itertools.count(1)

    def run(draft: CityMap, may_give_up: bool = True) -> Hour:
        seed = next(seeds)
        wanted = MINUTES * min(max(seed, ROUNDS) + 1, MOST_ROUNDS + 1)
        return simulate(
            draft, directions, seed, may_give_up, lambda: show_progress(next(minutes), wanted)
        )

    corrector = Corrector(city, directions, believed(directions, counts))
    draft = corrector.best_draft(run)
    hour, withheld = run(draft.city, False), _withheld(corrector, _sites(directions, counts))
    fitted = [
        _fitted_count(directions, count, float(hour.per_hour[count.move]), foreseen)
        for count, foreseen in zip(counts, withheld, strict=True)
    ]
    notes = contradictions(directions, counts) + _too_many(fitted, draft.reachable)
    warnings = [f"{path}:{line}: warning: {words}" for line, words in sorted(notes)]
    if hour.is_jammed:
        warnings.append(
            f"{path}: warning: {hour.held_up:.0%} of the fitted map's trips are held up for"
            " minutes. Watch where it jams, and check that junction's lanes and lights."
        )
    fitted.sort(key=lambda count: count.line)
    return Calibration(draft.city, fitted, draft.changed_lines, draft.added_lines, warnings)


def _sites(directions: Directions, counts: list[Count]) -> Indices:
    """By count. Those that would give each other away have the same number."""
    city, moves = directions.city, [count.move for count in counts]
    y, x = np.divmod(directions.off[moves], city.width)
    streets = city.streets.street[city.streets.runs_at(x, y, directions.way[moves])]
    points = centers_of(directions.onto[moves], city.width)
    are_together = (streets[:, None] == streets) | (abs(points[:, None] - points) <= SITE_M)
    return np.asarray(connected_components(are_together)[1])


def _withheld(corrector: Corrector, sites: Indices) -> list[float | None]:
    """By count: its flow under a fit that is not told of its site."""
    if sites.max() == 0:
        return [None] * len(sites)
    linear, targets, flows = corrector.linear, corrector.targets, np.zeros(len(sites))
    for fold in np.unique(sites % FOLDS):
        is_told = sites % FOLDS != fold
        foreseen = fit(linear, targets.only(is_told)).flows(linear) + targets.errors
        flows[~is_told] = foreseen[targets.counted[~is_told]]
    return list(flows.clip(0).round().tolist())


def _fitted_count(
    directions: Directions, count: Count, simulated: float, withheld: float | None
) -> FittedCount:
    tile, way = directions.tile_of(directions.onto[count.move]), directions.way[count.move]

    def judged(flow: float) -> float:
        return round(float(geh(flow, count.per_hour)), 2)

    return FittedCount(
        count.line,
        directions.city.name_at(tile),
        *tile,
        COMPASS[way],
        count.per_hour,
        simulated,
        judged(simulated),
        withheld,
        None if withheld is None else judged(withheld),
    )


def _too_many(counts: list[FittedCount], reachable: Reals) -> list[Note]:
    return [
        (
            count.line,
            f"{count.per_hour:,.0f} an hour is more than this street carries without a jam, so it"
            f" was fitted to about {most:,.0f}. Check that the count is of one hour and one"
            " direction, and the map's lanes and lights there.",
        )
        for count, most in zip(counts, reachable.round(-1), strict=True)
        if most < count.per_hour and geh(most, count.per_hour) >= GOOD_GEH and count.geh >= GOOD_GEH
    ]
