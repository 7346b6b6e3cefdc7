"""The flows on a town's streets, as a sum over its lines and over all lines that could be added."""

from __future__ import annotations

from dataclasses import replace
from typing import Final, NamedTuple

import numpy as np
from scipy.sparse import csr_array, diags_array, hstack
from scipy.spatial import KDTree

from roadsim.city.city import City
from roadsim.city.easing.alignment import Reals
from roadsim.city.gateways import tiles_beyond
from roadsim.city.grid import TILE_M, Tile
from roadsim.city.settings import Flow, Settings
from roadsim.city.streets import Indices
from roadsim.experiments.calibration.lines import Source
from roadsim.experiments.calibration.routes import Routes
from roadsim.experiments.watching.directions import Directions
from roadsim.sim.demand.flows import Flows

HOUR_S: Final = 3600
ROADSIDES: Final = 200  # at which new trips may begin and end, besides the gateways
MOST_PAIRS: Final = 15_000  # of places, each of which is tried both ways
SAMPLE: Final = 20_000  # trips, that stand for those of a line with no places
FASTEST_MPS: Final = 20.0  # of a street on which new trips begin and end
QUEUE_M: Final = 60.0  # from a junction, within which its queue would block their driveway
GATEWAY_PULL: Final = 0.05  # of each car an hour, beside that of a roadside
EDGE_PULL: Final = 20.0  # of a road that ends at the map's edge, and is no gateway yet


class Linear(NamedTuple):
    """Cars an hour, by gauge."""

    of_sources: Reals  # by source, at its first guess
    of_pairs: csr_array  # by pair, for one trip an hour
    pulls: Reals  # by pair: how likely trips are between its places, as a share
    driveways: csr_array  # by pair: those that it leaves and enters, of two for each place


