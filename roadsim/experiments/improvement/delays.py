"""What an engineer would note at each junction: the time lost there, and who turns where.

A junction is numbered by its first tile, as `Controls` lists them.
"""

from __future__ import annotations

from typing import Final, NamedTuple

import numpy as np

from roadsim.city.city import City
from roadsim.city.easing.alignment import Reals
from roadsim.city.grid import TILE_M, tile_at
from roadsim.city.streets import Indices
from roadsim.compiled.records import NOBODY
from roadsim.network.network import Network
from roadsim.sim.clock import STEPS_PER_S
from roadsim.sim.observing.whereabouts import LEGS_SEEN, Sightings
from roadsim.sim.state.kinds import TRAITS
from roadsim.sim.walks import Doing
from roadsim.sim.world import Simulation

LOOK_S: Final = 2
_QUEUE_M: Final = 120.0  # before a junction, within which it may be why a car is held up
_CURB_M: Final = 2 * TILE_M  # from a junction's middle, within which people wait for it


class Delays(NamedTuple):
    """By junction, and all by the hour."""

    lost_s: Reals  # on its approaches, and by people at its curbs
    around_s: Reals  # by its cars, a little further back and beyond, where a queue may move to
    turning: Reals  # cars, by their heading and their turn too

    @classmethod
    def mean_of(cls, each: list[Delays]) -> Delays:
        return cls(*(np.mean(column, axis=0) for column in zip(*each, strict=True)))

    def cars(self, junctions: tuple[int, ...]) -> float:
        return max(float(self.turning[list(junctions)].sum()), 1.0)

    def per_car_s(self, junctions: tuple[int, ...]) -> float:
        """So that a junction is not blamed for the traffic that it attracts."""
        return float((self.lost_s + self.around_s)[list(junctions)].sum()) / self.cars(junctions)


class Links(NamedTuple):
    """By street of the network."""

    start: Indices  # a junction, or NOBODY
    way_out: Indices
    end: Indices
    way_in: Indices
    free_s: Reals  # from the start's stop line to the end's

    @classmethod
    def of(cls, city: City, network: Network) -> Links:
        controls, lanes = city.controls, network.lanes[network.streets["first_lane"]]
        tiles = map(tile_at, network.junctions["x"].tolist(), network.junctions["y"].tolist())
        junctions = np.append(controls.junction, NOBODY)[[*map(controls.index_of, tiles), NOBODY]]
        ways_in = np.append(network.connectors["way_in"], 0)[lanes["first_connector"]]
        return cls(
            junctions[network.streets["origin"]],
            network.streets["start"] & 3,
            junctions[lanes["junction"]],
            ways_in,
            (lanes["length_m"] + TILE_M) / lanes["limit_mps"],
        )


def watch_delays(world: Simulation, seconds: float) -> Delays:
    seen, waiting = [], []
    for _ in range(looks := max(round(seconds / LOOK_S), 1)):
        world.step(LOOK_S * STEPS_PER_S)
        seen.append(world.sightings())
        people = world.people
        waiting.append((people["x"] + 1j * people["y"])[people["doing"] == Doing.WAITING])
    cars = Sightings(*map(np.concatenate, zip(*seen, strict=True)))
    city, network = world.city, world.network
    links, count = Links.of(city, network), len(city.controls.cells)

    lost_s, around_s = _lost_by_cars(network, links, cars, count)
    lost_s += _sum_by(_junctions_near(city, np.concatenate(waiting)), LOOK_S, count)
    turning = _turning(network, links, cars, count)
    return Delays(*(each * 3600 / (looks * LOOK_S) for each in (lost_s, around_s, turning)))


def _lost_by_cars(network: Network, links: Links, cars: Sightings, count: int) -> list[Reals]:
    streets, lengths_m = (network.lanes[name][cars.lanes] for name in ("street", "length_m"))
    shares = 1 - cars.speed / network.lanes["limit_mps"][cars.lanes[:, 0]]
    lost_s = LOOK_S * shares.clip(0, 1) * TRAITS["in_flow"][cars.maneuver]
    ends, start = links.end[streets], links.start[streets[:, 0]]
    ahead_m = np.cumsum(lengths_m + TILE_M, axis=1) - cars.along_m[:, None]
    is_near = (cars.lanes != NOBODY) & (ahead_m < _QUEUE_M)
    around_s = _sum_by(start, lost_s * (start != ends[:, 0]), count)
    for leg in range(1, LEGS_SEEN):
        is_new = is_near[:, leg] & (ends[:, leg] != ends[:, leg - 1])
        around_s += _sum_by(ends[:, leg], lost_s * is_new, count)
    return [_sum_by(ends[:, 0], lost_s, count), around_s]


def _turning(network: Network, links: Links, cars: Sightings, count: int) -> Reals:
    """A car that has left a street is taken to have turned as it last meant to."""
    order = np.argsort(cars.id, kind="stable")
    ids, legs = cars.id[order], cars.lanes[order]
    streets = network.lanes["street"][legs]
    # Within a junction of several tiles, lanes have no length.
    is_street = (legs != NOBODY) & (network.lanes["length_m"][legs] > 0)
    has_left = (np.diff(ids) == 0) & (np.diff(streets[:, 0]) != 0)
    last = np.flatnonzero(has_left & is_street[:-1, 0] & is_street[:-1, 1:].any(axis=1))
    off, onto = streets[last, 0], streets[last, 1 + is_street[last, 1:].argmax(axis=1)]
    movements = 4 * links.way_in[off] + (links.way_out[onto] - links.way_in[off]) % 4
    places = np.where(links.end[off] == NOBODY, NOBODY, 16 * links.end[off] + movements)
    return _sum_by(places, 1.0, 16 * count).reshape(-1, 4, 4)


def _junctions_near(city: City, points: np.ndarray) -> Indices:
    from scipy.spatial import KDTree

    controls = city.controls
    middles = TILE_M * (np.column_stack(np.divmod(controls.cells, city.width)[::-1]) + 0.5)
    places = np.column_stack([points.real, points.imag])
    nearest = KDTree(middles).query(places, distance_upper_bound=_CURB_M)[1]
    return np.asarray(np.append(controls.junction, NOBODY)[nearest])


def _sum_by(rows: Indices, values: Reals | float, count: int) -> Reals:
    return np.bincount(rows + 1, values * np.ones(len(rows)), count + 1)[1:].astype(np.float64)
