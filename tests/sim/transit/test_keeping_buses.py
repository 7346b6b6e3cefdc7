"""Buses through copies, older saves and edits."""

import numpy as np
import pytest

from roadsim.base.errors import RoadsimError
from roadsim.sim.world import Simulation
from tests.sim.people.passers_by import typed
from tests.sim.towns import drawn
from tests.sim.transit.routes import BLOCKS, Service, town

LINE = "bus 1: 4,1 11,1 14,3 4,5 every 5 min to 1 min"
STOPS = [(4, 1), (11, 1), (14, 3), (4, 5)]


def after_first_call():
    service = Service(BLOCKS, LINE)
    assert service.run(30, until=lambda: service.calls.get(1) and not service.buses["is_open"][0])
    return service


def test_a_copy_has_the_same_future_at_any_moment():
    lines = "bus 1: 4,1 14,3 4,5 every 20 s", "bus 2: 11,5 8,3 1,3 every 25 s"
    world = Service(BLOCKS, *lines, cars=8).world
    for _ in range(12):
        copy = world.copy()
        world.step(191), copy.step(191)
        assert copy.state_hash() == world.state_hash()


def test_a_bus_finishes_its_run_from_saves_of_another_version():
    service = Service(BLOCKS, LINE)
    for _ in range(30):
        service.run(3.4)
        saved = {k: v for k, v in service.world.snapshot().items() if not k.startswith("work.")}
        service.world = Simulation.restore(service.world.city, saved)
    assert service.finish(30)
    assert service.calls == {1: STOPS}


@pytest.mark.parametrize(("name", "value"), [("car.riders", 255), ("line.due_s", np.nan)])
def test_a_damaged_save_is_refused(name, value):
    world = after_first_call().world
    saved = world.snapshot()
    saved[name][:] = value
    with pytest.raises(RoadsimError, match=name):
        Simulation.restore(world.city, saved)


@pytest.mark.parametrize(
    ("settings", "calls"),
    [
        (["street 14,3: closed", LINE], [(4, 1), (4, 5)]),
        (["street 11,5: closed", LINE.replace("11,1 14,3", "8,3")], [(4, 1), (8, 3), (4, 5)]),
        ([LINE.replace("4,1 ", "1,3 4,1 ")], STOPS),
        (["bus 0: 4,5 1,3 every 5 min to 1 min", LINE], STOPS),
        ([], [(4, 1)]),
    ],
)
def test_a_bus_follows_an_edit_of_its_line_or_its_streets(settings, calls):
    service = after_first_call()
    service.edit(town(BLOCKS, *settings))
    assert service.finish(120)
    assert service.calls == {1: calls}


def test_a_bus_goes_round_a_street_that_closes():
    line = "bus 1: 4,1 11,5 every 5 min to 1 min"
    service, xs = Service(BLOCKS, line), []
    service.run(10)
    service.edit(town(BLOCKS, "street 8,3: closed", line))
    assert service.run(
        90, until=lambda: not len(service.buses), each=lambda: xs.extend(service.buses["x"])
    )
    assert max(xs) > 14 * 12 and service.calls == {1: [(4, 1), (11, 5)]}


def test_a_bus_keeps_its_stop_when_the_map_grows_at_its_left():
    service = after_first_call()
    wider = drawn(*("111" + row for row in BLOCKS.split("\n")))
    service.edit(town(wider, "bus 1: 7,1 14,1 17,3 7,5 every 5 min to 1 min"), (3, 0))
    assert service.finish(120)
    assert service.calls[1][1:] == [(x + 3, y) for x, y in STOPS[1:]]


def test_a_new_line_begins_at_its_next_departure():
    service = Service(BLOCKS)
    service.run(10)
    service.edit(town(BLOCKS, "bus 1: 4,1 11,1 every 30 s"))
    service.run(25)
    assert service.seen_s == {1: pytest.approx(30, abs=0.3)}


def test_buses_drive_alike_on_any_number_of_threads():
    lines = "bus 1: 4,1 14,3 4,5 every 20 s", "bus 2: 11,5 8,3 1,3 every 25 s"
    one, several = (Service(BLOCKS, *lines, cars=14).world for _ in range(2))
    several.pool.threads, several.pool.rows_per_thread = 2, 3
    one.step(1500), several.step(1500)
    assert one.state_hash() == several.state_hash()


@pytest.mark.parametrize("drive", ["right", "left"])
@pytest.mark.parametrize("seconds", [14, 26, 38])
@pytest.mark.parametrize(
    "cut", [{(7, 1): ">", (8, 1): ">"}, {(9, 1): "<", (8, 2): "v"}, {(12, 1): "<"}]
)
def test_no_bus_is_left_on_the_streets_by_an_edit_that_traps_it(drive, seconds, cut):
    lines = f"drive: {drive}", "bus 1: 4,1 6,1 11,1 14,3 every 20 s to 21 s"
    service = Service(BLOCKS, *lines)
    service.run(seconds)
    service.edit(town(typed(BLOCKS, cut | {(13, 1): "."}), *lines))
    assert service.finish(300)
