"""No rule knows how many lanes a street has, nor how large a vehicle is."""

from itertools import product

import numpy as np
import pytest

from roadsim.city.grid import EAST, TILE_M, WEST, Turn
from roadsim.mapfile.reader import parse_city
from roadsim.network.users import EVERYONE, User
from roadsim.sim.orders import Goto
from roadsim.sim.trips import Outcome
from roadsim.sim.vehicles import Activity, Role
from roadsim.sim.world import Simulation
from tests.sim.junctions.test_lanes import ROW, aside_m, one_way_into_crossroads, one_way_loop
from tests.sim.stage import Stage, Watch
from tests.sim.towns import cross, drawn, real_town_text

NO_TRUCKS = EVERYONE - User.TRUCK


@pytest.fixture
def one_ways(monkeypatch):
    return lambda *lanes: monkeypatch.setattr("roadsim.network.catalog.ONE_WAY", lanes)


@pytest.mark.parametrize(("lanes", "seed"), [*product((1, 3), range(5)), (3, 15)])
def test_trips_arrive_in_a_town_whose_one_way_streets_have_other_numbers_of_lanes(
    one_ways, lanes, seed, request
):
    if (lanes, seed) == (3, 15):
        reason = "a turn from the middle of three lanes clips a truck that waits beside it"
        request.applymarker(pytest.mark.xfail(reason=reason, strict=True))
    one_ways(*[EVERYONE] * lanes)
    city = parse_city("trips: 1200 an hour to 100 s\n" + real_town_text(seed))
    world = Simulation(city, cars=6, police=0, reckless=0)
    Watch(world).run(300)
    outcomes = world.trip_log()["outcome"]
    assert np.isin(outcomes, (Outcome.ARRIVED, Outcome.NO_ROUTE)).all()
    assert (outcomes == Outcome.ARRIVED).sum() > 5


@pytest.mark.parametrize("drive", ["right", "left"])
@pytest.mark.parametrize("lane", range(3))
@pytest.mark.parametrize(("turn", "to_y"), [(Turn.LEFT, -1), (Turn.RIGHT, 1)])
def test_a_car_crosses_as_many_lanes_as_its_turn_needs(one_ways, drive, lane, turn, to_y):
    one_ways(*[EVERYONE] * 3)
    stage = Stage(one_way_into_crossroads(16), f"lights: off, drive: {drive}")
    car = stage.add_at(30, ROW, EAST, turns=[turn], speed=13.0, lane=lane)
    assert stage.run(25, until=lambda: stage.car(car).x > 15.7 * TILE_M)
    assert aside_m(stage, car, ROW) == pytest.approx(2.8 * to_y, abs=0.4)
    assert stage.run(10, until=lambda: stage.tile(car) == (16, ROW + to_y))


@pytest.mark.parametrize(("second", "passes"), [(EVERYONE, True), (NO_TRUCKS, False)])
def test_a_truck_overtakes_only_in_a_lane_that_allows_it(one_ways, second, passes):
    one_ways(EVERYONE, second)
    stage = Stage(one_way_loop(50))
    slow = stage.add_at(90, 0, EAST, speed=2.0, top_speed=2.0)
    truck = stage.add_at(60, 0, EAST, role=Role.SLOW, speed=6.0, top_speed=12.0)
    car = stage.add_at(30, 0, EAST, speed=10.0)
    stage.run(40)
    assert stage.car(car).x > stage.car(slow).x
    assert (stage.car(truck).x > stage.car(slow).x) == passes


def test_a_truck_goes_round_a_street_that_has_no_lane_for_it(one_ways):
    one_ways(NO_TRUCKS, NO_TRUCKS)
    stage = Stage(drawn("ggg|gggg", "---+>>>+", "ggg|ggg|", "ggg+---+"), "lights: off")
    truck = stage.add((1, 1), EAST, [Turn.STRAIGHT], role=Role.SLOW)
    tiles = set()
    stage.run(60, each=lambda: tiles.add(stage.tile(truck)))
    assert (4, 1) not in tiles and tiles & {(3, 0), (3, 2)}


@pytest.mark.parametrize(("width", "waits"), [(1.8, False), (3.0, True)])
def test_vehicles_that_are_too_wide_to_pass_in_a_junction_take_turns(width, waits):
    stage = Stage(cross(8), "lights: off, variety: 0")
    cars = [
        stage.add((8 + 4 * step, 8), way, [Turn.STRAIGHT], speed=8.0, width=width)
        for step, way in ((-1, EAST), (1, WEST))
    ]
    met = stage.run(15, until=lambda: all(stage.tile(car) == (8, 8) for car in cars))
    assert met != waits


@pytest.mark.parametrize("turning_m", [3.0, 3.6])
def test_a_vehicle_turns_round_no_tighter_than_its_own_radius(turning_m):
    stage, curvatures = Stage("-" * 40), []
    car = stage.add((14, 0), EAST, role=Role.POLICE)
    stage.car(car).turning_dm = round(10 * turning_m)
    stage.world.apply(Goto(car, (8, 0)))
    stage.run(45, each=lambda: curvatures.append(abs(stage.car(car).curvature)))
    assert stage.tile(car) == (8, 0) and Activity.TURNING_ROUND in stage.activities[car]
    assert max(curvatures) == pytest.approx(1 / turning_m, rel=1e-3)
