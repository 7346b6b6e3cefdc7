"""Where a change made its difference: on which streets, and to whose trips and walks."""

from __future__ import annotations

from typing import Final, NamedTuple

import numpy as np
from numpy.typing import NDArray

from roadsim.city.city import City
from roadsim.city.courses import Style
from roadsim.city.grid import ACROSS, EAST, SOUTH, Tile
from roadsim.experiments.comparison import DRIVERS, Travelers
from roadsim.experiments.experiment import Experiment
from roadsim.experiments.findings import Findings, margin_95

NOTICEABLE: Final = 0.03  # of the greatest change on any street
LEAST_S: Final = 0.01  # of the mean trip
DISTRICTS: Final = (
    *("the north-west", "the north", "the north-east"),
    *("the west", "the middle", "the east"),
    *("the south-west", "the south", "the south-east"),
)


class StreetChange(NamedTuple):
    """Its delays are in seconds of the mean trip, so that all streets' add up."""

    name: str
    tiles: list[Tile]  # as they lie on AFTER
    before_s: float
    after_s: float

    @property
    def change_s(self) -> float:
        return self.after_s - self.before_s


class JourneyChange(NamedTuple):
    start: str
    goal: str
    journeys: int
    before_s: float
    after_s: float

    @property
    def change_s(self) -> float:
        return self.after_s - self.before_s


def street_changes(findings: Findings) -> list[StreetChange]:
    """Those of AFTER whose delay clearly changed, the greatest gain first."""
    if not findings.comparison.trips:
        return []
    experiment, city = findings.experiment, findings.experiment.after
    labels, count = _street_labels(city), len(city.streets)
    labels[_is_new(experiment, labels)] = -1  # they had no delay to compare with
    lost_s = np.zeros((2, experiment.seeds, count))
    sides = (findings.before, experiment.offset), (findings.after, (0, 0))
    for side, (trials, (dx, dy)) in enumerate(sides):
        for seed, trial in enumerate(trials):
            assert trial.lost_s is not None
            y, x = np.nonzero(trial.lost_s)
            streets = labels[(y + dy).clip(0, city.height - 1), (x + dx).clip(0, city.width - 1)]
            np.add.at(lost_s[side, seed], streets[streets >= 0], trial.lost_s[y, x][streets >= 0])
    lost_s *= experiment.seeds / findings.comparison.trips
    before_s, after_s = lost_s.mean(axis=1)
    sizes_s = abs(after_s - before_s)
    least_s = max(NOTICEABLE * sizes_s.max(initial=0), LEAST_S)
    clear = np.flatnonzero(sizes_s > np.maximum(margin_95(lost_s[1] - lost_s[0]), least_s))
    tiles: dict[int, list[Tile]] = {street: [] for street in clear.tolist()}
    for row, column in np.argwhere(np.isin(labels, clear)).tolist():
        tiles[int(labels[row, column])].append((column, row))
    changes = (
        StreetChange(_street_name(city, own[len(own) // 2]), own, before_s[street], after_s[street])
        for street, own in tiles.items()
    )
    return sorted(changes, key=lambda street: street.change_s)


def journey_changes(findings: Findings, travelers: Travelers) -> list[JourneyChange]:
    """Between named places, or else ninths of the map. The greatest gain in all comes first."""
    city = findings.experiment.before
    flows = city.settings.flows if travelers == DRIVERS else city.settings.walks
    gateways = city.settings.gateways if travelers == DRIVERS else ()
    named = {tile for flow in flows for tile in flow.ends or ()}
    places = sorted(named | {gateway.tile for gateway in gateways})
    names = [*DISTRICTS, *(_place_name(city, tile) for tile in places)]
    log, ends = findings.logs(travelers)[0], []
    for end in ("from", "to"):
        x, y = log[f"{end}_x"].astype(int), log[f"{end}_y"].astype(int)
        ends.append(3 * (3 * y // city.height) + 3 * x // city.width)
        for index, tile in enumerate(places, len(DISTRICTS)):
            ends[-1][(x == tile[0]) & (y == tile[1])] = index
    pairs, groups, counts = np.unique(
        ends[0] * len(names) + ends[1], return_inverse=True, return_counts=True
    )
    times_s = np.hstack(findings.times_s[travelers])
    means_s = (np.bincount(groups, times) / counts for times in times_s)
    changes = (
        JourneyChange(names[pair // len(names)], names[pair % len(names)], count, before_s, after_s)
        for pair, count, before_s, after_s in zip(pairs, counts.tolist(), *means_s, strict=True)
    )
    return sorted(changes, key=lambda journey: journey.change_s * journey.journeys)


def new_street_tiles(experiment: Experiment) -> list[Tile]:
    y, x = np.nonzero(_is_new(experiment, _street_labels(experiment.after)))
    return list(zip(x.tolist(), y.tolist(), strict=True))


def _is_new(experiment: Experiment, labels: NDArray[np.int32]) -> NDArray[np.bool_]:
    """By [y, x]: whether it is on a street of which most was no road before."""
    streets, was_road = labels[labels >= 0], experiment.as_on_after(experiment.before.arms) > 0
    kept = np.bincount(streets, was_road[labels >= 0])
    return np.isin(labels, np.flatnonzero(2 * kept < np.bincount(streets)))


def _street_labels(city: City) -> NDArray[np.int32]:
    """By [y, x]: the street's number, or -1 at a junction, on a ring and off the road."""
    labels = np.full(city.tiles.shape, -1, np.int32)
    is_ring = city.courses >= Style.RING_CORNER << 12
    y, x = np.nonzero((city.arms > 0) & (np.bitwise_count(city.arms) <= 2) & ~is_ring)
    ways = np.where(city.arms[y, x] & ACROSS, EAST, SOUTH)
    labels[y, x] = city.streets.street[city.streets.runs_at(x, y, ways)]
    return labels


def _street_name(city: City, tile: Tile) -> str:
    return f"{city.name_at(tile) or 'Street'} at {tile[0]},{tile[1]}"


def _place_name(city: City, tile: Tile) -> str:
    return f"{city.name_at(tile)} {tile[0]},{tile[1]}".strip()
