import itertools
import random
from contextlib import suppress
from dataclasses import replace

import numpy as np
import pytest

from roadsim.base.errors import RoadsimError
from roadsim.city.curves import Pose
from roadsim.city.grid import TILE_M, tile_at
from roadsim.compiled.records import NOBODY
from roadsim.mapfile.edit.edits import with_setting, with_typed
from roadsim.mapfile.reader import parse_city
from roadsim.network.build import build_network, network_after_edit
from roadsim.network.footways.build import build_footways
from roadsim.network.matching import match_networks
from roadsim.network.network import connectors_of
from roadsim.network.routes import descend, distance_field, shortest_route
from roadsim.network.shapes import angle_of
from roadsim.sim.orders import Goto
from roadsim.sim.world import Simulation
from tests.city.slants import slanted_town
from tests.mapfile.drawings import ENGINEERED
from tests.sim.stage import Watch
from tests.sim.towns import drawn, ladder, random_city, real_town


def driving_on(city, keep_left):
    return replace(city, settings=replace(city.settings, keep_left=keep_left))


def chain(network, first, origin=0j):
    """The start and end of each piece, as a point and a direction."""
    for row in range(first, len(network.pieces) if first != NOBODY else first):
        piece = network.pieces[row]
        start = Pose(origin + complex(piece.x, piece.y), complex(piece.cos, piece.sin))
        yield start, start.after(piece.curvature, piece.length_m)
        if piece.is_last:
            return


def ways_on(network, lane):
    """For each connector: the pieces of the lane, the connector and the lane beyond."""
    junction = network.junctions[lane.junction] if lane.junction != NOBODY else None
    origin = complex(junction.x, junction.y) if junction else 0j
    for connector in (network.connectors[row] for row in connectors_of(lane)):
        if connector.is_stub:
            continue
        onward = network.lanes[lane.first_exit + connector.exit]
        yield [
            *chain(network, lane.first_piece),
            *chain(network, connector.first_piece, origin),
            *chain(network, onward.first_piece),
        ]


@pytest.mark.parametrize("keep_left", [False, True])
@pytest.mark.parametrize("make", [random_city, real_town, slanted_town])
@pytest.mark.parametrize("seed", range(3))
def test_every_way_runs_on_without_a_gap_or_a_kink_and_stays_on_the_road(seed, make, keep_left):
    city = driving_on(make(seed), keep_left)
    network = build_network(city)
    for row in range(len(network.lanes)):
        for way in ways_on(network, network.lanes[row]):
            for (start, end), (onward, _) in itertools.pairwise(way):
                assert end == pytest.approx(onward, abs=0.02)
                middle = start.at + (end.at - start.at) * 0.5
                assert city.is_road(city.tile_under(middle.real, middle.imag))


@pytest.mark.parametrize(("keep_left", "side"), [(False, 1), (True, -1)])
def test_lanes_keep_to_their_side_of_the_street(keep_left, side):
    pieces = build_network(driving_on(parse_city("-" * 6), keep_left)).pieces[:]
    straights = pieces[(pieces["lane"] >= 0) & (pieces["length_m"] > TILE_M * 2)]
    assert len(straights) == 2
    assert ((straights["y"] - TILE_M / 2) * straights["cos"] * side > 2).all()


@pytest.mark.parametrize("keep_left", [False, True])
@pytest.mark.parametrize("city", [random_city(3), real_town(1), real_town(2)])
def test_conflicts_are_mutual_and_no_two_connectors_give_way_to_each_other(city, keep_left):
    network = build_network(driving_on(city, keep_left))
    for junction in (network.junctions[row] for row in range(len(network.junctions))):
        count, first = junction.connectors, network.connectors[junction.first_connector]
        conflicts = network.conflicts[first.first_conflict :][: count**2].reshape(count, count)
        assert (conflicts["gap_dm"] == conflicts["gap_dm"].T).all()
        assert not (conflicts["yields"] & conflicts["yields"].T).any()


