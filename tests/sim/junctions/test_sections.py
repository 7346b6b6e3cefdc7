"""No rule knows how many lanes a street has, nor how large a vehicle is."""

import pytest

from roadsim.city.grid import EAST, TILE_M, WEST, Turn
from roadsim.sim.orders import Goto
from roadsim.sim.vehicles import Activity, Role
from tests.sim.junctions.test_lanes import ROW, aside_m, one_way_into_crossroads, one_way_loop
from tests.sim.stage import Stage
from tests.sim.towns import cross, drawn


@pytest.mark.parametrize("drive", ["right", "left"])
@pytest.mark.parametrize("lane", range(3))
@pytest.mark.parametrize(("turn", "to_y"), [(Turn.LEFT, -1), (Turn.RIGHT, 1)])
def test_a_car_crosses_as_many_lanes_as_its_turn_needs(drive, lane, turn, to_y):
    stage = Stage(one_way_into_crossroads(16), f"lights: off, lanes 5,5: 3, drive: {drive}")
    car = stage.add_at(30, ROW, EAST, turns=[turn], speed=13.0, lane=lane)
    assert stage.run(25, until=lambda: stage.car(car).x > 15.7 * TILE_M)
    assert aside_m(stage, car, ROW) == pytest.approx(2.8 * to_y, abs=0.4)
    assert stage.run(10, until=lambda: stage.tile(car) == (16, ROW + to_y))


def test_a_car_goes_round_a_street_that_has_no_lane_for_it():
    stage = Stage(
        drawn("ggg|gggg", "---+>>>+", "ggg|ggg|", "ggg+---+"), "lights: off, lanes 5,1: bus"
    )
    car = stage.add((1, 1), EAST, [Turn.STRAIGHT])
    tiles = set()
    stage.run(60, each=lambda: tiles.add(stage.tile(car)))
    assert (4, 1) not in tiles and tiles & {(3, 0), (3, 2)}


def test_a_single_lane_lets_nobody_overtake_but_leaves_a_way_round_a_wreck():
    stage = Stage(one_way_loop(50), "lanes 5,0: 1")
    stage.wreck(stage.add_at(240, 0, EAST))
    slow = stage.add_at(60, 0, EAST, speed=4.0, top_speed=4.0)
    car = stage.add_at(30, 0, EAST, speed=10.0)
    assert not stage.run(35, until=lambda: stage.car(car).x > stage.car(slow).x)
    assert stage.run(30, until=lambda: stage.car(car).x > 280 and aside_m(stage, car, 0) > 1.9)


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
