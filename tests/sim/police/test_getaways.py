import pytest

from roadsim.city.grid import EAST
from roadsim.sim.events import EventKind
from roadsim.sim.orders import Block, Chase
from roadsim.sim.vehicles import Role
from tests.sim.maneuvers.test_roadblocks import RUN
from tests.sim.stage import Stage
from tests.sim.towns import drawn, loop

CRAWLING = {"speed": 2.0, "top_speed": 2.0}
STUBS = drawn(
    "11111|1111111111",
    "11111|1111111|11",
    "1+---+---+111|11",
    "1|1111111+---+11",
    "1+-------+111|11",
    "1111111111111111",
)


@pytest.mark.parametrize("road", [loop(40), loop(40).replace("-", ">", 1)], ids=["2-way", "1-way"])
def test_a_getaway_car_forces_its_way_past_a_queue_in_every_lane(road):
    stage = Stage(road)
    queue = stage.queue(150, 0, EAST, 6, spacing_m=9, **CRAWLING)
    if ">" in road:
        queue += stage.queue(150, 0, EAST, 6, spacing_m=9, lane=1, **CRAWLING)
    car = stage.add_at(40, 0, EAST, role=Role.GETAWAY, speed=10.0)
    assert stage.run(25, until=lambda: all(stage.car(car).x > stage.car(q).x + 5 for q in queue))


@pytest.mark.parametrize("by", ["a roadblock", "a chase"])
def test_a_getaway_car_that_is_caught_stays_where_it_is_until_it_is_towed(by):
    stage = Stage(RUN, contact_allowed=True)
    stage.world.always_tows = True
    police = stage.add_at(50, 1, EAST, role=Role.POLICE, parked=True)
    if by == "a roadblock":
        stage.world.apply(Block(police, (9, 1)))
        stage.run(20)
    car = stage.world.start_getaway((7, 2))
    if by == "a chase":
        stage.run(6)
        stage.world.apply(Chase(police, car))
    assert stage.run(60, until=lambda: stage.seen(EventKind.PULLED_OVER))
    stage.run(1)
    places = set()
    assert stage.run(
        110,
        until=lambda: stage.world.car(car) is None,
        each=lambda: (now := stage.world.car(car)) and places.add((now.x, now.y)),
    )
    (cleared,) = [event for event in stage.seen(EventKind.CLEARED) if event.car == car]
    assert len(places) == 1 and cleared.other, "by a truck"


def test_a_hideout_lies_on_a_through_street():
    doors = Stage(STUBS).world._police.getaways.ways_out
    assert doors and all(1 <= door.x <= 9 and 2 <= door.y <= 4 for door in doors)
