"""Lights with any number of stages."""

from itertools import groupby, pairwise

import numpy as np
import pytest

from roadsim.city.grid import EAST, NORTH, SOUTH, WEST, Turn
from roadsim.city.stages import movements
from roadsim.mapfile.edit.edits import with_setting
from roadsim.mapfile.reader import parse_city
from roadsim.sim.orders import Goto
from roadsim.sim.vehicles import Light, Role
from roadsim.sim.world import Simulation
from tests.sim.stage import Stage, Watch, show_stage
from tests.sim.towns import cross, drawn, ladder

EACH_ARM = "east, south, west, north"
ARROW_ONLY = "east-west left, east-west straight + east-west right, north-south"
ARROW_FIRST = "east-west left, east-west, north-south"
POCKETS = "lanes 5,12 east: left | straight right", "lanes 19,12 west: left | straight right"
MIRRORED = str.maketrans({"<": ">", ">": "<", "^": "v", "v": "^"})
AVENUES = drawn(
    "+----++----+",
    *["|1111v^1111|"] * 3,
    "+--<-++-<--+",
    "+-->-++->--+",
    *["|2222v^2222|"] * 3,
    "+----++----+",
)


def lit(stages, *lines, arm=12, **world):
    city = parse_city(drawn(f"junction {arm},{arm}: lights {stages}", *lines, "", cross(arm)))
    stage = Stage(cross(arm))
    stage.world = Simulation(city, **{"cars": 0, "police": 0, "reckless": 0, **world})
    return stage


def flows(*ends, per_hour=600):
    return [f"trips {each}: {per_hour} an hour" for each in ends]


def greens(stage, seconds):
    """Each green in turn: its stage, and how long it lasted."""
    seen = []
    stage.run(seconds, each=lambda: seen.append(stage.world.signals[["stage", "amber"]].item()))
    return [(shown, len([*run]) / 5) for (shown, amber), run in groupby(seen) if not amber]


def green_movements(world):
    (signal,) = world.signals
    return int(signal["stays"] if signal["amber"] else signal["movements"])


def in_junction(world):
    cars = world.cars
    return cars[np.maximum(abs(cars["x"] - 150), abs(cars["y"] - 150)) < 5]


def test_a_fixed_plan_gives_each_stage_its_green_in_turn_from_its_offset():
    shown = greens(lit("east 10, south 5, west 8, north 6 offset 5"), 86)
    assert [stage for stage, _ in shown] == [3, 0, 1, 2, 3, 0, 1, 2, 3]
    assert [green_s for _, green_s in shown[:6]] == pytest.approx([2, 10, 5, 8, 6, 10], abs=0.21)


def test_each_head_shows_its_own_stage():
    world = lit(EACH_ARM).world
    show_stage(world, WEST)
    assert world.frame.lights(0, 0, 24, 24)[0, 2:].tolist() == [
        Light.GREEN if way == WEST else Light.RED for way in range(4)
    ]


def test_responsive_lights_skip_a_walk_and_the_stages_that_nobody_wants():
    stage = lit("walk, east, south, walk, west, north")
    car = stage.add((12, 15), NORTH, [Turn.STRAIGHT])
    assert [shown for shown, _ in greens(stage, 15)] == [1, 5]
    assert stage.tile(car)[1] < 12


def test_in_a_walk_all_cars_wait():
    ends = "0,12 to 12,0", "24,12 to 0,12", "12,0 to 12,24"
    stage, inside = lit("east-west 12, walk 12, north-south 7", *flows(*ends, per_hour=900)), []
    stage.run(
        160, each=lambda: inside.extend([stage.world.time_s % 40] * len(in_junction(stage.world)))
    )
    assert len(inside) > 100 and not any(20 < time_s < 30 for time_s in inside)


def test_a_turn_with_its_own_stage_waits_for_that():
    stage = lit(
        "east-west left 6, east-west straight + east-west right 20, north-south 6 offset 32"
    )
    turner = stage.add((10, 12), EAST, [Turn.LEFT])
    other = stage.add((14, 12), WEST, [Turn.STRAIGHT])
    stage.run(31)
    assert stage.tile(turner) == (11, 12) and stage.tile(other)[0] < 12
    assert stage.run(10, until=lambda: stage.tile(turner) == (12, 11))


@pytest.mark.parametrize("stages", [ARROW_ONLY, ARROW_FIRST])
def test_one_car_in_a_rarely_used_turn_lane_has_green_within_two_cycles(stages):
    stage = lit(stages, *POCKETS, *flows("24,12 to 0,12", "12,0 to 12,24", per_hour=1500))
    stage.run(60)
    turner = stage.add((3, 12), EAST, [Turn.LEFT], guided=True)
    assert stage.run(75, until=lambda: stage.tile(turner) == (12, 11))


