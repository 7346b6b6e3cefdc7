"""Buses keep to their timetables, and call at their stops."""

import math

import pytest

from roadsim.base.errors import RoadsimError
from roadsim.city.grid import EAST, TILE_M, WEST
from roadsim.city.settings import line_name
from roadsim.sim.clock import DECISION_S
from roadsim.sim.observing.words import describe
from roadsim.sim.orders import Chase, Nuke
from roadsim.sim.vehicles import Activity, Role
from tests.sim.stage import Stage
from tests.sim.towns import drawn
from tests.sim.transit.routes import BLOCKS, STREET, Service

ONCE = "every 5 min to 1 min"


@pytest.mark.parametrize(("drive", "side"), [("right", 1), ("left", -1)])
def test_a_bus_pulls_out_stands_four_seconds_at_each_curb_and_pulls_in(drive, side):
    service, stood = Service(STREET, f"drive: {drive}", f"bus 7: 4,1 12,1 20,1 {ONCE}"), []
    service.run(1)
    (bus,) = service.buses
    assert (bus["activity"], line_name(bus["line"]), bus["length"]) == (Activity.DEPARTING, "7", 9)

    def note():
        for bus in service.buses[service.buses["is_open"]]:
            stop = service.stops[bus["stop"]]
            stood.append((stop.x - bus["x"], stop.y - bus["y"], bus["speed"]))
            assert describe(bus) == "letting people on and off"

    assert service.run(90, until=lambda: not len(service.buses), each=note)
    assert service.calls == {1: [(4, 1), (12, 1), (20, 1)]}
    assert len(stood) * DECISION_S == pytest.approx(3 * 4, abs=0.5)
    assert all(each == pytest.approx((3.5, 3 * side, 0), abs=0.2) for each in stood)
    assert {Activity.AT_STOP, Activity.ARRIVING} <= service.activities[1]
    assert not len(service.world.take_ended_trips())


def test_a_stop_lies_on_the_curb_of_the_way_that_the_bus_takes():
    service = Service(STREET, f"bus 1: 5,1 20,1 {ONCE}", f"bus 2: 20,1 5,1 {ONCE}")
    assert service.stops["y"] - 1.5 * TILE_M == pytest.approx([5.1, 5.1, -5.1, -5.1], abs=0.01)
    assert service.stops["cos"].tolist() == [1, 1, -1, -1]


def test_the_times_between_stops_are_about_those_that_a_bus_takes():
    service = Service(BLOCKS, f"bus 1: 4,1 14,3 4,5 {ONCE}")
    service.run(30, until=lambda: service.calls.get(1))
    first_s = service.world.time_s
    assert service.run(120, until=lambda: len(service.calls[1]) == 3)
    assert service.stops[2].ride_s == pytest.approx(service.world.time_s - first_s, rel=0.25)


@pytest.mark.parametrize(
    ("settings", "times_s"),
    [
        (["bus 1: 4,1 8,1 every 30 s to 70 s"], [0, 30, 60]),
        (["bus 1: 4,1 8,1 every 30 s from 10 s to 70 s"], [10, 40]),
        (["bus 1: 4,1 8,1 every 30 s to 50 s", "head start: 40 s"], [0, 0, 30]),
    ],
)
def test_buses_leave_by_their_timetable(settings, times_s):
    service = Service(STREET, *settings)
    assert service.finish(120)
    assert list(service.seen_s.values()) == pytest.approx(times_s, abs=0.3)


def test_a_line_may_come_in_and_leave_by_gateways():
    service = Service(STREET, f"bus 1: 0,1 12,1 29,1 {ONCE}")
    xs = []
    assert service.run(
        60, each=lambda: xs.extend(service.buses["x"]), until=lambda: not len(service.buses)
    )
    assert xs[0] < 0 and xs[-1] > 29.5 * TILE_M
    assert service.calls == {1: [(12, 1)]}
    assert service.stops["is_served"].tolist() == [False, True, False]


def test_a_first_stop_with_no_room_for_a_driveway_is_reached_from_the_nearest():
    causeway = drawn("ggggg~~~~~~~~~~~gggg", "-" * 20, "ggggg~~~~~~~~~~~gggg")
    service = Service(causeway, f"bus 1: 9,1 14,1 {ONCE}")
    assert service.finish(70)
    assert service.calls == {1: [(9, 1), (14, 1)]}


