"""`roadsim export`. SUMO may not be installed, so its files are read as it would read them."""

import json
import math
from collections import defaultdict
from xml.etree import ElementTree

import pytest

import roadsim as api
from tests.cli.runner import roadsim
from tests.sim.towns import cross, drawn, engineered, ladder, loop, real_town_text

NAME = "<b>Mühle & Co"
THROUGH = "trips 0,8 to 16,8: 900 an hour"


class Scenario:
    def __init__(self, folder, done):
        assert done.code == 0, done.err
        self.folder, self.figures = folder, done.json
        self.nodes, self.edges = (
            {each.get("id"): each for each in self.all(kind, tag)}
            for kind, tag in (("nod.xml", "node"), ("edg.xml", "edge"))
        )
        self.links = [link.attrib for link in self.all("con.xml", "connection") if link.get("to")]

    def all(self, kind, tag):
        return list(ElementTree.parse(self.folder / f"town.{kind}").iter(tag))

    def option(self, kind, name):
        return next((each.get("value") for each in self.all(kind, name)), None)

    def turns(self, edge):
        """Each lane of an edge, with the headings that it leads to."""
        own = (link for link in self.links if link["from"] == edge)
        return {(int(link["fromLane"]), link["to"].split("_")[2]) for link in own}

    def lights(self, edge, onward):
        """Each phase's seconds, and its letter for one turn."""
        links = {(e.get("from"), e.get("to")): e for e in self.all("tll.xml", "connection")}
        index, phases = int(links[edge, onward].get("linkIndex")), self.all("tll.xml", "phase")
        return [(float(phase.get("duration")), phase.get("state")[index]) for phase in phases]

    def reached_from(self, edge):
        """By a car, after one turn or more."""
        beyond, found, edges = defaultdict(set), set(), [edge]
        for link in self.links:
            lanes = ((link["from"], link["fromLane"]), (link["to"], link["toLane"]))
            if all(self.edges[name].find(f"lane[@index='{n}']") is None for name, n in lanes):
                beyond[link["from"]].add(link["to"])
        for each in edges:
            edges += beyond[each] - found
            found |= beyond[each]
        return found


@pytest.fixture
def town(tmp_path):
    def write(*lines, grid=None):
        (tmp_path / "town.map").write_text(drawn(*lines, "", grid or cross(8)), encoding="utf-8")
        return tmp_path / "town.map"

    return write


@pytest.fixture
def sumo(town, tmp_path):
    def export(*lines, grid=None, flags=()):
        out = "--to", "sumo", "-o", tmp_path / "sumo", "--json", "--seconds", 60, "--force"
        return Scenario(tmp_path / "sumo", roadsim("export", town(*lines, grid=grid), *out, *flags))

    return export


@pytest.fixture
def geojson(town, tmp_path):
    def export(*lines):
        done = roadsim("export", town(*lines), "-o", tmp_path / "a.geojson", "--seconds", 120)
        return done, json.loads((tmp_path / "a.geojson").read_text(encoding="utf-8"))

    return export


def feature(collection, x, heading):
    places = {(f["properties"]["x"], f["properties"]["heading"]): f for f in collection["features"]}
    return places[x, heading]


def test_geojson_has_each_direction_in_degrees_with_its_traffic(geojson):
    origin = "origin: 60,25 at 8,8 turned 90"  # so the map's east is north
    done, found = geojson(origin, THROUGH, f'street 3,8: "{NAME}"', "credit: © Us", "slow: 0%")
    there, back = feature(found, 4, "east"), feature(found, 4, "west")
    assert (done.err, len(found["features"]), found["attribution"]) == ("", 8, "© Us")
    assert there["geometry"]["coordinates"] == [[25, round(60 - 96 / 111_195, 7)], [25, 60]]
    assert there["properties"]["name"] == NAME
    assert 600 < there["properties"]["flow"] < 1200 and 8 < there["properties"]["speed"] < 15
    assert (back["properties"]["flow"], back["properties"]["speed"]) == (0, None)


def test_a_map_with_no_origin_is_put_at_zero_and_told_how_to_get_one(geojson):
    done, found = geojson()
    assert done.code == 0 and "origin: " in done.err
    assert math.hypot(*feature(found, 4, "east")["geometry"]["coordinates"][0]) < 0.001


def test_no_line_goes_round_the_world_at_the_180th_meridian(geojson):
    _, found = geojson("origin: 0,180 at 4,8")
    (start, _), (end, _) = feature(found, 4, "east")["geometry"]["coordinates"]
    assert 0 < end - start < 0.001


