import pytest

from roadsim.base.errors import RoadsimError
from roadsim.city.grid import EAST
from roadsim.mapfile.reader import parse_city
from roadsim.sim.events import EventKind
from roadsim.sim.orders import Goto, Patrol, Post
from roadsim.sim.vehicles import SIREN, Role
from tests.sim.stage import Stage
from tests.sim.towns import ladder, loop

WAYPOINTS = ((4, 0), (14, 3), (4, 6))


def test_a_patrol_goes_round_and_round_at_the_limit_with_no_siren():
    stage, reached = Stage(ladder()), []
    police = stage.add((1, 0), EAST, role=Role.POLICE)
    stage.world.apply(Patrol(police, WAYPOINTS))

    def note():
        car = stage.world.car(police)
        assert car.speed < 50 / 3.6 + 0.1 and not car.lamps & SIREN
        if stage.tile(police) in WAYPOINTS and [stage.tile(police)] != reached[-1:]:
            reached.append(stage.tile(police))

    assert stage.run(300, until=lambda: len(reached) == 7, each=note)
    assert reached == [*WAYPOINTS, *WAYPOINTS, WAYPOINTS[0]]
    assert stage.world.duty(police).free and stage.world.nearest_police((1, 0)) == police


def test_another_order_ends_a_patrol_and_is_driven_at_full_speed():
    stage = Stage(loop(40))
    police = stage.add((1, 0), EAST, role=Role.POLICE)
    stage.world.apply(Patrol(police, ((30, 0), (9, 3))))
    stage.run(3)
    stage.world.apply(Goto(police, (35, 0)))
    assert stage.run(20, until=lambda: stage.car(police).speed > 18)
    stage.run(60)
    assert stage.tile(police) == (35, 0) and stage.world.duty(police).idle


@pytest.mark.parametrize("order", [Post(1, (15, 0)), Patrol(1, ((15, 0), (15, 3)))])
@pytest.mark.parametrize("role", [Role.CAREFUL, Role.RECKLESS])
def test_a_car_on_its_beat_stops_a_speeder_and_goes_back_to_its_beat(order, role):
    stage = Stage(loop(30), "overtaking: off")
    assert stage.add((12, 0), EAST, role=Role.POLICE) == 1
    stage.world.apply(order)
    stage.run(8)
    driver = stage.add((1, 0), EAST, role=role, takes_risks=False)
    stage.car(driver).takes_risks = False
    stage.car(driver).top_speed = 17 if role == Role.RECKLESS else 13.8
    is_stopped = stage.run(150, until=lambda: stage.seen(EventKind.PULLED_OVER))
    assert is_stopped == (role == Role.RECKLESS) == bool(stage.seen(EventKind.SPOTTED))
    assert stage.world.duty(1).has_beat and stage.world.duty(1).free


def test_a_parked_car_with_no_post_ignores_speeders():
    stage = Stage(loop(30))
    stage.add((12, 0), EAST, role=Role.POLICE, parked=True)
    stage.add((1, 0), EAST, role=Role.SPEEDER)
    stage.run(30)
    assert not stage.seen(EventKind.SPOTTED)


def test_a_patrol_outlasts_an_edit_that_takes_a_waypoint_away():
    stage = Stage(ladder() + "\n|\n|")
    police = stage.add((1, 0), EAST, role=Role.POLICE)
    stage.world.apply(Patrol(police, (*WAYPOINTS, (0, 8))))
    duty = stage.world.moved_to(parse_city(ladder())).duty(police)
    assert duty.is_patrolling and duty.targets == WAYPOINTS


@pytest.mark.parametrize("count", [0, 65])
def test_a_patrol_has_a_limit_to_its_waypoints(count):
    stage = Stage(ladder())
    with pytest.raises(RoadsimError, match="from 1 to 64"):
        stage.world.apply(Patrol(stage.add((1, 0), EAST, role=Role.POLICE), ((4, 0),) * count))
