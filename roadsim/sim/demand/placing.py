"""Where cars can be put: in a lane at the start, or at the curb when they join later."""

from __future__ import annotations

import math
from functools import cached_property
from typing import Final, cast

import numpy as np
from numpy.typing import NDArray

from roadsim.city.lanes.strips import SET_BACK_M
from roadsim.city.settings import Settings
from roadsim.compiled.jit import kernel, rule, wide
from roadsim.compiled.records import NOBODY, Exact, Rows, Table, Whole, new_rows
from roadsim.network.network import (
    STOP_LINE_M,
    Lane,
    Network,
    connectors_of,
    has_neighbor,
    is_for_cars,
    lane_beyond,
    storage_m,
    street_of,
)
from roadsim.network.shapes import pose_on
from roadsim.sim.maneuvers import park
from roadsim.sim.state.car import put_body
from roadsim.sim.state.settling import Fit, take_place
from roadsim.sim.state.traffic import Traffic
from roadsim.sim.vehicles import LONGEST_M

FULLEST_SHARE: Final = 0.85  # of the seats, so that there is always room to move into
SEAT_M: Final = 8.0  # on a straight, unless the map asks for long gaps
BEND_SEAT_M: Final = 18.0
GENTLE_CURVATURE: Final = 0.27  # any bend, but not the loop of a dead end
REFUGE_SEATS: Final = 0.5
USUAL_CAR_M: Final = 5.0
MEAN_CAR_M: Final = 4.4
CREEPING_ROOM_M: Final = 0.45  # beyond each car's gap in a jam, so that the jam still moves
LEAST_JAM_GAP_M: Final = 1.1
PARKED_NOSE_M: Final = 8.6  # into its tile


class Seat:
    """A place for a car."""

    nose_m: Exact  # along the lane
    lane: Whole
    connector: Whole  # that it stands on, or NOBODY


class Seating:
    """How many cars each lane takes at the start, at safe gaps."""

    def __init__(self, network: Network, settings: Settings, is_jammed: bool = False) -> None:
        """`is_jammed` fills roads that meet no junction until they barely move."""
        self._network, self._flow = network, settings.flow
        shares = np.zeros(2 * len(network.lanes))  # of each lane, then of the refuge at its end
        self._refuges = np.full(len(network.lanes), NOBODY, np.int32)
        _measure_lanes(network, shares, self._refuges)
        shares *= min(SEAT_M / (USUAL_CAR_M + settings.gap_m), 1)
        self._fullest = 1.0 if is_jammed else FULLEST_SHARE
        if is_jammed:
            car_m = MEAN_CAR_M + settings.slow * (LONGEST_M - MEAN_CAR_M)
            seat_m = max(car_m + settings.gap_m + CREEPING_ROOM_M, LONGEST_M + LEAST_JAM_GAP_M)
            shares[: len(network.lanes)] = (
                network.lanes["length_m"]
                // seat_m
                * network.streets["is_home"][network.lanes["street"]]
            )
        self._counts = np.diff(np.floor(np.cumsum(shares) + 1e-6), prepend=0).astype(np.int32)
        self.capacity = math.ceil(self._counts.sum() * self._fullest)

    def choose(self, count: int, random: np.random.Generator) -> Rows[Seat]:
        """Up to `count` seats."""
        lanes, counts = self._network.lanes, self._counts * np.tile(self._with_flow, 2)
        ends, total = np.cumsum(counts), int(counts.sum())
        picks = random.choice(total, min(count, math.ceil(total * self._fullest)), replace=False)
        index = np.searchsorted(ends, picks, side="right")
        in_refuge, lane = np.divmod(index, max(len(lanes), 1))
        seats, length_m = new_rows(Seat, len(picks)), lanes["length_m"][lane]
        seats["lane"], seats["connector"] = lane, np.where(in_refuge, self._refuges[lane], NOBODY)
        share = (ends[index] - picks) / counts[index]
        refuge_m = length_m + self._network.connectors["length_m"][seats["connector"]] - STOP_LINE_M
        line_m = length_m - STOP_LINE_M - SET_BACK_M * lanes["ends_narrow"][lane]
        seats["nose_m"] = np.where(in_refuge, refuge_m, line_m * share)
        return seats

    def at_curbs(self, cells: NDArray[np.integer], random: np.random.Generator) -> Rows[Seat]:
        """A seat in each of these cells that has a curb which goes with the map's flow."""
        flipped = random.random(len(cells)) < 0.5
        flipped ^= ~self._with_flow[curb_seats(self._network, cells, flipped)["lane"]]
        seats = curb_seats(self._network, cells, flipped)
        return cast("Rows[Seat]", seats[self._with_flow[seats["lane"]]])

    @cached_property
    def _with_flow(self) -> NDArray[np.bool_]:
        """Which lanes lead round the middle of the roads in the way that the map asks for."""
        if self._flow == "both":
            return np.ones(len(self._network.lanes), np.bool_)
        pieces = self._network.pieces[self._network.pieces["lane"] != NOBODY]
        if len(pieces) == 0:
            return np.zeros(len(self._network.lanes), np.bool_)
        east, south = (pieces[k] - (pieces[k].min() + pieces[k].max()) / 2 for k in "xy")
        swirl = (east * pieces["sin"] - south * pieces["cos"]) * pieces["length_m"]
        is_clockwise = np.bincount(pieces["lane"], swirl, len(self._network.lanes)) > 0
        return is_clockwise if self._flow == "clockwise" else ~is_clockwise


