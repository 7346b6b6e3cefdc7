"""Bollards and bus gates: nobody drives through, and both sides stay in use."""

import numpy as np
import pytest

from roadsim.city.grid import EAST, TILE_M, WEST
from roadsim.mapfile.reader import parse_city
from roadsim.network.routes import distance_field
from roadsim.sim.events import EventKind
from roadsim.sim.orders import Goto
from roadsim.sim.vehicles import Role
from roadsim.sim.world import Simulation
from tests.sim.demand.test_trips import all_have_ended
from tests.sim.stage import Stage, Watch
from tests.sim.towns import drawn, ladder

SLANT = drawn(
    "+--------------+",
    "|1111111111/---+",
    "|1111111/--/111|",
    "|1111/--/111111|",
    "+----/111111111|",
    "|11111111111111|",
    "+--------------+",
)


def keeps_clear_of(world, tile):
    def check():
        x, y = world.city.middle_of(tile)
        assert (np.hypot(world.cars["x"] - x, world.cars["y"] - y) > 4).all()

    return check


@pytest.mark.parametrize("drive", ["right", "left"])
@pytest.mark.parametrize(
    ("drawing", "tile", "kind"),
    [
        (ladder(10), (5, 3), "bollards"),
        (ladder(10), (1, 3), "bus gate"),
        (ladder(10), (1, 0), "bollards"),
        (SLANT, (8, 2), "bus gate"),
    ],
)
def test_no_car_passes_and_every_trip_arrives(drive, drawing, tile, kind):
    lines = f"drive: {drive}", "barrier {},{}: ".format(*tile) + kind, "trips: 1200 an hour to 60 s"
    world = Simulation(parse_city(drawn(*lines, "", drawing)), cars=10, police=0, reckless=0)
    watch, check = Watch(world), keeps_clear_of(world, tile)
    watch.run(60, each=check)
    assert watch.run(300, until=lambda: all_have_ended(world), each=check)
    assert world.trip_counts.arrived == world.trip_counts.due > 10


@pytest.mark.parametrize("drive", ["right", "left"])
def test_a_truck_turns_round_before_bollards_without_reversing(drive):
    stage = Stage(ladder(10), f"barrier 7,3: bollards, drive: {drive}")
    truck, speeds = stage.add((1, 3), EAST, role=Role.SLOW, speed=5.0), []
    assert stage.run(
        30,
        until=lambda: stage.heading(truck) == WEST and stage.tile(truck) == (4, 3),
        each=lambda: speeds.append(stage.car(truck).speed),
    )
    assert min(speeds) > 1


@pytest.mark.parametrize("drive", ["right", "left"])
@pytest.mark.parametrize(("target", "reached"), [((8, 3), (8, 3)), ((5, 3), (4, 3))])
def test_a_siren_goes_round_bollards_or_stops_short_of_them(drive, target, reached):
    stage = Stage(ladder(10), f"barrier 5,3: bollards, drive: {drive}")
    car, check = stage.add((2, 3), EAST, role=Role.POLICE), keeps_clear_of(stage.world, (5, 3))
    stage.world.apply(Goto(car, target))
    assert stage.run(70, until=lambda: stage.seen(EventKind.ARRIVED), each=check)
    assert stage.tile(car) == reached
    assert abs(stage.car(car).y - 3.5 * TILE_M) < 6


def test_the_distance_field_reaches_a_barrier_and_does_not_lead_through_it():
    field = distance_field(parse_city("barrier 5,3: bollards\n\n" + ladder(10)), (3, 3))
    assert field[3, 3:7].tolist() == [0, 1, 2, 25]
