import random
from collections import Counter

import numpy as np
import pytest

from roadsim.base.errors import RoadsimError
from roadsim.city.grid import EAST, WEST, Turn, center_of, tile_at
from roadsim.mapfile.reader import load_city, parse_city
from roadsim.sim.events import EventKind
from roadsim.sim.orders import Block, Goto, Stop
from roadsim.sim.state.kinds import Maneuver
from roadsim.sim.vehicles import SIREN, Activity, Role
from roadsim.sim.world import Simulation
from tests.sim.stage import Stage, Watch
from tests.sim.towns import drawn, ladder, loop, real_town

# One long street to the way out on the east side, and a longer way round.
RUN = drawn(
    "1" * 42,
    "1+" + "-" * 38 + "+1",
    *["1|" + "1" * 38 + "|1"] * 3,
    "1+" + "-" * 38 + "+1",
    "1" * 42,
)


def blocked(stage, tile, from_tile):
    police = stage.add(from_tile, EAST if from_tile < tile else WEST, role=Role.POLICE)
    assert stage.world.apply(Block(police, tile))
    assert stage.run(40, until=lambda: stage.world.duty(police).is_there)
    return police


@pytest.mark.parametrize("side", ["left", "right"])
def test_a_roadblock_stands_across_both_lanes_until_its_next_order(side):
    stage = Stage(loop(20), f"drive: {side}")
    police = blocked(stage, (10, 0), (3, 0))
    stage.run(60)
    car = stage.world.car(police)
    assert tile_at(car.x, car.y) == (10, 0) and abs(car.y - 6) < 0.5
    assert abs(np.sin(car.heading)) > 0.7 and car.lamps & SIREN
    assert stage.world.describe(police) == "blocking the street"
    stage.world.apply(Stop(police))
    assert stage.run(30, until=lambda: stage.world.describe(police) == "parked")


def test_nobody_enters_a_blocked_street_and_those_in_it_turn_back():
    stage = Stage(ladder())
    blocked(stage, (5, 0), (3, 0))
    inside = stage.add((1, 0), EAST)
    others = [stage.add((x, 3), EAST, [Turn.LEFT, Turn.LEFT]) for x in (2, 4, 6)]
    entered = set()

    def note():
        entered.update(c for c in others if stage.tile(c)[1] == 0 and 0 < stage.tile(c)[0] < 9)
        assert stage.tile(inside) != (6, 0)

    stage.run(120, each=note)
    assert not entered and Activity.TURNING_ROUND in stage.activities[inside]
    assert stage.longest_stop_s < 30


def test_a_roadblock_on_the_only_bridge_causes_a_jam_that_clears_once_it_is_lifted():
    text = drawn(
        *("trips: 600 an hour", "police: 1", "reckless: 0%", ""),
        "+----+~~~~~~+----+",
        "|11P1+------+2222|",
        "+----+~~~~~~+----+",
    )
    usual, jammed = (Watch(Simulation(parse_city(text), seed=2)) for _ in range(2))
    jammed.world.apply(Block(1, (8, 1)))
    for watch in (usual, jammed):
        watch.run(180)
    assert jammed.world.trip_counts.arrived < usual.world.trip_counts.arrived / 2
    jammed.world.apply(Stop(1))
    assert jammed.run(400, until=lambda: jammed.world.trip_counts.under_way < 10)


def test_another_police_car_gets_past_on_the_pavement():
    stage = Stage("-" * 30)
    blocked(stage, (15, 0), (12, 0))
    other = stage.add((2, 0), EAST, role=Role.POLICE)
    stage.world.apply(Goto(other, (25, 0)))
    assert stage.run(40, until=lambda: stage.world.duty(other).idle)
    assert stage.tile(other) == (25, 0)