def can_jam(network: Network) -> bool:
    """Whether all its roads are rings with gentle bends, in which cars need no room to spare."""
    in_lanes = network.pieces["lane"] != NOBODY
    tightest = np.abs(network.pieces["curvature"][in_lanes]).max(initial=0)
    return len(network.junctions) == 0 and bool(tightest < GENTLE_CURVATURE)


@rule
def has_seats(network: Network, lane: Lane) -> bool:
    return street_of(network, lane).is_home and is_for_cars(lane) and not lane.is_ring


@kernel
def _measure_lanes(network: Network, shares: Table, refuges: NDArray[np.int32]) -> None:
    for row in range(len(network.pieces)):
        piece = network.pieces[row]
        if piece.lane != NOBODY and has_seats(network, network.lanes[piece.lane]):
            shares[piece.lane] += piece.length_m / (SEAT_M if piece.is_gentle else BEND_SEAT_M)
    for row in range(len(network.lanes)):
        lane = network.lanes[row]
        if lane.starts_narrow or lane.ends_narrow:
            shares[row] *= storage_m(lane) / lane.length_m
        for index in connectors_of(lane):
            connector = network.connectors[index]
            onward = lane_beyond(network, lane, connector)
            if (
                connector.is_refuge
                and onward.length_m == 0
                and has_seats(network, onward)
                and not (has_neighbor(lane) or has_neighbor(onward))
            ):
                shares[len(refuges) + row], refuges[row] = REFUGE_SEATS, index


def curb_seats(network: Network, cells: NDArray[np.integer], flipped: Table) -> Rows[Seat]:
    """A seat at the curb of each of these cells. Where both sides have one, `flipped` chooses."""
    first, last = network.first_span[cells], network.first_span[cells + 1] - 1
    curb_m = network.spans["curb_m"]
    spans = network.spans[
        np.where((flipped & (curb_m[last] > 0)) | (curb_m[first] == 0), last, first)
    ]
    seats = new_rows(Seat, len(spans))
    seats["lane"], seats["connector"] = spans["lane"], NOBODY
    seats["nose_m"] = spans["from_m"] + np.minimum(spans["curb_m"] - 0.3, PARKED_NOSE_M)
    return seats


@kernel
def seat_cars(traffic: Traffic, first_car: int, seats: Rows[Seat], parked: bool) -> None:
    for index in range(len(seats)):
        car, seat = first_car + index, seats[index]
        body, place = traffic.bodies[car], traffic.places[car]
        along_m = seat.nose_m - body.nose_m
        take_place(traffic, car, Fit(0.0, wide(seat.lane), wide(seat.connector), along_m, 0.0, 0.0))
        piece = traffic.network.pieces[place.piece]
        traffic.routes[car].reserved = seat.connector != NOBODY
        if parked:
            park.put_at_curb(traffic, car)
        put_body(traffic, car, pose_on(piece, along_m - place.piece_m, place.offset_m))
        body.curvature = 0.0 if parked else piece.curvature
