"""A bus touches nothing and locks nothing, where lanes were laid out for trucks."""

import pytest

from roadsim.city.grid import EAST
from roadsim.sim.orders import AddTrip
from roadsim.sim.vehicles import Activity, Role
from tests.sim.people.passers_by import typed
from tests.sim.stage import Stage
from tests.sim.towns import cross, drawn
from tests.sim.transit.routes import BLOCKS, Service

WINDING = drawn(
    "11111111111111",
    "1+----+11+--+1",
    "1|1111++1|11|1",
    "1|11111+-+11|1",
    "1|1111111111|1",
    "1+----------+1",
    "11111111111111",
)
CROSS = drawn(*["gggggg|gggggg"] * 6, "------+------", *["gggggg|gggggg"] * 6)
SLANTING = drawn(
    "111111111111111",
    "1+-----+-----+1",
    "1|1111//11111|1",
    "1|111//111111|1",
    "1|11//1111111|1",
    "1+--+--------+1",
    "111111111111111",
)
BLIND = drawn("1111111111", "1+----+--1", "1|1111|111", "1|1111|111", "1+----+111", "1111111111")
TURN_LANES = [
    f"lanes {place}: left | straight right"
    for place in ("3,6 east", "9,6 west", "6,3 south", "6,9 north")
]
ROUND_THE_CROSS = "2,6 6,10 10,6 6,2", "6,2 10,6 6,10 2,6"
TOWNS = {
    "s-bends": (WINDING, [], ("3,1 11,1 8,5", "11,1 3,1 1,3"), 10),
    "three lanes": (CROSS, TURN_LANES, ROUND_THE_CROSS, 10),
    "three lanes on the left": (
        CROSS,
        [
            "drive: left",
            *(
                line.replace("left | straight right", "left straight | right")
                for line in TURN_LANES
            ),
        ],
        ROUND_THE_CROSS,
        10,
    ),
    "a ring": (CROSS.replace("+", "o"), [], ROUND_THE_CROSS, 12),
    "eased junctions": (SLANTING, [], ("3,1 5,3 9,5", "9,5 5,3 10,1"), 12),
    "a dead end": (BLIND, [], ("4,1 7,1 3,1", "6,3 7,1 6,2"), 5),
}


@pytest.mark.parametrize("name", TOWNS)
def test_buses_get_through_among_cars_and_trucks(name):
    drawing, settings, lines, cars = TOWNS[name]
    buses = (f"bus {n}: {stops} every 20 s to 30 s" for n, stops in enumerate(lines, 1))
    service = Service(drawing, *settings, *buses, cars=cars)
    assert service.finish(400)
    assert [len(calls) for calls in service.calls.values()] == [len(lines[0].split())] * 4
    assert service.longest_stop_s < 70


def test_a_car_that_is_parked_where_a_bus_must_swing_moves_on():
    stage = Stage(BLOCKS, "bus 1: 4,5 14,3 every 5 min to 1 min")
    parked = stage.add((14, 5), EAST, nose_m=3.0, role=Role.POLICE, parked=True)
    stage.run(1)
    assert stage.run(70, until=lambda: stage.car(2).is_open and stage.tile(2) == (14, 3))
    assert Activity.DRIVING in stage.activities[parked]


@pytest.mark.parametrize("side", ["right", "left"])
@pytest.mark.parametrize(("house_x", "seconds"), [(7, 85), (8, 85), (7, 104), (8, 104)])
def test_no_car_swings_out_of_its_driveway_into_a_bus_that_is_off_its_line(side, house_x, seconds):
    """The buses stand at a red light, and move off after 113 s."""
    curb, turn = (1, "left | straight right") if side == "right" else (-1, "left straight | right")
    service = Service(
        typed(cross(10), {(house_x, 10 + curb): "1"}),
        f"drive: {side}",
        f"lanes 5,10 east: {turn}",
        "junction 10,10: lights north-south 110, east-west 40",
        f"bus 1: 0,10 10,{10 - 10 * curb} every 20 s to 70 s",
    )
    service.run(seconds)
    traffic = service.world._traffic
    traffic.bodies["y"] += 0.28 * curb  # as when a change of lane ends in a queue
    traffic.places["offset_m"] += 0.28
    service._last = None
    service.world.apply(AddTrip((house_x, 10 + curb), (20, 10)))
    assert service.run(200, until=lambda: service.world.trip_counts.arrived == 1)
