import numpy as np
import pytest

from roadsim.city.grid import EAST, NORTH, SOUTH, TILE_M, Turn
from roadsim.mapfile.reader import parse_city
from roadsim.network.routes import shortest_route
from roadsim.sim.events import EventKind
from roadsim.sim.orders import Goto
from roadsim.sim.vehicles import Activity, Role
from roadsim.sim.world import Simulation
from tests.sim.stage import STALLED, Stage, Watch
from tests.sim.towns import cross, drawn

FLYOVER = cross().replace("+", "x")


def diagonal_town(steps, arrow="-"):
    """A triangle, whose long side is a diagonal."""
    rows = ["|" + "g" * (steps - row) + "//" for row in range(steps)]
    return drawn("+" + arrow + "-" * steps + "+", "|" + "g" * (steps + 1) + "|", *rows, "+-/")


def test_cars_cross_a_flyover_on_both_levels_at_once_and_neither_slows():
    stage = Stage(FLYOVER)
    below = stage.add((3, 5), EAST, speed=12.0, top_speed=12.0)
    above = stage.add((5, 3), SOUTH, nose_m=12, speed=12.0, top_speed=12.0)
    nearest_m = []

    def note():
        one, other = stage.world.car(below), stage.world.car(above)
        nearest_m.append(np.hypot(one.x - other.x, one.y - other.y))
        assert min(one.speed, other.speed) > 11.9 and not other.underneath
        assert one.underneath or stage.tile(below) != (5, 5)

    stage.run(3, each=note)
    assert min(nearest_m) < 2


def stacked():
    stage = Stage(FLYOVER, contact_allowed=True)
    below = stage.add((5, 5), EAST, nose_m=6, **STALLED)
    return stage, below, stage.add((5, 5), SOUTH, nose_m=10, **STALLED)


@pytest.mark.parametrize("from_below", [True, False])
def test_a_blast_does_not_reach_the_other_level(from_below):
    stage, below, above = stacked()
    victim, safe = (below, above) if from_below else (above, below)
    place = stage.car(safe).x, stage.car(safe).y
    stage.wreck(victim)
    stage.run(5)
    assert (stage.car(safe).x, stage.car(safe).y) == pytest.approx(place, abs=0.01)
    assert not stage.car(safe).damaged and len(stage.seen(EventKind.EXPLOSION)) == 1


def test_a_crash_under_a_flyover_does_not_reach_the_car_on_top():
    stage, below, above = stacked()
    stage.add((4, 5), EAST, speed=25.0)
    stage.run(5)
    assert stage.world.car(below).activity == Activity.WRECKED and not stage.car(above).damaged


def test_traffic_passes_over_a_wreck_below():
    stage = Stage(FLYOVER, contact_allowed=True)
    stage.wreck(stage.add((5, 5), EAST, nose_m=6))
    car = stage.add((5, 2), SOUTH, speed=12.0)
    assert stage.run(4.5, until=lambda: stage.tile(car) == (5, 6))


def test_a_click_picks_the_car_that_is_seen_there():
    stage, below, above = stacked()
    assert stage.world.frame.car_at(64, 68, reach_m=8) == above
    assert stage.world.frame.car_at(59, 68, reach_m=8) == below


@pytest.mark.parametrize("level", [EAST, SOUTH])
def test_a_car_that_is_thrown_sideways_on_a_flyover_stays_on_its_level(level):
    stage = Stage(FLYOVER, contact_allowed=True)
    car = stage.add((5, 5), level, nose_m=8, slip_mps=9.0, spin=3.0, damaged=True)
    along = "y" if level == EAST else "x"
    for _ in range(400):
        stage.world.step()
        if seen := stage.world.car(car):
            assert getattr(seen, along) // TILE_M == 5
            assert stage.tile(car) != (5, 5) or seen.underneath == (level == EAST)


def test_a_route_goes_straight_over_a_flyover():
    city = parse_city(drawn("ggg+--+", "ggg|gg|", "---x--+", "ggg|"))
    route = shortest_route(city, (2, 2), (3, 3))
    assert len(route) == 13 and route.count((3, 2)) == 2
    assert shortest_route(parse_city(FLYOVER), (4, 5), (5, 4)) is None


@pytest.mark.parametrize("arrow", "->")
def test_a_diagonal_is_driven_straight_at_the_full_limit(arrow):
    watch = Watch(
        Simulation(parse_city("slow: 0\nvariety: 0\n" + diagonal_town(24, arrow)), 4, 0, 0)
    )
    seen = []

    def note():
        cars = watch.world.cars
        is_on_it = (abs(cars["x"] - cars["y"]) < 90) & (cars["x"] + cars["y"] > 250)
        seen.extend(cars[is_on_it][["heading", "speed"]].tolist())

    watch.run(30)
    watch.run(100, each=note)
    headings, speeds = np.transpose(seen)
    assert np.median(abs(np.sin(2 * headings) + 1)) < 1e-4 and np.median(speeds) > 13.5


@pytest.mark.parametrize("arrow", "-><")
def test_a_police_car_parks_on_every_tile_of_a_diagonal(arrow):
    stage = Stage(diagonal_town(4, arrow))
    police = stage.add((3, 0), 2 * (arrow == "<"), role=Role.POLICE)
    for target in [(6, 1), (5, 3), (6, 2), (3, 4), (4, 4), (2, 6), (1, 6), (5, 2)]:
        stage.world.apply(Goto(police, target))
        assert stage.run(50, until=lambda: stage.world.duty(police).free), target
        stage.run(1)
        assert stage.tile(police) == target and stage.car(police).speed == 0, target


def test_a_way_that_loops_back_over_the_deck_that_a_car_waits_under_is_open():
    town = drawn("..||....", "..||....", "--++....", "--+x---+", "...|....", "...|....")
    stage = Stage(town, "lights: off")
    stage.add((2, 1), SOUTH, nose_m=11.7, role=Role.POLICE, parked=True)  # so that it looks ahead
    car = stage.add((3, 3), NORTH, [Turn.LEFT] * 3, nose_m=11.0)
    assert stage.run(40, until=lambda: stage.tile(car) == (5, 3))
