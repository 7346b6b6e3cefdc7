"""An imported town has its real rules as lines, and says which it lacks."""

import math
import re
from functools import reduce
from itertools import pairwise, product
from operator import or_

import pytest

from roadsim.city.grid import EAST, WEST
from roadsim.city.lanes.turns import spelled_out
from roadsim.city.settings import BarrierKind, CrossingKind, JunctionControl, LaneUse
from roadsim.mapfile.osm.rules import ruling
from roadsim.mapfile.osm.rules.arrows import merged, with_turns
from roadsim.mapfile.reader import parse_map
from tests.mapfile.osm.sketch import Sketch, rectangle

START, MIDDLE, END = 240 + 240j, 360 + 240j, 480 + 240j


def blocks(**tags):
    """Three by two, with these tags on the street from START to END, which is way 1."""
    sketch = Sketch()
    sketch.street(START, START + 12, START + 45, MIDDLE, END - 45, END - 12, END, **tags)
    rows = ([complex(x, y) for x in (0, 240, 480, 720)] for y in (0, 240, 480))
    columns = ([complex(x, y) for y in (0, 240, 480)] for x in (0, 240, 480, 720))
    for ends in (ends for line in (*rows, *columns) for ends in pairwise(line)):
        if ends != (START, END):
            sketch.street(ends[0], sum(ends) / 2, ends[1])
    return sketch


def way_between(sketch, start, end):
    ends = {sketch.node(start), sketch.node(end)}
    return next(nth for nth, (nodes, _) in enumerate(sketch.ways, 1) if ends <= {*nodes})


def values(town, key):
    return re.findall(rf"(?m)^{key} [^:]*: (.*)", town.city.text)


def lost(town):
    return [loss.kind for loss in town.summary.lost]


@pytest.mark.parametrize(("at", "oneway", "count"), [(START + 12, "yes", 1), (START, "no", 3)])
def test_a_barrier_stops_cars_and_leaves_both_sides_in_use(tmp_path, at, oneway, count):
    sketch = blocks(oneway=oneway)
    sketch.node(at, barrier="bus_trap")
    town = sketch.town(tmp_path)
    barriers = town.city.settings.barriers
    assert [each.kind for each in barriers] == [BarrierKind.BUS_GATE] * count
    assert all(math.dist(each.tile, town.tile(at)) <= 1 for each in barriers)
    assert not town.city.is_barred.any()


def test_a_gate_on_the_only_way_in_is_reported_and_lets_in_no_through_traffic(tmp_path):
    sketch = Sketch().grid()
    sketch.street(240, 300, 400, 500)
    sketch.clip(500)
    sketch.node(300, barrier="gate", access="private")
    town = sketch.town(tmp_path)
    (loss,) = town.summary.lost
    assert (loss.kind, loss.tile) == ("barrier", town.road_near(300))
    assert not town.city.settings.barriers + town.city.settings.gateways


def test_bollards_close_a_gap_in_a_median(tmp_path):
    sketch = Sketch()
    sketch.street(-100, 0, 100, 100 + 12j, 12j, -100 + 12j, -100, oneway="yes")
    sketch.street(0, 6j, 12j)
    sketch.node(6j, barrier="bollard")
    town = sketch.town(tmp_path)
    assert (town.count("╬╦╩╠╣"), lost(town)) == (0, [])


def test_each_direction_has_its_limit_and_only_open_country_is_fast(tmp_path):
    sketch = blocks(maxspeed__forward="70", maxspeed__backward="20")
    sketch.street(720, 1000, highway="secondary")
    sketch.street(1000 - 60j, 1000, 1000 + 60j, highway="secondary")
    sketch.street(1000, 1400, highway="secondary")
    town = sketch.town(tmp_path)

    def kmh(point, way):
        return round(3.6 * town.city.limits_mps[town.city.streets.runs_at(*town.tile(point), way)])

    assert (kmh(MIDDLE, EAST), kmh(MIDDLE, WEST)) == (70, 20)
    assert (kmh(120, EAST), kmh(800, EAST), kmh(1300, EAST)) == (50, 50, 80)


def crossroads(tmp_path, *nodes):
    sketch = Sketch()
    sketch.street(-150, -50, -45, -9, 0, 9, 150)
    sketch.street(-150j, 0, 150j, highway="tertiary" if nodes[0][0] == 0 else "residential")
    for point, tags in nodes:
        sketch.node(point, **tags)
    return sketch.town(tmp_path)


@pytest.mark.parametrize(
    ("at", "tags", "control"),
    [
        (9, {"highway": "stop", "direction": "forward"}, "NONE"),
        (9, {"highway": "stop", "stop:direction": "backward"}, "MAIN_NORTH_SOUTH"),
        (9, {"highway": "give_way", "direction": "E"}, "MAIN_NORTH_SOUTH"),
        (9, {"highway": "give_way", "direction": "270"}, "NONE"),
        (0, {"highway": "stop", "stop": "minor"}, "MAIN_NORTH_SOUTH"),
        (-45, {"highway": "traffic_signals", "traffic_signals:direction": "forward"}, "LIGHTS"),
        (-9, {"highway": "traffic_signals", "traffic_signals": "blinker"}, "NONE"),
    ],
)
def test_a_sign_holds_the_traffic_that_it_faces(tmp_path, at, tags, control):
    town = crossroads(tmp_path, (at, tags))
    assert town.city.controls.kinds.tolist() == [JunctionControl[control]]