def test_sumo_gets_the_trips_that_a_run_would_have(sumo, tmp_path):
    scenario = sumo(THROUGH, "head start: 20 s", flags=("--seed", 5))
    world = api.World(api.load_map(tmp_path / "town.map"), seed=5)
    world.run(60)
    due_s, trips = world.trips["due_s"], scenario.all("rou.xml", "trip")
    assert [float(t.get("depart")) for t in trips] == pytest.approx(due_s[due_s > 0], abs=0.01)
    assert {(t.get("from"), t.get("to")) for t in trips} == {("0_8_east", "8_8_east")}
    assert {t.get("type") for t in trips} <= {t.get("id") for t in scenario.all("add.xml", "vType")}


@pytest.mark.parametrize(
    "text",
    [loop(9), "+--+\n|11+--\n+--+", *(engineered(real_town_text(n), n, 8, 6) for n in (4, 12, 21))],
)
def test_every_trip_that_we_can_drive_has_a_route_in_sumo(sumo, tmp_path, text):
    lines, _, grid = text.rpartition("\n\n")
    scenario = sumo(lines, grid=grid, flags=("--trips", 1200))
    world = api.World(api.load_map(tmp_path / "town.map"), trips=1200, police=0, reckless=0)
    world.run(200)
    ours, trips = world.trips[world.trips["due_s"] < 60], scenario.all("rou.xml", "trip")
    assert trips and len(trips) == (ours["outcome"] != "no_route").sum()
    assert all(edge.get("from") != edge.get("to") for edge in scenario.edges.values())
    for trip in trips:
        start_m, end_m = float(trip.get("departPos")), float(trip.get("arrivalPos"))
        is_ahead = trip.get("from") == trip.get("to") and end_m > start_m
        assert is_ahead or trip.get("to") in scenario.reached_from(trip.get("from"))
        assert end_m <= float(scenario.edges[trip.get("to")].get("length"))


@pytest.mark.parametrize("side", ["right", "left"])
def test_lanes_keep_their_turns_and_a_banned_turn_has_no_connection(sumo, side):
    lanes = "lanes 3,8 east: left | straight", "street 3,8 east: 30 km/h", "gateway 0,8: 0"
    scenario = sumo(f"drive: {side}", *lanes, f'street 3,8: "{NAME}"', "credit: a -- b ---")
    inner = int(side == "right")  # SUMO counts from the curb
    assert scenario.turns("0_8_east") == {(inner, "north"), (1 - inner, "east")}
    assert [scenario.edges[edge].get("speed") for edge in ("0_8_east", "8_8_west")] == [
        "8.33",
        "13.89",
    ]
    assert scenario.edges["0_8_east"].get("name") == NAME
    assert scenario.option("netccfg", "lefthand") == str(side == "left").lower()


def test_a_middle_lane_opens_for_the_half_before_each_junction(sumo):
    lanes = "lanes 5,3 east: left | straight right", "lanes 5,3 west: left | right"
    scenario = sumo(*lanes, grid=ladder(12))
    first = scenario.edges["0_3_east"]
    second = scenario.edges[f"{first.get('to')}_east"]
    assert (first.get("numLanes"), second.get("numLanes"), second.get("to")) == ("1", "2", "13_3")
    assert float(first.get("length")) + float(second.get("length")) == pytest.approx(144, abs=1)
    assert scenario.turns("0_3_east") == {(0, "east")}


def test_bus_lanes_barriers_and_closures_keep_cars_out(sumo):
    lines = "lanes 5,0 east: any | bus", "barrier 5,3: bus gate", "barrier 5,6: bollards"
    scenario = sumo(*lines, "street 14,6: closed", grid=ladder())
    rules = {name: e.find("lane").attrib for name, e in scenario.edges.items() if len(e)}
    assert rules["2_0_east"] == rules["4_3_east"] == {"index": "0", "allow": "bus"}
    assert rules["4_6_east"] == rules["9_6_east"] == {"index": "0", "disallow": "all"}
    assert {(0, "east"), (1, "east"), (1, "south")} <= scenario.turns("2_0_east")
    assert scenario.turns("0_3_east") == {(0, "east"), (0, "west")}


def test_fixed_lights_keep_their_stages_greens_and_offset(sumo):
    scenario = sumo(
        "junction 8,8: lights east-west left 10, east-west 25, north-south 20, walk 8 offset 5"
    )
    (program,) = scenario.all("tll.xml", "tlLogic")
    assert (program.get("type"), program.get("offset")) == ("static", "5")
    seconds = 10, 3, 25, 3, 20, 3, 8, 3
    for onward, letters in (("8_8_north", "Gygyrrrr"), ("8_8_east", "rrGyrrrr")):
        assert scenario.lights("0_8_east", onward) == list(zip(seconds, letters, strict=True))