def test_a_stop_in_a_junction_or_on_a_crossing_moves_beside_it():
    service = Service(BLOCKS, "crossing 4,1: zebra", f"bus 1: 4,1 8,1 14,3 {ONCE}")
    assert service.finish(100)
    assert [math.dist(*pair) for pair in zip(service.calls[1], [(4, 1), (8, 1)], strict=False)] == [
        1,
        1,
    ]


def test_a_bus_passes_a_bus_gate_and_goes_round_bollards():
    for barrier, goes_round in (("bus gate", False), ("bollards", True)):
        service, ys = Service(BLOCKS, f"barrier 5,1: {barrier}", f"bus 1: 1,3 12,1 {ONCE}"), []
        assert service.run(
            120,
            until=lambda s=service: len(s.calls.get(1, ())) == 2,
            each=lambda s=service, ys=ys: ys.extend(s.buses["y"]),
        )
        assert (max(ys) > 5 * TILE_M) == goes_round


def test_a_bus_takes_a_bus_lane_past_a_queue():
    street = drawn(
        "g" * 20 + "|" + "g" * 9, "->" + "-" * 18 + "+" + "->" + "-" * 7, "g" * 20 + "|" + "g" * 9
    )
    settings = (
        "lanes 1,1: any | bus",
        "junction 20,1: lights 5 90",
        "trips 0,1 to 29,1: 2000 an hour",
    )
    service = Service(street, *settings, "bus 1: 0,1 25,1 every 5 min from 40 s")
    assert service.run(75, until=lambda: (service.buses["x"] > 19 * TILE_M).any())
    assert (service.world.cars["speed"] == 0).sum() > 8


def dwelling(oncoming):
    """A bus with many to board, and a car that comes up behind it."""
    stage = Stage(STREET, f"bus 1: 12,1 25,1 {ONCE}")
    assert stage.run(20, until=lambda: stage.car(1).is_open)
    stage.car(1).dwell_s = 25.0
    others = [
        stage.add_at(x_m, 1, WEST, speed=9.0, top_speed=9.0)
        for x_m in range(160, 340, 28)[:oncoming]
    ]
    return stage, stage.add_at(80, 1, EAST, speed=10.0), others


def test_a_car_passes_a_bus_at_its_stop():
    stage, car, _ = dwelling(oncoming=0)
    assert stage.run(20, until=lambda: stage.car(car).x > stage.car(1).x + 15)
    assert stage.car(1).is_open


def test_a_car_waits_behind_a_bus_for_oncoming_traffic_and_lets_it_pull_out():
    stage, car, others = dwelling(oncoming=7)
    stage.run(15, each=lambda: setattr(stage.car(1), "dwell_s", 10.0))
    assert describe(stage.world.car(car)) == "waiting behind bus 1"
    assert min(stage.car(other).speed for other in others[-2:]) > 8
    assert stage.run(
        20,
        until=lambda: stage.car(others[-1]).x < stage.car(car).x,
        each=lambda: setattr(stage.car(1), "dwell_s", 2.0),
    )
    stage.run(8)
    assert stage.car(1).speed > 5 and Activity.OVERTAKING not in stage.activities[car]


def test_a_wrecked_bus_shuts_its_doors_is_cleared_and_the_next_gets_through():
    service = Service(STREET, "bus 1: 4,1 12,1 20,1 every 30 s to 40 s")
    assert service.run(40, until=lambda: len(service.calls.get(1, ())) == 2)
    service.world.apply(Nuke(1))
    service.run(0.4)
    assert (service.world.car(1).is_open, service.world.car(1).stop) == (False, -1)
    assert service.finish(200)
    assert service.calls[2] == [(4, 1), (12, 1), (20, 1)]


def test_a_bus_that_is_chased_stops_in_its_lane_and_then_carries_on():
    service = Service(BLOCKS, f"bus 1: 4,1 14,3 4,5 {ONCE}", police=1)
    service.run(5)
    (bus,) = service.buses["id"].tolist()
    with pytest.raises(RoadsimError, match="bus"):
        service.world.set_role(bus, Role.GETAWAY)
    service.world.apply(Chase(1, bus))
    assert service.run(90, until=lambda: not service.world.duty(1).suspect)
    assert service.finish(150)
    assert len(service.calls[bus]) == 3 and Activity.PARKED not in service.activities[bus]