@pytest.mark.parametrize(
    ("stages", "keeps_green"),
    [
        ("east 10, east-west 10, north-south 10", True),
        ("east 10, east straight + west straight 10, west 5, north-south 10", True),
        ("east-west 10, east 10, north-south 10", False),  # or the turn from the west is trapped
    ],
)
def test_a_movement_keeps_its_green_into_the_next_stage(stages, keeps_green):
    stage = lit(stages)
    stage.run(2)
    car, speeds = stage.add((1, 12), EAST, [Turn.STRAIGHT], speed=8.0), []
    stage.run(9)
    assert bool(green_movements(stage.world) & movements(EAST, turn=Turn.STRAIGHT)) == keeps_green
    assert stage.run(
        8, lambda: stage.tile(car)[0] > 12, lambda: speeds.append(stage.car(car).speed)
    )
    assert min(speeds) > 10 or not keeps_green


def test_an_arrow_has_its_amber_before_the_turn_must_give_way():
    stage = lit("east-west left 10, east-west 10, north-south 10")
    stage.run(11)
    assert green_movements(stage.world) == 0


@pytest.mark.parametrize("seconds", ["", " 9"])
def test_a_late_turn_is_gone_before_a_protected_movement_sets_off(seconds):
    names = "east-west", "north-south left", "north-south"
    ends = "0,12 to 12,0", "24,12 to 0,12", "12,0 to 24,12"
    stage = lit(", ".join(name + seconds for name in names), *flows(*ends, per_hour=1400))
    crossed = {}  # the first moment at which each car is inside

    def note():
        for car in in_junction(stage.world)["id"].tolist():
            crossed.setdefault(car, int(stage.world.signals["stage"][0]))

    stage.run(240, each=note)
    trips = stage.world.trip_log()
    origin = dict(zip(trips["car"].tolist(), trips["from_x"].tolist(), strict=True))
    order = [(origin[car], shown) for car, shown in crossed.items()]
    assert sum(x == 0 for x, _ in order) >= 4
    assert not any(one == (12, 1) and other == (0, 1) for one, other in pairwise(order))


@pytest.mark.parametrize("turn", [Turn.BACK, Turn.LEFT])
def test_a_turn_that_no_stage_has_goes_with_its_approach(turn):
    stage = lit("east straight + east right, west, north-south", "lanes 5,12 east: straight right")
    show_stage(stage.world, 2)
    car = stage.add((11, 12), EAST, [turn], kept=1, guided=True)
    assert stage.run(20, until=lambda: stage.heading(car) == turn and stage.tile(car) != (12, 12))


@pytest.mark.parametrize("stages", [EACH_ARM, "east 60, walk 60, west 60, north-south 5"])
def test_a_siren_gets_its_green(stages):
    stage = lit(stages)
    stage.add((12, 11), SOUTH, [Turn.STRAIGHT], guided=True)
    stage.add((11, 12), EAST, [Turn.STRAIGHT])
    police = stage.add((12, 6), SOUTH, role=Role.POLICE)
    stage.world.apply(Goto(police, (12, 22)))
    assert stage.run(15, until=lambda: green_movements(stage.world) & movements(SOUTH))
    assert stage.run(20, until=lambda: stage.tile(police)[1] > 12)


@pytest.mark.parametrize(
    ("grid", "place", "stages", "drive"),
    [
        (ladder(10), "11,3", EACH_ARM, "right"),
        (ladder(10), "11,3", ARROW_ONLY, "right"),
        (AVENUES, "5,4", ARROW_ONLY, "right"),
        (AVENUES.translate(MIRRORED), "5,4", ARROW_FIRST.replace("left", "right"), "left"),
    ],
    ids=["each arm", "arrow", "avenues", "driving on the left"],
)
def test_in_heavy_traffic_no_stage_is_starved(grid, place, stages, drive):
    city = parse_city(f"drive: {drive}\nlights: off\njunction {place}: lights {stages}\n\n{grid}")
    watch = Watch(Simulation(city, cars=45, police=0, reckless=0, seed=2))
    shown = [stage for stage, _ in greens(watch, 400)]
    assert min(np.bincount(shown, minlength=stages.count(",") + 1)) >= 2
    assert watch.longest_stop_s < 100


def test_stages_that_change_under_standing_cars_give_no_green_without_an_amber():
    ends = "0,12 to 12,0", "24,12 to 0,12", "12,0 to 12,24", "12,24 to 24,12"
    stage, shown = lit(EACH_ARM, *POCKETS, *flows(*ends, per_hour=300)), []
    plans = ARROW_FIRST, "north-south 9, east-west 9", "west, north, east, south", "8 8", ARROW_ONLY
    for plan in plans * 2:
        stage.run(17, each=lambda: shown.append(green_movements(stage.world)))
        city = with_setting(stage.world.city, f"junction 12,12: lights {plan}")
        stage.world = stage.world.moved_to(city)
        shown.append(green_movements(stage.world))
    across = movements(EAST, WEST)
    assert not any(
        one and other and bool(one & across) != bool(other & across)
        for one, other in zip(shown, shown[5:], strict=False)
    )
    stage.run(60)
    assert stage.longest_stop_s < 70 and stage.world.trip_counts.arrived > 35
