"""Vehicles are counted where an onlooker at the roadside would count them."""

import numpy as np
import pytest

from roadsim.city.grid import EAST, NORTH, SOUTH, TILE_M, WEST
from roadsim.experiments.watching.directions import Directions
from roadsim.experiments.watching.volumes import Counter
from roadsim.mapfile.reader import parse_city
from roadsim.network.build import build_network
from roadsim.sim.world import Simulation
from tests.sim.towns import cross, drawn, engineered, loop, real_town_text


def counting(text, cars=0):
    city = parse_city(text)
    directions = Directions(city, build_network(city))
    world = Simulation(city, cars, 0, 0.0, network=directions.network)
    return directions, world, Counter(directions, world)


@pytest.mark.parametrize(
    "lines", ["", "drive: left", "speed limit: 120 km/h", "lanes 5,12 east: left | straight right"]
)
def test_each_trip_is_counted_once_on_every_tile_of_its_way(lines):
    trips = "trips 0,12 to 12,0: 600 an hour from 0 s to 60 s"
    directions, world, counter = counting(drawn(trips, lines, "", cross(12)))
    counter.run(150)
    passed, arrived = counter.volumes().passed, world.trip_counts.arrived
    way = [((x, 12), EAST) for x in range(13)] + [((12, y), NORTH) for y in range(12)]
    assert arrived == world.trip_counts.due > 3
    assert {passed[directions.move_at(*place)] for place in way} == {arrived}
    assert passed[directions.move_at((5, 12), WEST)] == 0
    assert directions.move_at((5, 12), SOUTH) is None


def test_a_driveway_parts_a_street_into_two_counts():
    text = "trips 0,0 to 15,1: 600 an hour from 0 s to 60 s\n\n" + "-" * 30 + "\n" + "1" * 30
    directions, world, counter = counting(text)
    counter.run(120)
    volumes, arrived = counter.volumes(), world.trip_counts.arrived
    before, beyond = (volumes.passed[directions.move_at((x, 0), EAST)] for x in (13, 17))
    assert (before, beyond) == (arrived, 0)
    out = next(direction for direction in directions.all if direction.heading == EAST)
    assert volumes.per_hour(out) == pytest.approx(arrived * 30 / 2, rel=0.1)
    assert 8 < volumes.speed_mps(out) < 14


@pytest.mark.parametrize(
    "text", [loop(8), "-" * 9, *(engineered(real_town_text(seed), seed, 8) for seed in (3, 4))]
)
def test_wandering_cars_are_counted_as_often_as_they_are_seen_to_pass(text):
    directions, world, counter = counting(text, cars=6)
    city = directions.city
    is_plain = (city.arms % 5 == 0) & (city.arms % 15 > 0) & ~city.ring_tiles
    is_plain.flat[city.alignment.cells] = False
    moves = np.flatnonzero(is_plain.flat[directions.onto])
    moves = moves[
        [directions.tile_of(c) not in city.barriers.turning_places for c in directions.onto[moves]]
    ]
    y, x = np.divmod(directions.onto[moves], city.width)
    middles, ways = (x + 1j * y + 0.5 + 0.5j) * TILE_M, 1j ** directions.way[moves]

    def places():
        cars = world.cars[np.argsort(world.cars["id"])]
        return ((cars["x"] + 1j * cars["y"])[:, None] - middles) / ways

    seen, now = np.zeros(len(moves)), places()
    for step in range(1, 600):
        world.step(4)
        was, now = now, places()
        seen += ((was.real < 0) & (now.real >= 0) & (abs(now.imag) < 6)).sum(axis=0)
        if step % 5 == 0:
            counter.look()
    counter.look()
    wrong = abs(counter.volumes().passed[moves] - seen)
    assert seen.sum() > 20 and wrong.sum() <= 4  # those astride a line at the start or the end


def test_a_street_has_its_name_and_its_eased_line_in_both_directions():
    rows = "ggggggggg/-----", "gggggg/--/", "ggg/--/", "---/"
    directions, _, _ = counting(drawn('street 1,3: "Hill Road"', "", *rows))
    up, down = sorted(directions.all, key=lambda direction: direction.heading not in (EAST, NORTH))
    assert up.name == down.name == "Hill Road"
    line = directions.center_line(up.moves)
    assert abs(line[0] - (6 + 42j)) < TILE_M and abs(line[-1] - (174 + 6j)) < TILE_M
    assert abs(np.angle(np.diff(line))).max() < 0.5
    assert directions.center_line(down.moves)[-1] == line[0]