class Model:
    """A *gauge* is a move at which flows are reckoned: a counted one, or the middle of a street.

    Of the `pairs` of places, the second half are the first half's ways back.
    """

    def __init__(self, directions: Directions, sources: list[Source], counted: Indices) -> None:
        self._city = city = directions.city
        middles = [each.moves[(len(each.moves) - 1) // 2] for each in directions.all]
        self.gauges: Indices = np.union1d(counted, middles)

        roadsides = _roadsides(directions, counted)
        pulls = dict.fromkeys(roadsides.tolist(), 1.0)
        pulls |= dict.fromkeys(_ends_at_edge(city), EDGE_PULL)
        for gateway in city.settings.gateways:
            cell = gateway.tile[1] * city.width + gateway.tile[0]
            pulls[cell] = 1 + GATEWAY_PULL * gateway.per_hour
        self._places = np.array(sorted(pulls), np.intp)
        self._tiles = np.column_stack(np.divmod(self._places, city.width)[::-1])
        self._routes = Routes(directions, self._places, self.gauges)
        there, pull = _likely_pairs(np.array([pulls[cell] for cell in self._places.tolist()]))
        self._pairs, self._pulls = np.vstack([there, there[:, ::-1]]), np.tile(pull, 2)
        own = diags_array(np.isin(self._places, roadsides), format="csr", dtype=np.float64)
        self._driveways = hstack([own[ends] for ends in self._pairs.T], "csr")
        self._own_pairs, self._own_trips = self._trips_of(sources)

    def linear(self, delays_s: Reals) -> Linear:
        shares = self._routes.shares(np.vstack([self._pairs, self._own_pairs]), delays_s)
        of_sources = (self._own_trips @ shares[len(self._pairs) :]).toarray()
        return Linear(of_sources, shares[: len(self._pairs)], self._pulls, self._driveways)

    def flow(self, pair: int, per_hour: float) -> Flow:
        start, goal = map(tuple, self._tiles[self._pairs[pair]].tolist())
        return Flow(per_hour, (start, goal))

    def _trips_of(self, sources: list[Source]) -> tuple[Indices, csr_array]:
        """Pairs of places, and by source its trips an hour between each."""
        settings, parts = self._city.settings, []
        through, each = self._sample(replace(settings, flows=()))
        by_gateway = each * _responses(through, [gateway.tile for gateway in settings.gateways])
        for source in sources:
            if source.gateways:
                own = [settings.gateways.index(gateway) for gateway in source.gateways]
                parts.append((through, by_gateway[:, own].sum(axis=1)))
            elif ends := source.flows[0].ends:
                in_hour = sum(map(_trips_in_hour, source.flows))
                parts.append((np.array([ends]), np.array([in_hour])))
            else:
                closed = tuple(replace(gateway, per_hour=0) for gateway in settings.gateways)
                alone = replace(settings, flows=tuple(source.flows), gateways=closed)
                general, each = self._sample(alone)
                parts.append((general, np.full(len(general), each)))
        nearest = KDTree(self._tiles)
        places = np.vstack([np.zeros((0, 2), np.intp), *(nearest.query(e)[1] for e, _ in parts)])
        pairs, which = np.unique(places, axis=0, return_inverse=True)
        rows = np.repeat(np.arange(len(parts)), [len(ends) for ends, _ in parts])
        trips = np.concatenate([[], *(trips for _, trips in parts)])
        return pairs, csr_array((trips, (rows, which.ravel())), (len(parts), len(pairs)))

    def _sample(self, settings: Settings) -> tuple[Indices, float]:
        """Tiles by trip, end and axis, and the trips an hour that each stands for."""
        flows = Flows(replace(self._city, settings=settings), None)
        scale = SAMPLE / max(flows.expected(HOUR_S), 1)
        trips = flows.timetable(0, HOUR_S, scale, 0)
        ends = np.column_stack([trips[name] for name in ("from_x", "from_y", "to_x", "to_y")])
        return ends.reshape(-1, 2, 2).astype(np.intp), 1 / scale


def _trips_in_hour(flow: Flow) -> float:
    return flow.per_hour * max(min(flow.to_s, HOUR_S) - max(flow.from_s, 0), 0) / HOUR_S


def _responses(ends: Indices, gateways: list[Tile]) -> Reals:
    """By trip and gateway: how the trip's weight changes if that gateway's rate is doubled.

    It is the least change that leaves all other gateways their rates.
    """
    uses = (ends[:, :, None] == np.reshape(gateways, (-1, 2))).all(axis=3)
    uses = uses.reshape(len(ends), 2 * len(gateways)).astype(np.float64)
    wanted = uses.sum(axis=0)[:, None] * np.vstack([np.eye(len(gateways))] * 2)
    return np.asarray(uses @ np.linalg.lstsq(uses.T @ uses, wanted, rcond=1e-4)[0])


def _roadsides(directions: Directions, counted: Indices) -> Indices:
    """Cells with room for a driveway: evenly along the streets, and at the ends of counted ones.

    Without those, nothing might lie beyond a count on a blind road.
    """
    network, onto = directions.network, directions.onto
    spans = network.spans[directions.spans[: len(onto)]]
    has_door = network.land[spans["plot"]] & ~np.isin(onto, onto[counted])
    lanes = network.lanes[spans["lane"]]
    half_m = lanes["length_m"] / 2
    is_easy = abs(directions.end_m - half_m) <= np.maximum(half_m - QUEUE_M, TILE_M)
    is_easy &= has_door & (lanes["limit_mps"] <= FASTEST_MPS)
    has_door = is_easy if is_easy.any() else has_door
    is_counted = np.isin(np.arange(len(onto)), counted)
    beside = (d.moves[has_door[d.moves]] for d in directions.all if is_counted[d.moves].any())
    ends = [move for doors in beside for move in (*doors[:1], *doors[-1:])]

    def some(moves: Indices) -> Indices:
        moves = moves[np.sort(np.unique(onto[moves], return_index=True)[1])]
        evenly = np.linspace(0, len(moves) - 1, min(len(moves), ROADSIDES))
        return np.asarray(onto[moves[evenly.astype(np.intp)]])

    return np.union1d(some(np.flatnonzero(has_door)), some(np.array(ends, np.intp)))


def _ends_at_edge(city: City) -> list[int]:
    """Each becomes a gateway when a line names it."""
    ends = np.argwhere(np.bitwise_count(city.arms) == 1).tolist()
    return [
        y * city.width + x for y, x in ends if not city.contains(tiles_beyond(city.arms, (x, y))[0])
    ]


def _likely_pairs(pulls: Reals) -> tuple[Indices, Reals]:
    """With the pull of each. Where there are too many, those that are drawn stand for the rest."""
    pairs = np.column_stack(np.triu_indices(len(pulls), 1))
    own = pulls[pairs].prod(axis=1)
    if len(pairs) > MOST_PAIRS:
        lots = own / (1 - np.random.default_rng(0).random(len(own)))
        least = np.sort(lots)[-MOST_PAIRS - 1]
        pairs, own = pairs[lots > least], np.maximum(own[lots > least], least)
    return pairs, own / own.sum()
