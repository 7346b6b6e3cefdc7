"""Python calls one kernel for many steps, and it must not show."""

import os
import subprocess
import sys

import numpy as np
import pytest

from roadsim.mapfile.reader import load_city, parse_city
from roadsim.sim import running
from roadsim.sim.orders import AddTrip, Goto, Nuke, Patrol, SetDemand, SetTraffic
from roadsim.sim.step import MANY_CARS
from roadsim.sim.world import Simulation
from tests.sim.demand.test_trips import town
from tests.sim.towns import real_town_text


def story(world, orders, last, cut):
    """What an onlooker has seen by the last step. `cut` gives the length of each call."""
    for step, order in [*orders.items(), (last, None)]:
        while world.steps < step:
            world.step(min(cut(), step - world.steps))
        if order:
            world.apply(order(world))
    trips = world.trip_log().tolist()
    return world.state_hash(), world.take_events(), trips, world.cars.tolist()


def nuke_newest(world):
    return Nuke(int(world.cars["id"][world.cars["wrecked_s"] == 0].max()))


def small_town():
    city = parse_city("trips: 1500 an hour\n" + real_town_text(1))
    return Simulation(city, cars=5, police=0, reckless=0.2), {
        301: nuke_newest,
        777: lambda _: SetDemand(250),
        1502: lambda _: SetTraffic(2),
    }


def wrenmouth():
    return Simulation(load_city("wrenmouth"), cars=20, reckless=0.2, seed=5), {
        3: lambda _: Goto(1, (33, 43)),
        50: lambda _: AddTrip((11, 5), (33, 43)),
        610: nuke_newest,
        1201: lambda _: Nuke(1),
        1700: lambda _: Patrol(2, ((33, 43), (11, 6))),
    }


def growing_city():
    """It comes to have so many cars that they are sorted, and outgrows its tables."""
    city = parse_city("trips: 60000 an hour\nreckless: 0%\n" + town(30))
    return Simulation(city, police=0), {}


@pytest.mark.parametrize("begin", [small_town, wrenmouth, growing_city])
def test_results_do_not_depend_on_how_a_run_is_cut_into_calls(begin):
    random = np.random.default_rng(1)
    cuts = lambda: 10**6, lambda: 1, lambda: int(random.integers(1, 90))
    whole, *others = (story(*begin(), 2603, cut) for cut in cuts)
    assert others == [whole, whole] and len(whole[2]) > 50
    assert begin is not growing_city or len(whole[3]) > 1.5 * MANY_CARS


def test_a_copy_goes_on_alike_though_it_has_less_room_for_itineraries():
    world, _ = growing_city()
    world.step(601)
    copy = world.copy()
    copy._traffic.itineraries = copy._traffic.itineraries[: copy._tally.listed].copy()
    for each in (world, copy):
        each.step(200)
    assert copy.state_hash() == world.state_hash()


def test_python_hears_back_once_a_minute_while_there_is_nothing_for_it_to_do(monkeypatch):
    world, calls, run_steps = Simulation(load_city("wrenmouth")), [], running.run_steps
    monkeypatch.setattr(running, "run_steps", lambda *all: calls.append(1) or run_steps(*all))
    world.step(5 * 60 * 20)
    assert world.trip_counts.arrived > 400 and len(calls) < 30


TRIPS = """
import roadsim
world = roadsim.World(roadsim.load_map("cross-lights"), trips=0)
world.run(45)
world.add_trip((0, 0), (5, 5))
world.run(5)
print(world.trips[["id", "outcome", "end_s"]].tolist(), world.cars["x"].round())
"""


def test_trips_come_and_go_alike_as_plain_python():
    compiled, plain = (
        subprocess.check_output(
            [sys.executable, "-c", TRIPS], text=True, env=os.environ | {"NUMBA_DISABLE_JIT": off}
        )
        for off in "01"
    )
    assert compiled == plain and "arrived" in plain and "under_way" in plain


def test_a_world_goes_on_soundly_after_ctrl_c(monkeypatch):
    def interrupted(*arguments):
        run_steps(*arguments)
        raise KeyboardInterrupt

    (world, _), (twin, _), run_steps = small_town(), small_town(), running.run_steps
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(running, "run_steps", interrupted)
        world.step(2000)
    assert 0 < world.steps < 2000
    for each in (world, twin):
        each.step(2000 - each.steps)
    assert world.state_hash() == twin.state_hash()
