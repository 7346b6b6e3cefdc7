"""Real streets keep their shape and their rules."""

import cmath
import math
from random import Random

import numpy as np
import pytest

from roadsim.city.grid import ACROSS, UPRIGHT, Form
from roadsim.city.settings import JunctionControl
from roadsim.mapfile.osm.data.roads import road_of
from tests.mapfile.osm.sketch import Sketch, box


@pytest.mark.parametrize("degrees", [0, 17, -38])
def test_a_grid_at_any_angle_becomes_straight_streets_to_scale(tmp_path, degrees):
    turn = cmath.rect(1, math.radians(degrees))
    town = Sketch().grid(turn=turn).town(tmp_path)
    assert (town.count("╬"), town.count("╦╩╠╣"), town.count("╔╗╚╝"), town.count("/\\")) == (
        1,
        4,
        4,
        0,
    )
    assert town.drive_m(120j * turn, (240 + 120j) * turn) == 240
    assert town.city.name_at(town.road_near((60 + 120j) * turn)) == "Street 1"


@pytest.mark.parametrize("degrees", [8, 19, 27, 34, 45, 58, 77])
def test_a_street_at_any_bearing_is_eased_onto_its_real_line(tmp_path, degrees):
    sketch, way = Sketch().grid(block_m=400), cmath.rect(1, math.radians(degrees))
    sketch.street(*(800 + 800j + way * meters for meters in (0, 200, 400, 600)), oneway="no")
    for meters in (200, 400):
        sketch.street(800 + 800j + way * meters, 800 + 800j + way * (meters + 80j))
    town, line = sketch.town(tmp_path), 800 + 800j + way * np.linspace(60, 560, 100)
    assert town.nearest(line)[1].max() < 4
    assert town.tightest_m(line) > 200


def test_a_curve_is_eased_onto_its_real_line(tmp_path):
    sketch, arc = (
        Sketch().grid(block_m=400),
        800 + 1050j - 250j * np.exp(1j * np.linspace(0, 2, 80)),
    )
    sketch.street(*arc)
    town = sketch.town(tmp_path)
    assert town.nearest(arc[5:-5])[1].max() < 7
    assert town.tightest_m(arc[5:-5]) > 100


@pytest.mark.parametrize("degrees", [0, 9, 27, 52])
def test_a_motorway_keeps_its_speed_past_ramps_and_a_bridge(tmp_path, degrees):
    sketch, way = Sketch().grid(block_m=600), cmath.rect(1, math.radians(degrees))
    middle = 1200 + 1200j + 600 * way
    for side in (way, -way):
        half = [middle + side * (meters - 7j) for meters in (-450, -250, 250, 450)]
        sketch.street(*half, highway="motorway")
        ramps = half[1], middle + side * (-150 - 20j), middle - 60j * side
        sketch.street(
            *ramps, middle + side * (150 - 20j), half[2], highway="motorway_link", oneway="yes"
        )
    across = [middle + way * 1j * meters for meters in (-150, -60, 60, 150)]
    sketch.street(*across, highway="secondary", bridge="yes")
    sketch.street(1200 + 1200j, 1200 + 1200j - 150j * way, across[0])
    town = sketch.town(tmp_path)
    for side in (way, -way):
        assert town.tightest_m(middle + side * (np.linspace(-380, 380, 150) - 12j)) > 250
    main = JunctionControl.MAIN_NORTH_SOUTH if degrees < 45 else JunctionControl.MAIN_EAST_WEST
    for ramp_end in map(town.tile, across[1:3]):
        junction = min(town.city.settings.junctions, key=lambda j: math.dist(j.tile, ramp_end))
        assert junction.control == main


def test_a_short_slanting_street_is_still_one_way(tmp_path):
    sketch = Sketch().grid(block_m=240)
    sketch.street(-60, 0)
    sketch.street(-60, -60 - 60j, -30 - 90j, 60 - 90j, 0)
    sketch.street(-60 - 60j, 0, oneway="yes")
    assert sketch.town(tmp_path).count("<>^v") == 1


@pytest.mark.parametrize("way", [1, -1])
def test_a_gap_in_a_median_stays_two_way_in_line_with_a_one_way_street(tmp_path, way):
    sketch = Sketch()
    sketch.street(-100, 0, 100, 100 + 12j, 12j, -100 + 12j, -100, highway="primary", oneway="yes")
    sketch.street(-100j, 0, 12j)
    sketch.street(*[12j, 100j, 100 + 100j, 100 + 12j][::way], oneway="yes")
    town = sketch.town(tmp_path)
    assert town.drive_m(-40j, -40 + 14j) < 130
    assert town.drive_m(40 + 14j, -40j) < 130


def test_a_hairpin_is_not_cut_short(tmp_path):
    sketch, hairpin = Sketch().grid(), [0, -200j, 25 - 200j, 25 - 30j, 60 - 30j]
    sketch.street(*hairpin)
    town = sketch.town(tmp_path)
    assert town.follows(*hairpin)
    assert town.drive_m(0, 60 - 30j) > 380