def test_a_roadblock_goes_beside_a_junction_or_a_wreck_and_not_on_it():
    stage = Stage(ladder(), contact_allowed=True)
    stage.wreck(stage.add((14, 3), EAST))
    police = blocked(stage, (9, 3), (2, 3))
    assert abs(np.subtract(stage.tile(police), (9, 3))).sum() == 1
    stage.world.apply(Block(police, (14, 3)))
    assert stage.run(30, until=lambda: stage.world.duty(police).is_there)
    assert stage.tile(police) == (13, 3)


def test_where_no_street_can_be_blocked_the_order_is_refused():
    rows = ["+" * 12] * 12
    world = Simulation(parse_city(drawn(rows[0] + "-" * 9, *rows[1:])), cars=0, police=1)
    with pytest.raises(RoadsimError, match="no street can be blocked near 5,6"):
        world.apply(Block(1, (5, 6)))


@pytest.mark.parametrize("city", ["classic", "midtown", 2, 5])
def test_roadblocks_are_set_and_lifted_in_any_traffic_without_a_touch(city):
    city = load_city(city) if isinstance(city, str) else real_town(city)
    world, dice = Simulation(city, police=1, reckless=0, seed=2), random.Random(1)
    watch, roads = Watch(world), np.argwhere(city.arms)[:, ::-1].tolist()
    for _ in range(4):
        here = world.car(1)
        near = [t for t in roads if np.hypot(*np.subtract(center_of(t), (here.x, here.y))) < 90]
        if world.apply(Block(1, tuple(dice.choice(near)))):
            assert watch.run(90, until=lambda: world.duty(1).is_there)
            watch.run(10)
    assert watch.seen(EventKind.ARRIVED) and watch.longest_stop_s < 60


def test_a_roadblock_stays_through_an_edit_and_a_copy():
    stage = Stage(ladder())
    police = blocked(stage, (5, 0), (3, 0))
    before = stage.world.car(police)
    for world in (stage.world.copy(), stage.world.moved_to(parse_city(ladder() + "\n|"))):
        world.step(200)
        assert world.duty(police).is_there and world.car(police).x == before.x


def test_a_getaway_car_comes_out_of_its_building_and_leaves_town():
    stage = Stage(RUN)
    car = stage.world.start_getaway((4, 2))
    assert stage.tile(car) in ((4, 2), (4, 1))
    way = stage.world.way_out(car)
    assert way.tiles[-1][0] == 40
    assert stage.run(90, until=lambda: stage.seen(EventKind.ESCAPED))
    assert stage.world.time_s == pytest.approx(way.eta_s, rel=0.25)
    assert stage.run(40, until=lambda: stage.world.car(car) is None)


def test_a_getaway_car_drives_off_the_map_where_a_road_does():
    world = Simulation(load_city("wrenmouth"), police=0)
    car = next(filter(None, (world.start_getaway((x, 28)) for x in range(58, 70))))
    assert world.way_out(car).tiles[-1] in world.city.gateways
    assert Watch(world).run(300, until=lambda: world.car(car) is None)


def test_at_a_roadblock_a_getaway_car_turns_back_tries_the_pavement_or_crashes():
    seen = Counter()
    for seed in range(16):
        stage = Stage(RUN, seed=seed, contact_allowed=True)
        blocked(stage, (22, 1), (19 + 6 * (seed % 2), 1))
        car, did = stage.world.start_getaway((4, 2)), set()

        def is_over(stage=stage, car=car, did=did):
            did.add(Maneuver(stage.world.car(car).maneuver))
            return stage.world.car(car).role != Role.GETAWAY or Maneuver.WRECK in did

        assert stage.run(200, until=is_over)
        seen["turns back"] += Maneuver.SHUNT in did
        seen["pavement"] += Maneuver.PAVEMENT in did and bool(stage.seen(EventKind.ESCAPED))
        seen["crashes"] += bool(stage.seen(EventKind.CRASH))
        seen["is stopped"] += not stage.seen(EventKind.ESCAPED)
    assert len(+seen) == 4 and seen["is stopped"] >= 5, seen