@pytest.mark.parametrize("seed", range(4))
def test_an_edit_of_settings_or_buildings_keeps_the_roads_and_gives_what_a_new_start_would(seed):
    city, dice = real_town(seed), random.Random(seed)
    network = first = build_network(city)
    tiles = [(x, y) for y in range(city.height) for x in range(city.width)]
    edits, typed = 0, city.text.splitlines()[-city.height :]
    for _ in range(60):
        x, y = tile = dice.choice(tiles)
        line = dice.choice(
            [f"street {x},{y}: {rule}" for rule in ("closed", "25 km/h", "Mill Lane")]
            + [f"junction {x},{y}: {rule}" for rule in ("stop", "lights 9 8", "main east-west")]
            + ["lights: off", f"speed limit: {30 + x}"]
        )
        try:
            is_road = typed[y][x] not in "12t~g"
            edited = with_setting(city, line) if is_road else with_typed(city, (tile, "2"))
        except RoadsimError:
            continue
        network, city, edits = network_after_edit(network, city, edited), edited, edits + 1
        fresh = build_network(city)
        assert network.pieces is first.pieces, (tile, line)
        assert_same_tables(network, fresh)
    assert edits > 20


@pytest.mark.parametrize(
    "edit",
    [
        *(((5, 9), character) for character in "27~"),
        *("walks: 7", "bus 7:", "crossing 5,10: zebra", "zone 0,0 to 9,9: 120", "lights: off"),
        "junction 20,0: lights east-west, north, walk",
    ],
    ids=str,
)
def test_the_footways_after_an_edit_are_those_of_a_new_start(edit):
    city = parse_city(ENGINEERED)
    former = build_network(city)
    before = build_footways(city, former)
    edited = with_setting(city, edit) if isinstance(edit, str) else with_typed(city, edit)
    after = build_footways(edited, network_after_edit(former, city, edited))
    assert_same_tables(after, build_footways(edited, build_network(edited)))
    assert (after is before) == (edit in (((5, 9), "2"), ((5, 9), "~"), "walks: 7", "bus 7:"))


def assert_same_tables(one, other):
    for name in type(one).__annotations__:
        assert np.array_equal(getattr(one, name), getattr(other, name)), name


def test_a_street_is_known_again_after_an_edit_elsewhere():
    city = parse_city(ladder())
    edited = with_typed(city, ((3, 0), "+"), ((3, 1), "|"))
    old, new = build_network(city), build_network(edited)
    rows = match_networks((city, old), (edited, new), (0, 0)).streets
    is_kept = rows != NOBODY
    assert (~is_kept).sum() == 2 and (rows[is_kept] != np.flatnonzero(is_kept)).any()
    assert (new.streets["start"][rows[is_kept]] == old.streets["start"][is_kept]).all()


def test_a_police_car_drives_the_shortest_route_where_roads_lie_side_by_side():
    city = parse_city(
        drawn(
            "----" + "+" * 7 + "g", *["gggg" + "+" * 7 + "g"] * 4, "g" * 10 + "|g", "g" * 10 + "|g"
        )
    )
    world, visited = Simulation(city, cars=0, police=1), []
    watch = Watch(world)

    def note():
        tile = tile_at(world.car(1).x, world.car(1).y)
        if tile not in visited[-1:]:
            visited.append(tile)

    world.apply(Goto(1, (1, 0)))
    watch.run(60)
    world.apply(Goto(1, (10, 5)))
    assert watch.run(90, until=lambda: world.duty(1).free, each=note)
    crossed = visited[visited.index((3, 0)) :]
    assert len(crossed) == len(shortest_route(city, (3, 0), (10, 5)))


def test_the_quick_arctangent_is_right_all_round():
    dice = random.Random(1)
    for angle in (dice.uniform(-np.pi, np.pi) for _ in range(500)):
        assert angle_of(3 * np.cos(angle), 3 * np.sin(angle)) == pytest.approx(angle, abs=1e-6)


@pytest.mark.parametrize("value", [0, 1, 3, 99, -1])
def test_a_field_that_leads_nowhere_gives_no_route(value):
    city = parse_city(drawn("+------+", "|111111|", "+------+"))
    field = distance_field(city, (7, 2))
    field[0, 1] = field[1, 0] = value
    assert descend(city, field, (0, 0)) == []


@pytest.mark.parametrize("middle", "+o")
def test_traffic_runs_at_a_junction_whichever_way_its_arms_lead(middle):
    built = 0
    for north, west, east, south in itertools.product("|^v", "-<>", "-<>", "|^v."):
        upright = [f"gggg{each}" for each in ("|", north, "|", "|", "|", "|", south, "|")]
        if south == ".":
            upright[4:] = []
        text = drawn(*upright[:4], f"-{west}--{middle}--{east}-", *upright[4:])
        with suppress(RoadsimError):
            Watch(Simulation(parse_city(text), cars=4, police=0, reckless=0)).run(4)
            built += 1
    assert built > 80