@pytest.mark.parametrize(
    ("tags", "east_m", "west_m"),
    [({"oneway": "yes"}, 48, 312), ({"oneway": "-1"}, 312, 48), ({"oneway": "no"}, 48, 48)],
)
def test_one_way_rules_hold(tmp_path, tags, east_m, west_m):
    sketch = Sketch()
    sketch.street(0, 120, **tags)
    sketch.street(-60, 0, 60j, 120 + 60j, 120, 180)
    town = sketch.town(tmp_path)
    assert town.drive_m(36, 84) == pytest.approx(east_m, abs=12)
    assert town.drive_m(84, 36) == pytest.approx(west_m, abs=24)


def dual_carriageway(side, turn=1):
    """With two cross streets, and clipped at both ends."""
    sketch = Sketch().grid()
    ahead, back = (
        [500j + turn * complex(x, y) for x in (0, 100, 200, 300)] for y in (-4 * side, 4 * side)
    )
    for line in (ahead, back[::-1]):
        sketch.street(*line, highway="primary", oneway="yes", name="Broadway")
    for at in (1, 2):
        south, north = sorted((ahead[at], back[at]), key=lambda point: point.imag)
        sketch.street(120 * at + 240j, south, north, north + 70j * turn)
    return sketch


@pytest.mark.parametrize(("side", "drive"), [(1, "right"), (-1, "left")])
def test_a_dual_carriageway_is_an_avenue_that_shows_the_side(tmp_path, side, drive):
    town = dual_carriageway(side).town(tmp_path)
    assert (town.summary.drive, town.city.settings.keep_left) == (drive, drive == "left")
    x, y = town.tile(150 + 500j)
    ways = [int(way) for way in town.city.ways[y - 2 : y + 3, x]]
    assert "".join(map(str, ways)).strip("0") == ("41" if drive == "right" else "14")


def test_a_slanting_dual_carriageway_keeps_its_halves_apart(tmp_path):
    town = dual_carriageway(1, cmath.rect(1, 0.6)).town(tmp_path)
    assert town.count("╬╦╩╠╣") == 5 + 2 + 4 - 1 + 2 * 2  # the last join the halves at their cuts
    assert town.count("<>^v") >= 4


def test_the_side_can_be_given(tmp_path):
    assert dual_carriageway(1).town(tmp_path, keep_left=True).city.settings.keep_left
    assert not Sketch().grid().town(tmp_path).summary.is_side_known


@pytest.mark.parametrize("clockwise", [False, True])
@pytest.mark.parametrize("legs", [3, 4, 6])
def test_a_roundabout_keeps_every_leg(tmp_path, clockwise, legs):
    sketch = Sketch()
    sketch.roundabout(0, clockwise)
    outs = [cmath.rect(1, math.tau * at / 8) for at in (0, 2, 4, 6, 1, 5)[:legs]]
    for out in outs:
        sketch.street(15 * out, 150 * out)
    town = sketch.town(tmp_path)
    assert town.count("o") == 1
    assert town.city.settings.keep_left == clockwise
    assert all(town.follows(40 * out, 150 * out) for out in outs)


@pytest.mark.parametrize("level", [{"bridge": "yes"}, {"tunnel": "yes"}, {"layer": "1"}])
@pytest.mark.parametrize("end", [60 + 180j, 110 + 180j])
def test_a_bridge_or_tunnel_is_no_crossroads(tmp_path, level, end):
    sketch = Sketch().grid()
    sketch.street(0, 60 + 60j, end, **level)
    town = sketch.town(tmp_path)
    assert (town.count("x"), town.count("╬")) == (1, 1)
    assert town.drive_m(end, 120 + 120j) > 350


@pytest.mark.parametrize("way", [1, 1j])
@pytest.mark.parametrize(
    ("upper", "lower"),
    [
        ({"bridge": "viaduct"}, {"bridge": "no"}),
        ({}, {"tunnel": "yes"}),
        ({"layer": "0"}, {"layer": "-1"}),
        ({"bridge": "yes", "layer": "2"}, {"bridge": "yes", "layer": "1"}),
        ({"bridge": "yes", "layer": "high"}, {}),
    ],
)
def test_the_real_upper_road_is_on_top(tmp_path, way, upper, lower):
    sketch = Sketch()
    for along, tags in ((way, upper), (1j / way, lower)):
        sketch.street(-15 * along, 15 * along, **tags)
        sketch.street(-15 * along, -200 * along)
        sketch.street(15 * along, 200 * along)
    sketch.street(200, 200 + 200j, 200j)
    upper_arms = sketch.town(tmp_path).city.upper_arms
    assert upper_arms[upper_arms > 0].tolist() == [ACROSS if way == 1 else UPRIGHT]


