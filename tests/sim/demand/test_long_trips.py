"""In a city so large that drivers plan the far part of their way only roughly."""

import numpy as np
import pytest

from roadsim.city.grid import TILE_M
from roadsim.mapfile.reader import parse_city
from roadsim.network.routes import distance_field
from roadsim.sim.orders import AddTrip
from roadsim.sim.trips import Outcome
from roadsim.sim.world import Simulation

JUNCTIONS = 50
RIVER = 25  # the row of blocks that only the westmost street crosses


def city(has_river):
    street, block = "+" + "----+" * (JUNCTIONS - 1), "|" + "1111|" * (JUNCTIONS - 1)
    rows = [street]
    for row in range(JUNCTIONS - 1):
        rows += ["|" + "~" * (len(block) - 1) if has_river and row == RIVER else block] * 4
        rows.append(street)
    return parse_city("\n".join(rows))


def with_trips(has_river):
    world, dice = Simulation(city(has_river), cars=0, police=0), np.random.default_rng(2)
    for x, y, to_x, to_y in dice.integers(0, RIVER - 1, (20, 4)).tolist():
        world.apply(AddTrip((10 * x + 2, 5 * y + 1), (10 * to_x + 2, 5 * (to_y + RIVER + 1) + 1)))
    return world


@pytest.mark.parametrize("has_river", [False, True])
def test_every_trip_arrives_by_a_way_that_is_hardly_longer_than_the_shortest(has_river):
    world = with_trips(has_river)
    while world.trip_counts.arrived < 20 and world.time_s < 1500:
        world.step(200)
    trips = world.take_ended_trips()
    assert (trips["outcome"] == Outcome.ARRIVED).sum() == 20
    for trip in trips:
        moves = distance_field(world.city, (trip.to_x, trip.to_y - 1))[trip.from_y - 1, trip.from_x]
        assert trip.meters < 1.1 * moves * TILE_M + 120


def test_a_copy_keeps_each_drivers_whole_way():
    world = with_trips(has_river=True)
    world.step(602)
    copy = world.copy()
    for each in world, copy:
        each.step(2000)
    assert copy.state_hash() == world.state_hash()