def test_signals_that_guard_a_crossing_are_not_the_next_junctions(tmp_path):
    zebra = {"highway": "crossing", "crossing": "marked"}
    town = crossroads(tmp_path, (-50, {"highway": "traffic_signals"}), (-45, zebra), (9, zebra))
    (crossing,) = town.city.settings.crossings
    assert (crossing.tile, crossing.kind) == (town.tile(-45), CrossingKind.LIGHTS)
    assert not town.city.settings.junctions
    assert (town.summary.kept["crossing"], lost(town)) == (2, [])


@pytest.mark.parametrize(
    ("tags", "lanes", "losses"),
    [
        (
            {"oneway": "yes", "turn:lanes": "left|through|through|right"},
            ["left | straight | straight right"],
            ["lane"],
        ),
        ({"lanes": 4, "turn:lanes:backward": "left|"}, ["2", "left | straight right"], []),
        ({"oneway": "-1", "lanes": 2, "busway": "lane"}, ["any | bus"], []),
    ],
)
def test_lanes_become_what_a_row_of_tiles_holds(tmp_path, tags, lanes, losses):
    town = blocks(**tags).town(tmp_path)
    assert (sorted(values(town, "lanes")), lost(town)) == (lanes, losses)


def test_turn_lanes_keep_a_ban(tmp_path):
    sketch = blocks(oneway="yes", turn__lanes="left|through|right")
    members = [("way", 1, "from"), ("node", sketch.node(END), "via")]
    members += [("way", way_between(sketch, END, END + 240j), "to")]
    sketch.relation(members, type="restriction", restriction="no_left_turn")
    assert values(sketch.town(tmp_path), "lanes") == ["straight | straight | right"]


def test_lanes_fit_though_their_gateway_be_deleted(tmp_path):
    sketch = Sketch().grid()
    sketch.street(240 + 120j, 500 + 120j, 600 + 120j, highway="primary", lanes=4)
    sketch.clip(600 + 120j)
    town = sketch.town(tmp_path)
    assert (values(town, "lanes"), lost(town)) == (["2"], ["lane"])
    assert not parse_map(re.sub("gateway .*\n", "", town.city.text)).warnings


def test_any_arrows_come_to_just_the_allowed_turns_and_never_cross():
    sets = [0b0001, 0b0010, 0b1000, 0b0011, 0b1001, 0b1010, 0b1011]
    for marks, allowed, count in product(product([0, *sets], repeat=3), sets, (2, 3)):
        lanes = merged(with_turns(list(marks), allowed), count, 1)
        assert (len(lanes), reduce(or_, lanes), all(lanes)) == (count, allowed, True)
        spelled_out(tuple(map(LaneUse, lanes)))


def route(sketch, stops, role="platform", **tags):
    """Along the middle row. With no role, it lists no stops."""
    nodes = [("node", sketch.node(point, highway="bus_stop"), role) for point in stops]
    ends = list(pairwise([240j, START, END, END + 240]))
    ways = [("way", way_between(sketch, *each), "") for each in ends]
    sketch.relation(nodes * bool(role) + ways, type="route", route="bus", **tags)


@pytest.mark.parametrize("role", ["platform", ""])
def test_a_bus_goes_there_and_back_by_its_real_stops(tmp_path, role):
    sketch, there, back = blocks(), [120 + 232j, 360 + 232j, 600 + 232j], [540 + 248j, 60 + 248j]
    for stops in (there, back):
        route(sketch, stops, role, ref="M15-SBS", interval="00:10")
    sketch.node(360 + 8j, highway="bus_stop")
    town = sketch.town(tmp_path)
    (line,) = town.city.settings.buses
    assert (line.name, line.every_s) == ("15", 600)
    assert line.stops == tuple(town.tile(complex(stop.real, 240)) for stop in there + back)
    assert lost(town) == ["bus stop"]


def test_many_routes_do_not_choke_a_street(tmp_path):
    sketch = blocks()
    for number in range(20):
        route(sketch, [120 + 232j, 600 + 232j], ref=f"Линия 7.{number}")
    town = sketch.town(tmp_path)
    lines = town.city.settings.buses
    assert 12 <= sum(3600 / line.every_s for line in lines) <= 30
    assert len({line.from_s for line in lines}) == len(lines) == 20 - lost(town).count("bus line")


def test_a_hamlet_is_quiet(tmp_path):
    sketch = blocks()
    for x, y in product((100, 340, 580), (20, 200, 260, 440)):
        sketch.way(*rectangle(complex(x, y), 12), building="house")
    settings = sketch.town(tmp_path).city.settings
    assert 0 < settings.walks[0].per_hour < settings.flows[0].per_hour < 40


def test_a_town_with_more_rules_than_lines_says_so(tmp_path, monkeypatch):
    monkeypatch.setattr(ruling, "MAX_LINES", 600)
    sketch = Sketch().grid(4, 120)
    for _, tags in sketch.ways:
        tags["lanes"] = 4
    town = sketch.town(tmp_path)
    assert town.city.text.count("\n") < 120
    assert {"street name or limit", "lane"} <= set(lost(town))


def test_through_traffic_leaves_the_town_room(tmp_path):
    sketch = Sketch()
    for way in (1, 1j):
        sketch.street(*(way * meters for meters in (-400, -300, 0, 300, 400)), highway="trunk")
        sketch.clip(-400 * way, 400 * way)
    settings = sketch.town(tmp_path).city.settings
    assert 200 < sum(each.per_hour for each in settings.gateways) < 600
    assert settings.flows[0].per_hour > 50