@pytest.mark.parametrize(
    ("signs", "control"),
    [
        ({0: {"highway": "traffic_signals"}}, JunctionControl.LIGHTS),
        ({15: {"highway": "traffic_signals"}}, JunctionControl.LIGHTS),
        ({0: {"highway": "stop"}}, JunctionControl.STOP),
        ({at: {"highway": "stop"} for at in (9, -9, 9j, -9j)}, JunctionControl.STOP),
        ({at: {"highway": "stop"} for at in (9j, -9j)}, JunctionControl.MAIN_EAST_WEST),
        ({at: {"highway": "give_way"} for at in (9, -9)}, JunctionControl.MAIN_NORTH_SOUTH),
        ({}, JunctionControl.NONE),
    ],
)
def test_a_junction_has_its_real_lights_or_signs(tmp_path, signs, control):
    sketch = Sketch()
    for axis in (1, 1j):
        sketch.street(*(axis * meters for meters in (-90, -9, 0, 9, 15, 90)))
    for point, tags in signs.items():
        sketch.node(point, **tags)
    assert sketch.town(tmp_path).city.controls.kinds.tolist() == [control]


def test_limits_keep_their_unit(tmp_path):
    sketch = Sketch()
    sketch.street(0, 200, 400, maxspeed="30 mph")
    sketch.street(200, 200 + 100j, maxspeed="20 mph")
    sketch.street(200, 200 - 100j, maxspeed="GB:nonsense 9999")
    settings = sketch.town(tmp_path).city.settings
    assert settings.in_mph
    assert settings.shown_speed(settings.speed_limit_mps) == pytest.approx(30)
    assert sorted(round(settings.shown_speed(s.limit_mps)) for s in settings.streets) == [20]


@pytest.mark.parametrize(
    ("name", "shown"),
    [
        *((name, name) for name in ("closed", "30", 'A, "B" ; C', "Rue d’Été: 東", "; x")),
        ("Mill\ncars: 9999\r\u2028\u202e\x9b", "Mill cars: 9999"),
        ("Long " * 20, "Long Long Long Long Long Long Long Long…"),
    ],
)
def test_names_stay_text(tmp_path, name, shown):
    sketch = Sketch()
    sketch.street(0, 200, name=name)
    settings = sketch.town(tmp_path, name=name).city.settings
    (street,) = settings.streets
    assert (street.name, street.closed, street.limit_mps, settings.cars) == (
        shown,
        False,
        None,
        None,
    )
    assert settings.name.startswith(shown.removesuffix("…"))


def test_what_the_edge_cut_is_mended_or_reported(tmp_path):
    sketch = Sketch().grid()
    sketch.street(240, 340, 440, oneway="yes")
    sketch.clip(440)
    sketch.street(-30 + 240j, -200 + 240j)
    sketch.street(700j, 100 + 700j)
    sketch.street(120, 120 - 100j, highway="service")
    sketch.street(0, -100j, access="private")
    town = sketch.town(tmp_path)
    assert town.drive_m(340, 240) > 200
    assert town.follows(-30 + 240j, -200 + 240j)
    assert town.summary.cut_off_km == 0.1
    assert {"1 service road", "1 private street"} <= set(town.summary.lines[2][:-1].split(", "))


def test_a_box_cuts_streets_at_its_edge(tmp_path):
    town = Sketch().grid(4, 300).town(tmp_path, box=box(450 + 450j, 750 + 750j))
    assert (town.count("╬"), town.count("╞╡╥╨")) == (1, 4)
    assert town.drive_m(450 + 600j, 750 + 600j) == pytest.approx(300, abs=24)


def tangle(rng, across_m):
    """Streets of every kind that meet, cross and overlap at random."""
    sketch, points = Sketch(), [complex(*rng.choices(range(across_m), k=2)) for _ in range(14)]
    points += sketch.roundabout(points[0], radius_m=rng.randrange(5, 40))
    for _ in range(rng.randrange(1, 16)):
        line = rng.choices(points, k=rng.randrange(2, 5))
        sketch.street(*line, oneway=rng.choice(["yes", "no"]), name=rng.choice("ABC"))
    sketch.node(points[1], highway="traffic_signals")
    sketch.clip(points[2])
    return sketch


# In the last two, roads that lie on top of each other cross others.
@pytest.mark.parametrize("seed", [0, 1, 2, 189, 254])
def test_any_tangle_gives_a_sound_map(tmp_path, seed):
    rng = Random(seed)
    city = tangle(rng, rng.choice([60, 160, 160, 400])).town(tmp_path).city
    assert (city.arms[city.forms == Form.FLYOVER] == 15).all()
    assert city.settings.flows


@pytest.mark.parametrize(("ref", "name"), [("7;15", "Road 7/15"), ("E 18; 7", "E 18/7"), ("", "")])
def test_a_road_with_no_name_is_called_by_its_numbers(ref, name):
    assert road_of({"highway": "trunk", "ref": ref}).name == name