def test_avenues_cross_at_one_node_whose_lights_respond_to_queues(sumo):
    rows = ["gggv^"] * 3
    scenario = sumo(grid=drawn(*rows, "<<<++<<<", ">>>++>>>", *rows))
    assert [name for name, n in scenario.nodes.items() if n.get("type") == "traffic_light"] == [
        "3_3"
    ]
    assert scenario.all("tll.xml", "tlLogic")[0].get("type") == "actuated"
    assert scenario.turns("0_4_east") >= {(0, "south"), (0, "east"), (1, "east"), (1, "north")}
    assert "".join(letter for _, letter in scenario.lights("0_4_east", "4_3_north")) == "gyrr"


def test_signs_rings_and_flyovers_say_who_goes_first(sumo):
    assert sumo("junction 8,8: stop").nodes["8_8"].get("type") == "allway_stop"
    assert sumo("lights: off").nodes["8_8"].get("type") == "right_before_left"
    edges = sumo("junction 8,8: main north-south").edges
    assert edges["8_0_south"].get("priority") > edges["0_8_east"].get("priority")
    (ring,) = sumo(grid=cross(8).replace("+", "o")).all("edg.xml", "roundabout")
    assert len(ring.get("edges").split()) == 4
    assert "8_8" not in sumo(grid=cross(8).replace("+", "x")).nodes


def test_buses_call_at_their_stops_and_what_is_left_out_is_named(sumo):
    lines = "bus 7: 0,8 4,8 12,8 16,8 every 20 s from 10 s", "walks 2,7 to 9,2: 60 an hour"
    scenario = sumo(*lines, "police: 0")
    (flow,), stops = scenario.all("bus.xml", "flow"), scenario.all("add.xml", "busStop")
    wanted = {"from": "0_8_east", "to": "8_8_east", "begin": "10", "end": "60", "period": "20"}
    assert flow.attrib.items() >= wanted.items()
    assert [stop.get("busStop") for stop in flow] == [stop.get("id") for stop in stops]
    assert [stop.get("lane") for stop in stops] == ["0_8_east_0", "8_8_east_0"]
    assert scenario.figures["left_out"] == ["people"]
    assert sumo("trips 0,8 to 16,8: 6000 an hour", "police: 0").figures["left_out"] == [
        "deliveries"
    ]


def test_a_scenario_lies_where_its_map_does(sumo):
    scenario = sumo("origin: 60,25 at 8,8")
    assert [float(scenario.nodes["8_8"].get(axis)) for axis in "xy"] == [25, 60]
    assert scenario.option("netccfg", "proj.utm") == "true"


def test_no_file_in_the_folder_is_harmed(town, tmp_path):
    folder = tmp_path / "sumo"
    export = "export", town(THROUGH), "--to", "sumo", "-o", folder
    folder.mkdir()
    for name in ("notes.txt", "town.sumocfg"):
        (folder / name).write_text("mine")
    done = roadsim(*export)
    assert done.code == 2 and "--force" in done.err and len(list(folder.iterdir())) == 2
    assert roadsim(*export, "--force").code == roadsim(*export).code == 0
    assert (folder / "notes.txt").read_text() == "mine"


def test_a_full_disk_leaves_no_folder(town, tmp_path, monkeypatch):
    def fail(_):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr("os.fsync", fail)
    done = roadsim("export", town(THROUGH), "--to", "sumo", "-o", tmp_path / "sumo")
    assert done.code == 2 and "No space" in done.err and not (tmp_path / "sumo").exists()


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["-o", "out"], "--to sumo"),
        (["-o", "town.map", "--to", "sumo"], "a file has that name"),
        (["-o", "a.geojson", "--seconds", 0], "--seconds"),
        (["-o", "out", "--to", "sumo", "--trips", 2_000_000, "--seconds", 9000], "the limit is"),
    ],
)
def test_mistakes_are_refused_with_the_remedy(town, tmp_path, monkeypatch, arguments, words):
    monkeypatch.chdir(tmp_path)
    done = roadsim("export", town(grid=ladder()), *arguments)
    assert done.code == 2 and words in done.err and len(list(tmp_path.iterdir())) == 1


def test_sumo_gets_reckless_drivers_only_where_a_comparison_has_them(sumo):
    def has_reckless(*lines, flags=()):
        scenario = sumo("trips 0,8 to 16,8: 9000 an hour", *lines, flags=flags)
        return any(trip.get("type") == "reckless" for trip in scenario.all("rou.xml", "trip"))

    assert has_reckless("reckless: 20%") and has_reckless(flags=("--reckless", "0.2"))
    assert not has_reckless()
