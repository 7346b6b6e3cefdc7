"""Where a change made its difference: on which streets, and to whose trips and walks."""

from __future__ import annotations

from typing import Final, NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from roadsim.city.city import City
from roadsim.city.courses import Style
from roadsim.city.grid import ACROSS, EAST, SOUTH, Tile
from roadsim.city.joining import merge
from roadsim.experiments.comparison import DRIVERS, StreetVolume, Travelers
from roadsim.experiments.experiment import Experiment
from roadsim.experiments.judging.edits import edited_tiles
from roadsim.experiments.judging.estimates import Estimate, estimates
from roadsim.experiments.judging.findings import Findings

N = TypeVar("N", int, NDArray[np.int64])

NOTICEABLE: Final = 0.03  # of the greatest change in any street's delay
LEAST_S: Final = 0.01  # of the mean trip
DISTRICTS: Final = (
    *("the north-west", "the north", "the north-east"),
    *("the west", "the middle", "the east"),
    *("the south-west", "the south", "the south-east"),
)


class StreetDelay(NamedTuple):
    label: str
    tiles: list[Tile]  # as they lie on AFTER
    delay_s: Estimate  # in seconds of the mean of all trips, so that all streets' add up


class JourneyChange(NamedTuple):
    start: str
    goal: str
    journeys: int
    time_s: Estimate


def volume_changes(findings: Findings) -> list[StreetVolume]:
    """The clear ones, the greatest first. Those that go on along one street count as one."""
    clear = [
        (volume, segment)
        for volume, segment in zip(findings.comparison.streets, findings.segments.all, strict=True)
        if volume.is_clear and not segment.is_ring
    ]
    clear.sort(key=lambda pair: -abs(pair[0].change_per_hour))
    firsts: dict[object, int] = {}
    links = []
    for index, (volume, segment) in enumerate(clear):
        # They are linked if they meet head to tail, or share a name and a heading.
        marks: list[object] = [(segment.tiles[end], segment.ways[end]) for end in (0, -1)]
        marks += [volume.heading] * bool(volume.name)
        kind = volume.name, volume.change_per_hour > 0
        links += [(index, firsts.setdefault((kind, mark), index)) for mark in marks]
    greatest = merge(len(clear), *np.array(links, np.intp).reshape(-1, 2).T)
    return [clear[index][0] for index in np.unique(greatest)]


def delay_changes(findings: Findings) -> list[StreetDelay]:
    """The streets of AFTER whose delay clearly changed, the greatest change first."""
    if not findings.comparison.trips:
        return []
    experiment, city = findings.experiment, findings.experiment.after
    labels, count = _street_labels(city), len(city.streets)
    labels[_is_new(experiment, labels)] = -1  # they had no delay to compare with
    lost_s = np.zeros((2, experiment.seeds, count))
    for side, (dx, dy) in enumerate((experiment.offset, (0, 0))):
        for seed, trial in enumerate(findings.watched[side]):
            y, x = np.divmod(trial.cells, experiment.cities[side].width)
            streets = labels[(y + dy).clip(0, city.height - 1), (x + dx).clip(0, city.width - 1)]
            np.add.at(lost_s[side, seed], streets[streets >= 0], trial.lost_s[streets >= 0])
    delays_s = estimates(lost_s, [[len(trial.trips)] for trial in findings.before])
    sizes_s = np.array([abs(each.change) * each.is_clear for each in delays_s])
    clear = np.flatnonzero(sizes_s > max(NOTICEABLE * sizes_s.max(initial=0), LEAST_S))
    tiles: dict[int, list[Tile]] = {street: [] for street in clear.tolist()}
    for row, column in np.argwhere(np.isin(labels, clear)).tolist():
        tiles[int(labels[row, column])].append((column, row))
    changes = (
        StreetDelay(_street_name(city, own[len(own) // 2]), own, delays_s[street])
        for street, own in tiles.items()
        if own
    )
    return sorted(changes, key=lambda street: -abs(street.delay_s.change))


def place_of_greatest_change(findings: Findings) -> Tile:
    """On AFTER: the area, or else the greatest clear change, an edit, or the busiest street."""
    city, result = findings.experiment.after, findings.comparison
    if result.area:
        return sum(result.area[::2]) // 2, sum(result.area[1::2]) // 2
    edits = np.argwhere(edited_tiles(findings.experiment))[:, ::-1].tolist()
    busiest = sorted(result.streets, key=lambda street: -street.after_per_hour)
    places = [
        *((street.x, street.y) for street in volume_changes(findings)),
        *(street.tiles[len(street.tiles) // 2] for street in delay_changes(findings)),
        *((x, y) for x, y in edits[len(edits) // 2 :][:1]),
        *((street.x, street.y) for street in busiest),
    ]
    return next(filter(city.contains, places), (city.width // 2, city.height // 2))


def journey_changes(findings: Findings, travelers: Travelers) -> list[JourneyChange]:
    """The clear ones between named places, or else ninths of the map. The greatest in all first."""
    city = findings.experiment.before
    flows = city.settings.flows if travelers == DRIVERS else city.settings.walks
    gateways = city.settings.gateways if travelers == DRIVERS else ()
    named = {tile for flow in flows for tile in flow.ends or ()}
    places = sorted(named | {gateway.tile for gateway in gateways})
    names = [*DISTRICTS, *(_place_name(city, tile) for tile in places)]
    log, ends = findings.logs(travelers)[0], []
    for end in ("from", "to"):
        x, y = log[f"{end}_x"].astype(int), log[f"{end}_y"].astype(int)
        ends.append(district_at(city, x, y))
        for index, tile in enumerate(places, len(DISTRICTS)):
            ends[-1][(x == tile[0]) & (y == tile[1])] = index
    pairs, groups, counts = np.unique(
        ends[0] * len(names) + ends[1], return_inverse=True, return_counts=True
    )
    by_seed = findings.times_s[travelers]
    splits = np.split(groups, np.cumsum([times_s.shape[1] for times_s in by_seed])[:-1])
    made = [np.bincount(own, None, len(pairs)) for own in splits]
    totals_s = np.array(
        [
            [
                np.bincount(own, times_s[side], len(pairs))
                for own, times_s in zip(splits, by_seed, strict=True)
            ]
            for side in (0, 1)
        ]
    )
    changes = (
        JourneyChange(names[pair // len(names)], names[pair % len(names)], count, time_s)
        for pair, count, time_s in zip(
            pairs, counts.tolist(), estimates(totals_s, made), strict=True
        )
        if time_s.is_clear
    )
    return sorted(changes, key=lambda journey: -abs(journey.time_s.change) * journey.journeys)


def district_at(city: City, x: N, y: N) -> N:
    """Its place in DISTRICTS."""
    return 3 * (3 * y // city.height) + 3 * x // city.width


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
